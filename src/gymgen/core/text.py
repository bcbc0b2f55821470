"""Reading text as people really save it, and making names safe."""

import codecs
import math
import re
import unicodedata
from pathlib import Path

from gymgen.core.errors import refusal

LONGEST_SLUG = 48
LFS_POINTER = b"version https://git-lfs"  # How the stand-in starts that a clone holds until the real file is pulled.
UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# Only what is not Unicode is guessed among these. A comment in any other code page is garbled, and does no harm.
CODE_PAGES = ("cp1252", "cp932", "gb18030", "cp949", "cp1251")
# Half of a two-byte letter may be a backslash, which would join the next line to a comment in OBJ or C++.
_FALSE_CONTINUATION = re.compile(r"(?<=[^\x00-\x7f])\\$", re.MULTILINE)
_WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)\d")


def read_bytes(path: Path, *, where: str, most_bytes: int) -> bytes:
    try:
        if path.exists() and not path.is_file():
            raise refusal(where, "this is not a file", "give the path of a file")
        if path.stat().st_size > most_bytes:
            what = f"is larger than the limit of {most_bytes // 1024:,} KB"
            raise refusal(where, what, "check that it is the right file")
        return path.read_bytes()
    except OSError as error:
        fix = "check the path, and close any program that has the file locked"
        raise refusal(where, f"cannot be read ({error.strerror})", fix) from None


def refuse_lfs_pointer(data: bytes, *, where: object, instead_of: str) -> None:
    if data.startswith(LFS_POINTER):
        raise refusal(where, f"this is a Git LFS pointer, not {instead_of}", "run 'git lfs pull'")


def decoded(data: bytes) -> str:
    """Returns text with `\\n` line ends, whichever editor saved it. Valid UTF-8 is always read as UTF-8."""
    import chardet  # A first build from a shipped profile reads no file of the user's.

    data = data.removeprefix(codecs.BOM_UTF8)  # Some tools put one before text in a code page too.
    found = chardet.detect(data, include_encodings=UNICODE + CODE_PAGES, max_bytes=len(data) + 1, compat_names=False)
    encoding = found["encoding"] or "utf-8"  # What is not text has none, and keeps the NULs that give it away.
    text = data.decode(encoding, errors="replace")
    text = text.replace("\N{ZERO WIDTH NO-BREAK SPACE}", "").rstrip("\0\x1a")
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return _FALSE_CONTINUATION.sub("", text) if encoding in CODE_PAGES else text


def read_text(path: Path, *, where: str, most_bytes: int) -> str:
    text = decoded(read_bytes(path, where=where, most_bytes=most_bytes))
    if "\0" in text:
        raise refusal(where, "this is not a text file", "check the path, or save the file as plain text")
    return text


def unaccented(text: str) -> str:
    return "".join(letter for letter in unicodedata.normalize("NFKD", text) if not unicodedata.combining(letter))


def slug(name: str) -> str:
    """A name that is safe as one part of a path, on Windows too. Letters of any script are kept."""
    text = re.sub(r"[^\w-]+", "_", unicodedata.normalize("NFC", name).lower())[:LONGEST_SLUG].strip("_-") or "profile"
    return f"{text}_" if _WINDOWS_DEVICES.fullmatch(text) else text


def printable(text: str) -> str:
    """Text that cannot move a terminal's cursor or start a new line in a file."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def number(text: str) -> float | None:
    """Returns the finite number that a text spells, or None if it spells none."""
    try:
        value = float(text)
    except ValueError:
        return None
    return value if math.isfinite(value) else None
