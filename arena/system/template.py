"""A Python that has loaded the SDK, and forks a copy of itself to be each bot. `Forker` starts it and talks to it.

It never sees a card, a token or a bot's code: each copy reads its own orders, from its own pipe. It only imports gRPC.
Nothing starts gRPC before the fork, which would be unsafe.

It is run by its path, as `python -P template.py SOCKET PADDING`, so that it loads no more of Arena than a bot does.
"""

import atexit
import contextlib
import ctypes
import gc
import importlib
import marshal
import os
import socket
import sys
import types
from typing import Any

CAN_FORK = sys.platform == "linux"  # macOS's system libraries do not survive a fork
_PRELOADED = ("arena.sdk", "arena.client.call")
_LOADED_BY_A_CHANNEL = "grpc._channel"
_NEEDED_TO_EXIT = ("sys", "builtins", "threading", "__main__")  # Python looks these up by name as it ends
_REQUEST_BYTES = 64
_COMMAND_LINE_BOUNDS = slice(45, 47)  # arg_start and arg_end in /proc/PID/stat, counted from after the name (proc(5))

_libc = ctypes.CDLL(None)
_libc.getenv.restype = ctypes.c_void_p
_libc.fopen.restype = ctypes.c_void_p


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


def _show_to_others(command: list[str], variables: dict[str, str]) -> None:
    """`ps` and `kill_marked` read the memory in which a process was given its command line and its variables."""
    with open("/proc/self/stat", "rb") as stat:
        fields = stat.read().rpartition(b")")[2].split()
    start, end = map(int, fields[_COMMAND_LINE_BOUNDS])
    if start:  # some container runtimes do not tell
        words = b"\0".join(map(os.fsencode, command))
        room = end - start
        ctypes.memmove(start, words[: room - 1].ljust(room, b"\0"), room)
    for name, value in variables.items():
        room = len(os.environ[name])
        ctypes.memmove(_libc.getenv(name.encode()), value.encode().ljust(room, b"-"), room)


def _run_script(path: str) -> None:
    """By the interpreter's own function for that, so that `__main__`, tracebacks and exits are as they always are."""
    main_module = types.ModuleType("__main__")
    vars(main_module).update(__annotations__={}, __builtins__=sys.modules["builtins"])
    sys.modules["__main__"] = main_module
    file = ctypes.c_void_p(_libc.fopen(os.fsencode(path), b"rb"))
    if not file:
        sys.exit(f"{sys.executable}: can't open file {path!r}")
    close_when_read = 1
    failed = ctypes.pythonapi.PyRun_SimpleFileExFlags(file, os.fsencode(path), close_when_read, None)
    if failed and sys.last_type is not KeyboardInterrupt:  # for that one, Python ends itself by the signal
        sys.exit(1)


def _leave_standing(modules: dict[str, types.ModuleType]) -> None:
    """Keep Python from taking these apart at exit, which would copy every page that they share with the template.

    It clears each module that it finds in `sys.modules`, and frees each that nothing refers to.
    """
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(modules))
    for name in modules:
        sys.modules.pop(name, None)


def _preload() -> None:
    shared_modules: dict[str, types.ModuleType] = {}
    atexit.register(_leave_standing, shared_modules)  # first, so that it runs last
    for name in _PRELOADED:
        importlib.import_module(name)
    with contextlib.suppress(ImportError):  # a later grpcio may rename what it does not publish
        importlib.import_module(_LOADED_BY_A_CHANNEL)
    shared_modules.update({name: module for name, module in sys.modules.items() if name not in _NEEDED_TO_EXIT})


def main() -> None:
    gc.disable()
    _preload()
    if len(os.listdir("/proc/self/task")) > 1:
        sys.exit("a process with threads cannot be forked safely")
    gc.freeze()  # or each copy's collector would write to every page, and so have to copy it
    gc.enable()
    with socket.socket(fileno=int(sys.argv[1])) as line:
        line.send(marshal.dumps({name.partition(".")[0] for name in sys.modules}))
        orders_pipe, output_pipe = _serve(line)

    orders = _take_orders(orders_pipe, output_pipe)
    _show_to_others(orders["command"], orders["marks"])
    os.chdir(orders["directory"])
    os.environ.update(orders["variables"], **orders["marks"], PWD=os.getcwd())
    _leave_watcher(orders["guard"])
    sys.orig_argv = orders["command"]
    sys.argv = orders["argv"]
    sys.path[:0] = orders["import_path"]
    _run_script(os.path.join(os.getcwd(), sys.argv[0]))


if __name__ == "__main__":
    main()
