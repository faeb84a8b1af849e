"""Files that the GM brings, as Notepad, Excel and LibreOffice save them."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from pbem.errors import PbemError
from pbem.reading.charsets import decode
from pbem.reading.files.columns import Columns
from pbem.reading.files.csv_table import csv_table
from pbem.reading.files.workbook import is_workbook, workbook_table


@dataclass(frozen=True)
class Row:
    line: int  # the line of the file, or the row of the sheet, in which it begins; from 1
    values: dict[str, str]


def read_text(data: bytes) -> str:
    """The text with line feeds as line ends, and nothing else changed: it may hold a password."""
    return re.sub(r"\r\r?\n|\r", "\n", decode(data)).removesuffix("\x1a")


def read_table(
    data: bytes, columns: Mapping[str, Collection[str]], required: Collection[str]
) -> list[Row]:
    """The rows below the header of a CSV file or a workbook.

    `columns` maps each key to the headings that stand for it.
    """
    known = Columns(columns, required)
    read = workbook_table if is_workbook(data) else csv_table
    (header_line, header), *records = read(data, known)
    records = [(line, cells) for line, cells in records if cells != header]
    for line, cells in records:
        for index, cell in enumerate(cells):
            if cell and not header[index]:
                raise PbemError(
                    f"Line {line}: {cell!r} is in column {index + 1}, which has no heading."
                )
    filled = {index for _, cells in records for index, cell in enumerate(cells) if cell}
    keys = known.keys_of(header, filled, header_line)
    rows = (
        Row(line, {key: cell for key, cell in zip(keys, cells, strict=False) if key and cell})
        for line, cells in records
    )
    return [row for row in rows if row.values]
