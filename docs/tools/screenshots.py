"""Take the docs' pictures of `play` and of an audit's report.

It needs Playwright and Chromium: python docs/tools/screenshots.py
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

IMAGES = Path(__file__).resolve().parent.parent / "images"
GYMGEN = [sys.executable, "-m", "gymgen"]
AUDIT = "audit gym/gym_collision.glb --profile hero --set jump_height=0.6 --against hero --to=15.5,0.5,42.4 --out audit"
# The page draws only when the server answers, so it stands still once it stops asking.
HOLD_AT_THE_TOP = """() => new Promise((done) => {
  const frame = requestAnimationFrame;
  window.requestAnimationFrame = (next) => (gymgen.feet[1] > 0.9 ? done() : frame(next));
})"""


def picture_play(browser: Browser) -> None:
    command = [*GYMGEN, "play", "--profile", "hero", "--no-browser", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            page = browser.new_page(viewport={"width": 1200, "height": 675})
            page.goto(server.stdout.readline().split()[-1])
            page.wait_for_function("() => window.gymgen?.grounded")
            page.keyboard.press("m")
            page.click("#trial-gap_challenging .replay")
            page.evaluate(HOLD_AT_THE_TOP)
            page.screenshot(path=IMAGES / "play.jpg", quality=82)
        finally:
            server.kill()


def picture_report(browser: Browser) -> None:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([*GYMGEN, "build", "--profile", "hero", "--out", "gym"], cwd=folder, check=True)
        subprocess.run([*GYMGEN, *AUDIT.split()], cwd=folder, check=False)  # It exits 1, since routes were lost.
        page = browser.new_page(viewport={"width": 1400, "height": 800})
        page.goto(Path(folder, "audit/report.html").as_uri())
        page.screenshot(path=IMAGES / "audit.png")


with sync_playwright() as driver:
    chromium = driver.chromium.launch(executable_path=shutil.which("chromium"), args=["--enable-unsafe-swiftshader"])
    picture_report(chromium)
    picture_play(chromium)
