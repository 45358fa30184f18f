# Training. The rewarded agent goes first, because the autoencoder and classifier wait for it.


rule train_agent:
    output:
        weights=f"{OUT}/models/{{agent}}-{{seed}}.safetensors",
        curve=f"{OUT}/models/{{agent}}-{{seed}}.curve.csv",
    log:
        f"{OUT}/logs/train_agent/{{agent}}-{{seed}}.log",
    benchmark:
        f"{OUT}/benchmarks/train_agent/{{agent}}-{{seed}}.tsv"
    priority: lambda wildcards: 45 if wildcards.agent == "rewarded" else 30
    params:
        **step(
            "encoders.ppo:train_agent",
            agent=wildcard("agent"),
            steps=lambda wildcards: AGENTS[wildcards.agent],
            seed=wildcard("seed"),
            tower=CONFIG.tower,
            network=CONFIG.network,
            ppo=CONFIG.ppo,
            curiosity=lambda wildcards: (
                None if wildcards.agent == "rewarded" else CONFIG.curiosity
            ),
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
        frames=rules.collect_frames.output.frames,
    output:
        weights=f"{OUT}/models/autoencoder-{{seed}}.safetensors",
        curve=f"{OUT}/models/autoencoder-{{seed}}.curve.csv",
    log:
        f"{OUT}/logs/train_autoencoder/{{seed}}.log",
    benchmark:
        f"{OUT}/benchmarks/train_autoencoder/{{seed}}.tsv"
    priority: 25
    params:
        **step(
            "encoders.fit:train_autoencoder",
            seed=wildcard("seed"),
            network=CONFIG.network,
            fit=CONFIG.autoencoder,
        ),
    shell:
        STEP


rule train_classifier:
    input:
        frames=rules.collect_frames.output.frames,
        labels=rules.collect_frames.output.labels,
    output:
        weights=f"{OUT}/models/classifier-{{seed}}.safetensors",
        curve=f"{OUT}/models/classifier-{{seed}}.curve.csv",
    log:
        f"{OUT}/logs/train_classifier/{{seed}}.log",
    benchmark:
        f"{OUT}/benchmarks/train_classifier/{{seed}}.tsv"
    priority: 20
    params:
        **step(
            "encoders.fit:train_classifier",
            seed=wildcard("seed"),
            network=CONFIG.network,
            fit=CONFIG.classifier,
        ),
    shell:
        STEP
