"""The stream of events that keeps one guest's page in step with a table."""

import asyncio
import contextlib
import json
import time
from collections.abc import AsyncIterator

from arena.lobby.table import Table
from arena.web.tables.state import state_for

_HEARTBEAT_S = 1.0  # static/play-stream.js gives a connection up after a few of these are missed
_MOST_DRIFT_S = 1.0  # between the page's countdown and the guest's real clock
_HEARTBEAT = "event: heartbeat\ndata:\n\n"  # an event, since a browser hides comments from the page


async def table_events(table: Table, guest: str) -> AsyncIterator[str]:
    """News that this guest may not know sends nothing, and moves no heartbeat: either could betray another's move."""
    sent = None
    heartbeat_at = 0.0
    countdown_ends_at = 0.0  # on the page
    table.watchers += 1
    try:
        while not table.is_put_away:
            news = table.news  # taken now, so that news that comes while this state is sent is not missed
            now = time.monotonic()
            state = state_for(table, guest)
            person = table.people.get(state["you"])
            if person:
                person.mark_present()
            seconds = person.seconds_left() if person and person.question else None
            clock_stood_still = seconds is not None and now + seconds > countdown_ends_at + _MOST_DRIFT_S
            if state != sent or clock_stood_still:
                message = dict(state)
                if seconds is not None:
                    message["seconds"] = seconds
                    countdown_ends_at = now + seconds
                sent = state
                heartbeat_at = now + _HEARTBEAT_S
                yield f"retry: 1000\ndata: {json.dumps(message)}\n\n"
            elif now >= heartbeat_at:
                heartbeat_at = now + _HEARTBEAT_S
                yield _HEARTBEAT
            if table.closed:
                return
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(news.wait(), heartbeat_at - time.monotonic())
    finally:
        table.watchers -= 1
