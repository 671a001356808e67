"""A ladder's uploads, from their arrival to their verdict. Each change is one transaction."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from sqlalchemy import func
from sqlmodel import Session, col, select

from arena.store.names import Names
from arena.store.schema import Author, Entrant, Upload, VersionRow
from arena.store.states import PENDING, Unchecked, UploadState
from arena.store.store import Store
from arena.store.versions import label_of, split_label


class Uploader(NamedTuple):
    """What a ladder's terms ask of whoever uploads."""

    author: Author
    arrivals: list[datetime]  # of the uploads that count towards the quota, oldest first
    trials: list[datetime]  # likewise; they have a quota of their own


class UploadLine(NamedTuple):
    """An upload without its evidence, which is long."""

    id: int
    name: str
    key: str
    state: str
    outcome: str
    arrived: datetime
    is_trial: bool


class Findings(NamedTuple):
    """Of a check that an upload has passed."""

    start_s: float
    decision_s: float
    build_network: bool
    connections: str  # that its build made


def uploader(store: Store, name: str) -> Uploader:
    with store.reading() as session:
        return _uploader(session, name)


def _uploader(session: Session, name: str) -> Uploader:
    author = Names(session).author(name)
    counted = select(Upload.arrived).where(Upload.author == author.id, ~col(Upload.by_organiser))
    counted = counted.where(Upload.outcome != Unchecked.OVERTAKEN).order_by(col(Upload.id))

    def arrivals(*, of_trials: bool) -> list[datetime]:
        return [arrived.replace(tzinfo=UTC) for arrived in session.exec(counted.where(Upload.is_trial == of_trials))]

    return Uploader(author, arrivals=arrivals(of_trials=False), trials=arrivals(of_trials=True))


def add_upload(store: Store, name: str, upload_by: Callable[[Uploader], Upload]) -> Upload:
    """`upload_by` may refuse, by raising. Nothing else can be stored between its look at the sender and the upload."""
    with store.changing() as session:
        upload = upload_by(_uploader(session, name))
        session.add(upload)
    return upload


def stored_upload(store: Store, upload_id: int) -> Upload:
    with store.reading() as session:
        return session.get_one(Upload, upload_id)


def upload_lines(store: Store, *, only_pending: bool = False) -> Sequence[UploadLine]:
    """Oldest first."""
    columns = (Upload.id, Author.name, Upload.key, Upload.state, Upload.outcome, Upload.arrived, Upload.is_trial)
    query = select(Upload).join(Author).with_only_columns(*map(col, columns)).order_by(col(Upload.id))
    if only_pending:
        query = query.where(col(Upload.state).in_(PENDING))
    with store.reading() as session:
        return [UploadLine._make(row) for row in session.connection().execute(query)]


def last_arrivals(store: Store) -> dict[int, datetime]:
    """By the author's id. If the organiser adds a known bot again, or goes back to one, nothing has arrived."""
    brought_no_version = col(Upload.version).is_not(None) & col(Upload.id).not_in(select(VersionRow.upload))
    query = select(Upload.author, func.max(Upload.arrived)).group_by(col(Upload.author))
    query = query.where(~col(Upload.is_trial), ~(col(Upload.by_organiser) & brought_no_version))
    with store.reading() as session:
        return dict(session.exec(query).all())


def mark_upload(store: Store, upload_id: int, state: UploadState, *, outcome: str = "", evidence: str = "") -> None:
    """One that has its verdict keeps it."""
    with store.changing() as session:
        upload = session.get_one(Upload, upload_id)
        if upload.state in PENDING:
            upload.state = state
            upload.outcome = outcome
            upload.evidence = evidence


def accept_upload(store: Store, upload_id: int, content_hash: str, findings: Findings | None = None) -> None:
    """It plays from now on. Content that the name has had is no new version, and needs no check if it is playing."""
    with store.changing() as session:
        upload = session.get_one(Upload, upload_id)
        if upload.state not in PENDING:
            return
        author = session.get_one(Author, upload.author)
        version = _version_with(session, author, content_hash)
        if version is None:
            version = _new_version(session, author, upload, content_hash)
            upload.outcome = f"accepted as version {version.number}"
        elif version.entrant == author.playing:
            upload.outcome = f"the same as version {version.number}, which is already playing"
        else:
            upload.outcome = f"back to version {version.number}"
        session.get_one(Entrant, version.entrant).withdrawn = None
        upload.state = UploadState.ACCEPTED
        upload.version = version.entrant
        if findings:
            upload.evidence = findings.connections
            version.start_s = findings.start_s
            version.decision_s = findings.decision_s
            version.build_network = findings.build_network
        _close_earlier_uploads(session, upload)
        if upload.by_organiser:
            author.withdrawn = False
        if not author.withdrawn:
            author.playing = version.entrant


def _close_earlier_uploads(session: Session, accepted: Upload) -> None:
    """Their checks were postponed. If one passed later, it would push the newer version out."""
    earlier = select(Upload).where(Upload.author == accepted.author, Upload.id < accepted.id)
    for upload in session.exec(earlier.where(col(Upload.state).in_(PENDING))):
        upload.state = UploadState.REJECTED
        upload.outcome = Unchecked.OVERTAKEN


def _version_with(session: Session, author: Author, content_hash: str) -> VersionRow | None:
    query = select(VersionRow).join(Entrant).where(VersionRow.author == author.id, Entrant.content_hash == content_hash)
    return session.exec(query).first()


def _new_version(session: Session, author: Author, upload: Upload, content_hash: str) -> VersionRow:
    entrants = session.exec(select(func.count()).select_from(Entrant)).one()
    earlier_versions = session.exec(select(func.count()).where(VersionRow.author == author.id)).one()
    number = earlier_versions + 1
    session.add(Entrant(id=entrants, name=label_of(author.name, number), content_hash=content_hash))
    session.flush()
    version = VersionRow(
        entrant=entrants, author=author.id, number=number, upload=upload.id, accepted=datetime.now(UTC)
    )
    session.add(version)
    return version


def add_bare_versions(store: Store, labels: Sequence[str]) -> None:
    """Versions that have no files, in an empty ladder. Of each name's, the last one is current."""
    now = datetime.now(UTC)
    with store.changing() as session:
        for entrant, label in enumerate(labels):
            name, number = split_label(label)
            author = Names(session).author(name)
            session.add(Entrant(id=entrant, name=label))
            session.flush()
            upload = Upload(
                author=author.id,
                arrived=now,
                by_organiser=True,
                kind="file",
                file_name="",
                key=str(entrant),
                state=UploadState.ACCEPTED,
                version=entrant,
            )
            session.add(upload)
            session.flush()
            session.add(VersionRow(entrant=entrant, author=author.id, number=number, upload=upload.id, accepted=now))
            author.playing = entrant
    store.reload()
