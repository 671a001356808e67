"""Erases what a ladder's database holds of people and their bots. Their matches stay."""

from collections.abc import Collection

from sqlmodel import Session, col, delete, select

from arena.store.names import Names
from arena.store.rows import pack_notes, unpack_notes
from arena.store.schema import Author, Entrant, MatchRow, NotesRow, PersonRow, SeatRow, Upload, VersionRow
from arena.store.states import PENDING, UploadState, Withdrawal
from arena.store.store import Store


def erase(store: Store, *, people: Collection[int], names: Collection[str]) -> None:
    """Each of `names` loses all its people, and gets a name that leads to nobody. It needs the folder's lock."""
    with store.changing() as session:
        session.execute(delete(PersonRow).where(col(PersonRow.id).in_(people)))
        stored = Names(session)
        for name in names:
            author = stored.author(name)
            author.is_forgotten = True
            stored.withdraw(name)
            _erase_work(session, author)
            stored.rename(author, stored.unused_name())
    store.reload()
    store.wipe_free_pages()


def _erase_work(session: Session, author: Author) -> None:
    session.execute(delete(PersonRow).where(col(PersonRow.author) == author.id))
    for upload in session.exec(select(Upload).where(Upload.author == author.id)).all():
        upload.file_name = upload.outcome = upload.evidence = ""
        upload.key = f"forgotten-{upload.id}"
        if upload.state in PENDING:
            upload.state = UploadState.REJECTED
    for version in session.exec(select(VersionRow).where(VersionRow.author == author.id)).all():
        session.get_one(Entrant, version.entrant).withdrawn = Withdrawal.FORGOTTEN
        _erase_own_words(session, version.entrant)


def _erase_own_words(session: Session, entrant: int) -> None:
    """A bot's notes, and what it printed before a fault."""
    own = select(MatchRow).join(SeatRow, col(SeatRow.number) == MatchRow.number).where(SeatRow.entrant == entrant)
    for match in session.exec(own.where(SeatRow.result == "forfeited")).all():
        match.evidence = None
    with_notes = select(NotesRow, MatchRow.seats).join(MatchRow, col(MatchRow.number) == NotesRow.number)
    with_notes = with_notes.join(SeatRow, col(SeatRow.number) == NotesRow.number).where(SeatRow.entrant == entrant)
    for notes, seats in session.exec(with_notes).all():
        notes.packed = pack_notes([note for note in unpack_notes(notes.packed) if seats[note.seat] != entrant])
