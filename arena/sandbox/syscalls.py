"""The seccomp filter that keeps a sandboxed bot in one process group, on its core, and stopped while it is stopped."""

import errno
import platform
import struct
from dataclasses import dataclass

_MACHINES = ("x86_64", "aarch64")
_AUDIT_ARCHES = (0xC000003E, 0xC00000B7)  # linux/audit.h
_FIRST_X32_CALL = 0x40000000  # a second numbering of the calls, which x86-64 also accepts

# Linux's numbers, whatever system this module is imported on.
_SIGCONT = 18
_F_SETSIG = 10
_PR_SET_PDEATHSIG = 1

# Classic BPF (linux/bpf_common.h), and the offsets and verdicts of linux/seccomp.h.
_LOAD = 0x20
_AND = 0x54
_JUMP_IF_EQUAL = 0x15
_JUMP_IF_AT_LEAST = 0x35
_RETURN = 0x06
_NUMBER_AT = 0
_ARCH_AT = 4
_ARGUMENTS_AT = 16
_ALLOW = 0x7FFF0000
_SKIP_WITH_ERRNO = 0x00050000


@dataclass(frozen=True)
class _Skipped:
    """A system call that is not carried out: always, or if one argument has a certain value."""

    numbers: tuple[int, int]  # on each of _MACHINES
    error: int = 0  # with none, the call seems to succeed, so that an honest program carries on
    argument: int | None = None
    value: int = 0
    mask: int = 0xFFFFFFFF


_SKIPPED = {
    # Ways to leave the group or the core.
    "setsid": _Skipped((112, 157)),
    "setpgid": _Skipped((109, 154)),
    "sched_setaffinity": _Skipped((203, 122)),
    "io_uring_setup": _Skipped((425, 425), errno.ENOSYS),  # its threads choose their own cores
    # Ways to send SIGCONT, which might arrive just after the stop.
    "kill": _Skipped((62, 129), argument=1, value=_SIGCONT),
    "tkill": _Skipped((200, 130), argument=1, value=_SIGCONT),
    "tgkill": _Skipped((234, 131), argument=2, value=_SIGCONT),
    "rt_sigqueueinfo": _Skipped((129, 138), argument=1, value=_SIGCONT),
    "rt_tgsigqueueinfo": _Skipped((297, 240), argument=2, value=_SIGCONT),
    "pidfd_send_signal": _Skipped((424, 424), argument=1, value=_SIGCONT),
    # Ways to have the kernel send it later. A filter cannot see a signal's number behind a pointer.
    "timer_create": _Skipped((222, 107), errno.ENOSYS),
    "mq_notify": _Skipped((244, 184), errno.ENOSYS),
    "fcntl": _Skipped((72, 25), errno.EINVAL, argument=1, value=_F_SETSIG),
    "prctl": _Skipped((157, 167), argument=0, value=_PR_SET_PDEATHSIG),
    "clone": _Skipped((56, 220), errno.EINVAL, argument=0, value=_SIGCONT, mask=0xFF),
    "clone3": _Skipped((435, 435), errno.ENOSYS),  # C libraries then use clone
    # A tracer decides whether a process stops.
    "ptrace": _Skipped((101, 117), errno.EPERM),
}


_WAYS_OFF_THE_CORES = ("sched_setaffinity", "io_uring_setup")


def can_filter() -> bool:
    is_64_bit = struct.calcsize("P") == 8
    return platform.machine() in _MACHINES and is_64_bit


def call_filter(*, building: bool = False) -> bytes:
    """In the form that bwrap reads. A build is only kept on its cores."""
    calls = [_SKIPPED[name] for name in (_WAYS_OFF_THE_CORES if building else _SKIPPED)]
    column = _MACHINES.index(platform.machine())
    refuse = _instruction(_RETURN, _SKIP_WITH_ERRNO | errno.ENOSYS)
    program = [
        _instruction(_LOAD, _ARCH_AT),
        _instruction(_JUMP_IF_EQUAL, _AUDIT_ARCHES[column], skip_if_true=1),
        refuse,
        _instruction(_LOAD, _NUMBER_AT),
        _instruction(_JUMP_IF_AT_LEAST, _FIRST_X32_CALL, skip_if_false=1),
        refuse,
    ]
    for call in calls:
        verdict = _verdict(call)
        program.append(_instruction(_JUMP_IF_EQUAL, call.numbers[column], skip_if_false=len(verdict)))
        program += verdict
    program.append(_instruction(_RETURN, _ALLOW))
    return b"".join(program)


def _verdict(call: _Skipped) -> list[bytes]:
    skip = _instruction(_RETURN, _SKIP_WITH_ERRNO | call.error)
    if call.argument is None:
        return [skip]
    return [
        _instruction(_LOAD, _ARGUMENTS_AT + 8 * call.argument),  # its lower half, which is all that the kernel reads
        _instruction(_AND, call.mask),
        _instruction(_JUMP_IF_EQUAL, call.value, skip_if_false=1),
        skip,
        _instruction(_RETURN, _ALLOW),
    ]


def _instruction(code: int, operand: int, *, skip_if_true: int = 0, skip_if_false: int = 0) -> bytes:
    return struct.pack("=HBBI", code, skip_if_true, skip_if_false, operand)
