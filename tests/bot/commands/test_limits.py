"""Members' limits and a server's ceiling: what they bind, who is warned, and that nobody can tell whose they are."""

import json
import random

import pytest

from bot.core.content import Content
from bot.views.limits import CONTENT_NAMES
from testkit.club import Shown
from tests.support.fans import films_in, top_ten
from tests.support.nights import ballot, named, tools

HORROR = {"theme": "horror"}


async def rule_out(member, *content, genres=()):
    panel = await member.choose(await member.run("preferences"), "content", *content)
    return await member.choose(panel, "genres", *genres) if genres else panel


async def is_free_of_gore(club, reply):
    films = await films_in(club, reply)
    assert films
    return all("gore" in film.free_of for film in films)


def direct_messages(member):
    return [Shown(message).text for message in member.member.user.dm_channel.history()]


async def watching(club):
    catalog = await club.services.catalogs.catalog(club.guild.id)
    return catalog.resolve(club.latest.heading.removeprefix("We're watching ").replace("\\", "")).likely


def crowd(club, size):
    return [club.join(f"guest{number}") for number in range(size)]


@pytest.mark.parametrize("seed", range(3))
async def test_no_pick_of_any_kind_is_past_the_limits_of_anyone_it_is_for(club, seed):
    rng = random.Random(seed)
    flags = rng.sample(list(Content), 2)
    genre = rng.choice(["Drama", "Comedy", "Thriller"])
    await club.first.rate({"Alien": 5, "Seven": 5, "Fargo": 4})
    await club.second.rate({"Heat 1995": 5, "Saw": 4})
    await rule_out(club.second, *(CONTENT_NAMES[flag].capitalize() for flag in flags), genres=[genre])
    await club.first.run("suggest", movie="The Departed")
    await club.restart()

    replies = [await club.first.run("taste", member=club.second), await ballot(club)]
    for options in ({}, HORROR, {"like": "Oldboy 2003"}, {"method": "baseline"}, {"theme": "rewatch"}):
        replies.append(await club.second.run("recommend", **options))
        replies += [await club.first.run("recommend", who=who, **options) for who in ("group", "each")]
    replies.append(await club.second.press(await club.second.run("movie", movie="Seven"), "Similar"))
    films = [film for reply in replies for film in await films_in(club, reply)]
    assert len(films) > 25
    assert [film.label for film in films if genre in film.genres or not set(flags) <= set(film.free_of)] == []


async def test_limits_bind_nobody_else_and_no_other_server(club):
    await rule_out(club.second, "Gore")
    assert not await is_free_of_gore(club, await club.first.run("recommend", **HORROR))
    pick = await club.first.run("recommend", who="group", theme="gory")
    assert (await club.first.choose(pick, "Who's watching", club.first, club.third)).films
    elsewhere = (await club.another()).join("second", user=club.second.member.user)
    assert not await is_free_of_gore(club, await elsewhere.run("recommend", **HORROR))


async def test_a_film_whose_content_is_unknown_does_not_pass(club):
    await club.first.fill(await club.first.run("movie", movie="Zq Sample Reel"), "Add")
    await club.first.run("watchlist", add="Zq Sample Reel")
    assert (await club.first.run("recommend", theme="my watchlist")).films
    await rule_out(club.first, "Suicide")
    assert "ruled out by your `/preferences`" in await club.first.run("recommend", theme="my watchlist")


async def test_a_kept_list_and_a_posted_pick_follow_new_limits(club):
    listed = await club.first.run("recommend", **HORROR)
    pick = await club.first.run("recommend", who="group", **HORROR)
    await rule_out(club.first, "Gore")
    assert await is_free_of_gore(club, await club.first.press(listed, "More"))
    await club.first.tick(pick)
    assert await is_free_of_gore(club, club.again(pick))


async def test_each_menu_changes_only_its_own_limits(club):
    panel = await rule_out(club.first, "Gore", "Suicide", genres=["Musical"])
    assert panel.private and "gore, suicide and Musical" in panel and panel.text.count("can be wrong") == 1
    assert "I never offer you Musical." in await club.first.choose(panel, "content")
    exported = json.loads(await (await club.first.run("export")).message.attachments[1].read())
    assert exported["limits"] == [{"name": "Musical"}]
    await club.first.press(await club.first.run("forget"), "this server")
    assert "Tick whatever" in await club.first.run("preferences")


