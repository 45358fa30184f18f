"""The analysis of an export. Every participant here is simulated."""

import csv
import io

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from scipy.special import expit, log_expit, logsumexp
from visitors import Biased, Inducer, Visitor, new_study, take_part

from fastmapping.errors import InputError
from fastmapping.experiment.analysis import measure_participants
from fastmapping.experiment.export import Export
from fastmapping.experiment.reading import read_export
from fastmapping.instructions import stimuli
from fastmapping.instructions.participants import mean_over_participants, mixed_model
from fastmapping.instructions.responses import Response

MARKUP, FORMULA = "<script>alert('Zoë')</script>\n{{ 7 * 7 }}; `a`, b", "=SUM(1,2)"
TABLES = ("measures", "shown", "counts")


@pytest.fixture(scope="module")
def export(tmp_path_factory):
    folder = tmp_path_factory.mktemp("export")
    with new_study(folder / "study.db") as store:
        for experiment in (1, 2, 3):
            take_part(store, experiment, "quitter", Visitor(missed_catches=2), pages=4)
            take_part(store, experiment, "aided", Visitor(1, aid="Yes", comment=MARKUP))
            take_part(store, experiment, "missed1", Visitor(2, 1, comment=FORMULA))
            take_part(store, experiment, "missed2", Visitor(3, 2, failed_part=1))
            take_part(store, experiment, "slow", Visitor(4, failed_part=4))
        for seed in range(5, 25):
            take_part(store, 2, f"sim{seed}", Visitor(seed))
        Export(store, False).write(folder / "export.csv", None, folder / "study.db")
    return folder / "export.csv"


def analysed(export, folder):
    paths = {name: folder / f"{name}.out" for name in TABLES}
    measure_participants(export, **paths, stimuli=folder / "stimuli.out")
    return {name: pd.read_csv(path) for name, path in paths.items()}


def edited(export, folder, change):
    change(pd.read_csv(export, dtype=str, keep_default_na=False)).to_csv(
        folder / "e.csv", index=False
    )
    return folder / "e.csv"


def counted(tables):
    counts = tables["counts"].pivot_table("number", "what", "experiment", fill_value=0)
    return {what: row.astype(int).tolist() for what, row in counts.iterrows() if row.any()}


def test_each_experiment_has_the_papers_own_exclusions(export, tmp_path):
    tables = analysed(export, tmp_path)
    assert counted(tables) == {
        "started": [5, 25, 5],
        "unfinished": [1, 1, 1],
        "catch trials": [1, 2, 0],
        "outside aid": [0, 0, 1],
        "kept": [3, 22, 3],
        "kept with an aid": [1, 1, 0],
        "test phases": [12, 0, 0],
        "study phase": [1, 0, 0],
    }
    totals = tables["measures"].set_index("measure").total
    names = ["accuracy functions", "accuracy compositions", "concatenation", "free all three"]
    assert list(totals[[*names, "mixed spread"]]) == [15, 10, 66, 3, 22]
    assert set(tables["measures"].who) == {"own-simulated"}


def test_ideal_participants_score_in_full_whatever_their_words_and_colours(tmp_path):
    with new_study(tmp_path / "study.db") as store:
        for seed in range(3):
            for experiment, kind in enumerate([Inducer, Biased, Biased], start=1):
                take_part(store, experiment, f"sim{seed}", kind(seed))
        Export(store, False).write(tmp_path / "export.csv", None, tmp_path / "study.db")
    values = analysed(tmp_path / "export.csv", tmp_path)["measures"].set_index("measure").value
    names = ["accuracy all", "mean over participants", "exclusivity strict", "exclusivity 6 2"]
    names += ["concatenation", "conflict one-to-one", "free all three"]
    assert dict(values[names]) == dict.fromkeys(names, 1)


def test_simulated_rows_never_count_among_people(export, tmp_path):
    def one_as_person(table):
        chosen = table.participant[table.response == MARKUP].iloc[0]
        return table.assign(simulated=np.where(table.participant == chosen, "no", "yes"))

    tables = analysed(edited(export, tmp_path, one_as_person), tmp_path)
    assert counted(tables)["simulated"] == [4, 24, 4]
    assert counted(tables)["kept"] == [1, 1, 0]
    assert set(tables["measures"].who) == {"own"}


