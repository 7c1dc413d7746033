"""/ratings and /watchlist."""

import asyncio

import discord
from discord import app_commands

from bot.catalog.resolver import MAX_RESULTS, autocomplete_id
from bot.commands.shared import film_option
from bot.commands.shared.film_option import Completions, TypedTitle
from bot.core.errors import UserError
from bot.core.rating import Mark
from bot.interactions.cog import RoutedCog, on, slash
from bot.interactions.context import Context
from bot.services.ratings import film_lists, marking, rating
from bot.services.ratings.film_lists import Listing, Order, Showing
from bot.services.servers import members
from bot.views import lists as views
from bot.views import text
from bot.views.actions import ListAction
from bot.views.controls import PendingAction
from bot.views.films import Choice, choice_rows
from bot.views.paging import Page
from bot.views.ratings import confirmation
from bot.views.reply import Reply, Row

FILMS_A_PAGE = 15
POSTERS_A_PAGE = 5
_NOT_WANTED = "That film isn't on your watchlist. `/watchlist` lists those that are."


def _choices(values: type[Showing] | type[Order]) -> list[app_commands.Choice[str]]:
    return [app_commands.Choice(name=value.value, value=value.value) for value in values]


class ListCommands(RoutedCog):
    @slash("ratings")
    @app_commands.describe(
        member="Whose ratings; yours if left out",
        search="Words of a title, or a year, genre, person or theme",
        sort="The order; best first if left out",
        show="Your Seen it or Not interested, in place of ratings",
    )
    @app_commands.choices(sort=_choices(Order), show=_choices(Showing))
    async def list_ratings(
        self,
        ctx: Context,
        member: discord.User | None = None,
        search: app_commands.Range[str, 1, 40] | None = None,
        sort: str = Order.BEST.value,
        show: str = Showing.RATINGS.value,
    ) -> None:
        """List your ratings, or a member's"""
        if member is None or member.id == ctx.user.id:
            person = await ctx.person_for_reading()
            if not person.id:
                await ctx.send(views.no_ratings(person.name, own=True))
                return
        elif show != Showing.RATINGS:
            raise UserError("Only they can see those. Leave `member` out to see your own.")
        elif found := await members.find(self.services, ctx.guild_id, member.id):
            person = found
        else:
            await ctx.send(views.no_ratings(member.display_name, own=False))
            return
        await self.show_page(ctx, person.id, 0, Showing(show), Order(sort), search or "")

    @on(ListAction.RATINGS_PAGE)
    async def show_page(
        self,
        ctx: Context,
        person_id: int,
        page: int,
        showing: Showing = Showing.RATINGS,
        order: Order = Order.BEST,
        search: str = "",
    ) -> None:
        await self._show_list(ctx, person_id, page, Listing(showing, order, search))

    @on(ListAction.RATE_SEEN)
    async def rate_seen(self, ctx: Context, film_id: int, page: int, order: Order, stars: float) -> None:
        film = await ctx.film(film_id)
        person = await ctx.person()
        change = await rating.give(self.services, person, film.id, stars)
        news = confirmation(film, stars, change, person.hidden)
        undo = views.undo_seen_rating(film, page, order, stars, change)
        await self._show_list(ctx, person.id, page, Listing(Showing.SEEN, order), news, undo)

    @on(ListAction.UNRATE_SEEN)
    async def unrate_seen(self, ctx: Context, film_id: int, page: int, order: Order, stars: float) -> None:
        film = await ctx.film(film_id)
        person = await ctx.person()
        await rating.take_back(self.services, person, film.id, stars, before=None)
        await self._show_list(ctx, person.id, page, Listing(Showing.SEEN, order), "Undone.")

    @on(ListAction.MARK_AGAIN)
    async def mark_again(self, ctx: Context, film_id: int, seen: bool, dismissed: bool) -> None:
        film = await ctx.film(film_id)
        person = await ctx.person()
        if seen:
            await marking.mark(self.services, person, film.id, Mark.SEEN)
        if dismissed:
            await marking.mark(self.services, person, film.id, Mark.DISMISSED)
        await ctx.answer(Reply(f"Undone. {text.title(film)} stays out of your picks."))

    @slash("watchlist")
    @app_commands.describe(add="A film that you want to see", remove="A film to take off the list")
    @app_commands.autocomplete(add=film_option.autocomplete)
    async def watchlist(self, ctx: Context, add: TypedTitle | None = None, remove: TypedTitle | None = None) -> None:
        """List the films that you want to see, and who else does"""
        if add and remove:
            raise UserError("Add a film or remove one, but not both at once.")
        if remove:
            await self._remove_typed(ctx, remove)
        elif add is None:
            await self.show_watchlist(ctx, 0)
        elif found := await film_option.resolve_or_ask(ctx, add, PendingAction(ListAction.WANT), ask_on_typo=True):
            await self.want(ctx, found.film.id, found.chosen_among_namesakes)

    @watchlist.autocomplete("remove")
    async def suggest_wanted(self, interaction: discord.Interaction, typed: str) -> Completions:
        guild_id = interaction.guild_id
        person = await members.find(self.services, guild_id, interaction.user.id) if guild_id else None
        if person is None:
            return []
        snapshot, member = await self.services.snapshots.with_private_member(person)
        films = await asyncio.to_thread(film_lists.wanted_with, snapshot, member, typed)
        return film_option.as_completions(films[:MAX_RESULTS])

    @on(ListAction.WATCHLIST_PAGE)
    async def turn_watchlist(self, ctx: Context, page: int) -> None:
        await self.show_watchlist(ctx, page)

    async def show_watchlist(self, ctx: Context, page: int, news: str | None = None, undo: Row = ()) -> None:
        wanted = await asyncio.to_thread(film_lists.watchlist, *await ctx.with_private_member())
        await ctx.answer(views.with_undo(views.watchlist(Page(wanted, page, POSTERS_A_PAGE), news), undo))

    @on(ListAction.SHARED_WANTS)
    async def show_shared(self, ctx: Context, page: int) -> None:
        wanted = await asyncio.to_thread(film_lists.most_wanted, await ctx.snapshot())
        await ctx.answer(views.shared_wants(Page(wanted, page, POSTERS_A_PAGE)))

    @on(ListAction.WANT)
    async def want(self, ctx: Context, film_id: int, chosen_among_namesakes: bool = False) -> None:
        film = await ctx.film(film_id)
        _, member = await ctx.with_private_member()
        film_lists.require_unseen(member, film.id)
        if film.id in film_lists.still_wanted(member):
            await ctx.answer(views.already_wanted(film, chosen_among_namesakes))
            return
        await marking.mark(self.services, member.person, film.id, Mark.WATCHLIST)
        await ctx.answer(
            views.wanted(film, chosen_among_namesakes, was_dismissed=film.id in member.marked(Mark.DISMISSED))
        )

    @on(ListAction.UNWANT)
    async def unwant(
        self, ctx: Context, film_id: int, meant_another: bool = False, was_dismissed: bool = False
    ) -> None:
        film = await ctx.film(film_id)
        person = await ctx.person()
        if not await marking.unmark(self.services, person, film.id, Mark.WATCHLIST):
            raise UserError(_NOT_WANTED)
        if was_dismissed:
            await marking.mark(self.services, person, film.id, Mark.DISMISSED)
        if meant_another:
            await film_option.ask_among_namesakes(ctx, film, PendingAction(ListAction.WANT))
        else:
            await ctx.answer(views.unwanted(film))

    @on(ListAction.UNWANT_CHOSEN)
    async def unwant_chosen(self, ctx: Context, page: int) -> None:
        film = await ctx.chosen_film()
        await marking.unmark(self.services, await ctx.person(), film.id, Mark.WATCHLIST)
        await self.show_watchlist(
            ctx, page, f"{text.plain_label(film)} is off your watchlist.", [views.want_again(film)]
        )

    async def _remove_typed(self, ctx: Context, typed: str) -> None:
        film_id = autocomplete_id(typed)
        if film_id is None:
            films = await asyncio.to_thread(film_lists.wanted_with, *await ctx.with_private_member(), typed)
            if not films:
                raise UserError(_NOT_WANTED)
            called = (await asyncio.to_thread((await ctx.catalog()).resolve, typed)).named_films
            films = [film for film in films if film in called] or films
            if len(films) > 1 or films[0] not in called:
                choices = [Choice(film, PendingAction(ListAction.UNWANT)) for film in films[:5]]
                await ctx.send(Reply("Which one should I remove?", rows=choice_rows(choices)))
                return
            film_id = films[0].id
        await self.unwant(ctx, film_id)

    async def _show_list(
        self,
        ctx: Context,
        person_id: int,
        page: int,
        listing: Listing,
        news: str | None = None,
        undo: Row = (),
    ) -> None:
        snapshot, asker = await ctx.with_private_member()
        own = asker.id == person_id
        member = asker if own else snapshot.members.get(person_id)
        if member is None:
            raise UserError("That member's ratings are no longer here. `/ratings` shows your own.")
        rows = await film_lists.listed(self.services, snapshot, member, own, listing)
        reply = views.film_list(member.person, own, listing, Page(rows, page, FILMS_A_PAGE), news)
        await ctx.answer(views.with_undo(reply, undo))
