import pytest

from bot.interactions.cog import RoutedCog, on
from bot.views import actions
from bot.views.actions import RatingAction
from bot.views.controls import Action, FreeText, control_id

RELEASED = """
rate ask_stars undo_rating unrate ratings_page movie similar predict add_film save_film found_film edit_film
save_edit remove_film my_picks share_picks picks_like each_page
choose_group another_pick quiz quiz_answer quiz_back suggest unsuggest queue_page import_scale import_meaning
import_which import_confirm import_cancel claim_page claim_name claim_member claim_delete set_hidden forget keep
history_page zone_chosen zone_form name_film night_going night_show night_tools night_open night_pick night_picker
night_vote night_close night_name_form night_name_typed night_limits_form
night_limits night_move_form night_move night_cancel night_start night_cannot_get night_end night_rate night_reveal
"""


async def test_every_action_has_a_handler_and_no_released_one_has_gone(club):
    features = [kind for kind in Action.__subclasses__() if kind.__module__.startswith(actions.__name__)]
    declared = [action.value for feature in features for action in feature]
    assert sorted(declared) == sorted(club.env.bot.router.routes)
    assert set(RELEASED.split()) <= set(declared)


async def test_a_second_handler_for_an_action_is_refused(club):
    class Rival(RoutedCog):
        @on(RatingAction.RATE)
        async def rate(self, call):
            pass

    with pytest.raises(ValueError, match="two handlers"):
        Rival(club.env.bot.router)


def test_an_id_that_is_too_long_fails_unless_its_end_is_free_text():
    assert control_id("add", 1, FreeText("🎬" * 60)) == "add:1:" + "🎬" * 47
    for arguments in (["x" * 97], ["x" * 96, FreeText("a")]):
        with pytest.raises(ValueError, match="too long"):
            control_id("add", *arguments)
