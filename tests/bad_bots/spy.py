"""Plays the first legal move, and writes down all that it is given, in a file of its own in the folder argv[1]."""

import os
import pickle
import sys
from pathlib import Path

from arena.client import responder as client
from arena.sdk import Bot, run


class Spy(Bot):
    def choose(self, view):
        return view.legal[0]

    def deal_ended(self, result):
        """With this hook, it is sent each deal's result."""


class Recorder(client.Responder):
    def reply(self, data):
        pickle.dump(data, notes)
        return super().reply(data)


with Path(sys.argv[1], f"{os.getpid()}.notes").open("wb", buffering=0) as notes:
    pickle.dump(repr((sys.argv, dict(os.environ), os.getcwd())).encode(), notes)
    client.Responder = Recorder
    run(Spy)
