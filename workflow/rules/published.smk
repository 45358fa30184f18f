# The authors' data. It is looked for before anything runs, since it decides which jobs exist.

from fastmapping.concepts import published
from fastmapping.downloads import Unavailable
from fastmapping.instructions.people import PEOPLE_DATA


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


HAVE_DATA, WITH_DATA = look_for("fcm", published.AUTHORS_DATA, f"{OUT}/tables/published/sweeps.csv")
HAVE_PEOPLE, WITH_PEOPLE = look_for(
    "instructions", PEOPLE_DATA, f"{OUT}/analysis/instructions/people.measures.csv"
)
SOURCES = ["published", "tower"] if WITH_DATA else ["tower"]
PEOPLE = f"{OUT}/published/people.csv" if WITH_PEOPLE else []

if HAVE_DATA:

    rule unpack_published:
        output:
            encodings=expand(f"{OUT}/published/{{encoder}}-0.test.npy", encoder=published.ENCODERS),
            labels=f"{OUT}/published/labels.csv",
            cases=f"{OUT}/published/cases.csv",
            answers=f"{OUT}/published/classifier-0.answers.csv",
        log:
            f"{OUT}/logs/unpack_published/job.log",
        benchmark:
            f"{OUT}/benchmarks/unpack_published/job.tsv"
        priority: 50
        params:
            **step("concepts.published:unpack_published"),
        shell:
            STEP


if HAVE_PEOPLE:

    rule unpack_people:
        output:
            people=PEOPLE,
        log:
            f"{OUT}/logs/unpack_people/job.log",
        benchmark:
            f"{OUT}/benchmarks/unpack_people/job.tsv"
        priority: 50
        params:
            **step("instructions.people:unpack_people"),
        shell:
            STEP
