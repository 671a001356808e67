"""The organiser withdraws a bot, also while a run holds the tournament's lock.

Only the lock's holder may write. So the wish is left as a file in the tournament's folder, for the run to carry out.
"""

import time
from collections.abc import Iterator
from contextlib import suppress

from arena.competition.kinds import open_tournament
from arena.competition.opening import writable
from arena.competition.stored import Stored
from arena.errors import InputError
from arena.store.folder import Folder, Locked
from arena.store.states import Withdrawal
from arena.system.files import write_whole
from arena.text import file_name

_ON_A_LADDER = "; use `arena ladder withdraw`"
_POLL_S = 0.1
_PATIENCE_S = 10.0


def withdraw(folder: Folder, name: str) -> bool:
    """Returns False if a run has yet to see the request, as while it builds the bots. It will before it plays on."""
    with open_tournament(folder, if_a_ladder=_ON_A_LADDER) as tournament:
        name = tournament.spelling_of(name)
        if tournament.state() == "finished":
            raise InputError(
                f"{folder} is finished, so {name} has no match left to forfeit; "
                "to leave its matches out, use: arena ranking --exclude NAME"
            )
    request = folder.withdrawals / file_name(name)
    write_whole(request, name.encode())
    give_up_at = time.monotonic() + _PATIENCE_S
    while request.exists():
        if not folder.running():
            with (
                suppress(Locked),
                writable(folder, if_a_ladder=_ON_A_LADDER) as tournament,
            ):  # a run may begin at this very moment
                for requested in take_requests(tournament):
                    tournament.withdraw(requested, Withdrawal.BY_THE_ORGANISER)
        elif time.monotonic() > give_up_at:
            return False
        time.sleep(_POLL_S)
    return True


def take_requests(tournament: Stored) -> Iterator[str]:
    """The bots to withdraw. A request is removed only when the caller has dealt with it, so a kill loses none."""
    if not tournament.folder.withdrawals.is_dir():
        return
    for name in tournament.store.field:
        request = tournament.folder.withdrawals / file_name(name)
        if request.exists():
            yield name
            request.unlink()
