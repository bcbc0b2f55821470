"""Ctrl+C, and a stdout that takes no more."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

GYMGEN = [sys.executable, "-c", "from gymgen.cli import program; program()"]  # As the installed command starts.
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="platform: it needs POSIX signals or devices")


@posix_only
@pytest.mark.slow
def test_ctrl_c_stops_verify_even_inside_a_library_that_swallows_it(hero_folder):
    pytest.importorskip("rapier3d", reason="Rapier has no build for this platform")
    code = """
import signal, sys
def hook(event, args):
    if event == "import" and args[0] == "scipy":
        try:
            signal.raise_signal(signal.SIGINT)
        except BaseException:
            pass
sys.addaudithook(hook)
from gymgen.cli import main
main()
"""
    done = subprocess.run([sys.executable, "-c", code, "verify", hero_folder], capture_output=True, text=True)

    assert (done.returncode, done.stdout, done.stderr.strip()) == (130, "", "Stopped.")


@posix_only
def test_ctrl_c_ends_any_other_command_with_130():
    code = f"""
import signal, sys
sys.addaudithook(lambda event, args: event == "os.rename" and signal.raise_signal({signal.SIGINT}))
from gymgen.cli import main
main()
"""
    done = subprocess.run([sys.executable, "-c", code, "init", "mine"], capture_output=True, text=True)

    assert (done.returncode, done.stderr.strip()) == (130, "Stopped.")


@pytest.mark.skipif(sys.platform != "linux", reason="platform: only Linux has /dev/full")
@pytest.mark.parametrize("arguments", [["--help"], ["build", "--help"], ["metrics", "-p", "hero", "--json"]], ids=str)
def test_a_full_stdout_is_reported_without_a_traceback(arguments):
    with Path("/dev/full").open("wb") as full:
        done = subprocess.run([*GYMGEN, *arguments], stdout=full, stderr=subprocess.PIPE, text=True)

    assert done.returncode == 2
    assert done.stderr.startswith("stdout: cannot be written") and done.stderr.count("\n") == 2


@posix_only
def test_a_reader_that_has_gone_is_not_a_failed_check():
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*GYMGEN, "metrics", "-p", "hero"], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)

    assert (done.returncode, done.stderr) == (141, b"")
