"""Forms that people fill in by mail, with one `Label: value` on a line."""

from collections.abc import Iterable, Iterator, Mapping

from pbem.lines import Line
from pbem.parsing.names import fold

_LONGEST_LABEL = 60
_MOST_COMPARED = 100  # values; comparing each with all before it would make a long mail slow


def read_form(lines: Iterable[Line], labels: Mapping[str, Iterable[str]]) -> dict[str, list[str]]:
    """For each field, the different values that were given for it, in the order of the lines.

    `labels` holds each field's spellings. A label may be numbered, as in "Boxer 2:". A value that
    is left blank, or as the "…" of the empty form, does not count.
    """
    given: dict[str, list[str]] = {field: [] for field in labels}
    for line, field in form_lines(lines, labels):
        value = " ".join(line.text.partition(":")[2].split())
        if value.strip(".…") and value not in given[field][:_MOST_COMPARED]:
            given[field].append(value)
    return given


def form_lines(
    lines: Iterable[Line], labels: Mapping[str, Iterable[str]]
) -> Iterator[tuple[Line, str]]:
    """The lines that begin with a label, each with its field."""
    fields = {fold(label): field for field, spellings in labels.items() for label in spellings}
    for line in lines:
        label = line.text.partition(":")[0]
        if field := fields.get(fold(label[:_LONGEST_LABEL]).rstrip(" 0123456789")):
            yield line, field
