"""`report.html`, in a browser."""

import io
import itertools
import math
from pathlib import Path

import numpy as np
import pytest
from levels import box, gltf, write_glb
from PIL import Image
from plans import build, link, plan_file, room
from support import run

from gymgen.world.geometry.materials import MATERIALS

MARKUP = "goal <img src=x onerror=alert(1)> & co"


@pytest.fixture
def report(page):
    """A kill floor, with a platform far over it that nothing leads to."""
    nodes = [
        {"name": "Lava", "mesh": box((-30, 30), (-1, 0), (-20, 20))},
        {"name": "<b>Shelf</b>", "mesh": box((10, 20), (6, 6.4), (0, 10))},
        {"name": "spawn", "translation": [-25, 0, 0]},
        {"name": MARKUP, "translation": [0, 0, -10]},
    ]
    run("audit", write_glb("level.glb", *gltf(nodes)), "--profile", "hero", "--out", "seen")
    page.set_viewport_size({"width": 1200, "height": 700})
    page.goto(Path("seen/report.html").resolve().as_uri())
    return page


def share_of(page, tier):
    """Of the map's pixels, those in that tier's hue."""
    pixels = np.array(Image.open(io.BytesIO(page.locator("#map").screenshot())).convert("RGB"), float) + 1e-6
    colour = np.array(MATERIALS[tier].srgb)
    return (pixels @ colour / np.linalg.norm(pixels, axis=2) / np.linalg.norm(colour) > 0.9995).mean()


def pixels_per_metre(page):
    return page.locator("#whole").bounding_box()["width"] / 60


def test_names_are_shown_as_text(report):
    assert report.locator("#map .goal .label").text_content() == MARKUP
    assert "<b>Shelf</b>" in report.locator("#finding-1").text_content()


@pytest.mark.slow
def test_a_platform_over_a_kill_floor_shows_until_the_storey_under_it_is_chosen(report):
    assert share_of(report, "impossible") / share_of(report, "comfortable") == pytest.approx(100 / 2300, rel=0.2)

    report.click("[data-show='0']")

    assert share_of(report, "impossible") < 1e-4


@pytest.mark.slow
def test_the_scale_bar_is_true_at_each_zoom(report):
    scales = []
    for _ in range(3):
        bar, scale = report.locator("#scale"), pixels_per_metre(report)
        assert bar.bounding_box()["width"] / float(bar.text_content().split()[0]) == pytest.approx(scale, rel=0.05)
        scales.append(scale)
        report.click("#in")

    assert scales[0] < scales[1] < scales[2]


@pytest.mark.slow
def test_a_click_on_a_finding_brings_it_to_the_middle_on_its_own_storey(report):
    report.click("#finding-1")

    pin, frame = (
        report.locator(".pin[data-id='finding-1'] circle").bounding_box(),
        report.locator("#map").bounding_box(),
    )
    for start, size in (("x", "width"), ("y", "height")):
        assert pin[start] + pin[size] / 2 == pytest.approx(frame[start] + frame[size] / 2, abs=3)
    assert report.locator("[aria-pressed=true]").get_attribute("data-show") == "1"


@pytest.fixture
def house(page):
    """A tall hall, a tower of two storeys whose goal is upstairs, and a yard with blocks up to a terrace."""
    rooms = {
        "hall": room(0, 0, 3, 3, height=2),
        "tower": room(3, 0, 2, 3),
        "loft": room(3, 0, 2, 3, storey=1, goal=True),
    }
    rooms |= {"yard": room(0, 3, 3, 3, roof=False), "terrace": room(3, 3, 2, 3, storey=1, roof=False, goal=True)}
    links = [link("hall", "tower", "door"), link("tower", "loft", "stairs"), link("hall", "yard", "arch")]
    build(plan_file(rooms, [*links, link("yard", "terrace", "climb")]), "--no-audit")
    run("audit", "out/levels/plan_collision.glb", "--profile", "hero", "--out", "seen")
    page.set_viewport_size({"width": 1200, "height": 700})
    page.goto(Path("seen/report.html").resolve().as_uri())
    return page


def shown_points(page, selector):
    """Returns the x and z of each point of the lines that are on show."""
    shown = "all.filter(each => each.getBoundingClientRect().width)"
    script = f"all => {shown}.flatMap(each => [...each.points].map(point => [point.x, point.y]))"
    return np.array(page.eval_on_selector_all(f"{selector} polyline", script)).reshape(-1, 2)


def colour_at(page, x, z):
    point = page.evaluate(
        f"() => {{ const p = new DOMPoint({x}, {z}).matrixTransform(map.getScreenCTM()); return [p.x, p.y]; }}"
    )
    return Image.open(io.BytesIO(page.screenshot())).convert("RGB").getpixel(tuple(map(round, point)))


@pytest.mark.slow
def test_each_storey_shows_its_own_part_of_a_route_and_where_that_leaves_it(house):
    house.click("[data-show='0']")
    assert shown_points(house, "[data-id~=goal-0]")[:, 0].min() < 7 and house.locator(".arrow:visible").count() > 2

    house.locator("[data-id~=goal-0] .exit:visible .mark").click()
    assert house.locator("[aria-pressed=true]").get_attribute("data-show") == "1"
    assert shown_points(house, "[data-id~=goal-0]")[:, 0].min() > 12, "it is all within the tower"
    assert min(colour_at(house, 3, 3)) > 200 and max(colour_at(house, 0.12, 3)) < 80, "the hall is air within walls"


@pytest.mark.slow
def test_a_click_on_a_step_draws_that_step_and_roofs_are_not_counted_as_floor(house):
    assert not len(shown_points(house, ".move"))
    house.click("#step-1-1")
    points = shown_points(house, ".move")

    assert len(points) == 4 and (points[:, 0] < 12).all() and (points[:, 1] > 12).all()
    assert house.inner_text(".key li:has(.impossible)") == "impossible 0 square m"


@pytest.mark.slow
def test_no_pin_hides_another(page):
    nodes = [{"name": "Floor", "mesh": box((-30, 30), (-1, 0), (-20, 20))}, {"name": "spawn", "translation": [9, 0, 0]}]
    nodes += [{"name": "Shelf", "mesh": box((10, 13), (6, 6.4), (0, 3))}]
    nodes += [{"name": f"goal_{n}", "translation": [11.5, 6.4, 1.5 + n / 10]} for n in range(4)]
    run("audit", write_glb("level.glb", *gltf(nodes)), "--profile", "hero", "--out", "seen")
    page.set_viewport_size({"width": 1200, "height": 700})
    page.goto(Path("seen/report.html").resolve().as_uri())

    for _ in range(2):
        discs = [each.bounding_box() for each in page.locator(".pin:visible circle").all()]
        assert len(discs) >= 5
        assert min(math.dist((a["x"], a["y"]), (b["x"], b["y"])) for a, b in itertools.combinations(discs, 2)) > 20
        page.click("#out")
