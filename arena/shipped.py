"""Where the folders that ship with Arena lie."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent


def shipped(folder: str) -> Path:
    """A wheel carries these folders inside the package; a checkout has them beside it."""
    in_package = PACKAGE / folder
    return in_package if in_package.is_dir() else PACKAGE.parent / folder
