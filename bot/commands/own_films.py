"""Adding a film that the catalog lacks, and an admin correcting or removing one."""

from typing import NamedTuple

from cachetools import TTLCache

from bot.catalog import film_urls, titles
from bot.catalog.titles import SearchText
from bot.catalog.typed_film import TypedFilm
from bot.commands.shared.duplicates import load_pair, question_about
from bot.core.clock import HOUR, date_of
from bot.core.errors import OutOfDate, UserError
from bot.core.facts import Origin
from bot.core.film import Film
from bot.interactions.cog import RoutedCog, on
from bot.interactions.context import Context
from bot.interactions.router import Router
from bot.services.catalog import own_duplicates, own_films
from bot.sources.http import Unavailable
from bot.views import films as views
from bot.views import text
from bot.views.actions import FilmAction, RatingAction
from bot.views.controls import PendingAction
from bot.views.reply import Reply


class _Form(NamedTuple):
    """A submitted film form, kept while the member answers a question. It is too long for a button's id."""

    typed: TypedFilm
    then: PendingAction | None  # None if it corrects a film
    film_id: int = 0  # the one that it corrects
    imdb_id: int = 0


class OwnFilmCommands(RoutedCog):
    def __init__(self, router: Router) -> None:
        super().__init__(router)
        self._forms: TTLCache[tuple[int, int], _Form] = TTLCache(2000, HOUR)  # by user and form id

    @on(FilmAction.ADD_FORM)
    async def ask_details(self, ctx: Context, then: PendingAction, typed: str) -> None:
        link = film_urls.parse(typed)
        title, year = titles.split_year(link.words if link else typed)
        imdb_id = film_urls.imdb_id_in(typed) or 0
        await _open(ctx, _Form(TypedFilm.of(Film(title=title, year=year)), then, imdb_id=imdb_id))

    @on(FilmAction.ADD)
    async def save(self, ctx: Context, then: PendingAction, imdb_id: int) -> None:
        form = _Form(_boxes(ctx), then, imdb_id=max(imdb_id, 0))
        film = await self._checked(ctx, form)
        if film is None:
            return
        duplicates = own_films.possible_duplicates(await ctx.catalog(), film)
        if duplicates:
            await ctx.send(views.confirm_not_duplicate(film, duplicates, _after(film, then), self._keep(ctx, form)))
        else:
            await self._add(ctx, film, then, Origin.MEMBER)

    @on(FilmAction.ADD_ANYWAY)
    async def add_anyway(self, ctx: Context, form_id: int) -> None:
        form = self._kept(ctx, form_id)
        film = await self._checked(ctx, form)
        if film and form.then:
            await self._add(ctx, film, form.then, Origin.MEMBER)

    @on(FilmAction.REOPEN_FORM)
    async def reopen(self, ctx: Context, form_id: int) -> None:
        await _open(ctx, self._kept(ctx, form_id))

    @on(FilmAction.ADD_FROM_WIKIDATA)
    async def add_found(self, ctx: Context, then: PendingAction) -> None:
        try:
            film = (await self.services.wikidata.films([ctx.chosen_id]))[ctx.chosen_id]
        except (Unavailable, KeyError):
            raise UserError("I can't get that from Wikidata just now. Use **Add** to type it in.") from None
        await self._add(ctx, film, then, Origin.WIKIDATA)

    @on(FilmAction.CORRECT_FORM)
    async def ask_corrections(self, ctx: Context, film_id: int) -> None:
        ctx.require_admin()
        film = await ctx.film(film_id)
        await _open(ctx, _Form(TypedFilm.of(film), None, film.id))

    @on(FilmAction.CORRECT)
    async def save_corrections(self, ctx: Context, film_id: int) -> None:
        ctx.require_admin()
        old = await ctx.film(film_id)
        form = _Form(_boxes(ctx), None, old.id)
        typed = await self._checked(ctx, form)
        if typed is None:
            return
        duplicate = await own_films.correct(self.services, ctx.guild_id, old, typed)
        if duplicate:
            await ctx.send(await question_about(ctx, old, duplicate, form_id=self._keep(ctx, form)))
        else:
            await ctx.send(Reply(f"Saved {text.title(typed)} for this server."))

    @on(FilmAction.CORRECT_ANYWAY)
    async def correct_anyway(self, ctx: Context, form_id: int, duplicate_id: int) -> None:
        ctx.require_admin()
        form = self._kept(ctx, form_id)
        old = await ctx.film(form.film_id)
        typed = form.typed.film(self._this_year)
        question = await load_pair(ctx, form.film_id, duplicate_id)
        await own_duplicates.keep_apart(self.services, ctx.guild_id, question)
        duplicate = await own_films.correct(self.services, ctx.guild_id, old, typed, differs_from=question.other.id)
        if duplicate:
            await ctx.answer(await question_about(ctx, old, duplicate, form_id=form_id))
        else:
            await ctx.answer(Reply(f"Saved {text.title(typed)} for this server, as a film of its own."))

    @on(FilmAction.APPROVE)
    async def approve(self, ctx: Context, film_id: int) -> None:
        ctx.require_admin()
        film = await ctx.film(film_id)
        await own_films.approve(self.services, film)
        await ctx.answer(Reply(f"{text.title(film)} now comes up for everyone as they type."))

    @on(FilmAction.REMOVE)
    async def remove(self, ctx: Context, film_id: int, confirmed: bool) -> None:
        ctx.require_admin()
        film = await ctx.film(film_id)
        if film.guild_id != ctx.guild_id:
            raise UserError("That film is now in the shared catalog, so it can't be removed. See it with `/movie`.")
        if not confirmed:
            await ctx.send(views.confirm_removal(film))
            return
        await own_films.remove(self.services, ctx.guild_id, film.id)
        await ctx.answer(Reply(f"Removed {text.title(film)}."))

    async def _add(self, ctx: Context, film: Film, then: PendingAction, origin: Origin) -> None:
        """Add it to the server, and carry on with what the member was doing."""
        film = await own_films.add(self.services, await ctx.person(), film, origin, ctx.is_admin)
        await self.router.dispatch(ctx, _after(film, then).control_id(film.id))

    async def _checked(self, ctx: Context, form: _Form) -> Film | None:
        """Return the form's film, or say what is wrong and offer the form again."""
        try:
            return form.typed.film(self._this_year)._replace(imdb_id=form.imdb_id or None)
        except UserError as problem:
            await ctx.send(views.form_mistake(str(problem), self._keep(ctx, form)))
            return None

    @property
    def _this_year(self) -> int:
        return date_of(self.services.clock()).year

    def _keep(self, ctx: Context, form: _Form) -> int:
        self._forms[ctx.user.id, ctx.interaction.id] = form
        return ctx.interaction.id

    def _kept(self, ctx: Context, form_id: int) -> _Form:
        form = self._forms.get((ctx.user.id, form_id))
        if form is None:
            raise OutOfDate
        return form


async def _open(ctx: Context, form: _Form) -> None:
    if form.then:
        await ctx.show_form(views.film_form(form.typed, FilmAction.ADD, form.then, form.imdb_id))
    else:
        await ctx.show_form(views.film_form(form.typed, FilmAction.CORRECT, form.film_id))


def _boxes(ctx: Context) -> TypedFilm:
    return TypedFilm(*map(ctx.field, TypedFilm._fields))


def _after(film: Film, then: PendingAction) -> PendingAction:
    """Ask for stars after all if the number that was taken for them turns out to be in the title: `Terrifier 3`."""
    if then.action in (RatingAction.RATE, RatingAction.RATE_REVIEWED):
        number = str(then.arguments[-1]).removesuffix(".0")
        if number in SearchText(film.title).loose_words[1:]:
            return PendingAction(RatingAction.ASK_STARS)
    return then
