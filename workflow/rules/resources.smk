# What jobs ask a cluster for, with room to spare. Minutes and MB.

SMALL = {"mem_mb": 1000, "runtime": 15, "gpu": 0}
LARGE = {"mem_mb": 3000, "runtime": 120, "gpu": 0}
GPUS = int(CONFIG.device == "cuda")  # with `auto`, nothing says that the cluster has any
# Longer training is cut off, submitted again, and goes on from its checkpoint.
LONGEST = 24 * 60
PLAYER_MB = 700

PLAYING_THREADS = 1 + IN_UNITY * CONFIG.unity.players
PLAYING = LARGE | {"mem_mb": LARGE["mem_mb"] + IN_UNITY * CONFIG.unity.players * PLAYER_MB}


def frame_cost(settings):
    """Beside a frame of 84 pixels. Unity's size is not known yet, so it gets the larger."""
    return 4 if IN_UNITY else (settings.tower.frame_size // 84) ** 2


def minutes_for(frames, settings):
    return min(15 + frames * frame_cost(settings) // (60 * 500), LONGEST)


def agent_threads(wildcards):
    return 1 + IN_UNITY * TRAINED[wildcards.encoder].ppo.worlds


def agent_needs():
    def mem_mb(wildcards):
        settings = TRAINED[wildcards.encoder]
        rollout = settings.ppo.worlds * settings.ppo.steps_per_update // 40
        players = IN_UNITY * settings.ppo.worlds * PLAYER_MB
        return 1000 + (600 + rollout) * frame_cost(settings) + players

    def runtime(wildcards):
        settings = TRAINED[wildcards.encoder]
        steps = settings.agent_steps.trained()[kind(wildcards)]
        return LONGEST if IN_UNITY else minutes_for(steps, settings)

    return {"mem_mb": mem_mb, "runtime": runtime, "gpu": GPUS}


def fit_needs(section):
    def runtime(wildcards):
        settings = TRAINED[wildcards.encoder]
        return minutes_for(getattr(settings, section).epochs * CONFIG.collect.frames, settings)

    return {"mem_mb": 1000 + 1500 * frame_cost(CONFIG), "runtime": runtime, "gpu": GPUS}
