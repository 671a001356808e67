import contextlib
import queue
import signal
import socket
import stat
import subprocess
import sys

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import ProtoReflectionDescriptorDatabase

from arena.competition.kinds import read_competition
from arena.errors import InputError
from arena.protocol import CHANNEL_OPTIONS, PLAY_METHOD
from arena.protocol.listener import Listener
from arena.protocol.v1 import referee_pb2 as wire
from arena.referee.links.gate import MAX_STRANGERS, STRANGER_BYTES
from arena.settings.listener import check_listener
from arena.store.folder import Folder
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
    with read_competition(Folder(tmp_path / "out")) as tournament:
        for played in tournament.store.matches():  # `bot run` passed on that the bot skips forced moves
            seat = played.record.seats.index("guest")
            moves = [turn for deal in played.record.deals for turn in deal.turns[1:] if turn.seat == seat]
            assert played.times[seat].decisions < len(moves)


@pytest.mark.long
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


@pytest.mark.long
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


@pytest.mark.long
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


def is_dropped(connection):
    """Reads until the other end closes the connection, or for as long as its timeout."""
    try:
        while connection.recv(4096):
            pass
    except TimeoutError:
        return False
    except ConnectionError:
        pass
    return True


def test_a_crowd_of_strangers_neither_drops_a_bot_nor_keeps_it_out(tmp_path):
    with hosted(tmp_path, clock='move = "60s"') as (_, address, token), contextlib.ExitStack() as stack:
        host, port = address.split(":")
        frames, requests = stack.enter_context(dialled(address, token))
        first = next(frames).frame.decisions[0]
        crowd = [stack.enter_context(socket.create_connection((host, port), 5)) for _ in range(2 * MAX_STRANGERS)]
        assert all(map(is_dropped, crowd[:MAX_STRANGERS]))

        padded = wire.PlayRequest(reply=wire.Reply(answers=[wire.Answer(decision_id=first.id)]))
        padded.MergeFromString(b"\xfa\x07\x80\x80\x08" + bytes(2 * STRANGER_BYTES))  # an unknown field of 128 kB
        requests.put(padded)
        second = next(frames).frame.decisions[0]
        assert second.id != first.id

        own_connection = [*CHANNEL_OPTIONS, ("grpc.use_local_subchannel_pool", 1)]
        with grpc.insecure_channel(address, own_connection) as channel:
            play = channel.stream_stream(PLAY_METHOD)
            assert play(iter([bytes(2 * STRANGER_BYTES)]), timeout=30).code().name == "UNAVAILABLE"
        with grpc.insecure_channel(address, own_connection) as channel:
            hello = wire.PlayRequest(hello=wire.Hello(protocol_version=1, token=token)).SerializeToString()
            assert channel.stream_stream(PLAY_METHOD)(iter([hello]), timeout=30).initial_metadata()


@pytest.mark.long
def test_a_bot_that_leaves_to_think_spends_its_grace(tmp_path):
    with hosted(tmp_path, top="rounds = 1", clock='grace = "500ms"') as (run, address, token):
        with dialled(address, token) as (frames, _):
            next(frames)
        wait_for(lambda: stored(tmp_path / "out"))
        arena("bot", "run", "bold", "--address", address, "--token", token)
        assert run.wait(30) == 0
    (fault,) = [record["fault"] for record in export(tmp_path / "out") if record["fault"]]
    assert fault["detail"] == "lost its connection, and used up its grace of 0.5 s for this match"


@pytest.mark.parametrize(
    ("key", "name"),
    [("ed25519", "Ed25519"), ("ed448", "Ed448"), ("rsa-pss", "RSA-PSS"), ("ec -pkeyopt group:P-521", "P-521")],
)
def test_a_key_that_grpc_cannot_use_is_refused_by_name(tmp_path, key, name):
    cert, private = map(str, certificate(tmp_path, key))
    with pytest.raises(InputError, match=f"gRPC cannot use its {name} key"):
        check_listener(Listener(certificate=cert, key=private))


@pytest.mark.long
@pytest.mark.parametrize("curve", ["P-256", "P-384"])
def test_a_key_that_is_accepted_works_and_a_wrong_authority_is_named(tmp_path, curve):
    cert, key = certificate(tmp_path, f"ec -pkeyopt group:{curve}")
    file = tournament_file(tmp_path, BOTS, "rounds = 1")
    with running("tournament", "run", file, "--tls-cert", cert, "--tls-key", key, "--out", tmp_path / "out") as run:
        address = read_until(run, r"Listening on (127.0.0.1:\d+)")[1]
        words = ["bot", "run", "bold", "--address", address, "--token-file", tmp_path / "out" / "tokens" / "guest"]
        assert "TLS failed" in arena(*words, "--tls", status=1).stderr
        arena(*words, "--tls", "--ca", cert)
        assert run.wait(30) == 0


DIAL_FOR_A_SECOND = """
import asyncio, sys
from arena.build.prepare import prepare
from arena.intake.source import parse_one_bot
from arena.referee.relay import Destination, relay

destination = Destination(address=sys.argv[1], token="t", tls=True, authority=None, patience_s=1)
asyncio.run(relay(prepare(parse_one_bot("bold")), destination, 30, report=print))
"""


def test_a_failed_dns_look_up_is_tried_again(monkeypatch):
    monkeypatch.setenv("GRPC_DNS_RESOLVER", "ares")  # which asks only the name server in the address
    with socket.socket(type=socket.SOCK_DGRAM) as name_server:
        name_server.bind(("127.0.0.1", 0))
        too_long_to_send = "tls" + "x" * 64
        address = f"dns://127.0.0.1:{name_server.getsockname()[1]}/{too_long_to_send}.invalid:7100"
        told = subprocess.run([sys.executable, "-c", DIAL_FOR_A_SECOND, address], capture_output=True, text=True)
    assert "Redialling" in told.stdout
    assert "no referee answered" in told.stderr.splitlines()[-1]
