# What rules/observe.smk looks up.


def test_file(name):
    """A file of the encoder's test set. A variant that lives in another tower has its own."""

    def path(wildcards):
        source, encoder = wildcards.get("source", WORLD), wildcards.encoder
        elsewhere = source == "tower" and TRAINED.get(encoder, CONFIG).tower != CONFIG.tower
        return f"{OUT}/{source}/{encoder}/{name}" if elsewhere else f"{OUT}/{source}/{name}"

    return path
