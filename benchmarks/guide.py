"""The film guide's size, and how often it agrees with MovieLens and Wikidata. With --misses, where it doesn't."""

import sys
from pathlib import Path

from harness import edition_path, report

sys.path.insert(0, str(Path(__file__).parent.parent))
from testkit.guide_rates import Evidence, content_agreement


def main():
    evidence = Evidence(edition_path("ml-32m").parent)
    films = evidence.films
    figures = {
        "films": len(films),
        "from 2019 on": sum(film.year >= 2019 for film in films),
        "not in English": sum(film.language != "English" for film in films),
        "acclaim's correlation, and films": evidence.acclaim(),
        "the two opinions on content": content_agreement(),
    }
    basics = evidence.titles_and_years, evidence.languages, evidence.directors, evidence.runtimes, evidence.countries
    for check in (*basics, evidence.original_titles, evidence.makers_and_awards, evidence.content):
        found = check()
        figures[check.__name__] = f"{found.rate:.1%} of {found.checked}"
        if "--misses" in sys.argv:
            print(check.__name__, *found.misses, sep="\n  ")
    report(figures)


if __name__ == "__main__":
    main()
