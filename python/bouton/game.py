"""A game, and all that can be asked of it."""

import functools
import json
import os
import re
from collections.abc import Iterable, Mapping
from typing import Any, Literal, TypeAlias

from bouton import _native, results, spelling
from bouton.errors import InputError
from bouton.figure import Figure
from bouton.results import (
    Bar,
    Census,
    Match,
    Period,
    Play,
    Position,
    Quotient,
    Result,
    Side,
    Solution,
    Table,
    build,
)
from bouton.spelling import At, Setting, Span, terms
from bouton.value import Value

File: TypeAlias = str | os.PathLike[str]
Next: TypeAlias = Literal["loser", "winner", "alternate", "same"]
Decide: TypeAlias = Literal["last", "most"]
_Limits: TypeAlias = tuple[int | None, int | None, float | None]
_Settings: TypeAlias = tuple[tuple[str, str], ...]

_RON = re.compile(r"\n|\brules\s*:")

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_native.note_fork)


def games() -> list[str]:
    """The names of the bundled games."""
    return _native.bundled()


class Game:
    """A game's rules, with all that has been worked out about them so far.

    A position, `at`, is the start if it is left out. It is text as `--at` takes it, a list of heaps, or
    a mapping of a Custom game's variables; a list of texts or mappings is their sum.

    >>> nim = Game("nim")
    >>> nim.outcome([1, 2, 3]), Game("wythoff").outcome({"a": 3, "b": 6})
    ('lose', 'win')

    A call releases the GIL, and stops on `KeyboardInterrupt`. Threads may share a game, and take turns.
    It pickles as its definition and settings, without its memo.
    """

    __slots__ = ("_game", "_limits", "_settings")

    def __init__(
        self,
        game: File,
        settings: Mapping[str, Setting] | None = None,
        /,
        *,
        threads: int | None = None,
        memory: int | str | None = None,
        timeout: float | None = None,
        **more_settings: Setting,
    ) -> None:
        """Loads a bundled game by name, a `.ron` file, or RON text.

        Settings replace parameters and fields, as `--set` does. Each call may use so many `threads`, so
        much `memory` for the whole process (bytes, or text such as `4G`), and `timeout` seconds.
        """
        pairs = {**(settings or {}), **more_settings}.items()
        self._settings: _Settings = tuple((name, spelling.field(name, it)) for name, it in pairs)
        self._limits: _Limits = (threads, spelling.size(memory), timeout)
        if isinstance(game, str) and _RON.search(game):
            self._game = _native.Game("<text>", (game, os.getcwd()), self._settings, self._limits)
        else:
            self._game = _native.Game(game, None, self._settings, self._limits)

    @property
    def name(self) -> str:
        """Its title."""
        return self._game.about()[0]

    @property
    def about(self) -> str | None:
        """Its description."""
        return self._game.about()[1]

    @property
    def kind(self) -> str:
        """`Words`, `Graph`, `Heaps`, `Board` or `Custom`."""
        return self._game.about()[2]

    @property
    def params(self) -> dict[str, int | list[int]]:
        """Its parameters, with their settings applied."""
        return dict(json.loads(self._game.about()[3]))

    def solve(
        self,
        at: At = None,
        *,
        first: Side = "left",
        play: Play | None = None,
        moves: bool = False,
        db: File | None = None,
    ) -> Solution:
        """Who wins, with a best move: under both conventions, unless `play` names one.

        With `moves` it rates every move. With `db` it answers from a census that has been saved.
        """
        return self._game.solve((terms(at), first, play), moves, db)

    def outcome(self, at: At = None, *, first: Side = "left", play: Play = "normal") -> Result:
        """The mover's result alone, which saves the search for a best move."""
        return self._game.outcome((terms(at), first, play))

    def value(self, at: At = None) -> Value:
        """The canonical form, in a plain game without cycles. That of an impartial game is a nimber."""
        return Value._of(self._game.value(terms(at)))

    def grundy(self, at: At = None) -> int:
        """The Grundy value, in an impartial game."""
        return self._game.grundy(terms(at))

    def genus(self, at: At = None) -> str:
        """The genus for misère play, such as `4^1,4,6`, in an impartial game."""
        return self._game.genus(terms(at))

    def position(self, at: At = None, *, first: Side = "left") -> Position:
        """A position with its moves and its drawing. Nothing is solved."""
        report, svg = self._game.view((terms(at), first, None))
        return build(
            Position,
            report,
            moves=lambda it: results.moves(it["moves"]),
            figure=lambda _: Figure(svg),
        )

    def graph(
        self,
        at: At = None,
        *,
        first: Side = "left",
        play: Play | None = None,
        depth: int | None = None,
        strategy: bool = False,
    ) -> Figure:
        """Draws the positions within `depth` moves, or with `strategy` only what the winner needs."""
        return Figure(self._game.graph((terms(at), first, play), depth, strategy))

    def match(
        self,
        rounds: int,
        *,
        at: At = None,
        first: Side = "left",
        play: Play | Iterable[Play] = "normal",
        next: Next = "loser",
        decide: Decide = "last",
        then: Iterable["Game"] = (),
    ) -> Match:
        """Who takes a match of up to 10**18 rounds.

        This game and those of `then` repeat round by round, and so do the conventions of `play`. `next`
        says who starts each later round, and `decide` whether the last round or most rounds win.
        """
        others = [it._game for it in then]
        report = self._game.play_match(
            others, terms(at), _words(play), _terms(rounds, first, next, decide)
        )
        return build(
            Match,
            report,
            first_move=lambda it: results.move(it["first_move"]),
            reply=lambda it: results.move(it.get("reply")),
        )

    def census(
        self,
        at: At = None,
        *,
        first: Side = "left",
        play: Play = "normal",
        save: File | None = None,
        list: File | None = None,
        force: bool = False,
    ) -> Census:
        """Solves every position that play can reach.

        `save` stores the results for `solve(db=...)`, and goes on where an earlier run stopped. `list`
        writes every position as CSV. With `force` they may replace other files.
        """
        report, svg = self._game.census((terms(at), first, play), (save, list, force))
        return build(
            Census,
            report,
            histogram=lambda data: [Bar(*it.values()) for it in data["histogram"]],
            figure=lambda _: Figure(svg),
        )

    def period(self, *, up_to: int | None = None, **vary: range | tuple[int, int]) -> Period:
        """The period of the Grundy values of single heaps or, given `n=range(100)`, of the start."""
        if len(vary) > 1:
            raise InputError("a period is of one setting; `table` varies several")
        spans = [(name, *map(int, spelling.ends(name, it))) for name, it in vary.items()]
        return build(Period, self._game.period(spans[0] if spans else None, up_to))

    def quotient(self, *, up_to: int | None = None) -> Quotient:
        """The misère quotient of a game of heaps. At a limit it gives a partial one, which names the limit."""
        return build(
            Quotient,
            self._game.quotient(up_to),
            generators=lambda data: {it["name"]: it["heap"] for it in data["generators"]},
            relations=lambda data: [tuple(it) for it in data["relations"]],
        )

    def table(
        self,
        vary: Mapping[str, Span],
        show: str | Iterable[str] = (),
        *,
        where: str | None = None,
        check: str | None = None,
        against: "Game | None" = None,
        count: bool = False,
        sum: str | None = None,
        at: At = None,
        first: Side = "left",
        play: Play | Iterable[Play] = "normal",
        rounds: int | None = None,
        next: Next = "loser",
        decide: Decide = "last",
    ) -> Table:
        """Solves the game over ranges of its settings, of which the last varies fastest.

        `where`, `check` and `sum` are expressions over the varied names and the columns. Only the rows
        that fail `check`, or differ in the game `against`, are listed; with `count` or `sum`, none is.

        >>> Game("wythoff").table({"a": range(6), "b": ("a", 5)}, where="not can_win")["b"]
        [0, 2, 5]
        """
        plan = _plan(
            vary,
            show,
            where,
            at,
            play,
            _terms(1 if rounds is None else rounds, first, next, decide),
        )
        plan.update(
            check=check, count=count, sum=sum, is_match=plan["is_match"] or rounds is not None
        )
        if not plan["is_match"] and (len(plan["play"]) > 1 or (next, decide) != ("loser", "last")):
            raise InputError(
                "`next`, `decide` and several conventions need `rounds`, given or varied"
            )
        columns, totals, _ = self._game.table(
            plan, None if against is None else against._game, False
        )
        table = Table(columns)
        for heading, cells in columns:
            if heading not in vary and heading.endswith(("value", "temperature")):
                values = [None if it is None else Value._of(it) for it in cells]
                is_number = heading.endswith("temperature")
                table[heading] = (
                    [None if it is None else it.number for it in values] if is_number else values
                )
        for name, total in json.loads(totals).items():
            if name in Table.__annotations__:
                setattr(table, name, total)
        return table

    def plot(
        self,
        vary: Mapping[str, Span],
        show: str | Iterable[str] = (),
        *,
        where: str | None = None,
        at: At = None,
        first: Side = "left",
        play: Play = "normal",
    ) -> Figure:
        """Draws a column of a table over one or two ranges."""
        plan = _plan(vary, show, where, at, play, _terms(1, first, "loser", "last"))
        return Figure(self._game.table(plan, None, True)[2] or "")

    def __repr__(self) -> str:
        return (
            f"<Game {self.name!r}{''.join(f' {name}={value}' for name, value in self._settings)}>"
        )

    def _repr_svg_(self) -> str | None:
        return self.position().figure.svg if self.kind == "Board" else None

    def __reduce__(self) -> tuple[Any, ...]:
        name, text, folder, has_files = self._game.source()
        restore = _restore if has_files else _restore_once
        return restore, (name, text, os.fspath(folder), self._settings, self._limits)


