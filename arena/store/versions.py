"""The versions on a ladder, as everything that reads one sees them."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import aliased
from sqlmodel import col

from arena.store.schema import Author, Entrant, Upload, VersionRow
from arena.store.states import Withdrawal
from arena.store.store import Store


def label_of(name: str, number: int) -> str:
    """A version's name as an entrant, and so in the records of its matches."""
    return f"{name}@{number}"


def split_label(label: str) -> tuple[str, int]:
    name, _, number = label.rpartition("@")
    return name, int(number)


@dataclass(frozen=True)
class Version:
    """One content hash under a name. It is what plays and is rated."""

    id: int  # as an entrant
    name: str
    number: int
    content_hash: str
    accepted: datetime
    is_current: bool
    replaced: int | None  # the number of the version that its name had before it
    withdrawn: str | None  # why it was taken out of play; it follows the word "it"
    # Of the upload that brought its files:
    kind: str
    file_name: str
    key: str
    # Of its last check:
    start_s: float = 0.0
    decision_s: float = 0.0
    build_network: bool = True

    @property
    def label(self) -> str:
        return label_of(self.name, self.number)


def all_versions(store: Store) -> list[Version]:
    """Oldest first. A tournament has none."""
    return _versions(store)


def current_versions(store: Store) -> list[Version]:
    return _versions(store, col(Author.playing) == VersionRow.entrant)


def versions_of(store: Store, name: str) -> list[Version]:
    return _versions(store, col(Author.folded_name) == name.casefold())


def versions_by(store: Store, author_id: int) -> list[Version]:
    """For work that takes time, in which the name may change."""
    return _versions(store, col(Author.id) == author_id)


def set_aside_versions(store: Store) -> list[Version]:
    """Those that would be playing if they could be started."""
    set_aside = _versions(store, col(Entrant.withdrawn) == Withdrawal.SET_ASIDE, ~col(Author.withdrawn))
    return [version for version in set_aside if _is_newer_than_what_plays(store, version)]


def _is_newer_than_what_plays(store: Store, version: Version) -> bool:
    playing = [each.id for each in versions_of(store, version.name) if each.is_current and not each.withdrawn]
    accepted = [
        upload.version for upload in uploads_of(store, version.name) if upload.version in (version.id, *playing)
    ]
    return accepted[-1] == version.id


def uploads_of(store: Store, name: str) -> list[Upload]:
    """Oldest first."""
    return _uploads(store, col(Author.folded_name) == name.casefold())


def uploads_by(store: Store, author_id: int) -> list[Upload]:
    """Oldest first."""
    return _uploads(store, col(Author.id) == author_id)


def _uploads(store: Store, condition: Any) -> list[Upload]:
    query = select(Upload).join(Author).where(condition).order_by(col(Upload.id))
    with store.reading() as session:
        return list(session.scalars(query))


def _versions(store: Store, *conditions: Any) -> list[Version]:
    columns = (
        VersionRow.entrant,
        VersionRow.number,
        VersionRow.accepted,
        VersionRow.start_s,
        VersionRow.decision_s,
        VersionRow.build_network,
        Author.name,
        Author.playing,
        Entrant.content_hash,
        Entrant.withdrawn,
        Upload.kind,
        Upload.file_name,
        Upload.key,
    )
    query = (
        select(*map(col, columns), _number_replaced().label("replaced"))
        .join(Author, col(Author.id) == VersionRow.author)
        .join(Entrant, col(Entrant.id) == VersionRow.entrant)
        .join(Upload, col(Upload.id) == VersionRow.upload)
        .where(*conditions)
        .order_by(col(VersionRow.entrant))
    )
    with store.reading() as session:
        return [_version_from(row) for row in session.execute(query)]


def _number_replaced() -> Any:
    """It need not be one less than the version's own, since a name can go back."""
    earlier_upload = aliased(Upload)
    its_version = aliased(VersionRow)
    return (
        select(col(its_version.number))
        .join(earlier_upload, col(earlier_upload.version) == its_version.entrant)
        .where(col(earlier_upload.author) == VersionRow.author, col(earlier_upload.id) < VersionRow.upload)
        .where(col(its_version.number) < VersionRow.number)
        .order_by(col(earlier_upload.id).desc())
        .limit(1)
        .scalar_subquery()
    )


def _version_from(row: Any) -> Version:
    return Version(
        id=row.entrant,
        name=row.name,
        number=row.number,
        content_hash=row.content_hash,
        accepted=row.accepted.replace(tzinfo=UTC),
        is_current=row.playing == row.entrant,
        replaced=row.replaced,
        withdrawn=row.withdrawn,
        kind=row.kind,
        file_name=row.file_name,
        key=row.key,
        start_s=row.start_s,
        decision_s=row.decision_s,
        build_network=row.build_network,
    )
