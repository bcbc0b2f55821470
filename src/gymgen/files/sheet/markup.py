"""The frame of a page that stands alone, in the sheet's style. It runs no script, and loads nothing."""

from collections.abc import Iterable
from html import escape

from gymgen.core.resources import resource
from gymgen.files.sheet.svg import Drawing

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"


def figure(drawing: Drawing, title: str, caption: str = "") -> str:
    return f"<figure>{drawing.svg(title)}<figcaption><b>{escape(title)}</b>{escape(caption)}</figcaption></figure>\n"


def page_html(title: str, body: Iterable[str], *, style: str) -> bytes:
    head = (
        '<!doctype html>\n<html lang="en"><meta charset="utf-8"><meta name="generator" content="gymgen">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
        f"<title>{escape(title)}</title>\n<style>\n{resource(__package__, 'sheet.css').decode()}{style}</style>"
    )
    return "\n".join([head, *body, "</html>\n"]).encode(errors="replace")
