"""Unifies the spellings of a table's people, so that one person isn't added twice."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rapidfuzz.distance import OSA

from bot.catalog.titles import plain_key
from bot.imports import hints, limits
from bot.imports.draft import Topic
from bot.imports.roles import ColumnRole
from bot.imports.upload import ImportQuestion, Upload


class KnownNames(NamedTuple):
    """The names that a server has from earlier tables."""

    spellings: Sequence[str] = ()
    other_names: Mapping[str, str] = {}  # the name that each stands for, by that other name in lower case


NO_NAMES = KnownNames()


def unify_spellings(upload: Upload, known: KnownNames, answers: Mapping[str, int]) -> ImportQuestion | None:
    """Give each person one spelling, and fill in `upload.people`. Returns a question if two names may be one person."""
    films = defaultdict(set)  # that each name has scored
    spellings: dict[str, str] = {}
    for item in upload.items:
        if item.person:
            spellings.setdefault(item.person.casefold(), item.person)
            films[item.person.casefold()].add(item.film.key)
    limits.check(len(spellings), limits.MAX_PEOPLE, "people")
    in_headings = [
        hints.name_in(column.name).casefold() for column in upload.columns if column.role == ColumnRole.MEMBER
    ]
    in_order = [name for name in dict.fromkeys([*in_headings, *spellings]) if name in spellings]

    settled = {name.casefold(): name for name in known.spellings}
    keys = {name: plain_key(name) for name in [*settled, *in_order]}
    doubts = []
    for name in in_order:
        if name in known.other_names:
            own_name = known.other_names[name]
            spellings[name] = spellings.get(own_name.casefold(), own_name)
            continue
        if name in settled:
            continue
        alike = (other for other in settled if _is_alike(keys[name], keys[other]))
        similar_name = next((other for other in alike if films[name].isdisjoint(films[other])), None)
        if similar_name and answers.get(spellings[name]):
            own_name = spellings.get(similar_name, settled[similar_name])
            upload.other_names[spellings[name]] = own_name
            spellings[name] = own_name
            continue
        if similar_name and spellings[name] not in answers:
            doubts.append([spellings[name], settled[similar_name]])
        settled[name] = spellings[name]

    for position, item in enumerate(upload.items):
        if item.person and spellings[item.person.casefold()] != item.person:
            upload.items[position] = item._replace(person=spellings[item.person.casefold()])
    upload.people = list(dict.fromkeys(spellings[name] for name in in_order))
    return ImportQuestion(Topic.SAME_PERSON, doubts[0], column=upload.people.index(doubts[0][0])) if doubts else None


def _is_alike(key: str, other: str) -> bool:
    """Say whether one name is a prefix or a typo of another. A different last letter or number is not a typo."""
    if key[:1] != other[:1] or min(len(key), len(other)) < 3:
        return False
    if any(map(str.isdigit, key + other)):
        return key == other
    if key.startswith(other) or other.startswith(key):
        return True
    return key[:-1] != other[:-1] and OSA.distance(key, other, score_cutoff=1) == 1
