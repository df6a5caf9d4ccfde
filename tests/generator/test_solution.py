from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import splitgain
from generator.engine.precision import decimal
from generator.engine.terms import term
from tests.by_hand import half_up


@given(st.fractions(-3, 3, max_denominator=4000), st.integers(2, 8))
def test_decimals_round_half_up_from_fractions_and_floats(value, places):
    assert Fraction(decimal(value, places)) == half_up(value, places)
    assert decimal(float(value), places) == decimal(value, places)


def test_working_keeps_weights_unreduced_and_terms_in_order():
    assert "4/12 × 1/2 + 8/12 × 15/32 = 23/48 = 0.4792" in str(splitgain.solve("(2,2) (3,5)"))


def test_brackets_appear_only_where_needed():
    a, b, c = term(1), term(2), term(-3)
    assert [str(t) for t in (a - (b + a), (a + b) / b, a * c, (a / b) ** 2, a - b - a)] == [
        "1 - (2 + 1)",
        "(1 + 2)/2",
        "1 × (-3)",
        "(1/2)²",
        "1 - 2 - 1",
    ]


@pytest.mark.parametrize(
    ("splits", "criterion", "step", "entry"),
    [
        (["(2,1,1)"], "entropy", "parent", {"exact": "3/2", "decimal": "1.5000"}),
        (["(1,2) (2,4)"], "entropy", "A.gain", {"exact": "0", "decimal": "0.0000"}),
        (["(2,0) (0,5)"], "gain-ratio", "A.ratio", {"exact": "1", "decimal": "1.0000"}),
        (["(2,2) (1,3)"], "gini", "A.gain", {"exact": "1/32", "decimal": "0.0313"}),
        (["(0.74, 0.26)"], "gini", "parent", {"exact": "481/1250", "decimal": "0.3848"}),
        # Equal by a law of logarithms, though not term by term.
        (["(1,2) (2,4) (3,0)", "(3,6) (3,0)"], "entropy", "best", {"choice": ["A", "B"]}),
        # Too close for floats to tell.
        (
            ["(500000001,499999999) (499999999,500000001)", "(1,1) (999999999,999999999)"],
            "gini",
            "best",
            {"choice": ["A"]},
        ),
    ],
)
def test_exact_values(splits, criterion, step, entry):
    assert splitgain.solve(splits, criterion=criterion).to_dict()["steps"][step] == entry
