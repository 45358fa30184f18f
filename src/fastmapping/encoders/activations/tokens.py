"""Turns texts into the arguments of a Hugging Face model."""

from dataclasses import dataclass, field
from typing import Any

from torch import Tensor

CHARACTERS_A_TOKEN = 50  # at most. It spares the tokenizer the rest of an endless line


@dataclass
class Tokenize:
    """Calling it with some texts gives their tokens, and a mask that marks the padding."""

    tokenizer: Any
    limit: int  # the tokens that the model can read
    cut_texts: set[str] = field(default_factory=set)  # those that were longer

    def __post_init__(self) -> None:
        # Padding on the left would move the positions, so that a row depended on its batch.
        self.tokenizer.padding_side = "right"
        if self.tokenizer.pad_token is None:  # any token will do, since the mask hides it
            self.tokenizer.pad_token = self.tokenizer.convert_ids_to_tokens(0)

    def __call__(self, texts: list[str]) -> dict[str, Tensor]:
        starts = [text[: CHARACTERS_A_TOKEN * self.limit] for text in texts]
        whole = self.tokenizer(starts, verbose=False)["input_ids"]
        self.cut_texts |= {t for t, ids in zip(texts, whole, strict=True) if len(ids) > self.limit}
        options = {"padding": True, "truncation": True, "return_attention_mask": True}
        return dict(self.tokenizer(starts, max_length=self.limit, return_tensors="pt", **options))
