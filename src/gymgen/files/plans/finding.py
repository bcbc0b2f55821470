"""Takes what a user typed for a plan, and gives the path of its file."""

import os
from pathlib import Path

from gymgen.core.errors import Option, quoted, refusal, suggestion

SHIPPED = Path(__file__).resolve().with_name("shipped")  # The folder of the plans that come with gymgen.
USERS = Path("levels")  # The folder of a project's own plans.


def plans_in(folder: Path) -> dict[str, Path]:
    """Returns the path of each plan in a folder, by its name in lower case."""
    return {path.stem.lower(): path for path in sorted(folder.glob("*.toml"))}


def find_plan(name: str) -> Path:
    """Returns the file at this path, or else the plan of this name in `levels/`, or else the shipped one."""
    text = name.replace("\\", "/")
    for path in (text, f"{text}.toml"):
        if os.path.isfile(path):  # noqa: PTH113 - this one takes any text without raising.
            return Path(path)
    known = plans_in(SHIPPED) | plans_in(USERS)
    if found := known.get(text.lower().removesuffix(".toml")):
        return found
    fix = suggestion(text, known, f"give the path of a .toml file, or one of: {', '.join(known)}")
    raise refusal(Option("level"), f"there is no plan called {quoted(name)}", fix)
