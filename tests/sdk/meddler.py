"""Does to its views and moves all that can be done to ordinary values, and notes what it sees."""

import copy
import dataclasses
import hashlib
import pickle

from arena.sdk import Bot, Card, Kind, Move, Turn, View, run


class Meddler(Bot):
    def __init__(self):
        self.notes = []

    def choose(self, view):
        view.rng.random()
        copies = [copy.copy(view), copy.deepcopy(view), pickle.loads(pickle.dumps(view))]
        draw = view.rng.random()
        for twin in copies:
            assert twin == view and view == twin and hash(twin) == hash(view)
            assert twin.rng.random() == draw
        raised = dataclasses.replace(view, contract=405)
        assert raised != view and isinstance(view, View)
        assert tuple(Turn(seat, move) for seat, move in view.history) == view.history
        assert tuple(Card(int(card)) for card in view.hand) == view.hand
        in_set_order = list(set(view.legal))
        as_dict = dataclasses.asdict(view) | {"_rng": None}
        self.notes += [as_dict, str(raised), draw, in_set_order, list(set(view.history))]

        chosen = view.rng.choice(in_set_order)
        if Move(Kind.PASS) in view.legal:
            chosen = Move(Kind.PASS)
        for field in dataclasses.fields(view):
            setattr(view, field.name, ())
            assert getattr(view, field.name) == ()
        return Move(chosen.kind, chosen.card, chosen.amount, chosen.to)

    def deal_ended(self, result):
        assert copy.deepcopy(result) == result
        self.notes.append(dataclasses.asdict(result))

    def match_ended(self, result):
        print(hashlib.sha256(repr([self.notes, result]).encode()).hexdigest(), flush=True)


if __name__ == "__main__":
    run(Meddler)
