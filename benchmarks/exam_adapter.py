"""The taste model, as an adapter for `exam.py`."""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parent.parent))
from testkit.exam_adapter import fit

__all__ = ["fit"]
