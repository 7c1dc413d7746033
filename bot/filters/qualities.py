"""Which films have a quality that no single fact states, such as being a hidden gem, or darker than another."""

import numpy as np

from bot.catalog.film_features import LEAST_AGES
from bot.core.content import Content, content_bits
from bot.core.film import AgeGroup
from bot.filters.film_filter import Quality
from recommender import Shelf
from recommender.arrays import Ints, Mask
from recommender.vocabulary import NO_TRAIT, THEMES

GEM_FAME = (2.5, 5.0)  # known well enough to be judged, and to a sixteenth of those who know the biggest films
GEM_ACCLAIM = 3.7  # stars
ACCLAIMED = 4.0
POPULAR_FAME = 7.0

DARK = 3  # on the scale of `darkness`
DARKEST_ASKED = 6  # so that there is something darker than a very dark film
LIGHTEST_ASKED = -4
NOTICEABLY_DARKER = 3
NOTICEABLY_LONGER = 10  # minutes

# What a comparative is measured against when no film is named.
USUAL_DARKNESS = 1
USUAL_MINUTES = 110
USUAL_YEAR = 2000

_THEME_DARKNESS = {
    "bleak": 2, "disturbing": 2, "gritty": 1, "gory": 1, "dark comedy": 2, "neo-noir": 1, "dark fantasy": 2,
    "psychological thriller": 1, "psychological horror": 1, "serial killers": 1, "revenge": 1, "gothic": 1,
    "feel-good": -2, "cosy": -2, "silly": -1, "slapstick": -1, "rom-com": -1, "parody": -1, "campy": -1,
}  # fmt: skip
_GENRE_DARKNESS = {"Horror": 1, "Thriller": 1, "Film-Noir": 1, "Comedy": -2, "Children": -1}
_GRIM_CONTENT = content_bits([Content.VIOLENCE, Content.SEXUAL_VIOLENCE])


def have(quality: Quality, shelf: Shelf, seed: Shelf | None) -> Mask:
    """Say which films have a quality. `seed` holds the one film that comparatives are measured against."""
    tone = int(seed.derived(darkness)[0]) if seed else USUAL_DARKNESS
    minutes = int(seed.minutes[0]) if seed and seed.minutes[0] else USUAL_MINUTES
    year = int(seed.years[0]) if seed and seed.years[0] else USUAL_YEAR
    match quality:
        case Quality.HIDDEN_GEM:
            least, most = GEM_FAME
            return (shelf.fame >= least) & (shelf.fame <= most) & (shelf.acclaim >= GEM_ACCLAIM)
        case Quality.ACCLAIMED:
            return shelf.acclaim >= ACCLAIMED
        case Quality.POPULAR:
            return shelf.fame >= POPULAR_FAME
        case Quality.DARK:
            return shelf.derived(darkness) >= DARK
        case Quality.DARKER:
            return shelf.is_described() & (shelf.derived(darkness) >= min(tone + NOTICEABLY_DARKER, DARKEST_ASKED))
        case Quality.LIGHTER:
            return shelf.is_described() & (shelf.derived(darkness) <= max(tone - NOTICEABLY_DARKER, LIGHTEST_ASKED))
        case Quality.SHORTER:
            return (shelf.minutes > 0) & (shelf.minutes <= minutes - NOTICEABLY_LONGER)
        case Quality.LONGER:
            return shelf.minutes >= minutes + NOTICEABLY_LONGER
        case Quality.NEWER:
            return shelf.years > year
        case Quality.OLDER:
            return (shelf.years > 0) & (shelf.years < year)


def darkness(shelf: Shelf) -> Ints:
    """Score each film's tone, from about -6 for the gentlest to 9 for the grimmest."""
    by_trait = np.zeros(len(shelf.vocabulary.hashes), np.int8)
    for theme, points in _THEME_DARKNESS.items():
        by_trait[shelf.vocabulary.id_of(THEMES, theme)] = points
    by_trait[NO_TRAIT] = 0
    scores = by_trait[shelf.traits[:, THEMES]].sum(axis=1)
    for genre, points in _GENRE_DARKNESS.items():
        scores += points * shelf.has_genre(genre)
    scores += np.bitwise_count(shelf.contains & _GRIM_CONTENT)
    scores += shelf.least_ages >= LEAST_AGES[AgeGroup.ADULT]
    scores -= (shelf.least_ages > 0) & (shelf.least_ages < LEAST_AGES[AgeGroup.TEEN])
    return scores.astype(np.int8)
