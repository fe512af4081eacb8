import collections
import ctypes
import gc
import os
import shutil

import pytest
from hypothesis import HealthCheck, settings

from pybridge import Prolog
from pybridge.engine.installation import cache_folder

import support
from support import ROOT
from support.browser import chromium

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.load_profile("seeded")

pytest_plugins = ["pytester"]


def pytest_addoption(parser):
    parser.addoption("--full", action="store_true", help="also run the slow tests, and all the cases of each sweep")


def pytest_configure(config):
    support.is_full_run = config.getoption("full")


def pytest_collection_finish():
    gc.freeze()  # the garbage collector would otherwise go through all the collected tests again and again


def pytest_collection_modifyitems(config, items):
    """Without --full, leave out the `slow` tests, and all but some of the cases of each `sweep`."""
    if support.is_full_run:
        return
    cases_seen, kept, left_out = collections.Counter(), [], []
    for item in items:
        sweep, function = item.get_closest_marker("sweep"), item.nodeid.partition("[")[0]
        is_passed_over = sweep and cases_seen[function] % sweep.kwargs.get("every", len(items))
        cases_seen[function] += 1
        (left_out if is_passed_over or item.get_closest_marker("slow") else kept).append(item)
    items[:] = kept
    config.hook.pytest_deselected(items=left_out)


@pytest.fixture
def session():
    with Prolog(timeout=60) as prolog:
        yield prolog


@pytest.fixture(scope="module")  # Playwright holds an event loop, which would be in other tests' way
def browser():
    with chromium() as opened:
        yield opened


@pytest.fixture
def page(browser):
    with browser.new_page() as opened:
        yield opened


@pytest.fixture
def installed_copy(tmp_path, monkeypatch):
    """A copy of the product that a test may change. Python finds it when started in that folder."""
    # Its compiled files would otherwise pile up in the user's cache.
    monkeypatch.setenv("PYSOLVE_CACHE_DIR", str(shutil.copytree(cache_folder(), tmp_path / "copied cache")))
    for folder in ("pybridge", "prolog"):
        shutil.copytree(ROOT / folder, tmp_path / "copy" / folder)
    return tmp_path / "copy"


@pytest.fixture
def full_disk(monkeypatch):
    """A `preexec_fn` under which no file can grow past a few bytes."""
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")  # Python would leave cut-off .pyc files in the package
    resource = pytest.importorskip("resource")
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20))


@pytest.fixture
def read_only():
    """Makes a folder read-only, and gives a `preexec_fn` under which that holds even for root."""
    folders = []

    def respect_permissions():
        if os.geteuid() == 0:
            drop_capability, override_permissions = 24, 1
            assert ctypes.CDLL(None).prctl(drop_capability, override_permissions, 0, 0, 0) == 0

    def protect(folder):
        folders.append(folder)
        folder.chmod(0o555)
        return respect_permissions

    yield protect
    for folder in folders:
        folder.chmod(0o755)
