"""Runs one fuzzing target under atheris, with its corpus and findings in `.fuzz/`."""

import sys
from collections.abc import Callable, Iterable
from pathlib import Path

import atheris

HERE = Path(__file__).parent
FIXTURES = sorted((HERE.parent / "mailbox_fixtures").glob("*/*.eml"))
_LONGEST_INPUT = 6000
_SLOWEST_INPUT = 10  # seconds; any longer is a finding


def run(name: str, target: Callable[[bytes], None], seeds: Iterable[bytes]) -> None:
    """Arguments go to libFuzzer. Given files, it replays them and does not search."""
    folder = HERE.parent / ".fuzz" / name
    corpus = folder / "corpus"
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds):
        (corpus / f"seed-{number}").write_bytes(seed)
    options = [
        f"-dict={HERE / name}.dict",
        f"-artifact_prefix={folder}/",
        f"-max_len={_LONGEST_INPUT}",
        f"-timeout={_SLOWEST_INPUT}",
        "-print_final_stats=1",
        *sys.argv[1:],
    ]
    if all(option.startswith("-") for option in options):
        options.append(str(corpus))
    atheris.Setup([sys.argv[0], *options], target)
    atheris.Fuzz()
