"""Takes a game's input map, and gives the buttons that are worth trying and safe to press."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from gymgen.core.errors import quoted, refusal, suggestion

# Many scripts read these directly, whatever the input map holds.
USUAL_BUTTONS = ("W", "Up", "A", "S", "D", "Space", "Shift", "Ctrl", "C", "E", "Q")
_DANGEROUS = re.compile(
    r"quit|exit|escape|cancel|pause|menu|reset|restart|reload_?(?:scene|level)|respawn|no_?clip|(?:^|_)fly|debug|cheat"
    r"|god_?mode|console|save|load_?game|delete|screen|window|free_?cam|spectat|suicide|kill",
    re.IGNORECASE,
)
_KEY = re.compile(r"[A-Z0-9]|F\d+|Mouse \d|Space|Shift|Ctrl|Alt|Tab|Enter|Up|Down|Left|Right", re.IGNORECASE)


class Button(NamedTuple):
    name: str  # The adapter's name for it, such as "Space", "Mouse 1" or "Action jump".
    action: str = ""  # The game's name for what it does, if it has one.

    def __str__(self) -> str:
        if self.name.startswith("Action "):
            return self.action
        return f"{self.name} ({self.action})" if self.action else self.name


class Buttons:
    def __init__(self, actions: Mapping[str, Sequence[str]]) -> None:
        """`actions` has the keys and the mouse buttons of each action in the input map."""
        self._actions = actions
        # The engine's own actions are for its menus, but a script may borrow the few that `USUAL_BUTTONS` covers.
        own = {action: keys for action, keys in actions.items() if not action.startswith("ui_")}
        self.avoided = [action for action in own if _DANGEROUS.search(action)]
        unsafe = {key for action in self.avoided for key in own[action]}
        buttons: dict[str, Button] = {}
        for action in (each for each in own if each not in self.avoided):
            name = next((key for key in own[action] if key not in unsafe), f"Action {action}")
            buttons.setdefault(name, Button(name, action))
        taken = unsafe | {key for keys in own.values() for key in keys}
        self.safe = [*buttons.values(), *(Button(name) for name in USUAL_BUTTONS if name not in taken)]

    def called(self, text: str, *, where: str) -> Button:
        """Returns the button that a user named, by its action or by its key."""
        for action, keys in self._actions.items():
            if action.lower() == text.lower():
                return next(
                    (each for each in self.safe if each.action == action),
                    Button(next(iter(keys), f"Action {action}"), action),
                )
        known = next((each for each in self.safe if each.name.lower() == text.lower()), None)
        if known or _KEY.fullmatch(text):
            return known or Button(text.title())
        fix = suggestion(text, self._actions, 'give an action of the input map, or a key such as "W" or "Shift"')
        raise refusal(where, f"the game has no action or key called {quoted(text)}", fix)
