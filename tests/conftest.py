import shutil
import subprocess

import pytest

from arena.system.current import SYSTEM
from arena.system.files import cache_folder
from tests.support import ROOT, arena

# The other tests use what only Linux has, such as the sandbox and /proc.
FOR_EVERY_SYSTEM = ("game", "pairing", "protocol", "ranking", "systems")


def pytest_ignore_collect(collection_path):
    is_a_suite = collection_path.parent == ROOT / "tests"
    return (SYSTEM.name != "Linux" and is_a_suite and collection_path.name not in FOR_EVERY_SYSTEM) or None


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "demo" in item.fixturenames:  # one worker takes all these tests, so that the demo is played once
            item.add_marker(pytest.mark.xdist_group("demo"))
        is_slow = {"browser", "search"} & set(item.fixturenames)  # each takes seconds
        is_a_repeat = SYSTEM.name == "Linux" and item.path.parent.name == "systems"  # other tests try the same here
        if (is_slow or is_a_repeat) and not item.get_closest_marker("quick"):
            item.add_marker(pytest.mark.long)


def share_the_compiled_engine():
    """Among workers and runs. Its place follows from its source, so a stale one is never used."""
    shared = ROOT / "build" / "engine"
    shared.mkdir(parents=True, exist_ok=True)
    cache_folder().mkdir(parents=True)
    (cache_folder() / "engine").symlink_to(shared)


@pytest.fixture(scope="session", autouse=True)
def offline(tmp_path_factory):
    """Builds use only what is already on this machine, and Arena's cache is the tests' own."""
    with pytest.MonkeyPatch.context() as patch:
        if shutil.which("go"):  # Go's cache would follow XDG_CACHE_HOME
            patch.setenv("GOCACHE", subprocess.check_output(["go", "env", "GOCACHE"], text=True).strip())
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        if SYSTEM.name == "Linux":
            share_the_compiled_engine()
        patch.setenv("CARGO_NET_OFFLINE", "true")
        for name, value in {"GOPROXY": "off", "npm_config_offline": "true", "PIP_NO_INDEX": "1"}.items():
            patch.setenv(name, value)
        yield


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """A finished round of the five sample bots. Tests must not change it."""
    home = tmp_path_factory.mktemp("demo")
    done = arena("tournament", "run", "--rounds", 1, "--seed", "the demo's secret seed", cwd=home)
    (folder,) = (home / "results").iterdir()
    (home / "stdout").write_text(done.stdout)
    return folder
