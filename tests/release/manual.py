"""Reads a release's manual, and says which of the facts from interface.py it shows. Only those are promised."""

import ast
import re
from typing import NamedTuple

FOR_DEVELOPERS = ("architecture.md", "adding-a-rule.md")
CODE = re.compile(r"```\w*\n(.*?)```|`([^`]+)`", re.DOTALL)
HEADING = re.compile(r"^(?=##+ )", re.MULTILINE)

# The headings under which each class's attributes are described. A word such as `rules` proves nothing elsewhere.
CLASS_HEADINGS = {
    "Bot": ["Bot", "Forced moves", "Quick votes", "Many decisions at once"],
    "Card": ["Cards and moves"],
    "ComparisonResult": ["Reading the result", "Tuning parameters"],
    "Deal": ["Sampling the hidden cards"],
    "DealRecord": ["Matches without a referee"],
    "DealResult": ["Bot"],
    "MatchRecord": ["Matches without a referee"],
    "MatchResult": ["Bot"],
    "Move": ["Cards and moves"],
    "Rules": ["Switches", "The view"],
    "Suit": ["Cards and moves"],
    "View": ["The view", "Positions in unit tests"],
}
LADDER_KEYS = ("matches-each", "uploads-a-day", "upload-size", "closes", "url")
# The beginnings of facts that the manual tells in prose, where no search of its code finds them.
TOLD_IN_PROSE = (
    *(f"arena ladder create --{key}:" for key in LADDER_KEYS),
    *(f"arena ladder set --{key}:" for key in LADDER_KEYS),
    "arena bot debug --no-sandbox:",
    "arena bot new --language: defaults",
    "arena bot review --no-sandbox:",
    "arena bot review --sandbox:",
    "arena bot run --wait: defaults",
    "arena serve --host: defaults",
    "arena tournament resume --time:",
    *(f"compare: the parameter {name} " for name in ("against", "margin", "rules", "fresh")),
    *(f"play_match: the parameter {name} " for name in ("match_id", "names", "fresh")),
    "gymnasium_env: the parameter seat ",
    "pettingzoo_env: the parameter reward ",
    "sample_deal: takes argument 2 ",
    "sample_deals: takes argument 3 ",
    "sample_hands: takes argument 3 ",
)
# The beginnings of facts that the search finds only because another command or class is described nearby.
FOUND_BY_CHANCE = (
    "arena bot run --start-time:",
    "arena ladder create --no-sandbox:",
    "arena serve --no-sandbox:",
    "ComparisonResult.by:",
    "ComparisonResult.new:",
    "ComparisonResult.old:",
)


class Section(NamedTuple):
    heading: str
    text: str

    @property
    def code(self):
        """Each span of code, and each line of a block."""
        pieces = [block or span for block, span in CODE.findall(self.text)]
        return [line.strip() for piece in pieces for line in piece.splitlines()]


def sections_of(page):
    texts = HEADING.split(page.read_text(encoding="utf-8"))
    return [Section(text.partition("\n")[0].lstrip("# "), text) for text in texts]


def has_word(word, lines):
    whole_word = rf"(?<![\w-]){re.escape(word)}(?![\w-])"
    return any(re.search(whole_word, line) for line in lines)


def calls_of(function, lines):
    """The calls that the lines show, as syntax trees."""
    for line in lines:
        for start in re.finditer(rf"\b{function}\(", line):
            rest = line[start.start() :]
            for bracket in re.finditer(r"\)", rest):
                try:
                    yield ast.parse(rest[: bracket.end()], mode="eval").body
                    break
                except SyntaxError:
                    continue  # this bracket closes an inner call


class Manual:
    def __init__(self, source):
        """`source` is the folder of the release's commit."""
        pages = [source / "README.md", *sorted(source.glob("docs/*.md"))]
        self._pages = [sections_of(page) for page in pages if page.name not in FOR_DEVELOPERS]
        self._sections = [section for page in self._pages for section in page]
        self._code = [line for section in self._sections for line in section.code]

    def shows(self, fact):
        if fact.startswith(TOLD_IN_PROSE):
            return True
        if fact.startswith(FOUND_BY_CHANCE):
            return False
        subject, _, claim = fact.partition(": ")
        if subject.split()[0] == "arena":
            return self._shows_of_the_command_line(subject, claim)
        return self._shows_of_the_sdk(subject, claim)

    def _shows_of_the_command_line(self, subject, claim):
        command, dashes, flag_name = subject.partition(" --")
        if not dashes:
            return has_word(command, self._code)
        flag = f"--{flag_name}"
        sections = list(self._sections_with_flag(command, flag))
        if default := re.fullmatch("defaults to (.*)", claim):
            lines = [line for section in sections for line in section.text.splitlines()]
            flags_lines = [line.replace(",", "") for line in lines if has_word(flag, [line])]
            return has_word(default[1], flags_lines)
        if variable := re.fullmatch("reads (.*)", claim):
            return any(has_word(variable[1], section.code) for section in sections)
        return bool(sections)

    def _sections_with_flag(self, command, flag):
        """A flag follows its command in an example, or stands by itself on a page that has named the command."""
        names = (command, command.removeprefix("arena "))
        for page in self._pages:
            is_named = False
            for section in page:
                examples = [line for line in section.code if line.startswith(names)]
                is_named = is_named or bool(examples)
                lone_flags = [line for line in section.code if line.startswith("--")]
                if has_word(flag, examples) or (is_named and has_word(flag, lone_flags)):
                    yield section

    def _shows_of_the_sdk(self, subject, claim):
        owner, _, attribute = subject.rpartition(".")
        if attribute.isupper() and owner:  # to show an enum is to show its members
            return has_word(owner, self._code)
        code = self._code_about(owner) if owner else self._code
        if not has_word(attribute, code):
            return False
        if claim.startswith("is "):
            return True
        return self._shows_of_a_call(attribute, claim, code)

    def _code_about(self, owner):
        """In `Card.of`, the word `of` says nothing about a `Move`, so other classes' attributes are taken out."""
        headings = CLASS_HEADINGS.get(owner, [])
        sections = [section for section in self._sections if section.heading in headings]
        other_classes_attribute = rf"\b(?!{owner}\.)[A-Z][a-z]+\.\w+"
        return [re.sub(other_classes_attribute, "other", line) for section in sections for line in section.code]

    def _shows_of_a_call(self, function, claim, code):
        calls = list(calls_of(function, code))
        if position := re.fullmatch(r"takes argument (\d+) by position", claim):
            return any(len(argument_list(call)) >= int(position[1]) for call in calls)
        if parameter := re.match(r"the parameter (\w+) ", claim):
            return any(parameter[1] in parameters_named_in(call) for call in calls)
        return bool(calls)


def argument_list(call):
    """A method that is shown as it is defined has `self` or `cls` first."""
    written = [ast.unparse(argument) for argument in call.args]
    return [argument for argument in written if argument not in ("self", "cls")]


def parameters_named_in(call):
    return [*argument_list(call), *(keyword.arg for keyword in call.keywords)]
