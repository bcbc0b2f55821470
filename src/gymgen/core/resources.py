"""The package's own files."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent.parent


def resource(package: str, name: str) -> bytes:
    """A text file, with the same line ends however it was checked out."""
    return PACKAGE.parent.joinpath(*package.split("."), name).read_text("utf-8").encode()
