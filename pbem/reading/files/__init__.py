"""Files that the GM brings, as Notepad, Excel and LibreOffice save them."""

import csv
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from pbem.errors import PbemError
from pbem.reading.charsets import clean, decode, is_text
from pbem.reading.files.columns import Columns

_DELIMITERS = ",;\t"
_HEADER_WITHIN = 50  # lines
_SEP_LINE = re.compile(r'"?sep=(.)"?[,;\t]*', re.IGNORECASE)
_SPREADSHEET = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# Excel also offers CSV for MS-DOS and Macintosh. Read as cp1252, their umlauts are such signs.
_OLD_CHARSETS = (
    (re.compile(rb"\x81|[A-Za-z][\x82\x84\x94][a-z]"), "cp850"),
    (re.compile(rb"[A-Za-z][\x8a\x8e\x8f\x9f][a-z]"), "mac-roman"),
)


@dataclass(frozen=True)
class Row:
    line: int  # where it begins in the file, from 1
    values: dict[str, str]


def read_text(data: bytes) -> str:
    """The text with line feeds as line ends, and nothing else changed: it may hold a password."""
    return re.sub(r"\r\r?\n|\r", "\n", decode(data)).removesuffix("\x1a")


def read_table(
    data: bytes, columns: Mapping[str, Collection[str]], required: Collection[str]
) -> list[Row]:
    """The rows below the header. `columns` maps each key to the headings that stand for it."""
    lines = _lines(data)
    known = Columns(columns, required)
    start, delimiter = _find_header(lines, known)
    (header_line, header), *records = _records(lines, start, delimiter)
    records = [(line, cells) for line, cells in records if any(cells) and cells != header]
    _check_widths(header, records, delimiter)
    filled = {index for _, cells in records for index, cell in enumerate(cells) if cell}
    keys = known.keys_of(header, filled, header_line)
    rows = (
        Row(line, {key: cell for key, cell in zip(keys, cells, strict=False) if key and cell})
        for line, cells in records
    )
    return [row for row in rows if row.values]


def _lines(data: bytes) -> list[str]:
    if data.startswith(_SPREADSHEET):
        raise PbemError("This is a spreadsheet file, such as .xlsx or .ods. Save it as CSV.")
    if data.startswith((b"%PDF", b"{\\rtf")) or not is_text(data):
        raise PbemError("This is not a text file. Save the table as CSV.")
    charset = next((name for signs, name in _OLD_CHARSETS if signs.search(data)), "")
    text = clean(decode(data, charset))
    if not text.strip():
        raise PbemError("The file is empty.")
    return text.split("\n")


def _find_header(lines: list[str], known: Columns) -> tuple[int, str]:
    """The line and the delimiter that give the most known headings."""
    text = "\n".join(lines)
    # A header of one column shows no delimiter, so the commonest goes first.
    delimiters = sorted(_DELIMITERS, key=text.count, reverse=True)
    if named := _SEP_LINE.fullmatch(lines[0]):
        delimiters = [named[1]]

    def headings(candidate: tuple[int, str]) -> int:
        index, delimiter = candidate
        return known.count(lines[index].split(delimiter))

    filled = [n for n in range(bool(named), len(lines)) if re.search(r"\w", lines[n])]
    if not filled:
        raise PbemError("The file holds no table.")
    return max(((n, d) for n in filled[:_HEADER_WITHIN] for d in delimiters), key=headings)


def _records(lines: list[str], start: int, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    padding = re.compile(rf'(?<=") ++(?={re.escape(delimiter)}|$)')
    source = (padding.sub("", line) + "\n" for line in lines[start:])
    try:
        reader = csv.reader(source, delimiter=delimiter, skipinitialspace=True, strict=True)
    except ValueError:
        raise PbemError(f"Line 1: {delimiter!r} cannot part the cells of a table.") from None
    line = start + 1
    try:
        for cells in reader:
            # Two stray quotes would make one cell of the rows between them.
            if any("\n" in cell and _holds_a_row(cell, cells, delimiter) for cell in cells):
                raise csv.Error
            yield line, [" ".join(cell.split()) for cell in cells]
            line = start + 1 + reader.line_num
    except csv.Error:
        raise PbemError(
            f'Line {line}: a quote (") is not closed at the end of its cell. '
            'Write a quote within a cell twice, as in "Kid ""K.O."" Klein".'
        ) from None


def _holds_a_row(cell: str, cells: list[str], delimiter: str) -> bool:
    return cell.count(delimiter) >= len(cells) - 1


def _check_widths(header: list[str], records: list[tuple[int, list[str]]], delimiter: str) -> None:
    """An extra cell shifts those behind it, even if that only pushes out an empty one."""
    shortest = min((len(cells) for _, cells in records), default=0)
    for line, cells in records:
        if any(cells[len(header) :]) or len(cells) > max(len(header), shortest):
            raise PbemError(
                f"Line {line}: {len(cells)} cells, but the header has {len(header)}. "
                f"Put quotes around a cell that holds {delimiter!r}."
            )
        for index, (heading, cell) in enumerate(zip(header, cells, strict=False), start=1):
            if cell and not heading:
                raise PbemError(
                    f"Line {line}: {cell!r} is in column {index}, which has no heading."
                )
