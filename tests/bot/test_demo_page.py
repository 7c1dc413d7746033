"""The demo's page at a phone's size. One demo and one browser serve every step, since they are slow to start."""

import pytest

from testkit.club import SAMPLES
from tests.support import browser
from tests.support.wikimedia import serving_wikimedia

TALLEST = 740  # px: what a phone shows between Discord's bars


@pytest.mark.skipif(not browser.CHROMIUM, reason="needs Chromium on PATH")
def test_the_demo_on_a_phone():
    with serving_wikimedia() as wikimedia:
        wikimedia.trouble = (502, b"")
        with browser.demo_page(wikimedia) as demo:
            faults = {}
            for name, message in main_screens(demo, wikimedia):
                demo.wait_until_in_view(message)
                faults[name] = browser.layout_faults(message, TALLEST)
            assert {name: found for name, found in faults.items() if found} == {}

            check_that_a_reply_waits_for_no_poster(demo, wikimedia)
            check_that_a_poster_comes_beside_its_text(demo)
            check_that_an_unprompted_post_comes_into_view(demo)
            check_that_a_tap_survives_a_redraw(demo)
            check_that_faults_are_noticed(demo)


def main_screens(demo, wikimedia):
    """Bring up each screen in turn, and yield its name and its message. Wikipedia is down at first."""
    demo.command("recommend")
    yield "picks without posters", demo.see("Your top picks")
    demo.command("night start")
    yield "lobby", demo.see("Going (4)")
    demo.press("Open the vote")
    yield "ballot without posters", demo.see("0 of 4 have voted")

    wikimedia.trouble = None
    demo.command("night cancel")
    demo.press("Cancel the night")
    demo.command("night start")
    demo.press("Open the vote")
    yield "ballot", demo.see("0 of 4 have voted", posters=5)
    demo.press("Vote")
    demo.submit_form(0)
    yield "result", demo.see("We're watching", posters=1)
    demo.press("Start film")
    demo.press("Film's over")
    yield "rating card", demo.see("3 in")
    demo.press("4★")
    yield "reveal", demo.see("The verdict on")

    demo.command("recommend")
    yield "picks", demo.see("Your top picks", posters=5)
    demo.choose("Open a film…", 0)
    yield "card", demo.see("Directed by", posters=1)
    demo.send("/recommend who:group")
    yield "group pick", demo.see("What to watch", posters=1)
    demo.command("recommend", theme="trapped on a spaceship")
    yield "themed picks", demo.see("trapped, spaceship", posters=5)
    demo.command("preferences")
    yield "preferences", demo.see("Your preferences")
    demo.command("similar", movie="Alien 1979")
    yield "similar", demo.see("Like Alien", posters=5)
    demo.command("help")
    yield "help", demo.see("used /help")
    demo.command("settings")
    yield "settings", demo.see("Time zone")
    demo.command("import", file=SAMPLES / "imdb-cp1252.csv")
    yield "import preview", demo.see("from IMDb")


def check_that_a_reply_waits_for_no_poster(demo, wikimedia):
    for answers, title in ((wikimedia.may_send_articles, "Hereditary"), (wikimedia.may_send_posters, "Midsommar")):
        answers.clear()
        demo.command("movie", movie=title)
        card = demo.see(f"{title} (20")
        demo.wait_until_in_view(card)
        assert not card.locator("img.component-thumbnail").count()
        answers.set()


def check_that_a_poster_comes_beside_its_text(demo):
    demo.command("movie", movie="Jaws 1975")
    card = demo.see("Jaws (1975)", posters=1)
    demo.wait_until_in_view(card)
    words, poster = (card.locator(part).first.bounding_box() for part in (".section-text", ".section-accessory"))
    assert poster["x"] >= words["x"] + words["width"]


def check_that_an_unprompted_post_comes_into_view(demo):
    demo.scroll_to_top()
    demo.send("/recommend theme:christmas")
    demo.wait_until_in_view(demo.see("Looking for: christmas"))


def check_that_a_tap_survives_a_redraw(demo):
    def send_as_from_an_older_drawing(route):
        route.continue_(post_data=route.request.post_data_json | {"published_revision": 1})

    demo.command("rate", movie="Alien 4.5")
    demo.see("You rated Alien (1979) 4.5★")
    demo.page.route("**/api/action", send_as_from_an_older_drawing)
    demo.press("Undo")
    demo.page.unroute("**/api/action")
    demo.wait_until_in_view(demo.see("Alien (1979) is unrated"))


def check_that_faults_are_noticed(demo):
    card = demo.see("What to watch", posters=1)
    for part, style, fault in (
        (".section-accessory", "translate: -150px", "overlaps"),
        (".component-row", "translate: 0 -30px", "overlaps"),
        (".component-row", "translate: 300px", "sticks out"),
        (".select-chips", "flex-wrap: wrap", "spills out"),
        (".section-text", f"height: {TALLEST}px", "is taller"),
    ):
        element = card.locator(part).last
        element.evaluate("(element, style) => { element.style.cssText = style }", style)
        assert fault in " ".join(browser.layout_faults(card, TALLEST)), style
        element.evaluate("(element) => { element.style.cssText = '' }")
