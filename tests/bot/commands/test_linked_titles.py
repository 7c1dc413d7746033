import re

import pytest


@pytest.mark.parametrize(
    ("title", "escaped"),
    [
        ("Z*A*P*Q", r"Z\*A\*P\*Q"),
        ("[ZQX]", r"\[ZQX\]"),
        ("Zzqq](https://a.example)", "Zzqq\\](https:\u200b//a.example)"),
    ],
)
async def test_a_title_that_needs_escaping_stays_outside_its_link(club, title, escaped):
    await club.first.fill(await club.first.run("watchlist", add="zzqq"), "Add", title=title, year="2007")
    await club.first.run("watchlist", add="Heat (1995)")
    listed = (await club.first.run("watchlist")).text
    assert f"**{escaped} (2007)** [About](https://letterboxd.com/" in listed
    assert re.findall(r"\*\*\[(.*?)\]\(", listed) == ["Heat (1995)"]
