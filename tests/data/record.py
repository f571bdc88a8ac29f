"""Records what CPython makes of seeded random programs in the rule language.

    python3 tests/data/record.py [SEED [COUNT]] > tests/data/cpython.jsonl

Each line holds a program, the variables before it, and the variables after it or null for a fault.
CPython is held to the language's three differences: 64-bit integers, copying, and ordered sets.
"""

import ast
import contextlib
import copy
import itertools
import json
import math
import random
import sys

VARIABLES = ["a", "b", "c", "xs", "ys", "s", "t"]

DEFINE = """
TABLE = [n * n % 17 - 5 for n in range(40)]
GRID = [[1, 2], [3], [], [4, 5, 6]]
def bump(items, by=1):
    for i in range(len(items)):
        items[i] += by
    return items
def first_above(items, floor):
    for item in items:
        if item > floor:
            return item
    return floor
"""

# I is an integer, N a small one, M a set's member, B a condition, L a list, S a set, R anything to
# loop over, P a pair, and G a list of lists. V is a name that the form binds for what follows `@`.
FORMS = {
    "I": """
        (I + I) ; (I - I) ; (I * I) ; (I // I) ; (I % I) ; (I // 3) ; (I % -4) ; (I % 8) ; (I // -1)
        (I ** N) ; (2 ** N) ; (I << N) ; (I >> N) ; (I & I) ; (I | I) ; (I ^ I) ; (-I) ; (~I)
        (I if B else I) ; (I and I) ; (I or I) ; int(not B) ; bool(B) ; abs(I) ; len(L) ; len(S)
        L[N] ; L[-1] ; TABLE[I % 40] ; P[N % 2] ; min(I, I) ; max(I, I, I) ; min(R, default=I)
        max(R, default=-1) ; max(L) ; min(S) ; sum(R) ; sum(L, I) ; gcd(I, I) ; lcm(N, N)
        isqrt(abs(I)) ; is_prime(I % 2000) ; (I).bit_count() ; (I).bit_length() ; L.count(N)
        L.index(N) ; divmod(I, I)[N % 2] ; first_above(L, I) ; len(range(N, N, N)) ; len(G)
        sum(@I for V in R if @B) ; max(((@I, @I) for V in R), default=P)[1] ; sum(len(r) for r in G)
        sum(i * v for i, v in enumerate(R, N)) ; sum(u - v for u, v in zip(R, R)) ; G[N][-1]
    """,
    "N": "(I % 7 - 2) ; len(L) ; (I & 3)",
    "M": "(I % 256) ; (I & 63) ; (I % 9) ; abs(N) ; N",
    "B": """
        (I < I) ; (I <= I < I) ; (I == I) ; (I != I >= I) ; (I > I) ; (N in R) ; (I not in S)
        (B and B) ; (B or B) ; (not B) ; L ; S ; I ; (L == L) ; (L < L) ; (L >= L) ; (S == S)
        (S < S) ; (S >= S) ; (P < P) ; (P != P) ; (G == G) ; (G <= G) ; (L in G) ; (P in [P, P])
        any(@B for V in R) ; all(@B for V in R) ; any(L) ; (B if B else B)
    """,
    "L": """
        [] ; [I] ; [I, I, I] ; (L + L) ; (L * N) ; (N * [I]) ; L[N:] ; L[:N] ; L[N:N] ; L[::-1]
        L[N:N:N] ; L[1::2] ; list(R) ; sorted(R) ; sorted(R, reverse=bool(B)) ; [@I for V in R]
        [@I for V in R if @B] ; [v + @I for v in R for V in range(v % 3)] ; (L if B else L)
        (L or L) ; bump(L) ; bump(L, by=I) ; divisors(I % 200) ; list(P) ; min(L, L) ; G[N]
        [v for r in G for v in r] ; [u - v for u, v in sorted((@N, @I) for V in R)] ; TABLE[N:N]
        [u * v for u, v in combinations(L[:6], 2)] ; [sum(r) for r in combinations(L[:6], N)]
    """,
    "S": """
        set() ; {M} ; {M, M} ; (S | S) ; (S & S) ; (S - S) ; (S ^ S) ; {@M for V in R if @B}
        set(range(N)) ; (S if B else S) ; [S, S][N % 2] ; (S and S)
    """,
    "R": """
        L ; L ; S ; P ; range(N) ; range(N, N) ; range(N, N, N) ; range(9, N, -2) ; reversed(L)
        reversed(range(N, N))
    """,
    "P": "(I, I) ; divmod(I, 5) ; (I, L, I)[::2] ; ((I,) + (I,))",
    "G": "GRID ; [L, L] ; [@L for V in R] ; ([L] * N) ; sorted(G) ; G[N:]",
}

