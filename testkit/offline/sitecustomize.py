"""Keeps a test's Python processes on loopback, by refusing any other look-up or connection before it is made.

Importing this guards the process. Python imports it by itself in a child that has this folder on `PYTHONPATH`.
"""

import ipaddress
import os
import socket
import sys
from pathlib import Path

_LOOK_UPS = ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr")


class RealHostError(RuntimeError):
    """Not an OSError, which the bot would take for an outage and pass over."""


def child_environment():
    """Return the variables that guard child processes, and theirs in turn."""
    folders = [str(Path(__file__).parent), os.environ.get("PYTHONPATH")]
    return {"PYTHONPATH": os.pathsep.join(filter(None, folders))}


def is_loopback(host):
    if host in (None, "localhost"):
        return True
    try:
        return ipaddress.ip_address(os.fsdecode(host)).is_loopback
    except ValueError:
        return False


def _require_loopback(host):
    if not is_loopback(host):
        raise RealHostError(f"A test tried to reach {host!r}. Point it at a stand-in on loopback.")


def _check_look_up(event, arguments):
    if event in _LOOK_UPS:
        _require_loopback(arguments[0])
    elif event == "socket.getnameinfo":
        _require_loopback(arguments[0][0])


def _guard(method_name):
    """Wrap a socket's method. An audit hook would be too late, since these resolve a name before they call it."""
    method = getattr(socket.socket, method_name)

    def guarded(self, *arguments):
        address = arguments[-1]
        if self.family in (socket.AF_INET, socket.AF_INET6) and isinstance(address, tuple):
            _require_loopback(address[0])
        return method(self, *arguments)

    setattr(socket.socket, method_name, guarded)


sys.addaudithook(_check_look_up)
for _name in ("connect", "connect_ex", "sendto"):
    _guard(_name)
