"""simcord's page, adapted for a visitor. This is the only module that uses simcord's private names.

simcord takes pictures only before its page opens, redraws it only after an action made on it, drops an action that
crosses a redraw, and has no way to add a style or a script. Its version is pinned, and tests/bot/test_demo_page.py
fails if one of these hooks stops working.
"""

import asyncio
from pathlib import Path
from typing import Any

from aiohttp import web
from simcord.preview import Preview

_HERE = Path(__file__).parent
_ADDED_TO = {"/app.js": _HERE / "page.js", "/preview.css": _HERE / "page.css"}


class Page:
    """Wraps a preview that has not been entered yet."""

    def __init__(self, preview: Preview) -> None:
        self.lock = asyncio.Lock()  # simcord does one thing at a time, so whatever drives it holds this
        self._preview = preview
        self._additions = {route: path.read_text(encoding="utf-8") for route, path in _ADDED_TO.items()}
        self._requests_drawn = 0
        self._has_new_picture = False
        self._simcords_action = preview._action
        self._simcords_publish = preview._publish
        self._simcords_static = preview._server._static
        preview._action = self._action  # type: ignore[method-assign]
        preview._publish = self._publish  # type: ignore[method-assign]
        preview._server._static = self._static  # type: ignore[method-assign]

    @property
    def is_stale(self) -> bool:
        """Whether the bot has done anything, or a picture has come, since the page was last drawn."""
        return self._has_new_picture or len(self._preview.env.http_requests) != self._requests_drawn

    def add_picture(self, url: str, data: bytes) -> None:
        """Show these bytes wherever a message has this address."""
        self._preview._explicit_assets[url] = (url.rpartition("/")[2], data)
        self._has_new_picture = True

    async def _action(self, context_id: str | None, body: Any) -> dict[str, Any]:
        """Take a tap even if the page has just been redrawn, as Discord does."""
        async with self.lock:
            if isinstance(body, dict) and "published_revision" in body:
                body["published_revision"] = self._preview._get_page(context_id).revision
            return await self._simcords_action(context_id, body)

    def _publish(self, page: Any, **options: Any) -> None:
        self._simcords_publish(page, **options)
        self._requests_drawn = len(self._preview.env.http_requests)
        self._has_new_picture = False

    async def _static(self, request: web.Request) -> web.Response:
        response: web.Response = await self._simcords_static(request)
        if request.path in self._additions:
            response.text = f"{response.text}\n{self._additions[request.path]}"
        return response
