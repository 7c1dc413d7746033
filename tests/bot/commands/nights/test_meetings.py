"""Where features meet: nothing hidden or sealed leaks, and nothing is lost."""

import json

from bot.core.clock import DAY, HOUR, MINUTE
from testkit.club import Shown, walk
from tests.support.nights import ballot, finish, named, pinged, rating_card, scheduled, start_film, tools
from tests.support.places import best_known, hide, import_library, labels, subscribe

NEXT_FRIDAY = 1767988800  # 9 January 2026, 20:00


async def rule_out_gore(member):
    await member.choose(await member.run("preferences"), "content", "Gore")


async def link(letterboxd, member, button="Import"):
    letterboxd.log("sample", "Fargo", 1996, 4.5)
    await member.press(await member.run("import", letterboxd="sample"), button)


def log_now(letterboxd, club, title, year, stars):
    now = club.env.now()
    letterboxd.log("sample", title, year, stars, watched=f"{now:%Y-%m-%d}", logged=now)


async def wait_until(club, moment):
    await club.env.advance_time(moment - int(club.env.now().timestamp()))


async def end_film(club):
    await start_film(club)
    await club.first.press(club.posts("Now showing")[-1], "Film's over")
    return club.posts("How was")[-1]


async def exported(member):
    return json.loads(await (await member.run("export")).message.attachments[1].read())


async def forget(member):
    await member.press(await member.run("forget"), "this server")


def direct_messages(member):
    return [Shown(message).text for message in member.member.user.dm_channel.history()]


def ever_posted(club):
    """All that was sent to the channel or edited there, including what has since been deleted."""
    sent = [request.json for request in club.env.http_requests if f"/channels/{club.channel.id}/" in request.path]
    parts = [part for body in sent if isinstance(body, dict) for part in walk(body.get("components", ()))]
    assert parts
    return "\n".join(part.get("content") or part.get("url", "") for part in parts)


async def seen_by_others(club, *films):
    asked = [("night history", {}), ("stats", {}), *(("movie", {"movie": film}) for film in films)]
    replies = [await club.onlooker.run(name, **options) for name, options in asked]
    return "\n".join(message.text for message in [*club.posts(""), *replies])


async def test_a_hidden_member_with_limits_and_a_feed_in_a_marathon_from_a_poll_across_a_restart(letterboxd, club):
    await link(letterboxd, club.second, "Import and hide")
    await rule_out_gore(club.second)
    poll = await scheduled(club, "9 or 10 january 8pm", films=3)
    await club.second.tick_times(poll, 1)
    await club.first.press_host_tool(poll, "Close the poll")
    await club.first.fill(await tools(club), "More films", titles="Paddington 2014\nAlien 1979\nUp 2009")
    await club.restart()
    await wait_until(club, NEXT_FRIDAY)
    await club.first.press(await end_film(club), "4★")
    log_now(letterboxd, club, "Paddington", 2014, 1.5)
    await club.restart(down_for=10 * MINUTE)
    for heading in ("Next up: Alien", "Next up: Up"):
        await club.first.press(club.posts(heading)[-1], "Start film")
        await club.first.press(club.posts("Now showing")[-1], "Film's over")
        await club.first.press(club.posts("How was")[-1], "4★")
    await club.env.advance_time(2 * DAY)

    (warning,) = direct_messages(club.second)
    assert "Alien" in warning and "has gore" in warning
    public = await seen_by_others(club, "Paddington 2014", "Fargo 1996") + ever_posted(club)
    assert "1 night, 3 films" in public
    assert [secret for secret in ("1.5★", "4.5★", "gore", "sample") if secret in public] == []
    own = await club.second.run("ratings")
    assert "Paddington" in own and "1.5★" in own and "Fargo" in own


