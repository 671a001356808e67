import shutil

import pytest

from tests.release.releases import RELEASES, read_json
from tests.support import require


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    """The folder of one release's fixtures. Tests must not change it. `releases_with` narrows the choice."""
    return request.param


@pytest.fixture
def expected(release):
    return read_json(release / "expected.json")


@pytest.fixture
def inputs(release, tmp_path):
    """A copy of the bots and tournament files that were written for the release."""
    return shutil.copytree(release / "inputs", tmp_path / "inputs")


@pytest.fixture
def sandbox():
    require(shutil.which("bwrap"), "bubblewrap")
