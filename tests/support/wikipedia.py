"""A stand-in for Wikipedia on loopback, which keeps to MediaWiki's limits. Its text is sample data."""

import re
import threading
from contextlib import contextmanager

from tests.support.outside import Handler, serving

POSTER = "https://upload.wikimedia.org/wikipedia/en/sample.jpg"
MOST_TITLES = 50
MOST_EXTRACTS = 20


class Wikipedia(Handler):
    """Has an article for every `Title (Year film)`, and with `has_every_page` an unrelated one for any other title."""

    def answer(self, path, query):
        self.server.may_answer.wait(10)
        titles = query["titles"].split("|")
        if len(titles) > MOST_TITLES:
            return 200, {"error": {"code": "toomanyvalues"}}
        pages = [self.page(title) for title in reversed(titles)]
        found = [page for page in pages if "missing" not in page]
        start = int(query.get("excontinue", 0))
        end = start + MOST_EXTRACTS
        for page in found[:start] + found[end:]:
            del page["extract"]
        if start:  # what the first answer had isn't repeated
            pages = [{key: page[key] for key in page.keys() & {"title", "extract", "missing"}} for page in pages]
        more = {"continue": {"excontinue": end, "continue": "||pageimages|description"}} if found[end:] else {}
        return 200, {"query": {"pages": pages}, **more}

    def page(self, title):
        if dated := re.search(r"\((\d{4}) film\)$", title):
            return {
                "title": title,
                "description": self.server.description or f"{dated[1]} American film",
                "extract": f"A *sample* summary, by {self.server.directors}.",
                "thumbnail": {"source": POSTER},
            }
        if self.server.has_every_page:
            return {"title": title, "description": "Topics referred to by the same term", "extract": "It may mean:"}
        return {"title": title, "missing": True}


@contextmanager
def serving_wikipedia(monkeypatch):
    """Switch Wikipedia on, for a bot that is yet to start."""
    with serving(Wikipedia) as server:
        server.description = None
        server.directors = "Ari Aster"
        server.has_every_page = False
        server.may_answer = threading.Event()
        server.may_answer.set()
        monkeypatch.setenv("WIKIPEDIA_URL", server.url)
        monkeypatch.setenv("WIKIDATA", "on")
        yield server
