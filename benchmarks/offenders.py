"""The rehearsal's entries that try to cheat, to harm a rival or to stop the run. Each is bounded by itself."""

import os
import queue
import shutil
import time
from pathlib import Path
from typing import Any

import grpc

from arena.intake.samples import sample_folder
from arena.protocol import CHANNEL_OPTIONS, PLAY_METHOD, VERSION
from arena.protocol.v1 import referee_pb2 as wire
from arena.sandbox.sandbox import BUILD_SPACE_MB

BAD_BOTS = Path(__file__).parents[1] / "tests" / "bad_bots"
# By what must become of them.
SKIPPED = ("threader", "hoarder", "bloater", "pipe", "dotted", "filler")
FORFEITING = ("forker", "shouter", "pesterer")
FOILED = ("spinner", "waker", "signaller", "overrunner")  # they break no limit, since the attempt does not work

_FILLER = f"fallocate -l {BUILD_SPACE_MB + 1024}M ballast"  # a gigabyte past the limit of a build


def write_offenders(entries: Path) -> None:
    for name in (*SKIPPED, *FORFEITING, *FOILED):
        if (BAD_BOTS / f"{name}.py").exists():
            shutil.copy(BAD_BOTS / f"{name}.py", entries)
        else:
            shutil.copytree(sample_folder("greedy"), entries / name)
    os.mkfifo(entries / "pipe" / "bot.toml")
    (entries / "dotted" / "bot.toml").write_text("a." * 30_000 + "a = 1")
    (entries / "filler" / "bot.toml").write_text(f'build = "{_FILLER}"')


def play_by_leaving_to_think(address: str, token: str, away_s: float) -> None:
    """A remote bot that hangs up on each new decision, and comes back later with the answer."""
    thought_about: set[int] = set()
    give_up_at = time.monotonic() + 120
    while time.monotonic() < give_up_at:
        requests: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        requests.put(wire.PlayRequest(hello=wire.Hello(protocol_version=VERSION, token=token)).SerializeToString())
        with grpc.insecure_channel(address, CHANNEL_OPTIONS) as channel:
            play: Any = channel.stream_stream(PLAY_METHOD)
            try:
                for data in play(iter(requests.get, None)):
                    open_ids = [decision.id for decision in wire.PlayResponse.FromString(data).frame.decisions]
                    if not thought_about.issuperset(open_ids):
                        thought_about.update(open_ids)
                        break
                    reply = wire.Reply(answers=[wire.Answer(decision_id=each) for each in open_ids])
                    requests.put(wire.PlayRequest(reply=reply).SerializeToString())
                else:
                    return
            except grpc.RpcError:  # the tournament ended while it was away
                return
            finally:
                requests.put(None)
        time.sleep(away_s)