STATEMENTS = """
    A = I ; A += I ; A -= I ; A *= I ; A //= I ; A %= I ; A ^= I ; A = A = I ; A, A = P
    A, A = I, I ; X = L ; X += L ; X *= N ; X = X = L ; X, X = L, L ; X[N] = I ; X[N] += I
    X[N], X[N] = I, I ; X.append(I) ; X.insert(N, I) ; A = X.pop() ; A = X.pop(N) ; X.remove(N)
    X.sort() ; X.sort(reverse=True) ; X.reverse() ; Z = S ; Z |= S ; Z -= S ; Z.add(M)
    Z.discard(I) ; Z.remove(M) ; A, A = L[:2] ; (A, A), X = P, L
    g = G$g[N].append(I)$X = g[N] + g[0] ; g = [L] * 3$g[N][N] = I$X = g[0] + g[1] + g[2]
    g = []$for v in R: g.append([v] * N)$X = [len(r) for r in g] ; w = X$w.append(I)$A = len(w)
    g = G$h = g + G$h[N].append(I)$X = [v for r in h + g for v in r]
    p = [G, G]$q = p$q[N][N] = L$X = [sum(r) for part in q + p for r in part]
    g = G$for v in R: g = g[1:] + [g[0] + [v]]$X = [v for r in g for v in r]
    for v in R: last = v$A = last ; for i, v in enumerate(xs): xs[-1 - i] = v + I
    for v in ys:$    if len(ys) < 9: ys.append(v + 1) ; for v in xs[:4]: xs.insert(N, v)
"""


def choices(text):
    return [
        form.strip() for line in text.splitlines() for form in line.split(" ; ") if form.strip()
    ]


class Writer:
    def __init__(self, dice):
        self.dice = dice

    def leaf(self, kind, names):
        pick = self.dice.choice
        numbers = [str(self.dice.randint(0, 9)), "(-3)", "True", "0x10", "1_000"]
        return {
            "I": lambda: pick(names * 3 + numbers),
            "N": lambda: pick(["0", "1", "1", "2", "(-1)", "3", "(c % 3)"]),
            "M": lambda: pick(["0", "5", "63", "64", "200"]),
            "B": lambda: f"({pick(names)} > 1)",
            "L": lambda: pick(["xs", "ys"]),
            "S": lambda: pick(["s", "t"]),
            "R": lambda: pick(["xs", "ys", "s", "range(3)"]),
            "P": lambda: f"({pick(names)}, 2)",
            "G": lambda: "GRID",
        }[kind]()

    def expand(self, form, names, depth):
        bound, text = f"k{depth}", ""
        for at, letter in enumerate(form):
            alone = not (form[at - 1 : at].isalpha() or form[at + 1 : at + 2].isalpha())
            if alone and letter in FORMS:
                inner = [*names, bound, bound] if form[at - 1 : at] == "@" else names
                if depth <= 0 or self.dice.random() < 0.35:
                    text += self.leaf(letter, inner)
                else:
                    text += self.expand(self.dice.choice(choices(FORMS[letter])), inner, depth - 1)
            elif alone and letter in "VAXZ":
                places = {"V": [bound], "A": ["a", "b", "c"], "X": ["xs", "ys"], "Z": ["s", "t"]}
                text += self.dice.choice(places[letter])
            elif letter != "@":
                text += letter
        return text

    def block(self, names, depth, in_loop):
        lines = []
        for _ in range(self.dice.randint(1, 2)):
            roll = self.dice.random() if depth else 1
            if roll < 0.3:
                head = "if B:" if roll < 0.12 else f"for j{depth} in (R):"
                inner = names if roll < 0.12 else [*names, f"j{depth}"]
                if roll > 0.25:
                    lines.append(f"j{depth} = 0")
                    head = f"while j{depth} < 4 and B:$    j{depth} += 1"
                lines += self.expand(head, names, 2).split("$")
                lines += [
                    "    " + it for it in self.block(inner, depth - 1, in_loop or roll >= 0.12)
                ]
                if roll < 0.06:
                    lines += ["else:", *("    " + it for it in self.block(names, 0, in_loop))]
            elif in_loop and self.dice.random() < 0.2:
                lines.append(
                    self.expand("if B: ", names, 1) + self.dice.choice(["break", "continue"])
                )
            else:
                lines += self.expand(self.dice.choice(choices(STATEMENTS)), names, 3).split("$")
        return lines

    def variables(self):
        pick, edges = self.dice.choice, [2**63 - 1, -(2**63), 2**31, -(2**40), 255, 64]

        def number():
            return pick(edges) if self.dice.random() < 0.04 else self.dice.randint(-9, 12)

        lists = [[number() for _ in range(pick([0, 2, 3, 4, 4, 5, 14, 35]))] for _ in range(2)]
        sets = [{self.dice.randrange(top) for _ in range(pick([0, 3, 6]))} for top in (12, 256)]
        return dict(zip(VARIABLES, [number(), number(), number(), *lists, *sets], strict=True))


