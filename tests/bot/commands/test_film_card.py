"""A film's card: a member's own state, what they do from it, and what the public card keeps to itself."""

import re

import pytest

from bot.views import reasons
from testkit.club import Shown
from tests.support import fans, nights
from tests.support.fans import loving


async def own_card(member, title="Jaws"):
    return await member.press(await member.run("movie", movie=title), "For me")


async def marks(club):
    return {kind for (kind,) in await club.stored("SELECT kind FROM marks")}


@pytest.mark.parametrize("label", ["4★", "Want", "Seen it", "Not interested", "Half stars", "Similar", "For me"])
async def test_a_press_on_a_public_card_is_answered_privately_and_changes_nothing_there(club, label):
    card = await club.first.run("movie", movie="Jaws")
    before = card.components
    assert (await club.second.press(card, label)).private
    assert club.latest.components == before


async def test_a_hidden_members_state_is_on_their_own_card_alone(club):
    await club.first.press(await club.first.run("privacy"), "Hide")
    await club.first.run("rate", movie="Jaws", stars=1.5, review="Toothless")
    card = await club.first.run("movie", movie="Jaws")
    for reply in (card, await club.second.press(card, "For me")):
        assert "1.5★" not in reply and "Toothless" not in reply and "Your rating" not in reply
    mine = await club.first.press(card, "For me")
    assert "Your rating: **1.5★**" in mine and "Toothless" in mine


async def test_a_sealed_rating_shows_to_its_owner_alone_and_each_change_can_be_undone(club):
    await nights.named(club, "Jaws")
    card = await club.first.press(await own_card(club.first), "2★")
    assert "**2★**, sealed" in card and "2★" not in await club.first.run("movie", movie="Jaws")
    await club.first.press(card, "Undo")
    assert await club.stored("SELECT stars FROM sealed_ratings") == []
    card = await club.first.press(await club.first.press(await own_card(club.first), "2★"), "5★")
    await club.first.press(card, "Undo")
    assert await club.stored("SELECT stars FROM sealed_ratings") == [(2,)]


@pytest.mark.parametrize("label", ["2★", "Unrate"])
async def test_undo_brings_back_the_earlier_rating_whole(club, label):
    await club.first.run("rate", movie="Jaws", stars=4.5, review="Teeth")
    before = await club.stored("SELECT * FROM ratings")
    card = await club.first.press(await own_card(club.first), label)
    assert await club.stored("SELECT * FROM ratings") != before
    assert "Your rating: **4.5★**" in await club.first.press(card, "Undo")
    assert await club.stored("SELECT * FROM ratings") == before


async def test_a_review_is_written_in_place_and_can_be_undone(club):
    await club.first.run("rate", movie="Jaws", stars=4, review="Teeth")
    card = await club.first.fill(await own_card(club.first), "Change my review", review="A bigger boat")
    assert "A bigger boat" in card and card.heading == "Jaws (1975)"
    assert "Teeth" in await club.first.press(card, "Undo")


async def test_wanting_a_dismissed_film_and_undoing_it_leaves_it_dismissed(club):
    card = await club.first.press(await own_card(club.first), "Not interested")
    card = await club.first.press(card, "Want")
    assert "On your watchlist" in card and await marks(club) == {"watchlist"}
    assert "You're not interested" in await club.first.press(card, "Undo")
    assert await marks(club) == {"dismissed"}


async def test_a_mark_that_was_there_already_gets_no_undo(club):
    await club.first.run("watchlist", add="Jaws")
    card = await club.first.press(await club.first.run("movie", movie="Jaws"), "Want")
    assert "On your watchlist" in card and "Undo" not in card.buttons


async def test_a_suggestion_is_announced_and_can_be_withdrawn_in_place(club):
    card = await own_card(club.first)
    await club.first.press(card, "Suggest")
    assert "first suggested" in club.latest
    mine = {message.id: message for message in club.channel.history(viewer=club.first.member)}
    card = await club.first.press(Shown(mine[card.message.id]), "✓ Suggested")
    assert "Jaws" not in await club.first.run("queue")
    assert "You back it in the queue" in await club.first.press(card, "Undo")


async def test_the_card_gives_the_estimate_and_its_reason(club):
    await club.first.rate({"Midsommar": 5})
    card = await own_card(club.first, "Hereditary")
    assert re.search(r"Your estimate: \*\*\d\.\d★\*\*\nAnother Ari Aster, and you gave Midsommar 5★", card.text)


async def test_a_public_list_opens_a_private_card_and_a_private_one_gives_way_to_it(club):
    public = await club.first.run("similar", movie="Jaws")
    card = await club.second.open(public, public.films[0])
    assert card.private and "Back" not in card.buttons and club.latest.films == public.films
    private = await club.second.press(card, "Similar")
    films = private.films
    assert (await club.second.mark(private, "Want", films[0])).films == films


