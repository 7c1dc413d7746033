"""A date poll's buttons: ticking times, and the host's say."""

import asyncio

from bot.commands.shared.night_cog import HOSTS_ONLY, NightCog
from bot.core.errors import UserError
from bot.interactions.cog import on
from bot.interactions.context import Context
from bot.nights import date_poll
from bot.nights.date_poll import DatePoll, PollState
from bot.nights.when import schedules
from bot.services.nights import polling
from bot.services.servers import preferences
from bot.views import text
from bot.views.actions import PollAction
from bot.views.nights import date_poll as views
from bot.views.reply import Reply

_STILL_TO_DECIDE = {
    PollState.TIED: "It's a tie. Choose among the best times, on the poll.",
    PollState.NONE_SUITS: "No time suits two people yet. Offer others, or choose one anyway under **Host tools**.",
    PollState.LAPSED: "All of its times have passed. Use `/night schedule` for a new one.",
}


class PollCommands(NightCog):
    @on(PollAction.ANSWER_FORM)
    async def ask_times(self, ctx: Context, poll_id: int) -> None:
        poll = await self._poll(ctx, poll_id)
        now = self.services.clock()
        if not poll.still_to_come(now):
            raise UserError(_STILL_TO_DECIDE[PollState.LAPSED])
        zone = await preferences.zone(self.services, ctx.guild_id)
        await ctx.show_form(views.answer_form(poll, (await ctx.person()).id, zone, now))

    @on(PollAction.ANSWER)
    async def take_answer(self, ctx: Context, poll_id: int, checksum: int) -> None:
        """Record someone's ticks. `checksum` is the poll's from when they opened the form."""
        poll = await self._poll(ctx, poll_id)
        if checksum != poll.checksum:
            raise UserError("The host has just offered other times. Tap **Tick my times** again.")
        person = await ctx.person()
        can, maybe = views.read(poll, ctx.ticks)
        poll, _ = await polling.change(
            self.services, poll, lambda poll, now: date_poll.answer(poll, person.id, can, maybe, now)
        )
        await self.scheduler.show_poll(poll, ctx)

    @on(PollAction.TOOLS)
    async def tools(self, ctx: Context, poll_id: int) -> None:
        poll = await self._hosted(ctx, poll_id)
        await ctx.send(views.tools(poll, await preferences.zone(self.services, ctx.guild_id), self.services.clock()))

    @on(PollAction.CLOSE)
    async def close(self, ctx: Context, poll_id: int) -> None:
        await self._decide(ctx, poll_id, date_poll.close)

    @on(PollAction.CHOOSE)
    async def choose(self, ctx: Context, poll_id: int) -> None:
        await self._decide(ctx, poll_id, lambda poll, now: date_poll.choose(poll, ctx.chosen_id, now))

    @on(PollAction.OFFER_FORM)
    async def ask_other_times(self, ctx: Context, poll_id: int) -> None:
        await ctx.show_form(views.times_form(await self._hosted(ctx, poll_id)))

    @on(PollAction.OFFER)
    async def offer(self, ctx: Context, poll_id: int) -> None:
        poll = await self._hosted(ctx, poll_id)
        zone = await preferences.zone(self.services, ctx.guild_id)
        schedule = await asyncio.to_thread(schedules.parse, ctx.field("when"), zone, self.services.clock())

        def offer_them(poll: DatePoll, now: int) -> None:
            date_poll.require_undecided(poll)
            poll.plan = poll.plan.repeating(schedule.repeat)
            date_poll.offer(poll, schedule.times, now)

        poll, _ = await polling.change(self.services, poll, offer_them)
        await ctx.answer(Reply(f"The poll has {text.count(len(poll.times), 'time')} now."))
        await self.scheduler.show_poll(poll, ctx)

    @on(PollAction.CANCEL)
    async def cancel(self, ctx: Context, poll_id: int, confirmed: bool) -> None:
        poll = await self._hosted(ctx, poll_id)
        if not confirmed:
            await ctx.answer(views.confirm_cancelling(poll))
            return
        await polling.change(self.services, poll, lambda poll, _: date_poll.end(poll, PollState.CALLED_OFF))
        await ctx.answer(Reply("The poll is called off."))

    @on(PollAction.SHOW)
    async def show_here(self, ctx: Context, poll_id: int) -> None:
        poll = await self._poll(ctx, poll_id)
        if poll.channel_id != ctx.channel_id and not await self._may_host(ctx, poll):
            raise UserError(f"The date is being found in <#{poll.channel_id}>. Tick your times there.")
        poll, _ = await polling.change(self.services, poll, lambda poll, _: date_poll.repost(poll, ctx.channel_id))
        await self.scheduler.show_poll(poll, ctx, as_answer=True)

    async def _decide(self, ctx: Context, poll_id: int, rule: polling.Rule) -> None:
        poll, night = await polling.change(self.services, await self._hosted(ctx, poll_id), rule)
        if night is None:
            await ctx.answer(Reply(_STILL_TO_DECIDE[poll.state]))
            await self.scheduler.show_poll(poll, ctx)
            return
        self.scheduler.reserve(night.id, ctx)
        await self.show_change(ctx, night, views.settled(night))

    async def _poll(self, ctx: Context, poll_id: int) -> DatePoll:
        await ctx.require_not_blocked()
        poll = await polling.find(self.services.db.read, ctx.guild_id, poll_id)
        date_poll.require_undecided(poll)
        self.scheduler.reserve_poll(poll.id, ctx)
        return poll

    async def _hosted(self, ctx: Context, poll_id: int) -> DatePoll:
        poll = await self._poll(ctx, poll_id)
        if not await self._may_host(ctx, poll):
            raise UserError(HOSTS_ONLY)
        return poll

    async def _may_host(self, ctx: Context, poll: DatePoll) -> bool:
        is_theirs = poll.host_id in (None, (await ctx.person()).id)
        return ctx.is_admin or is_theirs or await self.has_left(ctx, poll.host_id)
