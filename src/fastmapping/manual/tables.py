"""The tables that a page can quote from a recorded run."""

from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd

from fastmapping.claims.verdicts import FAILED, PASSED
from fastmapping.instructions.settings import PRETRAINED
from fastmapping.manual.numbers import Numbers, shown
from fastmapping.papers.instructions.labels import given_to_each, label_of
from fastmapping.report.recorded import standing_verdicts

NETWORK_COLUMNS = {"mean": 1, "level_door": 1, "active": 0, "top_floor": 1}  # with their decimals
NETWORK_HEADINGS = ["Mean accuracy (%)", "Level door (%)", "Active units", "Mean top floor"]
ENCODERS = {
    "curious": "Curious agent",
    "explorer": "Explorer",
    "rewarded": "Rewarded agent",
    "rewarded-curious": "Rewarded and curious agent",
    "replay-explorer": "Twin on the explorer's play",
    "replay-random": "Twin on random play",
    "contrastive": "Contrastive",
    "autoencoder": "Autoencoder",
    "autoencoder-sparse": "Autoencoder with a sparse code",
    "autoencoder-long": "Autoencoder, trained twice as long",
    "classifier": "Classifier",
    "classifier-sparse": "Classifier with a sparse code",
}
UNTRAINED = {"random-features": "Random features", "colour-histogram": "Colour histogram"}
SHUFFLED = "tower-shuffled"
PUBLISHED = ("curious", "rewarded", "rewarded-curious", "autoencoder", "classifier")
SOURCES = {"published": "The authors' data", "tower": "Our tower"}
ORDERS = ("single units", "pairs", "triplets")
VERDICTS = (*PASSED, *FAILED, "inconclusive", "not checkable", "not run")


def markdown(headings: Sequence[Any], rows: Iterable[Sequence[Any]]) -> str:
    """Lay out a table, with the empty lines that separate it from the comments around it."""
    lines = [f"| {' | '.join(map(shown, row))} |" for row in (headings, *rows)]
    lines.insert(1, "|---" * len(headings) + "|")
    return "\n\n" + "\n".join(lines) + "\n\n"


