import contextlib
import os
import shlex
import shutil
import signal

import pytest
from support import built, tool

import gymgen


def pytest_configure():
    """A shell starts a background job with Ctrl+C ignored, and the commands that tests interrupt would inherit that."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """CI installs every tool, so there a skip means that a test has silently stopped running.

    One whose reason starts with "platform:" is for Linux or for Windows alone, and CI runs it on the other.
    """
    report = yield
    if report.skipped and os.environ.get("GYMGEN_NO_SKIPS") and "platform:" not in str(report.longrepr):
        report.outcome, report.longrepr = "failed", f"skipped where no skip is allowed: {report.longrepr}"
    return report


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Marks as slow each test that opens a browser, and every case of a sweep but its first."""
    sweeps_begun = set()
    for item in items:
        is_later_case = item.get_closest_marker("sweep") and (item.path, item.originalname) in sweeps_begun
        sweeps_begun.add((item.path, item.originalname))
        if is_later_case or "browser" in item.fixturenames:
            item.add_marker(pytest.mark.slow)


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def hero_folder(tmp_path_factory):
    """Shared, so a test that changes it must copy it first."""
    folder = tmp_path_factory.mktemp("hero")
    gymgen.write(built("hero"), folder, formats=("glb", "gltf", "obj"))
    return folder


@pytest.fixture
def godot_program(tmp_path, monkeypatch):
    """Makes the Godot that CI installs the one that gymgen finds, with its settings in the test's own folder."""
    runner = tool("forky/tree/usr/bin/godot", "Godot 4").parents[3] / "run"
    program = tmp_path / "godot"
    program.write_text(f'#!/bin/sh\nexec {shlex.quote(str(runner))} usr/bin/godot "$@"\n', "utf-8")
    program.chmod(0o755)
    monkeypatch.setenv("GODOT", str(program))
    for name in ("XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(tmp_path / "home"))


@pytest.fixture(scope="session")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or pytest.skip("Chromium is not installed")
    playwright = pytest.importorskip("playwright.sync_api", reason="Playwright has no build for this platform")
    flags = [
        "--disable-quic",
        "--disable-background-networking",
        "--use-angle=swiftshader",
        "--enable-unsafe-swiftshader",
    ]
    with (
        playwright.sync_playwright() as driver,
        contextlib.closing(driver.chromium.launch(executable_path=chromium, args=flags)) as running,
    ):
        yield running


@pytest.fixture
def page(browser):
    """Small, since it is drawn without a GPU. The test fails if the console shows an error, but for a lost server."""
    errors = []
    with contextlib.closing(browser.new_page(viewport={"width": 480, "height": 320})) as page:
        page.set_default_timeout(60_000)
        page.on(
            "console", lambda each: each.type == "error" and "WebSocket" not in each.text and errors.append(each.text)
        )
        page.on("pageerror", lambda error: errors.append(str(error)))
        yield page
    assert errors == []
