"""`concepts compare` beside one plain forward pass, and on ten times the images.

Both are whole processes, so each pays for its imports. `make bench` runs this.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image
from process_cost import cost

MODEL, LAYERS = "facebook/dinov2-small", "output,encoder.layer.3,encoder.layer.6,encoder.layer.9"
CLASSES, FEW = 5, 60
PLAIN = f"""
import sys, pathlib, torch, transformers
from PIL import Image

processor = transformers.AutoImageProcessor.from_pretrained({MODEL!r})
model = transformers.AutoModel.from_pretrained({MODEL!r})
files = sorted(pathlib.Path(sys.argv[1]).glob("*/*.jpg"))
with torch.no_grad():
    for start in range(0, len(files), 32):
        images = [Image.open(file) for file in files[start : start + 32]]
        model(**processor(images, return_tensors="pt"))
"""


def write_images(folder: Path, count: int) -> None:
    rng = np.random.default_rng(0)
    for number in range(count):
        (subfolder := folder / str(number % CLASSES)).mkdir(parents=True, exist_ok=True)
        patches = rng.integers(256, size=(12, 16, 3), dtype=np.uint8)
        Image.fromarray(patches).resize((640, 480)).save(subfolder / f"{number}.jpg")


def main() -> None:
    compare = ["-m", "fastmapping", "concepts", "compare", "--model", f"hf:{MODEL}"]
    costs = {}
    with TemporaryDirectory() as name:
        for count in (FEW, 10 * FEW):
            write_images(images := Path(name, str(count)), count)
            costs[count] = cost(*compare, str(images), "--layer", LAYERS, "--out", f"{images}-out")
        plain = cost("-c", PLAIN, str(images))
    few, many = costs.values()
    print(f"compare, four layers and three read-outs of {MODEL}")
    for title, (seconds, memory) in {**costs, f"plain pass, {10 * FEW}": plain}.items():
        print(f"  {title:>16} images: {seconds:6.1f} s, {memory:.2f} GB")
    print(f"  compare over a plain pass: {many[0] / plain[0]:.2f} (target: at most 1.5)")
    print(f"  ten times the images: time {many[0] / few[0]:.1f}, memory {many[1] / few[1]:.2f}")


if __name__ == "__main__":
    main()
