# What rules/published.smk looks up.


def look_for(paper, dataset, earlier_result):
    """Whether the files are at hand, and whether the run has results from them either way."""
    if paper not in CONFIG.papers:
        return False, False
    try:
        dataset.fetch()
        return True, True
    except Unavailable as reason:
        kept = os.path.exists(earlier_result)
        consequence = (
            "The results that an earlier run got from it are kept."
            if kept
            else "Its claims will be `not run` until a later run can get it."
        )
        print(f"The authors' data is not available: {reason}. {consequence}", file=sys.stderr)
        return False, kept
    except InputError as error:
        sys.exit(f"error: {error}")
