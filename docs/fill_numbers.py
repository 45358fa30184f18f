"""Fill the numbers in README.md and docs/ from the recorded runs in results/expected/.

Run it as `python docs/fill_numbers.py`. It rewrites whatever stands between two HTML comments,
which neither GitHub nor MkDocs shows:

    The explorer scores <!--ours fcm.tower.explorer-mean-->65.2<!--/-->%.

The first word names a method of `Numbers`, and the other words are its arguments. The value comes
from the `extended` run, unless the comment starts with `laptop`. A number keeps as many decimals
as it has on the page, so write a new one as `0` or `0.0`. A whole table is filled in the same
way: `<!--table NAME-->` names a method of `Tables`.
"""

import re
import shlex
from collections.abc import Callable, Iterable, Sequence
from functools import cache, reduce
from operator import getitem
from pathlib import Path
from typing import Any

import pandas as pd
import yaml

ROOT = Path(__file__).parents[1]
FILLED = re.compile(r"<!--([a-z][^\n>]*)-->((?:(?!<!--).)*)<!--/-->", re.DOTALL)
NETWORK_COLUMNS = {"mean": 1, "level_door": 1, "active": 0, "top_floor": 1}  # with their decimals
NETWORK_HEADINGS = ["Mean accuracy (%)", "Level door (%)", "Active units", "Mean top floor"]
ENCODERS = {
    "curious": "Curious agent",
    "explorer": "Explorer",
    "rewarded": "Rewarded agent",
    "rewarded-curious": "Rewarded and curious agent",
    "autoencoder": "Autoencoder",
    "autoencoder-sparse": "Autoencoder with the sparse code",
    "autoencoder-long": "Autoencoder, trained twice as long",
    "classifier": "Classifier",
    "classifier-sparse": "Classifier with the sparse code",
}
PUBLISHED = ("curious", "rewarded", "rewarded-curious", "autoencoder", "classifier")


@cache
def read_csv(run: str, name: str) -> pd.DataFrame:
    """Read one CSV file of a recorded run, by its path without the suffix."""
    return pd.read_csv(ROOT / "results/expected" / run / f"{name}.csv")


def shown(value: Any, decimals: int = 1) -> str:
    """Format a number, or a tuple of numbers as a list. A missing number gives an empty cell."""
    if isinstance(value, str):
        return value
    if isinstance(value, tuple):
        return ", ".join(filter(None, (shown(each, decimals) for each in value)))
    return "" if pd.isna(value) else f"{value:,.{decimals}f}".replace("-", "\N{MINUS SIGN}")


def markdown(headings: Sequence[Any], rows: Iterable[Sequence[Any]]) -> str:
    """Lay out a table, with the empty lines that separate it from the comments around it."""
    lines = [f"| {' | '.join(map(shown, row))} |" for row in (headings, *rows)]
    lines.insert(1, "|---" * len(headings) + "|")
    return "\n\n" + "\n".join(lines) + "\n\n"


