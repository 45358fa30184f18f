# What rules/unity.smk looks up.


def listing(folder):
    """Changes when a file below the folder does. Snakemake would see only the folder's own date."""

    def digest(wildcards):
        from fastmapping.image_files import find_images

        try:
            paths = find_images(Path(folder).expanduser()) if folder else []
            found = [(str(path), path.stat().st_size) for path in paths]
        except (InputError, OSError):  # the job will say what is wrong
            found = []
        return hashlib.sha256(repr(found).encode()).hexdigest()

    return digest
