"""Where the shipped configs, their reference results and the dataset catalogue are."""

from pathlib import Path
from typing import Literal


def shipped_folder(name: Literal["configs", "datasets", "results/reference"]) -> Path:
    """A wheel carries these folders inside the package; a checkout has them beside it."""
    package = Path(__file__).parent
    return package / name if (package / name).is_dir() else package.parent / name
