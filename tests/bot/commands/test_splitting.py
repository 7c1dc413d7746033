"""Merging two films and splitting them again, with other things done in between. Invented films are sample data."""

import random

import pytest

from bot.core.clock import DAY, HOUR
from bot.storage import films, merges
from tests.bot.commands.test_identity import HARBOUR, add_and_rate, by_label, settings, weeks  # noqa: F401
from tests.support import nights
from tests.support.importing import bring, by_person, match_name

OWN = "Zq Thing (2020)"
ALIEN = "Alien (1979)"


async def add_own(member, stars=2, review=None, title="Zq Thing"):
    await add_and_rate(member, title, stars, review, year="2020")


async def ask(club, own=OWN, title="Alien", year="1979"):
    return await club.admin.fill(await club.admin.film_tools(own), "Edit", title=title, year=year)


async def merge(club, *titles):
    merged = await club.admin.press(await ask(club, *titles), "Merge them")
    assert "is now part of" in merged
    return merged


async def split(club, film=ALIEN):
    menu = await club.admin.press(await club.admin.film_tools(film), "Split")
    done = await club.admin.press(menu, "Split off")
    assert "two films again" in done
    return done


async def hide(member):
    await member.press(await member.run("privacy"), "Hide")


async def forget(member):
    await member.press(await member.run("forget"), "this server")


async def undo_import(member, imported):
    reply = await member.press(imported, "Undo")
    if any("Undo" in label for label in reply.buttons):
        await member.press(reply, "Undo")


def diary(title, year):
    return "ratings.csv", f"Date,Name,Year,Rating\n2025-06-01,{title},{year},4/5\n".encode()


async def test_the_question_shows_no_hidden_or_sealed_rating(club):
    await add_own(club.first)
    plain = (await ask(club)).text
    await hide(club.third)
    await club.third.run("rate", movie=OWN, stars=1, review="Secret")
    await club.third.run("rate", movie=ALIEN, stars=5, review="Secret")
    await club.first.press(await nights.rating_card(club), "4★")
    assert (await ask(club)).text == plain


@pytest.mark.parametrize("is_split", [False, True])
@pytest.mark.parametrize("imported_is_newer", [False, True])
@pytest.mark.parametrize(("imported", "by_hand"), [(OWN, ALIEN), (ALIEN, OWN)])
async def test_undoing_an_import_leaves_the_other_films_rating(club, imported, by_hand, imported_is_newer, is_split):
    await add_own(club.second)
    await club.first.rate({by_hand: 5})
    if imported_is_newer:
        async with club.services.db.write() as sql:
            await sql.run("UPDATE ratings SET rated_at = 1500000000")
    done = await bring(club.first, diary(imported[:-7], imported[-5:-1]))
    await merge(club)
    assert await by_label(club, club.first) == {ALIEN: (4 if imported_is_newer else 5, None)}
    await undo_import(club.first, done)
    if is_split:
        await split(club)
    assert await by_label(club, club.first) == {by_hand if is_split else ALIEN: (5, None)}


async def test_an_import_can_be_undone_after_a_split(club):
    await club.first.rate({ALIEN: 5})
    done = await bring(club.first, diary("Zq Thing", 2020))
    await merge(club)
    await split(club)
    await undo_import(club.first, done)
    assert await by_label(club, club.first) == {ALIEN: (5, None)}
    assert await club.stored("SELECT title FROM films WHERE guild_id NOT NULL") == []


@pytest.mark.parametrize(("older", "newer"), [(OWN, ALIEN), (ALIEN, OWN)])
async def test_an_older_undo_leaves_two_ratings_that_were_merged(club, older, newer):
    await add_own(club.second)
    await club.first.rate({older: 5})
    await club.env.advance_time(5)
    rated = await club.first.run("rate", movie=newer, stars=1)
    await merge(club)
    assert "left it" in await club.first.press(rated, "Undo")
    await club.env.advance_time(5)
    await club.first.press(await club.first.run("rate", movie=ALIEN, stars=3), "Undo")
    await split(club)
    assert await by_label(club, club.first) == {older: (5, None), newer: (1, None)}


