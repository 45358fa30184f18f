# The analyses. The same rules serve the authors' encodings and ours.


include: "../functions/concepts.smk"


ENCODERS = {"published": list(published.ENCODERS), WORLD: [*TRAINED, *CONTROLS]}
FIRST_SEED = {"published": 0, WORLD: SEEDS[0]}
# Followed along training: all but the variants of agents, whose curves would crowd the figure.
TRACED = [name for name in TRAINED if name in PLAIN or name not in AGENTS]
SAMPLED = {"published": "frame", "tower": "tower", "unity": "frame"}  # what the intervals resample
PROTOCOL = {"published": CONFIG.protocol.published, WORLD: CONFIG.protocol.tower}
DATA = f"{OUT}/{{source}}"
ANALYSIS = f"{OUT}/analysis/{{source}}/{{encoder}}-{{seed}}"


rule sweep_encoder:
    input:
        encodings=f"{DATA}/{{encoder}}-{{seed}}.test.npy",
        labels=test_file("labels.csv"),
        cases=test_file("cases.csv"),
        answers=lambda w: (
            f"{OUT}/{w.source}/classifier-{w.seed}.answers.csv"
            if w.encoder == "classifier"
            else []
        ),
    output:
        draws=f"{ANALYSIS}.draws.csv",
    log:
        f"{OUT}/logs/sweep_encoder/{{source}}-{{encoder}}-{{seed}}.log",
    benchmark:
        f"{OUT}/benchmarks/sweep_encoder/{{source}}-{{encoder}}-{{seed}}.tsv"
    priority: published_first
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **LARGE,
    params:
        **step(
            "concepts.analyse:sweep_encoder",
            name=lambda w: f"{w.source} {w.encoder} seed {w.seed}",
            sampled=sampled,
            concepts=CONFIG.concepts,
            protocol=lambda w: PROTOCOL[w.source],
            full=lambda w: w.encoder in names.KINDS,
        ),
    shell:
        STEP


rule compare_methods:
    input:
        encodings=f"{DATA}/{{encoder}}-{{seed}}.test.npy",
        labels=test_file("labels.csv"),
        cases=test_file("cases.csv"),
    output:
        measures=f"{ANALYSIS}.methods.csv",
    log:
        f"{OUT}/logs/compare_methods/{{source}}-{{encoder}}-{{seed}}.log",
    benchmark:
        f"{OUT}/benchmarks/compare_methods/{{source}}-{{encoder}}-{{seed}}.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **LARGE,
    params:
        **step("concepts.comparison:compare_methods", sampled=sampled, concepts=CONFIG.concepts),
    shell:
        STEP


rule trace_encoder:
    input:
        encodings=rules.encode_stages.output.encodings,
        cases=test_file("cases.csv"),
    output:
        trace=f"{OUT}/analysis/{WORLD}/{{encoder}}-{{seed}}.trace.csv",
    log:
        f"{OUT}/logs/trace_encoder/{{encoder}}-{{seed}}.log",
    benchmark:
        f"{OUT}/benchmarks/trace_encoder/{{encoder}}-{{seed}}.tsv"
    priority: 32
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **LARGE,
    params:
        **step(
            "concepts.analyse:trace_encoder",
            concepts=CONFIG.concepts,
            protocol=CONFIG.protocol.tower,
        ),
    shell:
        STEP


rule describe_sparsity:
    input:
        encodings=f"{DATA}/{{encoder}}-{{seed}}.{{frames}}.npy",
        labels=lambda w: labels_of(w, w.frames),
    output:
        measures=f"{ANALYSIS}.{{frames}}.sparsity.csv",
        activity=f"{ANALYSIS}.{{frames}}.activity.csv",
        sample=f"{ANALYSIS}.{{frames}}.sample.csv",
    log:
        f"{OUT}/logs/describe_sparsity/{{source}}-{{encoder}}-{{seed}}-{{frames}}.log",
    benchmark:
        f"{OUT}/benchmarks/describe_sparsity/{{source}}-{{encoder}}-{{seed}}-{{frames}}.tsv"
    priority: published_first
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **SMALL,
    params:
        **step(
            "concepts.sparsity:describe_sparsity",
            sampled=lambda w: sampled(w, w.frames),
            frames_name=lambda w: {"test": "test set", "run": "own run"}[w.frames],
            fixed_activity=CONFIG.concepts.fixed_activity,
            **RESAMPLING,
        ),
    shell:
        STEP


rule project_code:
    input:
        encodings=lambda w: f"{OUT}/{w.source}/{w.encoder}-{w.seed}.{projected_frames(w.source)}.npy",
        labels=lambda w: labels_of(w, projected_frames(w.source)),
    output:
        points=f"{ANALYSIS}.tsne.csv",
        measures=f"{ANALYSIS}.distinctness.csv",
    log:
        f"{OUT}/logs/project_code/{{source}}-{{encoder}}-{{seed}}.log",
    benchmark:
        f"{OUT}/benchmarks/project_code/{{source}}-{{encoder}}-{{seed}}.tsv"
    priority: published_first
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **LARGE,
    params:
        **step(
            "concepts.projection:project_code",
            sampled=lambda w: sampled(w, projected_frames(w.source)),
            projection=CONFIG.projection,
            **RESAMPLING,
        ),
    shell:
        STEP


