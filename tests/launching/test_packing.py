"""However an honest author packed a bot, Arena finds it. A hostile archive is refused before it is written."""

import io
import os
import stat
import struct
import zipfile
import zlib

import pytest

from arena.build.environment import requirements_of
from arena.errors import InputError
from arena.intake import snapshot
from arena.intake.manifest import read_manifest
from arena.intake.snapshot import content_hash, copy_bot, packing_allowances
from arena.intake.source import parse_bot
from arena.settings.flags import Flags
from arena.settings.resolve import resolve
from arena.toml import read_toml

BOT = "from arena.sdk import run\nrun(Mine)\n"
HELPER = "import subprocess\nsubprocess.run(['true'])\n"
FILES = {"bot.py": BOT, "data/ż.txt": "weights"}


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def zipped(members, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def write(home, files):
    for name, content in files.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return home


def within(folder, files):
    return {f"{folder}{name}": content for name, content in files.items()}


def with_mode(name, mode):
    info = zipfile.ZipInfo(name)
    info.external_attr = mode << 16
    return info


def as_a_mac_zips(members):
    """Names are UTF-8 without the flag that says so, and their accents are separate characters."""
    stand_ins = {name.replace("ż", "z##"): content for name, content in members.items()}
    return zipped(stand_ins).replace(b"z##", "z\u0307".encode())


PACKINGS = {
    "a zip": {"e.zip": zipped(FILES)},
    "in capitals": {"E.ZIP": zipped(FILES)},
    "bzip2": {"e.zip": zipped(FILES, zipfile.ZIP_BZIP2)},
    "lzma": {"e.zip": zipped(FILES, zipfile.ZIP_LZMA)},
    "from a Mac": {"e.zip": as_a_mac_zips(within("e/", FILES) | {"__MACOSX/e/._bot.py": "\0", "e/.DS_Store": ""})},
    "from PowerShell": {"e.zip": zipped({f"e/{name}".replace("/", "\\"): text for name, text in FILES.items()})},
    "with an environment": {"e.zip": zipped(FILES | {"env/pyvenv.cfg": "", "env/x.py": "", "Thumbs.db": ""})},
    "wrapped twice": within("e/e-main/e/", FILES) | {"e/report.pdf": ""},
    "beside its tests": within("e/src/", FILES) | {"e/tests/test_it.py": ""},
    "a zip in a folder": {"e/final (2).zip": zipped(FILES), "e/notes.txt": ""},
    "a zip in a zip": {"e.zip": zipped({"inner.zip": zipped(FILES)})},
    "beside its own zip": within("e/final/", FILES) | {"e/final.zip": zipped(FILES)},
}


@pytest.mark.parametrize("packing", PACKINGS)
def test_every_packing_gives_the_same_copy(packing, tmp_path):
    plain = write(tmp_path / "plain", FILES)
    (entry,) = write(tmp_path / "entries", PACKINGS[packing]).iterdir()
    copy = copy_bot(entry, tmp_path / "copy")
    assert sorted(path.name for path in copy.rglob("*")) == ["bot.py", "data", "ż.txt"]
    assert content_hash(entry) == content_hash(copy) == content_hash(plain)
    assert packing_allowances(entry) and not packing_allowances(plain)


def test_a_copy_keeps_run_bits_links_empty_folders_and_a_bots_own_cache(tmp_path):
    start = with_mode("start", 0o100755)
    link = with_mode("latest", 0o120777)
    write(tmp_path, {"e.zip": zipped({"bot.py": BOT, start: "", link: "start", "out/": "", ".model_cache/w": "1"})})
    copy = copy_bot(tmp_path / "e.zip", tmp_path / "copy")
    assert (copy / "start").stat().st_mode & stat.S_IXUSR and os.readlink(copy / "latest") == "start"
    assert (copy / "out").is_dir() and (copy / ".model_cache" / "w").exists()


@pytest.mark.parametrize(
    ("files", "main"),
    [
        ({"main.py": BOT, "cards.py": ""}, "main.py"),
        ({"Bot.py": BOT, "old.py": BOT}, "Bot.py"),
        ({"agent.py": ""}, "agent.py"),
        ({"agent.py": BOT, "tools.py": HELPER}, "agent.py"),
        ({"bot.py": BOT, "main.py": BOT}, "bot.py"),
        ({"bot.py": "import other", "other.py": BOT}, "bot.py"),
        ({"bot.py": "class Mine: ...", "main.py": f"from bot import Mine\n{BOT}"}, "main.py"),
    ],
)
def test_an_evident_main_file_is_run(files, main, tmp_path):
    assert read_manifest(write(tmp_path, files)).run == ("python", main)


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"one.py": BOT, "two.py": BOT, "tools.py": ""}, r"e\.zip has several files .*: one.py, two.py;"),
        ({"v1/bot.py": BOT, "v2/bot.py": BOT}, r"e\.zip holds several bots: v1, v2;"),
        ({"notes.txt": ""}, r"e\.zip is not a bot's folder"),
        ({"bot.py": BOT, "../escaped": ""}, "outside the bot's folder"),
        ({"bot.py": BOT, "..\\escaped": ""}, "outside the bot's folder"),
        ({"bot.py": BOT, "/escaped": ""}, "outside the bot's folder"),
        ({"bot.py": BOT, with_mode("up", 0o120777): ".."}, "links to outside"),
        ({"bot.py": BOT, with_mode("up", 0o120777): "..", "up/escaped": ""}, "File exists"),
        ({"bot.py": BOT, "a/" * 70 + "b": ""}, "nested more than 64"),
        ({"a.zip": zipped({"b.zip": zipped({"c.zip": zipped({"d.zip": zipped(FILES)})})})}, "archives are nested"),
    ],
)
def test_an_ambiguous_or_hostile_archive_is_refused_with_the_cause(members, message, tmp_path):
    write(tmp_path, {"e.zip": zipped(members)})
    with pytest.raises(InputError, match=message):
        copy_bot(tmp_path / "e.zip", tmp_path / "copy")
    assert [path.name for path in tmp_path.iterdir()] == ["e.zip"]


