"""Time and peak memory of `concepts encode` on full-size photographs. `make bench` runs it."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image
from process_cost import cost

SIZE, USUAL = (4032, 3024), 32
MODEL = """
from torch import nn

def build():
    return nn.Sequential(nn.Conv2d(3, 16, 7, stride=2), nn.ReLU())
"""


def encode(folder: Path, photographs: int) -> tuple[float, float]:
    """The command's seconds and its peak memory in GB, start-up included."""
    (images := folder / str(photographs)).mkdir()
    for number in range(photographs):
        (images / f"{number}.jpg").symlink_to(folder / "photograph.jpg")
    command = ["-m", "fastmapping", "concepts", "encode", str(images)]
    command += ["--model", "model:build", "--random-weights", "--out", f"{photographs}.npz"]
    return cost(*command, folder=folder)


def main() -> None:
    with TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "model.py").write_text(MODEL)
        patches = np.random.default_rng(0).integers(256, size=(189, 252, 3), dtype=np.uint8)
        Image.fromarray(patches).resize(SIZE).save(folder / "photograph.jpg", quality=90)
        usual, tenfold = encode(folder, USUAL), encode(folder, 10 * USUAL)
    print(f"encode, photographs of {SIZE[0]} x {SIZE[1]} through one convolution")
    for count, (seconds, memory) in ((USUAL, usual), (10 * USUAL, tenfold)):
        print(f"  {count:4} photographs: {seconds:6.1f} s, {memory:.2f} GB")
    print(f"  ratios: time {tenfold[0] / usual[0]:.1f}, memory {tenfold[1] / usual[1]:.2f}")


if __name__ == "__main__":
    main()
