# The analyses. The same rules serve the authors' encodings and ours.

ENCODERS = {"published": list(published.ENCODERS), "tower": TRAINED + CONTROLS}
SEEDS_OF = {"published": [0], "tower": SEEDS}
SAMPLED = {"published": "frame", "tower": "tower"}  # what the intervals resample
DATA = f"{OUT}/{{source}}"
ANALYSIS = f"{OUT}/analysis/{{source}}/{{encoder}}-{{seed}}"


def published_first(wildcards):
    """So that the first figures need not wait for any training."""
    return 40 if wildcards.source == "published" else 0


def sampled(wildcards):
    return SAMPLED[wildcards.source]


def labels_of(source, encoder, seed, frames):
    return f"{OUT}/{source}/" + (f"{encoder}-{seed}.run.csv" if frames == "run" else "labels.csv")


def projected_frames(source):
    """The paper projects the agent's own run, which the authors did not release."""
    return "run" if source == "tower" else "test"


rule sweep_encoder:
    input:
        encodings=f"{DATA}/{{encoder}}-{{seed}}.test.npy",
        labels=f"{DATA}/labels.csv",
        cases=f"{DATA}/cases.csv",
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
    params:
        **step(
            "concepts.analyse:sweep_encoder",
            name=lambda w: f"{w.source} {w.encoder} seed {w.seed}",
            sampled=sampled,
            concepts=CONFIG.concepts,
            protocol=lambda w: getattr(CONFIG.protocol, w.source),
            full=lambda w: w.encoder not in CONTROLS,
        ),
    shell:
        STEP


rule describe_sparsity:
    input:
        encodings=f"{DATA}/{{encoder}}-{{seed}}.{{frames}}.npy",
        labels=lambda w: labels_of(**w),
    output:
        measures=f"{ANALYSIS}.{{frames}}.sparsity.csv",
        activity=f"{ANALYSIS}.{{frames}}.activity.csv",
        sample=f"{ANALYSIS}.{{frames}}.sample.csv",
    log:
        f"{OUT}/logs/describe_sparsity/{{source}}-{{encoder}}-{{seed}}-{{frames}}.log",
    benchmark:
        f"{OUT}/benchmarks/describe_sparsity/{{source}}-{{encoder}}-{{seed}}-{{frames}}.tsv"
    priority: published_first
    params:
        **step(
            "concepts.sparsity:describe_sparsity",
            sampled=sampled,
            frames_name=lambda w: {"test": "test set", "run": "own run"}[w.frames],
            fixed_activity=CONFIG.concepts.fixed_activity,
            **RESAMPLING,
        ),
    shell:
        STEP


rule project_code:
    input:
        encodings=lambda w: f"{OUT}/{w.source}/{w.encoder}-{w.seed}.{projected_frames(w.source)}.npy",
        labels=lambda w: labels_of(**w, frames=projected_frames(w.source)),
    output:
        points=f"{ANALYSIS}.tsne.csv",
        measures=f"{ANALYSIS}.distinctness.csv",
    log:
        f"{OUT}/logs/project_code/{{source}}-{{encoder}}-{{seed}}.log",
    benchmark:
        f"{OUT}/benchmarks/project_code/{{source}}-{{encoder}}-{{seed}}.tsv"
    priority: published_first
    params:
        **step(
            "concepts.projection:project_code",
            sampled=sampled,
            projection=CONFIG.projection,
            **RESAMPLING,
        ),
    shell:
        STEP


rule work_example:
    input:
        encodings=f"{DATA}/{{encoder}}-{{seed}}.test.npy",
        labels=f"{DATA}/labels.csv",
        cases=f"{DATA}/cases.csv",
    output:
        example=f"{ANALYSIS}.example.json",
    log:
        f"{OUT}/logs/work_example/{{source}}-{{encoder}}-{{seed}}.log",
    benchmark:
        f"{OUT}/benchmarks/work_example/{{source}}-{{encoder}}-{{seed}}.tsv"
    priority: 42
    params:
        **step(
            "concepts.analyse:work_example",
            **CONFIG.concepts.model_dump(include={"shots", "pairs", "threshold", "seed"}),
        ),
    shell:
        STEP


rule measure_climbing:
    input:
        episodes=f"{OUT}/tower/{{encoder}}-{{seed}}.episodes.csv",
    output:
        measures=f"{OUT}/analysis/tower/{{encoder}}-{{seed}}.climbing.csv",
    log:
        f"{OUT}/logs/measure_climbing/{{encoder}}-{{seed}}.log",
    benchmark:
        f"{OUT}/benchmarks/measure_climbing/{{encoder}}-{{seed}}.tsv"
    params:
        **step("report.gather:measure_climbing", **RESAMPLING),
    shell:
        STEP


rule measure_reconstruction:
    input:
        errors=rules.reconstruct_frames.output.errors,
        labels=TEST_SET.labels,
    output:
        measures=f"{OUT}/analysis/tower/autoencoder-{{seed}}.reconstruction.csv",
    log:
        f"{OUT}/logs/measure_reconstruction/{{seed}}.log",
    benchmark:
        f"{OUT}/benchmarks/measure_reconstruction/{{seed}}.tsv"
    params:
        **step("report.gather:measure_reconstruction", **RESAMPLING),
    shell:
        STEP


def parts_of(wildcards):
    source = wildcards.source
    learnt = [encoder for encoder in ENCODERS[source] if encoder not in ("random", "mean-colour")]

    def parts(kind, encoders):
        return expand(
            f"{ANALYSIS}.{kind}.csv", source=source, encoder=encoders, seed=SEEDS_OF[source]
        )

    measures = parts("test.sparsity", learnt) + parts("distinctness", ["curious"])
    if source == "tower":
        measures += parts("run.sparsity", ["curious"]) + parts("climbing", [*AGENTS, "random"])
        measures += parts("reconstruction", ["autoencoder"])
    return {
        "draw_parts": parts("draws", ENCODERS[source]),
        "measure_parts": measures,
        "activity_parts": parts("test.activity", learnt),
        "sample_parts": parts("test.sample", learnt),
    }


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
    params:
        **step("report.gather:gather_source", shots=CONFIG.concepts.shots),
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
    params:
        **step("report.gather:gather_concepts", shots=CONFIG.concepts.shots),
    shell:
        STEP
