"""Every link within the manual leads somewhere."""

import re
from pathlib import Path
from urllib.parse import urlsplit

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]


def prose(page):
    """The page without its code blocks, where `#` starts a comment and not a heading."""
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def anchors(page):
    """GitHub makes an anchor from a heading: lower case, no punctuation, and hyphens for spaces."""
    headings = re.findall(r"^#+ (.+)$", prose(page), flags=re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(link, page):
    address = urlsplit(link)
    if address.scheme:
        return True  # another site, which a test may not visit
    target = page.parent / address.path if address.path else page
    if not target.exists():
        return False
    return not address.fragment or address.fragment in anchors(target)


def broken_links(page):
    links = re.findall(r"\]\(([^)\s]+)", prose(page))
    return [link for link in links if not leads_somewhere(link, page)]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    assert broken_links(page) == []


def test_a_missing_file_or_heading_is_noticed(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "## A bot's `bot.toml`\n"
        "```sh\n# comment\n```\n"
        "[good](#a-bots-bottoml) [good](page.md) [bad](gone.md) [bad](page.md#gone) [bad](#comment)\n"
    )
    assert broken_links(page) == ["gone.md", "page.md#gone", "#comment"]
