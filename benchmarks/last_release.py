"""Release 1.2.0, unpacked from this repository's history, to be measured in the same run."""

import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

COMMIT = "866bc2f"
CHECKOUT = Path(__file__).resolve().parents[1]


@contextmanager
def last_release() -> Iterator[Path]:
    """A folder that holds it. Put that on ``PYTHONPATH`` to run it."""
    archive = subprocess.run(["git", "archive", COMMIT], cwd=CHECKOUT, check=True, capture_output=True)
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
        yield Path(folder)
