"""The fitted constants, which are data. docs/methods-speech.md says how they were fitted."""

import json
from pathlib import Path
from typing import Any

CONSTANTS: dict[str, Any] = json.loads(Path(__file__).with_suffix(".json").read_text("utf-8"))
