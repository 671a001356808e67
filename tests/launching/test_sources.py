import pytest

from arena.errors import InputError
from arena.intake.packing import as_tar, as_zip, unpack_tar
from arena.intake.snapshot import content_hash, copy_bot
from arena.intake.source import parse_bot
from arena.process.logs import LOG_CAP, append_log


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine").mkdir()
    for name in ("mine/bot.py", "my bot.py", "a=b.py"):
        (tmp_path / name).write_text("pass")


@pytest.mark.parametrize(
    ("text", "name", "kind"),
    [
        ("Greedy", "greedy", "sample"),
        ("test bot=greedy", "test bot", "sample"),
        ("my bot.py", "my bot", "file"),
        ("a=b.py", "a=b", "file"),
        ("mine/", "mine", "folder"),
        ("v2=mine", "v2", "folder"),
        ("python mine/bot.py --level=3", "bot", "command"),
        ("deep=python mine/bot.py depth=3", "deep", "command"),
    ],
)
def test_every_form_of_bot_is_understood(text, name, kind):
    (source,) = parse_bot(text)
    assert (source.name, source.kind) == (name, kind)


@pytest.mark.parametrize(
    ("text", "message"), [("gredy", "did you mean 'greedy'"), ("gone.py", "no file"), ("a 'b", "quot")]
)
def test_a_wrong_bot_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        parse_bot(text)


def test_a_folders_hash_follows_its_source_and_survives_a_copy(tmp_path):
    mine = tmp_path / "mine"
    first = content_hash(mine)
    (mine / "__pycache__").mkdir()
    (mine / "__pycache__" / "bot.pyc").touch()
    assert content_hash(copy_bot(mine, tmp_path / "copy")) == content_hash(mine) == first
    (mine / "bot.py").chmod(0o755)
    assert content_hash(mine) != first


def test_a_packed_folder_keeps_its_links_and_run_bits(tmp_path):
    mine = tmp_path / "mine"
    (mine / "bot.py").chmod(0o755)
    (mine / "main.py").symlink_to("bot.py")
    unpack_tar(as_tar(mine), tmp_path / "copy")
    (tmp_path / "sent.zip").write_bytes(as_zip(mine))
    assert content_hash(tmp_path / "copy") == content_hash(tmp_path / "sent.zip") == content_hash(mine)


def test_a_link_out_of_a_bots_folder_is_refused(tmp_path):
    (tmp_path / "mine" / "rival").symlink_to("../my bot.py")
    with pytest.raises(InputError, match="links to outside"):
        copy_bot(tmp_path / "mine", tmp_path / "copy")


def test_a_log_is_capped_and_keeps_the_end(tmp_path):
    for number in range(100):
        append_log(tmp_path / "bot.log", f"{'ż' * 30_000} {number}\n")
        assert (tmp_path / "bot.log").stat().st_size <= LOG_CAP
    assert (tmp_path / "bot.log").read_text().endswith(" 99\n")


@pytest.mark.parametrize("file", ["My Bot - v2.py", "bot_1_2024_final.py"])
def test_a_lone_file_of_ones_own_is_not_taken_for_a_download(tmp_path, file):
    (tmp_path / file).write_text("")
    (source,) = parse_bot(str(tmp_path / file))
    assert (source.name, source.is_handed_in) == (file.removesuffix(".py"), False)
