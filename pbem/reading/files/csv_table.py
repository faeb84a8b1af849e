"""The table in a CSV file, whatever its delimiter and charset."""

import csv
import re
from collections.abc import Iterator

from pbem.errors import PbemError
from pbem.reading.charsets import clean, decode, is_text
from pbem.reading.files.columns import HEADER_WITHIN, Columns, Table

_DELIMITERS = ",;\t"
_SEP_LINE = re.compile(r'"?sep=(.)"?[,;\t]*', re.IGNORECASE)
# Excel also saves CSV for MS-DOS and for Macintosh. These bytes are their umlauts and accents.
# charset-normalizer takes about half of such short tables for cp1252.
_OLD_CHARSETS = (
    (re.compile(rb"\x81|[A-Za-z][\x82\x84\x94][a-z]"), "cp850"),
    (re.compile(rb"[A-Za-z][\x8a\x8e\x8f\x9f][a-z]"), "mac-roman"),
)


def csv_table(data: bytes, known: Columns) -> Table:
    """The header and the filled rows below it."""
    lines = _lines(data)
    start, delimiter = _find_header(lines, known)
    header, *records = _records(lines, start, delimiter)
    records = [(line, cells) for line, cells in records if any(cells)]
    _check_widths(header[1], records, delimiter)
    return [header, *records]


def _lines(data: bytes) -> list[str]:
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
    # A header of one column shows no delimiter, so the commonest in the file wins a tie.
    delimiters = sorted(_DELIMITERS, key=text.count, reverse=True)
    if named := _SEP_LINE.fullmatch(lines[0]):
        delimiters = [named[1]]

    def headings(candidate: tuple[int, str]) -> int:
        index, delimiter = candidate
        return known.count(lines[index].split(delimiter))

    filled = [n for n in range(bool(named), len(lines)) if re.search(r"\w", lines[n])]
    if not filled:
        raise PbemError("The file holds no table.")
    return max(((n, d) for n in filled[:HEADER_WITHIN] for d in delimiters), key=headings)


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


def _check_widths(header: list[str], records: Table, delimiter: str) -> None:
    """A stray delimiter moves values to the wrong columns, even if the extra cell is empty."""
    shortest = min((len(cells) for _, cells in records if cells != header), default=0)
    for line, cells in records:
        if any(cells[len(header) :]) or len(cells) > max(len(header), shortest):
            raise PbemError(
                f"Line {line}: {len(cells)} cells, but the header has {len(header)}. "
                f"Put quotes around a cell that holds {delimiter!r}."
            )
