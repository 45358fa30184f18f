"""`fastmapping concepts learn` and `detect`: keep concepts in a file, and find them in new rows."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from fastmapping.cli import options
from fastmapping.errors import InputError

if TYPE_CHECKING:
    import numpy as np

    from fastmapping import FastConceptMapper
    from fastmapping.concepts.encodings import Encodings

ROWS_SHOWN, PARTS_SHOWN = 20, 10


def learn(
    examples: Annotated[Path, Argument(help=options.ENCODINGS)],
    out: Annotated[Path, Option(dir_okay=False, help="The JSON file to create, or to add to.")],
    name: Annotated[str | None, Option(help="The concept that every row shows.")] = None,
    labels: Annotated[Path | None, Option(help=f"In place of --name. {options.LABELS}")] = None,
    background: Annotated[
        Path | None, Option(help="Unlabelled encodings of ordinary inputs, to adapt to.")
    ] = None,
    negatives: Annotated[Path | None, Option(help="With --name: rows without the concept.")] = None,
    shots: Annotated[
        int | None, Option(min=1, help="Take so many examples at random. Default: all.")
    ] = None,
    method: Annotated[
        options.Method | None, Option(help=f"{options.METHODS} Default: fcm.")
    ] = None,
    pairs: Annotated[int | None, Option(help="FCM: patterns in a concept. Default: 10.")] = None,
    order: Annotated[int | None, Option(help="FCM: units in a pattern. Default: 2.")] = None,
    threshold: Annotated[float | None, Option(help="FCM: evidence needed. Default: 0.2.")] = None,
    fixed_activity: options.FixedActivity = None,
    replace: Annotated[bool, Option("--replace", help="Overwrite a concept of that name.")] = False,
    key: options.Key = None,
    seed: Annotated[int, Option(min=0, help="Seeds --shots, and a new file's ties.")] = 0,
) -> None:
    """Learn concepts from a few examples. An existing file keeps its concepts and its settings."""
    if bool(name and name.strip()) == bool(labels) or (labels and negatives):
        raise InputError("give either --name (and perhaps --negatives), or --labels")
    options.keep_apart([out], [examples, labels, background, negatives])

    import numpy as np
    from filelock import FileLock

    from fastmapping.concepts.encodings import read_encodings
    from fastmapping.concepts.labels import read_labels
    from fastmapping.concepts.linear import NEED_NEGATIVES
    from fastmapping.concepts.trials import Cases

    taught, rng = read_encodings(examples, key), np.random.default_rng(seed)
    everything = [Cases.from_labels(str(name), np.ones(len(taught.values)))]
    lessons = read_labels(labels, len(taught.values), taught.names) if labels else everything
    given = {"method": method, "pairs": pairs, "order": order, "threshold": threshold}
    given = {k: v for k, v in (given | {"fixed_activity": fixed_activity}).items() if v is not None}
    if method not in (None, "fcm") and given.keys() & {"pairs", "order", "threshold"}:
        raise InputError(f"--pairs, --order and --threshold are FCM's, and do nothing for {method}")
    out.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(out.with_name(f".{out.name}.lock")):  # so that two at once lose no concept
        unlabelled = read_encodings(background, key) if background else None
        mapper = _existing(out, given) if out.exists() else _new(unlabelled, given, seed)
        source = out if out.exists() or not background else background
        rows, others, pool = _fitted(mapper, source, taught, examples), None, None
        if negatives:
            others = _fitted(mapper, source, read_encodings(negatives, key), negatives)
        elif not labels and mapper.method in NEED_NEGATIVES:
            raise InputError(f"{mapper.method} needs --negatives")
        if background and unlabelled and out.exists():
            pool = _fitted(mapper, source, unlabelled, background)
        known = {str(each): each for each in mapper.concepts_}
        for lesson in lessons:
            if lesson.concept in known and not replace:
                raise InputError(f"{out} has {lesson.concept!r} already: --replace overwrites it")
            if (count := shots or len(lesson.positives)) > len(lesson.positives):
                found = f"{lesson.concept!r} has {len(lesson.positives)} examples"
                raise InputError(f"{found}, fewer than {shots} shots")
            if labels and mapper.method in NEED_NEGATIVES:
                others = rows[rng.permutation(lesson.negatives)[:shots]]
            chosen = rows[np.sort(rng.permutation(lesson.positives)[:count])]
            mapper.add_concept(
                known.get(lesson.concept, lesson.concept), chosen, others, pool, replace
            )
        mapper.save(out)
    print(f"Learnt {', '.join(each.concept for each in lessons)} by {mapper.method}.", end=" ")
    print(f"Concepts in {out}: {len(mapper.concepts_)}")


def detect(
    concepts: Annotated[Path, Argument(help="The JSON file that `learn` wrote.")],
    encodings: Annotated[Path, Argument(help=options.ENCODINGS)],
    out: Annotated[Path | None, Option(dir_okay=False, help="CSV, one row an input.")] = None,
    explain: Annotated[
        str | None, Option(help="An input's name or row (from 0): show where its evidence is from.")
    ] = None,
    key: options.Key = None,
) -> None:
    """Find saved concepts in new inputs."""
    import pandas as pd

    from fastmapping import FastConceptMapper
    from fastmapping.concepts.encodings import read_encodings
    from fastmapping.files import write_table
    from fastmapping.texts import not_a_formula

    options.keep_apart([out], [concepts, encodings])
    mapper, new = FastConceptMapper.load(concepts), read_encodings(encodings, key)
    rows, names = _fitted(mapper, concepts, new, encodings), new.names
    inputs, learnt = pd.Series(names or range(len(rows))).astype(str), list(mapper.concepts_)
    if explain is not None:
        _explain(mapper, rows, inputs.tolist(), explain)
    evidence = mapper.evidence(rows)
    present, best = evidence > mapper.cut, evidence.argmax(axis=1)
    if out:
        safe = pd.Series([not_a_formula(str(name)) for name in learnt]).to_numpy()
        columns = {"input": inputs.map(not_a_formula), "best": safe[best]}
        columns["best"][~present.any(axis=1)] = ""
        columns |= {f"present:{name}": 1 * present[:, n] for n, name in enumerate(learnt)}
        columns |= {f"evidence:{name}": evidence[:, n] for n, name in enumerate(learnt)}
        write_table(out, pd.DataFrame(columns))
    elif explain is None:
        for name, scores, shows in zip(inputs[:ROWS_SHOWN], evidence, present, strict=False):
            found = [f"{learnt[n]} ({scores[n]:.2f})" for n in (-scores).argsort() if shows[n]]
            print(f"{name}: {', '.join(found) or 'none'}")
        if len(rows) > ROWS_SHOWN:
            print("... --out writes them all.")
    counts = ", ".join(
        f"{name}: {n:,}" for name, n in zip(learnt, present.sum(axis=0), strict=True)
    )
    print(f"Detections in {len(rows):,} inputs. {counts}")


def _fitted(
    mapper: "FastConceptMapper", source: Path, found: "Encodings", path: Path
) -> "np.ndarray":
    units = getattr(mapper, "feature_names_in_", None)
    return found.fitted_to(units, mapper.n_features_in_, path, source)


def _new(background: "Encodings | None", given: dict[str, Any], seed: int) -> "FastConceptMapper":
    import pandas as pd

    from fastmapping import FastConceptMapper

    if background is None:
        raise InputError(
            "a new file needs --background: encodings of ordinary inputs, which need no labels"
        )
    table = pd.DataFrame(background.values, columns=background.units, copy=False)
    return FastConceptMapper(**given, random_state=seed).fit(table)


def _existing(path: Path, given: dict[str, Any]) -> "FastConceptMapper":
    from fastmapping import FastConceptMapper

    mapper = FastConceptMapper.load(path)
    for setting, value in given.items():
        if (saved := getattr(mapper, setting)) != value:
            raise InputError(f"{path} has {setting} {saved}, not {value}: write to another file")
    return mapper


def _explain(
    mapper: "FastConceptMapper", rows: "np.ndarray", names: list[str], chosen: str
) -> None:
    if chosen not in names and not (chosen.isdecimal() and int(chosen) < len(rows)):
        raise InputError(f"there is no input {chosen!r}: they run from {names[0]} to {names[-1]}")
    row = rows[names.index(chosen) if chosen in names else int(chosen)]
    for name, evidence in zip(mapper.concepts_, mapper.evidence([row])[0], strict=True):
        print(
            f"{name}: {'present' if evidence > mapper.cut else 'absent'}, evidence {evidence:.2f}"
        )
        if evidence > mapper.cut:
            parts = mapper.explain(row, name).query("contribution > 0").head(PARTS_SHOWN)
            for units, part in zip(parts.units, parts.contribution, strict=True):
                print(f"  {part:.2f} from {' with '.join(map(str, units))}")
