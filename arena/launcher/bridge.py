"""Runs a bot whose gRPC library cannot dial a unix socket, and gives it a loopback port that leads there.

Usage: python -I -S bridge.py COMMAND... It runs beside the bot, so in a sandbox the port is on the sandbox's own
network, where no other entry can reach it. It uses only the standard library.
"""

import contextlib
import os
import signal
import socket
import sys
import threading

_CHUNK_BYTES = 2**18


def _pass_on(source: socket.socket, target: socket.socket) -> None:
    with contextlib.suppress(OSError):
        while data := source.recv(_CHUNK_BYTES):
            target.sendall(data)
    with contextlib.suppress(OSError):
        target.shutdown(socket.SHUT_RDWR)


def _serve(listening: socket.socket, door_path: str) -> None:
    """Runs until it is killed with the bot's other processes."""
    while True:
        bot, _ = listening.accept()
        referee = socket.socket(socket.AF_UNIX)
        try:
            bot.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            referee.connect(door_path)
        except OSError:
            bot.close()
            referee.close()
            continue
        threading.Thread(target=_pass_on, args=[bot, referee]).start()
        threading.Thread(target=_pass_on, args=[referee, bot]).start()


def main() -> None:
    command = sys.argv[1:]
    listening = socket.create_server(("127.0.0.1", 0))
    if os.fork() == 0:  # the bot keeps this process, so that its exit status is the one that the referee sees
        _serve(listening, door_path=os.environ["ARENA_ADDRESS"].removeprefix("unix:"))
    host, port = listening.getsockname()
    os.environ["ARENA_ADDRESS"] = f"{host}:{port}"
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    try:
        os.execvp(command[0], command)
    except OSError as error:
        sys.exit(f"{command[0]}: {error.strerror}")


if __name__ == "__main__":
    main()