async def test_a_review_goes_back_to_its_own_film_though_the_stars_have_changed(club):
    await add_own(club.first, 2, "Odd")
    await merge(club)
    await club.env.advance_time(5)
    await club.first.rate({ALIEN: 4})
    await split(club)
    assert await by_label(club, club.first) == {OWN: (2, "Odd"), ALIEN: (4, None)}


@pytest.mark.parametrize("review", ["", "Second thoughts"])
async def test_a_changed_review_costs_no_stars_and_a_deleted_one_stays_deleted(club, review):
    await club.first.run("rate", movie=ALIEN, stars=5, review="Perfect")
    await club.env.advance_time(5)
    await add_own(club.first, 1)
    await club.second.run("rate", movie=OWN, stars=2, review="Odd")
    await merge(club)
    async with club.services.db.write() as sql:
        await sql.run("UPDATE ratings SET review = ?", review or None)
    await split(club)
    assert await by_label(club, club.first) == {OWN: (1, None), ALIEN: (5, review or None)}
    assert await by_label(club, club.second) == {OWN: (2, review or None)}


@pytest.mark.parametrize("revealed", [False, True])
async def test_a_sealed_rating_follows_its_night(club, revealed):
    await club.first.run("rate", movie=ALIEN, stars=5, review="Perfect")
    await add_own(club.third)
    await club.env.advance_time(5)
    card = await nights.rating_card(club, OWN)
    await club.first.press(card, "1★")
    await merge(club)
    assert await by_label(club, club.first) == {ALIEN: (5, "Perfect")}
    if revealed:
        await club.second.press(card, "3★")
    await split(club)
    if not revealed:
        await club.second.press(card, "3★")
    assert await by_label(club, club.first) == {ALIEN: (5, "Perfect"), OWN: (1, None)}
    assert await by_label(club, club.second) == {OWN: (3, None)}


@pytest.mark.parametrize("closed", [False, True])
async def test_votes_and_the_win_follow_a_films_place_on_the_ballot(club, closed):
    await add_own(club.third)
    await club.third.run("suggest", movie=OWN)
    vote = await nights.ballot(club)
    async with club.services.db.write() as sql:
        await sql.run("DELETE FROM ballot_entries WHERE film_id IN (SELECT id FROM films WHERE title = 'Alien')")
    await merge(club)
    await club.first.vote(vote, "Alien")
    if closed:
        await club.second.vote(vote, "Alien")
    await split(club)
    if not closed:
        await club.second.vote(vote, "Zq Thing")
    await club.env.advance_time(10)
    titles = "JOIN films ON films.id = film_id"
    assert await club.stored(f"SELECT title FROM nights {titles}") == [("Zq Thing",)]
    assert await club.stored(f"SELECT title, votes FROM ballot_entries {titles} WHERE votes") == [("Zq Thing", 2)]


async def test_a_forgotten_member_does_not_return_with_a_split(club):
    await club.first.run("rate", movie=ALIEN, stars=5, review="Perfect")
    await add_own(club.first, 1, "Odd")
    await club.first.run("suggest", movie=OWN)
    await club.second.rate({OWN: 3})
    await merge(club)
    await forget(club.first)
    await club.restart()
    await split(club)
    assert await by_person(club) == {("second", "Zq Thing"): 3}
    assert await club.stored("SELECT * FROM suggestions") == []


async def test_a_private_film_stays_private_when_its_adder_is_forgotten(club):
    await add_own(club.first)
    await club.admin.rate({OWN: 3})
    await merge(club)
    await hide(club.first)
    await hide(club.admin)
    await forget(club.first)
    await split(club)
    assert await by_label(club, club.admin) == {OWN: (3, None)}
    assert not any("Zq" in each["name"] for each in await club.third.suggestions("movie", "Zq Thing"))


