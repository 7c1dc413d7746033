"""The guide: films that groups really watch, with every fact that picks need. It is model-written.

Each file beside this one has a row a film, with `|` between fields and `;` inside lists. docs/catalog.md
explains the columns.
"""

import hashlib
from importlib.resources import files

from bot.catalog.pipe_tables import listed, rows_in
from bot.core.content import Content
from bot.core.film import Film

_TRANSLATIONS = ("spanish", "portuguese", "french", "german")


def version() -> str:
    """Return a value that changes whenever the guide does."""
    return hashlib.sha256("".join(texts().values()).encode()).hexdigest()


def films() -> list[Film]:
    return [_film(row) for row in rows()]


def rows() -> list[dict[str, str]]:
    return [row for text in texts().values() for row in rows_in(text)]


def texts() -> dict[str, str]:
    """Read the guide's files, by name."""
    paths = sorted(files(__name__).iterdir(), key=lambda path: path.name)
    return {path.name: path.read_text("utf-8") for path in paths if path.name.endswith(".csv")}


def _film(row: dict[str, str]) -> Film:
    opinions = dict(zip(Content, zip(row["content"], row["content_again"], strict=True), strict=True))
    return Film(
        title=row["title"],
        year=int(row["year"]),
        aliases=listed(row["also"], row["original"], row["romanised"]),
        genres=tuple(sorted(listed(row["genres"]))),
        runtime_minutes=int(row["runtime"]) if row["runtime"] else None,
        language=row["language"] or None,
        directors=listed(row["directors"]),
        leads=listed(row["leads"]),
        series=row["series"] or None,
        part=int(row["part"]) if row["part"] else None,
        themes=listed(row["themes"]),
        audience=row["audience"] or None,
        fame=float(row["fame"]),
        acclaim=float(row["acclaim"]) if row["acclaim"] else None,
        premise=row["premise"],
        keywords=listed(row["keywords"]),
        countries=listed(row["countries"]),
        studios=listed(row["studios"]),
        composers=listed(row["composers"]),
        based_on=listed(row["based_on"]),
        awards=listed(row["awards"]),
        directed_by_a_woman=row["woman"] == "yes",
        translations=listed(*(row[language] for language in _TRANSLATIONS)),
        contains=tuple(flag.value for flag, answers in opinions.items() if "y" in answers),
        free_of=tuple(flag.value for flag, answers in opinions.items() if answers == ("n", "n")),
    )
