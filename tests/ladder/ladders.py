"""Helpers for the tests of ladders."""

import io
import shutil
import zipfile
from contextlib import closing
from sqlite3 import connect

from arena.competition.kinds import open_ladder
from arena.course.invitations import invite
from arena.ladder.creating import create_ladder
from arena.ladder.uploads import arriving
from arena.settings.flags import Flags
from arena.settings.ladder import resolve_ladder
from arena.store.names import changing_names
from arena.store.schema import Upload
from arena.store.versions import current_versions
from tests.support import require

BOT = """
from arena.sdk import Bot, run

class Mine(Bot):
    def choose(self, view):
        return {choice}

run(Mine)
"""


def bot_text(choice="view.legal[0]", before="", remark=""):
    return f"# {remark}\n{before}\n{BOT.format(choice=choice)}"


def bot_file(folder, name, **options):
    path = folder / f"{name}.py"
    path.write_text(bot_text(**options))
    return path


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return packed.getvalue()


def new_ladder(folder, *, sandbox=True, seats=2, matches_each=8, switches=("deal_limit=2",), **terms):
    """Its matches are short. The time for a move is long, since tests share the machine."""
    if sandbox:
        require(shutil.which("bwrap"), "bubblewrap")
    flags = Flags(sandbox=sandbox, seats=seats, switches=switches, move_time="10s")
    create_ladder(resolve_ladder(None, flags, {"matches_each": matches_each, **terms}), folder)
    return folder


def tokens_for(folder, *names):
    with open_ladder(folder) as ladder:
        return {each.name: each.token for each in invite(ladder, names)}


def send(folder, name, data, sent_as="bot.py"):
    """Queues an upload as the server does, and returns its id."""
    with open_ladder(folder) as ladder:
        with changing_names(ladder.store) as stored:
            stored.author(name).is_invited = True
        with arriving(ladder, name, sent_as) as arrival:
            arrival.write(data.encode() if isinstance(data, str) else data)
            return arrival.finish().id


def upload(folder, upload_id):
    with open_ladder(folder) as ladder, ladder.store.reading() as session:
        return session.get_one(Upload, upload_id)


def playing(folder):
    """By name, the number of its current version."""
    with open_ladder(folder) as ladder:
        return {version.name: version.number for version in current_versions(ladder.store)}


def rows(folder, query):
    with closing(connect(folder / "tournament.db", timeout=30)) as database:
        return database.execute(query).fetchall()
