# What rules/instructions.smk looks up.


def learner_code(wildcards):
    """A learner is found by name, so the imports of the job's function do not lead to it."""
    source, _, _ = BUILT_IN.get(wildcards.learner, LEARNERS[wildcards.learner]).partition(":")
    if source.startswith("fastmapping."):
        return fingerprint(source)
    file = Path(*source.split(".")).with_suffix(".py")
    return hashlib.sha256(file.read_bytes()).hexdigest() if file.is_file() else ""


def simulated(wildcards):
    """Of one variant, only the likelihood is reported."""
    return 0 if wildcards.variant == EVEN_ODDS else CONFIG.instructions.participants
