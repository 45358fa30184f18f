"""Loads a pretrained model by name, with its own preprocessing. None of its code is run."""

import json
from pathlib import Path
from typing import Any

import torch
from torch import nn

from fastmapping._io.extras import extra
from fastmapping._io.hub import load_transformer, model_folder
from fastmapping._io.images import eight_bit
from fastmapping._runtime.user_code import blaming
from fastmapping.encoders.activations.named_models import NamedModel
from fastmapping.encoders.activations.pooling import Pooling
from fastmapping.encoders.activations.tokens import Tokenize
from fastmapping.errors import InputError

MOST_TOKENS = 2048  # for a model that names no lower limit
OWN = {"transform": "the model's own"}
SENTENCE_POOLINGS: dict[str, Pooling] = {"cls": "first", "max": "max", "lasttoken": "last"}


def load_pretrained(name: str, for_texts: bool, untrained: bool) -> NamedModel:
    """Load `hf:NAME` or `timm:NAME`. With `untrained`, its weights are random."""
    library, _, place = name.partition(":")
    with blaming(f"the extra {library} is installed, but does not work"):
        extra("transformers" if library == "hf" else "timm", library)
    folder = model_folder(place, library, owner="timm" if library == "timm" else "")
    if Path(place).expanduser().is_dir():  # its path would tie the encodings to one computer
        name = f"the {library} model in the folder {folder.resolve().name}"
    elif library == "timm":
        name = f"timm:{place.removeprefix('timm/')}"
    with torch.random.fork_rng(devices=[]), blaming(f"{name} could not be loaded"):
        torch.manual_seed(0)
        if library == "timm":
            model = _timm(name, folder, untrained)
        else:
            model = (_for_texts if for_texts else _for_images)(name, folder, untrained)
    model.network.to("cuda" if torch.cuda.is_available() else "cpu")
    return model


def _timm(name: str, folder: Path, untrained: bool) -> NamedModel:
    import timm

    if not (folder / "model.safetensors").is_file():  # timm would look for a pickle next
        raise InputError(f"{name} has no model.safetensors, and pickles are never loaded")
    # With no classes, the output is the pooled features that the model's own head would read.
    network = timm.create_model(f"local-dir:{folder}", pretrained=not untrained, num_classes=0)
    prepare = timm.data.create_transform(**timm.data.resolve_model_data_config(network))
    return NamedModel(network, name, lambda pixels: prepare(eight_bit(pixels)), preparation=OWN)


def _for_images(name: str, folder: Path, untrained: bool) -> NamedModel:
    from transformers import AutoImageProcessor

    if not any(folder.glob("*processor_config.json")):
        return NamedModel(nn.Identity(), name)  # which reads nothing, as the caller will say
    processor = AutoImageProcessor.from_pretrained(folder, trust_remote_code=False)
    network = _encoder(name, folder, untrained, "vision_model")
    has_class_token = any(
        each.endswith(("cls_token", "class_embedding")) for each, _ in network.named_parameters()
    )
    return NamedModel(
        network,
        name,
        lambda pixels: processor(eight_bit(pixels), return_tensors="pt")["pixel_values"][0],
        preparation=OWN,
        pooling="first" if has_class_token else "mean",
        takes_any_size=True,
    )


def _for_texts(name: str, folder: Path, untrained: bool) -> NamedModel:
    from transformers import AutoTokenizer

    if not any(folder.glob("tokenizer*")) and not any(folder.glob("vocab.*")):
        return NamedModel(nn.Identity(), name)
    tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
    network = _encoder(name, folder, untrained, "text_model")
    limits = (
        _settings(folder / "sentence_bert_config.json").get("max_seq_length"),
        tokenizer.model_max_length,
        getattr(network.config, "max_position_embeddings", None),
    )
    tokenize = Tokenize(tokenizer, min(MOST_TOKENS, *(n for n in limits if n and n > 0)))
    return NamedModel(network, name, None, tokenize, OWN, pooling=_sentence_pooling(folder))


def _encoder(name: str, folder: Path, untrained: bool, tower: str) -> Any:
    """Return the part of the model that reads this kind of input, without any head."""
    whole, missing = load_transformer(folder, "AutoModel", untrained)
    network = getattr(whole, tower, whole)
    network = network.get_encoder() if whole.config.is_encoder_decoder else network
    if any("pooler" in key for key in missing):  # a checkpoint with another head has none
        network.pooler = None
    if untaught := sorted(key for key in missing if "pooler" not in key):
        raise InputError(f"{name} lacks some of its weights, such as {untaught[0]}")
    return network


def _sentence_pooling(folder: Path) -> Pooling:
    """Return the pooling that a Sentence Transformers model was trained with, or else the mean."""
    settings = _settings(folder / "1_Pooling/config.json")
    modes = [key.split("_")[2] for key, on in settings.items() if on is True and "mode_" in key]
    return SENTENCE_POOLINGS.get(settings.get("pooling_mode") or "".join(modes), "mean")


def _settings(path: Path) -> dict[str, Any]:
    return json.loads(path.read_bytes()) if path.is_file() else {}