async def test_only_its_holder_is_offered_a_private_film_to_split(club):
    other_admin = club.join("other admin", roles=[club._admins])
    await hide(club.admin)
    await add_own(club.admin)
    await merge(club)
    assert "Split" not in (await other_admin.film_tools(ALIEN)).buttons
    await split(club)


async def test_a_names_ratings_go_back_after_it_is_matched(club):
    await add_own(club.third)
    await bring(club.admin, ("club.csv", b"Film,Year,Ann,Bob\nZq Thing,2020,4,2\nHeat,1995,3,5\n"))
    await merge(club)
    await match_name(club, "Ann", club.first)
    await split(club)
    assert await by_label(club, club.first) == {OWN: (4, None), "Heat (1995)": (3, None)}


async def test_a_matched_names_score_gives_way_to_the_members_own(club):
    await add_own(club.third)
    await club.first.rate({ALIEN: 5})
    async with club.services.db.write() as sql:
        await sql.run("UPDATE ratings SET rated_at = NULL")
    await bring(
        club.admin, ("club.csv", b"Film,Year,Date,Ann,Bob\nZq Thing,2020,2025-06-01,4,2\nHeat,1995,2025-06-08,3,5\n")
    )
    await merge(club)
    matched = await match_name(club, "Ann", club.first)
    assert await by_label(club, club.first) == {ALIEN: (5, None), "Heat (1995)": (3, None)}
    await club.admin.press(matched, "Undo")
    await split(club)
    assert await by_label(club, club.first) == {ALIEN: (5, None)}
    assert {film: stars for (name, film), stars in (await by_person(club)).items() if name == "Ann"} == {
        "Zq Thing": 4,
        "Heat": 3,
    }


async def test_undoing_an_import_leaves_the_other_films_mark(club):
    await add_own(club.second)
    await club.first.run("watchlist", add=ALIEN)
    done = await bring(club.first, ("watchlist.csv", b"Date,Name,Year,Letterboxd URI\n2025-06-01,Zq Thing,2020,\n"))
    assert len(await club.stored("SELECT * FROM marks WHERE kind = 'watchlist'")) == 2
    await merge(club)
    await undo_import(club.first, done)
    await split(club)
    assert await club.stored("SELECT title FROM marks JOIN films ON id = film_id") == [("Alien",)]


async def test_an_own_films_corrected_title_does_not_rename_the_other(club):
    await add_own(club.first, title="Zq Thingg")
    await ask(club, "Zq Thingg (2020)", "Zq Thing", "2020")
    await merge(club)
    assert list(await by_label(club, club.first)) == [ALIEN]
    await split(club)
    assert list(await by_label(club, club.first)) == [OWN]


async def test_films_that_were_split_can_be_merged_again(club):
    await add_own(club.first)
    await merge(club)
    await club.admin.press(await split(club), "Merge again")
    assert list(await by_label(club, club.first)) == [ALIEN]
    await split(club)
    await merge(club)
    assert list(await by_label(club, club.first)) == [ALIEN]


async def test_a_stale_question_merges_no_other_film(club):
    await add_own(club.first)
    await add_own(club.second, title="Xv Other")
    stale = await ask(club)
    await merge(club, OWN, "Xv Other", "2020")
    assert "merged" in await club.admin.press(stale, "Merge them")
    assert list(await by_label(club, club.second)) == ["Xv Other (2020)"]


async def test_merges_in_a_row_are_split_last_first(club):
    await add_own(club.first)
    await club.first.rate({ALIEN: 5})
    await add_own(club.second, title="Xv Other")
    first = await merge(club, OWN, "Xv Other", "2020")
    await merge(club, "Xv Other (2020)")
    assert "Use **Split**" in await club.admin.press(first, "Undo")
    await split(club)
    await split(club, "Xv Other (2020)")
    assert await by_label(club, club.first) == {OWN: (2, None), ALIEN: (5, None)}


