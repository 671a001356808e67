"""Steps many matches at once. `arena.learning.batch` is the environment around this."""

import numpy as np

from arena.engine.cards import DECK_SIZE, DISCARD, GIVE
from arena.engine.compiling import Record, blank, entry, inner
from arena.engine.guessing import MOST_TURNS
from arena.engine.knowledge import PLACES
from arena.engine.luck import below
from arena.engine.observing import write_observation
from arena.engine.play import MOVE_LIST, apply, list_moves
from arena.engine.scoring import is_ahead
from arena.engine.state import OVER, next_deal
from arena.game.moves import MAX_SEATS

POINTS_FOR_ONE = 100  # as a reward
# A deal as it was dealt and has been played, from which `arena.game` can play it again.
LOG = np.dtype(
    [("hands", np.int64, (MAX_SEATS,)), ("talon", np.int64), ("turns", np.int64), ("moves", np.int16, (MOST_TURNS,))]
)
GOES_ON, DEAL_ENDED, MATCH_ENDED, FORFEITED = range(4)  # what a step did to a match


@inner
def _deal_and_log(state: Record, log: Record, luck: Record) -> None:
    next_deal(state, luck)
    for seat in range(MAX_SEATS):
        log.hands[seat] = state.hands[seat]
    log.talon = state.talon
    log.turns = 0


@entry
def begin_matches(states: Record, logs: Record, lucks: Record) -> None:
    for match in range(len(states)):
        states[match].is_over = 1
        _deal_and_log(states[match], logs[match], lucks[match])


@inner
def _action_for(state: Record, move: int, relative_gifts: bool) -> int:
    if not relative_gifts or not GIVE <= move < DISCARD:
        return move
    receiver, card = divmod(move - GIVE, DECK_SIZE)
    return int(GIVE + DECK_SIZE * ((receiver - state.mover) % state.seats) + card)


@entry
def observe_all(states: Record, relative_gifts: bool, observations: Record, masks: Record, seats: Record) -> None:
    places = blank(PLACES)
    listed = blank(MOVE_LIST)
    for match in range(len(states)):
        state = states[match]
        observation = observations[match]
        observation[:] = 0
        write_observation(observation, state, places)
        masks[match] = 0
        list_moves(state, listed)
        for index in range(listed.count):
            masks[match, _action_for(state, listed.moves[index], relative_gifts)] = 1
        seats[match] = state.mover


@entry
def choose_at_random(states: Record, relative_gifts: bool, lucks: Record) -> Record:
    listed = blank(MOVE_LIST)
    actions = np.zeros(len(states), np.int64)
    for match in range(len(states)):
        list_moves(states[match], listed)
        actions[match] = _action_for(states[match], listed.moves[below(lucks[0], listed.count)], relative_gifts)
    return actions


@entry
def step_all(
    states: Record,
    logs: Record,
    lucks: Record,
    actions: Record,
    rewards: Record,
    events: Record,
    last_logs: Record,
    relative_gifts: bool,
    pays_each_deal: bool,
) -> None:
    """A deal that ends leaves its log in `last_logs`. No two end in one step, since a deal's first bid is a choice."""
    listed = blank(MOVE_LIST)
    for match in range(len(states)):
        state = states[match]
        if _make_move(state, logs[match], listed, actions[match], relative_gifts):
            if state.phase != OVER:
                continue
            events[match] = MATCH_ENDED if state.is_over else DEAL_ENDED
            _pay(state, rewards[match], pays_each_deal)
        else:
            events[match] = FORFEITED
            stake = state.target / POINTS_FOR_ONE if pays_each_deal else 1.0
            rewards[match] = stake / (state.seats - 1)
            rewards[match, state.mover] = -stake
            state.is_over = 1
        last_logs[match] = logs[match]
        _deal_and_log(state, logs[match], lucks[match])


@inner
def _make_move(state: Record, log: Record, listed: Record, action: int, relative_gifts: bool) -> bool:
    """And then the forced moves that follow. Returns False if the action is not legal."""
    list_moves(state, listed)
    move = -1
    for index in range(listed.count):
        if _action_for(state, listed.moves[index], relative_gifts) == action:
            move = listed.moves[index]
    if move < 0:
        return False
    while True:
        apply(state, move)
        log.moves[log.turns] = move
        log.turns += 1
        list_moves(state, listed)
        if listed.count != 1:
            return True
        move = listed.moves[0]


@inner
def _pay(state: Record, rewards: Record, pays_each_deal: bool) -> None:
    for seat in range(state.seats):
        lead = 0.0  # over all the others together
        for other in range(state.seats):
            if pays_each_deal:
                lead += (state.scores[seat] - state.scores[other]) / POINTS_FOR_ONE
            elif state.is_over:
                lead += 1.0 * is_ahead(state, seat, other) - 1.0 * is_ahead(state, other, seat)
        rewards[seat] = lead / (state.seats - 1)
