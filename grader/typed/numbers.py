"""Finds the one number in an answer, or says why there isn't one."""

import math
import re
from fractions import Fraction
from functools import lru_cache
from itertools import combinations

from msgspec import Struct, structs

from generator.engine.precision import DUST, Precision, rounded, same
from grader.typed.readings import Figure, Unreadable
from grader.typed.spelling import CALL, respelt

_DECIMAL = re.compile(r"(-?\d{0,15})\.?(\d{0,20})(?<=\d)", re.ASCII)
_FRACTION = re.compile(r"(-?\d{1,15}) ?/ ?([1-9]\d{0,15})", re.ASCII)
_LONE_DECIMAL = re.compile(r"[-+]? ?(\d*[.,])?\d+([eE][-+]?\d+)? ?%?")
_LONE_FRACTION = re.compile(r"[-+]? ?(?:(\d+) ?/ ?(\d+)|# ?\((\d+)\) ?\((\d+)\))")
_MIXED = re.compile(r"(?<![\d.,/^])(?<![/^] )(\d+) (\d+) ?/ ?(\d+)(?![\d.,])")
_THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(,\d{3})+(?![\d,])(\.\d+)?")
_DATE = re.compile(r"\b\d{4}-\d\d-\d\d\b|^\d\d?([/.])\d\d?\1\d{2}(\d{2})?$")

_WORD = r"[^\W\d][\w.']*(?:-[^\W\d][\w.']*)*"
_BEFORE = re.compile(rf"(?:\(?{_WORD}(?:\([^\W\d]\w*\))?\)?,? )+")
_AFTER = re.compile(rf"(?:(?<=\d)(?:bits?|nats?)|(?:,? \(?{_WORD}\)?)+)$")
_LINKS = re.compile(r"=+|\b(?:is|equals|was)\b|(?<=[^\W\d]):|(?<=[^\d.,]\d):|(?<=\)):", re.I)
_NAMED_BY_CALL = re.compile(r"^[^\W\d]\w* ?\([^()]*\) ?=(?=.*\d)")  # Gain(Age<30) = ...
_SIDE_BY_SIDE = re.compile(r"(?:\(([^()]+)\) ?|(.+?)(?:[,;] |,? or ))(.+)")
_MOST_WORDS = 10
_HEDGES = re.compile(
    r"[<>≤≥≠±∓]|\+/?-|!=|n't\b|\b(?:or|not|no|never|either|neither|between|than|least|most|above"
    r"|below|over|under|up to|except|vs|unless|nicht|oder|ou|pas)\b",
    re.I,
)
# Words that would change the value if they were only skipped.
_OPERATIVE = re.compile(
    r"\b(?:half|halved|twice|doubled?|squared?|cubed|sqrt|root|times|plus|minus|negative|divided"
    r"|inverse|reciprocal|exp|pi|π|e|x|k|lg|sin|cos|abs|out|per|less|more|one|two|three|four|five"
    r"|six|seven|eight|nine|ten|zero|thirds?|quarters?|tenths?|hundred\w*|thousand\w*|million"
    r"|recurring|repeating|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\b",
    re.I,
)


class Conventions(Struct, frozen=True):
    """What the question settles about how a number is meant."""

    log: str = "2"  # the base of a bare "log"
    agree: float = Precision().slack  # how near the links of a chain must be
    large: bool = False  # the answer could be in the thousands


PLAINLY = Conventions()


@lru_cache(maxsize=10_000)
def read_number(text: str, how: Conventions = PLAINLY) -> Figure:
    """Read visible text."""
    # Nearly every answer is one of these two, which need no grammar.
    if found := _DECIMAL.fullmatch(text):
        whole, places = found.groups()
        if not places or "." in text:
            value = Fraction(int(whole + places), 10 ** len(places))
            return Figure(value, lowest=value.denominator == 1)
    if found := _FRACTION.fullmatch(text):
        top, bottom = map(int, found.groups())
        exact = found[2].rstrip("0") != "1"
        return Figure(Fraction(top, bottom), "fraction", exact, math.gcd(top, bottom) == 1)

    text = _NAMED_BY_CALL.sub("", respelt(text))
    if twice := _twice(text, how):
        return twice
    if _HEDGES.search(text):
        raise Unreadable("It hedges, or gives a range. Give one value.")
    if _DATE.search(text):
        raise Unreadable("It looks like a date.")
    links = [link.strip(" ,") if link.strip()[:1] != "," else link.strip() for link in _split(text)]
    links = [link for link in links if re.search(r"\d", link)]
    if not links:
        raise Unreadable("It holds no number.")
    values = [link for link in links[:-1] if not _is_label(link)] + links[-1:]
    return _one([each for link in values for each in _figures(link, how)], how)


def _twice(text: str, how: Conventions) -> Figure | None:
    """A fraction and its own decimal, side by side, are one value and no hedge."""
    if found := _SIDE_BY_SIDE.fullmatch(text):
        parts = [part for part in found.groups() if part]
        if set(map(_shape, parts)) == {"fraction", "decimal"}:
            pair = [_figure(part, how) for part in parts]
            return _one(pair, how) if _agree(pair[0], pair[1], how) else None
    return None


