import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.catalog import guide, themes
from bot.catalog.catalog import Catalog, SharedCatalog
from bot.catalog.film_set import FilmSet
from bot.filters import parsing
from bot.filters.completions import completions
from bot.filters.film_filter import Aspect, FilmFilter
from bot.picks.query import METHODS, Query, QueryId
from bot.views.filters import wording
from recommender import GENRES

CATALOG = Catalog(SharedCatalog(FilmSet.of([film._replace(id=at) for at, film in enumerate(guide.films(), 1)])))
KINDS = [*GENRES, *themes.vocabulary()]
PHRASES = [*KINDS, "korean", "subtitled", "90s", "2015+", "under 2 hours", "for kids", "Tom Hanks"]
PHRASES += ["submarine", "A24", "british", "hidden gem", "scary", "sex scenes", "my watchlist", "darker"]
REQUESTS = st.lists(st.sampled_from(PHRASES) | st.sampled_from(["or", "no", "and", ",", "but"]), max_size=6)


def parse(typed):
    return parsing.parse(typed, CATALOG, 2026)


@pytest.mark.parametrize(
    ("typed", "read_as"),
    [
        ("XMAS movies", "christmas"),
        ("something scary but not too long", "Horror, not over 150 min"),
        ("90s on netflix", "1990s, on Netflix"),
        ("something cosy for two", "cosy"),
        ("a thriller for the two of us", "Thriller"),
        ("90s on", "from 1990"),
        ("comedy on amazon prime or disney", "Comedy, on Prime Video or on Disney+"),
        ("on netflix and hulu", "on Netflix or on Hulu"),
        ("horror not on netflix", "Horror, not on Netflix"),
        ("something on our plex", "in our library"),
        ("a thriller we can stream", "Thriller, on our services"),
        ("heist, what we can play", "heist, what we can play"),
        ("ideally in our library", "ideally in our library"),
        ("something we can watch with the kids", "for kids"),
        ("on netflix, max 90 minutes", "on Netflix, under 90 min"),
        ("on prime comedy", "on Prime Video, Comedy"),
        ("french or italian", "French or Italian"),
        ("60s or 90s", "1960s or 1990s"),
        ("60s 90s", "1960s or 1990s"),
        ("1994, 1999", "1994 or 1999"),
        ("between 1990 and 2005 thriller", "1990–2005, Thriller"),
        ("less than an hour and a half", "under 90 min"),
        ("new bollywood", "from 2024, Hindi"),
        ("florance pugh", "Florence Pugh"),
        ("nolan", "Christopher Nolan"),
        ("something for my 5 year old", "for kids"),
        ("kids under 10", "for kids"),
        ("comedies from the 90s", "Comedy, 1990s"),
        ("cult classic", "cult"),
        ("action/comedy", "Action, Comedy"),
        ("I love horror", "Horror"),
        ("nothing but horror", "Horror"),
        ("fast & furious", "Fast & Furious"),
        ("live action disney", "disney, not Animation"),
        ("k-drama", "Korean, Drama"),
        ("j-horror", "Japanese, Horror"),
        ("no horror, comedy", "Comedy, not Horror"),
        ("no horror and something funny", "Comedy, not Horror"),
        ("no horror and under 2 hours", "under 120 min, not Horror"),
        ("no horror, french or italian", "French or Italian, not Horror"),
        ("not scary and funny", "Comedy, not scary, not Horror"),
        ("no horror but romance or war", "Romance or War, not Horror"),
        ("No horror. Comedy please", "Comedy, not Horror"),
        ("comedy...no romance", "Comedy, not Romance"),
        ("comedy—no romance", "Comedy, not Romance"),
        ("comedy(not romance)", "Comedy, not Romance"),
        ("no romantic comedies", "not rom-com"),
        ("nothing older than 1990", "not up to 1989"),
        ("newer than 2010", "from 2011"),
        ("gore free horror", "Horror, not gory"),
        ("low gore horror", "Horror, not gory"),
        ("❌ horror ✅ comedy", "Comedy, not Horror"),
        ("‘80s action", "1980s, Action"),
        ("action, comedy, or thriller", "Action or Comedy or Thriller"),
        ("sci-fi/fantasy", "Sci-Fi, Fantasy"),
        ("late 90s thriller", "1995–1999, Thriller"),
        ("Nolan's", "Christopher Nolan"),
        ("Tarantino-esque", "Quentin Tarantino"),
        ("007", "James Bond"),
        ("I'm in the mood for horror", "Horror"),
        ("I'm looking for a thriller", "Thriller"),
        ("why not horror", "Horror"),
        ("no horror, comedy or romance is fine", "Comedy or Romance, not Horror"),
        ("It", "It"),
        ("horror ❌ comedy ✅", "Comedy, not Horror"),
        ("no horror or war, comedy or romance", "Comedy or Romance, not Horror, not War"),
        ("Mr. Bean", "Mr. Bean"),
        ("kids love musicals", "for kids, Musical"),
        ("no horror. comedy or romance", "Comedy or Romance, not Horror"),
        ("war; comedy or drama", "War; Comedy or Drama"),
        ("Monsters, Inc. no horror", "Monsters, Inc., not Horror"),
        ("honey, i shrunk the kids", "Honey, I Shrunk the Kids"),
        ("witch horror", "witches, Horror"),
        ("the taken movies", "Taken"),
        ("Stephen King", "Stephen King"),
        ("shakespeare", "William Shakespeare"),
        ("The Rock", "Dwayne Johnson"),
        ("Agatha Christie mystery", "Agatha Christie, Mystery"),
        ("a murder mystery", "whodunit"),
        ("strong female lead", "female lead"),
        ("set in nyc in the 70s", "New York, 1970s"),
        ("trapped on a spaceship", "trapped, spaceship"),
        ("korean war", "Korean War"),
        ("a24 horror", "A24, Horror"),
        ("oscar winners", "Oscar winner"),
        ("Alien franchise", "Alien"),
        ("london", "London"),
        ("hitchcock", "Alfred Hitchcock"),
        ("airport", "airport"),
        ("batman", "Batman"),
        ("my brother hates horror", "not Horror"),
        ("my wife wants action", "Action"),
        ("i want something like john wick but funnier", "like John Wick (2014), Comedy"),
        ("war film minimal violence", "War, no strong violence"),
        ("the dog must live", "ideally dogs, no animal death"),
        ("dog can't die", "ideally dogs, no animal death"),
        ("nothing bad happens to the dog", "ideally dogs, no animal death"),
        ("dog doesnt die at the end", "ideally dogs, no animal death"),
        ("no sad ending", "ideally feel-good, not tearjerker, not bleak"),
        ("comedy I haven't seen before", "Comedy"),
        ("anti war", "anti-war"),
        ("greek mythology", "Greek mythology"),
        ("wall street", "Wall Street"),
        ("a huge plot twist", "twisty"),
        ("denzel action", "Denzel Washington, Action"),
        ("set in the 1920s", "set in the 1920s"),
        ("young adult", "young adult"),
        ("comedy with no clowns", "Comedy, not about clown"),
        ("isn't scary", "not scary, not Horror"),
        ("scary", "Horror"),
        ("horror but not too scary", "Horror, not scary"),
        ("no sex, violence or suicide", "no sex scenes, no strong violence, no suicide"),
        ("the dog doesn't die", "ideally dogs, no animal death"),
        ("western where no horses get hurt", "Western, no animal death"),
        ("comedy to watch with my parents", "Comedy, no sex scenes, not gory"),
        ("a thriller for my girlfriend", "Thriller"),
        ("like Knives Out but darker", "like Knives Out (2019), darker"),
        ("something like dune 1984, no romance", "like Dune (1984), not Romance"),
        ("similar to The Good, the Bad and the Ugly", "like The Good, the Bad and the Ugly (1966)"),
        ("like Incepton but shorter", "like Inception (2010), shorter"),
        ("Love Actually", "like Love Actually (2003)"),
        ("I like cars", "cars"),
        ("I feel like a heist", "heist"),
        ("underrated sci-fi", "hidden gem, Sci-Fi"),
        ("something from my watchlist", "on my watchlist"),
        ("comedy to re-watch", "Comedy, a rewatch"),
        ("comedy, no rewatches", "Comedy"),
    ],
)
def test_reading(typed, read_as):
    film_filter, left_out = parse(typed)
    assert (wording(film_filter), left_out) == (read_as, ())


