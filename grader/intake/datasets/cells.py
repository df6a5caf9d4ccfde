"""Whether a column's cells are numbers or categories, and what they say."""

import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from unicodedata import normalize

from generator.errors import InputError
from generator.trees.records import Column

# A column's cells, by the number of each one's row in the file.
type Cells = Mapping[int, str]

_AMOUNT = re.compile(
    r"(?P<sign>[-+]?)(?P<money>[$£€¥₹]? ?)(?P<inner>-?)"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]{0,30}\d)?\.?)(?P<power>[eE][-+]?\d\d?)?"
    r" ?(?P<scale>[kKM]?) ?(?P<unit>[$£€%]|°[CF]?|[mck]?m|[mk]?g|lbs?|h|hrs?|min|yrs?|years?)?",
    re.ASCII,
)
_SCALES = {"": 0, "k": 3, "K": 3, "M": 6}
# By decimal sign: whole digits, plain or in groups, and then any decimals.
_WRITTEN = {
    sign: re.compile(
        rf"(\d*|[1-9]\d{{0,2}}(?:[{groups}]\d{{2,3}})*[{groups}]\d{{3}})(?:[{sign}](\d*))?"
    )
    for sign, groups in ((".", ",' "), (",", ".' "))
}
_BAND = re.compile(
    r"[\d.]+[kK]? ?\+|[<>≤≥]=? ?[\d.]+[kK]?|[\d.]+[kK]? ?(-|–|\.\.\.|…) ?[\d.]+[kK]?"
)
_MISSING = {"?", "na", "n/a", "#n/a", "<na>", "nan", "null"}
_MEND = "Mend it, remove the row, or leave the column out with `ignore`."


def _value(amount: re.Match[str], sign: str) -> Decimal | None:
    if not (written := _WRITTEN[sign].fullmatch(amount["digits"])):
        return None
    whole = re.sub(r"\D", "", written[1])
    value = Decimal(f"{whole or 0}.{written[2] or 0}{amount['power'] or ''}")
    value = value.scaleb(_SCALES[amount["scale"]])
    return -value if "-" in amount["sign"] + amount["inner"] else value


def _amount(text: str) -> re.Match[str] | None:
    amount = _AMOUNT.fullmatch(normalize("NFKC", text).replace("−", "-").replace("’", "'"))
    fits = amount and any(pattern.fullmatch(amount["digits"]) for pattern in _WRITTEN.values())
    return amount if fits else None


def is_number(text: str) -> bool:
    return bool(_amount(text))


def are_numbers(cells: Sequence[str]) -> bool:
    """A stray word or a gap among numbers is an error. A band, such as 3+, makes categories."""
    distinct = set(cells)
    numbers = {text for text in distinct if is_number(text)}
    given = [text for text in cells if text.casefold() not in {"", *_MISSING}]
    enough = bool(numbers) and sum(text in numbers for text in given) >= 0.75 * len(given)
    return enough and not any(map(_BAND.fullmatch, distinct - numbers))


def has_decimal_comma(text: str) -> bool:
    amount = _amount(text) if "," in text else None
    return amount is not None and _value(amount, ".") is None


def refuse_gaps(name: str, cells: Cells, *, kept: bool) -> None:
    """In a column that is `kept`, NA is what it says, such as North America."""
    for number, text in cells.items():
        if not text:
            raise InputError(f"Row {number} has no value for {name}. {_MEND}")
        if text.casefold() in _MISSING and not kept:
            raise InputError(
                f"Row {number} has no value for {name}: {text} marks a missing one. {_MEND} If "
                f"{text} is a real value, use `keep`."
            )


def numbers(name: str, cells: Cells, *, commas: bool) -> Column:
    """`commas` says that the table has decimal commas elsewhere."""
    amounts: dict[str, re.Match[str]] = {}
    for number, text in cells.items():
        if not (amount := amounts.get(text) or _amount(text)):
            raise InputError(
                f"Row {number} has {text!r} among the numbers of {name}. {_MEND} If its values "
                "are categories, use `categorical`."
            )
        amounts[text] = amount
    if len(units := sorted({each["unit"] for each in amounts.values() if each["unit"]})) > 1:
        raise InputError(f"{name} mixes the units {units[0]} and {units[1]}. Retype it in one.")
    by_point, by_comma = ({t: _value(a, sign) for t, a in amounts.items()} for sign in ".,")
    either = [t for t in amounts if None is not by_point[t] != by_comma[t] is not None]
    points_fit, commas_fit = (None not in values.values() for values in (by_point, by_comma))
    if either and points_fit == commas_fit and _is_doubtful(either, amounts, commas):
        raise InputError(
            f"In {name}, {either[0]} could be thousands or a decimal. Retype it with no separator "
            "or with a fourth place, or leave the column out with `ignore`."
        )
    first, second = (by_comma, by_point) if commas_fit and not points_fit else (by_point, by_comma)
    values = {text: first[text] or second[text] or Decimal(0) for text in amounts}
    return Column(name, tuple(f"{values[text].normalize():f}" for text in cells.values()))


def _is_doubtful(either: Sequence[str], amounts: Mapping[str, re.Match[str]], commas: bool) -> bool:
    """Whether to doubt that 1,200 is thousands and 1.200 a decimal."""
    if any("," in text for text in either):
        return not all(amounts[text]["money"].strip() in tuple("$£¥₹") for text in either)
    # Beside 950, three places are thousands more likely than not. Beside 2, only 1.200 is odd.
    wholes = [each["digits"] for each in amounts.values() if each["digits"].isdigit()]
    padded = any(amounts[text]["digits"].endswith("0") for text in either)
    return commas or any(int(whole) >= (1 if padded else 100) for whole in wholes)


def categories(name: str, cells: Cells) -> Column:
    """“Yes” and “yes.” are one value, as are 1 and 1.0. It is spelt as it first appears."""
    spellings: dict[object, str] = {}
    spelt = {}
    for text in dict.fromkeys(cells.values()):
        number = re.fullmatch(r"[-+]?\d+([.,]0+|\.\d+)?", text, re.ASCII)
        same = Decimal(text.replace(",", ".")) if number else _bare(text)
        spelt[text] = spellings.setdefault(same, text)
    return Column(name, tuple(spelt[text] for text in cells.values()), tuple(spellings.values()))


def _bare(text: str) -> str:
    """Without case, emphasis or a full stop. Signs such as +, * and ... stay as they are."""
    text = normalize("NFKC", text).casefold().replace("’", "'")
    return re.sub(r"^\*\*(.+)\*\*$|^(.*\w)\.$", r"\1\2", text)


def ungrouped(cells: Cells) -> Cells:
    grouped = re.compile(r"[1-9]\d{0,2}([.,]\d{3})+")
    return {n: re.sub("[.,]", "", t) if grouped.fullmatch(t) else t for n, t in cells.items()}
