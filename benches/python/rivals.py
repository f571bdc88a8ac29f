"""Five bundled games as a researcher would script them, for timing beside `bouton`.

python3 benches/python/rivals.py GAME SIZE
"""

import sys
from functools import cache
from itertools import accumulate, combinations, count


def mex(values: set[int]) -> int:
    return next(n for n in count() if n not in values)


def juniper_green(n: int) -> int:
    numbers = range(1, n + 1)
    follows = [{k for k in numbers if k % 2 == 0}]
    follows += [{k for k in numbers if k % last == 0 or last % k == 0} for last in numbers]

    @cache
    def grundy(last: int, unused: frozenset[int]) -> int:
        return mex({grundy(k, unused - {k}) for k in follows[last] & unused})

    return grundy(0, frozenset(numbers))


def welter(last: int) -> int:
    @cache
    def grundy(coins: frozenset[int]) -> int:
        moves = ((c, to) for c in coins for to in range(c) if to not in coins)
        return mex({grundy(coins - {c} | {to}) for c, to in moves})

    return grundy(frozenset(range(last, last - 15, -3)))


def greedy_piles(n: int) -> int:
    before = [0, *accumulate(pile * pile % 13 + 1 for pile in range(n))]

    @cache
    def margin(gone: int, most: int) -> int:
        takes = range(1, min(2 * most, n - gone) + 1)
        return max(
            (before[gone + k] - before[gone] - margin(gone + k, max(most, k)) for k in takes),
            default=0,
        )

    return margin(0, 1)


def sim(n: int) -> int:
    edges = list(map(set, combinations(range(n), 2)))
    wedges = [
        [{edges.index({a, c}), edges.index({b, c})} for c in set(range(n)) - {a, b}]
        for a, b in edges
    ]
    lines = frozenset(range(len(edges)))

    @cache
    def wins(mine: frozenset[int], theirs: frozenset[int]) -> bool:
        safe = (e for e in lines - mine - theirs if not any(w <= mine for w in wedges[e]))
        return any(not wins(theirs, mine | {e}) for e in safe)

    return wins(frozenset(), frozenset())


def fusion(n: int) -> int:
    @cache
    def grundy(row: tuple[int, ...]) -> int:
        places = (i for i in range(len(row) - 1) if abs(row[i] - row[i + 1]) <= 1)
        return mex({grundy((*row[:i], row[i] + row[i + 1], *row[i + 2 :])) for i in places})

    return grundy((1,) * n)


if __name__ == "__main__":
    sys.setrecursionlimit(100_000)
    games = {game.__name__: game for game in (juniper_green, welter, greedy_piles, sim, fusion)}
    print(games[sys.argv[1].replace("-", "_")](int(sys.argv[2])))
