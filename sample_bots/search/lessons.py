"""How the network learns. At each of its choices in a deal, several moves are played out on the very same cards."""

import numpy as np
from features import describe_move
from network import MIND, POINTS_FOR_ONE, best_move, judge, list_options, with_move
from vectors import LANES, dot, load, plus, positive_lanes, store, times, where_positive, zeros
from worth import MOST, prospects, worth_of_a_point

from arena.engine.cards import PASS, lowest
from arena.engine.compiling import Record, blank, copy_into, entry, inner
from arena.engine.luck import below, fraction
from arena.engine.play import apply
from arena.engine.policy import sound_move
from arena.engine.state import OVER, STATE, TRICKS, next_deal
from arena.game.moves import MAX_SEATS

# Who fills a seat: one of the networks, of which the first is the learner and the rest are its past, or this.
SOUND_POLICY = -1
_SHARE_OF_SOUND = 0.1  # of the seats
_SHARE_OF_PAST = 0.15
_MOST_TRIED = 4  # of the moves before the tricks, beside one at random
_WHIM = (3.0, 6.0)  # points, in the tricks and before them: how far a seat strays from its best, so that all is seen
_BEFORE_THE_TRICKS = 0.4  # the weight of those lessons, whose outcomes vary far more
_FORGETTING = (np.float32(0.1), np.float32(0.002))  # by AdamW, of a gradient's mean and of its square
_SMALL_GRADIENT = np.float32(0.02)  # so that a row which is seldom seen does not leap
_DECAY = np.float32(0.01)
_TINY = np.float32(1e-20)  # or unused means would sink to where floats are slow

PUPIL = np.dtype([("blame", np.float32, (LANES,))])  # by unit of half the wide layer


@inner
def _move_of(player: int, networks: Record, state: Record, mind: Record) -> int:
    return sound_move(state) if player == SOUND_POLICY else best_move(networks[player], state, mind)


@inner
def _seat_players(players: Record, past: int, luck: Record) -> None:
    for seat in range(MAX_SEATS):
        lot = fraction(luck)
        is_past = lot < _SHARE_OF_SOUND + _SHARE_OF_PAST
        players[seat] = SOUND_POLICY if lot < _SHARE_OF_SOUND else 1 + below(luck, past) if is_past else 0


@inner
def _swap(mind: Record, one: int, other: int) -> None:
    mind.moves[one], mind.moves[other] = mind.moves[other], mind.moves[one]
    mind.worths[one], mind.worths[other] = mind.worths[other], mind.worths[one]


@inner
def _whimsical_move(state: Record, mind: Record, luck: Record) -> int:
    """Gumbel noise makes this a softmax."""
    whim = _WHIM[0] if state.phase == TRICKS else _WHIM[1]
    chosen, most = 0, -np.inf
    for index in range(mind.count):
        appeal = mind.worths[index] - whim * np.log(-np.log(fraction(luck) + 1e-12) + 1e-12)
        if appeal > most:
            chosen, most = index, appeal
    return int(mind.moves[chosen])


@inner
def _keep_a_few(mind: Record, luck: Record) -> None:
    """The best, a pass or a bomb, and one at random."""
    if mind.count <= _MOST_TRIED + 1:
        return
    for place in range(_MOST_TRIED):
        for index in range(place + 1, mind.count):
            is_a_way_out = place == _MOST_TRIED - 1 and PASS <= mind.moves[index] <= PASS + 1
            if is_a_way_out or mind.worths[index] > mind.worths[place]:
                _swap(mind, place, index)
            if is_a_way_out:
                break
    _swap(mind, _MOST_TRIED, _MOST_TRIED + below(luck, mind.count - _MOST_TRIED))
    mind.count = _MOST_TRIED + 1


@inner
def _add_to(row: Record, vector: Record) -> None:
    store(row, plus(load(row), vector))


