import re
from html.parser import HTMLParser
from pathlib import Path

import pytest
from support import SEEDS, SHIPPED, built, profile, run

import gymgen
from gymgen.files.sheet.page import sheet_html
from gymgen.files.sheet.svg import Drawing


class Parsed(HTMLParser):
    def __init__(self, data):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(data.decode())

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.texts.append(data)


@pytest.mark.parametrize("source", [*SHIPPED, *SEEDS[:2], "bare"])
@pytest.mark.sweep
def test_the_sheet_stands_alone_and_shows_every_metric_and_piece(source):
    build = built(source)
    page = Parsed(sheet_html(build))

    assert not any(
        tag in ("script", "link", "img") or {"src", "href"} & attributes.keys() for tag, attributes in page.tags
    )
    assert {*build.kit, *(metric.id for metric in build.metrics)} <= set(page.texts)
    assert not any(word in str(attributes.get("points")) for _, attributes in page.tags for word in ("nan", "inf"))


def test_the_body_is_drawn_to_scale_and_measured_in_the_users_unit():
    page = Parsed(sheet_html(built("unreal-tournament")))
    body = next(attributes for tag, attributes in page.tags if (tag, attributes.get("class")) == ("rect", "body"))

    assert float(body["height"]) / float(body["width"]) == pytest.approx(78 / 34, rel=0.01)
    assert {"78 ut", "34 ut"} <= set(page.texts)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_in_a_browser_it_is_readable_and_names_stay_text(page, scheme):
    name = "<script>alert(1)</script> & Bo"
    run(
        "build",
        "--profile",
        "hero",
        "--with",
        "kid",
        "--set",
        f"name={name}",
        "--set",
        "measured.ledge=1.5",
        "--out",
        "out",
        "--format",
        "glb",
    )
    page.emulate_media(color_scheme=scheme)
    page.goto(Path("out/sheet.html").resolve().as_uri())
    ink, paper = page.evaluate(
        "() => ['color', 'backgroundColor'].map((key) => +getComputedStyle(document.body)[key].match(/\\d+/))"
    )

    assert page.inner_text("h1") == name
    assert (paper - ink) * (1 if scheme == "light" else -1) > 200
    assert all(
        words in page.inner_text("body") for words in ("Who can pass", "measured in your engine", "controller_radius")
    )


OVERLAPS = """() => {
  const texts = [...document.querySelector('svg').querySelectorAll('text')];
  const meet = (a, b) => a.left < b.right && b.left < a.right && a.top + 2 < b.bottom && b.top + 2 < a.bottom;
  return texts.flatMap((one, i) => texts.slice(0, i)
    .filter((other) => meet(one.getBoundingClientRect(), other.getBoundingClientRect()))
    .map((other) => [one.textContent, other.textContent]));
}"""


def test_no_labels_overlap_in_the_jump_chart_and_a_narrow_page_is_not_cut_off(page):
    page.set_viewport_size({"width": 320, "height": 600})
    for source in SHIPPED:
        page.set_content(sheet_html(built(source)).decode())

        assert page.evaluate(OVERLAPS) == [], source
        assert page.evaluate("() => document.documentElement.scrollWidth") == 320, source


def test_with_a_cast_the_chart_and_the_bounds_agree_with_the_tiers(page):
    page.set_content(sheet_html(gymgen.build(profile("quake"), cast=[profile("kid")])).decode())
    _, sure, _, never, _ = page.locator(".tiers td.uncertain").nth(1).inner_text().split()

    def bounds(id):
        return page.locator("tr", has=page.get_by_text(id, exact=True)).locator(".number").all_inner_texts()

    assert {f"{sure} hu", f"{never} hu"} <= set(page.locator("svg").first.locator("text").all_text_contents())
    assert (min(bounds("ledge_sure")), max(bounds("ledge_never"))) == (f"{sure} hu", f"{never} hu")
    assert len(bounds("ledge_sure")) == 2
    assert page.locator("table:not(.tiers):not(:has(thead))").count() == 0, "a header repeats in print"


OVERLAPPING_TEXTS = """() => [...document.querySelectorAll('svg')].flatMap((svg) => {
  const texts = [...svg.querySelectorAll('text')].map((each) => ({ words: each.textContent, box: each.getBBox() }));
  const shared = (a, b, start, size) => Math.min(a[start] + a[size], b[start] + b[size]) - Math.max(a[start], b[start]);
  const overlap = (a, b) => shared(a.box, b.box, 'x', 'width') > 1 && shared(a.box, b.box, 'y', 'height') > 2;
  return texts.flatMap((a, i) => texts.slice(i + 1).filter((b) => overlap(a, b)).map((b) => [a.words, b.words]));
})"""


@pytest.mark.parametrize("source", ["platformer", *(each for each in SHIPPED if each != "platformer")])
@pytest.mark.sweep
def test_no_two_labels_overlap_in_any_drawing(page, source):
    page.set_content(sheet_html(gymgen.build(profile(source), levels=["arena"])).decode())

    assert page.evaluate(OVERLAPPING_TEXTS) == []


def test_a_gate_names_the_other_abilities_that_it_takes_and_no_size_is_in_two_tiers():
    texts = Parsed(sheet_html(built("platformer"))).texts

    assert any(text.endswith(" too") and ", with " in text for text in texts)
    assert {"44 deg", "between 44 and 48 deg"} <= set(Parsed(sheet_html(built("hero"))).texts)


@pytest.mark.parametrize(("within_px", "count"), [(14, 1), (15, 2), (30, 3)])
def test_a_text_gives_way_by_whole_lines_and_is_left_out_if_that_is_too_far(within_px, count):
    drawing = Drawing((0, 10), (0, 10), 10)
    for _ in range(3):
        drawing.text((5, 5), "hall", yields=1, within_px=within_px)

    baselines = [float(y) for y in re.findall(r'<text[^>]* y="([\d.]+)"', drawing.svg("Rooms"))]

    assert [y - baselines[0] for y in baselines] == [0, 15, 30][:count]
