"""The cost of the Python package: single queries, and large jobs beside the command.

python3 benches/python/queries.py PATH_OF_BOUTON
"""

import subprocess
import sys
import timeit
from collections.abc import Callable
from functools import partial
from statistics import median

from bouton import Game

QUERIES = [
    (Game("nim"), "3 4 5"),
    (Game("ghost"), "gh"),
    (Game("wythoff", a=300, b=300), "a = 200; b = 150"),
    (Game("kalah"), "mine = [0, 3, 3]; theirs = [2, 2, 2]"),
    (Game("connect-four", cols=5), ".....|.....|..O..|.XXO."),
    (Game("domineering", rows=6, cols=6), "#.....|#.....|..##..|......|......|......"),
]

JOBS: dict[str, Callable[[], object]] = {
    "value chomp --set rows=12 --set cols=12": lambda: Game("chomp", rows=12, cols=12).value(),
    "solve connect-four --set rows=5 --set cols=6 --play normal": lambda: Game(
        "connect-four", rows=5, cols=6
    ).solve(play="normal"),
    "census hex --set rows=4 --set cols=4": lambda: Game("hex", rows=4, cols=4).census(),
    "table wythoff --vary a=0..999 --vary b=0..999 --show grundy --csv": lambda: Game(
        "wythoff"
    ).table({"a": range(1000), "b": range(1000)}, "grundy"),
}


def main(program: str) -> None:
    for game, at in QUERIES:
        game.solve()
        calls: list[Callable[[], object]] = [partial(game.outcome, at), partial(game.solve, at)]
        outcome, solve = (min(timeit.repeat(it, number=1000)) * 1000 for it in calls)
        print(f"{game.name}: outcome {outcome:.1f} µs, solve {solve:.1f} µs")
    for line, job in JOBS.items():
        command = partial(subprocess.run, [program, *line.split()], stdout=subprocess.DEVNULL)
        pairs = [(timeit.timeit(job, number=1), timeit.timeit(command, number=1)) for _ in range(5)]
        python, alone = map(median, zip(*pairs, strict=True))
        print(f"{line}: {python:.2f} s from Python, {alone:.2f} s as a command")


if __name__ == "__main__":
    main(sys.argv[1])
