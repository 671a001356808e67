"""What only a ladder's organiser may see. The server has its readers make these, since they take a while."""

from arena.competition.kinds import read_ladder
from arena.course.feedback import grades_of
from arena.ladder.status import status_of
from arena.store.folder import Folder
from arena.store.names import all_authors
from arena.web.ladder.private import end_of_log, latest_uploads
from arena.web.rendering import render


def organisers_panels(folder: Folder, chosen_id: int | None) -> str:
    """The part of their page that changes. One name, the chosen author's, is shown in full."""
    with read_ladder(folder) as ladder:
        authors = sorted(all_authors(ladder.store), key=lambda author: author.folded_name)
        chosen = next((author for author in authors if author.id == chosen_id), None)
        return render(
            "organiser_panels",
            title=ladder.name,
            pages=f"t/{folder.path.name}",
            status=status_of(ladder),
            closes=ladder.terms.closes,
            authors=authors,
            people=ladder.people(),
            participants={each.name: each for each in ladder.everybody(complete=False)},
            chosen=chosen,
            own_deadline=ladder.deadline_for(chosen) if chosen else None,
            uploads=latest_uploads(ladder, chosen.name) if chosen else [],
            log=end_of_log(ladder, chosen.name) if chosen else "",
        )


def marks(folder: Folder) -> bytes:
    with read_ladder(folder) as ladder:
        return grades_of(ladder)
