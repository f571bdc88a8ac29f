"""What a game answers. Each result pickles, and `print` gives the command's report."""

import json
from dataclasses import dataclass, field, fields
from typing import Any, Literal, TypeAlias, TypeVar

from bouton.figure import Figure

Result: TypeAlias = Literal["win", "lose", "draw", "unknown"]
Side: TypeAlias = Literal["left", "right"]
Play: TypeAlias = Literal["normal", "misere"]


@dataclass(slots=True)
class Report:
    """A result that has a text."""

    _text: object = field(repr=False, compare=False)

    def __str__(self) -> str:
        return str(self._text).rstrip()

    def _repr_pretty_(self, printer: Any, _: bool) -> None:
        printer.text(str(self))


_R = TypeVar("_R", bound=Report)


def build(kind: type[_R], report: tuple[str, object], **readers: Any) -> _R:
    """Fills each field from the JSON key of its name, or with what its reader makes of all the JSON."""
    data = json.loads(report[0])
    names = [it.name for it in fields(kind)[1:]]
    return kind(report[1], *[readers[it](data) if it in readers else data.get(it) for it in names])


@dataclass(slots=True)
class Move:
    """A move."""

    name: str
    """What the player does."""
    to: str
    """The position after it."""


def move(data: dict[str, str] | None) -> Move | None:
    return None if data is None else Move(data["move"], data["to"])


def moves(data: list[dict[str, str]]) -> list[Move]:
    return [Move(it["move"], it["to"]) for it in data]


@dataclass(slots=True)
class RatedMove(Move):
    """A move with its results for the player who makes it, under each convention that was asked for."""

    normal: Result | None
    misere: Result | None


@dataclass(slots=True)
class Answer:
    """The answer under one convention."""

    result: Result
    """The result for the mover."""
    best: Move | None
    """A move that keeps the result, unless the game is over."""
    margin: int | None
    """In a scoring game, the mover's points minus the opponent's."""
    remoteness: int | None
    """From a database, the moves to the end if the winner hurries and the loser stalls."""


@dataclass(slots=True)
class Solution(Report):
    """Who wins a position. What was not asked for, or is unknown, is `None`."""

    position: str
    first: Side
    """Who moves."""
    can_win: bool | None
    """Whether the mover wins normal play."""
    can_lose: bool | None
    """Whether the mover wins misère play."""
    case: Literal["controls", "must_win", "must_lose", "is_controlled"] | None
    """Which of the four cases holds, unless a result is a draw or unknown."""
    normal: Answer | None
    misere: Answer | None
    moves: list[RatedMove] | None


@dataclass(slots=True)
class Position(Report):
    """A position with its moves, unsolved. It draws itself in a notebook."""

    position: str
    mover: Side
    ended: Result | None
    """Where play is over, the mover's result in normal play."""
    moves: list[Move]
    figure: Figure

    def _repr_svg_(self) -> str:
        return self.figure.svg


@dataclass(slots=True)
class Match(Report):
    """Who takes a match."""

    winner: Literal["first", "second", "draw"]
    margin: int | None
    """Where most rounds decide, First's wins minus Second's."""
    rounds: int
    plan: str
    """What the winner forces in each round, or First in a drawn match."""
    first_move: Move | None
    """The plan's first move; if Second wins, any move of First's."""
    reply: Move | None
    """If Second wins, the answer to that move."""


@dataclass(slots=True)
class Bar:
    """The positions whose remoteness, or margin, is from `least` to `greatest`."""

    least: int
    greatest: int
    wins: int
    losses: int
    draws: int


@dataclass(slots=True)
class Census(Report):
    """How many positions have each result for their mover."""

    position: str
    """The start."""
    result: Result
    """The result of the start."""
    remoteness: int | None
    """The length of perfect play from the start, if it is won or lost without scores."""
    margin: int | None
    positions: int
    wins: int
    losses: int
    draws: int
    unknown: int
    histogram: list[Bar] = field(repr=False)
    figure: Figure = field(repr=False)
    """The histogram, drawn."""


@dataclass(slots=True)
class Period(Report):
    """The least p and n0 with G(n + p) = G(n) + saltus for all n >= n0; `None` if none is seen."""

    period: int | None
    preperiod: int | None
    saltus: int | None
    proved: bool
    """Whether it holds for ever, and is not only observed."""
    theorem: str | None
    up_to: int
    """The last n whose value was worked out."""
    values: list[int] = field(repr=False)
    """One period, from n0 on."""


@dataclass(slots=True)
class Quotient(Report):
    """A misère quotient. Elements are words, such as `ab^2`."""

    order: int
    p_positions: int
    """How many elements the mover loses."""
    complete: bool
    """Whether it is proved for all heaps."""
    up_to: int
    """It holds for every sum of heaps up to this size."""
    limit: str | None
    """What stopped it short, if anything did."""
    generators: dict[str, int]
    """Each generator, with the first heap that has it."""
    relations: list[tuple[str, str]] = field(repr=False)
    p_portion: list[str] = field(repr=False)
    heaps: list[str] = field(repr=False)
    """The element of each heap, from the empty one."""
    period: int | None
    """If it is complete, how `heaps` goes on."""
    preperiod: int | None


class Table(dict[str, list[Any]]):
    """The columns of a table by their headings, which `pandas.DataFrame(table)` takes as they are."""

    count: int
    """The rows that `where` has kept."""
    sum: int
    """The total of `sum` over those."""
    exceptions: int
    """The rows that fail `check`, or in which the two games differ."""
    undefined: int
    """The rows that are left out because an expression names a cell that has no value."""

    def rows(self) -> list[dict[str, Any]]:
        """Each row, by its headings."""
        return [dict(zip(self, cells, strict=True)) for cells in zip(*self.values(), strict=True)]

    def __repr__(self) -> str:
        listed = len(next(iter(self.values())))
        totals = f"count={self.count}, sum={self.sum}, exceptions={self.exceptions}"
        return f"<Table of {listed} rows by {', '.join(self)}; {totals}>"
