"""Counts the responses that a figure shows one by one."""

from collections import Counter

import pandas as pd

from fastmapping.instructions import stimuli
from fastmapping.instructions.measures import free_form_outcomes
from fastmapping.instructions.responses import Response, sittings


def tally_responses(responses: list[Response]) -> pd.DataFrame:
    """Count the responses that the figure of individual responses shows.

    Those are all responses of Experiment 2, and two pages of Experiment 3. One is the first page
    that shows all three biases. The other is the first that is exclusive but not one-to-one.
    """
    trials = {trial.name for trial in stimuli.BIAS_TRIALS}
    counts = Counter((task, *given) for task, _, *given in responses if task in trials)
    pages = list(sittings([each for each in responses if each.task == stimuli.FREE_FORM.name]))
    for name, one_to_one in (("all three", True), ("not one-to-one", False)):
        wanted = {"free exclusivity": True, "free all three": one_to_one}.items()
        for page in [p for p in pages if wanted <= dict(free_form_outcomes(p)).items()][:1]:
            counts.update((name, *p) for p in zip(page.task.queries, page.responses, strict=True))
    rows = [(task, *map(" ".join, given), count) for (task, *given), count in counts.items()]
    return pd.DataFrame(rows, columns=["task", "instruction", "symbols", "people"])
