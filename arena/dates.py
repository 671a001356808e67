"""The one way in which Arena writes a date and time."""

from datetime import datetime, timedelta, timezone


def moment(time: datetime) -> str:
    """One without a zone is from the database, and so in UTC."""
    zone = timezone(time.utcoffset() or timedelta(0))
    return f"{time:%Y-%m-%d %H:%M} {zone}"
