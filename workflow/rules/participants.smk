# A lab's own participants, when config.yaml names their export.

EXPORT = CONFIG.experiment.export if "instructions" in CONFIG.papers else None
if EXPORT and not os.path.isfile(EXPORT):
    sys.exit(f"error: experiment.export: there is no file {os.path.abspath(EXPORT)}")

OWN_TABLES = {
    name: f"{OUT}/tables/instructions/participants.{name}.csv" if EXPORT else []
    for name in ["measures", "shown", "counts"]
}

if EXPORT:

    rule measure_participants:
        input:
            export=EXPORT,
        output:
            **OWN_TABLES,
        log:
            f"{OUT}/logs/measure_participants/job.log",
        benchmark:
            f"{OUT}/benchmarks/measure_participants/job.tsv"
        priority: 49
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            **LARGE,
        params:
            **step("experiment.analysis:measure_participants"),
        shell:
            STEP