@pytest.mark.parametrize(
    "typed",
    [
        "-horror",
        "non-horror",
        "horror-free",
        "I hate horror",
        "I don't want horror",
        "we can't stand horror",
        "sick of horror",
        "anything but horror",
        "anything other than horror",
        "I don’t want horror",
        "not into horror",
        "not in the mood for horror",
        "not keen on horror",
        "horror? no thanks",
        "horror sucks",
        "horror is boring",
        "anything besides horror",
        "🚫 horror",
        "nooo horror",
        "no-horror",
        "withuot horror",
        "nobody wants horror",
        "too much horror",
        "enough horror",
    ],
)
def test_ways_to_say_no(typed):
    assert wording(parse(typed).film_filter) == "not Horror"


@pytest.mark.parametrize(
    ("typed", "read_as"),
    [
        ("no horror or war", "not Horror, not War"),
        ("no horror and gore", "not Horror, not gory"),
        ("no horror/gore", "not Horror, not gory"),
        ("no horror, gore", "not Horror, not gory"),
        ("no horror & romance", "not Horror, not Romance"),
        ("neither horror nor romance", "not Horror, not Romance"),
        ("no horror, romance or war", "not Horror, not Romance, not War"),
        ("without horror, romance, and war", "not Horror, not Romance, not War"),
        ("don't want horror and romance", "not Horror, not Romance"),
        ("don't like horror, romance or war", "not Horror, not Romance, not War"),
        ("not horror, romance or war", "not Horror, not Romance, not War"),
        ("no horror, romance, war", "not Horror, not Romance, not War"),
        ("no war movies and westerns", "not War, not Western"),
        ("no horror movies, war movies or westerns", "not Horror, not War, not Western"),
        ("no wibbles or horror", "not Horror"),
        ("no horror or wibbles or war", "not Horror, not War"),
        ("no horror and wibbles and war", "not Horror, not War"),
    ],
)
def test_no_carries_across_a_list(typed, read_as):
    assert wording(parse(typed).film_filter) == read_as


