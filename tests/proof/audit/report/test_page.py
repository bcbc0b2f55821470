"""`report.html`, in a browser."""

import io
from pathlib import Path

import numpy as np
import pytest
from levels import box, gltf, write_glb
from PIL import Image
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

    pin, frame = report.locator("[data-id='finding-1'] circle").bounding_box(), report.locator("#map").bounding_box()
    for start, size in (("x", "width"), ("y", "height")):
        assert pin[start] + pin[size] / 2 == pytest.approx(frame[start] + frame[size] / 2, abs=3)
    assert report.locator("[aria-pressed=true]").get_attribute("data-show") == "1"
