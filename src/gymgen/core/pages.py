"""Filling in the pages' templates. Every value is escaped unless it is `Markup`, so users' text stays text."""

from functools import cache

import jinja2

from gymgen.core.resources import PACKAGE


@cache
def _environment() -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.FileSystemLoader(PACKAGE, encoding="utf-8"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        optimized=False,  # A page is filled in once, so optimising it costs more than it saves.
    )


def rendered(template: str, **values: object) -> str:
    """`template` is a path within the package, such as `files/sheet/sheet.html`. Lines end in `\\n` on every system."""
    return _environment().get_template(template).render(values)