@pytest.mark.parametrize(
    ("members", "message"),
    [({str(number): "" for number in range(11)}, "10 files"), ({"bot.py": bytes(2**21)}, "limit of 1 MiB")],
)
def test_the_limits_hold_before_anything_is_unpacked(members, message, tmp_path, monkeypatch):
    write(tmp_path, {"e.zip": zipped(members)})
    monkeypatch.setattr(snapshot, "MAX_FILES", 10)
    monkeypatch.delattr(zipfile.ZipFile, "open")
    with pytest.raises(InputError, match=message):
        copy_bot(tmp_path / "e.zip", tmp_path / "copy", max_bytes=2**20)


def test_a_cut_or_lying_archive_is_called_damaged(tmp_path):
    whole = zipped({"bot.py": bytes(100_000)})
    understated = whole.replace(struct.pack("<I", 100_000), struct.pack("<I", 10))
    for data in (whole[:-30], understated, b"Rar!"):
        write(tmp_path, {"e.zip": data})
        with pytest.raises(InputError, match="damaged, or is not a zip"):
            content_hash(tmp_path / "e.zip")


def test_senders_come_from_moodle_and_a_clash_costs_only_the_entries_in_it(tmp_path):
    entries = {
        "Ola Żak_123_assignsubmission_file/final.zip": zipped(FILES),
        "Ola Żak_123_assignsubmission_onlinetext/onlinetext.html": "",
        "Group 7_45_assignsubmission_file_final.zip": zipped(FILES),
        **within("fir/", FILES),
        "fir.zip": zipped({with_mode(f"fir/{name}", 0o100755): text for name, text in FILES.items()}),
        "Elm.py": BOT,
        "elm.zip": zipped(FILES),
        "Thumbs.db": "",
    }
    write(tmp_path / "entries", entries)
    bots = resolve(None, Flags(bots=["entries/*"], skip_broken=True)).bots
    assert [bot.sent_by[0].who if bot.sent_by else bot.name for bot in bots if not bot.refusal] == [
        "fir",
        "Group 7",
        "Ola Żak",
    ]
    assert [bot.name for bot in bots if "Elm.py and" in bot.refusal] == ["Elm", "elm (2)"]
    with pytest.raises(InputError, match="two bots are named 'elm'"):
        resolve(None, Flags(bots=["entries/*"]))


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("my bots/an.py", "no file or folder .*; did you mean 'my bots/ann.py'"),
        ("my bot/ann.py", "no file or folder"),
        ("my bot/*", "finds no"),
        ("test bots/bob.py", "no file or folder"),
        ("test bot", "did you mean 'test bots'"),
    ],
)
def test_a_mistyped_path_with_a_space_is_not_taken_for_a_command(typed, message, tmp_path):
    write(tmp_path, {"my bots/ann.py": BOT, "test bots/ann.py": BOT})
    with pytest.raises(InputError, match=message):
        parse_bot(typed)
    assert parse_bot("sh start.sh")[0].kind == "command"


def test_text_in_a_toml_file_is_never_rewritten(tmp_path):
    script = "x = True\nprint(x)\n"
    write(tmp_path, {"a.toml": f"on = True\nbuild = '''\n{script}'''\nrun = \"\"\"\n{script}\"\"\"\noff=FALSE"})
    assert read_toml(tmp_path / "a.toml") == {"on": True, "build": script, "run": script, "off": False}


@pytest.mark.parametrize(
    ("manifest", "listing"), [("Bot.TOML", "Requirements.txt"), ("bot.toml.txt", "requirements.txt.txt")]
)
def test_settings_files_are_found_as_windows_saves_them(manifest, listing, tmp_path):
    entry = tmp_path / "entry" / "wrapper"
    entry.mkdir(parents=True)
    (entry / manifest).write_text('run = "sh start"')
    (entry / listing).write_text("six")
    copy = copy_bot(entry.parent, tmp_path / "copy")
    assert read_manifest(copy).run == ("sh", "start")
    assert requirements_of(copy).lines == ["six"]


def test_a_name_in_winrars_unicode_path_field_is_read_under_every_python(tmp_path):
    old_code_page = "żółw/żółć.txt".encode("cp852")
    stand_in = "#" * len(old_code_page)
    field = struct.pack("<BL", 1, zlib.crc32(old_code_page)) + "żółw/żółć.txt".encode()
    member = zipfile.ZipInfo(stand_in)
    member.extra = struct.pack("<HH", 0x7075, len(field)) + field
    write(
        tmp_path, {"a.zip": zipped({member: "weights", "żółw/bot.py": BOT}).replace(stand_in.encode(), old_code_page)}
    )
    assert sorted(os.listdir(copy_bot(tmp_path / "a.zip", tmp_path / "copy"))) == ["bot.py", "żółć.txt"]


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA, 93], ids=str)
def test_garbled_contents_are_refused_whatever_packed_them(tmp_path, method):
    stored = bytearray(zipped({"bot.py": BOT}, zipfile.ZIP_STORED))
    struct.pack_into("<H", stored, stored.index(b"PK\x01\x02") + 10, method)  # 93 is Zstandard
    write(tmp_path, {"a.zip": bytes(stored)})
    with pytest.raises(InputError, match=r"a\.zip"):
        copy_bot(tmp_path / "a.zip", tmp_path / "copy")
