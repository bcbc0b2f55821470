"""The tables of a profile that come from playing the game's own player: its controls, and its real limits."""

from typing import Annotated

from pydantic import Field

from gymgen.character.profile.fields import Name, Names, Quantities, Quantity, Switch, Table, Tables, Text

OPENINGS = ("door", "ceiling", "crouch")  # Of these, the smaller is the harder.
WALKED = ("step", "slope", *OPENINGS)
MOST_ROWS = 64
MOST_RISES = 32
_Button = Annotated[str | None, Name()]
_Size = Annotated[float | None, Quantity("length", 0, 1000)]
_Angle = Annotated[float | None, Quantity("angle", 0, 90)]


class NamedControls(Table):
    """How to play the game. A button is an action of its input map, or a key. What is null is found by experiment."""

    player: Annotated[str | None, Text()] = None
    """The player's scene."""
    forward: _Button = None
    """Runs straight ahead."""
    jump: _Button = None
    """Jumps."""
    sprint: _Button = None
    """Runs faster."""
    walk: _Button = None
    """Runs slower."""
    crouch: _Button = None
    """Lowers the body."""
    dash: _Button = None
    """Dashes."""
    glide: _Button = None
    """Slows a fall."""

    @property
    def buttons(self) -> dict[str, str]:
        """Those that are named, by what they do."""
        return {role: button for role, button in self if button and role != "player"}


class JumpLimits(Table):
    """The hardest gaps and the highest ledge that the player passed, at one speed and with some abilities."""

    needs: Annotated[tuple[str, ...], Names(most=16)] = ()
    """The abilities that were used."""
    speed: Annotated[float, Quantity("speed", 0.05, 300)]
    """Of the run-up."""
    ledge: Annotated[float, Quantity("length", 0, 1000)]
    """The highest ledge."""
    rises: Annotated[tuple[float, ...], Quantities("length", -1000, 1000), Field(min_length=2, max_length=MOST_RISES)]
    """Of each landing that was tried, over the take-off."""
    gaps: Annotated[tuple[float, ...], Quantities("length", 0, 1000), Field(min_length=2, max_length=MOST_RISES)]
    """The widest gap to each of those."""
    gap_doubt: Annotated[float, Quantity("ratio", 1, 100)] = 1
    """How many times wider a gap may be passed, where the search found less than the other settings predict."""
    ledge_doubt: Annotated[float, Quantity("ratio", 1, 100)] = 1
    """The same for the ledge."""


class Limits(Table):
    """What the game's own player passes. It does up to a `sure` size, and does not past a `never` size."""

    measured_with: Annotated[str | None, Text()] = None
    """The other settings, as they were then. Once one of them changes, the limits that rest on it are left out."""
    counted: Annotated[tuple[str, ...], Names(most=16)] = ()
    """Those of `unmodelled` that these limits allow for."""
    climbs_walls: Annotated[bool, Switch()] = False
    """It gets up a wall higher than it jumps, so no ledge is impossible, nor any gap."""
    run_up: _Size = None
    """From standing to top speed."""
    step_sure: _Size = None
    """Of a step."""
    step_never: _Size = None
    """Of a step."""
    slope_sure: _Angle = None
    """Of a slope."""
    slope_never: _Angle = None
    """Of a slope."""
    door_sure: _Size = None
    """Of a door's width."""
    door_never: _Size = None
    """Of a door's width."""
    ceiling_sure: _Size = None
    """Of a ceiling, standing."""
    ceiling_never: _Size = None
    """Of a ceiling, standing."""
    crouch_sure: _Size = None
    """Of a ceiling, crouched."""
    crouch_never: _Size = None
    """Of a ceiling, crouched."""
    jumps: Annotated[tuple[JumpLimits, ...], Tables(most=MOST_ROWS)] = ()
    """One for each way of jumping."""

    def of(self, kind: str) -> tuple[float, float] | None:
        """Returns the sure size and the never size of something that is walked, if both were found."""
        sure = getattr(self, f"{kind}_sure", None)
        never = getattr(self, f"{kind}_never", None)
        return None if sure is None or never is None else (sure, never)