class Unsuitable(Exception):
    """The program is too slow, or leans on what the language leaves open."""


class Ascending(set):
    def __iter__(self):
        return iter(sorted(super().__iter__()))

    def add(self, member):
        super().add(checked({member}).pop())


def checked(value):
    if isinstance(value, int) and not -(2**63) <= value < 2**63:
        raise OverflowError
    if isinstance(value, float):
        raise ArithmeticError
    if isinstance(value, set):
        if not all(0 <= member < 256 for member in value):
            raise ValueError
        return Ascending(value)
    if isinstance(value, list) and len(value) > 300:
        raise Unsuitable
    if isinstance(value, tuple):
        return tuple(map(checked, value))
    return value


def copied(value):
    if isinstance(value, list | tuple):
        return type(value)(map(copied, value))
    return copy.copy(value)


def checked_sum(items, total=0):
    for item in items:
        total = checked(total + item)
    return total


class Restrict(ast.NodeTransformer):
    def wrap(self, function, node):
        return ast.Call(ast.Name(function, ast.Load()), [node], [])

    def generic_visit(self, node):
        node = super().generic_visit(node)
        if isinstance(node, ast.BinOp | ast.UnaryOp | ast.Call | ast.Set | ast.SetComp):
            return self.wrap("checked", node)
        if isinstance(node, ast.IfExp | ast.BoolOp):
            return self.wrap("copied", node)
        if isinstance(node, ast.Assign):
            keep = ast.parse("kept = 0").body[0]
            keep.value = self.wrap("copied", node.value)
            kept = self.wrap("copied", ast.Name("kept", ast.Load()))
            return [keep, *(ast.Assign([target], kept, lineno=0) for target in node.targets)]
        if isinstance(node, ast.AugAssign):
            return [node, ast.parse(f"checked({ast.unparse(node.target)})").body[0]]
        if isinstance(node, ast.FunctionDef):
            node.body[:0] = ast.parse("items = copied(items)").body
        if isinstance(node, ast.For):
            source = self.wrap("steady", node.iter)
            node.iter = node.iter if ast.unparse(node.iter) in ("xs", "ys") else source
            node.body[:0] = ast.parse("tick()").body
        return node


def run(program, variables):
    steps = itertools.count()

    def tick():
        if next(steps) > 500:
            raise Unsuitable

    names = {
        **{name: checked(copied(value)) for name, value in variables.items()},
        "checked": checked,
        "copied": copied,
        "tick": tick,
        "steady": lambda items: copied(items) if isinstance(items, list | set) else items,
        "sum": checked_sum,
        "min": lambda *items, **default: copied(min(*items, **default)),
        "gcd": math.gcd,
        "lcm": math.lcm,
        "isqrt": math.isqrt,
        "is_prime": lambda n: n > 1 and all(n % d for d in range(2, n)),
        "divisors": lambda n: [d for d in range(1, n + 1) if n % d == 0],
        "combinations": lambda items, size: map(list, itertools.combinations(items, size)),
    }
    try:
        exec(ast.unparse(Restrict().visit(ast.parse(DEFINE + program))), names)
    except (ArithmeticError, LookupError, ValueError, NameError):
        return None
    return [checked(names[name]) for name in VARIABLES]


def spell(value):
    if isinstance(value, set):
        return "{" + ", ".join(map(spell, sorted(value))) + "}" if value else "set()"
    return "[" + ", ".join(map(spell, value)) + "]" if isinstance(value, list) else str(int(value))


def assignments(values):
    return "; ".join(f"{name} = {spell(it)}" for name, it in zip(VARIABLES, values, strict=True))


def rebinds_its_own_source(program):
    """A loop over a list that its body both replaces and changes sees a copy, unlike CPython's."""
    for loop in (node for node in ast.walk(ast.parse(program)) if isinstance(node, ast.For)):
        read = {it.id for it in ast.walk(loop.iter) if isinstance(it, ast.Name)} & {"xs", "ys"}
        body = [it for statement in loop.body for it in ast.walk(statement)]
        if any(
            isinstance(it, ast.Name) and isinstance(it.ctx, ast.Store) and it.id in read
            for it in body
        ):
            return True
    return False


def main(seed=455, count=600):
    writer = Writer(random.Random(seed))
    print(json.dumps({"define": DEFINE}))
    while count:
        program, before = "\n".join(writer.block(["a", "b", "c"], 2, False)), writer.variables()
        with contextlib.suppress(Unsuitable):
            if len(program) > 400 or rebinds_its_own_source(program):
                continue
            after = run(program, before)
            # Faults are too easy to come by.
            if after is not None or writer.dice.random() < 0.25:
                case = {"before": assignments(before.values()), "program": program}
                print(json.dumps(case | {"after": after and assignments(after)}))
                count -= 1


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
