"""The guard that keeps tests on loopback. Nothing here addresses another host, so a broken guard leaks nothing."""

import socket
import subprocess
import sys
import urllib.request

import aiohttp
import pytest

from testkit.offline import sitecustomize as guard
from tests.support.outside import serving

ANNOUNCE_A_LOOK_UP = "import sys; sys.audit('socket.getaddrinfo', 'host.invalid', 443, 0, 0, 0)"  # it makes none


def test_only_loopback_is_allowed():
    assert all(map(guard.is_loopback, ("127.0.0.1", "::1", "localhost", b"127.0.0.1")))
    assert not any(map(guard.is_loopback, ("host.invalid", "127.0.0.1.invalid", "192.0.2.1", "2001:db8::1", "")))


async def test_every_client_is_stopped_before_it_connects(monkeypatch):
    with serving() as server, monkeypatch.context() as patch:
        patch.setattr(guard, "is_loopback", lambda host: False)  # so that our own server plays the real host
        async with aiohttp.ClientSession() as session:
            with pytest.raises(guard.RealHostError):
                await session.get(server.url)
        with pytest.raises(guard.RealHostError):
            urllib.request.urlopen(server.url)
        with pytest.raises(guard.RealHostError):
            socket.getaddrinfo(*server.server_address)
        with socket.socket() as plain, pytest.raises(guard.RealHostError):
            plain.connect(server.server_address)
    assert server.requests == []


def test_children_and_their_children_are_guarded():
    in_a_grandchild = f"import subprocess, sys; subprocess.run([sys.executable, '-P', '-c', {ANNOUNCE_A_LOOK_UP!r}])"
    for code in (ANNOUNCE_A_LOOK_UP, in_a_grandchild):
        child = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
        assert "RealHostError: A test tried to reach 'host.invalid'" in child.stderr
