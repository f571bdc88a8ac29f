"""The values of games."""

import functools
import json
import operator
from fractions import Fraction
from numbers import Rational
from typing import Any, Literal, TypeAlias

from bouton import _native
from bouton.figure import Figure

_LONGEST_REPR = 200

Operand: TypeAlias = "Value | int | Fraction"


class Value:
    """A short game in canonical form.

    Values add, subtract, negate and compare, with each other and with integers and dyadic fractions.
    Games that are confused are neither less, equal nor greater.

    >>> up, star = Value("^"), Value("*")
    >>> 2 * up > star, up.confused_with(star), Value("{3|1}") - 2
    (True, True, Value('±1'))
    """

    __slots__ = ("_form", "_measured")
    _form: _native.Form
    _measured: dict[str, Any]

    def __init__(self, game: "str | Operand" = 0) -> None:
        """Takes a number, or an expression of `bouton calc` such as `{2|1} + ^*`."""
        self._form = game._form if isinstance(game, Value) else _native.Form(str(game))

    @classmethod
    def _of(cls, form: _native.Form) -> "Value":
        value = cls.__new__(cls)
        value._form = form
        return value

    @property
    def number(self) -> Fraction | None:
        """The number that it equals, if any."""
        text = self._form.number()
        return None if text is None else Fraction(text)

    @property
    def left(self) -> list["Value"]:
        """Left's options in the canonical form."""
        return [Value._of(form) for form in self._form.options(True)]

    @property
    def right(self) -> list["Value"]:
        """Right's options in the canonical form."""
        return [Value._of(form) for form in self._form.options(False)]

    @property
    def outcome_class(self) -> Literal["L", "R", "N", "P"]:
        """Who wins: Left, Right, the next player or the previous one."""
        winner: Literal["L", "R", "N", "P"] = self._measure("class")
        return winner

    @property
    def temperature(self) -> Fraction:
        """How much it is worth to move. That of an integer is -1."""
        return Fraction(self._measure("temperature"))

    @property
    def mean(self) -> Fraction:
        """The value of each of many copies."""
        return Fraction(self._measure("mean"))

    @property
    def stops(self) -> tuple[Fraction, Fraction]:
        """The number that play reaches if Left starts, and if Right does."""
        left, right = self._measure("stops")
        return Fraction(left), Fraction(right)

    @property
    def birthday(self) -> int:
        """The height of the canonical form."""
        return int(self._measure("birthday"))

    @property
    def atomic_weight(self) -> "Value | None":
        """About how many ups it is, if it is all small."""
        weight = self._measure("atomic_weight")
        return None if weight is None else Value(weight)

    def thermograph(self) -> Figure:
        """Draws its thermograph."""
        return Figure(self._form.thermograph())

    def confused_with(self, other: Operand) -> bool:
        """Whether the first player wins their difference."""
        return self._form.compare(Value(other)._form) is None

    def _measure(self, name: str) -> Any:
        if not hasattr(self, "_measured"):
            self._measured = json.loads(self._form.measures())
        return self._measured.get(name)

    def _is(self, other: object, *orders: int) -> bool:
        if not isinstance(other, (Value, int, Rational)):
            return NotImplemented  # type: ignore[no-any-return]
        return self._form.compare(_form_of(other)) in orders

    def __add__(self, other: Operand) -> "Value":
        if not isinstance(other, (Value, int, Rational)):
            return NotImplemented
        return Value._of(self._form.plus(_form_of(other)))

    __radd__ = __add__

    def __neg__(self) -> "Value":
        return Value._of(self._form.negative())

    def __sub__(self, other: Operand) -> "Value":
        return self + -other

    def __rsub__(self, other: Operand) -> "Value":
        return -self + other

    def __mul__(self, count: int) -> "Value":
        return Value._of(self._form.times(str(operator.index(count))))

    __rmul__ = __mul__

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Value):
            return self._form == other._form
        number = self.number
        return number is not None and number == other

    def __lt__(self, other: Operand) -> bool:
        return self._is(other, -1)

    def __le__(self, other: Operand) -> bool:
        return self._is(other, -1, 0)

    def __gt__(self, other: Operand) -> bool:
        return self._is(other, 1)

    def __ge__(self, other: Operand) -> bool:
        return self._is(other, 0, 1)

    def __bool__(self) -> bool:
        return self != 0

    def __hash__(self) -> int:
        number = self.number
        return hash(self._form if number is None else number)

    def __str__(self) -> str:
        return self._form.spelled(None)

    def __repr__(self) -> str:
        return f"Value({self._form.spelled(_LONGEST_REPR)!r})"

    def __reduce__(self) -> tuple[type["Value"], tuple[str]]:
        return Value, (str(self),)


def _form_of(operand: Any) -> _native.Form:
    return operand._form if isinstance(operand, Value) else _number(operand)


@functools.lru_cache(maxsize=1024)
def _number(number: int | Fraction) -> _native.Form:
    return _native.Form(f"{number.numerator}/{number.denominator}")