@inner
def _add_gradient(
    network: Record, gradient: Record, state: Record, mind: Record, errors: Record, pupil: Record
) -> None:
    """`mind` is as `judge` left it, and `errors` are by its moves."""
    part = int(state.phase == TRICKS)
    narrow_blame = zeros()
    for index in range(mind.count):
        rows = describe_move(state, mind.moves[index])
        total = with_move(network, load(mind.narrow), rows)
        _add_to(gradient.last[part], times(where_positive(total, total), errors[index]))
        blame = where_positive(total, times(load(network.last[part]), errors[index]))
        for row in rows:
            _add_to(gradient.move[row], blame)
        narrow_blame = plus(narrow_blame, blame)
    for half in range(2):
        store(pupil.blame, zeros())
        lit = positive_lanes(load(mind.wide[half]))
        while lit:
            unit = lowest(lit)
            lit &= lit - 1
            pupil.blame[unit] = dot(narrow_blame, load(network.middle[part, half, unit]))
            _add_to(gradient.middle[part, half, unit], times(narrow_blame, mind.wide[half, unit]))
        for index in range(mind.row_count):
            _add_to(gradient.position[mind.rows[index], half], load(pupil.blame))


@entry
def learn(networks: Record, gradients: Record, matches: Record, lucks: Record) -> None:
    """Plays the next deal of each match, and adds up the gradient of the squared errors."""
    luck = lucks[0]
    mind, other_mind = blank(MIND), blank(MIND)
    pupil = blank(PUPIL)
    trial = blank(STATE)
    players = np.zeros(MAX_SEATS, np.int64)
    errors = np.zeros(len(mind.worths), np.float32)
    for match in range(len(matches)):
        state = matches[match]
        next_deal(state, luck)
        _seat_players(players, len(networks) - 1, luck)
        while state.phase != OVER:
            seat = state.mover
            list_options(state, mind)
            if players[seat] != 0 or mind.count == 1:
                apply(state, _move_of(players[seat], networks, state, mind))
                continue
            judge(networks[0], state, mind)
            move = _whimsical_move(state, mind, luck)
            if state.phase != TRICKS:
                _keep_a_few(mind, luck)
            before, point = prospects(state, seat), worth_of_a_point(state, seat)
            for index in range(mind.count):
                copy_into(trial, state)
                apply(trial, mind.moves[index])
                while trial.phase != OVER:
                    apply(trial, _move_of(players[trial.mover], networks, trial, other_mind))
                outcome = min(max((prospects(trial, seat) - before) / point, -MOST), MOST)
                errors[index] = (mind.worths[index] - outcome) / POINTS_FOR_ONE
            _centre(errors, mind.count, 1.0 if state.phase == TRICKS else _BEFORE_THE_TRICKS)
            _add_gradient(networks[0], gradients[0], state, mind, errors, pupil)
            apply(state, move)


@inner
def _centre(errors: Record, count: int, weight: float) -> None:
    """Only the differences between moves matter, and most of a deal's luck is common to them."""
    mean = 0.0
    for index in range(count):
        mean += errors[index] / count
    for index in range(count):
        errors[index] = (errors[index] - mean) * weight


@entry
def adjust(weights: Record, gradients: Record, others: Record, means: Record, squares: Record, rate: float) -> None:
    """One step of AdamW on the sum of two gradients, which it clears."""
    for index in range(len(weights)):
        gradient = gradients[index] + others[index]
        gradients[index] = others[index] = 0
        means[index] += _FORGETTING[0] * (gradient - means[index]) + _TINY
        squares[index] += _FORGETTING[1] * (gradient * gradient - squares[index]) + _TINY
        step = means[index] / (np.sqrt(squares[index]) + _SMALL_GRADIENT) + _DECAY * weights[index]
        weights[index] -= np.float32(rate) * step


@entry
def share_won(networks: Record, rival: int, matches: Record, lucks: Record) -> float:
    """By the learner in seat 0, against that player in the other seats."""
    mind = blank(MIND)
    wins = 0
    for match in range(len(matches)):
        state = matches[match]
        state.is_over = 1
        next_deal(state, lucks[0])
        while not state.is_over:
            if state.phase == OVER:
                next_deal(state, lucks[0])
            apply(state, _move_of(0 if state.mover == 0 else rival, networks, state, mind))
        wins += state.totals[0] == state.totals[: state.seats].max()
    return wins / len(matches)
