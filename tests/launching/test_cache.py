import itertools
import os
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from arena.build.cache import Caching, Holds, cached, place_for
from arena.build.prepare import prepare
from arena.build.steps import BuildError
from arena.errors import InputError
from arena.intake.source import parse_one_bot
from arena.sandbox.sandbox import Sandbox
from arena.system.files import cache_folder
from tests.support import require, write_files

# `cat` stands in for the compiler. Like many a Makefile, this one does not mention the header.
PROJECT = {
    "bot.toml": 'build = "make"\nrun = "./bot"',
    "Makefile": "bot: a.o b.o\n\tcat a.o b.o > bot\n"
    "%.o: %.cc\n\techo $< >> $(LOG)\n\t! grep -Hn oops $<\n\tcat $< *.h > $@\n",
    "a.cc": '#include "a.h"\n',
    "a.h": "",
    "b.cc": "",
}


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture
def build(tmp_path):
    """Writes these files into the bot, prepares it in a new workshop, and returns its folder."""
    numbers = itertools.count()

    def build(files, sandbox=None, **caching):
        source = parse_one_bot(str(write_files(tmp_path / "mine", files)))
        return Path(prepare(source, tmp_path / f"workshop{next(numbers)}", sandbox, Caching(**caching)).directory)

    return build


@pytest.fixture
def compiled(build, tmp_path, monkeypatch):
    """Builds as an author's check does, and returns the files that were compiled."""
    require(shutil.which("make"), "make")
    log = tmp_path / "log"
    monkeypatch.setenv("LOG", str(log))

    def compiled(files):
        log.write_text("")
        build(files, draft_of="mine")
        return log.read_text().split()

    assert compiled(PROJECT) == ["a.cc", "b.cc"]
    return compiled


STAMPED = {"bot.py": "", "bot.toml": 'build = "od -N8 /dev/urandom >> stamp"'}


def stamp(folder):
    return (folder / "stamp").read_text()


def test_an_unchanged_bot_is_built_once_and_what_it_writes_is_not_kept(build):
    first = build(STAMPED)
    (first / "learned").touch()
    second = build({})
    assert stamp(second) == stamp(first)
    assert not (second / "learned").exists()
    assert stamp(first) not in stamp(build({"bot.py": "# edited"}))


def test_a_sandboxed_build_is_reused_only_for_the_same_files_and_conditions(build):
    require(shutil.which("bwrap"), "bubblewrap")
    first = stamp(build(STAMPED, Sandbox()))
    assert stamp(build({}, Sandbox(hidden=("/another/tournament",)))) == first
    assert first not in stamp(build({}))
    assert first not in stamp(build({}, Sandbox(build_network=False)))
    assert first not in stamp(build({"a.cc": ""}, Sandbox(), draft_of="mine"))


def test_a_sandboxed_build_sees_no_other_in_the_cache(build):
    require(shutil.which("bwrap"), "bubblewrap")
    build(STAMPED, Sandbox())
    built = build({"bot.toml": 'build = "ls .. > stamp"'}, Sandbox())
    assert stamp(built).split() == [built.name]


def test_only_what_was_edited_is_compiled_again(compiled):
    assert compiled({}) == []
    assert compiled({"b.cc": "// edited"}) == ["b.cc"]
    assert compiled({"a.h": "// edited"}) == ["a.cc"]
    with pytest.raises(BuildError, match=r"b\.cc:1:oops"):
        compiled({"b.cc": "oops"})
    assert compiled({"b.cc": "// mended"}) == ["b.cc"]


def test_a_leftover_does_not_stand_in_for_a_deleted_file(compiled, tmp_path):
    (tmp_path / "mine" / "b.cc").unlink()
    with pytest.raises(BuildError, match="No rule to make"):
        compiled({})


def test_a_leftover_does_not_stand_in_for_a_deleted_rule(compiled):
    with pytest.raises(BuildError, match="No rule to make"):
        compiled({"Makefile": "bot: a.o b.o\n\tcat a.o b.o > bot\nb.o: b.missing\n"})


def test_a_build_that_works_only_once_starts_afresh(build):
    build({"bot.toml": 'build = "mkdir out && cp a.cc out/bot"\nrun = "out/bot"', "a.cc": "1"}, draft_of="mine")
    assert (build({"a.cc": "2"}, draft_of="mine") / "out" / "bot").read_text() == "2"


def use(name, holds):
    item = place_for("builds", name)
    with cached(item, holds) as needed:
        if needed:
            item.mkdir()
            (item / "big").write_bytes(os.urandom(900_000))
    return item


def test_the_oldest_item_that_nobody_holds_is_evicted(monkeypatch):
    monkeypatch.setenv("ARENA_CACHE_MB", "3")
    with closing(Holds()) as running:
        items = {"held": use("held", running)}
        for name in ("used again", "oldest", "used again", "new"):
            with closing(Holds()) as holds:
                items[name] = use(name, holds)
    assert [name for name, item in items.items() if not item.exists()] == ["oldest"]
    assert not list(cache_folder().rglob(f"{items['oldest'].name}*"))


def test_a_limit_that_is_no_number_is_refused(monkeypatch):
    monkeypatch.setenv("ARENA_CACHE_MB", "lots")
    with closing(Holds()) as holds, pytest.raises(InputError, match="ARENA_CACHE_MB must be a whole number"):
        use("any", holds)
