"""Weekly refreshes from the stand-in for Wikidata, in a running bot."""

from dataclasses import replace
from typing import NamedTuple

from bot.core.clock import DAY
from bot.core.film import imdb_tag
from bot.services.catalog import catalog_process, refreshing, shared_films
from tests.support.query_service import Graph


class Item(NamedTuple):
    number: int
    title: str
    year: int
    imdb_id: int
    minutes: int = 100
    director: str | None = None

    @property
    def label(self):
        return f"{self.title} ({self.year})"


class Weeks:
    def __init__(self, club, server, monkeypatch):
        self._club, self._server = club, server
        self._now = club.services.clock()

        async def merge_here(settings):  # a child process takes seconds to start
            await shared_films.add_refreshed(club.services.db, settings.data)

        monkeypatch.setattr(catalog_process, "merge_refresh", merge_here)

    async def refresh(self, *items):
        """Let a week pass, after which Wikidata has these items."""
        graph = Graph()
        for item in items:
            known = f"Q{item.number}", item.title, imdb_tag(item.imdb_id), [f"{item.year}-03-01"]
            graph.film(*known, minutes=[item.minutes], P57=[item.director] if item.director else [])
        self._server.store = graph.store()
        self._now += refreshing.INTERVAL
        services = self._club.services
        settings = replace(services.settings, wikidata=True, wikidata_sparql_url=self._server.url)
        refresher = refreshing.Refresher(replace(services, settings=settings, clock=lambda: self._now))
        while await refresher.step() < DAY:
            pass
