"""The database remembers the consent text and the completion code."""

import pytest
from visitors import Client, Visitor, new_study, take_part

from fastmapping.errors import InputError
from fastmapping.experiment.export import roster_table
from fastmapping.experiment.terms import Terms, read_consent, terms_to_serve

POLISH = "Zgoda na udział w badaniu\n\nUdział jest dobrowolny. Możesz zrezygnować w każdej chwili."
RUSSIAN = "Согласие на участие\n\nУчастие добровольное. Вы можете выйти в любой момент."  # noqa: RUF001


def finish(url, name):
    """Returns the consent text and the code that a simulated participant sees."""
    client, visitor = Client(url), Visitor()
    consent, place = client.page().json()["page"]["text"], client.enrol(3, name).json()
    while place["page"]["buttons"]:
        place = client.put(f"answers/{place['step']}", visitor.answer(place["page"])).json()
    return "\n\n".join(consent), place["page"]["code"]


@pytest.mark.slow
def test_a_restart_goes_on_as_before_and_a_change_must_be_asked_for(study, command, tmp_path):
    (consent := tmp_path / "consent.txt").write_text("Our text.")
    assert "trial run" in study.log.read_text()
    (tester := Client(study.url)).enrol(3, "anna")
    study.restart("--consent", consent, "--completion-code", "C1")
    assert tester.page().json()["page"]["text"] == ["Our text."]
    assert finish(study.url, "anna") == ("Our text.", "C1")
    study.restart()
    assert finish(study.url, "ben") == ("Our text.", "C1")
    assert study.log.read_text().startswith(
        'Consent text: "Our text." (9 characters)\nCompletion code: C1\n'
    )
    consent.write_text("Another text.")
    for option in ("--completion-code C2", "--completion-code each", f"--consent {consent}"):
        refusal = command(f"experiment serve --db {study.db} --port {study.port} {option}").err
        assert f"{option.split()[0]} differs" in refusal and "add --change" in refusal
    study.restart("--consent", consent, "--change")
    assert finish(study.url, "cleo") == ("Another text.", "C1")


def test_the_same_options_again_are_no_change(tmp_path):
    (tmp_path / "consent.txt").write_bytes(b"One.\r\n\r\n\r\nTwo.\r\n")
    terms = Terms("One.\n\nTwo.", "C1")
    assert terms_to_serve(terms, tmp_path / "consent.txt", "C1", False) == terms


def test_the_trial_runs_code_does_not_slip_into_the_study(tmp_path):
    (consent := tmp_path / "consent.txt").write_text("One.")
    with pytest.raises(InputError, match="trial run's completion code is TEST"):
        terms_to_serve(Terms(None, "TEST"), consent, None, False)
    assert terms_to_serve(Terms(None, "TEST"), consent, "C1", False) == Terms("One.", "C1")


def test_a_changed_code_reaches_those_who_have_not_seen_theirs(tmp_path):
    with new_study(tmp_path / "study.db", code="TYPO") as store:
        take_part(store, 3, "finished", Visitor())
        take_part(store, 3, "underway", Visitor(), pages=2)
        store.set_terms(Terms("Consent", "RIGHT"))
        assert list(roster_table(store, False).code) == ["TYPO", "RIGHT"]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [(POLISH, "cp1250"), (POLISH, "utf-16"), (POLISH, "utf-8-sig"), (RUSSIAN, "cp1251")],
)
def test_a_consent_text_from_windows_reads_as_typed(tmp_path, text, encoding):
    (tmp_path / "consent.txt").write_text(text, encoding, newline="\r\n")
    assert read_consent(tmp_path / "consent.txt") == text