@pytest.mark.slow
@pytest.mark.parametrize("reason", ["pilot", "Outside aid"])
def test_a_labs_exclusion_counts_and_outlasts_the_next_export(export, tmp_path, command, reason):
    def one_row(table):
        table.loc[table.index[table.response == MARKUP][0], "excluded"] = reason
        return table

    marked = edited(export, tmp_path, one_row)
    before = counted(analysed(marked, tmp_path))
    assert before["kept"] == [2, 22, 3]
    assert command(f"experiment export --db {export.parent}/study.db --out {marked}").code == 0
    assert counted(analysed(marked, tmp_path)) == before


def test_excluding_everyone_gives_a_warning(export, tmp_path):
    with pytest.warns(match="every response"):
        tables = analysed(edited(export, tmp_path, lambda t: t.assign(excluded="pilot")), tmp_path)
    assert tables["measures"].empty


def test_an_export_overwrites_nothing_else(export, tmp_path, command):
    with new_study(tmp_path / "pilot.db"):
        (tmp_path / "notes.csv").write_text("a,b\n1,2\n")
    ours, out = f"--db {export.parent}/study.db", f"--out {tmp_path}/out.csv"
    assert command(f"experiment export {ours} {out} --roster {tmp_path}/ids.csv").code == 0
    assert (tmp_path / "ids.csv").stat().st_mode & 0o077 == 0
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for options, cause in (
        (f"{ours} --out {tmp_path}/pilot.db", "must end in .csv"),
        (f"{ours} --out {tmp_path}/notes.csv", "not overwritten"),
        (f"{ours} {out} --roster {tmp_path}/notes.csv", "not overwritten"),
        (f"{ours} --out {tmp_path}/ids.csv", "one column named phase"),
        (f"--db {tmp_path}/pilot.db {out}", "only other participants"),
    ):
        assert cause in command(f"experiment export {options}").err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_typed_text_stays_text(export):
    cells = {cell for row in csv.reader(io.StringIO(export.read_text())) for cell in row}
    assert {MARKUP, f"'{FORMULA}"} <= cells
    assert not any(cell.startswith(("=", "+", "-", "@")) for cell in cells)


def test_comments_pseudonyms_and_a_labs_reasons_stay_in_the_export(export, tmp_path):
    reason = "told us about her illness"
    marked = edited(export, tmp_path, lambda t: t.assign(excluded=[reason, *t.excluded[1:]]))
    assert counted(analysed(marked, tmp_path))["marked in the file"] == [1, 0, 0]
    written = "".join(path.read_text() for path in tmp_path.glob("*.out"))
    private = ["Zoë", "SUM", reason, *read_export(export).participant.unique()]
    assert [text for text in private if text in written] == []


def test_a_lab_may_call_a_person_simulated(export, tmp_path):
    def as_people(table):
        table.loc[table.index[table.response == MARKUP][0], "excluded"] = "simulated"
        return table.assign(simulated="no")

    assert counted(analysed(edited(export, tmp_path, as_people), tmp_path))["kept"] == [2, 22, 3]


def test_the_export_joins_the_report_as_simulated(project, export):
    project.edit("config.yaml", "export: null", f"export: {export}")
    assert not {"run_biased", "train_agent", "sweep_encoder"} & project.would_run()
    project.run("snakemake --cores all")
    page = project.read("results/smoke/report.html")
    assert "Your simulated participants" in page and "Your participants" not in page
    private = ["Zoë", FORMULA, *read_export(export).participant.unique()]
    assert [text for text in private if text in page] == []
    assert "A pool of six, not two" in page and "figures/trials-own.png" in page
    project.edit("config.yaml", str(export), "missing.csv")
    assert "there is no file" in project.run("snakemake --dry-run", fails=True)


