"""Two servers with the same members, who do the same things in both. Only the hidden member's taste differs."""

import random
import re
from collections import Counter

import simcord

from testkit.club import Club, Shown, shown

FILMS = [
    "Alien 1979", "Jaws 1975", "Heat 1995", "Fargo 1996", "Up 2009", "Inception 2010", "Parasite 2019",
    "The Godfather 1972", "Spirited Away 2001", "The Matrix 1999", "Interstellar 2014", "Pulp Fiction 1994",
]  # fmt: skip
HOME_MOVIE = "Zebra Picnic Reel"  # which the hidden member adds in one server only
HIDDEN = "third"
OTHERS = ("first", "second", "admin")
TYPED = {"title": FILMS, "when": ("in 2 hours", "yesterday"), "theme": ("", "horror"), "review": ("Fine",)}
_DISCORD_ID = re.compile(r"\d{16,}")
_MENU_OF_PEOPLE = 5


def action_of(control):
    return control["custom_id"].partition(":")[0]


def live_controls(message):
    return [control for control in message.controls if "custom_id" in control and not control.get("disabled")]


def without_ids(value):
    """Return what a person sees of a message's controls, or of a form."""
    if isinstance(value, dict):
        unseen = ("custom_id", "id", "value") if "label" in value and "style" not in value else ("custom_id", "id")
        return {key: without_ids(part) for key, part in value.items() if key not in unseen}
    return [without_ids(part) for part in value] if isinstance(value, list) else value


async def appearance(message):
    if message is None:
        return None
    files = [await file.read() for file in message.message.attachments if file.filename != "everything.json"]
    return _DISCORD_ID.sub("ID", message.text), without_ids(message.controls), files, message.private


async def assert_same(one, other, what):
    assert await appearance(one) == await appearance(other), f"{what} differs:\n{one!r}\n\n{other!r}"


class TwinClubs:
    """Whatever the others are shown is compared as it arrives, and so is the whole channel after each step."""

    def __init__(self, clubs, seed):
        self.clubs = clubs
        self.rng = random.Random(seed)
        self.commands = set()
        self.presses = Counter()  # by action
        self.panels = []  # private replies: who got them, and the pair

    @classmethod
    async def create(cls, club, seed):
        twin = await Club.create(club.env, club.guild.name)
        for name in (*OTHERS, HIDDEN):
            user = getattr(club, name).member.user
            setattr(twin, name, twin.join(name, user, roles=[twin._admins] if name == "admin" else []))
        twins = cls((club, twin), seed)
        for hidden in twins.actors(HIDDEN):
            await hidden.press(await hidden.run("privacy"), "Hide")
        return twins

    def actors(self, name):
        return [getattr(club, name) for club in self.clubs]

    def channel(self):
        """List the public messages, in pairs."""
        histories = [map(Shown, club.channel.history(viewer=club.onlooker.member)) for club in self.clubs]
        return list(zip(*histories, strict=True))

    async def run(self, name, command, **options):
        """Run a command in both. A member is given by name."""
        self.commands.add(command)
        replies = []
        for club in self.clubs:
            people = {key: getattr(club, options[key]) for key in ("member", "chosen_by") if key in options}
            replies.append(await getattr(club, name).run(command, **options | people))
        return await self._received(name, replies, command)

    async def autocomplete(self, name, command, option, typed):
        found = [await actor.suggestions(command, typed, option) for actor in self.actors(name)]
        assert without_values(found[0]) == without_values(found[1]), (command, typed)

    async def press(self, name, pair, label, *people):
        """Use the control with this label or prompt in both."""
        controls = live_controls(pair[0])
        place = next(n for n, each in enumerate(controls) if label in each.get("label", each.get("placeholder", "")))
        return await self.use(name, pair, place, people)

    async def use(self, name, pair, place, people=()):
        """Use one control in both, with the same random choices. The hidden member's answers to a form differ."""
        seed = self.rng.random()
        action = action_of(live_controls(pair[0])[place])
        self.presses[action] += 1
        replies, forms = [], []
        for number, (club, message) in enumerate(zip(self.clubs, pair, strict=True)):
            rng = random.Random(seed + (number if name == HIDDEN else 0))
            member = getattr(club, name).member
            result = await _operate(club, member, message, live_controls(message)[place], rng, people)
            forms.append(result and without_ids(result.modal))
            if result and result.modal:
                self.presses[action_of(result.modal)] += 1
                result = await member.submit_modal(result, _filled_in(result.modal, rng))
            replies.append(result and shown(result))
        assert name == HIDDEN or forms[0] == forms[1], action
        return await self._received(name, replies, action)

    async def press_anything(self):
        """Have one of the others use the kind of control that has been used least."""
        places = [(self.rng.choice(OTHERS), pair) for pair in self.channel()] + self.panels
        usable = [
            (self.presses[action_of(control)], self.rng.random(), name, pair, place)
            for name, pair in places
            for place, control in enumerate(live_controls(pair[0]))
        ]
        await self.use(*min(usable, key=lambda each: each[:2])[2:])

    async def explore(self, name, open_screen):
        """Use every new kind of control on a screen and on those behind it, opening it again for each."""
        while True:
            pair = await open_screen()
            if self._new_control(pair) is None:
                return
            while (place := self._new_control(pair)) is not None:
                pair = await self.use(name, pair, place)

    def _new_control(self, pair):
        controls = live_controls(pair[0]) if pair[0] else []
        return next((place for place, control in enumerate(controls) if not self.presses[action_of(control)]), None)

    async def _received(self, name, replies, what):
        if name != HIDDEN:
            await assert_same(*replies, what)
            if replies[0] and replies[0].private:
                self.panels.append((name, replies))
        await self.clubs[0].env.advance_time(2)  # or one user, busy in two servers, would meet the rate limit
        await self.compare_channels(what)
        return replies

    async def compare_channels(self, what):
        for one, other in self.channel():
            await assert_same(one, other, f"the channel after {what}")


def without_values(choices):
    return [choice["name"] for choice in choices]


async def _operate(club, member, message, control, rng, people):
    try:
        if control["type"] == _MENU_OF_PEOPLE:
            names = people or rng.sample([*OTHERS, HIDDEN], min(control.get("max_values", 1), rng.randint(1, 3)))
            chosen = [getattr(club, name).member for name in names]
            return await member.select(message.message, chosen, custom_id=control["custom_id"])
        if "options" in control:
            chosen = [rng.choice(control["options"])["value"]]
            return await member.select(message.message, chosen, custom_id=control["custom_id"])
        return await member.click(message.message, custom_id=control["custom_id"])
    except simcord.SetupError:  # the message has moved on
        return None


def _filled_in(form, rng):
    answers = {}
    for box in (row["component"] for row in form["components"] if "component" in row):
        key = box["custom_id"]
        if "options" in box:
            ticks = [option["value"] for option in box["options"] if rng.random() < 0.4]
            answers[key] = ticks[: box.get("max_values", 1)]
        elif box.get("value"):
            answers[key] = box["value"]
        else:
            answers[key] = rng.choice(TYPED.get(key, FILMS if box.get("required", True) else [""]))
    return answers