rule work_example:
    input:
        encodings=f"{DATA}/{{encoder}}-{{seed}}.test.npy",
        labels=test_file("labels.csv"),
        cases=test_file("cases.csv"),
    output:
        example=f"{ANALYSIS}.example.json",
    log:
        f"{OUT}/logs/work_example/{{source}}-{{encoder}}-{{seed}}.log",
    benchmark:
        f"{OUT}/benchmarks/work_example/{{source}}-{{encoder}}-{{seed}}.tsv"
    priority: 42
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **SMALL,
    params:
        **step(
            "concepts.analyse:work_example",
            **CONFIG.concepts.model_dump(include={"shots", "pairs", "threshold", "seed"}),
        ),
    shell:
        STEP


rule measure_climbing:
    input:
        episodes=f"{OUT}/{WORLD}/{{encoder}}-{{seed}}.episodes.csv",
    output:
        measures=f"{OUT}/analysis/{WORLD}/{{encoder}}-{{seed}}.climbing.csv",
    log:
        f"{OUT}/logs/measure_climbing/{{encoder}}-{{seed}}.log",
    benchmark:
        f"{OUT}/benchmarks/measure_climbing/{{encoder}}-{{seed}}.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **SMALL,
    params:
        **step("report.gather:measure_climbing", **RESAMPLING),
    shell:
        STEP


rule measure_reconstruction:
    input:
        errors=rules.reconstruct_frames.output.errors,
        labels=TEST_SET.labels,
    output:
        measures=f"{OUT}/analysis/{WORLD}/autoencoder-{{seed}}.reconstruction.csv",
    log:
        f"{OUT}/logs/measure_reconstruction/{{seed}}.log",
    benchmark:
        f"{OUT}/benchmarks/measure_reconstruction/{{seed}}.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **SMALL,
    params:
        **step("report.gather:measure_reconstruction", sampled=SAMPLED[WORLD], **RESAMPLING),
    shell:
        STEP


rule gather_source:
    input:
        unpack(parts_of),
    output:
        **{
            name: f"{OUT}/tables/{{source}}/{name}.csv"
            for name in ["draws", "measures", "activity", "sample", "sweeps"]
        },
    log:
        f"{OUT}/logs/gather_source/{{source}}.log",
    benchmark:
        f"{OUT}/benchmarks/gather_source/{{source}}.tsv"
    priority: 42
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **LARGE,
    params:
        **step("report.gather:gather_source", shots=CONFIG.concepts.shots),
    shell:
        STEP


rule gather_methods:
    input:
        parts=compared,
    output:
        draws=f"{OUT}/tables/{{source}}/method_draws.csv",
        methods=f"{OUT}/tables/{{source}}/methods.csv",
    log:
        f"{OUT}/logs/gather_methods/{{source}}.log",
    benchmark:
        f"{OUT}/benchmarks/gather_methods/{{source}}.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **SMALL,
    params:
        **step("report.gather:gather_methods"),
    shell:
        STEP


rule gather_networks:
    input:
        draws=f"{OUT}/tables/{WORLD}/draws.csv",
        measures=f"{OUT}/tables/{WORLD}/measures.csv",
    output:
        networks=f"{OUT}/tables/{WORLD}/networks.csv",
    log:
        f"{OUT}/logs/gather_networks/job.log",
    benchmark:
        f"{OUT}/benchmarks/gather_networks/job.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **LARGE,
    params:
        **step("report.gather:gather_networks", shots=CONFIG.concepts.shots),
    shell:
        STEP


rule gather_traces:
    input:
        parts=for_seeds(rules.trace_encoder.output.trace, TRACED),
        curves=for_seeds(f"{MODEL}.curve.csv", TRACED),
    output:
        traces=f"{OUT}/tables/{WORLD}/traces.csv",
    log:
        f"{OUT}/logs/gather_traces/job.log",
    benchmark:
        f"{OUT}/benchmarks/gather_traces/job.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **SMALL,
    params:
        **step("report.gather:gather_traces"),
    shell:
        STEP


rule gather_concepts:
    input:
        draws=expand(rules.gather_source.output.draws, source=SOURCES),
    output:
        concepts=f"{OUT}/concepts.csv",
    log:
        f"{OUT}/logs/gather_concepts/job.log",
    benchmark:
        f"{OUT}/benchmarks/gather_concepts/job.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **LARGE,
    params:
        **step("report.gather:gather_concepts", shots=CONFIG.concepts.shots),
    shell:
        STEP
