"""`movienight doctor`: what is wrong with this installation, and what to do about it. Safe beside a running bot."""

import asyncio

import click

from bot.cli.doctor import local_checks, source_checks, watching_checks
from bot.cli.doctor.finding import Check
from bot.core.settings import Settings
from bot.sources.http import open_session


@click.command()
@click.option("--offline", is_flag=True, help="Don't try Discord or any other service.")
def doctor(offline: bool) -> None:
    """Check the data folder, database and models, and try each service that is switched on."""
    if not asyncio.run(_report(Settings.from_environment(), offline)):
        raise click.exceptions.Exit(1)


async def _report(settings: Settings, offline: bool) -> bool:
    """Print the findings as they come, since a service may take a minute. Returns whether all is well."""
    from bot.cli.doctor import discord_checks  # discord.py is slow to import, and the other commands don't need it

    async with open_session() as session:
        checks: list[Check] = [local_checks.check]
        if offline:
            checks.append(discord_checks.check_offline)
        else:
            checks += [discord_checks.check, *source_checks.switched_on(settings, session)]
            checks += watching_checks.switched_on(settings, session)
        all_well = True
        for check in checks:
            for finding in await check(settings):
                click.echo(finding.line)
                if finding.needs_fixing:
                    all_well = False
    return all_well