async def test_merging_all_leaves_a_film_that_has_two_exact_matches(club, weeks):  # noqa: F811
    items = [HARBOUR._replace(number=n, title=f"Zq {name}", imdb_id=9000000 + n) for n, name in enumerate("bcdefgh", 1)]
    rows = "".join(f"{item.title},2025,4/5\n" for item in items)
    await bring(club.first, ("a.csv", f"Name,Year,Rating\n{rows}".encode()))
    await weeks.refresh(*items, items[0]._replace(number=50, imdb_id=9000050))
    asked = await club.admin.press(await club.admin.run("catalog status"), "Check 8")
    done = await club.admin.press(await club.admin.press(asked, "Merge all"), "Merge all")
    assert "Merged 6 films" in done and done.buttons == ["Check 2 possible duplicates"]


async def test_another_server_sees_nothing_of_a_merge(club):
    other = await club.another()
    await other.first.rate({ALIEN: 4})
    before = await other.admin.run("movie", movie=ALIEN)
    await add_own(club.first)
    await merge(club)
    assert repr(await other.admin.run("movie", movie=ALIEN)) == repr(before)
    await split(club)
    assert await by_label(other, other.first) == {ALIEN: (4, None)}


async def test_a_kept_list_and_an_export_outlast_a_merge(club):
    await add_own(club.second, 5)
    await club.first.rate({"Heat 1995": 4})
    await club.first.run("watchlist", add=OWN)
    listed = await club.first.run("recommend")
    assert OWN in listed
    await merge(club)
    await club.first.tick(listed)
    exported = await club.second.run("export")
    files = {each.filename: await each.read() for each in exported.message.attachments}
    assert b"Alien" in files["ratings.csv"] and b"merged_rows" in files["everything.json"]


@pytest.mark.parametrize("seed", range(4))
async def test_ratings_are_those_of_the_kept_imports_whenever_the_films_were_merged(club, seed):
    rng = random.Random(seed)
    await add_own(club.third)
    members = (club.first, club.second)
    expected = [{}, {}]
    steps = ["merge", "split"]
    for member, kept in zip(members, expected, strict=True):
        for film in rng.sample([OWN, ALIEN], 2):
            if rng.random() < 0.4:
                await member.run("rate", movie=film, stars=5, review=film[0])
                kept[film] = (5, film[0])
            else:
                done = await bring(member, diary(film[:-7], film[-5:-1]))
                steps.insert(rng.randint(1, len(steps)), (member, done))
    for step in steps:
        if step == "merge":
            await merge(club)
        elif step == "split":
            await split(club)
        else:
            await undo_import(*step)
    assert [await by_label(club, member) for member in members] == expected


async def test_splitting_twice_changes_nothing_more(club):
    await add_own(club.first)
    await club.second.run("suggest", movie=OWN)
    merged = await merge(club)
    assert ALIEN in await club.first.run("queue")
    await split(club)
    assert "have changed since" in await club.admin.press(merged, "Undo")
    assert await by_label(club, club.first) == {OWN: (2, None)}
    assert OWN in await club.first.run("queue")


@pytest.mark.parametrize("seed", range(6))
async def test_ratings_are_those_of_the_kept_imports_through_merges_in_a_row(club, seed):
    rng = random.Random(seed)
    middle = "Xv Other (2020)"
    await add_own(club.third)
    await add_own(club.third, title="Xv Other")
    members = (club.first, club.second)
    expected = [{}, {}]
    undos = []
    for member, kept in zip(members, expected, strict=True):
        for film in rng.sample([OWN, middle, ALIEN], rng.randint(2, 3)):
            if rng.random() < 0.5:
                await member.run("rate", movie=film, stars=5, review=film[0])
                kept[film] = (5, film[0])
            else:
                undos.append((member, await bring(member, diary(film[:-7], film[-5:-1]))))
    if rng.random() < 0.7:  # so that the imports' ratings are the newer ones
        async with club.services.db.write() as sql:
            await sql.run("UPDATE ratings SET rated_at = 1500000000 WHERE source = 'discord'")
    await merge(club, OWN, "Xv Other", "2020")
    await merge(club, middle)
    for undo in rng.sample(undos, len(undos)):
        await undo_import(*undo)
    assert [list(await by_label(club, member)) for member in members] == [[ALIEN] if kept else [] for kept in expected]
    await split(club)
    await split(club, middle)
    assert [await by_label(club, member) for member in members] == expected


