"""The demo's page in Chromium."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
_LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"


class DemoPage:
    def __init__(self, page):
        self.page = page

    def command(self, name, **options):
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
        self._act(self.page.locator("#send-message").click)

    def send(self, text):
        box = self.page.locator("#channel-composer-input")
        box.press_sequentially(text, delay=20)
        self._act(lambda: box.press("Enter"))

    def press(self, label):
        self._act(self.page.locator("#channel-message-list").get_by_role("button", name=label, exact=True).last.click)

    def tick_and_submit(self):
        """Tick the first box of the open form, and submit it."""
        form = self.page.get_by_role("dialog")
        form.get_by_role("checkbox").first.check()
        self._act(form.get_by_role("button", name="Submit").click)

    def finish_night(self):
        """From an open vote to the reveal."""
        self.press("Vote")
        self.tick_and_submit()
        for label in ("Start film", "Film's over"):
            self.press(label)
        self.see("3 in")
        self.press("4★")

    def photograph(self, text, path):
        self.see(text)
        message = self.page.locator("#channel-message-list > *").filter(has_text=text).last
        self.page.mouse.move(0, 0)
        self.page.wait_for_timeout(1000)
        message.scroll_into_view_if_needed()
        self.page.wait_for_timeout(1000)
        message.screenshot(path=path)

    def _act(self, action):
        self.page.wait_for_function("() => window.simcordPreview.ready")
        with self.page.expect_response(
            lambda r: r.request.method == "POST" and "autocomplete" not in (r.request.post_data or "")
        ):
            action()

    def see(self, text):
        self.page.locator("#channel-message-list").get_by_text(text).last.wait_for()


@contextmanager
def demo_page(width=900, height=900, scale=1):
    command = [sys.executable, "-u", "-m", "bot", "demo"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as demo, sync_playwright() as playwright:
        try:
            url = next(line.split()[1] for line in demo.stdout if line.startswith("Open "))
            browser = playwright.chromium.launch(executable_path=CHROMIUM, args=[*_QUIET, _LOOPBACK_ONLY])
            page = browser.new_page(viewport={"width": width, "height": height}, device_scale_factor=scale)
            page.set_default_timeout(20_000)
            page.goto(url)
            yield DemoPage(page)
        finally:
            demo.terminate()
