import io
from datetime import UTC

import pytest
from matplotlib.image import imread

from bot.core.clock import DAY
from bot.core.film import Film
from bot.core.person import Person
from bot.nights.diary import PastNight, Score
from bot.picks.recap import choose_year, club_recap, member_recap
from bot.picks.snapshot import Member, Snapshot
from bot.picks.stats import server_stats
from bot.picks.watched import ScreenTime
from bot.views import fonts, text
from bot.views.recap import recap_card
from bot.views.recap_content import club_content, member_content
from bot.views.stats import stats_card
from bot.views.stats_wording import nights_and_time

MEMBERS = [Member(Person(number, 1, number, f"member{number}", 0, False, 0)) for number in range(1, 5)]
FILMS = {number: Film(number, title=f"Film {number}", runtime_minutes=100) for number in range(1, 50)}
SNAPSHOT = Snapshot(FILMS, MEMBERS)


def night(number, *stars, picker=None, minutes=None):
    """The night of the film with this number, with the stars of member 1, member 2 and so on."""
    scores = {person_id: Score(given) for person_id, given in enumerate(stars, 1)}
    return PastNight(number, number * DAY, number, None, picker, minutes, list(scores) or [1], scores)


def year(*nights):
    return choose_year(nights[::-1], UTC, 0, None)


def test_a_night_with_two_ratings_is_neither_best_nor_worst_nor_divisive():
    recap = club_recap(SNAPSHOT, year(night(1, 5, 5), night(2, 4, 4, 4), night(3, 3, 3, 3), night(4, 1, 4)))
    assert (recap.best.film.id, recap.worst.film.id, recap.divisive) == (2, 3, None)
    assert "Only nights with 3 ratings" in club_content(recap, "Club").note


@pytest.mark.parametrize("nights", [[night(1, 4, 4, 4)], [night(number, 4, 4, 4) for number in (1, 2, 3)]])
def test_with_nothing_between_the_nights_none_is_best_or_worst(nights):
    for recap in (club_recap(SNAPSHOT, year(*nights)), member_recap(SNAPSHOT, year(*nights), MEMBERS[0])):
        assert (recap.best, recap.worst) == (None, None)


def test_the_best_picker_needs_a_rival_and_three_ratings_and_more_than_luck():
    def best(*nights):
        picker = club_recap(SNAPSHOT, year(*nights)).picker
        return picker and picker.member.id

    once = [night(1, 5, 5, 5, picker=1), night(2, 4, 4, 4, picker=2), night(3, 3, 3, 3, picker=3)]
    assert best(once[0]) is None
    assert best(night(1, 5, 5, picker=1), *once[1:]) == 2
    assert best(*once) == 1
    assert best(*once, night(4, 4, 4, 4, picker=2), night(5, 3, 3, 3, picker=3)) == 2


def test_a_member_differs_only_from_a_room_and_is_ranked_from_three_scores():
    recap = member_recap(SNAPSHOT, year(night(1, 1, 5), night(2, 3, 4, 5)), MEMBERS[0])
    assert (recap.dissent.watched.film.id, recap.dissent.distance, recap.best) == (2, 1.5, None)


def test_removed_films_and_unknown_pickers_still_count():
    nights = year(night(1, 4, 4, 4, minutes=999), night(98, 5, 5, 5, picker=77, minutes=150), night(99))
    recap = club_recap(SNAPSHOT, nights)
    assert recap.time == ScreenTime(250, is_complete=False)
    for reply in (recap_card(club_content(recap, "")), stats_card(server_stats(SNAPSHOT, nights.nights))):
        summary, _, *findings = reply.card.blocks
        assert "3 nights and at least 4 hours" in summary
        assert "**A removed film** · 5.0★ from 3" in text.lines([*findings, reply.card.footer])


@pytest.mark.parametrize(
    ("time", "said"),
    [
        (ScreenTime(0, False), "2 nights"),
        (ScreenTime(95, False), "2 nights and at least 95 minutes"),
        (ScreenTime(240, True), "2 nights and 4 hours"),
        (ScreenTime(290, True), "2 nights and about 5 hours"),
        (ScreenTime(290, False), "2 nights and at least 4 hours"),
    ],
)
def test_time_is_never_overstated(time, said):
    assert nights_and_time(2, time) == said


@pytest.mark.parametrize(
    "nights",
    [[night(1)], [night(1, 4, picker=1)], [night(number, 1 + number % 5, 4, 3, picker=1) for number in range(1, 46)]],
    ids=["unrated", "alone", "a full year"],
)
def test_every_poster_is_an_upright_picture(nights):
    club = club_content(club_recap(SNAPSHOT, year(*nights)), "$\\nonsense{$ " + "W" * 80)
    for content in (club, member_content(member_recap(SNAPSHOT, year(*nights), MEMBERS[0]))):
        _, picture = recap_card(content).card.blocks
        height, width, _ = imread(io.BytesIO(picture.data)).shape
        assert width < height < 2 * width


@pytest.mark.parametrize(
    ("typed", "drawn"), [("🍿 𝓢𝓪𝓶𝓹𝓵𝓮 fan 🎬", "Sample fan"), ("Ame\u0301lie 8½", "Amélie 8½"), ("ตัวอย่าง 2", "")]
)
def test_only_what_the_fonts_have_is_drawn(typed, drawn):
    assert fonts.drawable(typed) == drawn


def test_a_title_that_cannot_be_drawn_gives_way_to_another():
    film = Film(title="ตัวอย่าง", year=2020)
    assert fonts.title(film) == "A film from 2020"
    assert fonts.title(film._replace(aliases=("Sample",))) == "Sample"


@pytest.mark.parametrize("words", ["W" * 100, "A very long title " * 6])
def test_long_text_is_kept_within_its_room(words):
    face = fonts.font(14, bold=True)
    lines = fonts.wrap(words, face, 150, most_lines=2)
    assert len(lines) == 2 and lines[-1].endswith("…")
    assert all(100 < fonts.width(line, face) <= 150 for line in lines)
