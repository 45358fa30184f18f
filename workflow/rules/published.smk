# The authors' data. It is looked for before anything runs, since it decides which jobs exist.

from fastmapping.concepts import published
from fastmapping.downloads import Unavailable

SOURCES = ["published", "tower"]
try:
    published.AUTHORS_DATA.fetch()
    HAVE_DATA = True
except Unavailable as reason:
    HAVE_DATA = False
    if os.path.exists(f"{OUT}/tables/published/sweeps.csv"):
        consequence = "The results that an earlier run got from it are kept."
    else:
        SOURCES = ["tower"]
        consequence = "Its claims will be `not run` until a later run can get it."
    print(f"The authors' data is not available: {reason}. {consequence}", file=sys.stderr)
except InputError as error:
    sys.exit(f"error: {error}")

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
