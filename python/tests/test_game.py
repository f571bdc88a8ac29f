"""Loading games, and each question against the command line."""

import doctest
import json
import re
import shlex
import subprocess
import sys
from fractions import Fraction
from pathlib import Path
from xml.etree import ElementTree

import bouton
import pandas as pd
import pytest
from bouton import Game, Move, Value

COUNTERS = (
    'Game(name: "<Counters>", params: {"n": 7}, rules: Heaps(subtract: [1, 2], start: "[n]"))'
)


def command(line):
    program = Path(sys.executable).with_name("bouton")
    return subprocess.run([program, *shlex.split(line)], capture_output=True, encoding="utf-8")


def test_a_game_loads_by_name_path_or_text(tmp_path):
    path = tmp_path / "counters.ron"
    path.write_text(COUNTERS, encoding="utf-16")
    for source in [COUNTERS, "\ufeff" + COUNTERS, path, str(path)]:
        game = Game(source, n=9)
        assert (game.name, game.kind, game.params) == ("<Counters>", "Heaps", {"n": 9})
        assert game.outcome() == "lose"
    assert Game("nim", {"heaps": range(1, 4)}).solve().position == "1 2 3"
    assert Game("snort", for_left=set(), for_right={0, 2}).value() == -2


@pytest.mark.parametrize("name", bouton.games())
def test_every_bundled_game_is_solved_as_the_command_does(name):
    game = Game(name)
    assert str(game.solve(moves=True)) == command(f"solve {name} --moves").stdout.rstrip()
    solution, data = game.solve(), json.loads(command(f"solve {name} --json").stdout)
    assert (solution.can_win, solution.case) == (data["can_win"], data.get("case"))
    assert game.outcome(play="misere") == solution.misere.result == data["misere"]["result"]
    position = game.position()
    assert solution.normal.best in position.moves
    ElementTree.fromstring(position._repr_svg_())


def test_positions_are_written_as_python_has_them():
    nim, wythoff = Game("nim"), Game("wythoff")
    assert nim.grundy([1, 2, 4]) == nim.grundy("1 2 4") == nim.grundy(pd.Series([1, 2, 4])) == 7
    assert (nim.grundy(5), nim.grundy([])) == (5, 0)
    assert nim.solve(["1 2", "3"]).position == nim.solve([[1, 2], [3]]).position == "1 2 + 3"
    assert wythoff.solve([{"a": 1, "b": 2}, "a = 0; b = 3"]).normal.best.to.endswith("b = 0")
    lost = [
        (a, b) for b in range(200) for a in range(b) if wythoff.outcome({"a": a, "b": b}) == "lose"
    ]
    assert lost == [(a, a + k) for k in range(1, 77) if (a := int(k * (1 + 5**0.5) / 2))]
    assert Game("moore-nim").solve({"heaps": [3, 1, 2]}) == Game("moore-nim").solve(
        "heaps=[1,2]+[3]"
    )


def test_theory_and_matches():
    match = Game("trie").match(10**18)
    assert (match.winner, match.first_move) == ("first", Move("add t", "t"))
    mixed = Game("nim").match(
        5, then=[Game("tic-tac-toe")], play=["normal", "misere"], decide="most"
    )
    line = "match nim tic-tac-toe --rounds 5 --play normal,misere --decide most"
    assert str(mixed) == command(line).stdout.rstrip()
    period = Game("kayles").period()
    assert (period.period, period.preperiod, period.proved) == (12, 71, True)
    assert Game(COUNTERS).period(n=range(50)).values == [0, 1, 2]
    quotient = Game("kayles").quotient()
    assert (quotient.order, quotient.p_positions, quotient.complete) == (40, 9, True)
    assert (
        Game("nim").genus([2, 2])
        == json.loads(command("value nim --at '2 2' --play misere --json").stdout)["genus"]
    )


def test_a_census_is_saved_and_read(tmp_path):
    game = Game("tic-tac-toe")
    census = game.census(save=tmp_path / "t.db", list=tmp_path / "t.csv")
    assert (census.positions, census.result) == (5478, "draw")
    assert sum(bar.wins for bar in census.histogram) == census.wins
    assert len(pd.read_csv(tmp_path / "t.csv")) == 5478
    assert game.solve("XO.|...|...", db=tmp_path / "t.db").normal.remoteness == 5


