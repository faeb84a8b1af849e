import re
import subprocess
import sys
from pathlib import Path

import pbem

ROOT = Path(pbem.__file__).parent.parent
ITS_OWN = ("pbem/games/sang/", "pbem/cli/rules.py", "pbem/games/registry.py")


def test_nothing_names_the_game_but_its_folder_command_and_registration():
    naming = [
        path.relative_to(ROOT).as_posix()
        for folder in ("pbem", "templates")
        for path in (ROOT / folder).rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
        if re.search(rb"(?i)pour.sang|games[./]sang|\bdb[mr]\b", path.read_bytes())
    ]
    assert "pbem/games/registry.py" in naming
    assert [path for path in naming if not path.startswith(ITS_OWN)] == []


def test_the_matching_library_is_not_loaded_until_a_round_is_paired():
    code = "import sys, pbem.games.registry; print('networkx' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
