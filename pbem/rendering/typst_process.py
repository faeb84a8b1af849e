"""Runs typst in a process of its own: `typst_process.py TEMPLATE TIMESTAMP < JSON > PDF`.

Typst never frees its fonts and caches, so inside the daemon they would take up memory for good.
"""

import sys
from pathlib import Path

TEMPLATE_FAULT = 3

if __name__ == "__main__":
    import typst

    template = Path(sys.argv[1])
    try:
        pdf = typst.compile(
            template,
            root=template.parent,
            sys_inputs={"issue": sys.stdin.buffer.read().decode()},
            timestamp=int(sys.argv[2]),
            pdf_tags=False,  # tags would double the file's size
        )
    except typst.TypstError as error:
        sys.stderr.buffer.write(f"{error.message}\n{error.diagnostic}".encode())
        sys.exit(TEMPLATE_FAULT)
    assert isinstance(pdf, bytes)
    sys.stdout.buffer.write(pdf)