class Numbers:
    """The single values that a page can ask of one recorded run."""

    def __init__(self, run: str) -> None:
        self.run = run

    def rows(self, name: str, **wanted: object) -> pd.DataFrame:
        """Return the rows of a CSV file that have the wanted value in each named column."""
        table = read_csv(self.run, name)
        for column, value in wanted.items():
            table = table[table[column].astype(str) == str(value)]
        if table.empty:
            raise LookupError(f"{self.run}/{name}.csv has no row with {wanted}")
        return table

    def claim(self, claim: str, column: str) -> Any:
        """Return one cell of claims.csv."""
        return self.rows("claims", id=claim)[column].item()

    def ours(self, claim: str) -> float:
        """Return our value for a claim."""
        return self.claim(claim, "ours")

    def paper(self, claim: str) -> float:
        """Return the paper's value for a claim."""
        return self.claim(claim, "paper")

    def behind(self, claim: str) -> float:
        """Return our value with its sign reversed, for a lead that came out negative."""
        return -self.ours(claim)

    def interval(self, claim: str) -> str:
        """Return our value for a claim with its 95% interval."""
        ours, low, high = (shown(self.claim(claim, each)) for each in ("ours", "low", "high"))
        return f"{ours} [{low}, {high}]" if low else ours

    def p(self, claim: str) -> str:
        """Return the p-value of a claim, as in `p = 0.005`."""
        return "p < 0.001" if self.ours(claim) < 0.001 else f"p = {self.ours(claim):.3f}"

    def reason(self, claim: str, word: str) -> float:
        """Return the number that follows a word in the reason for a verdict."""
        if found := re.search(rf"\b{word} ([0-9]+(\.[0-9]+)?)", self.claim(claim, "reason")):
            return float(found[1])
        raise LookupError(f"no number follows {word!r} in the reason for {claim}")

    def count(self, prefix: str, *verdicts: str) -> int:
        """Count the claims with these verdicts. By default, count all of the paper's claims."""
        claims = self.rows("claims")
        claims = claims[claims.id.str.fullmatch(rf"{prefix}\.[^.]+")]
        of_the_paper = ("reproduced", "differs", "not checkable")
        return int(claims.verdict.isin(verdicts or of_the_paper).sum())

    def points(self, prefix: str) -> int:
        """Count the points of the paper's figures. Their ids have more than three parts."""
        return len(self._gaps(prefix))

    def gap(self, prefix: str) -> float:
        """Return the largest distance between such a point and ours."""
        return self._gaps(prefix).max()

    def _gaps(self, prefix: str) -> pd.Series:
        claims = self.rows("claims")
        points = claims[claims.id.str.startswith(prefix) & (claims.id.str.count(r"\.") > 2)]
        return (points.ours - points.paper).abs()

    def setting(self, key: str) -> Any:
        """Return a setting of the run, such as `concepts.trials`."""
        text = (ROOT / "results/expected" / self.run / "config.yaml").read_text(encoding="utf-8")
        value = reduce(getitem, key.split("."), yaml.safe_load(text))
        return tuple(value) if isinstance(value, list) else value

    def network(self, encoder: str, column: str = "mean", seed: str = "") -> float:
        """Return a figure of an encoder in our tower, for one seed or as the mean over all."""
        rows = self.rows("tables/tower/networks", encoder=encoder, **{"seed": seed} if seed else {})
        return rows[column].mean()

    def best_of(self, encoder: str, *concepts: str) -> float:
        """Return an encoder's highest accuracy (%) on these concepts in our tower."""
        rows = self.rows("concepts", source="tower", encoder=encoder)
        return 100 * rows.groupby("concept").accuracy.mean()[list(concepts)].max()

    def lead(self, concept: str) -> float:
        """Return the explorer's lead over the autoencoder on one concept, in points."""
        return self.best_of("explorer", concept) - self.best_of("autoencoder", concept)

    def measure(self, who: str, name: str) -> float:
        """Return a measure of the instruction experiments, or NaN if `who` does not have it."""
        rows = self.rows("tables/instructions/measures", who=who)
        return rows.value[rows.measure == name].mean()

    def percent(self, who: str, name: str) -> float:
        """Return a measure that is a share, in percent."""
        return 100 * self.rows("tables/instructions/measures", who=who, measure=name).value.item()

    def minutes(self) -> float:
        """Return the core-minutes that the run's jobs took together."""
        return self.rows("tables/times").minutes.sum()

    def table(self, name: str) -> str:
        """Return the table that this method of `Tables` makes."""
        return getattr(Tables(self.run), name)()


