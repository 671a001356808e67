"""The stored words that Arena acts on. Each is stored as it is shown, so none can be reworded."""

from enum import StrEnum


class UploadState(StrEnum):
    QUEUED = "queued"
    BUILDING = "building"
    CHECKING = "checking"
    ACCEPTED = "accepted"
    REJECTED = "rejected"
    TRIED = "tried"  # a trial that passed its check


PENDING = (UploadState.QUEUED, UploadState.BUILDING, UploadState.CHECKING)


class Unchecked(StrEnum):
    """Why an upload has had no check. It stands in the upload's `outcome`."""

    POSTPONED = "the server could not check it, which is no fault of the bot's; it waits, and will be tried again"
    OVERTAKEN = "it was not checked, since a later upload has taken its place"
    WITHDRAWN = "it was not checked, since its name was withdrawn meanwhile"


class Withdrawal(StrEnum):
    """The reasons for an entrant's `withdrawn` that are no fault of its play. Each follows the word "it"."""

    BY_THE_ORGANISER = "was taken out by the organiser"
    FORGOTTEN = "was removed for good"
    SET_ASIDE = "could not be started, and is tried again from time to time"
