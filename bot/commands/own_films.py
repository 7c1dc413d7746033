"""Adding a film that the catalog lacks, and an admin correcting or removing one."""

from typing import NamedTuple

from cachetools import TTLCache

from bot.catalog import film_urls, titles
from bot.catalog.titles import SearchText
from bot.catalog.typed_film import TypedFilm
from bot.commands.shared.duplicates import as_asked, question_about
from bot.core.clock import HOUR
from bot.core.errors import UserError
from bot.core.facts import Origin
from bot.core.film import Film
from bot.interactions.call import Call
from bot.interactions.feature import Feature, on
from bot.interactions.router import Router
from bot.services.catalog import own_duplicates, own_films
from bot.sources.http import Unavailable
from bot.views import films as views
from bot.views import text
from bot.views.actions import FilmAction, RatingAction
from bot.views.controls import PendingAction
from bot.views.reply import Reply


class _Form(NamedTuple):
    """A form that came back with a question. It is too long for a button's id, so it waits in memory."""

    typed: TypedFilm
    then: PendingAction | None  # None if it corrects a film
    film_id: int = 0  # the one that it corrects
    imdb_id: int = 0


class OwnFilmCommands(Feature):
    def __init__(self, router: Router) -> None:
        super().__init__(router)
        self._forms: TTLCache[tuple[int, int], _Form] = TTLCache(2000, HOUR)  # by user and ticket

    @on(FilmAction.ADD_FORM)
    async def ask_details(self, call: Call, then: PendingAction, typed: str) -> None:
        link = film_urls.parse(typed)
        title, year = titles.split_year(link.words if link else typed)
        imdb_id = film_urls.imdb_id_in(typed) or 0
        await _open(call, _Form(TypedFilm.of(Film(title=title, year=year)), then, imdb_id=imdb_id))

    @on(FilmAction.ADD)
    async def save(self, call: Call, then: PendingAction, imdb_id: int) -> None:
        form = _Form(_boxes(call), then, imdb_id=max(imdb_id, 0))
        film = await self._checked(call, form)
        if film is None:
            return
        duplicates = own_films.possible_duplicates(await call.catalog(), film)
        if duplicates:
            await call.send(views.confirm_not_duplicate(film, duplicates, _after(film, then), self._keep(call, form)))
        else:
            await self._add(call, film, then, Origin.MEMBER)

    @on(FilmAction.ADD_ANYWAY)
    async def add_anyway(self, call: Call, ticket: int) -> None:
        form = self._kept(call, ticket)
        film = await self._checked(call, form)
        if film and form.then:
            await self._add(call, film, form.then, Origin.MEMBER)

    @on(FilmAction.REOPEN_FORM)
    async def reopen(self, call: Call, ticket: int) -> None:
        await _open(call, self._kept(call, ticket))

    @on(FilmAction.ADD_FROM_WIKIDATA)
    async def add_found(self, call: Call, then: PendingAction) -> None:
        try:
            film = (await self.services.wikidata.films([call.chosen_id]))[call.chosen_id]
        except (Unavailable, KeyError):
            raise UserError("I can't get that from Wikidata just now. Use **Add** to type it in.") from None
        await self._add(call, film, then, Origin.WIKIDATA)

    @on(FilmAction.CORRECT_FORM)
    async def ask_corrections(self, call: Call, film_id: int) -> None:
        call.require_admin()
        film = await call.film(film_id)
        await _open(call, _Form(TypedFilm.of(film), None, film.id))

    @on(FilmAction.CORRECT)
    async def save_corrections(self, call: Call, film_id: int) -> None:
        call.require_admin()
        old = await call.film(film_id)
        form = _Form(_boxes(call), None, old.id)
        typed = await self._checked(call, form)
        if typed is None:
            return
        duplicate = await own_films.correct(self.services, call.guild_id, old, typed)
        if duplicate:
            await call.send(await question_about(call, old, duplicate, ticket=self._keep(call, form)))
        else:
            await call.send(Reply(f"Saved {text.title(typed)} for this server."))

    @on(FilmAction.CORRECT_ANYWAY)
    async def correct_anyway(self, call: Call, ticket: int, duplicate_id: int) -> None:
        call.require_admin()
        form = self._kept(call, ticket)
        old = await call.film(form.film_id)
        typed = form.typed.film()
        question = await as_asked(call, form.film_id, duplicate_id)
        await own_duplicates.keep_apart(self.services, call.guild_id, question)
        duplicate = await own_films.correct(self.services, call.guild_id, old, typed, differs_from=question.other.id)
        if duplicate:
            await call.answer(await question_about(call, old, duplicate, ticket=ticket))
        else:
            await call.answer(Reply(f"Saved {text.title(typed)} for this server, as a film of its own."))

    @on(FilmAction.REMOVE)
    async def remove(self, call: Call, film_id: int, confirmed: bool) -> None:
        call.require_admin()
        film = await call.film(film_id)
        if film.guild_id != call.guild_id:
            raise UserError("That film is now in the shared catalog, so it can't be removed. See it with `/movie`.")
        if not confirmed:
            await call.send(views.confirm_removal(film))
            return
        await own_films.remove(self.services, call.guild_id, film.id)
        await call.answer(Reply(f"Removed {text.title(film)}."))

    async def _add(self, call: Call, film: Film, then: PendingAction, origin: Origin) -> None:
        """Add it to the server, and carry on with what the member was doing."""
        film = await own_films.add(self.services, await call.person(), film, origin)
        await self.router.dispatch(call, _after(film, then).control_id(film.id))

    async def _checked(self, call: Call, form: _Form) -> Film | None:
        """Return the form's film, or say what is wrong and offer the form again."""
        try:
            return form.typed.film()._replace(imdb_id=form.imdb_id or None)
        except UserError as problem:
            await call.send(views.form_mistake(str(problem), self._keep(call, form)))
            return None

    def _keep(self, call: Call, form: _Form) -> int:
        self._forms[call.user.id, call.interaction.id] = form
        return call.interaction.id

    def _kept(self, call: Call, ticket: int) -> _Form:
        form = self._forms.get((call.user.id, ticket))
        if form is None:
            raise UserError("I no longer have what you typed. Please run the command again.")
        return form


async def _open(call: Call, form: _Form) -> None:
    if form.then:
        await call.show_form(views.film_form(form.typed, FilmAction.ADD, form.then, form.imdb_id))
    else:
        await call.show_form(views.film_form(form.typed, FilmAction.CORRECT, form.film_id))


def _boxes(call: Call) -> TypedFilm:
    return TypedFilm(*map(call.field, TypedFilm._fields))


def _after(film: Film, then: PendingAction) -> PendingAction:
    """Ask for stars after all if the number that was taken for them turns out to be in the title: `Terrifier 3`."""
    if then.action in (RatingAction.RATE, RatingAction.RATE_REVIEWED):
        number = str(then.arguments[-1]).removesuffix(".0")
        if number in SearchText(film.title).words[1:]:
            return PendingAction(RatingAction.ASK_STARS)
    return then
