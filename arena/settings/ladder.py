"""A ladder's settings. Its file is a tournament file with a few keys more, and a few less."""

import os
from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

from arena.errors import InputError
from arena.intake.manifest import MAX_BYTES
from arena.progress import Report, ignore
from arena.settings import values
from arena.settings.file import read_file
from arena.settings.flags import Flags
from arena.settings.model import Change, LadderTerms, Settings, Typed
from arena.settings.resolve import on_top_of, terms_of_play, with_deals, with_memory
from arena.settings.sections import Reader
from arena.settings.trust import with_sandbox
from arena.settings.values import reading

_ONLY_FOR_TOURNAMENTS = ("rounds", "schedule", "time", "skip_broken", "listen", "challengers")
_DEFAULTS = {"name": "Ladder"}
_LONGEST_CONTACT = 200  # characters
_UNDATED = ("url", "contact")  # their changes make no difference to any result


def read_deadline(typed: object) -> datetime | None:
    if str(typed).strip().lower() == "never":
        return None
    example = "2027-01-31T23:59:00+01:00"
    try:
        moment = datetime.fromisoformat(str(typed).strip().upper())
    except ValueError:
        raise InputError(f"expected a date and time such as {example}, not {typed!r:.80}") from None
    if moment.tzinfo is None:
        raise InputError(f"give the time of day and its offset from UTC, as in {example}")
    return moment


def _upload_size(typed: object) -> int:
    size_mb = values.megabytes(typed, least=1)
    if size_mb * 2**20 > MAX_BYTES:
        raise InputError(f"a bot can have at most {MAX_BYTES // 2**20} MB")
    return size_mb


def _site(typed: object) -> str:
    url = values.text(typed).strip().rstrip("/")
    try:
        parts = urlsplit(url)
    except ValueError:
        parts = urlsplit("")
    if parts.scheme not in ("http", "https") or not parts.netloc or parts.query or parts.fragment:
        raise InputError(f'expected the site\'s address, such as "https://example.org/thousand", not {typed!r:.80}')
    return url


def _contact(typed: object) -> str:
    contact = " ".join(str(typed).split())
    if len(contact) > _LONGEST_CONTACT or not contact.isprintable():
        raise InputError(f"expected a line of at most {_LONGEST_CONTACT} characters, such as an e-mail address")
    return contact


# By its key in a file: the field of `LadderTerms`, and how it is read.
_TERMS: Mapping[str, tuple[str, Reader]] = {
    "matches_each": ("matches_each", partial(values.whole, least=1, most=10**6)),
    "uploads_a_day": ("uploads_a_day", partial(values.whole, least=1, most=10**4)),
    "upload_size": ("upload_size_mb", _upload_size),
    "closes": ("closes", read_deadline),
    "url": ("url", _site),
    "contact": ("contact", _contact),
}


def with_flagged_terms(terms: LadderTerms, flagged: Typed) -> LadderTerms:
    """`flagged` is keyed like a file. None stands for a flag that was not given."""
    for key, typed in flagged.items():
        if typed is not None:
            with reading(f"--{key.replace('_', '-')}"):
                terms = _with_term(terms, key, typed)
    return terms


def _with_term(terms: LadderTerms, key: str, typed: object) -> LadderTerms:
    field, read = _TERMS[key]
    return replace(terms, **{field: read(typed)})


def changeable(settings: Settings) -> dict[str, str]:
    """By key, the settings that can be changed on a running ladder, as one would type them."""
    terms = settings.ladder
    assert terms is not None
    of_the_sandbox = {"memory": f"{settings.memory_mb}MB", "build_network": str(settings.build_network).lower()}
    return {
        "matches_each": str(terms.matches_each),
        "uploads_a_day": str(terms.uploads_a_day),
        "upload_size": f"{terms.upload_size_mb}MB",
        "closes": terms.closes.isoformat() if terms.closes else "never",
        "url": terms.url,
        "contact": terms.contact,
        "move_time": f"{settings.limits.move:g}s",
        "start_time": f"{settings.limits.start:g}s",
        **(of_the_sandbox if settings.sandbox else {}),
    }


def changed_by(stored: Settings, flags: Flags, flagged_terms: Typed) -> Settings:
    """Each change is noted with its date."""
    assert stored.ladder is not None
    flagged = flags.settings()
    of_the_sandbox = {key: getattr(flagged, key) for key in ("memory_mb", "build_network") if flagged.is_given(key)}
    if of_the_sandbox and not stored.sandbox:
        raise InputError("only the sandbox limits memory and a build's network, and this ladder has none")
    clock = {"move": flags.move_time, "start": flags.start_time}
    limits = replace(stored.limits, **{key: getattr(flagged.limits, key) for key, typed in clock.items() if typed})
    terms = with_flagged_terms(stored.ladder, flagged_terms)
    changed = stored.changed(limits=limits, ladder=terms, **of_the_sandbox)

    before = changeable(stored)
    changes = [
        Change(datetime.now(UTC), key, old=before[key], new=value)
        for key, value in changeable(changed).items()
        if value != before[key] and key not in _UNDATED
    ]
    return changed.changed(ladder=replace(terms, changes=(*terms.changes, *changes)))


def resolve_ladder(
    file: Path | None, flags: Flags, flagged_terms: Typed, report: Report = ignore, last_season: Settings | None = None
) -> Settings:
    """Its `bots` are those that the file lists, which are still to be added."""
    flagged = flags.settings()
    written = read_file(file) if file else {}
    terms = LadderTerms()
    if last_season and last_season.ladder:
        inherited = terms_of_play(last_season) | {"name": last_season.name, "seats": last_season.seats}
        written = on_top_of(inherited, written, flags)
        terms = replace(last_season.ladder, closes=None, changes=())
    with reading(str(file)):
        for key in _ONLY_FOR_TOURNAMENTS:
            if written.get(key):
                raise InputError(f"{key}: a ladder draws its own tables and starts every bot itself; remove this")
        for key, typed in written.pop("ladder", {}).items():
            with reading(key):
                terms = _with_term(terms, key, typed)
        settings = Settings.from_user(_DEFAULTS | flags.over(written))
        settings = with_memory(with_sandbox(settings, settings.bots, flags.sandbox, report), flagged)
    return with_deals(settings).changed(
        ladder=with_flagged_terms(terms, flagged_terms),
        file=os.path.abspath(file) if file else None,
        trusts_every_bot=flags.sandbox is False or bool(last_season and last_season.trusts_every_bot),
    )
