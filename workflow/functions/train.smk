# What rules/train.smk looks up.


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
