import pytest

from bot.core.clock import DAY, HOUR

FILMS = ["Heat", "Up", "Jaws", "Fargo", "Psycho"]


async def watch(club, film, *stars):
    """Hold a night at which the first, second and third members give these stars, as far as there are any."""
    audience = [club.first, club.second, club.third][: len(stars)]
    await club.first.run("night start")
    for member in audience[1:]:
        await member.press(club.latest, "Going")
    await club.first.fill(await club.first.press(club.latest, "Host tools"), "Name the film", title=film)
    await club.first.press(club.latest, "Start film")
    await club.first.press(club.latest, "Film's over")
    card = club.latest
    for member, given in zip(audience, stars, strict=True):
        await member.press(card, f"{given}★")
    verdict = club.latest
    await club.env.advance_time(HOUR)
    return verdict


async def three_nights(club):
    await watch(club, "Heat", 5, 4.5, 4)
    await watch(club, "Up", 1, 5, 4)
    await watch(club, "Jaws", 2, 2.5, 2)


async def hide(member):
    await member.press(await member.run("privacy"), "Hide")


def alt_text(reply):
    (picture,) = reply.message.attachments
    return picture.description


async def test_with_nothing_to_show_they_name_the_next_step(club):
    assert "/night start" in await club.first.run("stats")
    recap = await club.first.run("recap")
    assert recap.private and "/night start" in recap


async def test_stats_lead_with_the_nights(club):
    await club.third.run("suggest", movie="Heat")
    for member, stars in ((club.first, 5), (club.second, 5), (club.third, 4.5)):
        await member.rate({"Fargo": stars})
    await three_nights(club)
    stats = await club.onlooker.run("stats")
    assert not stats.private and "**3 nights and about 7 hours** together" in stats
    assert "Best nights\n**Heat (1995)** · 4.5★ from 3\n**Up (2009)** · 3.3★ from 3\nMost divisive" in stats
    assert "Most divisive\n**Up (2009)** · 1 to 5★\nLatest\n**Jaws (1975)** · 2.2★ from 3" in stats
    more = await club.onlooker.press(stats, "More stats")
    assert more.private and "first: 3" in more and "over 9 ratings" in more
    assert "Best films outside nights\n**Fargo (1996)** · 4.8★ from 3\nToughest critic\nfirst" in more
    assert "Latest nights: Jaws (1975), 2 to 2.5 stars" in alt_text(stats) and "Fargo" not in alt_text(stats)


async def test_two_ratings_are_shown_as_in_the_verdict_and_not_ranked(club):
    assert "Average **4.3★**" in await watch(club, "Heat", 5, 3.5)
    await watch(club, "Up", 5, 1)
    for command in ("stats", "recap"):
        reply = await club.first.run(command)
        assert "**Heat (1995)** · 4.3★ from 2" in reply and "4.3★" in alt_text(reply)
        assert not any(word in reply for word in ("Best", "Worst", "divisive", "Toughest"))


async def test_without_nights_stats_rank_films_from_their_third_rating(club):
    await club.first.rate({"Heat": 5, "Up": 5, "Jaws": 4})
    await club.second.rate({"Heat": 5, "Up": 1, "Jaws": 3})
    stats = await club.first.run("stats")
    assert "/quiz" in stats and "Toughest" not in stats and not stats.films and not stats.message.attachments
    await club.third.rate({"Heat": 5, "Up": 5, "Jaws": 4})
    stats = await club.first.run("stats")
    assert "Best films\n**Heat (1995)** · 5.0★ from 3" in stats and "divisive\n**Up (2009)** · 1 to 5★" in stats
    assert "second, 1.7 stars below" in stats and "/night start" in stats
    assert "Most rated films: Heat (1995), 5 stars" in alt_text(stats)


async def test_the_clubs_recap_and_a_members(club):
    await club.third.run("suggest", movie="Heat")
    await three_nights(club)
    recap = await club.onlooker.run("recap")
    assert not recap.private and "Test club: 2026 so far\n3 nights and about 7 hours together, with 3 of you" in recap
    assert "Best night: **Heat (1995)** · 4.5★ from 3\nWorst night: **Jaws (1975)** · 2.2★ from 3" in recap
    assert "Most divisive: **Up (2009)** · 1 to 5★" in recap
    assert "Best night: Heat (1995) · 4.5★ from 3" in alt_text(recap)

    first = await club.onlooker.run("recap", member=club.first)
    assert not first.private and "Best night: **Heat (1995)** · 5★" in first and "Worst night: **Up" in first
    assert "Against the room: **Up (2009)** · 1★, where others gave 4.5★" in first
    assert "pick" in await club.third.run("recap", member=club.first)
    absent = await club.first.run("recap", member=club.onlooker)
    assert absent.private and "onlooker hasn't been to a movie night yet" in absent


