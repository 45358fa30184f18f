"""Fills in the marked numbers of a page, or finds those that are stale.

A number stands between two HTML comments, which neither GitHub nor MkDocs shows:

    The explorer scores <!--ours fcm.tower.explorer-mean-->65.2<!--/-->%.

The first word names a method of `Numbers`, and the other words are its arguments. The value comes
from the `extended` run, unless the comment starts with `laptop` or `long`. A number keeps as many
decimals as it has on the page, so write a new one as `0` or `0.0`. A whole table is filled in the
same way: `<!--table NAME-->` names a method of `Tables`.
"""

import re
import shlex
from collections.abc import Iterator
from functools import cache
from itertools import zip_longest
from pathlib import Path

from fastmapping.manual.numbers import shown
from fastmapping.manual.tables import Tables
from fastmapping.report.findings import Finding
from fastmapping.report.recorded import HEADLINE_RUN, LONG_RUN

EXPECTED = Path("results/expected")
OTHER_RUNS = ("laptop", LONG_RUN)
MARKED = re.compile(r"<!--([a-z][^\n>]*)-->((?:(?!<!--).)*)<!--/-->", re.DOTALL)


def pages(project: Path) -> list[Path]:
    """List the pages that may hold marked numbers."""
    others = [*project.glob("docs/*.md"), *(project / EXPECTED).glob("*/README.md")]
    return [project / "README.md", *sorted(others)]


def fill(page: str, project: Path) -> str:
    """Return the page with each marked number and table taken from the project's recorded runs."""
    record = cache(lambda name: Tables(project / EXPECTED / name))

    def filled(found: re.Match[str]) -> str:
        words = shlex.split(found[1])
        run = record(words.pop(0) if words[0] in OTHER_RUNS else HEADLINE_RUN)
        if not (method := getattr(run, words[0], None)):
            raise LookupError(f"<!--{found[1]}--> names no number")
        decimals = re.search(r"\.([0-9]+)", found[2])
        text = shown(method(*words[1:]), len(decimals[1]) if decimals else 0)
        if not text:
            raise LookupError(f"the recorded run has no value for <!--{found[1]}-->")
        return f"<!--{found[1]}-->{text}<!--/-->"

    result, count = MARKED.subn(filled, page)
    if count != page.count("<!--/-->"):
        raise ValueError("a closing <!--/--> has no opening comment on one line before it")
    return result


def check_pages(project: Path) -> Finding:
    """Compare every marked number and table with the recorded runs."""
    texts = {path: path.read_text(encoding="utf-8") for path in pages(project)}
    count = sum(len(MARKED.findall(text)) for text in texts.values())
    stale = [f"{path}{each}" for path, text in texts.items() for each in _stale(text, project)]
    return Finding("files", f"{count} numbers and tables in the README and the manual", stale)


def _stale(page: str, project: Path) -> Iterator[str]:
    try:
        lines = zip_longest(page.splitlines(), fill(page, project).splitlines(), fillvalue="")
    except (LookupError, ValueError) as error:
        yield f": {error}"
        return
    for number, pair in enumerate(lines, start=1):
        if pair[0] != pair[1]:
            written, right = (re.sub("<!--.*?-->", "", line) for line in pair)
            yield f', line {number}, has "{written}", but the record gives "{right}"'
            return  # a table of another length would shift every later line
