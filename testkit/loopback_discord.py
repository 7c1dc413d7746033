"""Just enough of Discord's HTTP API and gateway, on loopback, to run the real bot in a process of its own."""

import asyncio
import itertools
import json
import os
import re
import sys
from contextlib import asynccontextmanager

from aiohttp import web
from aiohttp.test_utils import TestServer

from testkit.offline.sitecustomize import child_environment

ADMINS = 10**9  # members with this id or a higher one
_MANAGE_SERVER = "32"
TOKEN = "sample.token.for-tests"
BOT = {"id": "1", "username": "Movie Night", "discriminator": "0", "avatar": None, "bot": True}
APPLICATION = {"id": "1", "name": "", "description": "", "icon": None, "owner": BOT, "verify_key": ""}
# discord.py goes back to DEFAULT_GATEWAY when a session is invalidated, whatever address the API gave it.
_LAUNCH = """
import sys, discord, yarl
discord.http.Route.BASE = sys.argv.pop(1)
discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(sys.argv.pop(1))
from bot.cli import main
main()
"""


def _json(body, status=200, **headers):
    """discord.py wants exactly this content type."""
    return web.Response(body=json.dumps(body), status=status, headers={"Content-Type": "application/json", **headers})


def _message(message_id, channel_id, flags=0):
    empty = {"attachments": [], "embeds": [], "mentions": [], "mention_roles": [], "components": [], "content": ""}
    facts = {
        "id": message_id,
        "channel_id": channel_id,
        "author": BOT,
        "type": 0,
        "flags": flags,
        "edited_timestamp": None,
    }
    return facts | empty | dict.fromkeys(("pinned", "tts", "mention_everyone"), False)


