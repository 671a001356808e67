"""What a release published still verifies, with the ratings that it had then."""

import pytest

from tests.release.releases import HERE, read_json
from tests.support import arena

REPORTS = sorted(HERE.glob("*/reports/*"))


@pytest.mark.parametrize("site", REPORTS, ids=lambda site: f"{site.parents[1].name}-{site.name}")
def test_a_published_report_verifies(site):
    """A pooled report has a seed for each of its tournaments."""
    hashes = [read_json(file)["seed_sha256"] for file in site.rglob("tournament.json")]
    announced = [word for seed_hash in hashes for word in ("--seed-hash", seed_hash)]
    matches = read_json(site / "ranking.json")["matches"]
    assert f"{matches} matches" in arena("verify", site, *announced).stdout
