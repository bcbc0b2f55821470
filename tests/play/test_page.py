"""The page, in a real browser, with real key presses."""

import io
from pathlib import Path

import numpy as np
import pytest
from levels import box, write_obj
from PIL import Image
from plans import link, open_room, plan_file
from support import built

from gymgen.character.motion.tiers import TIERS

TRIALS = {trial.id: trial for trial in built("hero").gym.trials}
FINE_M = built("hero").metrics.grid.fine_m
EDGE_M = (TRIALS["gap_comfortable"].start[2] + built("hero").metrics.sizes.approach) * FINE_M


@pytest.fixture
def game(playing, page):
    with playing() as address:
        page.goto(address)
        until(page, "grounded")
        yield page


def until(page, condition):
    names = "{ feet: [x, y, z] = [], grounded, crouched, replaying, profile }"
    page.wait_for_function(f"() => {{ const {names} = window.gymgen ?? {{}}; return {condition}; }}")
    return page.evaluate("() => gymgen.feet")


def choose(page, trial, button):
    page.keyboard.press("m")
    page.click(f"#trial-{trial} .{button}")
    until(page, f"Math.abs(x - {TRIALS[trial].start[0] * FINE_M}) < 0.05")


def run_and_jump(page, trial):
    choose(page, trial, "trial")
    page.keyboard.down("w")
    until(page, f"z > {EDGE_M - 1.3}")
    page.keyboard.down("Space")
    until(page, "!grounded")
    feet = until(page, "grounded")
    page.keyboard.up("w")
    return feet


def test_the_comfortable_gap_is_cleared_and_the_jump_is_read_out(game):
    _, y, z = run_and_jump(game, "gap_comfortable")

    assert abs(y) < 0.15 and z > EDGE_M + 2.2
    assert float(game.inner_text("#height").removesuffix(" m")) == pytest.approx(1.25, abs=0.2)
    assert float(game.inner_text("#distance").removesuffix(" m")) == pytest.approx(3.55, abs=0.3)


def test_the_impossible_gap_is_fallen_into_and_r_starts_again(game):
    game.keyboard.down("Shift")

    assert run_and_jump(game, "gap_impossible")[1] < -2
    game.keyboard.press("r")
    until(game, f"Math.abs(y) < 0.05 && z < {EDGE_M - 3}")


def test_a_replay_shows_a_winning_run(game):
    choose(game, "gap_challenging", "replay")

    until(game, "replaying")
    assert "winning run" in game.inner_text("#notice")
    assert until(game, "!replaying")[2] > EDGE_M + 5.75


def test_a_save_swaps_the_gym_in_place_and_a_bad_one_shows_its_error(game):
    game.keyboard.down("w")
    until(game, "z > 1")
    game.keyboard.up("w")
    game.wait_for_function("() => gymgen.velocity[1] === 0 && gymgen.readout.speed === '0 m/s'")
    before = until(game, "true")
    Path("mine.toml").write_text('extends = "hero"\n"<i>x</i>" = 1', "utf-8")
    game.wait_for_selector("#error")
    assert "no setting called '<i>x</i>'" in game.inner_text("#error")
    assert game.text_content("#name") == "<b>Ann</b>"

    Path("mine.toml").write_text('extends = "hero"\njump_height = 2', "utf-8")
    assert until(game, "profile.jump_height === 2") == pytest.approx(before, abs=0.03)
    assert game.is_hidden("#error")
    game.keyboard.down("Space")
    until(game, "y > 1.7")


def test_a_gamepad_moves_and_crouches(game):
    pad = "{ mapping: 'standard', axes: [1, 0, 0, 0], buttons: [{}, { pressed: true }] }"
    game.evaluate(f"() => {{ navigator.getGamepads = () => [null, {pad}]; }}")

    until(game, "crouched && x < -0.5")  # The player's right is -X.


def test_the_page_carries_on_in_the_same_place_when_the_server_is_started_again(playing, page):
    with playing() as address:
        page.goto(address)
        until(page, "grounded")
        choose(page, "door_comfortable", "trial")
        before = until(page, "true")
    assert "has stopped" in page.wait_for_selector("#error").inner_text()

    with playing("--port", address.strip("/").rpartition(":")[2], "--set", "jump_height=1.3"):
        assert until(page, "profile.jump_height === 1.3") == pytest.approx(before, abs=1)
        assert page.is_hidden("#error")


def test_the_loss_of_webgl_is_said_and_the_picture_comes_back_with_it(game):
    before = game.locator("canvas").screenshot()
    game.evaluate("() => (window.loss = view.getContext('webgl2').getExtension('WEBGL_lose_context')).loseContext()")
    assert "WebGL" in game.wait_for_selector("#error").inner_text()

    game.evaluate("() => loss.restoreContext()")
    game.wait_for_selector("#error", state="hidden")
    assert len(game.locator("canvas").screenshot()) == pytest.approx(len(before), rel=0.05)


