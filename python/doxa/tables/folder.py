"""A folder of text files, one text each, with subfolders as labels."""

from collections.abc import Iterator
from pathlib import Path

from doxa._base.errors import InputError
from doxa._base.messages import counted
from doxa.tables.header import Row
from doxa.tables.pieces import Piece, pack_rows
from doxa.tables.source import open_source, suffix_of


def read_folder(folder: Path, encoding: str | None, notes: list[str]) -> Iterator[Piece]:
    """Read the files that end in ``.txt``, ``.md`` or nothing, in the order of their paths."""
    paths = sorted(path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    visible = [path for path in paths if not any(part.startswith(".") for part in path.parts)]
    files = [path for path in visible if suffix_of(path) in (".txt", ".md", "")]
    if not files:
        raise InputError(f"{folder} is a folder with no .txt files; to read a table, name its file")
    encodings = set()

    def read(path: Path) -> Row:
        with open_source(folder / path, str(folder / path), whole=True) as source:
            used = source.encoding(encoding)
            text = used.decode(source.stream.read())
        encodings.add(used.name)
        return [
            path.as_posix(),
            "/".join(path.parts[:-1]),
            text.removeprefix("\ufeff").rstrip("\r\n"),
        ]

    label = "label" if any(len(path.parts) > 1 for path in files) else ""
    yield from pack_rows(["file", label, "text"], map(read, files), str(folder))
    notes.append(
        f"Decoded its files as {', '.join(sorted(encodings))}; use --encoding to change that."
    )
    if skipped := len(visible) - len(files):
        notes.append(f"Skipped {counted(skipped, 'file')} of other kinds than .txt.")
