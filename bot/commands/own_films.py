"""Adding a film that the catalog lacks, and an admin correcting or removing it."""

from bot.call import Call
from bot.catalog import own_films, titles
from bot.catalog.film import Film
from bot.errors import UserError
from bot.lookups.http import Unavailable
from bot.router import Feature, on
from bot.views import text
from bot.views.controls import Action, Next, control_id
from bot.views.films import confirm_removal, film_form
from bot.views.reply import Reply


class OwnFilms(Feature):
    @on(Action.ADD_FILM)
    async def ask_details(self, call: Call, then: Next, typed: str) -> None:
        imdb_id = titles.imdb_id_in(typed)
        title, year = ("", None) if imdb_id else titles.split_year(typed)
        await call.show_form(
            film_form("Add a film", Film(title=title, year=year), Action.SAVE_FILM, then, imdb_id or 0)
        )

    @on(Action.SAVE_FILM)
    async def save(self, call: Call, then: Next, imdb_id: int) -> None:
        await self._add(call, _from_form(call)._replace(imdb_id=max(imdb_id, 0) or None), then)

    @on(Action.FOUND_FILM)
    async def add_found(self, call: Call, then: Next) -> None:
        try:
            (film,) = (await self.services.wikidata.films(call.chosen_ids[:1])).values()
        except (Unavailable, ValueError):
            raise UserError("I can't get that from Wikidata just now. Use the Add button to type it in.") from None
        await self._add(call, film, then)

    async def _add(self, call: Call, film: Film, then: Next) -> None:
        """Add it to the server, and carry on with what the member was doing."""
        film = await own_films.add(self.services.db, self.services.library, call.guild_id, film)
        await self.bot.router.dispatch(call, control_id(then.action, film.id, *then.arguments))

    @on(Action.EDIT_FILM)
    async def ask_corrections(self, call: Call, film_id: int) -> None:
        await call.show_form(film_form("Correct this film", await _editable(call, film_id), Action.SAVE_EDIT, film_id))

    @on(Action.SAVE_EDIT)
    async def save_corrections(self, call: Call, film_id: int) -> None:
        old = await _editable(call, film_id)
        film = await own_films.correct(self.services.db, self.services.library, old, _from_form(call))
        merged = "" if film.id == old.id else " I already had it, so the two are now one film, with all the ratings."
        await call.send(Reply(f"Saved {text.title(film)}.{merged}"))

    @on(Action.REMOVE_FILM)
    async def remove(self, call: Call, film_id: int, confirmed: bool) -> None:
        film = await _editable(call, film_id)
        if not confirmed:
            await call.send(confirm_removal(film))
            return
        await own_films.remove(self.services.db, film)
        await call.answer(Reply(f"Removed {text.title(film)}."))


def _from_form(call: Call) -> Film:
    return own_films.typed_film(*(call.fields.get(key, "") for key in ("title", "year", "genres", "runtime")))


async def _editable(call: Call, film_id: int) -> Film:
    call.require_admin()
    film = await call.film(film_id)
    if film.guild_id != call.guild_id:
        raise UserError("That film is now in the shared catalog, so it can't be changed here. See it with `/movie`.")
    return film
