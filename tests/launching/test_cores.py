import sys

import pytest

from arena.system import cores
from arena.system.current import SYSTEM
from arena.system.linux import processor_quota
from arena.system.pinning import claim_core


@pytest.mark.parametrize(
    ("membership", "files", "quota"),
    [
        ("0::/", {"cpu.max": "150000 100000"}, 1.5),
        ("0::/", {"cpu.max": "max 100000"}, None),
        ("0::/pod/box", {"pod/cpu.max": "200000 100000", "pod/box/cpu.max": "400000 100000"}, 2),
        ("3:cpu,cpuacct:/docker/1f", {"cpu/cpu.cfs_quota_us": "300000", "cpu/cpu.cfs_period_us": "100000"}, 3),
        ("3:cpu:/\n2:cpuset:/\n0::/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, None),
    ],
)
def test_a_containers_quota_is_read(tmp_path, membership, files, quota):
    tree = {"proc/self/cgroup": membership} | {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in tree.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    assert processor_quota(tmp_path) == quota


@pytest.mark.parametrize(("quota", "expected"), [(None, 8), (0.5, 1), (2.5, 2), (64, 8)])
def test_the_quota_limits_the_cores(monkeypatch, quota, expected):
    monkeypatch.setattr(SYSTEM, "usable_cores", lambda: list(range(8)))
    monkeypatch.setattr(SYSTEM, "processor_quota", lambda: quota)
    assert cores.cores() == expected


@pytest.mark.skipif(sys.platform != "linux", reason="only the sandbox claims cores")
def test_claims_spread_over_the_cores_and_end_with_their_holder(monkeypatch):
    monkeypatch.setattr("os.sched_getaffinity", lambda pid: {9001, 9002})  # no real referee claims these
    with claim_core() as first, claim_core() as second, claim_core() as third:
        assert (first, second, third) == (9001, 9002, 9001)
    with claim_core() as again:
        assert again == 9001
