"""Turns the options that name models and layers into feeders."""

from dataclasses import dataclass, replace
from pathlib import Path

from fastmapping._runtime.user_code import standard_name
from fastmapping.encoders.activations import transforms
from fastmapping.encoders.activations.feeding import Feeder
from fastmapping.encoders.activations.layer_names import choices, matching
from fastmapping.encoders.activations.named_models import (
    NamedModel,
    load_our_encoder,
    load_own_model,
)
from fastmapping.encoders.activations.pooling import Pooling
from fastmapping.encoders.activations.pretrained import load_pretrained
from fastmapping.errors import InputError

LIBRARIES = ("hf:", "timm:")
MAX_MODELS, MAX_LAYERS = 20, 200


@dataclass(frozen=True)
class ModelOptions:
    """The options of the commands that run a model. docs/models.md explains them."""

    weights: Path | None = None
    random_weights: bool = False
    size: int | None = None
    grey: bool = False
    transform: str | None = None
    pool: Pooling | None = None
    unit_axis: int | None = None
    batch_size: int = 32

    def feeders(self, names: list[str], layers: list[str], for_texts: bool) -> list[Feeder]:
        """Load each model, to be read at those of the layers that it has."""
        self._check(names)
        models = [self._load(name, for_texts) for name in names]
        for model in models:
            if not (model.tokenize if for_texts else model.transform):
                raise InputError(f"{model.name} cannot read {'texts' if for_texts else 'images'}")
        found = [{each: matching(model.network, each) for each in layers} for model in models]
        for model, its in zip(models, found, strict=True):
            strays = [each for each in layers if not any(of_one[each] for of_one in found)]
            for layer in strays or ([] if any(its.values()) else layers):
                listed = choices(model.network, layer)
                raise InputError(f"{model.name} has no layer {layer!r}. {listed}")
        chosen = [dict.fromkeys(name for each in its.values() for name in each) for its in found]
        if (count := sum(map(len, chosen))) > MAX_LAYERS:
            raise InputError(f"{count:,} layers are over the limit of {MAX_LAYERS}")
        return [self._feeder(model, [*its]) for model, its in zip(models, chosen, strict=True)]

    def feeder(self, name: str, layer: str, for_texts: bool) -> Feeder:
        """Load one model, to be read at one layer."""
        (feeder,) = self.feeders([name], [layer], for_texts)
        if (count := len(feeder.reader.layers)) > 1:
            raise InputError(f"{layer!r} fits {count} layers, and only `compare` takes several")
        return feeder

    def _feeder(self, model: NamedModel, layers: list[str]) -> Feeder:
        poolings = {name: self.pool or ("mean" if name else model.pooling) for name in layers}
        return Feeder(model, poolings, self.unit_axis, self.batch_size)

    def _check(self, names: list[str]) -> None:
        if len(names) > MAX_MODELS:
            raise InputError(f"{len(names):,} models are over the limit of {MAX_MODELS}")
        if self.transform and (self.size or self.grey):
            raise InputError("--transform takes the place of --size and --grey")
        own = [name for name in names if not (name.startswith(LIBRARIES) or _is_ours(name))]
        if not own and (self.weights or self.size or self.grey):
            raise InputError(
                f"{names[0]} has its own weights and size: leave out --weights, --size, --grey"
            )
        if self.transform and all(name.startswith(LIBRARIES) for name in names):
            raise InputError(f"{names[0]} has its own preprocessing: leave out --transform")
        if self.weights and len(own) > 1:
            raise InputError("--weights is for one model: let each builder load its own")

    def _load(self, name: str, for_texts: bool) -> NamedModel:
        if name.startswith(LIBRARIES):
            return load_pretrained(name, for_texts, self.random_weights)
        if _is_ours(name):
            model = load_our_encoder(Path(name))
        elif ":" not in name:
            raise InputError(
                f"expected module:name, hf:NAME or timm:NAME, such as my_file:build or "
                f"hf:facebook/dinov2-small, not {name!r}"
            )
        else:
            plain = transforms.plain_transform(self.size, self.grey)
            model = load_own_model(name, self.weights, plain)
        return replace(
            model,
            transform=transforms.named_transform(self.transform)
            if self.transform
            else model.transform,
            random={} if self.random_weights else model.random,
            preparation={
                "size": str(self.size if self.size and not _is_ours(name) else "as stored"),
                "colour": "grey" if self.grey and not _is_ours(name) else "RGB",
                "transform": standard_name(self.transform or "none"),
            },
        )


def _is_ours(name: str) -> bool:
    return name.lower().endswith(".safetensors")
