"""Take the docs' picture of `gymgen play`. It needs Playwright and Chromium: python docs/tools/screenshots.py"""

import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

PICTURE = Path(__file__).resolve().parent.parent / "images" / "play.jpg"
PLAY = [sys.executable, "-m", "gymgen", "play", "--profile", "hero", "--no-browser", "--port", "0"]
# The page draws only when the server answers, so it stands still once it stops asking.
HOLD_AT_THE_TOP = """() => new Promise((done) => {
  const frame = requestAnimationFrame;
  window.requestAnimationFrame = (next) => (gymgen.feet[1] > 0.9 ? done() : frame(next));
})"""

with subprocess.Popen(PLAY, stdout=subprocess.PIPE, text=True) as server, sync_playwright() as driver:
    try:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=["--enable-unsafe-swiftshader"])
        page = browser.new_page(viewport={"width": 1200, "height": 675})
        page.goto(server.stdout.readline().split()[-1])
        page.wait_for_function("() => window.gymgen?.grounded")
        page.keyboard.press("m")
        page.click("#trial-gap_challenging .replay")
        page.evaluate(HOLD_AT_THE_TOP)
        page.screenshot(path=PICTURE, quality=82)
    finally:
        server.kill()
