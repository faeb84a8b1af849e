"""Lines in colour on a terminal, and plain and unbroken in a pipe. No text is taken for markup."""

from pbem.rendering.text.layout import printable


class Screen:
    def __init__(self) -> None:
        from rich.console import Console

        self._console = Console()

    def line(self, text: str = "", style: str = "") -> None:
        from rich.text import Text

        self._console.print(Text(printable(text), style), soft_wrap=not self._console.is_terminal)

    def item(self, label: str, text: str, style: str = "") -> None:
        """A styled label, with its text hanging beside it."""
        from rich.table import Table
        from rich.text import Text

        text = " ".join(printable(text).split("\n"))
        if not self._console.is_terminal:
            self.line(f"{label} {text}")
            return
        grid = Table.grid(padding=(0, 1))
        grid.add_column(no_wrap=True)
        grid.add_column(overflow="fold")
        grid.add_row(Text(label, style), Text(text))
        self._console.print(grid)
