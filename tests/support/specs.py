"""Checks a stand-in's requests and replies against its service's OpenAPI file, if API_SPECS names a folder with it."""

import json
import os
import re
from functools import cache, reduce
from pathlib import Path

import jsonschema
import yaml


@cache
def load(name):
    text = (Path(os.environ["API_SPECS"]) / name).read_text("utf-8")
    return _with_nulls(json.loads(text) if name.endswith(".json") else yaml.load(text, yaml.CSafeLoader))


def check(stand_in):
    if not (stand_in.spec and os.environ.get("API_SPECS")):
        return
    spec = load(stand_in.spec)
    replies_checked = set()
    for exchange in stand_in.exchanges:
        template, operation = _operation(spec, exchange.path)
        _check_request(spec, operation, exchange)
        if exchange.status == 200 and not exchange.is_trouble and template not in replies_checked:
            reply = _resolved(spec, operation["responses"]["200"])
            _validate(spec, reply["content"]["application/json"]["schema"], exchange.body)
            if exchange.body:
                replies_checked.add(template)  # one function makes them all, and checking is slow


def _operation(spec, path):
    if path in spec["paths"]:
        return path, spec["paths"][path]["get"]
    for template, methods in spec["paths"].items():
        if "get" in methods and re.fullmatch(re.sub(r"\{.+?\}", "(movie/)?[^/]+", template), path):
            return template, methods["get"]
    raise AssertionError(f"The API has no {path}")


def _check_request(spec, operation, exchange):
    parameters = [_resolved(spec, parameter) for parameter in operation.get("parameters", ())]
    in_query = {parameter["name"]: parameter for parameter in parameters if parameter["in"] == "query"}
    given = {name.lower() for name in (*exchange.query, *exchange.headers)}
    required = {each["name"].lower() for each in parameters if each.get("required") and each["in"] != "path"}
    assert required <= given, exchange.path
    for name, text in exchange.query.items():
        schema = _resolved(spec, in_query[name]["schema"])
        _validate(spec, schema, _typed(schema, text))


def _typed(schema, text):
    if schema.get("type") == "array":
        return text.split(",")
    return json.loads(text) if schema.get("type") in ("integer", "boolean") else text


def _validate(spec, schema, value):
    jsonschema.Draft202012Validator({**schema, "components": spec["components"]}).validate(value)


def _resolved(spec, node):
    return reduce(dict.get, node["$ref"].split("/")[1:], spec) if "$ref" in node else node


def _with_nulls(node):
    """Turn OpenAPI 3.0's `nullable` into JSON Schema."""
    if isinstance(node, list):
        return list(map(_with_nulls, node))
    if not isinstance(node, dict):
        return node
    node = {key: _with_nulls(value) for key, value in node.items()}
    return node | {"type": [node["type"], "null"]} if node.get("nullable") is True and "type" in node else node
