"""How each format spells mathematics: a function for each operation, given its spelt parts."""

import re
from collections.abc import Callable
from html import escape

type Notation = dict[str, Callable[..., str]]

# What no page can show, and XML can't hold even when escaped.
CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def typst_string(text: str) -> str:
    """A string literal, inside which nothing is markup."""
    text = CONTROLS.sub("", text).replace("\\", "\\\\").replace('"', '\\"')
    return '"' + text.replace("\n", "\\n").replace("\t", " ") + '"'


def _tex_text(text: str) -> str:
    return "\\text{" + re.sub(r"[\\{}$&#^_%~<>]", " ", text) + "}"


# A notation marks where a line may break; the format decides whether it does.
TYPST_BREAK = "\n"


def _typst_fraction(top: str, bottom: str) -> str:
    if len(top) > 50 and bottom.isdigit():  # the mean of so many terms must be able to break
        return rf"\({top}\) slash {bottom}"
    return f"frac({top}, {bottom})".replace(TYPST_BREAK, " ")


TYPST: Notation = {
    "number": str,
    "word": typst_string,
    "+": "{}\n+ {}".format,
    "-": "{}\n- {}".format,
    "*": "{} × {}".format,
    "stacked": _typst_fraction,
    "^": "{}^{}".format,
    "neg": "-{}".format,
    # Around a long sum the brackets don't stretch, so that it can still break.
    "()": lambda inner: rf"\({inner}\)" if len(inner) > 40 else f"({inner})".replace("\n", " "),
    "call": lambda name, base, of: f"{name}_{base} {of}" if base else f"{name} {of}",
    "root": lambda of: f"sqrt({of})".replace(TYPST_BREAK, " "),
    "max": lambda *parts: f"max({', '.join(parts)})",
    "=": lambda *parts: "\n= ".join(parts),
    "<": "{}\n< {}".format,
    ">": "{}\n> {}".format,
    "tagged": "{} thick ({})".format,
}

_FRACTION = re.compile(r"frac\(([^,]*), ([^()]*)\)")
_UNSEEN = re.compile(r'thick |["_^\\]')


def typst_lines(spelt: str, letters: int) -> str:
    """Typst never wraps a displayed formula, so break it to a width, counted in letters."""
    if len(spelt) <= letters:
        return spelt
    lines, width = [""], 0.0
    for piece in spelt.split(TYPST_BREAK):
        seen = _FRACTION.sub(lambda parts: max(parts.groups(), key=len), piece)
        seen = _UNSEEN.sub("", seen)
        size = 1.05 * len(seen) + 1.5 * seen.count("×")
        if width and width + size > letters:
            lines.append("quad")
            width = 2
        lines[-1] += f" {piece}"
        width += size
    return " \\ & && ".join(lines)


TEX: Notation = {
    "number": str,
    "word": _tex_text,
    "+": "{} + {}".format,
    "-": "{} - {}".format,
    "neg": "-{}".format,
    "=": lambda *parts: " = ".join(parts),
    "*": r"{} \times {}".format,
    "stacked": r"\frac{{{}}}{{{}}}".format,
    "^": "{}^{{{}}}".format,
    "()": r"\left({}\right)".format,
    "call": lambda name, base, of: rf"\{name}_{{{base}}} {of}" if base else rf"\{name} {of}",
    "root": r"\sqrt{{{}}}".format,
    "max": lambda *parts: rf"\max\left({', '.join(parts)}\right)",
    "<": r"{} \lt {}".format,
    ">": r"{} \gt {}".format,
    "tagged": r"{}\;({})".format,
}

# Browsers don't wrap MathML, so a formula is cut into pieces wherever a line may break.
MATHML_BREAK = "<!---->"


def _grouped(inner: str) -> str:
    return f"<mrow>{inner.replace(MATHML_BREAK, '')}</mrow>"


def _bracketed(inner: str) -> str:
    if MATHML_BREAK in inner:  # a long sum: fixed brackets, so that it may still wrap
        return f'<mo stretchy="false">(</mo>{inner}<mo stretchy="false">)</mo>'
    return f"<mrow><mo>(</mo>{inner}<mo>)</mo></mrow>"


def _infix(sign: str) -> Callable[..., str]:
    joint = f'{MATHML_BREAK}<mo form="infix">{sign}</mo>'
    return lambda *parts: joint.join(parts)


MATHML: Notation = {
    "number": "<mn>{}</mn>".format,
    "word": lambda text: f"<mtext>{escape(text)}</mtext>",
    "+": _infix("+"),
    "-": _infix("−"),
    "*": "{}<mo>×</mo>{}".format,
    "stacked": lambda top, bottom: f"<mfrac>{_grouped(top)}{_grouped(bottom)}</mfrac>",
    "^": lambda base, power: f"<msup>{_grouped(base)}{power}</msup>",
    "neg": '<mo form="prefix">−</mo>{}'.format,
    "()": _bracketed,
    "call": lambda name, base, of: (
        (f"<msub><mi>{name}</mi><mn>{base}</mn></msub>" if base else f"<mi>{name}</mi>")
        + f'<mspace width=".17em"/>{of}'
    ),
    "root": lambda of: f"<msqrt>{_grouped(of)}</msqrt>",
    "max": lambda *parts: f"<mi>max</mi>{_bracketed('<mo>,</mo>'.join(parts))}",
    "=": _infix("="),
    "<": _infix("&lt;"),
    ">": _infix("&gt;"),
    "tagged": '{}<mspace width=".3em"/><mtext>(</mtext>{}<mtext>)</mtext>'.format,
}
