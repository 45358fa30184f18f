# The instruction paper's figures. Without the authors' data they quote the paper's values.


include: "../functions/instruction_figures.smk"


INSTRUCTION_CLAIMS = local(files("fastmapping.report") / "instruction_claims.yaml")
MEASURES = rules.gather_instructions.output.measures
PEOPLE_MEASURES = rules.measure_people.output.measures if WITH_PEOPLE else []
COMPARISONS = ["exclusivity", "items", "biases", "ablation"]
INSTRUCTION_FIGURES = ["curriculum", "trials", "networks", *COMPARISONS]


rule draw_curriculum:
    input:
        measures=PEOPLE_MEASURES,
        definitions=INSTRUCTION_CLAIMS,
    output:
        **picture("curriculum", "instructions"),
    log:
        f"{OUT}/logs/draw_curriculum/job.log",
    benchmark:
        f"{OUT}/benchmarks/draw_curriculum/job.tsv"
    priority: 48
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **SMALL,
    params:
        **draw("stimuli:draw_curriculum"),
    shell:
        STEP


rule draw_trials:
    input:
        measures=PEOPLE_MEASURES,
        shown=rules.measure_people.output.shown if WITH_PEOPLE else [],
        definitions=INSTRUCTION_CLAIMS,
    output:
        **picture("trials", "instructions"),
    log:
        f"{OUT}/logs/draw_trials/job.log",
    benchmark:
        f"{OUT}/benchmarks/draw_trials/job.tsv"
    priority: 48
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **SMALL,
    params:
        **draw("stimuli:draw_trials"),
    shell:
        STEP


if EXPORT:

    rule draw_own:
        input:
            measures=OWN_TABLES["measures"],
            shown=OWN_TABLES["shown"],
            counts=OWN_TABLES["counts"],
        output:
            curriculum=list(picture("curriculum", "own").values()),
            trials=list(picture("trials", "own").values()),
        log:
            f"{OUT}/logs/draw_own/job.log",
        benchmark:
            f"{OUT}/benchmarks/draw_own/job.tsv"
        priority: 48
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            **SMALL,
        params:
            **draw("stimuli:draw_own"),
        shell:
            STEP


rule draw_networks:
    input:
        networks=rules.gather_instructions.output.networks,
        measures=MEASURES,
        definitions=INSTRUCTION_CLAIMS,
    output:
        **picture("networks", "instructions"),
    log:
        f"{OUT}/logs/draw_networks/job.log",
    benchmark:
        f"{OUT}/benchmarks/draw_networks/job.tsv"
    priority: 15
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **SMALL,
    params:
        **draw("learners:draw_networks", presentations=CONFIG.rnn.presentations),
    shell:
        STEP


for comparison in COMPARISONS:

    rule:
        name:
            f"draw_{comparison}"
        input:
            measures=MEASURES,
            definitions=INSTRUCTION_CLAIMS,
        output:
            **picture(comparison, "instructions"),
        log:
            f"{OUT}/logs/draw_{comparison}/job.log",
        benchmark:
            f"{OUT}/benchmarks/draw_{comparison}/job.tsv"
        priority: 15
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            **SMALL,
        params:
            **draw(f"learners:draw_{comparison}"),
        shell:
            STEP
