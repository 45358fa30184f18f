"""The learners `hf:NAME`, in which a language model continues a list of the study items.

docs/learners.md shows the prompt, and explains how the model is held to the pool's symbols.
"""

import copy
import json
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import torch
from scipy.special import log_softmax

from fastmapping._io.extras import extra
from fastmapping._io.hub import load_transformer, model_folder
from fastmapping.errors import InputError
from fastmapping.instructions.episodes import Item
from fastmapping.instructions.grammar import Words

HEADING = "Each instruction in this made-up language means a sequence of symbols from: {pool}."
ARROW, END = "->", "\n"
LONGEST = 48  # symbols in a sampled response, as in SCAN's longest

Tokens = tuple[int, ...]
# Given the tokens that may come next and their log-probabilities, this returns one of them.
Choose = Callable[[list[int], np.ndarray], int]


class LanguageModel:
    """A causal language model from Hugging Face, as a participant.

    Args:
        name: The model's name on the Hub, or its folder.
        temperature: The temperature at which it samples. With 0, it takes the likeliest token.
        shuffle: Whether each participant sees the study items in an order of their own.
    """

    def __init__(self, name: str, temperature: float = 1, shuffle: bool = True) -> None:
        if not (isinstance(temperature, int | float) and 0 <= temperature < np.inf):
            raise InputError(f"temperature must be a number from 0 up, not {temperature!r}")
        transformers, folder = extra("transformers", "hf"), model_folder(name, "hf")
        self.name, self.temperature, self.shuffle = name, temperature, shuffle
        kinds = json.loads((folder / "config.json").read_bytes()).get("architectures") or ()
        if not any(kind.endswith(("CausalLM", "LMHeadModel")) for kind in kinds):
            raise InputError(f"{name} is not a causal language model, so it cannot continue a text")
        self.model, missing = load_transformer(folder, "AutoModelForCausalLM", untrained=False)
        if missing:
            raise InputError(f"{name} lacks some of its weights, such as {min(missing)}")
        self.model.eval().to("cuda" if torch.cuda.is_available() else "cpu")
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(
            folder, trust_remote_code=False, split_special_tokens=True
        )

    def respond(
        self,
        study: tuple[Item, ...],
        queries: tuple[Words, ...],
        pool: Words,
        rng: np.random.Generator,
    ) -> list[Words]:
        """Answer the queries as one simulated participant, as `Learner.respond` describes."""

        def choose(tokens: list[int], logs: np.ndarray) -> int:
            noise = rng.gumbel(size=len(logs)) * self.temperature
            return tokens[np.argmax(logs + noise)]

        if self.shuffle:
            study = tuple(study[n] for n in rng.permutation(len(study)))
        options, responses = self._options(pool), []
        for text in self._asked(study, queries, pool):
            symbols: list[str] = []
            while len(symbols) < LONGEST and (symbol := text.write(options, choose)) != END:
                symbols.append(symbol)
            if len(symbols) == LONGEST:
                text.waiting += options[END]
            responses.append(tuple(symbols))
        return responses

    def log_probabilities(
        self,
        study: tuple[Item, ...],
        queries: tuple[Words, ...],
        pool: Words,
        responses: tuple[Words, ...],
    ) -> list[list[float]]:
        """Score given responses at a temperature of 1, as `ProbabilisticLearner` describes."""
        options = self._options(pool)
        texts = zip(self._asked(study, queries, pool), responses, strict=True)
        return [text.score(options, [*response, END]) for text, response in texts]

    def _asked(
        self, study: tuple[Item, ...], queries: tuple[Words, ...], pool: Words
    ) -> Iterator["_Text"]:
        """Yield the text up to each query's answer. The study items are read only once."""
        prompt = _Text(self.model, self.name, self.tokenizer(prompt_for(study, pool))["input_ids"])
        prompt.read()
        for query in queries:
            # With nothing to study, only its own earlier answers can keep it consistent.
            text = prompt.copy() if study else prompt
            text.waiting += self._after(f"x{END}", " ".join((*query, ARROW)))
            yield text

    def _options(self, pool: Words) -> dict[str, Tokens]:
        options = {symbol: self._after(ARROW, f" {symbol}") for symbol in pool}
        options[END] = self._after("x", END)
        for one, tokens in options.items():
            for other in (k for k, v in options.items() if k != one and v[: len(tokens)] == tokens):
                raise InputError(f"{self.name} cannot tell {one!r} from the start of {other!r}")
        return options

    def _after(self, anchor: str, text: str) -> Tokens:
        """Return a text's tokens in the middle of a line. Alone, it might get other ones."""
        encode = partial(self.tokenizer.encode, add_special_tokens=False)
        return tuple(encode(anchor + text)[len(encode(anchor)) :])


def prompt_for(study: tuple[Item, ...], pool: Words) -> str:
    """Return the text that comes before a query."""
    lines = (" ".join((*instruction, ARROW, *response)) for instruction, response in study)
    return "".join(line + END for line in (HEADING.format(pool=", ".join(pool)), *lines))


class _Text:
    """A text that grows. The model reads each token once, and only when its opinion is needed."""

    def __init__(self, model: Any, name: str, tokens: list[int]) -> None:
        self.model, self.name, self.waiting = model, name, list(tokens)
        self.cache: Any = None
        self.length = 0

    def copy(self) -> "_Text":
        twin = copy.copy(self)
        twin.cache, twin.waiting = copy.deepcopy(self.cache), list(self.waiting)
        return twin

    @torch.no_grad()
    def read(self, kept: int = 1) -> np.ndarray:
        """Read the waiting tokens, and return the logits after each of the last `kept`."""
        self.length += len(self.waiting)
        if self.length > (most := getattr(self.model.config, "max_position_embeddings", np.inf)):
            raise InputError(f"the page needs over {most:,} tokens, which is all {self.name} reads")
        tokens = torch.tensor([self.waiting], device=self.model.device)
        out = self.model(tokens, cache=self.cache, use_cache=True, logits_to_keep=kept)
        self.cache, self.waiting = out.cache, []
        return out.logits[0, -kept:].cpu().numpy()

    def write(self, options: dict[str, Tokens], choose: Choose) -> str:
        """Add one of the options, a token at a time, and return it."""
        written: Tokens = ()
        while written not in options.values():
            allowed = _next_tokens(options, written)
            token = allowed[0]
            if len(allowed) > 1:
                token = choose(allowed, log_softmax(self.read()[0, allowed]))
            written += (token,)
            self.waiting.append(token)
        return next(symbol for symbol, tokens in options.items() if tokens == written)

    def score(self, options: dict[str, Tokens], symbols: list[str]) -> list[float]:
        """Add the symbols, and return the log-probability with which `write` would add each."""
        tokens = [token for symbol in symbols for token in options[symbol]]
        self.waiting += tokens[:-1]
        logits, logs = iter(self.read(len(tokens))), []
        self.waiting.append(tokens[-1])
        for its in map(options.__getitem__, symbols):
            choices = (_next_tokens(options, its[:n]) for n in range(len(its)))
            steps = zip(its, choices, strict=True)
            logs.append(sum(log_softmax(next(logits)[c])[c.index(t)].item() for t, c in steps))
        return logs


def _next_tokens(options: dict[str, Tokens], start: Tokens) -> list[int]:
    return sorted({each[len(start)] for each in options.values() if each[: len(start)] == start})