@pytest.mark.parametrize("imported_is_merged_away", [False, True])
async def test_undoing_an_import_leaves_the_rating_of_a_shared_film_that_was_merged(club, imported_is_merged_away):
    await club.first.rate({ALIEN: 5})
    async with club.services.db.write() as sql:
        await sql.run("UPDATE ratings SET rated_at = 1500000000")
    done = await bring(club.first, diary("Jaws", 1975))
    ids = [film_id for (film_id,) in await club.stored("SELECT film_id FROM ratings ORDER BY rated_at")]
    old_id, film_id = reversed(ids) if imported_is_merged_away else ids
    async with club.services.db.write() as sql:
        await merges.merge(sql, [(old_id, film_id)])
        shared_revision = await films.shared_revision(sql)
    await undo_import(club.first, done)
    assert await club.stored("SELECT film_id, stars FROM ratings") == [(film_id, 5)]
    assert await films.shared_revision(club.services.db.read) == shared_revision


@pytest.mark.parametrize("alien_stars", [None, 3])
@pytest.mark.parametrize("is_nested", [False, True])
async def test_a_rating_that_an_undone_import_had_replaced_goes_back_to_its_own_film(club, is_nested, alien_stars):
    await add_own(club.third, title="Xv Other")
    await add_own(club.first, 5)
    if alien_stars:
        await club.first.rate({ALIEN: alien_stars})
    async with club.services.db.write() as sql:
        await sql.run("UPDATE ratings SET rated_at = 1500000000")
    before = await by_label(club, club.first)
    done = await bring(club.first, diary("Zq Thing", 2020))
    assert (await by_label(club, club.first))[OWN] == (4, None)
    if is_nested:
        await merge(club, OWN, "Xv Other", "2020")
    await merge(club, "Xv Other (2020)" if is_nested else OWN)
    await undo_import(club.first, done)
    await split(club)
    if is_nested:
        await split(club, "Xv Other (2020)")
    assert await by_label(club, club.first) == before


async def test_the_copy_of_a_merged_rating_goes_after_the_rating_and_others_stay(club):
    await add_own(club.first, review="Best forgotten")
    await club.second.rate({OWN: 3, ALIEN: 5})
    await merge(club)
    await club.first.run("unrate", movie=ALIEN)
    for _ in range(10):
        await club.env.advance_time(DAY)
    copies = await club.stored("SELECT old_row FROM merged_rows WHERE table_name = 'ratings'")
    assert len(copies) == 1 and "Best forgotten" not in str(copies)
    await split(club)
    assert await by_label(club, club.first) == {}
    assert await by_label(club, club.second) == {OWN: (3, None), ALIEN: (5, None)}


async def test_a_removed_rating_that_is_put_back_after_the_daily_tidying_still_splits(club):
    await club.first.rate({ALIEN: 5})
    await club.env.advance_time(5)
    await add_own(club.first, stars=1)
    await merge(club)
    removed = await club.first.run("unrate", movie=ALIEN)
    await club.env.advance_time(DAY + HOUR)
    await club.first.press(removed, "Undo")
    for _ in range(10):
        await club.env.advance_time(DAY)
    await split(club)
    assert await by_label(club, club.first) == {ALIEN: (5, None), OWN: (1, None)}


async def test_a_suggestion_that_a_block_held_for_weeks_still_splits(club):
    await add_own(club.first)
    await club.second.run("suggest", movie=OWN)
    await merge(club)
    blocked = await club.admin.run("settings", block=club.second)
    for _ in range(10):
        await club.env.advance_time(DAY)
    await club.admin.press(blocked, "Undo")
    await split(club)
    assert await club.stored("SELECT title FROM suggestions JOIN films ON films.id = film_id") == [("Zq Thing",)]
