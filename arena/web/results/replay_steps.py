"""One deal as the steps that static/replay-steps.js adds up into scenes. There is a step for each move."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from arena.game.cards import spell
from arena.game.deal import Deal
from arena.game.moves import Kind, Turn
from arena.web.scene import changed_by_card, in_words, scene_of

Scene = dict[str, Any]
_PLAYS_A_CARD = (Kind.PLAY, Kind.MARRY)


class CardStep(NamedTuple):
    """A card goes from a hand to the trick. Everyone sees that alike, so one short step serves all viewers."""

    seat: int
    card: str
    words: str
    changes: Scene
    trick_winner: int | None  # if the card ends a trick


class Stepper:
    """Makes a deal's moves, and remembers the scenes so far, so that a step need hold only what changed."""

    def __init__(self, deal: Deal, names: tuple[str, ...]) -> None:
        self._deal = deal
        self._names = names
        self._open_scene: Scene = {}
        self._seat_scenes: list[Scene] = [{} for _ in names]
        self._turns_seen = [0] * len(names)

    def steps(self, turns: Sequence[Turn]) -> list[Any]:
        opening_bid, *later_turns = turns  # the deal has made the first by itself
        steps: list[Any] = [self._step_by_seat(opening_bid)]
        for turn in later_turns:
            self._deal.apply(turn.seat, turn.move)
            make_step = self._card_step if turn.move.kind in _PLAYS_A_CARD else self._step_by_seat
            steps.append(make_step(turn))
        return steps

    def _card_step(self, turn: Turn) -> CardStep:
        deal = self._deal
        scene, trick_winner = changed_by_card(deal.view(turn.seat))
        scene["turn"] = deal.waiting
        changes = _changes(self._open_scene, scene)
        # The page moves the card itself. The rest of each scene is forgotten here, so a claim sends it afresh.
        self._open_scene = scene
        self._seat_scenes = [scene] * len(self._names)
        self._turns_seen = [seen + 1 for seen in self._turns_seen]
        return CardStep(turn.seat, str(turn.move.card), in_words(turn.move, self._names), changes, trick_winner)

    def _step_by_seat(self, turn: Turn) -> dict[str, Any]:
        """`all` is what changed with every hand open. `seats` has what each seat's own scene then differs by."""
        scene = _open_scene(self._deal) | {"lines": self._lines([turn])}
        for_all = _changes(self._open_scene, scene) | {"lines": scene["lines"]}
        self._open_scene = scene
        for_seats = []
        for seat, before in enumerate(self._seat_scenes):
            self._seat_scenes[seat] = self._seat_scene(seat)
            for_seats.append(_changes(before | for_all, self._seat_scenes[seat]))
        return {"all": for_all, "seats": for_seats} if any(for_seats) else {"all": for_all}

    def _seat_scene(self, seat: int) -> Scene:
        """It is made only from what the game gives that seat."""
        view = self._deal.view(seat)
        news = view.history[self._turns_seen[seat] :]
        self._turns_seen[seat] = len(view.history)
        return scene_of(view) | {"turn": self._deal.waiting_seen_by(seat), "lines": self._lines(news)}

    def _lines(self, turns: Sequence[Turn]) -> list[tuple[int, str]]:
        """What a step adds to the log."""
        return [(turn.seat, in_words(turn.move, self._names)) for turn in turns]


def _open_scene(deal: Deal) -> Scene:
    view = deal.view(deal.declarer)
    view.phase = deal.phase
    view.talon = deal.talon
    view.history = tuple(deal.turns)
    hands = [spell(deal.hand(seat)) for seat in range(view.seats)]
    return scene_of(view) | {"hands": hands, "aside": spell(deal.aside), "turn": deal.waiting}


def _changes(before: Scene, after: Scene) -> Scene:
    return {key: value for key, value in after.items() if key not in before or before[key] != value}
