"""import-linter sees only imports, but the office's objects also lead to the store."""

import ast
from pathlib import Path

import pbem


def test_the_fronts_never_touch_the_store():
    root = Path(pbem.__file__).parent
    files = [path for front in ("web", "cli", "setup") for path in (root / front).rglob("*.py")]
    touching = [
        f"{path.name}:{node.lineno}"
        for path in files
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Attribute) and node.attr in ("store", "unit")
    ]
    assert files and touching == []
