# Training. The rewarded agent goes first, because the autoencoder and classifier wait for it.

from fastmapping.encoders.settings import DENSE, is_curious

MODEL = f"{OUT}/models/{{encoder}}-{{seed}}"


def model_files():
    return {
        "weights": f"{MODEL}.safetensors",
        "stages": f"{MODEL}.stages.safetensors",
        "curve": f"{MODEL}.curve.csv",
    }


def kind(wildcards):
    return names.kind_of(wildcards.encoder)


def sparsity_of(wildcards):
    settings = TRAINED[wildcards.encoder]
    return settings.sparsity if kind(wildcards) in settings.sparse else DENSE


def explorer_of(wildcards):
    return TRAINED[wildcards.encoder].explorer if kind(wildcards) == "explorer" else None


def curiosity_of(wildcards):
    curious = is_curious(kind(wildcards), explorer_of(wildcards))
    return TRAINED[wildcards.encoder].curiosity if curious else None


def collected(suffix):
    """The frames of that seed's rewarded agent, or of the only one."""
    shared = "rewarded" in CONFIG.one_seed
    return lambda w: f"{OUT}/models/frames-{SEEDS[0] if shared else w.seed}.{suffix}"


rule train_agent:
    output:
        **model_files(),
    log:
        f"{OUT}/logs/train_agent/{{encoder}}-{{seed}}.log",
    benchmark:
        f"{OUT}/benchmarks/train_agent/{{encoder}}-{{seed}}.tsv"
    wildcard_constraints:
        encoder="|".join(AGENTS),
    priority: lambda wildcards: 45 if wildcards.encoder == "rewarded" else 30
    params:
        **step(
            "encoders.ppo:train_agent",
            agent=kind,
            steps=lambda w: TRAINED[w.encoder].agent_steps.trained()[kind(w)],
            seed=wildcard("seed"),
            tower=section_of("tower"),
            network=section_of("network"),
            ppo=section_of("ppo"),
            curiosity=curiosity_of,
            explorer=explorer_of,
            sparsity=sparsity_of,
        ),
    shell:
        STEP


rule collect_frames:
    input:
        agent=f"{OUT}/models/rewarded-{{seed}}.safetensors",
    output:
        frames=f"{OUT}/models/frames-{{seed}}.npy",
        labels=f"{OUT}/models/frames-{{seed}}.csv",
    log:
        f"{OUT}/logs/collect_frames/{{seed}}.log",
    benchmark:
        f"{OUT}/benchmarks/collect_frames/{{seed}}.tsv"
    priority: 25
    params:
        **step(
            "encoders.collect:collect_frames",
            seed=wildcard("seed"),
            tower=CONFIG.tower,
            collect=CONFIG.collect,
        ),
    shell:
        STEP


rule train_autoencoder:
    input:
        frames=collected("npy"),
    output:
        **model_files(),
    log:
        f"{OUT}/logs/train_autoencoder/{{encoder}}-{{seed}}.log",
    benchmark:
        f"{OUT}/benchmarks/train_autoencoder/{{encoder}}-{{seed}}.tsv"
    wildcard_constraints:
        encoder="autoencoder[a-z-]*",
    priority: 25
    params:
        **step(
            "encoders.fit:train_autoencoder",
            seed=wildcard("seed"),
            network=section_of("network"),
            fit=section_of("autoencoder"),
            sparsity=sparsity_of,
        ),
    shell:
        STEP


rule train_classifier:
    input:
        frames=collected("npy"),
        labels=collected("csv"),
    output:
        **model_files(),
    log:
        f"{OUT}/logs/train_classifier/{{encoder}}-{{seed}}.log",
    benchmark:
        f"{OUT}/benchmarks/train_classifier/{{encoder}}-{{seed}}.tsv"
    wildcard_constraints:
        encoder="classifier[a-z-]*",
    priority: 20
    params:
        **step(
            "encoders.fit:train_classifier",
            seed=wildcard("seed"),
            network=section_of("network"),
            fit=section_of("classifier"),
            sparsity=sparsity_of,
        ),
    shell:
        STEP
