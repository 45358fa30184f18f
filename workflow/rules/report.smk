# The verdicts, and the page that shows them.


include: "../functions/report.smk"


REPORT_FILES = files("fastmapping.report")
CAPTIONED = [*SOURCE_FIGURES, *AGENT_FIGURES, *TOWER_FIGURES, "film", *INSTRUCTION_FIGURES]
PAPER_RNN = CONFIG.rnn.model_copy(update=read_yaml(WORKFLOW / "presets/paper.yaml")["rnn"])


rule save_config:
    input:
        player=rules.probe_player.output.player if IN_UNITY and "fcm" in CONFIG.papers else [],
    output:
        saved=f"{OUT}/config.yaml",
    log:
        f"{OUT}/logs/save_config/job.log",
    benchmark:
        f"{OUT}/benchmarks/save_config/job.tsv"
    priority: 50
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **SMALL,
    params:
        **step("report.provenance:save_config", config=CONFIG),
    shell:
        STEP


rule judge_claims:
    input:
        definitions=local(REPORT_FILES / "claims.yaml"),
        draws=expand(TABLES.draws, source=SOURCES),
        measures=expand(TABLES.measures, source=SOURCES),
        methods=expand(rules.gather_methods.output.draws, source=SOURCES),
    output:
        claims=f"{OUT}/tables/fcm_claims.csv",
        by_seed=f"{OUT}/tables/claims_by_seed.csv",
    log:
        f"{OUT}/logs/judge_claims/job.log",
    benchmark:
        f"{OUT}/benchmarks/judge_claims/job.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **LARGE,
    params:
        **step(
            "report.claims:write_claims",
            shots=CONFIG.concepts.shots,
            world=WORLD,
            smoke=CONFIG.preset == "smoke",
        ),
    shell:
        STEP


rule judge_instructions:
    input:
        definitions=INSTRUCTION_CLAIMS,
        measures=MEASURES,
    output:
        claims=f"{OUT}/tables/instructions/claims.csv",
    log:
        f"{OUT}/logs/judge_instructions/job.log",
    benchmark:
        f"{OUT}/benchmarks/judge_instructions/job.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **SMALL,
    params:
        **step(
            "report.instruction_claims:write_claims",
            full_length=CONFIG.rnn.is_as_thorough_as(PAPER_RNN),
            smoke=CONFIG.preset == "smoke",
        ),
    shell:
        STEP


rule join_claims:
    input:
        parts=of_papers(
            [rules.judge_claims.output.claims], [rules.judge_instructions.output.claims]
        ),
    output:
        claims=report(f"{OUT}/claims.csv", caption="../captions/claims.rst", category="Verdicts"),
    log:
        f"{OUT}/logs/join_claims/job.log",
    benchmark:
        f"{OUT}/benchmarks/join_claims/job.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **SMALL,
    params:
        **step("report.verdicts:join_verdicts"),
    shell:
        STEP


rule write_report:
    input:
        config=rules.save_config.output.saved,
        paper_preset=local(WORKFLOW / "presets/paper.yaml"),
        templates=sorted(local(path) for path in (REPORT_FILES / "templates").iterdir()),
        claims=rules.join_claims.output.claims,
        definitions=[rules.judge_claims.input.definitions, INSTRUCTION_CLAIMS],
        tables=of_papers(
            [*rules.gather_concepts.output, *rules.gather_networks.output],
            [
                MEASURES,
                f"{OUT}/tables/instructions/biased.parameters.csv",
                *filter(None, OWN_TABLES.values()),
            ],
        ),
        figures=of_papers(figure_files("png", "gif"), instruction_figure_files("png")),
        captions=[local(WORKFLOW / "captions" / f"{figure}.rst") for figure in CAPTIONED],
    output:
        page=f"{OUT}/report.html",
        provenance=f"{OUT}/provenance.json",
        times=f"{OUT}/tables/times.csv",
    log:
        f"{OUT}/logs/write_report/job.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **SMALL,
    params:
        **step("report.page:write_report", benchmarks=f"{OUT}/benchmarks"),
    shell:
        STEP


onsuccess:
    survival.tidy(Path(OUT))
    if os.path.exists(rules.write_report.output.page):
        print(
            f"The report is {os.path.abspath(rules.write_report.output.page)}", file=sys.stderr
        )
