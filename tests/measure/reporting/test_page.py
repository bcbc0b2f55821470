"""The page of jumps."""

from pathlib import Path

import pytest
from measuring import plain_play, stated
from recordings import saved
from support import run


def test_the_page_draws_each_jump_under_the_predicted_arc(page):
    run("measure", saved(plain_play(), "a&b.csv"), "--profile", stated(jump_velocity=7), "--page", "jumps.html")
    page.goto(Path("jumps.html").resolve().as_uri())

    def tops(figure, style):
        return [each.bounding_box()["y"] for each in page.locator("svg").nth(figure).locator(style).all()]

    assert page.locator("h1").text_content() == "Jumps in a&b.csv"
    assert min(tops(0, ".played")) < min(tops(0, ".predicted")) - 10
    assert min(tops(1, ".played")) == pytest.approx(min(tops(1, ".predicted")), abs=6)


def test_a_profiles_name_stays_text_on_the_page():
    profile = Path(stated(jump_velocity=5))
    profile.write_text(profile.read_text("utf-8") + '\nname = "<i>Ann & Bo"', "utf-8")

    run("measure", saved(plain_play()), "--profile", profile, "--page", "jumps.html")
    html = Path("jumps.html").read_text("utf-8")

    assert "<h2>As &lt;i&gt;Ann &amp; Bo predicts</h2>" in html
    assert "<i>" not in html
