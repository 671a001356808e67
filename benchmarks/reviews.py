"""Whether the prices of `search`'s reviews are honest: of its own play, of planted weaknesses, and beside ratings."""

import asyncio
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import correlation

from arena.authoring.losses import Losses
from arena.authoring.review import Commission, review
from arena.build.prepare import prepare
from arena.competition.cases import Case
from arena.intake.source import from_sample
from arena.protocol.limits import Limits
from arena.sdk import Bot, MatchRecord, Move, Phase, Rules, View, play_match, sample_bot
from arena.store.reviews import new_review
from benchmarks.measure import use_two_cores

REVIEWED = 4  # matches of each bot
RULES = Rules.of(deal_limit=16)
RANKING = Path(__file__).parents[1] / "results" / "example" / "ranking.md"  # of the samples


def records_of(bot: Callable[[], Bot]) -> list[MatchRecord]:
    """In seat 0, and on the same cards and against the same rivals as every other bot."""
    rivals = [sample_bot(name) for name in ("counter", "greedy", "counter")]
    return [play_match([bot, *rivals], RULES, seed=f"reviewed {number}") for number in range(REVIEWED)]


def losses_in(records: Sequence[MatchRecord]) -> Losses:
    """The keys are not those of the matches, so the reviewer has other seeds than the bot had."""
    cases = [
        Case(record=record, seat=0, key=number << 32, limits=Limits(move=10), fault=None, notes={})
        for number, record in enumerate(records, start=1)
    ]
    commission = Commission(cases=cases, reviewer="search", key=new_review(), cores=2)
    return asyncio.run(review(prepare(from_sample("search")), commission)).losses


def careless_in(phase: Phase) -> Callable[[], Bot]:
    search = sample_bot("search")

    class Careless(Bot):
        def choose(self, view: View) -> Move:
            is_careless = view.phase is phase and view.rng.random() < 0.5
            return view.rng.choice(view.legal[:8]) if is_careless else search().choose(view)

    return Careless


def main() -> None:
    use_two_cores()
    best_first = re.findall(r"^\| \d+ \| (\w+) ", RANKING.read_text(encoding="utf-8"), re.MULTILINE)
    losses = {name: losses_in(records_of(sample_bot(name))).loss for name in best_first}
    print("Points lost in a deal:", ", ".join(f"{name} {loss:.1f}" for name, loss in losses.items()))
    print(f"search / counter = {losses['search'] / losses['counter']:.3f}")
    ranks_by_loss = [sorted(losses.values()).index(loss) for loss in losses.values()]
    agreement = correlation(ranks_by_loss, range(len(losses)))
    print(f"Rank correlation of a low loss with a high rating: {agreement:.2f}")
    for phase in (Phase.AUCTION, Phase.EXCHANGE, Phase.TRICKS):
        found = losses_in(records_of(careless_in(phase)))
        share = found.by_phase[phase.name.lower()] / found.by_phase.total()
        print(f"Careless in the {phase.name.lower()}: {found.loss:.1f} points a deal, {share:.0%} of them there")


if __name__ == "__main__":
    main()
