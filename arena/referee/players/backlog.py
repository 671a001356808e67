"""What waits to be sent to a bot: decisions to make, and results to hear."""

from collections import deque
from collections.abc import Sequence

from arena.game.deal import VOTE
from arena.game.view import DealResult, MatchResult
from arena.protocol.encode import encode_deal_result, encode_match_result
from arena.referee.play import Question

MAX_RESULTS = 2048  # in one frame; with 1024 decisions, that stays under gRPC's default limit of 4 MiB


class QuestionBacklog:
    def __init__(self) -> None:
        self.quick_votes = False  # whether a new vote may share a frame
        self._together: list[Question] = []
        self._alone: deque[Question] = deque()  # votes, which have their own limit, and the decisions of a failed frame

    def __len__(self) -> int:
        return len(self._together) + len(self._alone)

    def fills_frame(self, size: int) -> bool:
        return bool(self._alone) or len(self._together) >= size

    def add(self, question: Question) -> None:
        if question.view.phase is VOTE and not self.quick_votes:  # not `is_vote`, to spare a call for each decision
            self._alone.append(question)
        else:
            self._together.append(question)

    def put_back(self, questions: Sequence[Question]) -> None:
        """They go before the others, in this order. Votes go alone, since the bot may not have been quick."""
        self.put_back_alone([question for question in questions if question.is_vote])
        self._together[:0] = [question for question in questions if not question.is_vote]

    def put_back_alone(self, questions: Sequence[Question]) -> None:
        self._alone.extendleft(reversed(questions))

    def take_frame(self, size: int) -> list[Question]:
        if self._alone:
            return [self._alone.popleft()]
        frame = self._together[:size]
        del self._together[:size]
        return frame

    def waiting(self) -> list[Question]:
        return [*self._alone, *self._together]

    def remove(self, question: Question) -> None:
        if question in self._alone:
            self._alone.remove(question)
        else:
            self._together.remove(question)

    def take_all(self) -> list[Question]:
        questions = self.waiting()
        self._alone.clear()
        self._together.clear()
        return questions


class ResultBacklog:
    """A restarted bot hears no result of a match that only its earlier process was asked in.

    Its hooks could not know that match, and might fail on them, which would cost another match.
    """

    def __init__(self) -> None:
        self.due = False  # whether they deserve a frame even if there is no decision to send
        self._encoded: list[bytes] = []
        self._known_matches: set[int] = set()  # unfinished, and asked in on this connection
        self._forgotten_matches: set[int] = set()  # unfinished, and asked in only on an earlier one

    @property
    def overflows_frame(self) -> bool:
        return len(self._encoded) > MAX_RESULTS

    def add_deal(self, match_id: int, result: DealResult) -> None:
        """It waits for the next frame that is sent anyway."""
        if match_id not in self._forgotten_matches:
            self._encoded.append(encode_deal_result(match_id, result))

    def add_match(self, match_id: int, result: MatchResult) -> None:
        if match_id not in self._forgotten_matches:
            self._encoded.append(encode_match_result(match_id, result))
            self.due = True
        self._known_matches.discard(match_id)
        self._forgotten_matches.discard(match_id)

    def take_frame(self) -> list[bytes]:
        taken = self._encoded[:MAX_RESULTS]
        del self._encoded[:MAX_RESULTS]
        self.due = bool(self._encoded)
        return taken

    def note_asked(self, frame: Sequence[Question]) -> None:
        self._known_matches.update([question.match_id for question in frame])
        if self._forgotten_matches:
            self._forgotten_matches -= self._known_matches

    def forget_connection(self) -> None:
        self._forgotten_matches |= self._known_matches
        self._known_matches.clear()
        self._encoded.clear()
        self.due = False
