"""Prints the command line, the SDK and the learning environments as facts, one to a line.

A release keeps only the facts that its manual shows; see manual.py. A fact that says "needs" may go, but not come. Any
other may come, but not go. This file runs under a release's own Python too, so it imports nothing from the tests.
"""

import hashlib
import inspect
import random
import sys
from enum import Enum
from itertools import product

import typer.main

from arena import sdk
from arena.cli import app

PRESETS = ("online", "classic", "polish", "russian")
MANY = 5  # arguments; no command takes this many unless it takes any number


def command_facts(command, words="arena"):
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    options = [each for each in command.params if each.param_type_name == "option"]
    yield f"{words}: is a command"
    for count in argument_counts(arguments):
        yield f"{words}: can be given {count} arguments"
    for option in options:
        if option.required:
            yield f"{words}: needs {option.opts[0]}"
        yield from option_facts(option, words)
    for name, inner in getattr(command, "commands", {}).items():
        yield from command_facts(inner, f"{words} {name}")


def argument_counts(arguments):
    """A user sees how many words a command takes, and not how its code divides them."""
    fewest = sum(argument.required for argument in arguments)
    is_unbounded = any(argument.nargs == -1 for argument in arguments)
    most = MANY if is_unbounded else len(arguments)
    return range(fewest, most + 1)


def option_facts(option, words):
    for flag in (*option.opts, *option.secondary_opts):
        yield f"{words} {flag}: takes {'no value' if option.is_flag else 'a value'}"
        if option.multiple:
            yield f"{words} {flag}: can be repeated"
        if option.envvar:
            yield f"{words} {flag}: reads {option.envvar}"
        if option.default:
            yield f"{words} {flag}: defaults to {option.default}"


def signature_facts(name, function):
    parameters = [each for each in inspect.signature(function).parameters.values() if not each.name.startswith("_")]
    yield f"{name}: can be called"
    for position, parameter in enumerate(parameters, 1):
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            yield f"{name}: takes any number of {parameter.kind.description} arguments"
            continue
        is_positional = parameter.kind is not parameter.KEYWORD_ONLY
        if is_positional:
            yield f"{name}: takes argument {position} by position"
            yield f"{name}: the parameter {parameter.name} has position {position}"
        if parameter.kind is not parameter.POSITIONAL_ONLY:
            yield f"{name}: the parameter {parameter.name} can be named"
        if parameter.default is not parameter.empty:
            yield f"{name}: the parameter {parameter.name} defaults to {parameter.default!r}"
        elif is_positional:
            yield f"{name}: needs argument {position}"
        else:
            yield f"{name}: needs {parameter.name}"


def attribute_facts(name, instance):
    """What Python's own base classes give is left out, since it differs between versions of Python."""
    foreign_bases = [base for base in type(instance).__mro__ if not base.__module__.startswith("arena.")]
    inherited = {attribute for base in foreign_bases for attribute in dir(base)}
    for attribute in dir(instance):
        if attribute.startswith("_") or attribute in inherited:
            continue
        value = getattr(instance, attribute)
        if isinstance(instance, Enum) and isinstance(value, type(instance)):
            continue  # another member
        if inspect.isroutine(value):
            yield from signature_facts(f"{name}.{attribute}", value)
        else:
            yield f"{name}.{attribute}: is an attribute"


def instances():
    """One of each class of the SDK, as a bot meets it."""
    met = {}

    class Collector(sdk.Bot):
        def choose(self, view):
            met["View"] = view
            return view.legal[0]

        def deal_ended(self, result):
            met["DealResult"] = result

        def match_ended(self, result):
            met["MatchResult"] = result

    record = sdk.play_match([Collector] * 3, sdk.Rules.of(deal_limit=1))
    view = met["View"]
    greedy = sdk.sample_bot("greedy")
    comparison = sdk.compare(greedy, greedy, max_matches=4, seats=2, rules=view.rules)
    return met | {
        "Bot": sdk.Bot(),
        "Card": view.hand[0],
        "ComparisonResult": comparison,
        "Deal": sdk.sample_deal(view),
        "DealRecord": record.deals[0],
        "MatchRecord": record,
        "Move": view.legal[0],
        "Rules": view.rules,
        "Suit": sdk.Suit.HEARTS,
        "Turn": view.history[0],
    }


def sdk_facts():
    for name in sdk.__all__:
        value = getattr(sdk, name)
        yield f"{name}: is exported"
        if inspect.isclass(value) and issubclass(value, Enum):
            yield from (f"{name}.{member.name}: is {member.value!r}" for member in value)
        elif inspect.isclass(value) and issubclass(value, Exception):
            yield from (f"{name}: is caught as {base.__name__}" for base in value.__mro__[1:-1])
        elif callable(value):
            yield from signature_facts(name, value)
    for name, instance in instances().items():
        yield from attribute_facts(name, instance)
    yield f"DECK: is {[str(card) for card in sdk.DECK]}"


def learning_facts():
    for preset in ("online", "polish"):
        environment = sdk.pettingzoo_env(rules=sdk.Rules.of(preset))
        moves = [str(move) for move in environment.moves]
        yield f"{preset} rules: the {len(moves)} actions have the hash {hash_of(moves)}"
    for preset, seats in product(PRESETS, (2, 3, 4)):
        rules = sdk.Rules.of(preset, deal_limit=3)
        episode = pettingzoo_episode(rules, seats)
        yield f"{preset} rules, {seats} seats: a PettingZoo episode has the hash {hash_of(episode)}"
    for reward in ("match", "deal"):
        yield f"{reward} reward: a Gymnasium episode has the hash {hash_of(gymnasium_episode(reward))}"


def hash_of(items):
    text = "".join(map(repr, items))
    return hashlib.sha256(text.encode()).hexdigest()


def legal_actions(seen):
    return seen["action_mask"].nonzero()[0].tolist()


def pettingzoo_episode(rules, seats):
    """All that a trained network would be shown."""
    environment = sdk.pettingzoo_env(seats, rules)
    environment.reset(seed=1)
    rng = random.Random(1)
    for agent in environment.agent_iter():
        seen, reward, terminated, _, _ = environment.last()
        seen_by_a_bot = sdk.observe(environment.view(agent))
        assert (seen_by_a_bot["observation"] == seen["observation"]).all()
        actions = legal_actions(seen)
        yield agent, seen["observation"].tolist(), actions, float(reward)
        environment.step(None if terminated else rng.choice(actions[:4]))  # the first few keep the bids low


def gymnasium_episode(reward):
    environment = sdk.gymnasium_env(["greedy"] * 2, sdk.Rules.of(deal_limit=3), seat=1, reward=reward)
    seen, info = environment.reset(seed=1)
    is_over = False
    while not is_over:
        actions = legal_actions(seen)
        assert environment.action_masks().nonzero()[0].tolist() == actions
        assert sdk.move_for(actions[0]) in environment.view().legal
        seen, earned, is_over, _, info = environment.step(actions[0])
        yield seen["observation"].tolist(), actions, float(earned), info["deal"]
    yield info["place"]


FACTS = {
    "commands": lambda: command_facts(typer.main.get_command(app)),
    "sdk": sdk_facts,
    "learning": learning_facts,
}

if __name__ == "__main__":
    print("\n".join(FACTS[sys.argv[1]]()))
