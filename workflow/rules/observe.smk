# What the networks make of towers that no training saw.


rule build_test_set:
    output:
        frames=f"{OUT}/tower/frames.npy",
        labels=f"{OUT}/tower/labels.csv",
        cases=f"{OUT}/tower/cases.csv",
    log:
        f"{OUT}/logs/build_test_set/job.log",
    benchmark:
        f"{OUT}/benchmarks/build_test_set/job.tsv"
    priority: 35
    params:
        **step("tower.testset:build_test_set", tower=CONFIG.tower, test_set=CONFIG.test_set),
    shell:
        STEP


TEST_SET = rules.build_test_set.output


rule encode_frames:
    input:
        weights=f"{OUT}/models/{{encoder}}-{{seed}}.safetensors",
        frames=TEST_SET.frames,
    output:
        encodings=f"{OUT}/tower/{{encoder}}-{{seed}}.test.npy",
    log:
        f"{OUT}/logs/encode_frames/{{encoder}}-{{seed}}.log",
    benchmark:
        f"{OUT}/benchmarks/encode_frames/{{encoder}}-{{seed}}.tsv"
    wildcard_constraints:
        encoder="|".join(TRAINED),
    params:
        **step("encoders.encode:encode_frames"),
    shell:
        STEP


rule encode_control:
    input:
        frames=TEST_SET.frames,
    output:
        encodings=f"{OUT}/tower/{{control}}-{{seed}}.test.npy",
    log:
        f"{OUT}/logs/encode_control/{{control}}-{{seed}}.log",
    benchmark:
        f"{OUT}/benchmarks/encode_control/{{control}}-{{seed}}.tsv"
    params:
        **step(
            "encoders.encode:encode_control",
            control=wildcard("control"),
            seed=wildcard("seed"),
            network=CONFIG.network,
        ),
    shell:
        STEP


rule classify_frames:
    input:
        weights=rules.train_classifier.output.weights,
        frames=TEST_SET.frames,
    output:
        answers=f"{OUT}/tower/classifier-{{seed}}.answers.csv",
    log:
        f"{OUT}/logs/classify_frames/{{seed}}.log",
    benchmark:
        f"{OUT}/benchmarks/classify_frames/{{seed}}.tsv"
    params:
        **step("encoders.encode:classify_frames"),
    shell:
        STEP


rule reconstruct_frames:
    input:
        weights=rules.train_autoencoder.output.weights,
        frames=TEST_SET.frames,
    output:
        pictures=f"{OUT}/tower/autoencoder-{{seed}}.pictures.npy",
        errors=f"{OUT}/tower/autoencoder-{{seed}}.errors.csv",
    log:
        f"{OUT}/logs/reconstruct_frames/{{seed}}.log",
    benchmark:
        f"{OUT}/benchmarks/reconstruct_frames/{{seed}}.tsv"
    params:
        **step("encoders.encode:reconstruct_frames"),
    shell:
        STEP


rule run_agent:
    input:
        weights=rules.train_agent.output.weights,
    output:
        episodes=f"{OUT}/tower/{{agent}}-{{seed}}.episodes.csv",
        encodings=f"{OUT}/tower/{{agent}}-{{seed}}.run.npy",
        labels=f"{OUT}/tower/{{agent}}-{{seed}}.run.csv",
        film=f"{OUT}/tower/{{agent}}-{{seed}}.film.npy",
    log:
        f"{OUT}/logs/run_agent/{{agent}}-{{seed}}.log",
    benchmark:
        f"{OUT}/benchmarks/run_agent/{{agent}}-{{seed}}.tsv"
    priority: 10
    params:
        **step(
            "encoders.episodes:run_agent",
            seed=wildcard("seed"),
            tower=CONFIG.tower,
            test_run=CONFIG.test_run,
        ),
    shell:
        STEP


rule run_random_policy:
    output:
        episodes=f"{OUT}/tower/random-{{seed}}.episodes.csv",
    log:
        f"{OUT}/logs/run_random_policy/{{seed}}.log",
    benchmark:
        f"{OUT}/benchmarks/run_random_policy/{{seed}}.tsv"
    params:
        **step(
            "encoders.episodes:run_random_policy",
            seed=wildcard("seed"),
            tower=CONFIG.tower,
            test_run=CONFIG.test_run,
        ),
    shell:
        STEP
