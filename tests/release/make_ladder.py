"""Has a release run a small ladder, from its invitations to its final. It is a part of make_fixtures.py."""

import csv
import json

from tests.release.author import Author, bot_file, bot_zip
from tests.release.keeping import keep_tournament
from tests.release.releases import csv_header, csv_rows, key_paths
from tests.support import arena, serving

# Ranks and ratings are left out, because the way in which a ladder is rated may change.
GRADES_COLUMNS = ("name", "status", "version", "matches", "forfeits", "number", "group")


class LadderMaker:
    """Ala has two versions and a rejected upload, and Bartek has one version. Celina's upload waits for its check.

    Darek is withdrawn, and Żaneta sends nothing.
    """

    def __init__(self, work, out):
        self.work, self.out = work, out

    def arena(self, *words):
        return arena(*words, cwd=self.work).stdout

    def make(self):
        """Returns what the tests need to know."""
        self.arena("ladder", "create", "ladder", "ladder.toml")
        invitations = self.arena("ladder", "invite", "ladder", "--roster", "roster.csv")
        tokens = {row["name"]: row["token"] for row in csv.DictReader(invitations.splitlines())}
        with serving("ladder", "--no-play", cwd=self.work) as address:
            authors = {name: Author(address, token) for name, token in tokens.items()}
            sent = self.play(authors)
            self.arena("tournament", "run", "--from", "ladder", "--top", 3, "--rounds", 1, "--out", "final")
            # This one comes after the final, which does not start while an upload waits.
            sent.append(("Celina", authors["Celina"].upload("celina.zip", bot_zip("Celina's first"))))
            uploads = [{"name": name, "answer": authors[name].progress(upload["id"])} for name, upload in sent]
            (self.out / "download.zip").write_bytes(authors["Ala"].download())
        self.arena("tournament", "backup", "ladder", "--out", "backup")
        for name in ("ladder", "backup", "final"):
            keep_tournament(self.work / name, self.out / name)
        return {
            "tokens": tokens,
            "uploads": uploads,
            "grades": {name: self.grades(name) for name in ("ladder", "final")},
            "rankings": {view: self.ranking(view) for view in ("ranking", "versions")},
        }

    def play(self, authors):
        """Returns each upload, with the name that sent it."""
        first_uploads = [
            ("Ala", "ala.py", bot_file("Ala's first")),
            ("Bartek", "bartek.py", bot_file("Bartek's first")),
            ("Darek", "darek.py", bot_file("Darek's first")),
        ]
        later_uploads = [
            ("Ala", "ala.zip", bot_zip("Ala's second")),
            ("Ala", "broken.py", (self.work / "broken.py").read_bytes()),
        ]
        sent = []
        for uploads in (first_uploads, later_uploads):
            for name, file_name, content in uploads:
                sent.append((name, authors[name].upload(file_name, content)))
            self.arena("ladder", "run", "ladder", "--until-settled", "--jobs", 1)
        self.arena("ladder", "withdraw", "ladder", "Darek")
        return sent

    def grades(self, name):
        self.arena("export", name, "--all-bots", "--out", f"{name}-grades")
        rows = csv_rows(self.work / f"{name}-grades" / "grades.csv")
        kept_rows = [{column: row[column] for column in GRADES_COLUMNS} for row in rows]
        return {"header": list(rows[0]), "rows": kept_rows}

    def ranking(self, view):
        words = ["ranking", "ladder", "--view", view, "--format"]
        keys = key_paths(json.loads(self.arena(*words, "json")))
        return {"keys": sorted(keys), "header": csv_header(self.arena(*words, "csv"))}
