from contextlib import suppress
from fractions import Fraction
from random import Random

import pytest

import splitgain
from generator.engine.answers import Choice, Quantity
from grader.typed.reader import read
from grader.typed.readings import Unreadable

A_GAIN, AN_RSS = Quantity(0, 0.5), Quantity(0, 10**6)


@pytest.mark.parametrize(
    ("value", "texts"),
    [
        (
            "49/300",
            r"49/300 (0.1633)|0.1633 (49/300)|49/300 (≈0.1633)|49/300 ≈ 0.16|0.16\overline{3}",
        ),
        (
            "49/300",
            r"\dfrac{12}{25}-\frac{19}{60}|\boxed{\frac{49}{300}}|Answer: 49/300.|'49/300|⁴⁹⁄₃₀₀",
        ),
        (
            "19/60",
            "4/10 x 3/8 + 6/10 x 5/18 = 19/60|4/10(3/8) + 6/10(5/18)|(4/10)(3/8)+(6/10)(5/18)",
        ),
        (
            "0.1633",
            "Q1.A.gain: 0.1633|the gain is about 0.1633|0.1633 (4 dp)|ΔG = 0.1633|0.1633...|٠٫١٦٣٣",
        ),
        (
            "0.1633",
            "1.633×10⁻¹|0,48-0,3167|0·1633|16.33 percent|\u200b0.16\u200b33\ufeff|0.1633 (16.33%)",
        ),
        ("3/8", "child 1: 0.375|child 1 is 3/8|Gini(3,1) = 0.375|1 - p^2 - q^2 = 0.375|⅜"),
        ("49/300", "49/300, 0.1633|49/300 or 0.1633|49/300 approx 0.1633|(49/300) 0.1633"),
        ("0.971", "H(0.4,0.6)=0.971|Gain(Age<30) = 0.971|0.971 (to three decimal places)"),
        ("3/2", r"1½|1\frac{1}{2}|1,5|1.5 bits"),
        ("0.16", "(0.4)(0.4)|0.4(0.4)|0.4**2"),
        ("0", "-1*log2(1)-0*log2(0)"),
        ("-1", r"log₂ 0.5|\log_{2}\left(\frac{1}{2}\right)|log(0.5, 2)|log(1/2)|negative 1"),
    ],
)
def test_ways_to_type_a_value(value, texts):
    assert {text: read(text, A_GAIN).value for text in texts.split("|")} == dict.fromkeys(
        texts.split("|"), Fraction(value)
    )


@pytest.mark.parametrize(
    "text",
    [
        *[
            "not 0.16",
            "0.16 ± 0.01",
            "< 0.2",
            "0.16 and 0.15",
            "0.16; 0.15",
            "49/300 (0.25)",
            "0.16(3)",
        ],
        *[
            "half of 0.3",
            "sqrt(-0.16)",
            "\\sqrt[3]{8}",
            "exp(1000)",
            "gain - 0.16",
            "gain is 0.25 = 0.1633",
            "8-Jan",
            "2027-01-08",
        ],
        *[
            "3:5",
            "1e999999",
            "2^2^2^2^2^2",
            "log2(-1)",
            "(" * 50 + "1" + ")" * 50,
            "1" * 500,
            "#DIV/0!",
        ],
        *[
            "log20.4",
            "49/300 or 0.1536",
            "0.16 or 0.1633",
            "__import__('os')",
            "((9^99)^99)^99",
            "0.1^99^99",
        ],
    ],
)
def test_what_is_not_one_number_is_unreadable_with_a_reason(text):
    with pytest.raises(Unreadable, match=r"\w+ \w+"):
        read(text, A_GAIN)


def test_a_comma_is_refused_only_where_it_could_mark_thousands():
    assert read("1,234", A_GAIN).value == Fraction("1.234")
    assert read("1,234.5", AN_RSS).value == Fraction("1234.5")
    with pytest.raises(Unreadable, match="thousands"):
        read("1,234", AN_RSS)


PIECES = [
    *"0123456789.,/+-*^()[]{}%= e",
    *[
        r"\frac",
        r"\log_2",
        "log",
        "ln",
        "²",
        "⁻",
        "½",
        "₂",
        "≈",
        "9^9",
        "1e99",
        "or",
        "gain",
        "A",
        "tie",
    ],
    *[
        "\u0305",
        "\u202e",
        "\x00",
        "\ud800",
        "٣",
        "①",
        "〇",
        "#",
        "@",
        ":",
        "$",
        "\\",
        "'",
        "\n",
        "x",
        "49/300",
    ],
]


def test_a_seeded_fuzz_gets_a_verdict_and_no_crash():
    rng, seen = Random(1), set()
    for _ in range(8000):
        text = "".join(rng.choices(PIECES, k=rng.choice((1, 2, 3, 5, 9, 30)))) * rng.choice(
            (1, 1, 1, 12)
        )
        seen.add(splitgain.check([[(3, 1), (1, 5)]], {"A.gain": text}).steps["A.gain"].verdict)
        with suppress(Unreadable):
            assert (read(text, Choice(("A", "B"))) or {"A"}) <= {"A", "B", "tie"}
    assert {"unreadable", "blank", "wrong", "correct"} <= seen
