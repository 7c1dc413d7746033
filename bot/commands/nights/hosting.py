"""The host's buttons for choosing the film: the vote, the ballot and the night's options."""

from bot.catalog.titles import tidy
from bot.catalog.typed_film import minutes_in
from bot.commands.shared import film_option, theme_option
from bot.commands.shared.night_cog import NightCog
from bot.core.errors import UserError
from bot.filters.film_filter import PLAYABLE, FilmFilter
from bot.interactions.cog import on
from bot.interactions.context import Context
from bot.nights import ballot, gathering, series, voting
from bot.nights.hosting import LONGEST_NAME, RUNTIME_LIMITS, NightOptions
from bot.nights.night import OPEN, Night, Phase
from bot.services.nights import ballots, recommender_steps
from bot.services.picks import stored_filters
from bot.views import text
from bot.views.actions import NightAction
from bot.views.controls import PendingAction
from bot.views.nights import host_tools, private, questions
from bot.views.reply import Reply


class HostingCommands(NightCog):
    @on(NightAction.TOOLS)
    async def tools(self, ctx: Context, night_id: int) -> None:
        night = await self.host_or_take_over(ctx, night_id)
        gathering.require_phase(night, *OPEN)
        await ctx.send(await self._tools(ctx, night, "What would you like to do?"))

    @on(NightAction.OPEN_VOTE)
    async def begin(self, ctx: Context, night_id: int) -> None:
        night = await self.host_or_take_over(ctx, night_id)
        await self.show_change(ctx, await recommender_steps.begin(self.services, night))

    @on(NightAction.JUST_PICK)
    async def just_pick(self, ctx: Context, night_id: int, confirmed: bool = False) -> None:
        night = await self.host_or_take_over(ctx, night_id)
        if night.phase == Phase.VOTING and (night.anyone_has_voted or any(night.votes.values())) and not confirmed:
            await ctx.answer(questions.just_pick(night))
            return
        night = await recommender_steps.just_pick(self.services, night)
        await self.show_change(ctx, night, "Done. The result is in the channel.")

    @on(NightAction.CLOSE_VOTE)
    async def close_vote(self, ctx: Context, night_id: int) -> None:
        night = await self.host_or_take_over(ctx, night_id)
        await self.apply(
            ctx, night, lambda night: voting.close_vote(night, self.services.clock()), "The vote is closed."
        )

    @on(NightAction.DEAL)
    async def deal(self, ctx: Context, night_id: int) -> None:
        night = await recommender_steps.deal(self.services, await self.host_or_take_over(ctx, night_id))
        await self.show_change(ctx, night, await self._tools(ctx, night, "The ballot has other films now."))

    @on(NightAction.NAME_FORM)
    async def ask_title(self, ctx: Context, night_id: int) -> None:
        night = await self.host_or_take_over(ctx, night_id)
        await ctx.show_form(host_tools.title_form("Name the film", NightAction.NAME_TYPED, night))

    @on(NightAction.NAME_TYPED)
    async def title_typed(self, ctx: Context, night_id: int) -> None:
        then = PendingAction(NightAction.NAME_FILM, (night_id,))
        if found := await film_option.resolve_or_ask(ctx, ctx.field("title"), then, ask_on_typo=True):
            await self.name_film(ctx, found.film.id, night_id)

    @on(NightAction.NAME_FILM)
    async def name_film(self, ctx: Context, film_id: int, night_id: int) -> None:
        night = await self.host_or_take_over(ctx, night_id)
        film = await ctx.film(film_id)
        night = await recommender_steps.name_film(self.services, night, await ctx.person(), film.id)
        await self.show_change(ctx, night, f"It's {text.title(film)}.")

    @on(NightAction.ADD_FORM)
    async def ask_addition(self, ctx: Context, night_id: int) -> None:
        night = await self.host_or_take_over(ctx, night_id)
        ballot.require_open_to_change(night)
        await ctx.show_form(host_tools.title_form("Add a film to the ballot", NightAction.ADD_TYPED, night))

    @on(NightAction.ADD_TYPED)
    async def addition_typed(self, ctx: Context, night_id: int) -> None:
        then = PendingAction(NightAction.ADD_FILM, (night_id,))
        if found := await film_option.resolve_or_ask(ctx, ctx.field("title"), then, ask_on_typo=True):
            await self.add_film(ctx, found.film.id, night_id)

    @on(NightAction.ADD_FILM)
    async def add_film(self, ctx: Context, film_id: int, night_id: int) -> None:
        night = await self.host_or_take_over(ctx, night_id)
        film = await ctx.film(film_id)
        night = await recommender_steps.add_film(self.services, night, film.id)
        await self.show_change(ctx, night, f"{text.title(film)} is on the ballot.")

    @on(NightAction.REMOVE_FILM)
    async def remove_film(self, ctx: Context, night_id: int) -> None:
        night = await self.host_or_take_over(ctx, night_id)
        film = await ctx.chosen_film()
        said = f"{text.title(film)} is off the ballot."
        await self.apply(ctx, night, lambda night: ballot.remove(night, film.id, self.services.clock()), said)

    @on(NightAction.LIMITS_FORM)
    async def ask_limits(self, ctx: Context, night_id: int) -> None:
        night = await self.host_or_take_over(ctx, night_id)
        ballot.require_open_to_change(night)
        await ctx.show_form(host_tools.limits_form(night, await self._theme(night)))

    @on(NightAction.LIMITS)
    async def set_limits(self, ctx: Context, night_id: int) -> None:
        night = await self.host_or_take_over(ctx, night_id)
        theme = await self._theme(night)
        left_out: tuple[str, ...] = ()
        if ctx.field("theme").strip() != host_tools.theme_field(theme).value:
            theme, left_out = await theme_option.read_for_night(ctx, ctx.field("theme"), earlier=theme)
        name = tidy(ctx.field("name"))[:LONGEST_NAME]
        limits = NightOptions(name or None, theme.id, _longest_runtime(ctx.field("runtime")))
        night = await recommender_steps.set_options(self.services, night, limits)
        await self.show_change(ctx, night, host_tools.limits_set(night, theme, left_out))

    @on(NightAction.DROP_THEME_PART)
    async def drop_theme_part(self, ctx: Context, night_id: int, filter_id: int, position: int) -> None:
        night = await self.host_or_take_over(ctx, night_id)
        if night.filter_id != filter_id:
            raise UserError("The theme has changed since. Open **Host tools** again.")
        await self._set_theme(ctx, night, (await self._theme(night)).without_clause(position))

    @on(NightAction.REQUIRE_PLAYABLE)
    async def require_playable(self, ctx: Context, night_id: int, is_required: bool) -> None:
        night = await self.host_or_take_over(ctx, night_id)
        theme = (await self._theme(night)).without_clauses_met_by([PLAYABLE])
        await self._set_theme(ctx, night, theme & FilmFilter.of(PLAYABLE) if is_required else theme)

    @on(NightAction.APPLY_TO_SERIES)
    async def make_standing(self, ctx: Context, night_id: int) -> None:
        night = await self.host_or_take_over(ctx, night_id)
        if not night.repeat:
            raise UserError("The series has moved on. Set the theme under the next night's **Host tools**.")
        await self.require_series_host(ctx, night)
        await self.apply(ctx, night, series.apply_to_series, "The series' next nights will have it too.")

    async def _tools(self, ctx: Context, night: Night, news: str) -> Reply:
        on_ballot = private.ballot_films(night, await ctx.catalog())
        can_play = (await ballots.viewers_of(self.services, night)).is_set_up
        return host_tools.tools(night, await self._theme(night), on_ballot, can_play, news)

    async def _set_theme(self, ctx: Context, night: Night, theme: FilmFilter) -> None:
        await stored_filters.store(self.services.db, theme)
        options = NightOptions(night.name, theme.id, night.max_runtime)
        night = await recommender_steps.set_options(self.services, night, options)
        await self.show_change(ctx, night, host_tools.limits_set(night, theme, left_out=()))

    async def _theme(self, night: Night) -> FilmFilter:
        return await stored_filters.load(self.services.db.read, night.filter_id)


def _longest_runtime(typed: str) -> int | None:
    if not typed.strip():
        return None
    minutes = minutes_in(typed)
    if minutes not in RUNTIME_LIMITS:
        raise UserError("The runtime should be from 30 to 600 minutes. Try again, or leave it empty.")
    return minutes
