"""Values as Python's numbers."""

import pickle
from fractions import Fraction

import pytest
from bouton import Game, InputError, Value


def test_arithmetic_mixes_with_numbers():
    switch, up = Value("{3|1}"), Value("^")
    assert switch + switch == 4
    assert 2 - switch == switch - 2 == Value("+-1")
    assert sum([up, up, -up]) == 1 * up
    assert Value("1/4") + Fraction(1, 4) == Fraction(1, 2)
    with pytest.raises(InputError):
        up + Fraction(1, 3)
    with pytest.raises(TypeError):
        up + "^"


def test_confused_games_have_no_order():
    up, star = Value("^"), Value("*")
    assert 0 < up < Fraction(1, 1024)
    assert not any([up < star, up <= star, up > star, up >= star, up == star])
    assert star.confused_with(0)


def test_equal_values_are_one_key():
    assert len({Value(2), Value("{1|}"), 2, Value("*"), Value("{0|0}")}) == 2
    assert [bool(Value(it)) for it in ["0", "*", "1"]] == [False, True, True]


def test_measures():
    game = Value("{3||2|1}")
    assert (game.temperature, game.mean, game.stops) == (Fraction(3, 4), Fraction(9, 4), (3, 2))
    assert (game.outcome_class, game.left, game.right) == ("L", [3], [Value("{2|1}")])
    assert (game.number, game.atomic_weight, Value("^^").atomic_weight) == (None, None, 2)


def test_a_value_reads_back_from_its_text():
    for game in [Game("domineering"), Game("clobber", cols=4), Game("toads-and-frogs", gap=3)]:
        value = game.value()
        assert Value(str(value)) == pickle.loads(pickle.dumps(value)) == value
