import os

import pytest
from support import built

import gymgen


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """CI installs every tool, so there a skip means that a test has silently stopped running.

    One whose reason starts with "platform:" is for Linux or for Windows alone, and CI runs it on the other.
    """
    report = yield
    if report.skipped and os.environ.get("GYMGEN_NO_SKIPS") and "platform:" not in str(report.longrepr):
        report.outcome, report.longrepr = "failed", f"skipped where no skip is allowed: {report.longrepr}"
    return report


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def hero_folder(tmp_path_factory):
    """Shared, so a test that changes it must copy it first."""
    folder = tmp_path_factory.mktemp("hero")
    gymgen.write(built("hero"), folder, formats=("glb", "gltf", "obj"))
    return folder