async def test_a_feed_entry_for_a_bills_second_film_is_sealed_and_exported(letterboxd, club):
    await link(letterboxd, club.second)
    await named(club, "Jaws")
    await club.first.fill(await tools(club), "More films", titles="Heat 1995")
    await finish(club, club.first, club.second)
    await club.first.press(club.posts("Next up")[-1], "Start film")
    log_now(letterboxd, club, "Heat", 1995, 1.5)
    await club.restart(down_for=6 * HOUR + MINUTE)
    await club.env.advance_time(MINUTE)
    assert "1.5★" not in await seen_by_others(club, "Heat 1995")
    assert "Heat" in str(await exported(club.second)) and "1.5" in str(await exported(club.second))
    await club.first.press(club.posts("How was Heat")[-1], "4★")
    assert "**1.5★** second" in club.latest


async def test_forget_during_a_double_bill_takes_sealed_scores_and_the_feed_and_leaves_the_rest(letterboxd, club):
    await link(letterboxd, club.second)
    await named(club, "Jaws")
    await club.third.press(club.latest, "Going")
    await club.first.fill(await tools(club), "More films", titles="Heat 1995")
    card = await end_film(club)
    await club.second.press(card, "1★")
    await club.first.press(card, "5★")
    await club.second.rate({"Heat 1995": 1.5})
    await forget(club.second)
    log_now(letterboxd, club, "Heat", 1995, 1.5)
    asked = len(letterboxd.exchanges)
    await club.restart()
    await club.third.press(club.again(card), "5★")
    await club.first.press(club.posts("Next up")[-1], "Start film")
    await club.first.press(club.posts("Now showing")[-1], "Film's over")
    await club.first.press(club.posts("How was Heat")[-1], "4★")
    await club.env.advance_time(2 * DAY)
    public = await seen_by_others(club, "Jaws", "Heat 1995", "Fargo 1996")
    assert "1 night, 2 films" in public and "5.0★ from 2" in public
    assert "second" not in public and "1.5★" not in public and len(letterboxd.exchanges) == asked


async def test_a_block_hides_a_sealed_score_and_the_feed_and_undo_loses_neither(letterboxd, club):
    await link(letterboxd, club.second)
    card = await rating_card(club, "Jaws")
    await club.second.rate({"Jaws": 1.5})
    said = await club.admin.run("settings", block=club.second)
    log_now(letterboxd, club, "Heat", 1995, 2.5)
    await club.first.press(club.again(card), "4★")
    await club.restart()
    await club.env.advance_time(7 * HOUR)
    public = await seen_by_others(club, "Jaws", "Heat 1995", "Fargo 1996")
    assert [score for score in ("1.5★", "2.5★", "4.5★") if score in public] == []
    await club.admin.press(said, "Undo")
    own = await club.second.run("ratings")
    assert all(kept in own for kept in ("Jaws", "1.5★", "Heat", "2.5★", "Fargo", "4.5★"))


async def test_a_hidden_members_services_are_never_named_in_a_double_bill(streaming, club):
    streaming.offer(best_known()[:1500])
    streaming.offer(best_known()[:600:3], "netflix")
    await subscribe(club.second, "Netflix")
    await hide(club.second)
    vote = await ballot(club, club.second, club.third, films=2)
    assert "Someone here can stream it" in vote
    await club.first.press_host_tool(vote, "Just pick")
    await club.restart()
    await finish(club, club.first, club.second, club.third)
    assert club.posts("Next up") and "netflix" not in ever_posted(club).lower()
    assert "netflix" in str(await exported(club.second)).lower()


async def test_a_turns_shortlist_keeps_to_the_library_and_to_a_hidden_guests_limits(club):
    shelf = best_known()[:200:4]
    await import_library(club, shelf)
    await club.admin.run("settings", choosing="turns")
    await club.first.run("suggest", movie="Saw")
    await hide(club.second)
    await rule_out_gore(club.second)
    await club.second.press(await club.first.run("night start", films=2, theme="in our library"), "Going")
    await club.first.press(club.latest, "Start the turn")
    allowed = labels(film for film in shelf if "gore" in film.free_of)
    shortlist = await club.first.press(club.latest, "Choose")
    assert shortlist.films and set(shortlist.films) <= allowed and "gore" not in shortlist
    await club.first.choose(shortlist, "Choose", shortlist.films[0].rpartition(" (")[0])
    await club.restart()
    await end_film(club)
    following = await club.second.press(club.posts("second's turn")[-1], "Choose")
    assert following.films and set(following.films) <= allowed - {shortlist.films[0]}


