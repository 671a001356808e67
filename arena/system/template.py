"""A Python that has loaded the SDK, and forks a copy of itself to be each bot. `Forker` starts it and talks to it.

It never sees a card, a token or a bot's code: each copy reads its own orders, from its own pipe. It only imports gRPC.
Nothing starts gRPC before the fork, which would be unsafe. With every bot launched plainly, the demo took 1.6 times
as long, and a long run 1.3 times.

It is run by its path, as `python -P template.py SOCKET`, so that it loads no more of Arena than a bot does.
"""

import builtins
import gc
import importlib
import marshal
import os
import socket
import sys
import types
from importlib.machinery import SourceFileLoader
from typing import Any

_PRELOADED = ("arena.sdk", "arena.client.call")
_REQUEST_BYTES = 64


def _serve(line: socket.socket) -> list[int]:
    """Returns only in a copy, with the descriptors of its orders and its output.

    A request is the pid of a copy, and is answered with its exit status or None. Pid 0 asks for a new copy.
    """
    while True:
        request, descriptors, _, _ = socket.recv_fds(line, _REQUEST_BYTES, maxfds=2)
        if not request:  # the referee has ended
            os._exit(0)
        if pid := int(request):
            ended, status = os.waitpid(pid, os.WNOHANG)
            answer = os.waitstatus_to_exitcode(status) if ended else None
        else:
            answer = _fork()
            if answer == 0:
                return descriptors
        for descriptor in descriptors:
            os.close(descriptor)
        line.send(marshal.dumps(answer))


def _fork() -> int:
    """Like fork(2), but an error is returned as its negative number."""
    try:
        return os.fork()
    except OSError as error:
        return -(error.errno or 1)


def _take_orders(orders_pipe: int, output_pipe: int) -> dict[str, Any]:
    os.setsid()
    os.dup2(orders_pipe, 0)
    os.dup2(output_pipe, 1)
    os.dup2(output_pipe, 2)
    os.close(orders_pipe)
    os.close(output_pipe)
    with open(0, "rb", buffering=0, closefd=False) as pipe:
        orders: dict[str, Any] = marshal.load(pipe)
    return orders


def _leave_watcher(guard: list[str]) -> None:
    """It takes over the pipe that the orders came by."""
    os.waitpid(os.posix_spawn(guard[0], guard, os.environ), 0)
    nothing = os.open(os.devnull, os.O_RDONLY)
    os.dup2(nothing, 0)
    os.close(nothing)


def _run_script(path: str) -> None:
    """As Python does, so that `__main__` and tracebacks are as they always are."""
    main_module = types.ModuleType("__main__")
    loader = SourceFileLoader("__main__", path)
    vars(main_module).update(
        __annotations__={}, __builtins__=builtins, __file__=path, __cached__=None, __loader__=loader
    )
    sys.modules["__main__"] = main_module
    try:
        exec(compile(loader.get_data(path), path, "exec"), vars(main_module))
    except Exception as error:
        assert error.__traceback__ is not None
        without_this_frame = error.__traceback__.tb_next
        sys.excepthook(type(error), error.with_traceback(without_this_frame), without_this_frame)
        sys.exit(1)


def main() -> None:
    gc.disable()
    for name in _PRELOADED:
        importlib.import_module(name)
    if len(os.listdir("/proc/self/task")) > 1:
        sys.exit("a process with threads cannot be forked safely")
    gc.freeze()  # or each copy's collector would write to every page, and so have to copy it
    gc.enable()
    with socket.socket(fileno=int(sys.argv[1])) as line:
        line.send(marshal.dumps({name.partition(".")[0] for name in sys.modules}))
        orders_pipe, output_pipe = _serve(line)

    orders = _take_orders(orders_pipe, output_pipe)
    with open("/proc/self/comm", "w") as own_name:
        own_name.write(orders["process_name"])
    os.chdir(orders["directory"])
    os.environ.update(orders["variables"], PWD=os.getcwd())
    _leave_watcher(orders["guard"])
    sys.orig_argv = orders["command"]
    sys.argv = orders["argv"]
    sys.path[:0] = orders["import_path"]
    _run_script(os.path.join(os.getcwd(), sys.argv[0]))


if __name__ == "__main__":
    main()