def _split(text: str) -> list[str]:
    # The colon that closes a function's name is no label's colon.
    guarded = re.sub(rf"({CALL}\w*):", "\\1\0", text)
    return [link.replace("\0", ":") for link in _LINKS.split(guarded)]


def _is_label(link: str) -> bool:
    """Words or symbols with no value in them: "child 1", "Gini(3,1)", "1 - p^2 - q^2"."""
    bare = re.sub(rf"{CALL}\w*:|\(\d+(?:, ?\d+)+\)|(?<=\d)e(?=[-+]?\d)", "", link)
    return bool(re.search(r"[^\W\d]", bare)) and not re.search(
        r"(?<![^\W\d])[.,]\d|\d ?/ ?\d", bare
    )


def _figures(link: str, how: Conventions) -> list[Figure]:
    """One link of a chain: a value, or a value and the same again in brackets."""
    link = _without_words(link)
    if re.fullmatch(r"\d*[.,]\d*\(\d+\)", link):
        raise Unreadable("The brackets could mean a product or a repeating digit.")
    if again := re.fullmatch(r"(.*[\d)%])( ?)\(([^()]*)\)", link):
        head, space, tail = again[1], again[2], again[3].strip()
        if _shape(tail) != "working" and not re.search(rf"{CALL}\w*:$|#\s*\([^()]*\)$", head):
            if space and _shape(head) != "working":
                return [_figure(head, how), _figure(tail, how)]
            try:
                pair = [_figure(head, how), _figure(tail, how)]
            except Unreadable:
                pair = []
            # (0.4)(0.4) is a product, though its factors agree.
            if (
                pair
                and pair[0].shape != pair[1].shape
                and head[-1] != ")"
                and _agree(pair[0], pair[1], how)
            ):
                return pair
    return [_figure(link, how)]


def _without_words(link: str) -> str:
    before = _BEFORE.match(link)
    rest = link[before.end() :] if before else link
    after = _AFTER.search(rest)
    words = f"{before[0] if before else ''} {after[0] if after else ''}"
    if len(words.split()) > _MOST_WORDS:
        raise Unreadable("It has too many words around the value.")
    if operative := _OPERATIVE.search(words):
        raise Unreadable(f"The word “{operative[0]}” may change the value. Give the number itself.")
    if before and rest.startswith("- "):
        raise Unreadable("The dash could be a minus sign or not.")
    return rest[: after.start()] if after else rest


def _shape(text: str) -> str:
    if _LONE_DECIMAL.fullmatch(text):
        return "decimal"
    return "fraction" if _LONE_FRACTION.fullmatch(text) or _MIXED.fullmatch(text) else "working"


def _figure(text: str, how: Conventions) -> Figure:
    from grader.typed.working import evaluate

    if how.large and (grouped := _THOUSANDS.search(text)):
        if not grouped[2] and grouped[0].count(",") == 1:
            raise Unreadable("The comma could mark thousands or decimals.")
        text = _THOUSANDS.sub(lambda number: number[0].replace(",", ""), text)
    while text[:1] == "(" and text[-1:] == ")" and _shape(text[1:-1].strip()) != "working":
        text = text[1:-1].strip()
    value, exact, parts = evaluate(_MIXED.sub(_unmixed, text), how.log)
    if _shape(text) == "decimal":
        return Figure(value, lowest=text.lstrip("+-").isdigit())
    if _shape(text) == "working":
        return Figure(value, "working", exact, parts=parts)
    *_, top, bottom = map(int, re.findall(r"\d+", text))
    return Figure(value, "fraction", exact, math.gcd(top, bottom) == 1)


def _unmixed(mixed: re.Match[str]) -> str:
    whole, top, bottom = mixed.groups()
    return f"({whole}+{top}/{bottom})" if int(top) < int(bottom) else mixed[0]


def _agree(a: Figure, b: Figure, how: Conventions) -> bool:
    if a.exact and b.exact:
        return a.value == b.value
    return abs(float(a.value - b.value)) <= how.agree + DUST or _rounds_to(a, b) or _rounds_to(b, a)


def _rounds_to(fine: Figure, rough: Figure) -> bool:
    if rough.exact or rough.places is None:
        return False
    places = max(2, rough.places)
    return any(same(rounded(fine.value, places, cut=cut), rough.value) for cut in (False, True))


def _one(figures: list[Figure], how: Conventions) -> Figure:
    """The value of a chain: its most exact link, provided that all agree."""
    if not all(_agree(a, b, how) for a, b in combinations(figures, 2)):
        raise Unreadable("It gives values that disagree with each other.")
    finest = max(
        reversed(figures),
        key=lambda f: (f.exact, f.lowest, math.inf if f.places is None else f.places),
    )
    last = figures[-1]
    if len(figures) > 1 and any(figure.shape == "working" for figure in figures):
        parts = tuple(part for figure in figures for part in figure.parts)
        finest = structs.replace(finest, shape="working", parts=parts)
    if finest.exact or finest.value == last.value:
        return finest
    return structs.replace(finest, restated=last.value)
