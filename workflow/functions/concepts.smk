# What rules/concepts.smk looks up.


def published_first(wildcards):
    """So that the first figures need not wait for any training."""
    return 40 if wildcards.source == "published" else 0


def sampled(wildcards, frames="test"):
    return "tower" if frames == "run" else SAMPLED[wildcards.source]


def labels_of(w, frames):
    own_run = f"{OUT}/{w.source}/{w.encoder}-{w.seed}.run.csv"
    return own_run if frames == "run" else test_file("labels.csv")(w)


def projected_frames(source):
    """The paper projects the agent's own run, which the authors did not release."""
    return "run" if source == WORLD else "test"


def parts_of(wildcards):
    source = wildcards.source
    learnt = [encoder for encoder in ENCODERS[source] if encoder not in ("random", "mean-colour")]

    def parts(kind, encoders):
        pattern = f"{ANALYSIS}.{kind}.csv".replace("{source}", source)
        if source == WORLD:
            return for_seeds(pattern, encoders)
        return expand(pattern, encoder=encoders, seed=FIRST_SEED[source])

    plain = [encoder for encoder in learnt if encoder not in CONFIG.variants]

    measures = parts("test.sparsity", learnt) + parts("distinctness", ["curious"])
    if source == WORLD:
        measures += parts("run.sparsity", ["curious"]) + parts("climbing", [*AGENTS, "random"])
        measures += parts("reconstruction", ["autoencoder"])
    return {
        "draw_parts": parts("draws", ENCODERS[source]),
        "measure_parts": measures,
        "activity_parts": parts("test.activity", plain),
        "sample_parts": parts("test.sample", plain),
    }


def compared(wildcards):
    """In the tower: the first seed of the agent shown beside the paper's, and of the controls."""
    source = wildcards.source
    in_tower = [SHOWN_AGENTS[WORLD][-1], "autoencoder", "classifier"]
    encoders = in_tower if source == WORLD else published.FILES
    return expand(
        rules.compare_methods.output, source=source, encoder=encoders, seed=FIRST_SEED[source]
    )
