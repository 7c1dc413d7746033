"""Rewrites idioms, emoji and punctuation as the few words and signs that the grammar has."""

import re

_CROSS = "[🚫❌⛔👎🙅]"
_TICK = "[✅👍]"
_NOT_AN_ABBREVIATION = r"(?<!\b[a-z])(?<!\b[dmjs]r)(?<!\bmrs)(?<!\bst)(?<!\bvs)"
_TYPOGRAPHY = str.maketrans({"’": "'", "‘": "'", "“": " ", "”": " ", '"': " "})

_SAYING_NO = (
    r"(anything|everything|all) (but|bar)",
    r"(other|rather) than|(apart|aside) from|instead of|w/o(ut)?",
    r"(sick|tired|bored|scared|afraid|enough|fed up|done) (of|with)",
    r"(i'?m|we'?re|so) over(?! \d)",
    r"(nobody|no one) (wants|likes)",
    r"can'?t (stand|bear|handle|take)",
    r"too (much|many)|(light|low|easy) on",
    r"noo+|n0",
)
_SAYING_NO_AFTERWARDS = rf"no thanks\b|sucks?\b|(is|are) (boring|out)\b|{_CROSS}(?=\W*$|.*{_TICK}\W*$)"

_ELDERS = "parents|grandparents|in-?laws|grand(?:ma|pa|mother|father)|nan"
_COMPANIONS = (
    "(?:girl|boy)?friends?|wife|husband|partner|mates?|roommates?|flatmates?|m[ou]m|dad|sister|brother|son|daughter"
)
_ANIMAL = "dog|puppy|cat|horse|pet|animal"
_COMES_TO_HARM = r"(?:dies?|dying|(?:gets? |getting |is |are |being )?(?:hurt|killed|harmed))\b"
_ENDS_WELL = "; not tearjerker; not bleak; ideally feel-good;"
_SPARED = r"; ideally \1; no animal death;"

# In this order. `;` ends whatever a negation covers.
_REWRITES = (
    (r"\b(?:at|in|by) the end\b", ""),
    (rf"\b({_ANIMAL})s? (?:\w+ )?(?:\w+n'?t|not|never|cannot) (?:to )?{_COMES_TO_HARM}", _SPARED),
    (rf"\b({_ANIMAL})s? (?:lives|makes it|(?:is|are|stays?) (?:fine|ok|okay|safe|alive|unharmed))\b", _SPARED),
    (rf"\b({_ANIMAL})s? (?:(?:must|should|has to|have to|needs to|better) (?:live|survive)|survives?)\b", _SPARED),
    (rf"\bnothing (?:bad |sad )?happens to (?:the |any )?({_ANIMAL})s?\b", _SPARED),
    (r"\b(?:no|not a|without a) (?:sad|depressing|tragic|downer) endings?\b|\bhappy endings?\b", _ENDS_WELL),
    (r"\b(?:no|without) nudity\b", "; no sex scenes; no nudity;"),
    (r"\b(?:for )?when (?:i'?m|we'?re|you'?re) (?:drunk|high|tired|bored|sick|ill)\b|\bcan'?t sleep\b", ";"),
    (r"\b(?:low|minimal|little|mild|limited|barely any) (?=gore|blood|violence|sex\b)", "no "),
    (rf"\b(?:{_ANIMAL})s? (?:deaths?\b|{_COMES_TO_HARM})|\b(?:dead|dying) (?:{_ANIMAL})s?\b", "animal death"),
    (r"\b(?:something|anything|films?|movies?) (?:i|we|you)(?:'ve| have)? (?:have ?n'?t|never) (?:seen|watched)\b", ""),
    (r"\b(?:i|we|you|nobody|no one)(?:'ve| have| has|'s)?(?:n'?t| never)? heard of\b", "hidden gem"),
    (rf"\b(?:(?:with|for) the|(?:with |for )?(?:my|our)) (?:{_ELDERS})\b", "; no sex scenes; no gore;"),
    (rf"\b(?:with |for )?(?:my|our) (?:{_COMPANIONS})\b", ";"),
    (r"\bfor (?:(?:the )?(?:two|three|four) of us|(?:two|us|a couple)(?=\W*$|[,;]))", ";"),
    (r"\b(?:music|soundtrack) by\b", "by"),
    (r"\bre-?watch(?:es|ing)?\b", "rewatch"),
    (r"\bwhy not\b|\bnot sure\b", ""),
    (r"\bnothing but\b", "only"),
    (rf"\b({'|'.join(_SAYING_NO)})\b", "no"),
    (rf"\b([\w-]+)\b[ ,?]*(?:{_SAYING_NO_AFTERWARDS})", r"not \1;"),
    (r"\b(gore|violence|sex|\w+(?=-))[ -]free\b", r"not \1;"),
    (_CROSS, " no "),
    (r"(?<![^\s,(])[-–!](?=[a-z])|\b(non|no)-", "not "),
    (r",(?=[^,]*\b(fine|ok|okay)\W*$)", ";"),
    (rf"{_NOT_AN_ABBREVIATION}[.!?]+(?!\S)|\.{{3,}}|(?<=[a-z])(—|\.\.)|…|\)|{_TICK}", ";"),
    (r"\(", " "),
    (r"\b(i|we|they|all|both|kids|really|would|\w+'d) love\b", r"\1 like"),
    (r"\bw/ ?(?=[a-z])", "with "),
    (r"-(esque|ish|style)\b", ""),
    (r"\bk-?(?=drama|horror|thriller|movie|film)", "korean "),
    (r"\bj-?(?=drama|horror|thriller|movie|film)", "japanese "),
    (r"(?<=[a-z]{2})([/+])(?=[a-z])|(?<=\ds)(/)(?=\d)", r" \1\2 "),
)


def rewrite(typed: str) -> str:
    text = typed.lower().translate(_TYPOGRAPHY)
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text)
    return text
