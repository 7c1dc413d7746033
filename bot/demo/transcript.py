"""Words a reply for the terminal."""

import re
from collections.abc import Sequence

import discord

_LINK = re.compile(r"\[((?:\\.|[^\[\]\\])*)\]\(<?https://\S+\)")
_LISTED_FILM = re.compile(r"\*\*.+\*\*\n-# ")  # a bold title, then its figures in small type


def plain_lines(texts: Sequence[str]) -> list[str]:
    """Turn a message's texts into lines without markdown. A listed film shares a line with its figures."""
    lines = []
    for marked_up in texts:
        unlinked = _LINK.sub(r"\1", marked_up)
        own_lines = [plain for line in unlinked.splitlines() if (plain := _plain(line))]
        if _LISTED_FILM.match(unlinked):
            title, figures, *reasons = own_lines
            own_lines = [f"- {title} · {figures}", *(f"    {reason}" for reason in reasons)]
        lines += own_lines
    return lines


def _plain(line: str) -> str:
    return discord.utils.remove_markdown(line.removeprefix("-# ").removeprefix("### ")).strip()
