"""A film's facts as each origin states them. `bot/catalog/precedence.py` decides which origin wins."""

from collections.abc import Mapping
from enum import StrEnum, auto
from typing import Any, NamedTuple

from bot.core.film import Film


class Origin(StrEnum):
    """Where a fact came from. The values are stored, so none may change."""

    ADMIN = auto()
    MEMBER = auto()  # typed when they added the film
    UPLOAD = auto()  # in a member's or an admin's file
    WIKIDATA = auto()
    MOVIELENS = auto()
    GUIDE = auto()


Statement = Mapping[str, Any]
"""What one origin says about one film: values by the name of their field in `Film`."""

LISTED_FACTS = ("title", "year", "genres", "aliases", "runtime_minutes", "directors")
FACTS = (*LISTED_FACTS, *Film._fields[Film._fields.index("language") :])


class StoredFilm(NamedTuple):
    """All that is stored about one film."""

    listing: Film  # its ids and rating stats, and the `LISTED_FACTS` as they were when it was first listed
    origin: Origin  # who listed it
    statements: dict[Origin, Statement]

    def said_by(self, origin: Origin) -> Statement:
        """Return an origin's latest statement about the film."""
        if origin in self.statements:
            return self.statements[origin]
        return statement_of(self.listing) if origin == self.origin else {}


def statement_of(film: Film) -> Statement:
    """Return the facts that a film has."""
    return {fact: value for fact in FACTS if (value := getattr(film, fact))}


def from_json(facts: Mapping[str, Any]) -> dict[str, Any]:
    """Turn the lists in facts that were read from JSON back into tuples."""
    return {fact: tuple(value) if isinstance(value, list) else value for fact, value in facts.items()}
