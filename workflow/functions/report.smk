# What rules/report.smk looks up.


def of_papers(fcm, instructions=()):
    """Those of these files that belong to the papers that the run reproduces."""
    chosen = {"fcm": fcm, "instructions": instructions}
    return [file for paper, paths in chosen.items() if paper in CONFIG.papers for file in paths]
