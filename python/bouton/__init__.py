"""Exact answers for two-player combinatorial games.

>>> import bouton
>>> bouton.Game("nim", heaps=[3, 4, 5]).solve().normal.best
Move(name='take 2 from 3', to='1 4 5')
"""

from bouton import _native
from bouton.errors import Error, InputError, LimitError, RulesError
from bouton.figure import Figure
from bouton.game import Game, games
from bouton.results import (
    Answer,
    Bar,
    Census,
    Match,
    Move,
    Period,
    Position,
    Quotient,
    RatedMove,
    Solution,
    Table,
)
from bouton.value import Value

__version__ = _native.VERSION

__all__ = [
    "Answer",
    "Bar",
    "Census",
    "Error",
    "Figure",
    "Game",
    "InputError",
    "LimitError",
    "Match",
    "Move",
    "Period",
    "Position",
    "Quotient",
    "RatedMove",
    "RulesError",
    "Solution",
    "Table",
    "Value",
    "games",
]
