"""Two servers that differ only in a hidden member's ratings, marks and films show everyone else the same."""

import random
from functools import partial

import pytest
from discord import app_commands

from bot.picks import snapshot_cache
from bot.picks.query import METHODS
from tests.support.importing import bring
from tests.support.twin_clubs import FILMS, HIDDEN, HOME_MOVIE, OTHERS, TwinClubs

RANDOM_PRESSES = 60
ONE_FILM = {"theme": "Christopher Nolan", "years": "2010"}  # Inception


async def give_a_taste(member, rng):
    await member.rate({film: rng.choice([1, 2, 4, 5]) for film in rng.sample(FILMS, 8)})
    await member.run("rate", movie="Alien 1979", stars=rng.randint(1, 5), review="My secret")
    for film in ("Casablanca", "Whiplash"):
        await member.run("watchlist", add=film)
    await member.choose(await member.run("quiz"), "Kinds", rng.choice(["Horror", "Comedy"]))
    picks = await member.run("recommend")
    picks = await member.mark(picks, "Not interested", "(")
    form = await member.open_seen_form(picks)
    await form.submit(*rng.sample(form.films, 20))
    await member.fill(await member.run("rate", movie=f"{HOME_MOVIE} 5"), "Add")
    await bring(member, ("mine.txt", b"Zebra Holiday Tape (2011) - 4/5\nGattaca - 5/5"))


async def twins_with_tastes(club, seed, raters=OTHERS):
    """In one server the hidden member has said a lot, and in the other nothing."""
    twins = await TwinClubs.create(club, seed)
    await give_a_taste(twins.actors(HIDDEN)[0], twins.rng)
    for name in raters:
        ratings = {film: twins.rng.randint(2, 5) for film in twins.rng.sample(FILMS[:5] + FILMS[6:], 7)}
        for member in twins.actors(name):
            await member.rate(ratings)
    return twins


async def hold_a_night(twins, guests):
    """The hidden member comes in both servers, and scores the film differently."""
    await twins.run("first", "night start")
    for name in guests:
        await twins.press(name, twins.channel()[-1], "Going")
    for name in ("first", HIDDEN):
        await twins.press(name, twins.channel()[-1], "Seen any?")
    await twins.press("first", twins.channel()[-1], "Open the vote")
    await twins.press("first", twins.channel()[-1], "Vote")
    await twins.press("first", await twins.press("first", twins.channel()[-1], "Host tools"), "Close the vote")
    for label in ("Start film", "Film's over"):
        await twins.press("first", twins.channel()[-1], label)
    card = twins.channel()[-1]
    for hidden, message, label in zip(twins.actors(HIDDEN), card, ("1★", "5★"), strict=True):
        await hidden.press(message, label)
    for name in ("first", *guests):
        if name != HIDDEN:
            await twins.press(name, card, "4★")
    assert "The verdict" in twins.channel()[-1][0]


def every_command(rng):
    film = {"movie": rng.choice(FILMS)}
    return [
        *(("recommend", {"who": who, "method": rng.choice(METHODS)}) for who in ("me", "each", "group")),
        *(("recommend", {"who": who, **ONE_FILM}) for who in ("each", "group")),
        *((name, {}) for name in ("recommend", "quiz", "ratings", "import", "stats", "recap", "privacy", "help")),
        *((name, film) for name in ("movie", "similar", "suggest", "rate", "unrate")),
        *((name, {"movie": HOME_MOVIE}) for name in ("movie", "suggest", "predict")),
        *((name, {"member": HIDDEN}) for name in ("ratings", "taste", "recap")),
        ("movie", {"movie": "Alien 1979"}),
        ("taste", {"member": "second"}),
        ("predict", {**film, "k": 5}),
        ("watchlist", {"add": "Casablanca"}),
        *(
            (name, {})
            for name in ("watchlist", "queue", "preferences", "export", "settings", "catalog status", "forget")
        ),
        ("export", {"what": "server"}),
        ("import", {"file": ("list.txt", b"Zebra Holiday Tape (2011) - 2/5\nJaws - 3/5")}),
        ("catalog import", {}),
        ("night log", {"movie": "Gattaca", "when": "yesterday", "chosen_by": HIDDEN}),
        ("night schedule", {"when": "in 5 hours"}),
        ("night move", {"when": "in 6 hours"}),
        *((f"night {name}", {}) for name in ("show", "history", "turns", "cancel", "start")),
    ]


@pytest.mark.parametrize("seed", range(2))
async def test_everyone_else_is_shown_the_same_on_every_screen(club, monkeypatch, seed):
    """The one exception, a group's choice of film, is switched off, so that screens for any group can be compared."""
    monkeypatch.setattr(snapshot_cache, "MIN_GROUP_FOR_HIDDEN", 1000)
    twins = await twins_with_tastes(club, seed)
    await hold_a_night(twins, ["second", HIDDEN])
    for command, options in every_command(random.Random(seed)):
        await twins.run("admin", command, **options)
    assert "My predictions" in (await twins.press("admin", await twins.run("admin", "stats"), "More stats"))[0]
    commands = [each for each in club.env.bot.tree.walk_commands() if isinstance(each, app_commands.Command)]
    assert twins.commands == {command.qualified_name for command in commands}

    for command in commands:
        for option in command.parameters:
            if option.autocomplete:
                for typed in ("", "zebra"):
                    await twins.autocomplete("admin", command.qualified_name, option.name, typed)
    for _ in range(RANDOM_PRESSES):
        await twins.press_anything()