@pytest.mark.parametrize(
    "save",
    [
        lambda t: t.to_csv(index=False, sep=";", lineterminator="\r\n").encode("cp1252"),
        lambda t: t.to_csv(index=False, sep="\t").encode("utf-16"),
        lambda t: t.replace("", "NA").to_csv(quoting=csv.QUOTE_ALL).encode(),
        lambda t: f"Our study,,\n\n{t.rename(columns=str.upper).to_csv(index=False)},,,\n".encode(),
        lambda t: t[t.columns[::-1]].to_csv(index=False).encode(),
        lambda t: (t[:99].to_csv(index=False) + "\ufeff" + t[99:].to_csv(index=False)).encode(),
        lambda t: t.replace({"simulated": {"yes": "TRUE"}}).to_csv(index=False).encode(),
        lambda t: t.replace({"excluded": {"": "no"}}).to_csv(index=False).encode(),
        lambda t: t.rename(columns={"participant": "ï..participant"}).to_csv().encode(),
        lambda t: (
            t.assign(attempt=t.attempt + "e+00", experiment=t.experiment + "e+00").to_csv().encode()
        ),
        lambda t: t.assign(attempt=t.attempt + ",0").to_csv(sep=";").encode(),
    ],
)
def test_an_export_saved_again_reads_the_same(export, tmp_path, save):
    (tmp_path / "e.csv").write_bytes(save(pd.read_csv(export, dtype=str, keep_default_na=False)))
    again, clean = (
        read_export(path).reset_index(drop=True) for path in (tmp_path / "e.csv", export)
    )
    pd.testing.assert_frame_equal(again, clean)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda t: t.drop(columns="task"), "one column named task"),
        (lambda t: t[:0], "no responses"),
        (lambda t: pd.concat([t, t[-1:]]), "stands there twice"),
        (lambda t: t.replace("zup fep", "zup fap"), "line .*: instruction must be one of"),
        (lambda t: t.replace("RED", "PINK"), "response must be"),
        (lambda t: t[t.instruction != "zup fep"], "one row for each of its 10 test items"),
        (lambda t: t[t.phase != "catch"], "5 catch trials"),
        (lambda t: t[t.instruction != "aid"], "2 survey questions"),
        (lambda t: t[t.phase != "study"], "whole study cycles"),
        (lambda t: t[t.phase == "test"], "its consent row"),
    ],
)
def test_a_damaged_export_is_explained(export, tmp_path, change, cause):
    with pytest.raises(InputError, match=cause):
        analysed(edited(export, tmp_path, change), tmp_path)


def test_the_mean_weighs_participants_and_not_responses():
    fep, *others = stimuli.TEST
    responses = [Response("fep", "a", *fep), Response("fep", "b", fep.instruction, ("RED",))]
    responses += [Response("blicket", "b", *item) for item in others[:2]]
    responses += [Response("compositions", "a", others[-1].instruction, ("RED",))]
    (mean,) = mean_over_participants(responses)
    assert (mean.value, mean.total) == (pytest.approx((1 + 2 / 3) / 2), 2)


DESIGN = np.array([(1, contradictions, pool == 6) for pool, contradictions in stimuli.EXCLUSIVITY])


def fitted(violated):
    responses = [
        Response(trial.name, str(who), ("zup",), (stimuli.RED if each else stimuli.GREEN,))
        for who, row in enumerate(violated)
        for trial, each in zip(stimuli.EXCLUSIVITY.values(), row, strict=True)
    ]
    return {each.measure.removeprefix("mixed "): each for each in mixed_model(responses)}


def simulate(participants, coefficients, spread, seed):
    rng = np.random.default_rng(seed)
    chances = expit(DESIGN @ coefficients + rng.normal(0, spread, (participants, 1)))
    return rng.random(chances.shape) < chances


def by_quadrature(violated):
    """The slopes and spread with the highest exact likelihood."""
    nodes, weights = np.polynomial.hermite_e.hermegauss(40)

    def loss(values):
        odds = (DESIGN @ values[:3])[:, None] + values[3] * nodes
        each = violated @ log_expit(odds) + ~violated @ log_expit(-odds)
        return -logsumexp(each, axis=1, b=weights).sum()

    return minimize(loss, [0, 0, 0, 1]).x[1:]


@pytest.mark.parametrize(("truth", "spread"), [((-3, 1.5, 2), 2), ((0, -0.5, 0.8), 1)])
def test_the_mixed_model_recovers_known_coefficients(truth, spread):
    violated = simulate(2000, truth, spread, seed=0)
    fit = fitted(violated)
    found = [fit[name].value for name in ("counter-evidence", "pool size", "spread")]
    assert found[:2] == pytest.approx(truth[1:], abs=0.15)
    assert found[2] == pytest.approx(spread, rel=0.15)
    assert found[:2] == pytest.approx(by_quadrature(violated)[:2], abs=0.05)


def test_its_intervals_cover_the_truth():
    fits = [fitted(simulate(60, (-2, 1, 1), 1.5, seed)) for seed in range(100)]
    for name in ("counter-evidence", "pool size"):
        assert 88 <= sum(fit[name].low < 1 < fit[name].high for fit in fits) < 100


def test_responses_that_leave_it_undefined_give_no_estimate():
    by_pool, by_person = np.tile(DESIGN[:, 2] == 1, (20, 1)), np.tile([[True], [False]], (10, 6))
    for violated in (by_pool, by_person, by_pool & False, simulate(4, (0, 1, 1), 1, seed=0)):
        assert fitted(violated) == {}