class LoopbackDiscord:
    def __init__(self):
        self.log, self.throttled, self.socket = [], 0, None
        self.connected = asyncio.Event()
        self.sync_refusal = None  # a body and a status
        self._ids, self._sequence = itertools.count(10**17), itertools.count(1)
        self._answers, self._files, self._commands = {}, {}, []

    @asynccontextmanager
    async def serving(self):
        app = web.Application(client_max_size=20 << 20)
        app.router.add_get("/gateway", self._gateway)
        app.router.add_get("/gateway/", self._gateway)
        app.router.add_get("/files/{id}", self._file)
        app.router.add_route("*", "/api/{path:.*}", self._api)
        async with TestServer(app) as server:
            self.url = str(server.make_url(""))
            yield self

    @asynccontextmanager
    async def process(self, data, *arguments, token=TOKEN, refreshing=False):
        self.connected.clear()
        settings = {"DISCORD_TOKEN": token, "MOVIENIGHT_DATA": str(data), "MOVIELENS": "none", "WIKIDATA": "off"}
        if refreshing:
            addresses = dict.fromkeys(("WIKIDATA_URL", "WIKIDATA_SPARQL_URL", "WIKIPEDIA_URL"), f"{self.url}/nowhere")
            settings |= addresses | {"WIKIDATA": "on"}
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-c", _LAUNCH, f"{self.url}/api", self._gateway_url, *arguments),
            env=os.environ | child_environment() | settings,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
        )
        try:
            yield process
        finally:
            if process.returncode is None:
                process.kill()
            await process.wait()

    async def ready(self):
        await asyncio.wait_for(self.connected.wait(), 60)

    async def command(self, guild_id, user_id, name, **options):
        """The bot's answer, as JSON text. An option in bytes is an attached ratings.csv."""
        listed, attachments = [], {}
        for key, value in options.items():
            if isinstance(value, bytes):
                self._files[file_id := str(next(self._ids))] = value
                url = f"{self.url}/files/{file_id}"
                attachments[file_id] = {
                    "id": file_id,
                    "size": len(value),
                    "filename": "ratings.csv",
                    "url": url,
                    "proxy_url": url,
                }
            listed.append(
                {"name": key, "type": 11, "value": file_id}
                if isinstance(value, bytes)
                else {"name": key, "type": 4 if isinstance(value, int) else 3, "value": value}
            )
        name, _, inner = name.partition(" ")
        listed = [{"name": inner, "type": 1, "options": listed}] if inner else listed
        data = {"id": "2", "name": name, "type": 1, "options": listed, "resolved": {"attachments": attachments}}
        return await self._interact(guild_id, user_id, {"type": 2, "data": data})

    async def press(self, guild_id, user_id, custom_id, *values):
        data = {"custom_id": custom_id, "component_type": 3 if values else 2, "values": list(map(str, values))}
        return await self._interact(
            guild_id, user_id, {"type": 3, "data": data, "message": _message("5", "7", flags=64)}
        )

    async def choose_member(self, guild_id, user_id, custom_id, chosen_id):
        resolved = {"users": {str(chosen_id): _user(chosen_id)}}
        data = {"custom_id": custom_id, "component_type": 5, "values": [str(chosen_id)], "resolved": resolved}
        return await self._interact(
            guild_id, user_id, {"type": 3, "data": data, "message": _message("5", "7", flags=64)}
        )

    async def open_vote_form(self, guild_id, user_id, night_id):
        """Press Vote, and return the form's id and the ids of its films."""
        form = await self.press(guild_id, user_id, f"night_picker:{night_id}")
        form_id, listed = re.search(r"(night_vote:\d+:([\d,]+))", form).groups()
        return form_id, [int(film_id) for film_id in listed.split(",")]

    async def vote(self, guild_id, user_id, form_id, film_id):
        ticks = {"type": 22, "id": 2, "custom_id": "watch", "values": [str(film_id)]}
        data = {"custom_id": form_id, "components": [{"type": 18, "id": 1, "component": ticks}]}
        return await self._interact(
            guild_id, user_id, {"type": 5, "data": data, "message": _message("5", "7", flags=64)}
        )

    async def _interact(self, guild_id, user_id, payload):
        token = str(next(self._ids))
        permissions = _MANAGE_SERVER if user_id >= ADMINS else "0"
        member = {"user": _user(user_id), "roles": [], "flags": 0, "permissions": permissions, "joined_at": None}
        place = {"guild_id": str(guild_id), "channel": {"id": "7", "type": 0, "name": "films", "position": 0}}
        facts = {"id": token, "token": token, "application_id": "1", "version": 1, "attachment_size_limit": 1 << 24}
        self._answers[token] = answer = asyncio.get_running_loop().create_future()
        await self._dispatch("INTERACTION_CREATE", facts | place | payload | {"member": member})
        return await asyncio.wait_for(answer, 60)

    async def _dispatch(self, event, data):
        await self.socket.send_json({"op": 0, "t": event, "s": next(self._sequence), "d": data})

    async def _gateway(self, request):
        self.socket = socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 41250}})
        async for frame in socket:
            match json.loads(frame.data)["op"]:
                case 1:
                    await socket.send_json({"op": 11})
                case 2:
                    self.log.append("IDENTIFY")
                    session = {"session_id": "s", "resume_gateway_url": self._gateway_url, "shard": [0, 1]}
                    await self._dispatch(
                        "READY", session | {"user": BOT, "guilds": [], "application": {"id": "1", "flags": 0}}
                    )
                    self.connected.set()
                case 6:
                    self.log.append("RESUME")
                    await self._dispatch("RESUMED", {})
                    self.connected.set()
        return socket

    @property
    def _gateway_url(self):
        return f"{self.url.replace('http', 'ws')}/gateway"

    async def _file(self, request):
        return web.Response(body=self._files.pop(request.match_info["id"]))

    async def _api(self, request):
        try:
            multipart = request.content_type.startswith("multipart")
            body = (await request.post())["payload_json"] if multipart else await request.text()
        except (ConnectionError, ValueError):  # the bot was killed while sending
            return web.Response(status=400)
        path = request.match_info["path"].split("/")
        self.log.append(f"{request.method} {path[-1]}")
        if path[0] in ("interactions", "webhooks"):
            answer = self._answers.get(path[2])
            if answer and not answer.done() and body and json.loads(body).get("type") not in (5, 6):
                answer.set_result(body)
            return _json(
                {"interaction": {"id": path[1], "type": 2}} if path[0] == "interactions" else self._new_message()
            )
        if request.headers.get("Authorization") != f"Bot {TOKEN}":
            return _json({"message": "401: Unauthorized", "code": 0}, 401)
        if path[-1] == "commands":
            return self._sync(request.method, body)
        if path[0] == "guilds":
            return _json({"user": BOT, "roles": [], "flags": 0, "joined_at": None})
        if path[0] == "channels":
            return _json([] if request.method == "GET" else self._new_message())
        limits = {"total": 1000, "remaining": 1000, "reset_after": 0, "max_concurrency": 1}
        gateway = {"url": self._gateway_url, "shards": 1, "session_start_limit": limits}
        application = APPLICATION | {"bot_public": True, "bot_require_code_grant": False}
        return _json({"users": BOT, "oauth2": application, "gateway": gateway}[path[0]])

    def _new_message(self):
        return _message(str(next(self._ids)), "7")

    def _sync(self, method, body):
        if self.throttled:
            self.throttled -= 1
            return _json({"message": "Slow down", "retry_after": 0.1, "global": False}, 429, Via="stand-in")
        if method == "PUT" and self.sync_refusal:
            return _json(*self.sync_refusal)
        if method == "PUT":
            self._commands = [command | {"id": "2", "application_id": "1"} for command in json.loads(body)]
        return _json(self._commands)


def _user(user_id):
    return {"id": str(user_id), "username": f"member{user_id}", "discriminator": "0", "avatar": None}
