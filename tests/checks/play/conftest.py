import contextlib
import shutil
import subprocess
import sys
from pathlib import Path

import pytest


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
    """Small, since it is drawn without a GPU. The test fails if the console shows an error."""
    errors = []
    with contextlib.closing(browser.new_page(viewport={"width": 480, "height": 320})) as page:
        page.set_default_timeout(60_000)
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        page.on("pageerror", lambda error: errors.append(str(error)))
        yield page
    assert errors == []


@pytest.fixture
def address():
    """That of `gymgen play`, on the profile in mine.toml."""
    pytest.importorskip("rapier3d", reason="Rapier has no build for this platform")
    Path("mine.toml").write_text('extends = "hero"\nname = "<b>Ann</b>"', "utf-8")
    command = [sys.executable, "-m", "gymgen", "play", "--profile", "mine.toml", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().split()[-1]
        finally:
            process.kill()
        assert "Traceback" not in process.stderr.read()
