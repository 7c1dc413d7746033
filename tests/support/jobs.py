"""Jobs for the worker that misbehave on purpose."""

import asyncio
import os
import re


async def process_id(context):
    return os.getpid()


async def never_finish(context):
    re.fullmatch(r"(a+)+b", "a" * 100)


async def take_a_gigabyte(context):
    return len(bytearray(1 << 30))


async def divide_by_zero(context):
    return 1 / 0


async def crash(context):
    os._exit(1)


async def priority(context):
    return os.nice(0)


async def echo(context, value):
    return value


async def report_and_wait(progress):
    progress("Waiting", 0.5)
    await asyncio.sleep(120)


async def die_of(signal_number, db, settings, progress):
    os.kill(os.getpid(), signal_number)
