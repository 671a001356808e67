"""A bot in a seat, from its build to the end of its match."""

import asyncio

from arena.errors import ArenaError
from arena.game.record import FaultKind
from arena.game.view import DealResult, MatchResult
from arena.lobby.house_bots import BOT_LIMITS, HouseBots
from arena.progress import Report, TableBotFailed
from arena.referee.links.host import BotHost
from arena.referee.links.link import Unavailable
from arena.referee.links.observer import BotObserver
from arena.referee.play import Failure, Question
from arena.referee.players.bot_player import BotPlayer
from arena.referee.session import Session


class HousePlayer(BotObserver):
    """It tells the host of failures, who may be the bot's author. Guests never see what a bot printed."""

    hears_deals = True
    skips_forced_moves = False

    def __init__(self, bot: str, *, name: str, table: str, bots: HouseBots, host: BotHost, report: Report) -> None:
        self.missed_vote_in = 0  # the number of a deal
        self._name = name
        self._table = table
        self._report = report
        self._player: BotPlayer | None = None
        self._is_built = asyncio.Event()
        self._asking: set[asyncio.Task[None]] = set()
        self.serving = asyncio.create_task(self._serve(bot, bots, host))

    async def _serve(self, bot: str, bots: HouseBots, host: BotHost) -> None:
        try:
            session = Session(host, await asyncio.to_thread(bots.program, bot), BOT_LIMITS, observer=self)
            self._player = session.player
        except (ArenaError, OSError) as error:
            self._tell_the_host("could not be built", output=str(error))
            return
        finally:
            self._is_built.set()
        try:
            await session.player.serve(eager=True)
        finally:
            await session.link.close(wait_s=0, find_strays=True)

    def ask(self, question: Question) -> None:
        asking = asyncio.create_task(self._ask_once_built(question))
        self._asking.add(asking)
        asking.add_done_callback(self._asking.discard)

    async def _ask_once_built(self, question: Question) -> None:
        await self._is_built.wait()
        if self._player:
            self._player.ask(question)
        elif not self.serving.cancelled():
            question.asker.failed(question, Failure(FaultKind.WITHDRAWN, "could not be built"))

    def tell(self, match_id: int, result: DealResult | MatchResult) -> None:
        if self._player and (self._player.hears_deals or isinstance(result, MatchResult)):
            self._player.tell(match_id, result)

    def bot_failed(self, failure: Failure, question: Question | None) -> None:
        if question and question.is_vote:
            self.missed_vote_in = question.view.deal
        self._tell_the_host(failure.detail, output=failure.output)

    def bot_withdrawn(self, error: Unavailable) -> None:
        self._tell_the_host(error.reason, output=error.output)

    def _tell_the_host(self, detail: str, *, output: str) -> None:
        self._report(TableBotFailed(table=self._table, bot=self._name, detail=detail, output=output))
