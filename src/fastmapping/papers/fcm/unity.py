"""The plan of what only a run in Unity needs: the player's frame size, and labelled images."""

import hashlib
from collections.abc import Collection
from functools import cached_property
from pathlib import Path

from fastmapping._runtime.steps import Step
from fastmapping.errors import InputError
from fastmapping.papers import Run
from fastmapping.papers.fcm.settings import FcmSettings

PLAYING_RULES = {"probe_player", "train_agent", "collect_frames", "run_agent", "run_random_policy"}


class UnityImports:
    def __init__(self, run: Run, settings: FcmSettings, probe: Step) -> None:
        self.run, self.settings, self.probe = run, settings, probe
        self.test_images = settings.unity.test_images or settings.unity.images
        self.player = f"{run.folder}/unity/player.json"
        stem = f"{run.folder}/models/labelled"
        self.training_files = {"frames": f"{stem}.npy", "labels": f"{stem}.csv"}

    @cached_property
    def test_set(self) -> Step:
        folder, shared = self.test_images, self.test_images == self.settings.unity.images
        settings = {"folder": folder, "test_set": self.settings.test_set, "shared": shared}
        depends = [self.probe.key, self._listing(folder)]
        return self.run.step("tower.folders:import_test_set", settings, depends=depends)

    @cached_property
    def training_set(self) -> Step:
        folder = self.settings.unity.images
        depends = [self.test_set.key, self._listing(folder)]
        return self.run.step(
            "tower.folders:import_training_set", {"folder": folder}, depends=depends
        )

    def check(self, rules: Collection[str]) -> None:
        """Refuse missing files before those rules start, as a cluster would retry each job."""
        from fastmapping._io.images import find_images
        from fastmapping.tower.folders import given_folder
        from fastmapping.tower.unity.player import check_files

        unity = self.settings.unity
        if not PLAYING_RULES.isdisjoint(rules):
            check_files(Path(self.settings.tower.build or "").expanduser().absolute(), unity)
        folders = {"import_test_set": self.test_images, "import_training_set": unity.images}
        for rule in folders.keys() & rules:
            find_images(given_folder(folders[rule]))

    def _listing(self, folder: str | None) -> str:
        """A hash that changes when any image below the folder does."""
        from fastmapping._io.images import find_images

        root = Path(folder or "").expanduser()
        try:
            paths = find_images(root) if folder else []
            found = [(str(p.relative_to(root)), self.run.store.memo.sha256(p)) for p in paths]
        except (InputError, OSError):  # `check` or the job will say what is wrong
            found = []
        return hashlib.sha256(repr(found).encode()).hexdigest()