async def test_ratings_that_do_not_fit_are_a_tap_away(club):
    for number in range(7):
        await club.join(f"fan{number}").run("rate", movie="Jaws", stars=4, review=f"Review {number} " + "long " * 30)
    card = await club.first.run("movie", movie="Jaws")
    assert card.text.count("Review ") == 1
    assert (await club.first.press(card, "All ratings")).text.count("Review ") == 7


async def test_an_estimate_can_be_answered_with_one_tap(club):
    assert "Your rating: **4★**" in await club.first.press(await club.first.run("predict", movie="Jaws"), "4★")


async def test_lists_have_six_controls_at_most_and_short_lines(club):
    await club.first.rate(loving(*fans.HORROR[:3], *fans.KOREAN[:3]))
    await club.second.rate(loving(*fans.ANIME))
    mine = await club.first.run("recommend")
    replies = [await club.first.press(mine, "Share"), await club.first.run("similar", movie="Parasite")]
    replies += [await club.first.run("recommend", who=who) for who in ("me", "each", "group")]
    form = await club.first.open_seen_form(mine)
    replies.append(await form.submit(*form.films[:3]))
    for reply in replies:
        assert len(reply.controls) <= 6 and len(reply.menu("Open a film")["options"]) == len(set(reply.films))
    lines = re.findall(r"\*\*\n.*\n(.*)", "\n".join(reply.text for reply in replies[:4]))
    assert len(lines) >= 15 and max(map(len, lines)) <= reasons.A_LINE


async def test_undoing_a_sealed_change_leaves_a_later_one(club):
    await nights.named(club, "Jaws")
    card = await club.first.press(await club.first.press(await own_card(club.first), "2★"), "5★")
    await club.first.run("rate", movie="Jaws", stars=3)
    assert "changed since" in await club.first.press(card, "Undo")
    await club.first.run("unrate", movie="Jaws")
    assert "changed since" in await club.first.press(card, "Undo")
    assert await club.stored("SELECT stars FROM sealed_ratings") == []


async def test_undoing_a_review_leaves_a_later_one(club):
    await club.first.run("rate", movie="Jaws", stars=4, review="Teeth")
    card = await club.first.fill(await own_card(club.first), "Change my review", review="A  bigger boat")
    await club.first.run("rate", movie="Jaws", stars=4, review="My last word")
    assert "changed since" in await club.first.press(card, "Undo")
    assert await club.stored("SELECT review FROM ratings") == [("My last word",)]


async def test_one_tap_says_when_it_changes_a_nights_score(club):
    await nights.verdict(club, "Jaws")
    assert "your score for the night" in await club.first.press(await own_card(club.first), "1★")


async def asked_on_the_seen_list(member):
    await member.press(await own_card(member), "Seen it")
    return await member.run("ratings", show="seen it")


async def asked_after_a_form(member):
    form = await member.open_seen_form(await member.run("recommend", theme="Steven Spielberg", years="1975"))
    return await member.press(await form.submit("Jaws (1975)"), "Rate 1 film")


@pytest.mark.parametrize("ask", [asked_on_the_seen_list, asked_after_a_form])
@pytest.mark.parametrize(("rated", "sealed"), [(True, False), (False, True), (True, True)])
async def test_stars_on_an_outdated_question_can_be_undone(club, ask, rated, sealed):
    async def given():
        return await club.stored("SELECT * FROM ratings"), await club.stored("SELECT * FROM sealed_ratings")

    question = await ask(club.first)
    if rated:
        await club.first.run("rate", movie="Jaws", stars=4.5, review="Teeth")
    if sealed:
        await nights.named(club, "Jaws")
    if not rated:
        await club.first.run("rate", movie="Jaws", stars=3)
    before = await given()
    answered = await club.first.press(question, "1★")
    assert await given() != before
    await club.first.press(answered, "Undo")
    assert await given() == before


async def test_every_one_of_a_crowds_reviews_can_be_read(club):
    for number in range(22):
        await club.join(f"fan{number}").run("rate", movie="Jaws", stars=4, review="Review " + "long " * 38)
    page = await club.first.press(await club.first.run("movie", movie="Jaws"), "All ratings")
    read = page.text.count("Review ")
    while "Next" in page.buttons:
        page = await club.first.press(page, "Next")
        read += page.text.count("Review ")
    assert read == 22


async def test_a_hidden_members_private_screens_lead_to_nothing_public(club):
    await club.first.press(await club.first.run("privacy"), "Hide")
    for member in (club.first, club.second):
        await member.rate(loving(*fans.HORROR[:3]))
    comparison = await club.first.run("taste", member=club.second)
    assert comparison.private and not comparison.buttons
    assert (await club.first.open(comparison, comparison.films[-1])).private


async def test_a_hidden_members_shared_list_does_not_say_what_they_asked_for(club):
    await club.first.press(await club.first.run("privacy"), "Hide")
    shared = await club.first.press(await club.first.run("recommend", like="Hereditary"), "Share")
    assert shared.films and "Hereditary" not in shared
