"""Finds the options that an answer names."""

import re
import unicodedata
from functools import lru_cache

from generator.answers import Members, Names
from generator.wording import listed
from grader.typed.readings import Unreadable

# "It's a tie", with nobody named.
TIE: Names = frozenset({"tie"})

_TIE_WORDS = {"tie", "tied", "ties", "both", "equal", "equally", "same", "draw"}
# A reason isn't the answer, and may name the other options.
_REASON = re.compile(r"\b(?:because|since)\b.*")
_ARTICLE = re.compile(r"\b(is|it's|its|has|gives|with) a (?=[a-z]{3})|\ba (?=tie\b|draw\b)")
_NUMBER = re.compile(r"\d*[.,]\d+|\d+/\d+")
_FILLER = set(
    """
    and answer are attribute best better bigger biggest by candidate candidates choice choose
    class column final gain gains gives good greater greatest has have higher highest i information
    is it it's its larger largest leaf line lower lowest my node on option pick picture predict
    prefer ratio region s select should split splits step subtree the they think tree use we winner
    wins with would between text gini impurity entropy
    """.split()  # noqa: SIM905
)


def _folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("’", "'").split())


@lru_cache(maxsize=10_000)
def read_names(text: str, answer: Members) -> Names:
    known = {_folded(name): option for name, option in answer.aliases}
    known |= {_folded(option): option for option in answer.options}
    text = _folded(text)
    if text in known:
        return frozenset({known[text]})

    text = _ARTICLE.sub(r"\1 ", _REASON.sub("", text))
    if not any(map(_NUMBER.search, known)):
        text = _NUMBER.sub(" ", text) if not text.replace(",", "").isdigit() else text
    longest_first = "|".join(map(re.escape, sorted(known, key=len, reverse=True)))
    name = re.compile(rf"(?<![\w'])(?:{longest_first})(?![\w'])")
    named = frozenset(known[found] for found in name.findall(text))
    rest = name.sub(" ", text)
    words = set(re.findall(r"[\w']+", rest)) - {"'"}
    tied = bool(words & _TIE_WORDS)
    if not tied and (words & {"or", "either"} or re.search("[/|]", rest)):
        raise Unreadable("It hedges between options. Give one.")
    options = listed(answer.options, "or") if len(answer.options) < 9 else "the options"
    strange = words - _FILLER - _TIE_WORDS - {"or", "either"} or re.search("[<>≠¬]|!=", rest)
    # "A is best, B has lower gain" names two and means one.
    unjoined = len(named) > 1 and not tied and words - {"and", "split", "splits", "are", "best"}
    if strange or unjoined or not (named or tied) or (tied and len(named) == 1):
        raise Unreadable(f"It doesn't clearly name one of {options}.")
    return named or TIE
