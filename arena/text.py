"""Keeps text that strangers wrote, such as bots' names and output, from being anything but text."""

import hashlib
import re


def printable(text: str) -> str:
    """Spells out control characters, except line breaks, so that a terminal cannot obey them."""
    text = text.replace("\r\n", "\n").expandtabs(4)
    if text.replace("\n", "").isprintable():
        return text
    return "".join(c if c in "\n\u200d" or c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def markdown(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|~&#!$@:]|(?<=www)\.)", r"\\\1", printable(text).replace("\n", " "))


def spreadsheet(text: str) -> str:
    """A leading apostrophe stops a spreadsheet from reading the cell as a formula."""
    text = printable(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def file_name(name: str) -> str:
    """A harmless file name, different for each name."""
    safe = re.sub(r"[^\w-]", "_", name).lstrip("-")
    return name if safe == name else f"{safe}.{hashlib.sha256(name.encode()).hexdigest()[:8]}"


def indent(text: str, prefix: str = "    ") -> str:
    return "\n".join(prefix + line for line in text.splitlines())


def count(number: int, noun: str) -> str:
    plural = noun if noun == "series" else f"{noun}es" if noun.endswith("ch") else f"{noun}s"
    return f"{number:,} {noun if number == 1 else plural}"


def duration(seconds: float) -> str:
    for unit, size, most in (("ms", 0.001, 1), ("s", 1, 120), ("min", 60, 7200), ("h", 3600, 172_800)):
        if seconds < most:
            return f"{seconds / size:.3g} {unit}" if seconds / size < 99 else f"{seconds / size:.0f} {unit}"
    return f"{seconds / 86_400:,.0f} days"
