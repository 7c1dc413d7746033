"""Short ways to bring a night to some stage. Simulated time starts on Thursday 1 January 2026, at midnight UTC."""


async def ballot(club, *guests, **options):
    await club.first.run("night start", **options)
    for guest in guests or [club.second]:
        await guest.press(club.latest, "Going")
    await club.first.press(club.latest, "Open the vote")
    return club.latest


async def tools(club, message=None):
    return await club.first.press(message or club.latest, "Host tools")


async def named(club, film="Alien"):
    await club.first.run("night start")
    await club.second.press(club.latest, "Going")
    await club.first.fill(await tools(club), "Name the film", title=film)
    return club.latest


async def rating_card(club, film="Alien"):
    await club.first.press(await named(club, film), "Start film")
    await club.first.press(club.latest, "Film's over")
    return club.latest


async def verdict(club, film="Alien", stars=("4★", "3★")):
    card = await rating_card(club, film)
    for member, given in zip((club.first, club.second), stars, strict=True):
        await member.press(card, given)
    return club.latest


async def start_film(club):
    """Press Start film, and say yes if it is so early that the bot asks."""
    question = await club.first.press(club.posts("We're watching")[-1], "Start film")
    if question and "Start it now" in question.buttons:
        await club.first.press(question, "Start it now")


async def finish(club, *members):
    """From the result to the reveal."""
    await start_film(club)
    await club.first.press(club.posts("Now showing")[-1], "Film's over")
    card = club.posts("How was")[-1]
    for member in members:
        await member.press(card, "4★")


async def scheduled(club, when="saturday 8pm", **options):
    await club.admin.run("settings", timezone="London")
    return await club.first.run("night schedule", when=when, **options)


def pinged(club):
    """The ids that each message sent so far was allowed to ping, leaving out those that pinged nobody."""
    bodies = [request.json for request in club.env.http_requests if request.method == "POST" and request.json]
    allowed = [(body.get("data") or body).get("allowed_mentions", {}) for body in bodies if isinstance(body, dict)]
    ids = [{*map(int, mentions.get("users", ())), *map(int, mentions.get("roles", ()))} for mentions in allowed]
    return [each for each in ids if each]


async def past_night(member, film="Alien"):
    return await member.choose(await member.run("night history"), "Rate or correct", film)


async def correction_panel(member, film="Alien"):
    return await member.press(await past_night(member, film), "Correct or delete")
