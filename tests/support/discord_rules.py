"""Discord's limits that simcord does not check, and Discord's own schema if DISCORD_OPENAPI names its file."""

import json
import os
import re
from functools import cache
from pathlib import Path

from jsonschema import Draft202012Validator

from testkit.club import walk

_PING = re.compile(r"@(everyone|here)")


def check(requests):
    for request in requests:
        if isinstance(request.json, dict | list):
            _check_limits(request)
            if validator := _validator(request.method, re.sub(r"\d{5,}", "1", request.path)):
                assert [error.message for error in validator.iter_errors(_ids_as_strings(request.json))] == []


def check_layout(parts):
    """Check all of a message's components, nested ones included."""
    texts = [part["content"] for part in parts if "content" in part]
    pictures = [picture for part in parts for picture in part.get("items", [part]) if "media" in picture]
    assert len(parts) <= 40
    assert len("".join(texts).encode("utf-16-le")) <= 2 * 4000
    assert all(words.strip() for words in texts)
    assert all(part["components"] for part in parts if "components" in part)
    assert all(1 <= len(picture.get("description") or "") <= 1024 for picture in pictures)


def _check_limits(request):
    body = request.json if isinstance(request.json, dict) else {}
    message = body.get("data") or body
    choices = message.get("choices", [])
    assert len(choices) <= 25
    assert all(1 <= len(choice["name"]) <= 100 and len(str(choice["value"])) <= 100 for choice in choices)
    if "scheduled-events" in request.path:
        assert 1 <= len(body.get("name", "kept")) <= 100
    parts = list(walk(message.get("components") or []))
    check_layout(parts)
    if texts := [part["content"] for part in (message, *parts) if part.get("content")]:
        assert "custom_id" in message or message["allowed_mentions"]["parse"] == []  # a form pings nobody
        assert not any(map(_PING.search, texts))
    for label in message.get("components") or []:
        if group := label.get("component"):
            assert len(label["label"]) <= 45 and len(group["custom_id"]) <= 100
            assert group.get("min_values") != 0 or group.get("required") is False
    for item in parts:
        assert item.get("min_values") != 0 or item.get("required") is False
        if "url" in item:
            assert re.fullmatch(r"https://[\w.]+/[!-~]*", item["url"]) and len(item["url"]) <= 512


@cache
def _spec():
    path = os.environ.get("DISCORD_OPENAPI")
    return json.loads(Path(path).read_bytes()) if path else {"paths": {}}


def _validator(method, path):
    routes = [route for route in _spec()["paths"] if re.fullmatch(re.sub(r"\{\w+\}", "[^/]+", route), path)]
    return _route_validator(method.lower(), min(routes, key=lambda route: route.count("{"))) if routes else None


@cache
def _route_validator(method, route):
    schema = _spec()["paths"][route][method]["requestBody"]["content"]["application/json"]["schema"]
    return Draft202012Validator({**schema, "components": _spec()["components"]})


def _ids_as_strings(value):
    if isinstance(value, dict):
        return {
            key: str(item) if key == "id" and "filename" in value else _ids_as_strings(item)
            for key, item in value.items()
        }
    if isinstance(value, list):
        return [_ids_as_strings(item) for item in value]
    return str(value) if isinstance(value, int) and value > 1 << 53 else value
