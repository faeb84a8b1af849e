"""CSV that a spreadsheet opens without running anything, and that `import` reads back."""

import csv
import io
import re
from collections.abc import Mapping, Sequence

from pydantic import JsonValue

# A spreadsheet that parts cells at semicolons sees a cell begin after each of them.
_START = r"(^|[;\t\r\n])"
_FORMULA = r"(?=['\"\s]*[=+\-@＝＋－＠])"


def defused(text: str) -> str:
    return re.sub(_START + _FORMULA, r"\1'", text)


def as_typed(text: str) -> str:
    return re.sub(f"{_START}'{_FORMULA}", r"\1", text)


def to_csv(head: Sequence[str], rows: Sequence[Mapping[str, JsonValue]]) -> bytes:
    """Excel takes a file for UTF-8 only if it has a byte-order mark."""
    columns = list(dict.fromkeys([*head, *(key for row in rows for key in row)]))
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(defused, columns))
    writer.writerows([_cell(row.get(column)) for column in columns] for row in rows)
    return text.getvalue().encode("utf-8-sig")


def _cell(value: JsonValue) -> str:
    return _text(value) if isinstance(value, int | float) else defused(_text(value))


def _text(value: JsonValue) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case float() if value.is_integer():
            return str(int(value))
        case list():
            joint = ", " if any(isinstance(one, dict | list) for one in value) else " "
            return joint.join(map(_text, value))
        case dict():
            return " ".join(f"{key}: {_text(one)}" for key, one in value.items())
        case _:
            return str(value)
