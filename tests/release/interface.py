"""Prints the command line, the SDK and the PettingZoo environment as facts, one to a line.

A fact that says "needs" may go, but not come. Any other may come, but not go. This file runs under a release's own
Python too, so it imports only what every release has.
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


def command_facts(command, words="arena"):
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    options = [each for each in command.params if each.param_type_name == "option"]
    yield f"{words}: is a command"
    for position, argument in enumerate(arguments, 1):
        yield f"{words}: argument {position} takes {'many values' if argument.nargs == -1 else 'one value'}"
        if argument.required:
            yield f"{words}: needs argument {position}"
    for option in options:
        if option.required:
            yield f"{words}: needs {option.opts[0]}"
        yield from option_facts(option, words)
    for name, inner in getattr(command, "commands", {}).items():
        yield from command_facts(inner, f"{words} {name}")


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
        if parameter.kind is not parameter.KEYWORD_ONLY:
            yield f"{name}: parameter {position} is {parameter.name}"
        if parameter.kind is not parameter.POSITIONAL_ONLY:
            yield f"{name}: takes the keyword {parameter.name}"
        if parameter.default is parameter.empty:
            yield f"{name}: needs {parameter.name}"
        else:
            yield f"{name}: {parameter.name} defaults to {parameter.default!r}"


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
    return met | {
        "Bot": sdk.Bot(),
        "Card": view.hand[0],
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
        elif callable(value) and value is not sdk.Card:  # cards are never constructed
            yield from signature_facts(name, value)
    for name, instance in instances().items():
        yield from attribute_facts(name, instance)
    yield f"DECK: is {[str(card) for card in sdk.DECK]}"


def pettingzoo_facts():
    for action, move in enumerate(sdk.pettingzoo_env().moves):
        yield f"action {action}: is {move}"
    for preset, seats in product(("online", "classic"), (2, 3, 4)):
        yield f"{preset} rules, {seats} seats: a seeded episode has the hash {episode_hash(preset, seats)}"


def episode_hash(preset, seats):
    """Of all that a trained network would be shown. Legal actions stand for the mask, which may get longer."""
    environment = sdk.pettingzoo_env(seats, sdk.Rules.of(preset, deal_limit=3))
    environment.reset(seed=1)
    rng, digest = random.Random(1), hashlib.sha256()
    for agent in environment.agent_iter():
        seen, reward, terminated, _, _ = environment.last()
        assert (environment.encode(environment.view(agent)) == seen["observation"]).all()
        actions = seen["action_mask"].nonzero()[0].tolist()
        digest.update(repr((agent, seen["observation"].tolist(), actions, float(reward))).encode())
        environment.step(None if terminated else rng.choice(actions[:4]))  # the first few keep the bids low
    return digest.hexdigest()


FACTS = {
    "commands": lambda: command_facts(typer.main.get_command(app)),
    "sdk": sdk_facts,
    "pettingzoo": pettingzoo_facts,
}

if __name__ == "__main__":
    print("\n".join(FACTS[sys.argv[1]]()))
