"""The demo's page in Chromium."""

import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

from testkit.offline.sitecustomize import child_environment

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
PHONE = {"width": 390, "height": 844}
_PATIENCE = 90_000  # ms; only a failing test waits this long
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
_LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"
_LAYOUT_FAULTS = Path(__file__).with_name("layout_faults.js").read_text(encoding="utf-8")
_HAS_POSTERS = """([text, least]) => {
  const messages = [...document.querySelectorAll("#channel-message-list > [data-message-id]")];
  const message = messages.findLast((message) => message.textContent.includes(text));
  if (!message) return false;
  const posters = [...message.querySelectorAll("img.component-thumbnail")].filter((poster) => poster.naturalWidth);
  return posters.length >= least && !message.querySelector(".media-unavailable");
}"""
_IS_IN_VIEW = """(message) => {
  const box = message.getBoundingClientRect();
  const view = document.getElementById("channel-timeline").getBoundingClientRect();
  return box.top >= view.top - 1 && (box.bottom <= view.bottom + 1 || box.top <= view.top + 1);
}"""


class DemoPage:
    def __init__(self, page):
        self.page = page
        self._messages = page.locator("#channel-message-list > [data-message-id]")
        self._form = page.locator("[role=dialog]:visible")

    def command(self, name, **options):
        """Choose a command from the list, and fill in its options."""
        box = self.page.locator("#channel-composer-input")
        box.fill(f"/{name}")
        self.page.get_by_role("option").filter(has_text=name).first.wait_for()
        box.press("Enter")
        for option, value in options.items():
            field = self.page.locator(f'.command-pill[data-option="{option}"] input')
            if not field.count():
                self.page.locator(".command-ghost").click()
                self.page.get_by_role("option").filter(has_text=option).first.click()
            if isinstance(value, os.PathLike):
                field.set_input_files(value)
            else:
                field.fill(value)
        self._act("run_command", self.page.locator("#send-message").click)

    def send(self, text):
        """Type a message, or a command in full. Its reply reaches the page as a timer's post does."""
        box = self.page.locator("#channel-composer-input")
        box.fill(text)
        self._act("send_message", lambda: box.press("Enter"))

    def press(self, label):
        self._act("click", self._messages.get_by_role("button", name=label, exact=True).last.click)

    def choose(self, prompt, place):
        """Choose the option at this place, in the last one-choice menu with this prompt."""
        self._messages.get_by_text(prompt, exact=True).last.click()
        self._act("select", self.page.locator("[role=option]:visible").nth(place).click)

    def submit_form(self, *places):
        """Tick the boxes at these places in the open form, and send it."""
        for place in places:
            self._form.get_by_role("checkbox").nth(place).check()
        self._act("modal_submit", self._form.get_by_role("button", name="Submit").click)

    def see(self, text, posters=0):
        """Wait for a message with this text and at least so many posters, and return the last such."""
        message = self._messages.filter(has_text=text).last
        message.wait_for()
        if posters:
            self.page.wait_for_function(_HAS_POSTERS, arg=[text, posters])
        self._wait_until_drawn()
        return message

    def scroll_to_top(self):
        timeline = self.page.locator("#channel-timeline")
        timeline.dispatch_event("wheel")
        timeline.evaluate("(timeline) => timeline.scrollTo(0, 0)")

    def wait_until_in_view(self, message):
        """Wait, without scrolling, until the message's top shows, and as much of the rest as fits."""
        self.page.wait_for_function(_IS_IN_VIEW, arg=message.element_handle())

    def photograph(self, message, path):
        self.page.mouse.move(0, 0)
        message.screenshot(path=path, animations="disabled")

    def _act(self, kind, action):
        self._wait_until_drawn()
        with self.page.expect_response(lambda response: _is_action(response.request, kind)) as answered:
            action()
        receipt = answered.value.json()
        assert not receipt["rejected"], receipt["diagnostics"]
        self.page.wait_for_function(
            "(least) => window.simcordPreview.publishedRevision >= least", arg=receipt["revision"]
        )

    def _wait_until_drawn(self):
        self.page.wait_for_function("() => window.simcordPreview?.ready")


def _is_action(request, kind):
    is_upload = request.headers.get("content-type", "").startswith("multipart/")
    return request.url.endswith("/api/action") and (is_upload or request.post_data_json["kind"] == kind)


def height_of(message):
    return round(message.evaluate("(message) => message.getBoundingClientRect().height"))


def layout_faults(message, tallest):
    """List a message's overlaps, whatever sticks out, and its height if that is over `tallest` px."""
    faults = message.evaluate(_LAYOUT_FAULTS)
    if height_of(message) > tallest:
        faults.append(f"{height_of(message)} px is taller than {tallest}")
    return faults


@contextmanager
def demo_page(wikimedia, viewport=PHONE, scale=1):
    """Run the demo on the film guide and a stand-in for Wikimedia, with WIKIDATA unset, and open its page."""
    inherited = {
        name: value for name, value in os.environ.items() if name != "WIKIDATA" and not name.lower().endswith("_proxy")
    }
    with tempfile.TemporaryDirectory() as folder:
        own = {"MOVIENIGHT_DATA": folder, "MOVIELENS": "none", **child_environment(), **wikimedia.environment}
        command = [sys.executable, "-u", "-m", "bot", "demo"]
        with (
            subprocess.Popen(
                command, stdout=subprocess.PIPE, encoding="utf-8", cwd=folder, env=inherited | own
            ) as demo,
            sync_playwright() as playwright,
        ):
            try:
                url = next(line.split()[1] for line in demo.stdout if line.startswith("Open "))
                browser = playwright.chromium.launch(executable_path=CHROMIUM, args=[*_QUIET, _LOOPBACK_ONLY])
                page = browser.new_page(viewport=viewport, device_scale_factor=scale)
                page.set_default_timeout(_PATIENCE)
                page.goto(url)
                yield DemoPage(page)
            finally:
                demo.terminate()
