"""Splits a programmer's names into words, so that they can be matched whatever their style.

It takes a name such as `m_JumpForce`, `JUMP_FORCE` or `<JumpForce>k__BackingField`, and gives "jump force". The split
is at underscores, punctuation and changes of case, and digits are dropped.
"""

import re
from collections.abc import Iterable
from functools import lru_cache

# How many names keep their words in memory. With too few, a large script's names are split again for every pattern.
_CACHED_NAMES = 65_536
# What C# puts around a property's hidden field, or the `m_` that Unity's style puts before a member.
_DECORATION = re.compile(r"^<(.*)>k__BackingField$|^m_(?=.)")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")


def phrase(name: str) -> str:
    """Returns a name's words in order, in lower case, with a space between them."""
    bare = _DECORATION.sub(lambda match: match[1] or "", name)
    return " ".join(_WORD.findall(bare)).lower()


@lru_cache(maxsize=_CACHED_NAMES)
def words(name: str) -> frozenset[str]:
    """Returns the set of a name's words, in lower case."""
    return frozenset(phrase(name).split())


def mentions(texts: str | Iterable[str], stems: str) -> bool:
    """Returns whether any word of a text, or of several texts, starts with one of `stems`.

    `stems` is a regular expression: "jump|hop$" matches the words "jumping" and "hop", but not "hope".
    """
    if isinstance(texts, str):
        texts = [texts]
    return any(re.match(stems, word) for text in texts for word in words(text))