def _restore(name: str, text: str, folder: str, settings: _Settings, limits: _Limits) -> Game:
    game = Game.__new__(Game)
    game._settings, game._limits = settings, limits
    game._game = _native.Game(name, (text, folder), settings, limits)
    return game


@functools.lru_cache(maxsize=4)
def _restore_once(name: str, text: str, folder: str, settings: _Settings, limits: _Limits) -> Game:
    """A worker gets the game anew with every task, and this keeps its memo. Files might have changed."""
    return _restore(name, text, folder, settings, limits)


def _words(words: str | Iterable[str]) -> list[str]:
    return [it.strip() for it in words.split(",")] if isinstance(words, str) else list(words)


def _terms(rounds: int, first: str, next: str, decide: str) -> tuple[int, str, str, str]:
    if not 1 <= rounds < 2**64 or rounds != int(rounds):
        raise InputError("the number of rounds is a whole number from 1 to 10^18")
    return int(rounds), first, next, decide


def _plan(
    vary: Mapping[str, Span],
    show: str | Iterable[str],
    where: str | None,
    at: At,
    play: str | Iterable[str],
    match: tuple[int, str, str, str],
) -> dict[str, Any]:
    def span(name: str, over: Span) -> tuple[str, str, str] | File:
        if name == "graph" and isinstance(over, (str, os.PathLike)):
            return over
        return (name, *spelling.ends(name, over))

    return {
        "vary": [span(name, over) for name, over in vary.items()],
        "show": _words(show),
        "filter": where,
        "check": None,
        "count": False,
        "sum": None,
        "at": terms(at),
        "play": _words(play),
        "terms": match,
        "is_match": "rounds" in vary,
    }
