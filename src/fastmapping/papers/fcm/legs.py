"""The plan of the agents that train in legs, and of the scores at the end of each leg."""

import hashlib
import json
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import pandas as pd

from fastmapping._runtime.steps import Step
from fastmapping.errors import InputError
from fastmapping.papers import Needs, Task
from fastmapping.papers.fcm.analysis import LEG_SCORES, Analysis

SHORT_LEGS = (8, 4, 2)  # the first legs end at an eighth, a quarter and a half of the longest
MOST_LEGS = 1000


class Legs:
    """Its methods take a rule's wildcards. A leg goes by `end`, the steps taken when it ends."""

    def __init__(self, analysis: Analysis) -> None:
        self.analysis, self.training = analysis, analysis.training
        self.settings, self.folder = analysis.settings.legs, analysis.folder
        self.agents = self.training.in_legs
        stem = f"{self.folder}/models/legs/{{encoder}}-{{seed}}-{{end}}"
        suffixes = {"weights": "safetensors", "curve": "curve.csv", "leg": "leg.safetensors"}
        self.files = {name: f"{stem}.{suffix}" for name, suffix in suffixes.items()}
        self.scores = f"{self.folder}/analysis/legs/{{encoder}}-{{seed}}-{{end}}.csv"

    def ends(self, encoder: str, seed: int) -> list[int]:
        """Where each leg ends. Raising a budget adds legs, and changes none of the earlier ones."""
        longest, budget = self.settings.longest, self.training.steps_of(encoder)
        last = budget
        if seed == self.analysis.settings.seeds[0]:
            last = max(budget, self.settings.first_seed_steps.get(encoder, 0))
        if last // longest > MOST_LEGS:
            raise InputError(f"{encoder} would have over {MOST_LEGS} legs: raise legs.longest")
        usual = [*(longest // part for part in SHORT_LEGS), *range(longest, last, longest)]
        return sorted({*(end for end in usual if end < last), budget, last})

    def leg(self, encoder: str, seed: int, end: int) -> Task:
        """Its step does not depend on the earlier legs, since their number changes no weight."""
        whole, found = self.training.training(encoder, seed), self._found(encoder, seed, end)
        step = replace(
            whole,
            settings=whole.settings | {"steps": end, "stages": None},
            depends=[str(self.training.run.store.memo.sha256(found[1]))] if found else [],
            stored_as=f"{whole.stored_as}, {end:,} steps",
        )
        before = max((each for each in self.ends(encoder, seed) if each < end), default=0)
        if found and found[0] >= before:
            return Task(step, {"earlier_leg": str(found[1])})
        earlier = self.files["leg"].format(encoder=encoder, seed=seed, end=before)
        return Task(step, {"earlier_leg": earlier if before else []})

    def step(self, encoder: str, seed: int, end: int) -> Step:
        return self.leg(encoder, seed, end).step

    def needs(self, encoder: str) -> Needs:
        return self.training.training_needs(encoder, self.settings.longest)

    def last_files(self, encoder: str, seed: int) -> dict[str, str]:
        """The weights and the curve at the agent's budget, which the claims are about."""
        files = self._files_at(encoder, seed, self.training.steps_of(encoder))
        return {f"last_{name}": files[name] for name in ("weights", "curve")}

    def curious_curves(self) -> list[str]:
        """The curve of each curious network, as far as it has trained. That may pass its budget."""

        def curve(encoder: str, seed: int) -> str:
            if encoder not in self.agents:
                return self.analysis.trained(self.analysis.world, encoder, seed)["curve"]
            return self._files_at(encoder, seed, self.ends(encoder, seed)[-1])["curve"]

        return [curve(*each) for each in self.analysis.curious_networks()]

    def scoring(self, encoder: str, seed: int, end: int) -> Task:
        analysis, sources = self.analysis, [*self.training.sources]
        places = [(source, encoder if source == analysis.world else "") for source in sources]
        named = {"encoder": encoder, "seed": seed, "end": end}
        settings = named | self._readout | {"sources": sources}
        step = self.training.run.step(
            "papers.fcm.scaling:score_leg", settings | {"recipe": self._recipe(encoder, seed)}
        )
        inputs: dict[str, str | list[str]] = {
            name: self.files[name].format(**named) for name in ("weights", "curve")
        }
        inputs["frames"] = [analysis.frames(*place) for place in places]
        return Task(step, inputs | {"cases": [analysis.cases(*place) for place in places]})

    def gathering(self) -> Task:
        """Legs that `go_on_from` has scored already are taken from its table."""
        seeded = self.training.seeded(self.agents)
        legs = [(e, s, end) for e, s in seeded for end in self._ends_in_table(e, s)]
        known = [leg for leg in legs if self._is_scored(*leg)]
        parts = [
            self.scores.format(encoder=encoder, seed=seed, end=end)
            for encoder, seed, end in legs
            if (encoder, seed, end) not in known
        ]
        step = self.training.run.step("papers.fcm.scaling:gather_legs", {"known": known})
        earlier: str | list[str] = f"{self.settings.go_on_from}/{LEG_SCORES}" if known else []
        return Task(step, {"parts": parts, "earlier": earlier})

    def _files_at(self, encoder: str, seed: int, end: int) -> dict[str, str]:
        """This run's files of a leg, unless `go_on_from` has kept only its weights and curve."""
        leg = {"encoder": encoder, "seed": seed, "end": end}
        ours = {name: pattern.format(**leg) for name, pattern in self.files.items()}
        if not self._is_scored(encoder, seed, end):
            return ours
        theirs = {n: self._earlier_run / Path(p).relative_to(self.folder) for n, p in ours.items()}
        kept = {name: str(path) for name, path in theirs.items() if path.exists()}
        return kept if kept.keys() == {"weights", "curve"} else ours

    def _ends_in_table(self, encoder: str, seed: int) -> list[int]:
        """The ends of this run's legs, and of any that `go_on_from` has scored between them."""
        ends = self.ends(encoder, seed)
        earlier = (end for *who, end in self._scored if who == [encoder, seed] and end < ends[-1])
        return sorted({*ends, *earlier})

    @property
    def _readout(self) -> dict[str, object]:
        return {"concepts": self.analysis.settings.concepts, "protocol": self.analysis.protocol()}

    def _recipe(self, encoder: str, seed: int) -> str:
        """A hash of the settings behind a leg's scores, apart from its length."""
        settings = self.analysis.settings
        shaping = [
            self.training.training(encoder, seed).settings | {"steps": None},
            settings.concepts.readout().model_dump(),
            [settings.concepts.shots, self.analysis.protocol(), settings.test_set.model_dump()],
        ]
        return "r" + hashlib.sha256(json.dumps(shaping, sort_keys=True).encode()).hexdigest()[:12]

    def _found(self, encoder: str, seed: int, end: int) -> tuple[int, Path] | None:
        """The furthest leg in `go_on_from` that does not pass `end`, with its file."""
        if not self.settings.go_on_from:
            return None
        files = self._earlier_run.glob(f"models/legs/{encoder}-{seed}-*.leg.safetensors")
        found = ((int(path.name.split(".")[0].rpartition("-")[2]), path) for path in files)
        return max((each for each in found if each[0] <= end), default=None)

    def _is_scored(self, encoder: str, seed: int, end: int) -> bool:
        if not (recipe := self._scored.get((encoder, seed, end))):
            return False
        if recipe != self._recipe(encoder, seed):
            raise InputError(
                f"legs.go_on_from: {self._earlier_run} trained or scored {encoder} with other "
                "settings. `fastmapping compare` shows them"
            )
        return True

    @cached_property
    def _scored(self) -> dict[tuple[str, int, int], str]:
        if not self.settings.go_on_from or not (table := self._earlier_run / LEG_SCORES).exists():
            return {}
        return dict(pd.read_csv(table).set_index(["encoder", "seed", "end"]).recipe.items())

    @cached_property
    def _earlier_run(self) -> Path:
        folder = Path(str(self.settings.go_on_from)).expanduser()
        if not (folder / "models/legs").is_dir():
            raise InputError(f"legs.go_on_from: {folder} has no folder models/legs")
        if folder.resolve() == Path(self.folder).resolve():
            raise InputError("legs.go_on_from names this run's folder, which goes on by itself")
        return folder
