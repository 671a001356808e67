import contextlib
import queue
import signal
import stat

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import ProtoReflectionDescriptorDatabase

from arena.protocol import CHANNEL_OPTIONS, PLAY_METHOD
from arena.protocol.v1 import referee_pb2 as wire
from tests.support import arena, bad, cards, certificate, export, read_until, running, stored, tournament_file, wait_for

BOTS = {"guest": "remote = true", "greedy": "greedy"}


@contextlib.contextmanager
def hosted(home, bots=BOTS, top="rounds = 2", clock=""):
    with running("tournament", "run", tournament_file(home, bots, top, clock=clock), "--out", home / "out") as run:
        address = read_until(run, r"Listening on (127.0.0.1:\d+).*deals are fresh")[1]
        yield run, address, (home / "out" / "tokens" / "guest").read_text().strip()


@contextlib.contextmanager
def dialled(address, token=None, version=1):
    """A raw stream: its frames, and a queue for its requests."""
    requests = queue.SimpleQueue()
    if token:
        requests.put(wire.PlayRequest(hello=wire.Hello(protocol_version=version, token=token)))
    with grpc.insecure_channel(address, CHANNEL_OPTIONS) as channel:
        play = channel.stream_stream(PLAY_METHOD, wire.PlayRequest.SerializeToString, wire.PlayResponse.FromString)
        yield play(iter(requests.get, None), timeout=60), requests
    requests.put(None)


def test_strangers_get_clear_statuses_and_cannot_stall_play(tmp_path):
    with hosted(tmp_path) as (run, address, token), contextlib.ExitStack() as strangers:
        assert stat.S_IMODE((tmp_path / "out" / "tokens" / "guest").stat().st_mode) == 0o600
        for hello, code in ((("wrong",), "UNAUTHENTICATED"), ((token, 2), "FAILED_PRECONDITION")):
            with dialled(address, *hello) as (frames, _), pytest.raises(grpc.RpcError) as refusal:
                next(frames)
            assert refusal.value.code().name == code
        assert "UNAUTHENTICATED" in arena("bot", "run", "bold", "--address", address, "--token", "no", status=1).stderr
        with grpc.insecure_channel(address, CHANNEL_OPTIONS) as channel:
            health = health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest())
            assert health.status == health.SERVING
            described = ProtoReflectionDescriptorDatabase(channel).FindFileContainingSymbol("arena.protocol.v1.Hello")
            assert described.service[0].name == "RefereeService"
        for _ in range(6):
            strangers.enter_context(dialled(address))
        arena("bot", "run", "bold", "--address", address, "--token", token)
        assert run.wait(30) == 0
    records = export(tmp_path / "out")
    assert [record["fault"] for record in records] == [None] * 4
    assert len({str(record["deals"][0]["hands"]) for record in records}) == 4


def test_a_dropped_bot_is_asked_again_and_a_faulty_one_is_restarted(tmp_path):
    with hosted(tmp_path, top="rounds = 6") as (run, address, token):
        with dialled(address, token) as (frames, _):
            first = next(frames).frame.decisions[0]
        with dialled(address, token) as (frames, _):
            assert next(frames).frame.decisions[0] == first
        told = arena("bot", "run", bad("faulty", "hang", 5), "--address", address, "--token", token).stderr
        assert run.wait(30) == 0
    faults = [record["fault"]["kind"] for record in export(tmp_path / "out") if record["fault"]]
    assert 0 < len(faults) < 6 and set(faults) == {"timeout"}
    assert "Restarting the bot" in told and "about to be bad" in told


def test_an_absent_bots_matches_wait_until_it_is_withdrawn(tmp_path):
    bots, clock = BOTS | {"bold": "bold"}, 'grace = "200ms"\nabsence = "5s"'
    with hosted(tmp_path, bots, "seats = 2\nrounds = 2", clock) as (run, address, token):
        with dialled(address, token) as (frames, _):
            next(frames)
        read_until(run, "guest is away. Waiting for: guest")
        wait_for(lambda: stored(tmp_path / "out") >= 5)
        assert stored(tmp_path / "out") == 5  # the others' four, and the one whose decision was open
        read_until(run, "guest is withdrawn.*away for 5 s")
        assert run.wait(30) == 0
    kinds = sorted(record["fault"]["kind"] for record in export(tmp_path / "out") if record["fault"])
    assert kinds == ["crash"] + ["withdrawn"] * 7


def test_the_token_and_port_survive_a_resume_and_the_cards_do_not(tmp_path):
    with hosted(tmp_path, top="rounds = 1") as (run, address, token), dialled(address, token) as (frames, _):
        seen = next(frames).frame.decisions[0].view
        run.send_signal(signal.SIGINT)
        assert run.wait(5) == 130
    with running("bot", "run", "bold", "--address", address, "--token", token) as bot:
        read_until(bot, "No referee answers")
        arena("tournament", "resume", tmp_path / "out")
        assert bot.wait(30) == 0 and "Restarting" not in bot.stderr.read()
    hands = [set(cards(" ".join(record["deals"][0]["hands"][seen.seat]))) for record in export(tmp_path / "out")]
    assert len(hands) == 2 and not any(hand <= set(seen.hand) for hand in hands)


def test_listening_beyond_loopback_needs_tls_or_a_flag(tmp_path):
    words = ["tournament", "run", tournament_file(tmp_path, BOTS), "--listen", "0.0.0.0:7100"]
    assert "--insecure" in arena(*words, cwd=tmp_path, status=2).stderr
    cert, _ = certificate(tmp_path)
    assert "matching PEM pair" in arena(*words, "--tls-cert", cert, "--tls-key", cert, cwd=tmp_path, status=2).stderr
