"""The buttons that open, correct or delete a past night."""

from bot.commands.shared import film_option
from bot.commands.shared.night_cog import NightCog
from bot.core.errors import OutOfDate, UserError
from bot.interactions.cog import on
from bot.interactions.context import Context
from bot.nights import corrections
from bot.nights.diary import PastNight
from bot.nights.night import Night
from bot.services.nights import changes, logbook
from bot.services.servers import members
from bot.views import text
from bot.views.actions import DiaryAction
from bot.views.controls import PendingAction
from bot.views.nights import history, questions


class DiaryCommands(NightCog):
    @on(DiaryAction.OPEN)
    async def open_chosen(self, ctx: Context) -> None:
        night = await changes.find(self.services.db.read, ctx.guild_id, ctx.chosen_id)
        corrections.require_past(night)
        person = await ctx.person()
        own_stars = night.seat(person.id).stars
        may_correct = await _may_correct(ctx, night)
        await ctx.answer(history.opened(await _as_past(ctx, night), await ctx.snapshot(), own_stars, may_correct))

    @on(DiaryAction.PANEL)
    async def show_panel(self, ctx: Context, night_id: int) -> None:
        night = await self._own(ctx, night_id)
        await ctx.answer(history.panel(await _as_past(ctx, night), await ctx.snapshot()))

    @on(DiaryAction.FILM_FORM)
    async def ask_film(self, ctx: Context, night_id: int) -> None:
        await ctx.show_form(history.film_form((await self._own(ctx, night_id)).id))

    @on(DiaryAction.FILM_TYPED)
    async def film_typed(self, ctx: Context, night_id: int) -> None:
        then = PendingAction(DiaryAction.FILM, (night_id,))
        if found := await film_option.resolve_or_ask(ctx, ctx.field("title"), then, ask_on_typo=True):
            await self.set_film(ctx, found.film.id, night_id)

    @on(DiaryAction.FILM)
    async def set_film(self, ctx: Context, film_id: int, night_id: int, confirmed: bool = False) -> None:
        night = await self._own(ctx, night_id)
        film = await ctx.film(film_id)
        scores_lost = await logbook.scores_left_behind(self.services, ctx.guild_id, await _as_past(ctx, night))
        if scores_lost and film.id != night.film_id and not confirmed:
            await ctx.answer(questions.change_film(night, film, scores_lost))
            return
        await self._corrected(ctx, await logbook.correct_film(self.services, night, film))

    @on(DiaryAction.DATE_FORM)
    async def ask_date(self, ctx: Context, night_id: int) -> None:
        await ctx.show_form(history.date_form((await self._own(ctx, night_id)).id))

    @on(DiaryAction.DATE)
    async def set_date(self, ctx: Context, night_id: int) -> None:
        night = await self._own(ctx, night_id)
        await self._corrected(ctx, await logbook.correct_date(self.services, night, ctx.field("when")))

    @on(DiaryAction.CHOOSER)
    async def set_chooser(self, ctx: Context, night_id: int) -> None:
        await self._own(ctx, night_id)
        chooser_id, *_ = await _chosen_people(ctx)
        await self._add_people(ctx, night_id, lambda night: corrections.set_chooser(night, chooser_id))

    @on(DiaryAction.ADD_COMPANY)
    async def add_company(self, ctx: Context, night_id: int) -> None:
        await self._own(ctx, night_id)
        came = await _chosen_people(ctx)
        await self._add_people(ctx, night_id, lambda night: corrections.set_attendance(night, came, []))

    @on(DiaryAction.DROP_COMPANY)
    async def ask_to_drop(self, ctx: Context, night_id: int) -> None:
        night = await self._own(ctx, night_id)
        member = (await ctx.snapshot()).members.get(ctx.chosen_id)
        if member is None:
            raise OutOfDate
        await ctx.answer(questions.drop_score(night, member.name, member.id))

    @on(DiaryAction.DROP_CONFIRMED)
    async def drop(self, ctx: Context, night_id: int, person_id: int) -> None:
        await self._correct(
            ctx, night_id, lambda night: corrections.set_attendance(night, [], night.seats.keys() & {person_id})
        )

    @on(DiaryAction.DELETE)
    async def delete(self, ctx: Context, night_id: int, confirmed: bool) -> None:
        night = await self._own(ctx, night_id)
        if confirmed:
            await self.apply(ctx, night, corrections.delete, "It's out of the diary.")
        else:
            await ctx.answer(history.confirm_deletion(await _as_past(ctx, night), await ctx.snapshot()))

    async def _own(self, ctx: Context, night_id: int) -> Night:
        """Load a past night for its host or an admin."""
        await ctx.require_not_blocked()
        night = await changes.find(self.services.db.read, ctx.guild_id, night_id)
        self.scheduler.reserve(night.id, ctx)
        corrections.require_past(night)
        if not await _may_correct(ctx, night):
            raise UserError("Only that night's host or an admin can change it. Ask one of them.")
        return night

    async def _correct(self, ctx: Context, night_id: int, rule: changes.Rule) -> None:
        await self._corrected(ctx, await changes.change(self.services, await self._own(ctx, night_id), rule))

    async def _add_people(self, ctx: Context, night_id: int, rule: changes.Rule) -> None:
        await self._corrected(ctx, await logbook.correct_company(self.services, await self._own(ctx, night_id), rule))

    async def _corrected(self, ctx: Context, night: Night) -> None:
        await self.show_change(ctx, night, history.panel(await _as_past(ctx, night), await ctx.snapshot(), "Saved."))


async def _may_correct(ctx: Context, night: Night) -> bool:
    return ctx.is_admin or night.host_id == (await ctx.person()).id


async def _as_past(ctx: Context, night: Night) -> PastNight:
    for past in await logbook.past_nights(ctx.services, ctx.guild_id):
        if past.id == night.id:
            return past
    raise UserError(f"The night of {text.moment(night.starts_at, 'd')} isn't in the diary. See `/night history`.")


async def _chosen_people(ctx: Context) -> list[int]:
    if not ctx.chosen_users:
        raise UserError("Bots don't watch films. Choose at least one person.")
    chosen = [await members.get_or_create(ctx.services, ctx.guild_id, *user) for user in ctx.chosen_users.items()]
    return [person.id for person in chosen]
