"""Protobuf's own framing, for messages that are joined from serialised parts."""

from functools import partial

from arena.protocol.memo import Memo

# Wire types
VARINT = 0
FIXED_64 = 1
LENGTH_PREFIXED = 2


def tag(field: int, wire_type: int) -> int:
    return (field << 3) | wire_type


def varint(number: int) -> bytes:
    """Seven bits to a byte, lowest first. The top bit says that more follow."""
    groups = []
    while number >= 0x80:
        groups.append((number & 0x7F) | 0x80)
        number >>= 7
    groups.append(number)
    return bytes(groups)


def head(field: int, length: int) -> bytes:
    """The tag and length that precede a nested message or a packed list."""
    return varint(tag(field, LENGTH_PREFIXED)) + varint(length)


def heads(field: int) -> Memo[bytes]:
    """By length."""
    return Memo(partial(head, field))


def nested(field: int, body: bytes) -> bytes:
    return head(field, len(body)) + body
