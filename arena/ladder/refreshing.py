"""The process that refreshes a running ladder's ranking. `arena.ladder.refresher` starts it.

It takes an order from each line of its input, and ends when that closes, as it does however the run ends.
After each refresh it prints the processor time that this took, in seconds.
"""

import os
import sys
import threading
import time
from enum import StrEnum
from pathlib import Path

from arena.competition.tournament import Tournament
from arena.errors import ArenaError
from arena.ranking.pause import Pause, ShortTurns, no_pause
from arena.ranking.standings import Standings
from arena.store.folder import Folder, write_whole


class Order(StrEnum):
    REFRESH = "refresh"
    HURRY = "hurry"
    GIVE_WAY = "give way"


def write_ranking(tournament: Tournament, pause: Pause = no_pause) -> Standings:
    standings = tournament.refresh_standings(pause=pause)
    write_whole(tournament.folder.ranking, tournament.markdown(standings).encode())
    return standings


def _take_orders(wanted: threading.Semaphore, turns: ShortTurns) -> None:
    for line in sys.stdin:
        order = Order(line.strip())
        if order is Order.REFRESH:
            wanted.release()
        else:
            turns.in_a_hurry = order is Order.HURRY
    os._exit(0)


def _serve(folder: Folder, wanted: threading.Semaphore, turns: ShortTurns) -> None:
    for draft in folder.figures.glob(".*.draft"):  # left by a refresh that was killed
        draft.unlink(missing_ok=True)
    while wanted.acquire():
        began = time.process_time()
        with Tournament.read(folder) as tournament:
            write_ranking(tournament, pause=turns)
        print(time.process_time() - began, flush=True)


def main() -> None:
    wanted = threading.Semaphore(0)
    turns = ShortTurns()
    threading.Thread(target=_take_orders, args=(wanted, turns), daemon=True).start()
    try:
        _serve(Folder(Path(sys.argv[1])), wanted, turns)
    except (ArenaError, OSError, MemoryError) as error:
        print(f"{type(error).__name__}: {error}", flush=True)
        os._exit(1)  # an orderly exit would wait for the thread that reads the input


if __name__ == "__main__":
    main()
