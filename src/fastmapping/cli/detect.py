"""`fastmapping concepts detect`: finds saved concepts in new rows."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from fastmapping.cli import options
from fastmapping.errors import InputError

if TYPE_CHECKING:
    import numpy as np

    from fastmapping import FastConceptMapper

ROWS_SHOWN, PARTS_SHOWN = 20, 10


def detect(
    concepts: Annotated[Path, Argument(help="The JSON file that `learn` wrote.")],
    encodings: Annotated[Path, Argument(help=options.ENCODINGS)],
    out: Annotated[
        Path | None, Option(dir_okay=False, help="A CSV file to write, with a row for each input.")
    ] = None,
    explain: Annotated[
        str | None,
        Option(
            help="Show where the evidence for one input comes from. Give its name, or its "
            "row counted from 0."
        ),
    ] = None,
    key: options.Key = None,
) -> None:
    """Find saved concepts in new inputs."""
    import numpy as np
    import pandas as pd

    from fastmapping import FastConceptMapper
    from fastmapping._io.outputs import Outputs
    from fastmapping._io.texts import composed, not_a_formula
    from fastmapping._io.writers import write_table
    from fastmapping.concepts.encodings import expected_by, read_encodings

    outputs = Outputs("concepts detect", [out], [concepts, encodings])
    mapper, new = FastConceptMapper.load(concepts), read_encodings(encodings, key)
    rows, learnt = new.fitted_to(expected_by(mapper, concepts)), list(mapper.concepts_)
    inputs = new.names
    if explain is not None:
        _explain(mapper, rows, inputs, composed(explain))
    evidence = mapper.evidence(rows)
    present = evidence > mapper.cuts
    ranking = np.where(present, mapper.ranking(evidence), -np.inf)
    if out:
        safe = np.array([not_a_formula(str(name)) for name in learnt], object)
        best = np.where(present.any(axis=1), safe[ranking.argmax(axis=1)], "")
        columns = {"input": np.array([*map(not_a_formula, inputs)], object), "best": best}
        columns |= {f"present:{name}": 1 * present[:, n] for n, name in enumerate(learnt)}
        columns |= {f"evidence:{name}": evidence[:, n] for n, name in enumerate(learnt)}
        with outputs.writing(out):
            write_table(out, pd.DataFrame(columns))
    elif explain is None:
        for row, name in enumerate(inputs[:ROWS_SHOWN]):
            shown = (-ranking[row]).argsort()[: present[row].sum()]
            found = [f"{learnt[n]} ({evidence[row, n]:.2f})" for n in shown]
            print(f"{name}: {', '.join(found) or 'none'}")
        if len(rows) > ROWS_SHOWN:
            print("... --out writes them all.")
    counts = (f"{name}: {n:,}" for name, n in zip(learnt, present.sum(axis=0), strict=True))
    print(f"Read-out: {mapper.readout_}")
    print(f"Detections in {len(rows):,} inputs. {', '.join(counts)}")


def _explain(
    mapper: "FastConceptMapper", rows: "np.ndarray", names: list[str], chosen: str
) -> None:
    """Print each concept's evidence in one row, and the largest parts of those present."""
    if chosen not in names and not (chosen.isdecimal() and int(chosen) < len(rows)):
        raise InputError(f"there is no input {chosen!r}: they run from {names[0]} to {names[-1]}")
    row = rows[names.index(chosen) if chosen in names else int(chosen)]
    found = zip(mapper.concepts_, mapper.evidence([row])[0], mapper.cuts, strict=True)
    for name, evidence, cut in found:
        print(f"{name}: {'present' if evidence > cut else 'absent'}, evidence {evidence:.2f}")
        if evidence > cut:
            parts = mapper.explain(row, name).query("contribution > 0").head(PARTS_SHOWN)
            for part in parts.to_dict("records"):
                units = [*map(str, part["units"])]
                for n, tail in enumerate(part.get("tails", ())):
                    units[n] += f" ({tail})"
                print(f"  {part['contribution']:.2f} from {' with '.join(units)}")
