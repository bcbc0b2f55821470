"""Loading the characters that a user asked for."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from gymgen.character import loading
from gymgen.character.profile.abilities import without
from gymgen.character.profile.schema import Profile
from gymgen.core.errors import BadValue, quoted, refusal

if TYPE_CHECKING:
    from gymgen.character.metrics.sheet import Metrics

Tell = Callable[[str], None]  # Takes a note for the user.


class Sources(NamedTuple):
    """The files that something is read from."""

    paths: list[Path]
    is_complete: bool  # False if one could not be found or parsed, and so may hide others.

    @classmethod
    def joined(cls, parts: Sequence["Sources"]) -> "Sources":
        return cls([path for part in parts for path in part.paths], all(part.is_complete for part in parts))


def pairs(texts: Iterable[str], *, where: str, example: str) -> dict[str, str]:
    """Reads each `KEY=VALUE`. A value may be in quotes."""
    found = {}
    for text in texts:
        key, equals, value = (part.strip() for part in text.partition("="))
        if not (key and equals and value):
            raise refusal(where, f"{quoted(text)} is not KEY=VALUE", f"write it like {example}")
        is_quoted = len(value) > 1 and value[0] == value[-1] and value[0] in "\"'"
        found[key] = value[1:-1] if is_quoted else value
    return found


class CastRequest(NamedTuple):
    source: str  # The main profile's name or path.
    settings: tuple[str, ...] = ()  # Each is KEY=VALUE.
    grid: str | None = None
    others: tuple[str, ...] = ()
    without: tuple[str, ...] = ()  # Abilities.
    prefix: str = ""  # What a message puts before the name of one of these options, to say where it was given.
    tell: Tell = lambda _: None
    added: "CastRequest | None" = None  # Its settings and abilities follow these, and were given somewhere else.

    @property
    def _layers(self) -> list["CastRequest"]:
        return [self, self.added] if self.added else [self]

    def with_options_of(self, typed: "CastRequest") -> "CastRequest":
        return self._replace(added=typed, tell=typed.tell)

    def lead(self, *, option: str = "profile") -> loading.Loaded:
        """Returns the main character, with the settings changed and the abilities taken away."""
        overrides: dict[str, dict[str, str]] = {}
        for layer in self._layers:
            where = f"{layer.prefix}set"
            overrides[where] = pairs(layer.settings, where=where, example="jump_height=1.5")
        if self.grid is not None:
            overrides[f"{self.prefix}grid"] = {"grid": self.grid}
        loaded = loading.load(self.source, overrides, where=f"{self.prefix}{option}")
        for text in loaded.notes:
            self.tell(text)
        profile = loaded.profile
        for layer in self._layers:
            profile = self._less_abilities(profile, layer.without, where=f"{layer.prefix}without")
        return loaded._replace(profile=profile)

    def _less_abilities(self, profile: Profile, names: Iterable[str], *, where: str) -> Profile:
        for name in names:
            try:
                lesser = without(profile, [name])
            except BadValue as error:
                raise error.at(where) from None
            if lesser.model_dump() == profile.model_dump():
                self.tell(f"{profile.name} has no {name} to take away.")
            profile = lesser
        return profile

    def another(self, source: str, *, option: str) -> Profile:
        """Returns a character to which none of the settings apply."""
        return CastRequest(source, prefix=self.prefix, tell=self.tell).lead(option=option).profile

    def profiles(self) -> tuple[Profile, list[Profile]]:
        return self.lead().profile, [self.another(source, option="with") for source in self.others]

    def metrics(self) -> "Metrics":
        from gymgen.character.metrics.sheet import metrics_of  # An audit has no use for the sheet.

        return metrics_of(*self.profiles())

    def sources(self) -> Sources:
        return Sources.joined([Sources(*loading.sources(source)) for source in (self.source, *self.others)])
