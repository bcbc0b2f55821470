import contextlib
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture
def playing():
    """Runs `gymgen play` on the profile in mine.toml, and gives its address."""
    pytest.importorskip("rapier3d", reason="Rapier has no build for this platform")
    Path("mine.toml").write_text('extends = "hero"\nname = "<b>Ann</b>"', "utf-8")

    @contextlib.contextmanager
    def run(*options):
        command = [sys.executable, "-m", "gymgen", "play", "--profile", "mine.toml", "--no-browser", "--port", "0"]
        with subprocess.Popen(
            [*command, *options], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
        ) as process:
            try:
                yield process.stdout.readline().split()[-1]
            finally:
                process.kill()
            assert "Traceback" not in process.stderr.read()

    return run
