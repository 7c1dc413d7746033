"""The vote form, dealing other films, and the size of the screens before the film."""

import pytest

from bot.storage import diary
from tests.support.nights import ballot, scheduled, tools


async def marks(club):
    return dict(await club.stored("SELECT kind, count(*) FROM marks GROUP BY 1"))


async def test_the_form_shows_premises_and_reopens_with_earlier_ticks(club):
    vote = await ballot(club)
    form = await club.first.open_vote_form(vote)
    assert list(form.options) == ["watch", "seen", "veto"] and form.ticked("veto") == ["No veto"]
    assert [option["label"] for option in form.options["watch"] if option["description"]] == vote.films
    said = await form.submit(*vote.films[1:3])
    again = await club.first.open_vote_form(said, "Change my vote")
    assert again.ticked("watch") == vote.films[1:3]
    assert "none of these" in await again.submit() and "1 of 2 have voted" in club.latest
    assert await marks(club) == {}


async def test_seen_ticks_are_stored_and_undone_without_changing_the_films(club):
    vote = await ballot(club)
    said = await club.second.vote(vote, vote.films[1], seen=vote.films[:1])
    assert await marks(club) == {"seen": 1, "unseen": 4}
    assert club.latest.films == vote.films and "seen by 1" in club.latest
    await club.second.press(said, "Undo seen")
    assert await marks(club) == {} and "seen by" not in club.latest
    assert club.latest.films == vote.films and "1 of 2 have voted" in club.latest


@pytest.mark.parametrize("hidden", [False, True])
async def test_a_blank_or_an_undo_leaves_ratings_and_earlier_marks(club, hidden):
    vote = await ballot(club)
    rated, marked, new = vote.films[:3]
    if hidden:
        await club.second.press(await club.second.run("privacy"), "Hide")
    await club.second.rate({rated: 4})
    await club.second.vote(vote, seen=[marked])
    form = await club.second.open_vote_form(vote)
    assert set(form.ticked("seen")) == {rated, marked}
    await club.second.press(await form.submit(seen=[new]), "Undo seen")
    assert set((await club.second.open_vote_form(vote)).ticked("seen")) == {rated, marked}
    assert await club.stored("SELECT stars FROM ratings") == [(4,)]


async def test_the_vote_waits_for_a_vetoer_to_see_the_replacement(club):
    vote = await ballot(club)
    vetoed, liked = vote.films[:2]
    said = await club.second.vote(vote, vetoed, liked, veto=vetoed)
    (replacement,) = set(club.latest.films) - set(vote.films)
    assert f"New on the ballot: **{replacement}**" in said and "0 of 2 have voted" in club.latest
    await club.first.vote(vote, replacement)
    form = await club.second.open_vote_form(said, "Finish my vote")
    assert form.ticked("watch") == [liked] and "veto" not in form.options
    await form.submit(liked, replacement)
    assert f"We're watching {replacement}" in club.latest


async def test_a_veto_takes_the_awaited_names_off_the_ballot_and_its_ticks_count_at_the_deadline(club):
    vote = await ballot(club, club.second, club.third)
    await club.first.vote(vote)
    assert "Waiting for second and third" in club.latest
    await club.second.vote(vote, vote.films[4], seen=vote.films[1:2], veto=vote.films[0])
    assert "1 of 3 have voted" in club.latest and "second" not in club.latest and "third" not in club.latest
    await club.env.advance_time(600)
    assert f"We're watching {vote.films[4]}" in club.latest


async def test_a_veto_is_for_those_who_are_in_and_is_spent_once(club):
    vote = await ballot(club)
    assert "veto" not in (await club.third.open_vote_form(vote)).options
    one, other, rivals = [await member.open_vote_form(vote) for member in (club.first, club.first, club.second)]
    await one.submit(veto=vote.films[0])
    assert "wasn't used" in await other.submit(veto=vote.films[1]) and vote.films[1] in club.latest.films
    assert "wasn't used" in await rivals.submit(veto=vote.films[0])
    assert "veto" in (await club.second.open_vote_form(vote)).options


async def test_a_form_from_before_a_change_keeps_its_ticks_and_asks_again(club):
    vote = await ballot(club)
    form = await club.first.open_vote_form(vote)
    await club.second.vote(vote, veto=vote.films[0])
    said = await form.submit(*vote.films[:2])
    assert "ballot changed" in said and "0 of 2 have voted" in club.latest
    assert (await club.first.open_vote_form(said, "Finish my vote")).ticked("watch") == [vote.films[1]]


async def test_a_form_from_before_the_close_keeps_only_what_was_seen(club):
    vote = await ballot(club)
    form = await club.second.open_vote_form(await club.second.vote(vote), "Change my vote")
    await club.first.press_host_tool(vote, "Close the vote")
    result = club.latest.text
    said = await form.submit(vote.films[3], seen=vote.films[3:4], veto=vote.films[0])
    assert "wasn't counted" in said and said.buttons == ["Undo seen"]
    assert club.latest.text == result and (await marks(club))["seen"] == 1


async def test_dealing_keeps_the_hosts_film_and_costs_a_suggestion_nothing(club):
    await club.second.run("suggest", movie="Heat")
    await ballot(club)
    await club.first.fill(await tools(club), "Add a film", title="Jaws")
    before = club.latest.films
    panel = await club.first.press_host_tool(club.latest, "Deal other films")
    vote = club.latest
    assert len(vote.films) == 5 and set(vote.films) & set(before) == {"Jaws (1975)"}
    await club.second.vote(vote, "Jaws")
    assert "Someone has voted" in await club.first.press(panel, "Deal other films")
    assert "Deal other films" not in (await tools(club)).buttons
    await club.first.vote(vote, "Jaws")
    (past,) = await diary.past_ballots(club.services.db.read, club.guild.id, 1)
    assert len(past) == 5 and not any(entry.suggester_id for entry in past)
    assert "Heat" in await club.second.run("queue")


async def test_dealing_with_nothing_else_to_offer_keeps_the_ballot(club):
    vote = await ballot(club, theme="Jordan Peele")
    assert "no other film" in await club.first.press_host_tool(vote, "Deal other films")
    assert club.latest.films == vote.films


async def test_a_new_servers_lobby_leads_to_the_seen_form_until_someone_answers(club):
    await club.first.run("night start")
    assert "I don't know this group yet" in club.latest
    await club.first.tick(club.latest)
    assert "I don't know this group yet" not in club.latest


async def test_answering_the_seen_form_counts_in_anyone_who_has_not_declined(club):
    await club.first.run("night start")
    await club.third.press(club.latest, "Not going")
    assert "down as going" in await club.second.tick(club.latest)
    await club.third.tick(club.latest)
    assert "Going (2)" in club.latest and "Not going: third" in club.latest


async def test_no_stage_has_over_six_controls(club):
    await scheduled(club)
    stages = [club.latest]
    await club.first.press(club.latest, "Open the vote")
    stages.append(club.latest)
    await club.first.press_host_tool(club.latest, "Just pick")
    assert [len(stage.controls) for stage in (*stages, club.latest)] == [6, 6, 6]


async def test_a_crowded_ballot_gives_each_film_two_lines(club):
    await ballot(club)
    for title in ("Jaws", "Elf"):
        await club.first.fill(await tools(club), "Add a film", title=title)
    vote = club.latest
    assert len(vote.films) == 7 and vote.text.count("min · Added by the host") == 2
    assert len(vote.text.splitlines()) == 1 + 7 * 2 + 3  # with the heading and the small print