class Tables(Numbers):
    """The tables that a page can ask of one recorded run."""

    def headline(self) -> str:
        published = [self.ours(f"fcm.published.mean-{n}") for n in ("agent", "autoencoder")]
        published += [self.ours("fcm.published.mean-classifier")]
        encoders = ("curious", "explorer", "autoencoder", "classifier")
        floor_light = self.network("explorer-floor-light")
        rows = [
            ["The authors' data, with our analysis", published[0], "", *published[1:]],
            ["Our tower, trained from scratch", *map(self.network, encoders)],
            ["Our tower with light that varies by floor only; one seed", "", floor_light, "", ""],
        ]
        headings = ["Curious agent", "Our explorer", "Autoencoder", "Classifier"]
        return markdown(["Mean five-shot accuracy (%; chance is 50)", *headings], rows)

    def orders(self) -> str:
        def accuracy(encoder: str, sweep: str, setting: object) -> float:
            wanted = {"encoder": encoder, "sweep": sweep, "setting": setting, "concept": "mean"}
            return 100 * self.rows("tables/published/sweeps", **wanted).accuracy.item()

        columns = {
            "Single units": ("readout", "single units"),
            "Pairs (the paper's method)": ("shots", 5),
            "Triplets": ("readout", "triplets"),
            "Linear SVM, with negatives": ("readout", "svm"),
        }
        rows = ([ENCODERS[e], *(accuracy(e, *c) for c in columns.values())] for e in PUBLISHED)
        return markdown(["Mean five-shot accuracy (%)", *columns], rows)

    def _by_seed(self, encoder: str) -> list[str]:
        rows = self.rows("tables/tower/networks", encoder=encoder)
        return [shown(tuple(rows[name]), n) for name, n in {"seed": 0, **NETWORK_COLUMNS}.items()]

    def networks(self) -> str:
        trained = set(self.rows("tables/tower/networks").encoder)
        rows = ([name, *self._by_seed(e)] for e, name in ENCODERS.items() if e in trained)
        return markdown(["Encoder", "Seeds", *NETWORK_HEADINGS], rows)

    def explorer(self) -> str:
        def row(title: str, name: str, target: str) -> list[str]:
            claim = f"fcm.tower.explorer-{name}"
            ours = self.interval(claim)
            if name == "one-shot":
                ours = f"{shown(self.reason(claim, 'accuracy is'))}, {self.p(claim)}"
            verdict = self.claim(claim, "verdict")
            return [title, ours, target, verdict if verdict == "holds" else f"**{verdict}**"]

        papers_mean = shown(self.paper("fcm.published.mean-agent"))
        papers_lead = shown(self.paper("fcm.published.agent-beats-autoencoder"), 0)
        lead = "Lead over the best autoencoder (points)"
        rows = [
            row("Mean five-shot accuracy (%)", "mean", "62"),
            row("The same, against the paper's agent", "reaches-papers-mean", papers_mean),
            row(lead, "beats-autoencoder", "5"),
            row("The same, against the paper's lead", "reaches-papers-lead", papers_lead),
            row("The same, on the worst seed", "ahead-on-each-seed", "above 0"),
            row("Level door (%)", "level-door", "70"),
            row("Level door from one example (%)", "one-shot", "above chance"),
            row("Mean top floor", "climbs", "4"),
            row("Mean accuracy with light by floor only (%); one seed", "floor-light", "62"),
        ]
        return markdown(["The explorer in our tower", "Ours", "Target", "Verdict"], rows)

    def ablations(self) -> str:
        changes = {
            "dense": "There is no sparse code.",
            "no-foresight": "There are no foresight heads.",
            "any-direction": "A new place is rewarded in any direction.",
            "curiosity": "The paper's curiosity replaces novelty.",
            "raw": "The input is not contrast-normalised.",
            "no-clock": "Time gained is not rewarded.",
            "floor-light": "The tower's light varies by floor only.",
            "paper-ppo": "PPO has the paper's settings.",
            "no-wanderers": "Every episode starts on floor 0.",
        }
        rows = (
            [f"`explorer-{name}`", change, *self._by_seed(f"explorer-{name}")[1:]]
            for name, change in changes.items()
        )
        return markdown(["Variant", "What changes", *NETWORK_HEADINGS], rows)

    def readouts(self) -> str:
        methods = ["fcm", "prototype", "neighbours", "svm", "logistic"]
        rows = []
        for source, name in (("published", "The authors' data"), ("tower", "Our tower")):
            table = self.rows(f"tables/{source}/methods", condition="all frames")
            for encoder, each in table.groupby("encoder", sort=False):
                accuracy = each.set_index("method").accuracy
                rows.append([name, ENCODERS[encoder], *accuracy[methods]])
        return markdown(["Source", "Encoder", *(f"`{method}`" for method in methods)], rows)

    def neighbours(self) -> str:
        claims = {
            "Mean over the encoders": "beats-fcm",
            "The least on any encoder": "loses-on-none",
            "On the two rewarded agents, which its tuning never saw": "on-untouched-encoders",
            "On frames that are not in the background": "outside-the-pool",
            "When half of the background shows the concept": "half-positive",
        }
        known, rows = set(self.rows("claims").id), []
        for title, name in claims.items():
            ids = (f"fcm.{source}.neighbours-{name}" for source in ("published", "tower"))
            rows.append([title, *(self.interval(each) if each in known else "" for each in ids)])
        return markdown(["Gain over `fcm` (points)", "The authors' data", "Our tower"], rows)

    def rnns(self) -> str:
        table = self.rows("tables/instructions/networks", training="paper")
        means = table.pivot_table("accuracy", ["architecture", "items"], "width").iloc[:, ::-1]
        rows = (
            [f"{name}, {items} items", *(shown(100 * x, 0) for x in means.loc[design, items])]
            for design, name in (("lstm", "Two-layer LSTM"), ("attention", "With attention"))
            for items in ("study", "test")
        )
        return markdown(["Units in a layer", *map(str, means.columns)], rows)

    def biased(self) -> str:
        measures = {
            "accuracy all": "1: correct responses",
            "one-to-one errors": "1: errors that are one-to-one",
            "iconic errors": "1: errors on `kiki` that are iconic",
            "exclusivity strict": "2: exactly the unused colour",
            "concatenation": "2: concatenation",
            "conflict one-to-one": "2: one-to-one in a conflict",
            "free all three": "3: all three biases",
            "free concatenation": "3: concatenation",
            "free exclusivity": "3: exclusivity, among those who concatenate",
        }
        rows = (
            [title, *(self.percent(who, name) for who in ("people", "biased", "biased-transfer"))]
            for name, title in measures.items()
        )
        headings = ["People", "`biased`", "`biased`, fitted to the other two experiments"]
        return markdown(["Experiment and measure (%)", *headings], rows)

    def likelihoods(self) -> str:
        models = {
            "biased": "`biased`",
            "biased-no-exclusivity": "`biased` without exclusivity",
            "biased-no-one-to-one": "`biased` without one-to-one",
            "biased-no-iconic": "`biased` without iconic concatenation",
            "biased-none": "`biased` with no bias",
            "biased-transfer": "`biased`, fitted to the other two experiments",
            "biased-transfer-even": "The same, with no prior that errors are rare",
            "other-participants": "The other participants' responses",
            "rules": "`rules`",
            "lstm": "Two-layer LSTM",
            "uniform": "Uniform guessing",
        }
        rows = (
            [title, *(self.measure(who, f"likelihood {n}") for n in (1, 2, 3))]
            for who, title in models.items()
        )
        return markdown(["Log-likelihood (nats)", *(f"Experiment {n}" for n in (1, 2, 3))], rows)


def fill(page: str) -> str:
    """Return the page with each marked number and table taken from the recorded runs."""

    def filled(found: re.Match[str]) -> str:
        words = shlex.split(found[1])
        numbers = Numbers(words.pop(0) if words[0] == "laptop" else "extended")
        method: Callable[..., Any] = getattr(numbers, words[0])
        decimals = re.search(r"\.([0-9]+)", found[2])
        text = shown(method(*words[1:]), len(decimals[1]) if decimals else 0)
        if not text:
            raise LookupError(f"the recorded run has no value for <!--{found[1]}-->")
        return f"<!--{found[1]}-->{text}<!--/-->"

    result, count = FILLED.subn(filled, page)
    if count != page.count("<!--/-->"):
        raise ValueError("a closing <!--/--> has no opening comment on one line before it")
    return result


def pages() -> list[Path]:
    """List the pages that may hold marked numbers."""
    return [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def main() -> None:
    """Rewrite each page that has a stale number, and name it."""
    for path in pages():
        page = path.read_text(encoding="utf-8")
        if (fresh := fill(page)) != page:
            path.write_text(fresh, encoding="utf-8")
            print(f"Updated {path.relative_to(ROOT)}")


if __name__ == "__main__":
    main()
