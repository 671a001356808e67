import pytest


@pytest.fixture
def home(tmp_path):
    """A folder as students have them."""
    folder = tmp_path / "Łukasz Żółć" / "мои боты"
    folder.mkdir(parents=True)
    return folder