@pytest.mark.parametrize(
    ("typed", "read_as", "left_out"),
    [
        ("early spielberg", "Steven Spielberg", "early"),
        ("horror isn't my thing", "", "horror isn't my thing"),
        ("I abhor horror", "", "i abhor horror"),
        ("no cheap horror", "", "no cheap horror"),
        ("no wibbles, comedy", "Comedy", "no wibbles"),
        ("comedy with no wibbles", "Comedy", "no wibbles"),
        ("comedy that isn't wibbly", "Comedy", "isn't wibbly"),
        ("no british comedy", "", "no british comedy"),
        ("not a submarine thriller", "", "not a submarine thriller"),
        ("the dog doesn't talk", "", "dog doesn't talk"),
        ("no korean horror", "", "no korean horror"),
        ("leo dicaprio", "Leonardo DiCaprio", "leo"),
        ("sam jackson", "", "sam jackson"),
        ("friday night comedy", "Comedy", "friday"),
        ("make it funny", "Comedy", "it"),
        ("no kids die", "not for kids", "die"),
        ("horror no graphic gore", "Horror, not gory", "no graphic"),
        ("gore makes me sick", "not gory", "makes sick"),
        ("sexual assault is a no go", "no sexual violence", "no go"),
        ("rape is a dealbreaker", "no sexual violence", "dealbreaker"),
        ("comedy no nudity", "Comedy, no sex scenes", "no nudity"),
        ("ahorror", "", "ahorror"),
    ],
)
def test_what_is_in_doubt_is_left_out_and_named(typed, read_as, left_out):
    parsed = parse(typed)
    assert (wording(parsed.film_filter), " ".join(parsed.left_out)) == (read_as, left_out)


@given(st.sampled_from(KINDS), st.sampled_from(["no", "not", "without", "I hate"]), st.integers(0, 3))
def test_an_unknown_word_never_makes_a_request_of_a_refusal(kind, negation, place):
    words = [negation, "very", kind]
    words.insert(place, "wibbly")
    assert all(term.negated for term in parse(" ".join(words)).film_filter.terms)


@settings(max_examples=400)
@given(REQUESTS)
def test_a_filter_reads_back_from_its_wording(phrases):
    film_filter = parse(" ".join(phrases)).film_filter
    assert set(parse(wording(film_filter)).film_filter.clauses) == set(film_filter.clauses)


@given(REQUESTS, st.sampled_from(METHODS), st.integers(0, 10**7))
def test_a_filter_survives_storage_and_its_id_a_button(phrases, method, like):
    query = Query(method, parse(" ".join(phrases)).film_filter, like)
    assert FilmFilter.from_json(query.film_filter.to_json()) == query.film_filter
    assert QueryId.parse(str(query.id)) == query.id


def test_a_stored_filters_id_and_format_stay_as_released():
    film_filter = parse("korean or 90s, no horror").film_filter
    assert film_filter.to_json() == (
        '[[{"aspect": "language", "name": "Korean"}, {"aspect": "years", "span": [1990, 1999]}], '
        '[{"aspect": "genre", "name": "Horror", "negated": true}]]'
    )
    assert film_filter.id == 27834887529278887


@given(st.text(max_size=100))
def test_any_text_is_read_and_completed_without_failing(typed):
    assert all(word.strip() for word in parse(typed).left_out)
    assert all(text.strip() for text in completions(typed, CATALOG, 2026))


def test_a_negation_is_completed():
    assert "comedy, no horror" in completions("comedy, no hor", CATALOG, 2026)


@pytest.mark.parametrize("typed", ["not like Alien", "nothing like Heat", "I didn't like Inception"])
def test_a_film_that_they_rule_out_is_never_the_one_to_be_like(typed):
    assert not parse(typed).film_filter.asks_for(Aspect.LIKE)


@pytest.mark.parametrize(
    "typed",
    ["documentary on amazon rainforest", "documentary on prime ministers", "we own the night", "I can play in the car"],
)
def test_ordinary_words_are_no_place(typed):
    assert parse(typed).film_filter.places == []
