# The verdicts, and the page that shows them.

from importlib.resources import files

REPORT_FILES = files("fastmapping.report")
CAPTIONED = [*SOURCE_FIGURES, *AGENT_FIGURES, *TOWER_FIGURES, "film"]


rule save_config:
    output:
        saved=f"{OUT}/config.yaml",
    log:
        f"{OUT}/logs/save_config/job.log",
    benchmark:
        f"{OUT}/benchmarks/save_config/job.tsv"
    priority: 50
    params:
        **step("report.provenance:save_config", config=CONFIG),
    shell:
        STEP


rule judge_claims:
    input:
        definitions=local(REPORT_FILES / "claims.yaml"),
        draws=expand(TABLES.draws, source=SOURCES),
        measures=expand(TABLES.measures, source=SOURCES),
    output:
        claims=report(f"{OUT}/claims.csv", caption="../captions/claims.rst", category="Verdicts"),
        by_seed=f"{OUT}/tables/claims_by_seed.csv",
    log:
        f"{OUT}/logs/judge_claims/job.log",
    benchmark:
        f"{OUT}/benchmarks/judge_claims/job.tsv"
    params:
        **step(
            "report.claims:write_claims",
            shots=CONFIG.concepts.shots,
            smoke=CONFIG.preset == "smoke",
        ),
    shell:
        STEP


rule write_report:
    input:
        config=rules.save_config.output.saved,
        paper_preset=local(WORKFLOW / "presets/paper.yaml"),
        definitions=rules.judge_claims.input.definitions,
        template=local(REPORT_FILES / "report.html.j2"),
        claims=rules.judge_claims.output.claims,
        concepts=rules.gather_concepts.output.concepts,
        figures=figure_files("png", "gif"),
        captions=[local(WORKFLOW / "captions" / f"{figure}.rst") for figure in CAPTIONED],
    output:
        page=f"{OUT}/report.html",
        provenance=f"{OUT}/provenance.json",
        times=f"{OUT}/tables/times.csv",
    log:
        f"{OUT}/logs/write_report/job.log",
    params:
        **step("report.page:write_report", benchmarks=f"{OUT}/benchmarks"),
    shell:
        STEP


onsuccess:
    if os.path.exists(rules.write_report.output.page):
        print(f"The report is {rules.write_report.output.page}", file=sys.stderr)
