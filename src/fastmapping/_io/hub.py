"""Finds the folder of a pretrained model, and fetches it from the Hugging Face Hub if need be."""

import json
from pathlib import Path
from typing import Any

from fastmapping._io.downloads import is_offline
from fastmapping._io.extras import extra
from fastmapping.errors import InputError

# Settings, vocabularies and weights. Code and pickles are not even downloaded.
FILES = ["*.json", "*.txt", "*.model", "*.jinja", "model*.safetensors"]
OTHER_RUNTIMES = ["onnx/*", "openvino/*", "coreml/*", "runs/*"]


def model_folder(name: str, extra_name: str, owner: str = "") -> Path:
    """Return the folder of that name, or else that of the model that the Hub knows by it.

    `owner` is the account in which to look for a name that has none.
    """
    folder = Path(name).expanduser()
    if not (name and folder.is_dir()):
        folder = _fetched(name if "/" in name or not owner else f"{owner}/{name}", extra_name)
    if not (folder / "config.json").is_file():
        raise InputError(f"{name} has no config.json, so it is not a saved model")
    if not any(folder.glob("model*.safetensors")):
        raise InputError(f"{name} has no model.safetensors, and pickles are never loaded")
    return folder


def load_transformer(folder: Path, auto_class: str, untrained: bool) -> tuple[Any, set[str]]:
    """Load a model with one of Transformers' classes, and name the weights that its files lack."""
    transformers = extra("transformers", "hf")
    transformers.logging.set_verbosity_error()  # it would list the weights of every unused head
    transformers.logging.disable_progress_bar()
    settings = (folder / "config.json").read_text("utf-8")
    if "auto_map" in (named := json.loads(settings)) and (
        named.get("model_type") not in transformers.CONFIG_MAPPING
    ):
        raise InputError("this model needs code of its own, which is never run")
    if '"transformers_weights"' in json.dumps(named):  # it may name a pickle
        raise InputError("this model's config.json names a file of weights, which is not followed")
    config = transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False)
    # A config may name kernels on the Hub for these two, and those are code.
    options: dict[str, Any] = {"attn_implementation": None, "experts_implementation": None}
    options |= {"trust_remote_code": False, "dtype": "float32"}
    builder = getattr(transformers, auto_class)
    if untrained:
        return builder.from_config(config, **options), set()
    model, report = builder.from_pretrained(
        folder, config=config, use_safetensors=True, output_loading_info=True, **options
    )
    return model, set(report["missing_keys"])


def _fetched(name: str, extra_name: str) -> Path:
    hub = extra("huggingface_hub", extra_name)
    try:
        return Path(
            hub.snapshot_download(
                name,
                allow_patterns=FILES,
                ignore_patterns=OTHER_RUNTIMES,
                local_files_only=is_offline(),
            )
        )
    except hub.errors.HFValidationError as error:
        raise InputError(f"{name!r} is neither a folder nor the name of a model") from error
    except hub.errors.GatedRepoError as error:
        raise InputError(f"{name} needs your login: accept its terms on the Hub first") from error
    except (OSError, hub.errors.EntryNotFoundError) as error:
        where = "in the cache, and FASTMAPPING_OFFLINE is set"
        where = where if is_offline() else "on the Hugging Face Hub, or the Hub cannot be reached"
        raise InputError(f"there is no folder {name}, and no such model {where}") from error