async def test_the_year_is_the_servers(club):
    """Simulated time starts on 1 January 2026 at midnight UTC, when it is still 2025 in New York."""
    await watch(club, "Heat", 5, 4)
    await club.admin.run("settings", timezone="New York")
    await club.env.advance_time(DAY)
    assert "2025 in film" in await club.first.run("recap")
    assert "no movie nights in 2026. Try 2025" in await club.first.run("recap", year=2026)
    await watch(club, "Up", 3)
    assert (await club.first.run("recap")).films == ["Up (2009)"]
    assert (await club.first.run("recap", year=2025)).films == ["Heat (1995)"]
    assert "2025 in film" in await club.first.run("recap", member=club.second)
    assert "hasn't been to a movie night in 2026" in await club.first.run("recap", member=club.second, year=2026)


@pytest.mark.parametrize(
    ("last_stars", "gap", "in_taste", "in_recap"),
    [(2, "0.5", "Taste twins", "Taste twins"), (1.5, "0.6", "Much alike", "Closest tastes")],
)
async def test_twins_agree_with_taste(club, last_stars, gap, in_taste, in_recap):
    await watch(club, "Alien", 4, 3)
    await club.first.rate(dict.fromkeys(FILMS, 4))
    await club.second.rate(dict.fromkeys(FILMS[:-1], 4) | {FILMS[-1]: last_stars})
    taste = await club.first.run("taste", member=club.second)
    assert f"**{in_taste}.** Over 6 films you differ by {gap} stars" in taste
    assert f"{in_recap}: first and second · {gap} stars apart over 6 films" in await club.first.run("recap")
    assert f"second · {gap} stars apart" in await club.first.run("recap", member=club.first)


@pytest.mark.parametrize(("stars", "shown"), [(5, "Biggest agreement"), (2, "Biggest disagreement")])
async def test_no_film_is_both_the_biggest_agreement_and_disagreement(club, stars, shown):
    await club.first.rate(dict.fromkeys(FILMS, 5))
    await club.second.rate(dict.fromkeys(FILMS, stars))
    taste = await club.first.run("taste", member=club.second)
    assert shown in taste and taste.text.count("Biggest") == 1 and f"first 5★ · second {stars}★" in taste


async def test_nothing_shown_depends_on_a_hidden_members_ratings(club):
    async def everything_shown(club, hidden_stars):
        for member, stars in ((club.first, 4), (club.second, 3.5), (club.third, hidden_stars)):
            await member.rate(dict.fromkeys(FILMS, stars))
        await watch(club, "Alien", 4, 3, hidden_stars)
        await hide(club.third)
        replies = [await club.third.run("recap", member=member) for member in (club.first, club.third)]
        replies.append(await club.third.run("recap"))
        return [(reply.text, alt_text(reply)) for reply in replies]

    shown = await everything_shown(club, 4)
    assert shown == await everything_shown(await type(club).create(club.env), 1)
    own = "\n".join(shown[1])
    assert "1 of 1 night" in own and "hidden" in own and "★" not in own and "Alien" not in own
    assert "**Alien (1979)** · 3.5★ from 2" in await club.third.run("stats")


async def test_a_forgotten_member_leaves_no_trace(club):
    await club.third.run("suggest", movie="Heat")
    await watch(club, "Heat", 5, 4, 1)
    await club.third.press(await club.third.run("forget"), "this server")
    for command in ("stats", "recap"):
        reply = await club.first.run(command)
        assert "4.5★ from 2" in reply and "third" not in reply


async def test_names_stay_text(club):
    club.second = club.join("**@everyone** $x^{$ 見本")
    await watch(club, "Heat", 5, 4)
    recap = await club.first.run("recap", member=club.second)
    assert recap.text.startswith("\\*\\*@\u200beveryone\\*\\* $x^{$ 見本: 2026") and "見本" in alt_text(recap)
