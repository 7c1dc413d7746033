"""Members do anything in any order, while time passes, the bot restarts and Discord fails. The night stays sound."""

import random
import re
from contextlib import suppress

import pytest
import simcord

from bot.core.clock import DAY, HOUR
from bot.nights.night import OPEN, UPCOMING
from bot.storage import nights
from testkit.club import Shown, shown

STEPS = 110
FILMS = ("Alien 1979", "Jaws 1975", "Heat 1995")
ANSWERS = {
    "title": FILMS,
    "when": ("in 2 hours", "in 30 hours", "yesterday", "friday or saturday"),
    "count": ("1", "2", "3"),
    "titles": ("", "Alien 1979\nJaws 1975"),
    "theme": ("", "horror"),
    "runtime": ("",),
}
# Pressed more often, so that nights get to their end.
ONWARD = ("Going", "Open the vote", "Start the turn", "Vote", "Choose", "Start film", "Film's over", "4★", "2.5★")
DEAD_ENDS = ("About", "Another city", "Me too")


class Chaos:
    def __init__(self, club, seed):
        self.club = club
        self.rng = random.Random(seed)
        self.members = [club.first, club.second, club.third, club.admin]
        self.names = {
            member.id: name for member, name in zip(self.members, ("first", "second", "third", "admin"), strict=True)
        }
        self.private = {member.id: [] for member in self.members}
        self.old_controls = []  # (message, control) that may no longer be on view
        self.tallies = {}
        self.phases = set()
        self.reviews_written = 0
        self._diary_state = None

    def public(self):
        return [Shown(message) for message in self.club.channel.history(viewer=self.club.onlooker.member)]

    async def step(self):
        member = self.rng.choice(self.members)
        acts = {self.press: 60, self.command: 12, self.rate: 8, self.wait: 8, self.press_old: 5, self.hide: 2}
        acts |= {self.bring_file: 2, self.restart: 1.5, self.fail: 2, self.forget: 1, self.leave: 0.5, self.block: 1}
        (act,) = self.rng.choices(list(acts), list(acts.values()))
        await act(member)

    async def press(self, member):
        on_view = [(message, control) for message in self.public() for control in self._live(message)]
        self.old_controls += self.rng.sample(on_view, min(len(on_view), 2))
        if not await self.club.stored("SELECT 1 FROM nights WHERE due_at NOT NULL"):
            await member.run("night start")
        elif on_view:
            weights = [12 if control.get("label") in ONWARD else 1 for _, control in on_view]
            reply = await self._use(member, *self.rng.choices(on_view, weights)[0])
            if reply and reply.private and self._live(reply):
                self.private[member.id].append(reply)
                await self._use(member, reply, self.rng.choice([self._live(reply)[0], *self._live(reply)]))

    async def press_old(self, member):
        """Press a private panel from long ago, or a public button whose message has moved on."""
        panels = [(reply, control) for reply in self.private[member.id] for control in self._live(reply)]
        posted = {message.message.id for message in self.public()}  # a deleted message can't be pressed
        self.old_controls = [
            (message, control) for message, control in self.old_controls if message.message.id in posted
        ]
        if panels and self.rng.random() < 0.5:
            await self._use(member, *self.rng.choice(panels))
        elif self.old_controls:
            message, control = self.rng.choice(self.old_controls)
            await self._use(member, message, control)

    async def command(self, member):
        film = self.rng.choice(FILMS)
        name, options = self.rng.choice(
            [
                ("night start", {}),
                ("night schedule", {"when": self.rng.choice(["in 2 hours", "in 26 hours"]), "repeat": "weekly"}),
                ("night start", {"films": 2}),
                ("night schedule", {"when": "this weekend or next weekend"}),
                ("night log", {"movie": film, "when": "yesterday"}),
                ("night show", {}),
                ("night history", {}),
                ("suggest", {"movie": film}),
                ("unrate", {"movie": film}),
            ]
        )
        self._keep(member, await member.run(name, **options))

    async def rate(self, member):
        film = await self._film_of_the_moment()
        review = self._new_line()
        before = await self._company()
        self._keep(member, await member.run("rate", movie=film, stars=self.rng.randint(1, 5), review=review))
        assert before <= await self._company() <= before | await self._guests(), "a /rate changed who came"

    async def block(self, member):
        reply = await self.club.admin.run("settings", block=member)
        await self.check()
        if reply and reply.buttons:
            await self._use(self.club.admin, reply, self._live(reply)[0])

    async def _company(self):
        rows = await self.club.stored(
            """SELECT night_id, person_id FROM seats JOIN nights ON id = night_id
            WHERE phase = 'revealed' AND (going OR stars > 0)"""
        )
        return set(rows)

    async def _guests(self):
        return set(await self.club.stored("SELECT night_id, person_id FROM seats WHERE going OR voted OR answered"))

    async def bring_file(self, member):
        film = await self._film_of_the_moment()
        title, year = film.rsplit(" ", 1)
        preview = await member.run("import", file=("a.csv", f'Name,Year,Rating /5\n"{title}",{year},3\n'.encode()))
        if preview and "Import" in preview.buttons:
            await member.press(preview, "Import")

    async def hide(self, member):
        if reply := await member.run("privacy"):
            await self._use(member, reply, next(iter(self._live(reply)), None))

    async def forget(self, member):
        if reply := await member.run("forget"):
            await self._use(member, reply, next(iter(self._live(reply)), None))

    async def leave(self, member):
        if len(self.members) > 3 and member is not self.club.admin:
            self.members.remove(member)
            self.club.guild.remove_member(member.member)

    async def wait(self, _member):
        await self.club.env.advance_time(self.rng.choice([60, 600, 3 * HOUR, DAY]))

    async def restart(self, _member):
        await self.club.restart(down_for=self.rng.choice([0, HOUR]))

    async def fail(self, member):
        """Have Discord fail the next request of one kind, press something, and give the bot time to try again."""
        method, path = self.rng.choice(
            [
                ("POST", "/channels/*/messages"),
                ("PATCH", "/channels/*/messages/*"),
                ("POST", "/interactions/*/callback"),
            ]
        )
        self.club.env.inject_error(method, path, status=503, code=0, times=1)
        await self.press(member)
        self.club.env.backend.faults.clear()
        await self.club.env.advance_time(61)

    async def check(self):
        stored = [
            await nights.get(self.club.services.db.read, *row)
            for row in await self.club.stored("SELECT id FROM nights")
        ]
        messages = {message.message.id: message for message in self.public()}
        message_ids = dict(await self.club.stored("SELECT id, message_id FROM nights"))
        now = self.club.env.now().timestamp()
        for night in stored:
            self.phases.add(night.phase)
            message = messages.get(message_ids[night.id])
            if night.phase in OPEN:
                assert message and message.controls and night.due_at > now
            if message:
                self._check_votes(night, message)
                await self._check_scores(night, message)
            self._check_rules(night, stored)
        polls = await self.club.stored("SELECT message_id, deadline FROM date_polls WHERE deadline NOT NULL")
        assert all(message_id in messages and deadline > now for message_id, deadline in polls)
        of_nights = {message_id for message_id, message in messages.items() if "Host tools" in message.buttons}
        assert of_nights <= {*message_ids.values(), *dict(polls)}, "a replaced message is still there"
        await self._check_ratings_are_kept_secret(stored, messages, message_ids)

    def _check_rules(self, night, stored):
        if night.phase in UPCOMING and night.scheduled:
            upcoming = [other for other in stored if other.phase in UPCOMING and other.scheduled]
            assert sum(other.starts_at == night.starts_at for other in upcoming) == 1, "two nights at one time"
        if night.phase == "choosing" and night.scheduled and self.club.env.now().timestamp() < night.starts_at:
            assert night.deadline <= night.starts_at + night.vote_seconds, "a turn runs past the start"
        if night.outcome == "most_votes":
            assert night.winner.votes == max(entry.votes or 0 for entry in night.ballot) > 0
        if night.phase == "voting":
            on_ballot = {entry.film_id for entry in night.ballot}
            vetoed = {entry.film_id for entry in night.entries if entry.state == "vetoed"}
            for person_id in night.attendees:
                ticks = night.votes.get(person_id, set())
                assert not (night.seats[person_id].voted and ticks & vetoed and not ticks & on_ballot)
        assert not any(seat.stars for seat in night.seats.values() if seat.going is False), "an absentee scored it"
        assert sum(other.part_of == night.id and other.part == 2 for other in stored) <= 1

    def _check_votes(self, night, message):
        tally = re.findall(r"^\d+ · .*$", message.text, re.MULTILINE)
        assert not tally or (night.voters or 0) > 3, "counts are on view before the close, or are too few people's"
        if night.voters is None:
            self.tallies.pop(night.id, None)
        elif tally:
            assert self.tallies.setdefault(night.id, tally) == tally
        for line in re.findall(r"^Vetoed: .*$", message.text, re.MULTILINE):
            assert not any(name in line for name in self.names.values())

    async def _check_scores(self, night, message):
        if night.phase != "revealed":
            return
        average = re.search(r"Average \*\*(.*?)\*\*", message.text)
        film = message.heading.removeprefix("The verdict on ")
        count = re.search(r"From (\d+) rating", message.text)
        figure = f"{average[1]} from {count[1]}" if average else "no ratings"
        history, stats = await self._diary()
        assert f"**{film}**\n<t:{night.starts_at}:d> · {figure}" in history or "Page 1 of" in history
        same_film = history.count(f"**{film}**")
        for stated in re.findall(rf"\*\*{re.escape(film)}\*\* · ([\d.]+★ from \d+)", stats.split("Other ratings")[0]):
            assert stated == figure or same_film > 1

    async def _diary(self):
        """Read the history and the stats, but only again when some night has changed."""
        state = await self.club.stored("SELECT id, revision FROM nights WHERE phase = 'revealed'")
        if state != self._diary_state:
            self._diary_state = state
            self._diary_texts = [(await self.club.onlooker.run(name)).text for name in ("night history", "stats")]
        return self._diary_texts

    async def _check_ratings_are_kept_secret(self, stored, messages, message_ids):
        secret = await self.club.stored(
            """SELECT review FROM sealed_ratings WHERE review NOT NULL
            UNION SELECT review FROM ratings JOIN people ON id = person_id WHERE hidden AND review NOT NULL"""
        )
        hidden = [name for (name,) in await self.club.stored("SELECT name FROM people WHERE hidden")]
        texts = [messages[message_ids[night.id]].text for night in stored if message_ids[night.id] in messages]
        for film_id in {night.film_id for night in stored if night.sealed}:
            card = await self.club.onlooker.run("movie", movie=f"film:{film_id}")
            texts.append(card.text)
        for text in texts:
            assert not any(review in text for (review,) in secret)
            assert not any(
                re.search(rf"★\**,? (\w+(, | and ))*{name}\b|{name} gave|seen by .*{name}", text) for name in hidden
            )

    async def _film_of_the_moment(self):
        rows = await self.club.stored("SELECT film_id FROM nights WHERE film_id NOT NULL ORDER BY id DESC LIMIT 1")
        film = (await self.club.services.catalogs.catalog())[rows[0][0]] if rows else None
        return f"{film.title} {film.year}" if film else self.rng.choice(FILMS)

    def _new_line(self):
        self.reviews_written += 1
        return f"line{self.reviews_written}."

    def _keep(self, member, reply):
        if reply and reply.private:
            self.private[member.id].append(reply)

    def _live(self, message):
        controls = [control for control in message.controls if "custom_id" in control and not control.get("disabled")]
        return [control for control in controls if not control.get("label", "").startswith(DEAD_ENDS)]

    async def _use(self, member, message, control):
        if control is None:
            return None
        with suppress(simcord.SetupError):  # it has expired, as Discord would tell the member
            return await self._operate(member.member, message.message, control)

    async def _operate(self, member, message, control):
        if "options" in control:
            count = self.rng.randint(1, min(control["max_values"], 2))
            values = [option["value"] for option in self.rng.sample(control["options"], count)]
            return shown(await member.select(message, values, custom_id=control["custom_id"]))
        if "label" not in control:
            return shown(
                await member.select(message, [self.rng.choice(self.members).member], custom_id=control["custom_id"])
            )
        result = await member.click(message, custom_id=control["custom_id"])
        if result.modal:
            parts = [row["component"] for row in result.modal["components"] if "component" in row]
            result = await member.submit_modal(result, {part["custom_id"]: self._answer(part) for part in parts})
        return shown(result)

    def _answer(self, part):
        """Fill in one part of a form."""
        if "options" in part:
            ticks = [option["value"] for option in part["options"] if self.rng.random() < 0.3]
            return ticks[: part.get("max_values", 1)]
        return self.rng.choice(ANSWERS.get(part["custom_id"], (self._new_line(),)))


@pytest.mark.parametrize("seed", range(4))
async def test_nights_stay_sound(club, seed):
    await club.admin.run("settings", timezone="London", choosing="turns" if seed == 3 else "votes")
    chaos = Chaos(club, seed)
    for _ in range(STEPS):
        await chaos.step()
        await chaos.check()
    assert "revealed" in chaos.phases and len(chaos.phases) >= 3
    club.env.backend.interactions.clear()  # those that Discord failed were never answered
