"""A simulated server, and short ways to act in it and to read the bot's replies."""

import re
from dataclasses import dataclass
from pathlib import Path

import discord
import simcord

from bot.app import create_bot

SAMPLES = Path(__file__).parent.parent / "tests" / "samples"

BUTTON_NAMES = {"Seen any?", "Seen it", "Not interested", "Want", "Going", "Host tools", "Can't get it", "Edit"}


def walk(components):
    for component in components:
        yield component
        yield from walk(component.get("components", ()))
        if "accessory" in component:
            yield component["accessory"]


class Shown:
    """A message as it stands now."""

    def __init__(self, message):
        self.message = message

    @property
    def private(self):
        return self.message.flags.ephemeral

    @property
    def components(self):
        """All of them, nested ones included, in reading order."""
        return list(walk(part if isinstance(part, dict) else part.to_dict() for part in self.message.components))

    @property
    def markdown(self):
        return "\n".join(part["content"] for part in self.components if "content" in part)

    @property
    def text(self):
        """The words, without the marks of headings and small print."""
        return re.sub("^(#+|-#) ", "", self.markdown, flags=re.MULTILINE)

    @property
    def heading(self):
        return re.search("^#+ (.*)", self.markdown, re.MULTILINE)[1]

    @property
    def posters(self):
        return [part["media"]["url"] for part in self.components if "media" in part]

    @property
    def controls(self):
        return [part for part in self.components if "custom_id" in part or "url" in part]

    @property
    def buttons(self):
        return [item["label"] for item in self.controls if "label" in item and not item.get("disabled")]

    @property
    def films(self):
        """The titles in bold. Stars and buttons' names are bold too."""
        bold = self.unlinked.split("**")[1::2]
        return [part for part in bold if "★" not in part and part not in BUTTON_NAMES]

    @property
    def unlinked(self):
        """The text with each link's words in place of the link."""
        return re.sub(r"(?<!\\)\[([^\[\]]*)\]\(https://[^\s)]+\)", r"\1", self.text)

    def menu(self, prompt):
        return next(item for item in self.controls if prompt in item.get("placeholder", ""))

    def __contains__(self, text):
        return text in self.text or text in self.unlinked

    def __repr__(self):
        return f"{self.text}\n{self.buttons}"


def shown(result):
    message = result.followups[-1] if result.followups else result.response
    return message and Shown(message)


class SeenForm:
    """An open "Seen any?" form."""

    def __init__(self, actor, opened):
        assert opened.modal, shown(opened)
        self.actor, self.opened = actor, opened
        self.groups = [row["component"] for row in opened.modal["components"]]
        self.films = [option["label"] for group in self.groups for option in group["options"]]

    async def submit(self, *films):
        assert set(films) <= set(self.films)
        ticks = {g["custom_id"]: [o["value"] for o in g["options"] if o["label"] in films] for g in self.groups}
        return shown(await self.actor.member.submit_modal(self.opened, ticks))


class VoteForm:
    """An open vote form. Films are named by part of their label."""

    def __init__(self, actor, opened):
        assert opened.modal, shown(opened)
        self.actor, self.opened = actor, opened
        self.options = {
            row["component"]["custom_id"]: row["component"]["options"] for row in opened.modal["components"]
        }

    def ticked(self, group):
        return [option["label"] for option in self.options[group] if option.get("default")]

    async def submit(self, *films, seen=None, veto=None):
        """Submit it with these films ticked, and the rest as it was opened unless given."""
        wanted = {"watch": films, "seen": self.ticked("seen") if seen is None else seen}
        if veto or "veto" in self.options:
            wanted["veto"] = [veto or "No veto"]
        values = {group: [self._value(group, label) for label in labels] for group, labels in wanted.items()}
        return shown(await self.actor.member.submit_modal(self.opened, values))

    def _value(self, group, label):
        return next(option["value"] for option in self.options[group] if label in option["label"])


class PollForm:
    """An open form of a date poll. Times are named by their numbers."""

    def __init__(self, actor, opened):
        assert opened.modal, shown(opened)
        self.actor, self.opened = actor, opened
        listing, *groups = opened.modal["components"]
        self.text = listing["content"]
        self.options = {row["component"]["custom_id"]: row["component"]["options"] for row in groups}

    def ticked(self, group):
        return [int(option["label"].split(".")[0]) for option in self.options[group] if option.get("default")]

    async def submit(self, *can, maybe=()):
        values = {int(option["label"].split(".")[0]): option["value"] for option in self.options["can"]}
        ticks = {"can": [values[number] for number in can], "maybe": [values[number] for number in maybe]}
        return shown(await self.actor.member.submit_modal(self.opened, ticks))


