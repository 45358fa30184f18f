# Training. The rewarded agent goes first, because the autoencoder and classifier wait for it.


include: "../functions/train.smk"


from fastmapping.encoders.settings import DENSE, is_curious

MODEL = f"{OUT}/models/{{encoder}}-{{seed}}"
DEVICE = {"device": CONFIG.device}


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
    conda:
        ENVIRONMENT
    threads: agent_threads
    resources:
        **agent_needs(),
    params:
        **step(
            "encoders.ppo:train_agent",
            DEVICE | PLAYERS,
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
    conda:
        ENVIRONMENT
    threads: PLAYING_THREADS
    resources:
        **PLAYING,
    params:
        **step(
            "encoders.collect:collect_frames",
            PLAYERS,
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
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **fit_needs("autoencoder"),
    params:
        **step(
            "encoders.fit:train_autoencoder",
            DEVICE,
            seed=wildcard("seed"),
            network=section_of("network"),
            fit=section_of("autoencoder"),
            sparsity=sparsity_of,
        ),
    shell:
        STEP


rule train_classifier:
    input:
        frames=f"{OUT}/models/labelled.npy" if IN_UNITY else collected("npy"),
        labels=f"{OUT}/models/labelled.csv" if IN_UNITY else collected("csv"),
    output:
        **model_files(),
    log:
        f"{OUT}/logs/train_classifier/{{encoder}}-{{seed}}.log",
    benchmark:
        f"{OUT}/benchmarks/train_classifier/{{encoder}}-{{seed}}.tsv"
    wildcard_constraints:
        encoder="classifier[a-z-]*",
    priority: 20
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **fit_needs("classifier"),
    params:
        **step(
            "encoders.fit:train_classifier",
            DEVICE,
            seed=wildcard("seed"),
            network=section_of("network"),
            fit=section_of("classifier"),
            sparsity=sparsity_of,
        ),
    shell:
        STEP
