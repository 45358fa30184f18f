"""Rewrites each stale number in README.md and docs/. `fastmapping.manual.marks` says how."""

from pathlib import Path

from fastmapping._io.files import write_text
from fastmapping.manual.marks import fill, pages

ROOT = Path(__file__).parents[1]

for path in pages(ROOT):
    page = path.read_text(encoding="utf-8")
    if (fresh := fill(page, ROOT)) != page:
        write_text(path, fresh)
        print(f"Updated {path.relative_to(ROOT)}")