async def test_others_see_the_same_whoever_has_the_limit(club):
    async def seen_by_the_third(club, holder):
        for member in (club.first, club.second, club.third):
            await member.rate({"Alien": 5, "Fargo": 4})
        await rule_out(getattr(club, holder), "Gore")
        texts = []
        for theme in ("horror", "gory"):
            texts += [(await club.third.run("recommend", who=who, theme=theme)).text for who in ("each", "group")]
            pick = await club.third.run("recommend", who="group", theme=theme)
            texts.append((await club.third.choose(pick, "Who's watching", club.second)).text)
        return [*texts, (await ballot(club, club.second, club.third, **HORROR)).text]

    assert await seen_by_the_third(club, "first") == await seen_by_the_third(await club.another(), "second")


async def test_a_ballot_is_made_again_for_a_latecomer_until_someone_votes(club):
    await rule_out(club.third, "Gore")
    assert not await is_free_of_gore(club, await ballot(club, **HORROR))
    await club.third.press(club.latest, "Going")
    assert await is_free_of_gore(club, club.latest)


async def test_new_limits_reach_an_open_ballot(club):
    await ballot(club, **HORROR)
    await rule_out(club.second, "Gore")
    assert await is_free_of_gore(club, club.latest)


async def test_once_someone_has_voted_a_latecomer_is_warned_instead(club):
    await rule_out(club.third, "Gore")
    posted = await ballot(club, theme="gory")
    await club.first.vote(posted, posted.films[0])
    warning = await club.third.press(club.latest, "Going")
    assert warning.private and "has gore" in warning and club.latest.films == posted.films


async def test_a_room_of_thirteen_is_not_bound_and_each_is_warned(club):
    await rule_out(club.second, "Gore")
    guests = crowd(club, 11)
    posted = await ballot(club, club.second, *guests, theme="gory")
    notes = [option["description"] for option in (await club.second.open_vote_form(posted)).options["watch"]]
    assert len(notes) == 5 and all("Past your limits" in note for note in notes)
    assert "limits" not in str((await club.first.open_vote_form(posted)).options)
    await club.first.press_host_tool(posted, "Just pick")
    assert len(direct_messages(club.second)) == 1 and direct_messages(club.first) == []

    pick = await club.second.run("recommend", who="group", theme="gory")
    warning = await club.second.choose(pick, "Who's watching", club.first, club.second, *guests)
    assert warning.private and "has gore" in warning
    assert not (await club.second.choose(club.again(pick), "Who's watching", club.second, *guests)).films


async def test_a_named_film_is_announced_as_usual_and_each_guest_is_warned_once(club):
    await rule_out(club.second, "Gore", genres=["Sci-Fi"])
    await rule_out(club.third, "Gore")
    result = await named(club, "Alien")
    assert "We're watching Alien" in result and "gore" not in result and "limit" not in result
    assert "has gore" in await club.third.press(result, "Going")
    await club.restart()
    await club.first.press(club.latest, "Start film")
    (message,) = direct_messages(club.second)
    assert "is Sci-Fi, and has gore" in message and direct_messages(club.third) == []


async def test_another_film_brings_another_warning(club):
    await rule_out(club.second, "Gore")
    await named(club, "Alien")
    for title in ("Paddington", "Saw"):
        await club.first.fill(await tools(club), "Name the film", title=title)
    assert ["Saw" in message for message in direct_messages(club.second)] == [False, True]


async def test_a_card_shows_content_only_on_request(club):
    card = await club.first.run("movie", movie="John Wick")
    assert "animal death" not in card
    flags = await club.second.press(card, "Content")
    assert flags.private and "animal death" in flags.text.split("Doesn't have")[0]
    assert "model-written" in flags and "doesthedogdie.com/search?q=John%20Wick" in flags.markdown
    await rule_out(club.second, "Animal death")
    assert "has animal death" in await club.second.press(card, "For me")


