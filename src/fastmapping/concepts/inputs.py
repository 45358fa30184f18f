"""The images or texts that a user wants encoded, and the classes that their layout gives them."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

from fastmapping._io.folders import counted, list_folder
from fastmapping._io.images import Pixels, count_pages, is_image, no_images, read_pages
from fastmapping._io.tables import read_table
from fastmapping._io.texts import not_a_formula, read_text
from fastmapping._runtime.progress import Progress
from fastmapping.concepts.indexes import is_index_heading
from fastmapping.concepts.labels import labels_in, read_labels
from fastmapping.concepts.row_names import distinct, row_name
from fastmapping.errors import InputError

MAX_INPUTS, MAX_MEGABYTES = 2_000_000, 256
TABLES = (".csv", ".tsv", ".xlsx", ".parquet")
TEXT_HEADING = "text"
# The cell on either side of a line break, where a stray quotation mark has joined two rows.
ROW_END = re.compile(r"(?<=[\t,;|])[^\t,;|\n]+(?=\n)|(?<=\n)[^\t,;|\n]+(?=[\t,;|])")

Content = Pixels | str
Labels = dict[str, np.ndarray]  # the rows that show each concept


@dataclass(frozen=True)
class Inputs:
    """Images or texts, in the order of their rows. Images stay on disk until they are needed."""

    path: Path
    names: list[str]
    contents: list[str] | list[tuple[Path, int]]  # the texts, or each image's file and page
    left_out: Counter[str]  # the other files in the folder, by their suffix
    columns: pd.DataFrame | None = None  # those of a table, other than its texts

    @property
    def are_texts(self) -> bool:
        return isinstance(self.contents[0], str)

    @property
    def kind(self) -> str:
        return "texts" if self.are_texts else "images"

    def __len__(self) -> int:
        return len(self.names)

    def __getitem__(self, row: int) -> Content:
        if isinstance(content := self.contents[row], str):
            return content
        return next(islice(read_pages(content[0]), content[1], None)).pixels

    def __iter__(self) -> Iterator[Content]:
        for content in self.contents:
            if isinstance(content, str):
                yield content
            elif content[1] == 0:
                yield from (page.pixels for page in read_pages(content[0]))

    def labels(self, file: Path | None) -> Labels:
        """Return the concepts in that file, or else those that the inputs bring."""
        if file:
            return read_labels(file, len(self), {"file": self.names})
        if self._has_columns:
            return labels_in(self.path, self.columns, len(self))
        if self._classes is None:
            raise InputError(f"{self._unlabelled}, or else give --labels")
        return labels_in(self.path, self.label_table(), len(self))

    def label_table(self) -> pd.DataFrame:
        """Return the rows' names beside the labels that the inputs bring, to be written."""
        if not self._has_columns and self._classes is None:
            raise InputError(f"--labels has nothing to write. {self._unlabelled}")
        table = self.columns if self._classes is None else self._classes.to_frame("class")
        assert table is not None
        named = pd.concat([pd.Series(self.names, table.index, name="file"), table], axis=1)
        return named.map(not_a_formula).rename(columns=not_a_formula)

    def note(self) -> str:
        """Return a line that counts the files that were left out, or nothing if there are none."""
        if not (others := self.left_out):
            return ""
        return f"Files left out as not {self.kind}: {others.total():,} ({counted(others)})\n"

    @property
    def _has_columns(self) -> bool:
        return self.columns is not None and not self.columns.empty

    @cached_property
    def _classes(self) -> pd.Series | None:
        """Each row's first subfolder. In a folder with none, a text's file is its class."""
        names = pd.Series(self.names)
        if (is_sorted := names.str.contains("/")).all():
            return names.str.partition("/")[0]
        is_by_file = self.are_texts and self.path.is_dir() and not is_sorted.any()
        return names.str.rpartition(".")[0] if is_by_file else None

    @property
    def _unlabelled(self) -> str:
        if not self.path.is_dir():
            return f"{self.path} has no classes: use a table with the columns text and label"
        loose = self.path / next(name for name in self.names if "/" not in name)
        return f"{loose} is not in a subfolder: put each class in a subfolder of its own"


