"""Brings the many spellings of mathematics (Unicode, LaTeX, words) to one."""

import re
import unicodedata

from generator.engine.functions import FUNCTIONS
from grader.typed.readings import Unreadable

# A call becomes @name: and a fraction #, so that any other letter belongs to a word.
CALL, FRAC = "@", "#"

_RAISED, _LOWERED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "₀₁₂₃₄₅₆₇₈₉"
_SIGNS = str.maketrans(
    {
        **dict.fromkeys("−–—‐‑‒―﹣➖", "-"),
        **dict.fromkeys("×⋅∙•∗✕✖", "*"),
        **dict.fromkeys("÷⁄∕➗", "/"),
        **dict.fromkeys("≈≃≅∼~≒≐→⇒", "="),
        **dict.fromkeys("٫。", "."),
        **dict.fromkeys("[{", "("),
        **dict.fromkeys("]}", ")"),
        **dict.fromkeys('"“”„`$', " "),
        **dict.fromkeys("‘’", "'"),
        "٪": "%",
        "∆": "Δ",
    }
)


def _rules(*pairs: tuple[str, str]) -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(pattern, re.IGNORECASE), new) for pattern, new in pairs]


# Before NFKC, which would turn 0.4² into 0.42 and 1½ into 11/2.
_SCRIPTS = _rules(
    (rf"([{_RAISED}]+)[⁄/]([{_LOWERED}]+)", r" \1/\2"),
    (rf"(?<![{_RAISED}])([{_RAISED}]+)(?![{_RAISED}]|/[{_LOWERED}])", r"^(\1)"),
    (rf"log([{_LOWERED}]+)", r"log_\1 "),
    (r"([¼-¾⅐-⅞])", r" \1"),
)
_LATEX = _rules(
    (r"\\(?:left|right|displaystyle|bigg?[lr]?)(?![a-z])|\\[()\[\]!]", ""),
    (r"\\(?:[,;: ]|q?quad)", " "),
    (r"\{,\}", ","),
    (r"\\(?:text|textbf|mathrm|mathbf|operatorname)\s*\{([^{}]*)\}", r" \1 "),
    (r"\\boxed", ""),
    (r"\\[dt]?frac\s*(\d)\s*(\d)", r"\\frac{\1}{\2}"),
    (r"(?<![\d.,/^_}])(\d+)\s*\\[dt]?frac\{(\d+)\}\{(\d+)\}\s*$", r"\1 \2/\3"),
    (r"\\[dt]?frac", FRAC),
    (r"\\(?:cdot|times)(?!s)", "*"),
    (r"\\div", "/"),
    (r"\\(?:approx|simeq|sim)", "="),
    (r"\\[lc]?dots", "..."),
    (r"\\sqrt\s*\[", "root ["),  # no square root
    (rf"\\(%|Delta|{'|'.join(each.name for each in FUNCTIONS.values())})", r"\1"),
)
_NUMBER = r"(?:\d*[.,])?\d+"
_SPELT = "|".join(each.spelling for each in FUNCTIONS.values())
_PLAIN = _rules(
    (r"^\s*0·(\d+)\s*$", r"0.\1"),
    (r"·", "*"),
    (r"^\s*\*\*(.*)\*\*\s*$", r"\1"),
    (r"\*\*", "^"),
    (r"[-=]+>", "="),
    (r"\(\s*(?:=|approx\.?|about|i\.e\.)([^()]*)\)\s*$", r"=\1"),
    (r"(?<=[\d)%]),? (?:approx\.?|approximately|about|i\.e\.,?) (?=[-\d.,])", "="),
    (r"\s*\bper ?cent\b", "%"),
    (r"\b(?:negative|minus)\s+(?=[\d.,])", "-"),
    (rf"(?<=[\d)])\s*x\s*(?=[\d.(#]|log|{_SPELT})", "*"),
    (r"(?<![a-z])log\s*\(([^(),]*(?:\.[^(),]*,|/[^(),]*,|, ))\s*(2|10)\)", r"log\2(\1)"),
    (r",\s*\)", ")"),
    *((rf"(?<![a-z{CALL}])(?:{f.spelling})", f"{CALL}{name}:") for name, f in FUNCTIONS.items()),
    (rf"(?<![a-z{CALL}])log(?![a-z_1-9])", f"{CALL}log:"),
    # People mean log(3/4) by log 3/4, but √3/2 is half of a root.
    (rf"({CALL}(?:log\d*|ln):)\s*({_NUMBER}/\d+)", r"\1(\2)"),
    (rf"({CALL}\w+:)\s*(-?{_NUMBER})", r"\1(\2)"),
    (
        r"[(,]?\s*(?:(?:rounded )?to )?(?<![\d.,/])(?:\d+|two|three|four|five|six) ?"
        r"(?:d\.?p\b\.?|s\.?f\b\.?|(?:decimal )?places|decimals)\)?",
        "",
    ),
    (r"(?<=\d)\.{2,}", ""),
    (r"^[\s']+|[\s'.!?;]+$", ""),
)
_REPEATING = re.compile(r"(\d*)[.,](\d*?)(?:\\(?:overline|bar)\{(\d+)\}|((?:\d[\u0304\u0305])+))")


def visible(text: str) -> str:
    """The text without the invisible characters that copying and pasting brings along."""
    if not text.isascii():
        text = "".join(c for c in text if unicodedata.category(c) != "Cf" and c != "\ufe0f")
    return " ".join(text.split())


def respelt(text: str) -> str:
    if CALL in text or FRAC in text:
        raise Unreadable("It is not a number.")
    for pattern, new in _SCRIPTS:
        text = pattern.sub(new, text)
    text = unicodedata.normalize("NFKC", text)
    text = "".join(str(unicodedata.decimal(c, c)) for c in text)
    text = _REPEATING.sub(_as_fraction, text)
    for pattern, new in _LATEX:
        text = pattern.sub(new, text)
    text = text.translate(_SIGNS)
    for pattern, new in _PLAIN:
        text = pattern.sub(new, text)
    return text


def _as_fraction(repeating: re.Match[str]) -> str:
    whole, head = repeating[1] or "0", repeating[2]
    cycle = re.sub(r"\D", "", repeating[3] or repeating[4])
    top = int(whole + head + cycle) - int(whole + head)
    return f"({top}/{'9' * len(cycle)}{'0' * len(head)})"
