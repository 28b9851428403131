import os
import sysconfig
from pathlib import Path

import lab as jupyterlab
import pytest
from hypothesis import settings

from nlpcourse._fast import compiled

SLOWEST_FIRST = ["lectures", "homework", "grading", "widgets"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# nbgrader runs alembic from PATH, and the environment need not be active.
os.environ["PATH"] = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]


@pytest.fixture(scope="session")
def root():
    return Path(__file__).parent.parent


@pytest.fixture(params=[0, 10**12], ids=["compiled", "plain"])
def either_kernel(request, monkeypatch):
    monkeypatch.setattr(compiled, "WORTH_COMPILING", request.param)


@pytest.fixture(scope="session")
def chromium():
    with jupyterlab.browser() as browser:
        yield browser


@pytest.fixture(scope="session")
def lab(chromium, tmp_path_factory):
    """JupyterLab as `nlpcourse lab` opens it. One kernel serves all the widget tests."""
    with jupyterlab.open_lab(chromium, tmp_path_factory.mktemp("lab")) as opened:
        yield opened


def _turn(item):
    if "site" in item.fixturenames:  # it reuses the runs of all the lectures
        return len(SLOWEST_FIRST)
    folder = item.path.parent.name
    return SLOWEST_FIRST.index(folder) if folder in SLOWEST_FIRST else len(SLOWEST_FIRST) + 1


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A worker takes a file at a time, or a group that a test names. The slowest go first."""
    items.sort(key=_turn)
    for item in items:
        if not item.get_closest_marker("xdist_group"):
            item.add_marker(pytest.mark.xdist_group(f"{item.path.parent.name}-{item.path.stem}"))
        if "chromium" in item.fixturenames:
            item.add_marker(pytest.mark.browser)
