"""What `arena ranking` prints for programs keeps its keys and columns. The values of ratings are not pinned."""

import json

import pytest

from tests.release.releases import csv_header, key_paths, lost, promised_to_programs, restore
from tests.support import arena

pytestmark = promised_to_programs()

OTHER_VIEWS = ("head-to-head", "seats", "style", "clock")


def check_view(folder, view, released):
    words = ["ranking", folder, "--view", view, "--format"]
    ranking = json.loads(arena(*words, "json").stdout)
    assert lost(released["keys"], key_paths(ranking)) == []

    header = csv_header(arena(*words, "csv").stdout)
    assert [column for column in header if column in released["header"]] == released["header"]


@pytest.mark.parametrize("view", ["ranking", *(pytest.param(view, marks=pytest.mark.long) for view in OTHER_VIEWS)])
def test_a_tournaments_ranking_keeps_its_keys_and_columns(release, expected, view, tmp_path):
    folder = restore(release / "contest", tmp_path / "old")
    check_view(folder, view, expected["rankings"][view])


@pytest.mark.long
@pytest.mark.parametrize("view", ["ranking", "versions"])
def test_a_ladders_ranking_keeps_its_keys_and_columns(release, expected, view, tmp_path):
    folder = restore(release / "ladder", tmp_path / "old")
    check_view(folder, view, expected["ladder"]["rankings"][view])
