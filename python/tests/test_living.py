"""Living with other code: signals, threads and processes."""

import multiprocessing
import os
import pickle
import signal
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest
from bouton import Game

WYTHOFF = Game("wythoff")


@pytest.mark.parametrize(
    "call",
    [
        Game.solve,
        Game.value,
        Game.census,
        lambda it: it.match(3),
        lambda it: it.table({"cols": (11, 12)}),
    ],
)
def test_a_long_call_lets_threads_run_and_stops_on_ctrl_c(call):
    game = Game("domineering", rows=11, cols=11, timeout=60)
    # The timer is Python's, so it fires only if the GIL is free.
    threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        call(game)
    assert game.outcome("..|..") == "win"


def test_the_memo_outlasts_a_call():
    def finishes():
        try:
            return game.outcome() == "win"
        except Exception as error:
            assert "time limit" in str(error)

    # No one call may have the time for it, but each goes on from the last.
    game = Game("chomp", rows=12, cols=12, timeout=0.25)
    assert any(finishes() for _ in range(400))


def test_threads_share_a_game():
    kayles = Game("kayles")
    with ThreadPoolExecutor(4) as pool:
        assert (
            list(pool.map(kayles.grundy, range(2000)))
            == Game("kayles").table({"n": range(2000)}, "grundy")["grundy"]
        )


def ask(a):
    return WYTHOFF.outcome({"a": a, "b": 900})


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_games_and_results_cross_to_other_processes(method, tmp_path, monkeypatch):
    (tmp_path / "words.txt").write_text("ab\nabc\nb\n")
    (tmp_path / "mine.ron").write_text('Game(name: "Mine", rules: Words(file: "words.txt"))')
    monkeypatch.chdir(tmp_path)
    words, cram, expected = (
        Game("mine.ron"),
        Game("cram", rows=2),
        [ask(a) for a in range(550, 560)],
    )
    monkeypatch.chdir("/")
    with ProcessPoolExecutor(2, mp_context=multiprocessing.get_context(method)) as pool:
        assert list(pool.map(words.solve, ["", "a"])) == [words.solve(), words.solve("a")]
        assert pool.submit(cram.value).result() == cram.value()
        assert list(pool.map(ask, range(550, 560))) == expected


def test_every_result_pickles_with_its_text():
    game = Game("kayles")
    results = [
        game.solve(moves=True),
        game.match(2),
        game.census(),
        game.period(),
        game.quotient(),
        game.position(),
    ]
    for result in [*results, game.table({"n": range(5)}), game.graph(depth=1)]:
        again = pickle.loads(pickle.dumps(result))
        assert (again, str(again)) == (result, str(result))
