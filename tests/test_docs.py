"""The numbers in the README and the manual are those of the recorded runs."""

import re
from functools import partial

import pandas as pd
import pytest
from project import ROOT

from fastmapping._runtime.settings import read_yaml
from fastmapping.manual import marks
from fastmapping.report.manifest import listed_in

fill, PAGES = partial(marks.fill, project=ROOT), marks.pages(ROOT)
README = PAGES[0].read_text(encoding="utf-8")
each_page = pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)


@each_page
def test_no_number_is_stale(path):
    page = path.read_text(encoding="utf-8")
    assert page == fill(page), "run `python docs/fill_numbers.py`, and read the sentences around"


@each_page
def test_no_line_starts_with_a_marked_number(path):
    """Markdown would take such a line for a block of HTML, and break the paragraph there."""
    page = path.read_text(encoding="utf-8")
    assert not re.findall(r"(?m)^ *(?:[-*] |[0-9]+\. )?<!--[a-z][^>]*-->.+", page)


@pytest.mark.parametrize(
    "before",
    [
        r"<!--ours [^>]*-->",
        *(rf"(?s)<!--table {name}-->.*?\| " for name in ("headline", "learners")),
    ],
)
def test_an_edited_number_is_caught_and_mended(before):
    edited = re.sub(rf"{before}(?=[0-9])", r"\g<0>9", README, count=1)
    assert edited != README
    assert fill(edited) == README


def test_a_number_keeps_its_decimals_and_may_come_from_either_run():
    page = "a <!--setting rnn.presentations-->0<!--/--> <!--laptop setting ppo.clip-->0.00<!--/-->"
    assert re.sub("<!--.*?-->", "", fill(page)) == "a 10,000 0.20"


def test_a_marker_that_cannot_be_filled_is_an_error():
    with pytest.raises(LookupError, match="no-such-claim"):
        fill("a <!--ours fcm.tower.no-such-claim-->0<!--/-->")
    with pytest.raises(LookupError, match="no value"):
        fill("a <!--paper fcm.tower.explorer-mean-->0<!--/-->")
    with pytest.raises(ValueError, match="no opening comment"):
        fill("a <!--ours\nfcm.tower.explorer-mean-->0<!--/-->")


def test_the_review_page_leads_to_each_claim_that_the_readme_quotes():
    ids = {*pd.read_csv(ROOT / "results/expected/extended/claims.csv").id}
    page = (ROOT / "docs/review.md").read_text(encoding="utf-8")
    claims = r"\b(?:fcm|instructions)\.[a-z-]+\.[a-z0-9-]*[a-z0-9]"
    assert {*re.findall(claims, README)} <= {*re.findall(claims, page)} <= ids


def test_the_files_for_a_codecheck_are_among_those_of_a_run(built, authors_data, people_data):
    wanted = [each["file"] for each in read_yaml(ROOT / "codecheck.yml")["manifest"]]
    made = {f"results/laptop/{name}" for name in ("manifest.json", *listed_in(built.results))}
    assert wanted and made >= {*wanted}