async def test_a_ceiling_binds_the_whole_server(club):
    await club.first.run("suggest", movie="Alien")
    panel = await club.admin.choose(await club.admin.run("settings"), "audience", "all ages")
    films = await top_ten(club, club.first, theme="adventure")
    films += await films_in(club, await club.first.run("similar", movie="Jurassic Park"))
    films += await films_in(club, await ballot(club, *crowd(club, 13)))
    assert len(films) > 15 and {film.audience for film in films} == {"family"}
    assert "older audience" in await club.first.fill(await tools(club), "Name the film", title="Saw")
    assert "older audience" in await club.first.run("suggest", movie="Saw")
    assert "older audience" in await club.first.run("recommend", theme="for adults")
    await club.admin.choose(panel, "default", "Films")
    assert (await club.first.run("recommend", theme="for adults")).films


async def test_a_warning_leaves_no_trace_on_the_public_message(club):
    await rule_out(club.second, "Gore")
    result = await named(club, "Saw")
    await rule_out(club.first, "Gore")
    assert len(direct_messages(club.second)) == 1 and club.again(result).message.edited_at is None


async def test_a_guest_who_takes_no_direct_messages_is_warned_at_their_next_press(club):
    await rule_out(club.second, "Gore")
    club.env.inject_error("POST", "/users/@me/channels", status=403, code=50007)
    result = await named(club, "Saw")
    assert direct_messages(club.second) == []
    assert "has gore" in await club.second.press(result, "Start film")


async def test_a_named_film_of_unknown_genre_brings_a_warning(club):
    await rule_out(club.second, genres=["Horror"])
    await club.first.fill(await club.first.run("movie", movie="Zq Sample Reel"), "Add")
    await named(club, "Zq Sample Reel")
    assert "genre that I don't know" in direct_messages(club.second)[0]


async def test_the_bots_next_choices_allow_for_a_latecomer(club):
    await rule_out(club.third, "Gore")
    await club.first.run("night start", **HORROR)
    await club.first.press_host_tool(club.latest, "Just pick")
    await club.third.press(club.latest, "Going")
    for _ in range(3):
        await club.first.press_host_tool(club.latest, "Can't get it")
        assert "gore" in (await watching(club)).free_of


async def test_the_bots_choice_when_all_pass_allows_for_a_latecomer(club):
    await rule_out(club.third, "Gore")
    await club.admin.run("settings", choosing="turns")
    await club.first.run("night start", **HORROR)
    await club.first.press(club.latest, "Start the turn")
    await club.third.press(club.latest, "Going")
    for member in (club.first, club.third):
        await member.press(club.latest, "Pass")
    assert "gore" in (await watching(club)).free_of


async def test_limits_bind_again_when_a_room_shrinks_to_twelve(club):
    await rule_out(club.second, "Gore")
    guests = crowd(club, 11)
    await ballot(club, club.second, *guests, **HORROR)
    await guests[0].press(club.latest, "Not going")
    assert await is_free_of_gore(club, club.latest)


@pytest.mark.parametrize(("guests", "has_a_vote"), [(1, False), (1, True), (13, False)])
async def test_a_new_ceiling_reaches_an_open_ballot(club, guests, has_a_vote):
    await ballot(club, *crowd(club, guests), theme="adventure or horror")
    await club.first.fill(await tools(club), "Add a film", title="Saw")
    if has_a_vote:
        await club.first.vote(club.latest, "Saw")
    await club.admin.run("settings", audience="family")
    assert {film.audience for film in await films_in(club, club.latest)} == {"family"}


async def test_a_new_ceiling_that_nothing_passes_empties_the_ballot(club):
    await ballot(club, theme="slasher")
    await club.admin.run("settings", audience="family")
    assert "No film is left" in club.latest


async def test_a_film_already_chosen_stays_under_a_new_ceiling_but_its_successor_obeys(club):
    await club.first.press_host_tool(await ballot(club, theme="crime"), "Just pick")
    assert "already chosen" in await club.admin.run("settings", audience="family")
    await club.first.press_host_tool(club.latest, "Can't get it")
    assert (await watching(club)).audience == "family"
