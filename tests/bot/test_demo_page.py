"""The demo's page at a phone's size. One demo and one browser serve every step, since they are slow to start."""

import pytest

from tests.support import browser
from tests.support.wikimedia import serving_wikimedia

TALLEST = 740  # px: what a phone shows between Discord's bars


@pytest.mark.skipif(not browser.CHROMIUM, reason="needs Chromium on PATH")
def test_the_demo_on_a_phone():
    with serving_wikimedia() as wikimedia, browser.demo_page(wikimedia) as demo:
        check_that_a_reply_waits_for_no_poster(demo, wikimedia)
        check_that_a_poster_comes_beside_its_text(demo)
        check_that_an_unprompted_post_comes_into_view(demo)
        check_that_a_tap_survives_a_redraw(demo)
        check_that_faults_are_noticed(demo)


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
    card = demo.see("Jaws (1975)", posters=1)
    for part, style, fault in (
        (".section-accessory", "translate: -60px", "overlaps"),
        (".component-row:last-child", "translate: 0 -30px", "overlaps"),
        (".component-row:last-child", "translate: 300px", "sticks out"),
        (".button-label", "width: 10px", "is cut off"),
        (".section-text", f"height: {TALLEST}px", "is taller"),
    ):
        element = card.locator(part).last
        element.evaluate("(element, style) => { element.style.cssText = style }", style)
        assert fault in " ".join(browser.layout_faults(card, TALLEST)), style
        element.evaluate("(element) => { element.style.cssText = '' }")
