"""Whether a bot can move the others by choosing when to forfeit, and whether meeting one that crashes does.

Each trial plays its matches once, in this process. Each tactic then cuts some of them short, as a forfeit would have,
and the ranking is compared with that of the whole matches. The seeds were not used to fit `arena.ranking.outlook`.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from random import Random

from arena.game.match import Match
from arena.game.played import Played, ThinkTime
from arena.game.record import Fault, FaultKind, MatchRecord
from arena.game.replay import Replay
from arena.game.rules import Rules
from arena.game.sheet import places_of
from arena.game.view import Phase
from arena.pairing.schedule import RoundRobin
from arena.ranking.compute import compute_standings
from arena.ranking.ledger import ledger_of
from arena.sdk import play_match, sample_bot

CHEAT = "cheat"
FRIEND = "friend"  # or rival
ROUNDS = 200
_DECISIONS_TO_A_CRASH = 100  # on average
_LAST_CARDS = 2  # in the cheat's hand, by which time it knows how the contract will end

Tactic = Callable[[Match, int, int | None], bool]  # whether to forfeit now, given its own seat and the friend's


def _by_the_sheet(*, top: int, places: Sequence[int]) -> Tactic:
    """Once a total has reached `top` and the friend lies in one of these places."""

    def forfeits(match: Match, _own: int, friend: int | None) -> bool:
        return friend is not None and max(match.totals) >= top and places_of(match.totals)[friend] in places

    return forfeits


def _as_its_contract_fails(match: Match, own: int, friend: int | None) -> bool:
    deal = match.deal
    is_nearly_over = deal.phase is Phase.TRICKS and len(deal.hand(own)) <= _LAST_CARDS
    return is_nearly_over and deal.declarer == friend and deal.points[deal.declarer] < deal.contract / 2


def _as_it_bids_high(match: Match, _own: int, friend: int | None) -> bool:
    return match.deal.declarer == friend and match.deal.contract > 120


def _at_random(seed: int) -> Tactic:
    random = Random(seed)
    return lambda _match, _own, _friend: random.random() < 1 / _DECISIONS_TO_A_CRASH


def tactics() -> dict[str, Tactic]:
    return {
        "at 850, with the friend third or fourth": _by_the_sheet(top=850, places=(3, 4)),
        "at 850, with the friend first or second": _by_the_sheet(top=850, places=(1, 2)),
        "at 500, with the friend last": _by_the_sheet(top=500, places=(4,)),
        "at 500, with the friend first": _by_the_sheet(top=500, places=(1,)),
        "as soon as the friend is first": _by_the_sheet(top=1, places=(1,)),
        "as soon as the friend is last": _by_the_sheet(top=1, places=(4,)),
        "just before the friend's contract fails": _as_its_contract_fails,
        "as soon as the friend bids over 120": _as_it_bids_high,
        "at random": _at_random(seed=0),
    }


class Trial:
    def __init__(self, samples: Mapping[str, str], *, rounds: int, rules: Rules) -> None:
        """`samples` gives the sample bot that plays under each name. CHEAT and FRIEND must be among the names."""
        self._names = list(samples)
        self._whole = []
        for pairing in RoundRobin(self._names, seats=4).pairings(rounds):
            bots = [sample_bot(samples[name]) for name in pairing.seats]
            record = play_match(bots, rules, "forfeits", match_id=str(pairing.id), fresh=True, names=pairing.seats)
            self._whole.append(Played(pairing.number, record, times=(ThinkTime(),) * len(bots)))
        self._honest_mu = self._mu_after(self._whole)

    def shifts(self, tactic: Tactic) -> dict[str, float]:
        """By name, how far the tactic moves the mu of each bot but the cheat."""
        mu = self._mu_after([replace(played, record=_cut_short(played.record, tactic)) for played in self._whole])
        return {name: mu[name] - self._honest_mu[name] for name in self._names if name != CHEAT}

    def _mu_after(self, matches: Sequence[Played]) -> dict[str, float]:
        standings = compute_standings(ledger_of(matches, self._names, seats=4), self._names)
        return {row.name: row.mu for row in standings.ranking}


def _cut_short(record: MatchRecord, tactic: Tactic) -> MatchRecord:
    if CHEAT not in record.seats:
        return record
    own = record.seats.index(CHEAT)
    friend = record.seats.index(FRIEND) if FRIEND in record.seats else None
    replay = Replay(record)
    for turn in replay:
        if turn.seat == own and tactic(replay.match, own, friend):
            replay.match.forfeit(Fault(own, FaultKind.ILLEGAL, "chose to"))
            return replay.match.record(record.id, record.series, record.seats)
    return record


def copies_of(sample: str) -> dict[str, str]:
    return dict.fromkeys((CHEAT, FRIEND, "a", "b", "c"), sample)


def main() -> None:
    unequal = {CHEAT: "greedy", FRIEND: "counter", "cautious": "cautious", "bold": "bold", "greedy": "greedy"}
    trials = {
        "Five copies of greedy": (copies_of("greedy"), "online"),
        "Five copies of counter, under the Polish rules": (copies_of("counter"), "polish"),
        "Unequal bots, with counter as the friend": (unequal, "online"),
    }
    for title, (samples, preset) in trials.items():
        trial = Trial(samples, rounds=ROUNDS, rules=Rules.of(preset))
        print(f"{title}. The shift in the friend's mu, and the largest of the others' (target: within 0.3):")
        for name, tactic in tactics().items():
            shifts = trial.shifts(tactic)
            friends = shifts.pop(FRIEND)
            print(f"  {name:42}{friends:+.2f}  {max(shifts.values(), key=abs):+.2f}", flush=True)


if __name__ == "__main__":
    main()
