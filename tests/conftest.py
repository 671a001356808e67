import pytest

from tests.support import arena


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """A finished round of the five sample bots. Tests must not change it."""
    home = tmp_path_factory.mktemp("demo")
    done = arena("tournament", "run", "--rounds", 1, "--seed", "the demo's secret seed", cwd=home)
    (folder,) = (home / "results").iterdir()
    (home / "stdout").write_text(done.stdout)
    return folder