async def test_a_maybe_from_a_poll_is_reminded_and_warned_on_coming(club):
    await rule_out_gore(club.third)
    poll = await scheduled(club, "9 or 10 january 8pm", films=2)
    await club.second.tick_times(poll, 1)
    await club.third.tick_times(poll, maybe=[1])
    await club.first.press_host_tool(poll, "Close the poll")
    await club.first.fill(await tools(club), "More films", titles="Paddington 2014\nAlien 1979")
    await club.restart()
    await wait_until(club, NEXT_FRIDAY - 6 * HOUR + MINUTE)
    assert pinged(club)[-1] == {club.third.id}
    answer = await club.third.press(club.posts("We're watching")[-1], "Going")
    await wait_until(club, NEXT_FRIDAY)
    await end_film(club)
    told = [answer.text if answer and answer.private else "", *direct_messages(club.third)]
    assert len([text for text in told if "Alien" in text and "has gore" in text]) == 1
    assert "gore" not in ever_posted(club)


async def test_a_series_of_double_bills_outlasts_its_hosts_forget(club):
    lobby = await scheduled(club, "every saturday 8pm", films=2, theme="comedy")
    await club.second.press(lobby, "Going")
    await club.first.press_host_tool(lobby, "Just pick")
    await finish(club, club.first, club.second)
    await forget(club.first)
    await club.restart()
    await club.second.press(club.posts("Next up")[-1], "Start film")
    await club.second.press(club.posts("Now showing")[-1], "Film's over")
    await club.second.press(club.posts("How was")[-1], "3★")
    (following,) = club.posts("every week")
    assert "Double bill" in following and "Comedy" in following and "first" not in following
    assert "1 night, 2 films" in await club.second.run("night history")


async def test_in_a_crowds_double_bill_a_hidden_member_is_warned_of_each_film_and_has_no_bar(club):
    await hide(club.second)
    await rule_out_gore(club.second)
    await club.first.run("night start")
    guests = [club.join(f"guest{number}") for number in range(11)]
    for guest in (club.second, *guests):
        await guest.press(club.latest, "Going")
    await club.first.fill(await tools(club), "More films", titles="Alien 1979\nSaw 2004")
    card = await end_film(club)
    await club.second.press(card, "1★")
    for guest in (club.first, *guests):
        await guest.press(card, "5★")
    assert club.posts("Average **5.0★**") and "gore" not in ever_posted(club)
    assert "5.0★ from 12" in await club.onlooker.run("night history")
    warnings = "\n".join(direct_messages(club.second))
    assert warnings.count("Alien") == warnings.count("Saw") == 1


async def test_hiding_between_two_films_takes_the_first_score_down_and_showing_brings_both_back(club):
    await named(club, "Jaws")
    await club.first.fill(await tools(club), "More films", titles="Heat 1995")
    await club.first.press(await end_film(club), "4★")
    await club.second.rate({"Jaws": 1.5, "Heat 1995": 2.5})
    await hide(club.second)
    await club.first.press(club.posts("Next up")[-1], "Start film")
    await club.first.press(club.posts("Now showing")[-1], "Film's over")
    await club.first.press(club.posts("How was Heat")[-1], "4★")
    await club.restart(down_for=2 * DAY)
    public = await seen_by_others(club, "Jaws", "Heat 1995")
    assert "1.5★" not in public and "2.5★" not in public
    await club.second.press(await club.second.run("privacy"), "Show")
    history = await club.onlooker.run("night history")
    assert history.text.count("from 2") == 2
