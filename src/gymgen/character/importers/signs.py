"""The names that show a way of moving, and the settings that give its numbers. One too many is the safe error."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping

from gymgen.character.importers.project import Project
from gymgen.character.importers.values import Found, Sign, Signs, Values, phrase

_AGAIN = r"(double|air|midair|extra|multi|second|triple|additional|bonus) ?jump\w*|jump (double|in air)"
_TOTAL = r"(max|maximum|total|num|number|nb|amount)( of)?( allowed)? jumps?( count| amount)?|jumps? (max|amount|limit)"
_COUNTER = r"jumps (left|remaining|available|used|done|allowed)|(remaining|available) jumps|jumps? count(er)?"
# By the ability's name in `needs` or `unmodelled`: what its words look like, and what only looks like them.
_PATTERNS = {
    "air_jump": (f"{_AGAIN}|{_TOTAL}$|{_COUNTER}", "buffer|wall"),
    "dash": (r"(air)?dash(es|ing|ed)?|dodg(e|ing)|lunge|blink (speed|distance)|roll (speed|force|dur\w+)", "cam|line"),
    "wall_jump": (r"wall ?(jump\w*|kick|bounce|hop)|jump (off|from) wall", ""),
    "glide": (r"glid(e|er|ing)|parachut\w+|paraglid\w+|wingsuit", ""),
    "mantle": (
        r"mantl\w+|vault\w*|clamber\w*|(ledge|edge) ?(grab|climb|hang)\w*|(grab|climb|hang)\w* ledge|on ledge",
        "",
    ),
    "held_jump": (r"jump (max )?(hold|held) (time|duration|force)|hold jump (time|force)|max jump (time|duration)", ""),
    "wall_run": (r"wall ?(run|rid|climb)\w*", ""),
    "slide": (r"slid(e|ing)", "move and|collision|ceiling|angle|slope|steep|wall|door|^slide$|max|audio|weapon|gun"),
    "grapple": (r"grappl\w+|hookshot|(hook|rope|reel|tether|swing) (speed|force|length|point)|zip ?line", "arm|leg"),
    "fly": (r"(free)?fly(ing)?|flight|jet ?pack|no ?clip", "braking|cam|in flight"),
    "swim": (r"swim\w*", "braking|can swim"),
    "ladder": (r"ladders?|climb(ing|able)?", "ledge|stair|step|wall|slope"),
    "launch": (
        r"(jump|bounc|launch|boost|spring)\w* ?pad|trampoline|launch (character|player)|knock ?back|bounce",
        "cam|head",
    ),
}
_SIGNS = {
    name: (re.compile(rf"\b(?:{shows})\b"), re.compile(hides or "$^")) for name, (shows, hides) in _PATTERNS.items()
}
_SWITCH = re.compile(r"\b(enabled?|allow(ed)?|can|use|player)\b")
_EXTRA_COUNT = re.compile(
    r"((max|num|number|nb|amount)( of)? )?((air|extra|additional|double) jumps?|jumps? in air)"
    r"( count| amount| allowed| max)?"
)
_TOTAL_COUNT = re.compile(rf"(?:{_TOTAL})( count)?|jumps? count( max)?|jumps( allowed)?")
_STRENGTH = "velocity|speed|force|power|strength|impulse|height"
_PROP = re.compile(r"pad\b|trampoline|ladder")
MOST_AIR_JUMPS = 8


def abilities_in(name: str) -> list[str]:
    text = phrase(name)
    return [ability for ability, (shows, hides) in _SIGNS.items() if shows.search(text) and not hides.search(text)]


def signs_among(names: Iterable[Sign]) -> Signs:
    """The first for each ability."""
    found = Signs()
    seen = set[str]()
    for sign in names:
        if sign.text not in seen:
            seen.add(sign.text)
            found = dict.fromkeys(abilities_in(sign.text), sign) | found
    return found


def _named(settings: Mapping[str, Found], pattern: str | re.Pattern[str]) -> Found | None:
    found = (each for name, each in settings.items() if re.fullmatch(pattern, phrase(name)))
    return min(found, key=lambda each: each.basis == "guessed", default=None)


def _switched(name: str) -> str | None:
    """The ability that a setting such as `can_dash` is for. `allow_air_dash` is for only a part of one."""
    rest = _SWITCH.sub("", phrase(name)).strip()
    is_a_switch = rest != phrase(name)
    return next((ability for ability, (shows, _) in _SIGNS.items() if is_a_switch and shows.fullmatch(rest)), None)


def switched_off(settings: Mapping[str, Found], is_set_elsewhere: Callable[[str], bool]) -> set[str]:
    """Abilities with a switch that is off, or a count that allows none, unless a pickup may change that."""
    settings = {name: each for name, each in settings.items() if abilities_in(name) and not is_set_elsewhere(name)}
    off = {ability for name, each in settings.items() if not each.value and (ability := _switched(name))}
    extra = _named(settings, _EXTRA_COUNT)
    total = _named(settings, _TOTAL_COUNT)
    has_none = extra.value == 0 if extra else total is not None and total.value == 1
    return off | ({"air_jump"} if has_none else set())


def _air_jumps(settings: Mapping[str, Found], sign: Sign, values: Values) -> Iterator[tuple[str, Found]]:
    extra = _named(settings, _EXTRA_COUNT)
    total = _named(settings, _TOTAL_COUNT)
    if extra or (total and total.value > 1):
        count = extra or (total and total.giving(total.value - 1))
    else:
        count = Found(1, sign.file, sign.line, "derived", sign.text) if "double" in phrase(sign.text) else None
    if not count or count.value not in range(1, MOST_AIR_JUMPS + 1):
        return
    yield "air_jumps", count
    launch = values.get("jump_velocity")
    for unit in _STRENGTH.split("|"):
        own = _named(settings, rf"(?:{_AGAIN}) {unit}")
        plain = _named(settings, f"jump {unit}")
        if own and plain and launch and own.value * plain.value > 0 and own.value != plain.value:
            ratio = own.value / plain.value
            speed = launch.value * (math.sqrt(ratio) if unit == "height" else ratio)
            yield "air_jump_velocity", own.giving(speed).doubted("going by its name")


def _dash(settings: Mapping[str, Found], speed: Found | None, sign: Sign) -> Iterator[tuple[str, Found]]:
    time = _named(settings, r"(max )?dash(ing)? (time|duration|length)( seconds)?")
    if speed and time and 0 < time.value < 5:
        unread = Found(1, sign.file, sign.line).doubted("this was not read")
        yield from {"dash.speed": speed, "dash.time": time, "dash.air": unread}.items()
        yield "dash.gravity", Found(0, sign.file, sign.line, word="false").doubted("this was not read")


def ability_values(signs: Signs, settings: Mapping[str, Found], values: Values, *, dash_speed: Found | None) -> Values:
    """Where the pattern is plain. `dash_speed` is one that is seen to move the body."""
    found = Values()
    if "air_jump" in signs:
        found.update(_air_jumps(settings, signs["air_jump"], values))
    if "dash" in signs:
        found.update(_dash(settings, dash_speed, signs["dash"]))
    return found


def props_in(project: Project, suffix: str) -> Signs:
    """Pads and ladders move the player from scripts of their own."""
    signs = signs_among(
        Sign(path, 1, path.stem) for path in project.by_suffix[suffix] if _PROP.search(phrase(path.stem))
    )
    return {name: sign for name, sign in signs.items() if name in ("launch", "ladder")}
