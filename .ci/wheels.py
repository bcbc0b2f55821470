"""Fails unless every dependency that a machine would install has a wheel for it, so that none needs a compiler."""

import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

from packaging.requirements import Requirement

# sys_platform, platform_machine, and the wheel tags that such a machine takes.
MACHINES = (
    ("win32", "AMD64", ["win_amd64"]),
    ("win32", "ARM64", ["win_arm64"]),
    ("darwin", "x86_64", ["macosx_13_0_x86_64"]),
    ("darwin", "arm64", ["macosx_14_0_arm64"]),
    ("linux", "aarch64", ["manylinux_2_28_aarch64", "manylinux2014_aarch64"]),
)
PYTHONS = ("3.11", "3.13")


def wanted(**environment):
    project = tomllib.loads((Path(__file__).parent.parent / "pyproject.toml").read_text("utf-8"))["project"]
    for requirement in map(Requirement, project["dependencies"]):
        if not requirement.marker or requirement.marker.evaluate(environment):
            yield f"{requirement.name}{requirement.specifier}"


with tempfile.TemporaryDirectory() as scratch:
    for system, machine, tags in MACHINES:
        for python in PYTHONS:
            names = wanted(sys_platform=system, platform_machine=machine, python_version=python)
            target = ["--python-version", python, *(f"--platform={tag}" for tag in tags)]
            download = [sys.executable, "-m", "pip", "download", "-qq", "-d", scratch, "--only-binary=:all:"]
            subprocess.run([*download, *target, *names], check=True)
            print(f"Python {python} on {system} {machine} installs from wheels.")