def test_a_table_goes_into_a_data_frame():
    table = Game("domineering").table(
        {"rows": range(1, 3), "cols": ("rows", 3)}, "can_win, class, value, temperature"
    )
    frame = pd.DataFrame(table)
    assert list(frame.dtypes[:3]) == ["int64", "int64", "bool"]
    assert frame.iloc[3].tolist() == [2, 2, True, "N", Value("{1|-1}"), Fraction(1)]
    assert table.rows()[0]["temperature"] == -1

    kayles = Game("kayles")
    assert kayles.table({"n": range(100)}, check="grundy < 8")["n"] == [
        n for n in range(100) if kayles.grundy(n) >= 8
    ]
    totals = kayles.table({"n": (0, 99)}, where="grundy == 1", sum="n")
    ones = [n for n in range(100) if kayles.grundy(n) == 1]
    assert (totals.count, totals.sum, len(pd.DataFrame(totals))) == (len(ones), sum(ones), 0)
    assert kayles.table({"n": range(9)}, "grundy", against=Game("dawson")).exceptions > 0
    assert Game("trie").table({"rounds": (1, 2)})["winner"] == ["first", "first"]


def test_figures_are_svg_in_which_names_stay_text(tmp_path):
    game = Game(COUNTERS)
    figures = [
        game.position().figure,
        game.graph(strategy=True),
        game.census().figure,
        game.plot({"n": range(9)}, "grundy"),
    ]
    for figure in figures:
        assert "<Counters>" in "".join(ElementTree.fromstring(figure._repr_svg_()).itertext())
    Game("domineering").value().thermograph().save(tmp_path / "t.svg")
    assert "Thermograph" in (tmp_path / "t.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("call", "line", "kind"),
    [
        (lambda: Game("nimm"), "solve nimm", bouton.InputError),
        (lambda: Game("nim", heap=3), "solve nim --set heap=3", bouton.InputError),
        (lambda: Game("cram").solve("..|."), "solve cram --at '..|.'", bouton.InputError),
        (lambda: Game("maze").value(), "value maze", bouton.InputError),
        (
            lambda: Game("kalah").solve("mine = [1]"),
            "solve kalah --at 'mine = [1]'",
            bouton.RulesError,
        ),
        (lambda: Value("{1|"), "calc '{1|'", bouton.InputError),
        (
            lambda: Game("cram", rows=9, cols=11, timeout=0.1).value(),
            "value cram --set rows=9 --set cols=11 --timeout 0.1",
            bouton.LimitError,
        ),
    ],
)
def test_errors_have_the_messages_of_the_command(call, line, kind):
    with pytest.raises(kind) as raised:
        call()
    assert f"error: {raised.value}\n" == command(line).stderr


def test_slips_in_arguments_are_told():
    nim = Game("nim")
    with pytest.raises(ValueError, match="`left`, `right`"):
        nim.solve(first="up")
    with pytest.raises(ValueError, match="has a step"):
        nim.table({"n": range(0, 9, 2)})
    with pytest.raises(ValueError, match="from 1 to 10"):
        nim.match(-1)
    kayles = Game("kayles")
    with pytest.raises(ValueError, match="or a tuple"):
        kayles.table({"n": [1, 5]})
    with pytest.raises(ValueError, match="from 1 to 10"):
        kayles.table({"n": range(3)}, rounds=0)
    with pytest.raises(ValueError, match="need `rounds`"):
        kayles.table({"n": range(3)}, play=["normal", "misere"])
    with pytest.raises(TypeError):
        nim.solve(1.5)


def test_a_table_that_is_cut_short_is_no_result():
    with pytest.raises(bouton.LimitError, match="time limit"):
        Game("cram", timeout=0.2, rows=9).table({"cols": range(1, 12)}, "grundy")


def test_the_examples_in_the_docstrings_and_the_manual_hold():
    for module in [bouton, bouton.game, bouton.value]:
        assert doctest.testmod(module).failed == 0
    page = (Path(__file__).parents[2] / "docs" / "python.md").read_text(encoding="utf-8")
    sessions = "\n".join(re.findall(r"```pycon\n(.*?)```", page, re.DOTALL))
    results = doctest.DocTestRunner().run(
        doctest.DocTestParser().get_doctest(sessions, {}, "manual", None, 0)
    )
    assert results.attempted > 10
    assert results.failed == 0
