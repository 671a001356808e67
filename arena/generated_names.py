"""Public names, such as brave-otter, that are easy to say and give nobody away."""

import hashlib
from collections.abc import Container
from itertools import count

_ADJECTIVES = """
amber azure brave breezy bright brisk calm clever copper coral cosmic crimson curious daring dusky eager early fair
fancy fleet frosty gentle glad golden grand happy hardy honest indigo ivory jolly keen kind lively lucky lunar mellow
merry mighty misty nimble noble olive patient plucky polar proud quick quiet rapid royal scarlet silver snowy solar
steady stormy sunny swift tidy velvet vivid wise witty
""".split()  # noqa: SIM905 (a word to a line would take 128 lines)
_ANIMALS = """
alpaca badger beaver bison cheetah cobra condor coyote crane cricket deer dingo dolphin dove eagle egret elk falcon
ferret finch fox gazelle gecko giraffe hare hawk hedgehog heron ibis jaguar kestrel kiwi koala lark lemur leopard lion
llama lynx magpie marten moose newt ocelot orca osprey otter owl panda panther parrot pelican penguin puffin puma
raven robin salmon seal sparrow stork swan tiger zebra
""".split()  # noqa: SIM905
_TRIES_WITHOUT_A_NUMBER = 100


def generated_name(key: str, taken: Container[str]) -> str:
    """The same key gives the same name, unless that is `taken`. A key must not be made from a person's details."""
    for attempt in count():
        first, second, *_ = hashlib.sha256(f"{key} {attempt}".encode()).digest()
        name = f"{_ADJECTIVES[first % len(_ADJECTIVES)]}-{_ANIMALS[second % len(_ANIMALS)]}"
        if attempt >= _TRIES_WITHOUT_A_NUMBER:
            name += f"-{attempt}"
        if name not in taken:
            break
    return name