def test_the_menu_and_the_help_are_in_words_and_each_panel_holds_its_text(playing, page):
    with playing("--profile", "ut2003") as address:
        page.goto(address)
        until(page, "grounded")
        page.keyboard.press("m")
        page.wait_for_selector("#menu")
        stairs = page.locator("[id^=trial-stairs_] .trial").all_inner_texts()

        assert len(set(stairs)) == len(stairs) > 2 and "_" not in page.inner_text("#menu")
        assert "while holding a direction" in page.inner_text("#help")
        assert page.evaluate(
            "() => [...document.querySelectorAll('.panel')].every((each) => each.scrollWidth <= each.clientWidth)"
        )


def test_a_plan_is_tinted_replayed_to_its_goal_and_rebuilt_on_save(playing, page):
    def plan(apart):
        return plan_file({"a": open_room(0, 0), "b": open_room(0, apart, goal=True)}, [link("a", "b", "jumps")])

    with playing("--level", plan(4)) as address:
        page.goto(address)
        until(page, "grounded")
        grey = page.locator("canvas").screenshot()
        page.keyboard.press("t")
        page.keyboard.press("m")
        page.wait_for_selector("#menu")
        page.keyboard.press("m")
        page.wait_for_selector("#menu", state="hidden")
        assert page.locator("canvas").screenshot() != grey

        page.keyboard.press("m")
        page.click("#trial-goal-1 .replay")
        until(page, "replaying")
        assert until(page, "!replaying") == pytest.approx([4, 0, 20], abs=0.2)
        plan(6)
        until(page, "Math.abs(z - 28) < 0.2 && grounded")  # Still in the same room, which has moved.


def test_a_mesh_with_no_spawn_is_walked_in_its_own_unit_and_its_findings_can_be_gone_to(playing, page):
    parts = {"floor": box((0, 20), (-1, 0), (0, 20)), "tower": box((12, 18), (0, 9), (12, 18))}
    path = write_obj(Path("level.obj"), {name: 100 * each for name, each in parts.items()})

    with playing("--level", str(path), "--unit", "cm") as address:
        page.goto(address)
        x, y, z = until(page, "grounded")
        assert 0 < x < 20 and 0 < z < 20 and abs(y) < 0.05
        assert "no spawn" in page.inner_text("#notice")

        page.keyboard.press("m")
        page.click("#trial-finding-1 .trial")
        page.wait_for_selector("#caption")
        x, y, z = until(page, "grounded")
        ahead_x, _, ahead_z = page.evaluate("() => gymgen.forward")

        assert abs(y) < 0.05 and not (12 < x < 18 and 12 < z < 18)
        assert any(12 < x + ahead_x * far < 18 and 12 < z + ahead_z * far < 18 for far in range(12)), (
            "it faces the tower"
        )
        assert "cannot be reached" in page.inner_text("#caption") and green_pixels(page) > 100
        page.click("#dismiss")
        page.wait_for_selector("#caption", state="hidden")
        assert green_pixels(page) == 0


def green_pixels(page):
    """Returns how many pixels of the picture itself have the colour in which a move is drawn."""
    image = Image.open(io.BytesIO(page.screenshot(mask=[page.locator("#about")])))
    return (np.array(image.convert("RGB")) == (0, 255, 102)).all(axis=2).sum()


def test_reloading_keeps_the_place_the_view_and_the_caption(game):
    choose(game, "door_comfortable", "trial")
    game.keyboard.down("ArrowLeft")
    game.wait_for_function("() => gymgen.forward[0] > 0.3")
    game.keyboard.up("ArrowLeft")
    game.keyboard.press("m")
    game.wait_for_selector("#menu")
    before = game.evaluate("() => [...gymgen.feet, ...gymgen.forward]")
    game.reload()
    until(game, "grounded")

    assert game.evaluate("() => [...gymgen.feet, ...gymgen.forward]") == pytest.approx(before, abs=0.03)
    assert "door: comfortable" in game.inner_text("#caption")


def test_a_broken_plan_says_so_until_it_is_mended_and_a_rebuild_shows_and_the_tint_has_a_key(playing, page):
    def plan(*short_cut):
        rooms = {"a": open_room(0, 0), "b": open_room(0, 5, goal=True), **dict(short_cut)}
        return plan_file(rooms, [link("a", "b", "jumps", tier="challenging")])

    with playing("--level", plan(("side", open_room(2, 0, 1, 7)))) as address:
        page.goto(address)
        assert "b is comfortable, and its links say challenging" in page.wait_for_selector("#problems").inner_text()
        page.keyboard.press("t")
        assert page.wait_for_selector("#key").inner_text().split() == list(TIERS)

        plan()
        page.wait_for_selector("#rebuilding")
        page.wait_for_selector("#problems", state="hidden")
        page.wait_for_selector("#rebuilding", state="hidden")
