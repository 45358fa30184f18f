# One rule a figure. Those that show a single network show the first seed's.


include: "../functions/figures.smk"


TABLES = rules.gather_source.output
# The paper shows its curious agent. In the tower ours stands beside it, or else the rewarded one.
SHOWN_AGENTS = {
    "published": ["curious"],
    WORLD: ["curious", "explorer" if "explorer" in AGENTS else "rewarded"],
}
SOURCE_FIGURES = ["accuracy", "shots", "readouts", "methods", "sparsity", "thresholds"]
AGENT_FIGURES = ["parameters", "tsne", "extraction", "detection"]
TOWER_FIGURES = ["variants", "progress", "learning", "reconstructions", "contact-sheet"]
TOWER_FIGURES += [] if IN_UNITY else ["views"]


rule draw_accuracy:
    input:
        sweeps=TABLES.sweeps,
    output:
        **picture("accuracy", "{source}"),
    log:
        f"{OUT}/logs/draw_accuracy/{{source}}.log",
    benchmark:
        f"{OUT}/benchmarks/draw_accuracy/{{source}}.tsv"
    priority: 42
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **SMALL,
    params:
        **draw("accuracy:draw_accuracy", "source", shots=CONFIG.concepts.shots),
    shell:
        STEP


rule draw_shots:
    input:
        sweeps=TABLES.sweeps,
    output:
        **picture("shots", "{source}"),
    log:
        f"{OUT}/logs/draw_shots/{{source}}.log",
    benchmark:
        f"{OUT}/benchmarks/draw_shots/{{source}}.tsv"
    priority: 42
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **SMALL,
    params:
        **draw("accuracy:draw_shots", "source"),
    shell:
        STEP


rule draw_readouts:
    input:
        sweeps=TABLES.sweeps,
    output:
        **picture("readouts", "{source}"),
    log:
        f"{OUT}/logs/draw_readouts/{{source}}.log",
    benchmark:
        f"{OUT}/benchmarks/draw_readouts/{{source}}.tsv"
    priority: 42
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **SMALL,
    params:
        **draw("accuracy:draw_readouts", "source"),
    shell:
        STEP


rule draw_methods:
    input:
        methods=rules.gather_methods.output.methods,
    output:
        **picture("methods", "{source}"),
    log:
        f"{OUT}/logs/draw_methods/{{source}}.log",
    benchmark:
        f"{OUT}/benchmarks/draw_methods/{{source}}.tsv"
    priority: 42
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **SMALL,
    params:
        **draw("accuracy:draw_methods", "source", shots=CONFIG.concepts.shots),
    shell:
        STEP


rule draw_parameters:
    input:
        sweeps=TABLES.sweeps,
    output:
        **picture("parameters", "{source}-{agent}"),
    log:
        f"{OUT}/logs/draw_parameters/{{source}}-{{agent}}.log",
    benchmark:
        f"{OUT}/benchmarks/draw_parameters/{{source}}-{{agent}}.tsv"
    priority: 42
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **SMALL,
    params:
        **draw("accuracy:draw_parameters", "source", "agent"),
    shell:
        STEP


rule draw_sparsity:
    input:
        activity=TABLES.activity,
    output:
        **picture("sparsity", "{source}"),
    log:
        f"{OUT}/logs/draw_sparsity/{{source}}.log",
    benchmark:
        f"{OUT}/benchmarks/draw_sparsity/{{source}}.tsv"
    priority: 42
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **SMALL,
    params:
        **draw("structure:draw_sparsity", "source"),
    shell:
        STEP


rule draw_thresholds:
    input:
        sample=TABLES.sample,
    output:
        **picture("thresholds", "{source}"),
    log:
        f"{OUT}/logs/draw_thresholds/{{source}}.log",
    benchmark:
        f"{OUT}/benchmarks/draw_thresholds/{{source}}.tsv"
    priority: 42
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **SMALL,
    params:
        **draw("structure:draw_thresholds", "source", fixed_activity=CONFIG.concepts.fixed_activity),
    shell:
        STEP


rule draw_tsne:
    input:
        points=of_first_seed("tsne.csv"),
    output:
        **picture("tsne", "{source}-{agent}"),
    log:
        f"{OUT}/logs/draw_tsne/{{source}}-{{agent}}.log",
    benchmark:
        f"{OUT}/benchmarks/draw_tsne/{{source}}-{{agent}}.tsv"
    priority: 42
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **SMALL,
    params:
        **draw("structure:draw_tsne", "source", "agent"),
    shell:
        STEP