def open_inputs(path: Path) -> Inputs:
    """Open a folder of images, a folder of .txt files, one such file, or a table of texts."""
    if path.is_file() and path.suffix.lower() in TABLES:
        return _table(path)
    if path.is_file() and _is_text(path):
        return _lines(path, [path], Counter())
    if not path.is_dir():
        raise InputError(f"{path} is not a folder, a .txt file or a table of texts")
    files, others = list_folder(path, is_image)
    # A caption for each image, a README or one stray plot must not change what the folder is.
    if files and 2 * len(files) >= others[".txt"]:
        return _images(path, files, others)
    if others[".txt"] < max(others.values(), default=1):
        raise no_images(path, others)
    return _lines(path, *list_folder(path, _is_input_text))


def _is_text(path: Path) -> bool:
    return path.suffix.lower() == ".txt"


def _is_input_text(path: Path) -> bool:
    return _is_text(path) and path.stem.lower() != "readme"


def _images(folder: Path, files: list[Path], others: Counter[str]) -> Inputs:
    names, places = list[str](), list[tuple[Path, int]]()
    progress = Progress("open", len(files) + 1, "files")
    for done, path in enumerate(files):
        pages, name = count_pages(path), path.relative_to(folder)
        _check_count(folder, len(names) + pages)
        names += [row_name(name, page + 1 if pages > 1 else None) for page in range(pages)]
        places += [(path, page) for page in range(pages)]
        progress.update(done)
    return Inputs(folder, distinct(names), places, others)


def _lines(path: Path, files: list[Path], others: Counter[str]) -> Inputs:
    if sum(file.stat().st_size for file in files) > MAX_MEGABYTES * 10**6:
        raise InputError(f"{path} has more than the limit of {MAX_MEGABYTES} MB of text")
    names, texts = list[str](), list[str]()
    for file in files:
        name = file.relative_to(path if path.is_dir() else path.parent)
        for number, line in enumerate(read_text(file, MAX_MEGABYTES).split("\n"), start=1):
            if text := line.strip():
                _check_count(path, len(names) + 1)
                names.append(row_name(name, number))
                texts.append(text)
    if not texts:
        raise InputError(f"{path} holds no line of text")
    return Inputs(path, distinct(names), texts, others)


def _table(path: Path) -> Inputs:
    table = read_table(path, MAX_MEGABYTES, TEXT_HEADING)
    is_text = table.columns.str.lower() == TEXT_HEADING
    if is_text.sum() > 1 or table.empty:
        raise InputError(f"{path} needs one column {TEXT_HEADING!r}, with a text in each row")
    _check_count(path, len(table))
    texts = table.iloc[:, is_text.argmax()]
    if (texts == "").any():
        raise InputError(f"{path}, line {(texts == '').idxmax()}: the text is empty")
    for _, cells in table.iloc[:, is_text.argmax() + 1 :].items():
        if not cells.name:
            raise InputError(
                f"{path}, line {(cells != '').idxmax()} has more cells than the header: put a text "
                "that holds the separator in double quotes"
            )
    others = table.loc[:, ~is_text]
    known = {*others.to_numpy().ravel()} - {""}
    for line, text in texts[texts.str.contains("\n")].items():
        if known.intersection(ROW_END.findall(text)):
            raise InputError(
                f"{path}, line {line}: a quotation mark makes one text of several rows. Put that "
                "text in double quotes, and write each of its own twice"
            )
    names = [row_name(Path(path.name), line) for line in table.index]
    is_label = [not is_index_heading(heading) for heading in others.columns]
    return Inputs(path, names, texts.tolist(), Counter(), others.loc[:, is_label])


def _check_count(path: Path, count: int) -> None:
    if count > MAX_INPUTS:
        raise InputError(f"{path} has over the limit of {MAX_INPUTS:,} inputs")
