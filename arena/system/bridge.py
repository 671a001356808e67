"""Runs a command, and gives it loopback ports that lead to unix sockets.

    python -I -S bridge.py referee COMMAND...   for a bot whose gRPC library cannot dial the referee's socket
    python -I -S bridge.py FOLDER COMMAND...    for a build: each socket there is named after its port

It runs beside the command, so in a sandbox the ports are on the sandbox's own network, where no other entry can reach
them. It uses only the standard library.
"""

import contextlib
import os
import signal
import socket
import sys
import threading

_CHUNK_BYTES = 2**18
TO_THE_REFEREE = "referee"


def command_for(leads_to: str, command: tuple[str, ...]) -> tuple[str, ...]:
    return (sys.executable, "-I", "-S", __file__, leads_to, *command)


def pass_on(source: socket.socket, target: socket.socket) -> None:
    with contextlib.suppress(OSError):
        while data := source.recv(_CHUNK_BYTES):
            target.sendall(data)
    with contextlib.suppress(OSError):
        target.shutdown(socket.SHUT_RDWR)


def _serve(listening: socket.socket, path: str) -> None:
    """Runs until it is killed with the command's other processes."""
    while True:
        near, _ = listening.accept()
        far = socket.socket(socket.AF_UNIX)
        try:
            near.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            far.connect(path)
        except OSError:
            near.close()
            far.close()
            continue
        threading.Thread(target=pass_on, args=[near, far]).start()
        threading.Thread(target=pass_on, args=[far, near]).start()


def _bridge(port: int, path: str) -> int:
    """Returns the port, which is a free one in place of 0."""
    listening = socket.create_server(("127.0.0.1", port))
    if os.fork() == 0:  # the command keeps this process, so that its exit status is the one that Arena sees
        try:
            _serve(listening, path)
        finally:
            os._exit(1)
    with listening:
        return int(listening.getsockname()[1])


def main() -> None:
    leads_to, *command = sys.argv[1:]
    if leads_to == TO_THE_REFEREE:
        port = _bridge(0, os.environ["ARENA_ADDRESS"].removeprefix("unix:"))
        os.environ["ARENA_ADDRESS"] = f"127.0.0.1:{port}"
    else:
        for name in os.listdir(leads_to):
            with contextlib.suppress(PermissionError):  # a port below 1024
                _bridge(int(name), os.path.join(leads_to, name))
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    try:
        os.execvp(command[0], command)
    except OSError as error:
        sys.exit(f"{command[0]}: {error.strerror}")


if __name__ == "__main__":
    main()
