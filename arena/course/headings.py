"""What course systems write in a roster, in English, Polish, German, French and Russian. It is all `folded`."""

from arena.competition.people import Person, folded

# Headings of names. An earlier one is preferred.
FULL_NAME = ("fullname", "imieinazwisko", "nazwiskoiimie", "vollstandigername", "nomcomplet", "фио", "полноеимя")
FIRST_NAME = ("firstname", "givenname", "forename", "imie", "imiona", "vorname", "prenom", "имя", "name")
LAST_NAME = (
    *("lastname", "surname", "familyname", "nazwisko", "nachname", "familienname", "nomdefamille", "nom", "фамилия"),
    "name",
)
ANY_NAME = (
    *("name", "names", "student", "studentname", "nom", "uczestnik", "teilnehmer", "kursteilnehmer", "etudiant"),
    *("студент", "имя", "team", "teamname", "author", "nickname", "username", "login", "identifier"),
)
ALSO_IN_CELLS = ("student", "team", "author", "uczestnik", "teilnehmer", "etudiant", "студент")  # as a role, say

_NO_PEOPLE = (
    *("pointspossible", "moglichepunkte", "pointspossibles", "mozliwepunkty", "возможныебаллы"),
    *("studenttest", "teststudent", "classaverage", "overallaverage", "date", "points"),
    *("total", "razem", "suma", "summe", "gesamt", "итого"),
)
_YES = ("1", "t", "tak", "x", "yes", "true")
_GONE = (
    *("suspended", "inactive", "dropped", "withdrawn", "skreslony", "skreslona", "zawieszony", "rezygnacja"),
    *("gesperrt", "inaktiv", "abgemeldet", "suspendu", "inactif", "отчислен", "отчислена", "заблокирован"),
)
_STAFF = ("teacher", "noneditingteacher", "instructor", "ta", "nauczyciel", "trainerin", "enseignant", "преподаватель")
# By heading, the cells that mean somebody takes no part.
_TAKES_NO_PART = {
    **dict.fromkeys(("skreslony", "rezygnacja"), _YES),  # USOS
    **dict.fromkeys(("status", "statut", "статус", "enrollmentstatus"), _GONE),
    **dict.fromkeys(("role", "roles", "rola", "rolle", "rollen", "роль", "роли"), _STAFF),
    "availability": ("no",),  # Blackboard
}


def why_left_out(person: Person) -> str | None:
    is_preview = any(login.endswith("_previewuser") for login in person.identifiers.get("login", ()))
    if is_preview or folded(person.full_name) in _NO_PEOPLE:
        return "no person"
    for heading, cell in person.details.items():
        if folded(cell) in _TAKES_NO_PART.get(folded(heading), ()):
            return f"{heading}: {cell}"
    return None
