# The authors' data. It is looked for before anything runs, since it decides which jobs exist.


include: "../functions/published.smk"


from fastmapping.concepts import published
from fastmapping.downloads import Unavailable
from fastmapping.instructions.people import PEOPLE_DATA

HAVE_DATA, WITH_DATA = look_for("fcm", published.AUTHORS_DATA, f"{OUT}/tables/published/sweeps.csv")
HAVE_PEOPLE, WITH_PEOPLE = look_for(
    "instructions", PEOPLE_DATA, f"{OUT}/analysis/instructions/people.measures.csv"
)
SOURCES = ["published", WORLD] if WITH_DATA else [WORLD]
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
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            **SMALL,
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
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            **SMALL,
        params:
            **step("instructions.people:unpack_people"),
        shell:
            STEP
