# Reproduces both papers. docs/workflow.md explains how it fits together.


configfile: f"{workflow.basedir}/config.yaml"


report: "workflow/captions/workflow.rst"


include: "workflow/rules/setup.smk"
include: "workflow/rules/resources.smk"
include: "workflow/rules/published.smk"
include: "workflow/rules/unity.smk"
include: "workflow/rules/train.smk"
include: "workflow/rules/observe.smk"
include: "workflow/rules/concepts.smk"
include: "workflow/rules/figures.smk"
include: "workflow/rules/participants.smk"
include: "workflow/rules/instructions.smk"
include: "workflow/rules/instruction_figures.smk"
include: "workflow/rules/report.smk"


# The part of training that needs no labels.
rule agents:
    input:
        for_seeds(f"{MODEL}.safetensors", AGENTS),
        expand(rules.collect_frames.output, seed=CONFIG.seeds_of("rewarded")),


rule models:
    input:
        [
            for_seeds(f"{MODEL}.{kind}", TRAINED)
            for kind in ["safetensors", "stages.safetensors", "curve.csv"]
        ],
        expand(rules.collect_frames.output, seed=CONFIG.seeds_of("rewarded")),


rule all:
    default_target: True
    input:
        of_papers(
            fcm=[
                *rules.models.input,
                *figure_files("png", "pdf", "gif"),
                *expand(rules.gather_source.output, source=SOURCES),
                *expand(rules.gather_methods.output, source=SOURCES),
                *rules.gather_concepts.output,
                *rules.gather_networks.output,
                *rules.gather_traces.output,
                *rules.judge_claims.output,
            ],
            instructions=[
                *instruction_figure_files("png", "pdf"),
                *rules.gather_instructions.output,
                *expand(rules.run_biased.output.parameters, variant=BIASED),
            ],
        ),
        rules.join_claims.output,
        rules.write_report.output,
