"""`/similar` names what a film lover would, with the guide alone and with MovieLens."""

import pytest

# A film, some that should be among its five, and some that must not be.
CASES = [
    ("Groundhog Day", {"Palm Springs (2020)"}, {"Pretty Woman (1990)"}),
    ("Barbie", {"Poor Things (2023)", "Legally Blonde (2001)"}, {"The Dictator (2012)", "Bruce Almighty (2003)"}),
    ("The Room 2003", {"Showgirls (1995)"}, {"Memoirs of a Geisha (2005)", "Far from Heaven (2002)"}),
    ("Jaws", {"Jaws 2 (1978)"}, {"Thunderball (1965)"}),
    ("The Social Network", {"Steve Jobs (2015)"}, {"12 Years a Slave (2013)"}),
]


async def check_lists(club):
    for title, wanted, unwanted in CASES:
        films = set((await club.first.run("similar", movie=title)).films)
        assert wanted <= films and not unwanted & films, (title, films)


async def test_with_the_guide_alone(club):
    await check_lists(club)


@pytest.mark.edition("ml-latest-small")
async def test_with_movielens(club):
    await check_lists(club)