rule draw_extraction:
    input:
        example=of_first_seed("example.json"),
        frames=frames_if_any,
    output:
        **picture("extraction", "{source}-{agent}"),
    log:
        f"{OUT}/logs/draw_extraction/{{source}}-{{agent}}.log",
    benchmark:
        f"{OUT}/benchmarks/draw_extraction/{{source}}-{{agent}}.tsv"
    priority: 42
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **SMALL,
    params:
        **draw("method:draw_extraction", "source", "agent"),
    shell:
        STEP


rule draw_detection:
    input:
        example=of_first_seed("example.json"),
        frames=frames_if_any,
    output:
        **picture("detection", "{source}-{agent}"),
    log:
        f"{OUT}/logs/draw_detection/{{source}}-{{agent}}.log",
    benchmark:
        f"{OUT}/benchmarks/draw_detection/{{source}}-{{agent}}.tsv"
    priority: 42
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **SMALL,
    params:
        **draw("method:draw_detection", "source", "agent"),
    shell:
        STEP


rule draw_views:
    input:
        frames=TEST_SET.frames,
        labels=TEST_SET.labels,
    output:
        **picture("views", WORLD),
    log:
        f"{OUT}/logs/draw_views/job.log",
    benchmark:
        f"{OUT}/benchmarks/draw_views/job.tsv"
    priority: 42
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **SMALL,
    params:
        **draw("tower:draw_views"),
    shell:
        STEP


rule draw_contact_sheet:
    input:
        frames=TEST_SET.frames,
        cases=TEST_SET.cases,
    output:
        **picture("contact-sheet", WORLD),
    log:
        f"{OUT}/logs/draw_contact_sheet/job.log",
    benchmark:
        f"{OUT}/benchmarks/draw_contact_sheet/job.tsv"
    priority: 42
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **SMALL,
    params:
        **draw("tower:draw_contact_sheet", source=WORLD),
    shell:
        STEP


rule draw_reconstructions:
    input:
        pictures=f"{OUT}/{WORLD}/autoencoder-{SEEDS[0]}.pictures.npy",
    output:
        **picture("reconstructions", WORLD),
    log:
        f"{OUT}/logs/draw_reconstructions/job.log",
    benchmark:
        f"{OUT}/benchmarks/draw_reconstructions/job.tsv"
    priority: 42
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **SMALL,
    params:
        **draw("tower:draw_reconstructions", source=WORLD),
    shell:
        STEP


rule draw_learning:
    input:
        curves=for_seeds(f"{MODEL}.curve.csv", PLAIN),
        random_policy=expand(rules.run_random_policy.output, seed=SEEDS),
    output:
        **picture("learning", WORLD),
    log:
        f"{OUT}/logs/draw_learning/job.log",
    benchmark:
        f"{OUT}/benchmarks/draw_learning/job.tsv"
    priority: 42
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **SMALL,
    params:
        **draw("tower:draw_learning", source=WORLD),
    shell:
        STEP


rule draw_variants:
    input:
        networks=rules.gather_networks.output.networks,
    output:
        **picture("variants", WORLD),
    log:
        f"{OUT}/logs/draw_variants/job.log",
    benchmark:
        f"{OUT}/benchmarks/draw_variants/job.tsv"
    priority: 42
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **SMALL,
    params:
        **draw("variants:draw_variants", source=WORLD, shots=CONFIG.concepts.shots),
    shell:
        STEP


rule draw_progress:
    input:
        traces=rules.gather_traces.output.traces,
    output:
        **picture("progress", WORLD),
    log:
        f"{OUT}/logs/draw_progress/job.log",
    benchmark:
        f"{OUT}/benchmarks/draw_progress/job.tsv"
    priority: 42
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **SMALL,
    params:
        **draw("variants:draw_progress", source=WORLD, shots=CONFIG.concepts.shots),
    shell:
        STEP


rule write_film:
    input:
        film=f"{OUT}/{WORLD}/{{agent}}-{SEEDS[0]}.film.npy",
    output:
        gif=captioned("film", "gif", f"{WORLD}-{{agent}}"),
    log:
        f"{OUT}/logs/write_film/{{agent}}.log",
    benchmark:
        f"{OUT}/benchmarks/write_film/{{agent}}.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **SMALL,
    params:
        **step("report.figures.tower:write_film"),
    shell:
        STEP