@dataclass
class Actor:
    member: simcord.MemberActor
    channel: simcord.ChannelHandle

    @property
    def id(self):
        return self.member.id

    async def run(self, command, **options):
        options = {name: getattr(value, "member", value) for name, value in options.items()}
        return shown(await self.member.slash(self.channel, command, **options))

    async def rate(self, ratings):
        for movie, stars in ratings.items():
            assert "You rated" in await self.run("rate", movie=movie, stars=stars)

    async def press(self, reply, label):
        label = label if label in reply.buttons else next(found for found in reply.buttons if label in found)
        return shown(await self.member.click(reply.message, label=label))

    async def fill(self, reply, label, **values):
        """Press a button that opens a form, and submit that with these changes."""
        label = next(found for found in reversed(reply.buttons) if label.lower() in found.lower())
        opened = await self.member.click(reply.message, label=label)
        boxes = [row["component"] for row in opened.modal["components"]]
        return shown(
            await self.member.submit_modal(opened, {b["custom_id"]: b.get("value", "") for b in boxes} | values)
        )

    async def open_seen_form(self, reply):
        return SeenForm(self, await self.member.click(reply.message, label="Seen any?"))

    async def tick(self, reply, *films):
        """Press Seen any?, and submit the form with these films ticked."""
        return await (await self.open_seen_form(reply)).submit(*films)

    async def choose(self, reply, prompt, *wanted):
        """Options by part of their label, or members."""
        menu = reply.menu(prompt)
        values = [
            want.member if isinstance(want, Actor) else next(o["value"] for o in menu["options"] if want in o["label"])
            for want in wanted
        ]
        return shown(await self.member.select(reply.message, values, custom_id=menu["custom_id"]))

    async def open_vote_form(self, reply, label="Vote"):
        return VoteForm(self, await self.member.click(reply.message, label=label))

    async def vote(self, ballot, *films, seen=None, veto=None):
        return await (await self.open_vote_form(ballot)).submit(*films, seen=seen, veto=veto)

    async def open_poll_form(self, poll):
        return PollForm(self, await self.member.click(poll.message, label="Tick my times"))

    async def tick_times(self, poll, *can, maybe=()):
        return await (await self.open_poll_form(poll)).submit(*can, maybe=maybe)

    async def press_host_tool(self, night, label):
        """Press one of the buttons behind a night's Host tools."""
        return await self.press(await self.press(night, "Host tools"), label)

    async def open(self, listed, film):
        """Open a listed film's card."""
        return await self.choose(listed, "Open a film", film)

    async def mark(self, listed, label, film):
        """Open a film from a private list, press a button on its card, and go back to the list."""
        return await self.press(await self.press(await self.open(listed, film), label), "Back")

    async def film_tools(self, movie):
        """Open an admin's tools for a film."""
        return await self.press(await self.run("movie", movie=movie), "Admin")

    async def suggestions(self, command, typed, option="movie"):
        return await self.member.autocomplete(self.channel, command, option, typed)


class Club:
    def __init__(self, env, name):
        self.env, self.guild = env, env.create_guild(name)
        self.channel = self.guild.create_text_channel("films")
        self._admins = self.guild.create_role("Admin", permissions=discord.Permissions(manage_guild=True))
        self.first, self.second, self.third = map(self.join, ("first", "second", "third"))
        self.onlooker = self.join("onlooker")
        self.admin = self.join("admin", roles=[self._admins])

    @classmethod
    async def create(cls, env, name="Test club"):
        club = cls(env, name)
        await env.settle()
        return club

    @property
    def services(self):
        return self.env.bot.services

    def join(self, name, user=None, **options):
        return Actor(self.guild.add_member(user or self.env.create_user(name), **options), self.channel)

    async def another(self):
        return await Club.create(self.env, "Another club")

    async def restart(self, down_for=0):
        old = self.env.bot
        await self.env.settle()
        await old.release()
        self.env.backend.advance_clock(down_for)
        await self.env.restart_bot(create_bot())

    @property
    def latest(self):
        """The newest public message."""
        return Shown(self.channel.history(viewer=self.onlooker.member)[-1])

    def again(self, message):
        """A public message as it is now, after any edits."""
        return next(Shown(m) for m in self.channel.history(viewer=self.onlooker.member) if m.id == message.message.id)

    def posts(self, text):
        return [m for m in map(Shown, self.channel.history(viewer=self.onlooker.member)) if text in m]

    @property
    def events(self):
        return list(self.env.backend.guilds[self.guild.id].scheduled_events.values())

    async def stored(self, statement, *values):
        return await self.services.db.read.rows(statement, *values)
