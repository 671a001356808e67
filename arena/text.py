"""Keeps text that strangers wrote, such as bots' names and output, from being anything but text."""

import hashlib
import re

_JOINER = "\u200d"  # not printable by itself, but part of many emoji
# Markdown's own signs, and what GitHub would turn into a link, a mention, an emoji or a formula.
_MARKDOWN_SIGN = re.compile(r"[\\`*_\[\]<>|~&#!$@:]|(?<=www)\.")
# A spreadsheet that splits at another separator than ours ignores our quotes, so a cell can start within the text.
_START_OF_A_FORMULA = re.compile(r"""(?:^|(?<=[;,|\n]))(?=[\s"]*[=+\-@])""")
_DEVICE = re.compile(r"con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]", re.IGNORECASE)
_FILE_NAME_BYTES = 250  # of the 255 that disks allow; the rest is for an ending
_MINUTE = 60
_HOUR = 60 * _MINUTE
_DAY = 24 * _HOUR


def printable(text: str) -> str:
    """Spells out control characters, except line breaks, so that a terminal cannot obey them."""
    text = text.replace("\r\n", "\n").expandtabs(4)
    if text.replace("\n", "").isprintable():
        return text
    return "".join(_spelled_out(character) for character in text)


def _spelled_out(character: str) -> str:
    if character.isprintable() or character in ("\n", _JOINER):
        return character
    return character.encode("unicode_escape").decode()


def markdown(text: str) -> str:
    one_line = printable(text).replace("\n", " ")
    return _MARKDOWN_SIGN.sub(r"\\\g<0>", one_line)


def spreadsheet(text: str) -> str:
    """A leading apostrophe stops a spreadsheet from reading a cell as a formula."""
    return _START_OF_A_FORMULA.sub("'", printable(text))


def is_device_name(name: str) -> bool:
    """Windows takes such a name for a device, in any folder and with any ending."""
    return _DEVICE.fullmatch(name.partition(".")[0].rstrip()) is not None


def file_name(name: str) -> str:
    """A harmless file name on every system, different for each name."""
    safe = re.sub(r"[^\w-]", "_", name).lstrip("-")
    if is_device_name(safe):
        safe += "_"
    if safe == name and len(name.encode()) <= _FILE_NAME_BYTES:
        return name
    digest = hashlib.sha256(name.encode()).hexdigest()
    ending = f".{digest[:8]}"
    shortened = safe.encode()[: _FILE_NAME_BYTES - len(ending)]
    return shortened.decode(errors="ignore") + ending


def indent(text: str, prefix: str = "    ") -> str:
    return "\n".join(prefix + line for line in text.splitlines())


def count(number: int, noun: str) -> str:
    if number == 1 or noun == "series":
        return f"{number:,} {noun}"
    ending = "es" if noun.endswith("ch") else "s"
    return f"{number:,} {noun}{ending}"


def duration(seconds: float) -> str:
    if seconds < 1:
        return _amount(seconds / 0.001, "ms")
    if seconds < 2 * _MINUTE:
        return _amount(seconds, "s")
    if seconds < 2 * _HOUR:
        return _amount(seconds / _MINUTE, "min")
    if seconds < 2 * _DAY:
        return _amount(seconds / _HOUR, "h")
    return f"{seconds / _DAY:,.0f} days"


def roughly(seconds: float) -> str:
    """For a forecast."""
    if seconds < _MINUTE:
        return "under a minute"
    for noun, unit_s, up_to_s in (("minute", _MINUTE, 2 * _HOUR), ("hour", _HOUR, 2 * _DAY)):
        if seconds < up_to_s:
            return f"about {count(round(seconds / unit_s), noun)}"
    return f"about {count(round(seconds / _DAY), 'day')}"


def _amount(value: float, unit: str) -> str:
    """To three figures, and without an exponent when large."""
    return f"{value:.3g} {unit}" if value < 99 else f"{value:.0f} {unit}"


def time_left(seconds: float) -> str:
    return f"{duration(round(seconds))} left" if round(seconds) > 0 else "finishing the round"
