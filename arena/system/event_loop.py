"""The event loop of a referee. With asyncio's own, a short tournament takes a sixth more processor time."""

from uvloop import run

__all__ = ["run"]
