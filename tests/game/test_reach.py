import re
from fractions import Fraction
from itertools import permutations

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from setsight.game.reach import find_expression


def brute_force(numbers):
    """Every value, by replacing two numbers with their result until one is left."""
    states = {tuple(sorted(map(Fraction, numbers)))}
    for _ in numbers[1:]:
        states = {
            tuple(sorted([value, *rest]))
            for state in states
            for a, b, *rest in set(permutations(state))
            for value in [a + b, a - b, a * b, *([a / b] if b else [])]
        }
    return {value for (value,) in states}


def evaluate(expression):
    try:
        return eval(re.sub(r"\d+", r"Fraction(\g<0>)", expression))
    except ZeroDivisionError:
        return None


def check(expression, target, numbers):
    assert re.fullmatch(r"\(*\d+\)*( [-+*/] \(*\d+\)*)*", expression)
    assert evaluate(expression) == target
    assert sorted(map(int, re.findall(r"\d+", expression))) == sorted(numbers)
    for start in (match.start() for match in re.finditer(r"\(", expression)):
        end = next(
            end
            for end in range(start, len(expression))
            if expression.count("(", start, end + 1) == expression.count(")", start, end + 1)
        )
        assert evaluate(expression[:start] + expression[start + 1 : end] + expression[end + 1 :]) != target


@pytest.mark.slow
@settings(deadline=None, max_examples=40)
@given(st.lists(st.integers(0, 13), min_size=1, max_size=4))
@example([0, 0, 0, 5])
@example([3, 3, 8, 8])
@example([0, 0, 1, 2, 7])
@example([1, 1, 3, 3, 8])
def test_the_search_agrees_with_brute_force(numbers):
    reachable = brute_force(numbers)
    for target in range(-30, 61):
        expression = find_expression(target, numbers)
        assert (expression is not None) == (target in reachable)
        if expression:
            check(expression, target, numbers)


@pytest.mark.slow
@settings(deadline=None, max_examples=40)
@given(st.lists(st.integers(0, 13), min_size=5, max_size=7), st.data())
def test_a_target_made_from_a_large_hand_is_reached(numbers, data):
    values = list(numbers)
    while len(values) > 1:
        a, b, *rest = data.draw(st.permutations(values))
        values = [data.draw(st.sampled_from([a + b, a - b, a * b])), *rest]
    check(find_expression(values[0], numbers), values[0], numbers)


@pytest.mark.parametrize(("target", "numbers"), [(10**17 + 2, [10**17, 1]), (24, [1] * 7), (-24, [4, 6]), (1, [0, 0])])
def test_there_is_no_rounding_no_leading_minus_and_no_division_by_zero(target, numbers):
    assert find_expression(target, numbers) is None