async def test_the_screens_behind_other_screens_are_the_same(club, monkeypatch):
    monkeypatch.setattr(snapshot_cache, "MIN_GROUP_FOR_HIDDEN", 1000)
    twins = await twins_with_tastes(club, 2, raters=["admin"])
    run = partial(twins.run, "admin")

    async def press_on_the_night(label):
        if "Host tools" not in twins.channel()[-1][0].buttons:  # there is no night yet, or it was called off
            await run("night start")
            await twins.press(HIDDEN, twins.channel()[-1], "Going")
            await twins.press("admin", twins.channel()[-1], "Open the vote")
        return await twins.press("admin", twins.channel()[-1], label)

    await run("rate", movie="Alien 1979", stars=4, review="Fine")
    await run("night log", movie="Gattaca", when="yesterday", chosen_by=HIDDEN)
    for command, options in [
        ("recommend", {}),
        ("movie", {"movie": "Alien 1979"}),
        ("rate", {"movie": f"{HOME_MOVIE} 2"}),
        ("import", {"file": ("club.csv", b"Film,Member A,Member B\nGattaca,4,2\nMemento,3,1")}),
        ("import", {}),
        ("night history", {}),
    ]:
        await twins.explore("admin", partial(run, command, **options))

    await twins.explore("admin", partial(press_on_the_night, "Vote"))
    await twins.explore("admin", partial(press_on_the_night, "Host tools"))


async def test_a_group_of_one_or_two_is_no_exception(club):
    twins = await twins_with_tastes(club, 0, raters=["first"])
    for people in ([HIDDEN], ["first", HIDDEN]):
        await twins.press("first", await twins.run("first", "recommend", who="group"), "Who's watching", *people)
        assert "three or more" in twins.channel()[-1][0]
        for name, label in [(HIDDEN, "Seen any?"), ("first", "Something else"), ("first", "Rewatches")]:
            await twins.press(name, twins.channel()[-1], label)
    await hold_a_night(twins, [HIDDEN])


@pytest.mark.parametrize("method", ["taste", "baseline"])
async def test_what_is_said_of_a_larger_groups_film_leaves_the_hidden_out(club, method):
    twins = await twins_with_tastes(club, 0)
    for hidden, stars in zip(twins.actors(HIDDEN), (1, 5), strict=True):
        await hidden.rate({"Inception 2010": stars})
    await twins.run("admin", "rate", movie="Inception 2010", stars=4)
    pick = await twins.run("first", "recommend", who="group", method=method, **ONE_FILM)
    assert "Inception" in pick[0] and HIDDEN in pick[0]

    await twins.run("first", "night start", theme="Christopher Nolan 2010")
    for name in ("second", HIDDEN):
        await twins.press(name, twins.channel()[-1], "Going")
    await twins.press("first", twins.channel()[-1], "Open the vote")
    assert "Inception" in twins.channel()[-1][0]


async def test_a_hidden_taste_counts_in_the_choice_for_three(club):
    for member in (club.first, club.second):
        await member.rate({"Heat": 4})
    await club.third.press(await club.third.run("privacy"), "Hide")
    await club.third.mark(await club.third.run("recommend", **ONE_FILM), "Not interested", "Inception")
    pick = await club.first.run("recommend", who="group", **ONE_FILM)
    assert "Inception" not in pick
    await club.first.choose(pick, "Who's watching", club.first, club.third)
    assert "Inception" in club.again(pick)


async def test_turns_show_everyone_else_the_same(club):
    twins = await twins_with_tastes(club, 3, raters=["first"])
    await twins.run("admin", "settings", choosing="turns")
    await twins.run("first", "night start")
    await twins.press(HIDDEN, twins.channel()[-1], "Going")
    await twins.press("first", twins.channel()[-1], "Start the turn")
    for name in (HIDDEN, "first"):
        assert len((await twins.press(name, twins.channel()[-1], "Choose"))[0].films) > 1
        await twins.press(name, twins.channel()[-1], "Pass")
    assert "Nobody took their turn" in twins.channel()[-1][0]
    await twins.run("first", "night turns")


async def test_later_pages_are_the_same(club):
    twins = await twins_with_tastes(club, 4, raters=["first"])
    for film in [*FILMS, "Gattaca", "Memento", "Casablanca", "Whiplash"]:
        await twins.run("second", "rate", movie=film, stars=4)
        await twins.run("first", "suggest", movie=film)
    for command, options in [("queue", {}), ("ratings", {"member": "second"})]:
        first_page = await twins.run("first", command, **options)
        films = first_page[0].text
        assert (await twins.press("first", first_page, "Next"))[0].text != films
