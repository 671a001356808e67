"""The pages of one tournament. They get only what may be published: no seed, token, command or log."""

from collections.abc import Iterable, Iterator, Sequence, Set
from datetime import UTC, datetime
from functools import cached_property
from itertools import chain, islice
from typing import Any
from urllib.parse import urlencode

from arena.audit.published import published_files
from arena.competition.comparison import ComparisonResult, result_so_far
from arena.competition.stored import Stored
from arena.errors import InputError
from arena.game.notes import Note
from arena.game.played import Played
from arena.game.record import MatchRecord
from arena.ranking.formats import as_csv_file
from arena.ranking.standings import Standing, Standings
from arena.store.store import damage_note
from arena.web.rendering import render
from arena.web.results.charts import MOST_CHARTED
from arena.web.results.match_list import PAGE_SIZE, MatchFilter, MatchLine, line_of
from arena.web.results.replay import replay_data


def replay_page(
    record: MatchRecord,
    *,
    withheld: bool = False,
    notes: Sequence[Note] = (),
    review: dict[str, Any] | None = None,
    offers_reviews: bool = False,
    **values: Any,
) -> str:
    replay = None if withheld else replay_data(record, notes, review)
    return render("match", record=record, replay=replay, offers_reviews=offers_reviews, **values)


class Site:
    """Its pages all lie in one folder, so the links between them work served and from disk alike."""

    kind = "tournament"
    has_an_end = True
    has_versions = False
    remark = ""  # below its ranking

    def __init__(self, tournament: Stored, served: bool = True) -> None:
        self._tournament = tournament
        self._store = tournament.store
        self._served = served
        # What templates may read.
        self.name = tournament.name
        self.state: str = tournament.state()
        if not served and self.state != "finished":
            self.state = "unfinished"  # a file cannot know whether the run still goes on
        self.made = datetime.now(UTC)
        self.stored = tournament.store.count()
        self.planned = tournament.planned
        self.seconds_left = tournament.seconds_left() if served else None
        self.seed_hash = tournament.seed_hash
        self.verifiable = tournament.seed_published and not served
        # By name, the number of each bot's page.
        self.bots = {entrant.name: entrant.id + 1 for entrant in tournament.store.entrants if not entrant.skipped}
        self.parts: Sequence[object] = ()  # the tournaments of a pool
        self.tabs: dict[str, str] = {}  # by title, the pages that come before its ranking

    def page_of(self, bot: str) -> int:
        """`bot` is as the records or the standings name it."""
        return self.bots[bot]

    def version_of(self, bot: str) -> int:
        return 0

    def settles_in(self, name: str) -> float | None:
        return None

    def charted(self, rows: list[Standing]) -> list[Standing]:
        return [row for row in rows if not row.only_forfeited]

    # What the pages rest on. A pooled report has its own of each.

    @cached_property
    def _standings(self) -> Standings:
        return self._tournament.standings(complete=not self._served)

    def _summary(self) -> str:
        return self._tournament.describe(self._standings.matches)

    def comparison(self) -> ComparisonResult | None:
        return result_so_far(self._tournament)

    def _content_hash(self, name: str) -> str:
        return self._store.entrant(name).content_hash

    def _all_played(self) -> Iterator[Played]:
        return self._store.matches()

    def _damaged(self) -> set[str]:
        """Of the matches that have been read so far."""
        return self._store.damaged

    def _may_show(self, played: Played) -> bool:
        return self._tournament.may_show(played)

    def _entrants_for(self, wanted: MatchFilter) -> Sequence[str | None]:
        """None stands for everybody."""
        return [self._bot_name(wanted.bot) if wanted.bot else None]

    def replays(self, most: int) -> list[Played]:
        """The matches that get a page in a report: the first in schedule order."""
        return list(islice(filter(self._may_show, self._all_played()), most))

    def published_files(self) -> Iterator[tuple[str, Iterable[str]]]:
        return published_files(self._tournament)

    # The pages

    @property
    def _shared_values(self) -> dict[str, Any]:
        return {"site": self, "served": self._served, "root": "../../" if self._served else ""}

    def _bot_name(self, number: int) -> str:
        for name, page_number in self.bots.items():
            if page_number == number:
                return name
        raise InputError(f"there is no bot {number}")

    def front_page(self) -> str:
        raise InputError("a tournament takes no uploads")

    def ranking(self) -> str:
        return render(
            "ranking",
            standings=self._standings,
            leaves_some_out=any(row.left_out for row in self._standings.ranking),
            summary=self._summary(),
            comparison=self.comparison(),
            most_charted=MOST_CHARTED,
            **self._shared_values,
        )

    def ranking_csv(self) -> str:
        return as_csv_file(self._standings)

    def projector(self) -> str:
        comparison = self.comparison()
        return render("projector", standings=self._standings, comparison=comparison, **self._shared_values)

    def bot(self, number: int) -> str:
        name = self._bot_name(number)
        (row,) = [row for row in self._standings.ranking if row.name == name]
        content_hash = self._content_hash(name)
        return render("bot", row=row, standings=self._standings, content_hash=content_hash, **self._shared_values)

    def matches(self, wanted: MatchFilter, *, after: int | None, before: int | None) -> str:
        """One page of the list. `after` and `before` are numbers in the schedule."""
        entrants = self._entrants_for(wanted)

        def find(size: int, *, beyond: int | None, back: bool = False) -> list[Played]:
            of_each = (
                self._store.page(size, beyond=beyond, back=back, bot=one, result=wanted.result) for one in entrants
            )
            return sorted(chain(*of_each), key=lambda played: played.number, reverse=back)[:size]

        if before is None:
            page = find(PAGE_SIZE, beyond=after)
        else:
            page = list(reversed(find(PAGE_SIZE, beyond=before, back=True)))
        address = "matches.html?" + urlencode({key: value or "" for key, value in wanted._asdict().items()})
        earlier = later = None
        if page and find(1, beyond=page[0].number, back=True):
            earlier = f"{address}&before={page[0].number}"
        if page and find(1, beyond=page[-1].number):
            later = f"{address}&after={page[-1].number}"
        lines = [line_of(played.record, self.page_of, self.version_of, has_replay=True) for played in page]
        fitting = sum(self._store.count_fitting(bot=one, result=wanted.result) for one in entrants)
        total = self._store.count()  # read last, so that a run cannot make it the smaller of the two
        return self._match_page(lines, fitting=fitting, total=total, wanted=wanted, earlier=earlier, later=later)

    def all_matches(self, with_replays: Set[str]) -> str:
        """A report's list, which the browser filters. The matches whose ids are in `with_replays` get a link."""
        records = (played.record for played in self._all_played())
        lines = [
            line_of(record, self.page_of, self.version_of, has_replay=record.id in with_replays) for record in records
        ]
        return self._match_page(
            lines[:PAGE_SIZE],
            fitting=len(lines),
            total=len(lines),
            all_lines=lines,
            replays=len(with_replays),
            page_size=PAGE_SIZE,
        )

    def _match_page(self, lines: list[MatchLine], **values: Any) -> str:
        unfiltered = {"wanted": MatchFilter(), "earlier": None, "later": None}
        names = {number: name for name, number in self.bots.items()}
        damage = damage_note(self._damaged()) if self._damaged() else ""
        return render(
            "matches", lines=lines, names=names, damage=damage, **(unfiltered | values), **self._shared_values
        )

    def match(self, played: Played, notes: Sequence[Note] = (), review: dict[str, Any] | None = None) -> str:
        withheld = not self._may_show(played)
        return replay_page(played.record, withheld=withheld, notes=notes, review=review, **self._shared_values)
