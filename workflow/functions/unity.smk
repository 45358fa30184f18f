# What rules/unity.smk looks up.

from functools import cache


def listing(folder):
    """Changes when a file below the folder does. Snakemake would see only the folder's own date."""
    return lambda wildcards: digest_images(folder)


@cache  # both imports usually read one folder
def digest_images(folder):
    from fastmapping.image_files import find_images

    root = Path(folder or "").expanduser()
    try:
        found = [
            (str(path.relative_to(root)), hashlib.sha256(path.read_bytes()).digest())
            for path in (find_images(root) if folder else [])
        ]
    except (InputError, OSError):  # check_unity or the job will say what is wrong
        found = []
    return hashlib.sha256(repr(found).encode()).hexdigest()


def check_unity(planned):
    """Before those rules start: a cluster would submit each failing job many times."""
    if not IN_UNITY:
        return
    from fastmapping.image_files import find_images
    from fastmapping.tower.folders import given_folder
    from fastmapping.tower.unity.player import check_files

    if planned & {
        "probe_player",
        "train_agent",
        "collect_frames",
        "run_agent",
        "run_random_policy",
    }:
        check_files(Path(CONFIG.tower.build).expanduser().absolute(), CONFIG.unity)
    reading = {"import_test_set": TEST_IMAGES, "import_training_set": CONFIG.unity.images}
    for name in planned & reading.keys():
        find_images(given_folder(reading[name]))