class Tables(Numbers):
    """The tables that a page can ask of one recorded run."""

    def table(self, name: str) -> str:
        """Return the table that the method of this name makes."""
        return getattr(self, name)()

    def headline(self) -> str:
        def row(title: str, source: str) -> list[Any]:
            known = set(self.rows("concepts", source=source).encoder)
            scores = {encoder: self.accuracy(source, encoder) for encoder in known}
            controls = (
                e for e in known if e.startswith(("autoencoder", "contrastive", *UNTRAINED))
            )
            best = max(controls, key=scores.__getitem__)
            control = f"{shown(scores[best])} ({(ENCODERS | UNTRAINED)[best].lower()})"
            others = (scores.get(each, "") for each in ("curious", "autoencoder", "classifier"))
            return [title, scores.get("explorer", ""), control * (source != "published"), *others]

        rows = [row("Our tower, with colours shuffled", SHUFFLED), row("Our usual tower", "tower")]
        rows += [row("The authors' data, with our analysis", "published")]
        headings = ["Our explorer", "The strongest control", "The paper's curious agent"]
        headings += ["Autoencoder", "Classifier"]
        return markdown(["Mean five-shot accuracy (%; chance is 50)", *headings], rows)

    def shipped(self) -> str:
        seed, rows = self.setting("seeds")[0], []
        for path in sorted(self.run.with_name("models").glob("[!.]*.safetensors")):
            encoder = path.stem.removesuffix("-shuffled")
            tower, source = ("usual", "tower") if encoder == path.stem else ("shuffled", SHUFFLED)
            (row,) = self.rows(f"tables/{source}/networks", encoder=encoder, seed=seed).itertuples()
            rows.append(
                [f"`{path.stem}`", ENCODERS[encoder], tower, row.mean, shown(row.active, 0)]
            )
        return markdown(["File", "Network", "Tower", "Accuracy (%)", "Active units"], rows)

    def counts(self) -> str:
        names = {
            "fcm.published": "FCM, on the authors' data",
            "fcm.tower": "FCM, in our tower",
            "instructions.published": "Instructions, on the authors' data",
            "instructions.models": "Instructions, with our models",
        }

        claims = standing_verdicts(self.run.parent)

        def cell(prefix: str, kind: str) -> str:
            own = claims[claims.id.str.startswith(prefix) & (claims.kind == kind)]
            counts = own.verdict.value_counts()
            return ", ".join(f"{counts[each]} {each}" for each in VERDICTS if each in counts)

        kinds = {
            "claim": "The paper's claims",
            "value": "Its single values",
            "own": "Our own claims",
        }
        rows = ([name, *(cell(prefix, kind) for kind in kinds)] for prefix, name in names.items())
        return markdown(["Verdicts", *kinds.values()], rows)

    def orders(self) -> str:
        def row(source: str, encoder: str) -> list[str]:
            table = self.rows(f"tables/{source}/sweeps", encoder=encoder, concept="mean")
            cells = table.set_index(["sweep", "setting"]).sort_index()
            usual = [shown(100 * cells.accuracy["readout", name]) for name in ORDERS]
            tuned = (cells.loc["tuned", name] for name in ORDERS)
            tuned = (f"{shown(100 * each.accuracy)} ({each.chosen:.2f})" for each in tuned)
            return [SOURCES[source], ENCODERS[encoder], *usual[:2], *tuned]

        rows = [row("published", encoder) for encoder in PUBLISHED]
        rows += [row("tower", e) for e in ("curious", "explorer", "autoencoder", "classifier")]
        headings = [f"{name.capitalize()} at 0.2" for name in ORDERS[:2]]
        headings += [f"{name.capitalize()}, tuned" for name in ORDERS]
        return markdown(["Source", "Encoder", *headings], rows)

    def _verdicts(self, heading: str, titles: dict[str, str]) -> str:
        def row(name: str, title: str) -> list[str]:
            claim = f"fcm.{name}"
            return [title, self.interval(claim), self.verdict(claim)]

        return markdown([heading, "Ours", "Verdict"], (row(*each) for each in titles.items()))

    def tower_claims(self) -> str:
        claims = self.rows("claims", source="tower", kind="claim")
        claims = claims[claims.verdict.isin(["reproduced", "differs"])].sort_values("verdict")
        rows = zip(claims.statement, map(self.verdict, claims.id), strict=True)
        return markdown(["The paper's claim, in our tower", "Verdict"], rows)

    def calibration(self) -> str:
        table = pd.read_csv(self.run.with_name("calibration.csv"))
        worst = table.filter(like="false_").max(axis=1)
        table["cell"] = table.coverage.map(shown) + " (" + worst.map(shown) + ")"
        columns = {0: "No seeds", 3: "3 seeds", 5: "5 seeds", 20: "20 seeds"}
        cells = table.pivot(index="interval", columns="seeds", values="cell").fillna("")
        rows = ([name, *cells.loc[name, [*columns]]] for name in table.interval.unique())
        return markdown(["Coverage (and false passes), in %", *columns.values()], rows)

    def power(self) -> str:
        table = (
            pd.read_csv(self.run.with_name("calibration.csv"))
            .dropna()
            .set_index("seeds")
            .filter(like="power_")
        )
        leads = [f"A lead of {name.removeprefix('power_')}" for name in table.columns[:-1]]
        rows = ([f"{n} seeds", *(shown(each, 0) for each in table.loc[n])] for n in (3, 5))
        return markdown(["The truth, in points", *leads, "No lead, with a margin of 3"], rows)

    def _by_seed(self, source: str, encoder: str) -> list[str]:
        rows = self.rows(f"tables/{source}/networks", encoder=encoder)
        return [shown(tuple(rows[name]), n) for name, n in {"seed": 0, **NETWORK_COLUMNS}.items()]

    def networks(self, source: str = "tower") -> str:
        trained = set(self.rows(f"tables/{source}/networks").encoder)
        rows = ([name, *self._by_seed(source, e)] for e, name in ENCODERS.items() if e in trained)
        return markdown(["Encoder", "Seeds", *NETWORK_HEADINGS], rows)

    def shuffled_networks(self) -> str:
        return self.networks(SHUFFLED)

    def targets(self) -> str:
        titles = {
            f"{SHUFFLED}.explorer-reads-shapes": "Shuffled: the explorer is above 68%",
            f"{SHUFFLED}.explorer-leads-by-twelve": "Shuffled: it leads every control by 12 points",
            f"{SHUFFLED}.histogram-tells-nothing": "Shuffled: the colour histogram is below 54%",
            "tower.explorer-mean": "Usual: the explorer is above 75%",
            "tower.explorer-beats-controls": "Usual: it leads every control (points)",
            "tower.explorer-floor-light": "Light by floor only: it is above 62%",
            "tower.explorer-floor-light-climbs": "Light by floor only: its top floor is above 4",
        }
        return self._verdicts("Our target", titles)

    def acting(self) -> str:
        titles = {
            f"{SHUFFLED}.acting-adds": "Acting: the explorer less the twin on its play",
            f"{SHUFFLED}.data-adds": "The data: that twin less the twin on random play",
            f"{SHUFFLED}.loss-adds": "The loss: that twin less the best control",
        }
        return self._verdicts("Points that come from", titles)

    def other_readouts(self) -> str:
        readouts = {"usual": "The paper's FCM", "tails": "FCM with `tails`"}
        readouts |= {"neighbours": "`neighbours`", "full probe": "Full linear probe"}
        rows, names = [], ENCODERS | UNTRAINED
        for title, source in (("Shuffled", SHUFFLED), ("Usual", "tower")):
            table = (
                self.rows(f"tables/{source}/readouts").set_index(["encoder", "readout"]).accuracy
            )
            kinds = ("explorer", "contrastive", "autoencoder", *UNTRAINED)
            codes = [e for e in names if e.startswith(kinds) and e in table and "long" not in e]
            rows += [[title, names[e], *table[e][[*readouts]]] for e in codes]
        return markdown(["Tower", "Code", *readouts.values()], rows)

    def ablations(self) -> str:
        changes = {
            "short": "Nothing else.",
            "no-floor": "The vector lacks the floor number.",
            "pixels": "There is no vector, and vanishing pays.",
            "dense": "The code has the paper's swish.",
            "no-foresight": "There is no foresight.",
            "no-vanishing": "Vanishing is no event.",
            "paid-vanishing": "Vanishing pays 0.1, as in the usual tower.",
            "no-dropout": "The heads see the whole code.",
            "signed-heads": "The heads' weights may be negative.",
            "no-imitation": "There is no self-imitation.",
            "no-forward": "A new policy acts uniformly.",
            "no-wanderers": "Every episode starts on floor 0.",
            "shared-ppo": "PPO has the other agents' settings.",
        }
        rows = (
            [f"`explorer-{name}`", change, *self._by_seed(SHUFFLED, f"explorer-{name}")[1:]]
            for name, change in changes.items()
        )
        return markdown(["Variant", "What changes", *NETWORK_HEADINGS], rows)

    def readouts(self) -> str:
        methods = ["fcm", "prototype", "neighbours", "svm", "logistic"]
        rows = []
        for source, name in SOURCES.items():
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

    def learners(self) -> str:
        given = given_to_each(self.rows("tables/instructions/measures")).items()
        rows = (
            [label_of(who), shown(self.percent(who, "accuracy all"), 0), had] for who, had in given
        )
        return markdown(["Who answers the ten test items", "Correct (%)", "What they had"], rows)

    def rnns(self) -> str:
        table = self.rows("tables/instructions/networks", training="paper")
        means = table.pivot_table("accuracy", ["architecture", "items"], "width").iloc[:, ::-1]
        rows = (
            [f"{name}, {items} items", *(shown(100 * x, 0) for x in means.loc[design, items])]
            for design, name in (("lstm", "Two-layer LSTM"), ("attention", "With attention"))
            for items in ("study", "test")
        )
        again = self.rows(
            "tables/instructions/networks", training="paper, fresh seeds", items="test"
        )
        fresh = 100 * again.groupby("width").accuracy.mean().reindex(means.columns)
        last = ["Two-layer LSTM, test items, fresh seeds", *fresh]
        return markdown(["Units in a layer", *map(str, means.columns)], [*rows, last])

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
        columns = {"people": "People", "biased": "`biased`"}
        columns |= {"biased-transfer": "`biased`, fitted to the other two experiments"}
        columns |= {"meta": "`meta`", "meta-biased": "`meta-biased`"}
        rows = (
            [title, *(100 * self.measure(who, name) for who in columns)]
            for name, title in measures.items()
        )
        return markdown(["Experiment and measure (%)", *columns.values()], rows)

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
            "meta": "`meta`",
            "meta-biased": "`meta-biased`",
            **{
                who: label_of(who)
                for who in self.rows("tables/instructions/measures").who
                if who.startswith(PRETRAINED)
            },
            "lstm": "Two-layer LSTM",
            "uniform": "Uniform guessing",
        }
        rows = (
            [title, *(self.measure(who, f"likelihood {n}") for n in (1, 2, 3))]
            for who, title in models.items()
        )
        return markdown(["Log-likelihood (nats)", *(f"Experiment {n}" for n in (1, 2, 3))], rows)
