//! The part of the language that is written in the language.
//!
//! These functions are inlined like the user's, so they take any types, fuse with generators, and
//! fold away on constants. One that changes a list takes it as its own, and returns it.

use std::sync::{Arc, OnceLock};

use crate::expr::syntax::{Code, Function, Stmt, StmtKind};

const PRELUDE: &str = r#"
def sum(items, start=0):
    for item in items:
        start = start + item
    return start

def any(items):
    for item in items:
        if item:
            return True
    return False

def all(items):
    for item in items:
        if not item:
            return False
    return True

def _extreme(items, greatest, has_default, default):
    found = False
    for item in items:
        best = (max(best, item) if greatest else min(best, item)) if found else item
        found = True
    if found:
        return best
    if has_default:
        return default
    raise "`min` or `max` of nothing"

def divmod(a, b):
    return a // b, a % b

def _power(base, exponent):
    result = 1
    while True:
        if exponent & 1:
            result *= base
        exponent >>= 1
        if not exponent:
            return result
        base *= base

def _lcm(a, b):
    return abs(a // gcd(a, b) * b) if a and b else 0

def divisors(n):
    found = [d for d in range(1, isqrt(max(n, 0)) + 1) if n % d == 0]
    for i in range(len(found) - 1, -1, -1):
        if found[i] * found[i] != n:
            found.append(n // found[i])
    return found

def combinations(items, size):
    if size < 0:
        raise "`combinations` of a negative size"
    items = list(items)
    n = len(items)
    if size == 2:
        return [[items[i], items[j]] for i in range(n) for j in range(i + 1, n)]
    found = []
    if size > n:
        return found
    chosen = list(range(size))
    while True:
        found.append([items[i] for i in chosen])
        last = size - 1
        while last >= 0 and chosen[last] == n - size + last:
            last -= 1
        if last < 0:
            return found
        chosen[last] += 1
        for i in range(last + 1, size):
            chosen[i] = chosen[i - 1] + 1

def _list(items):
    found = []
    for item in items:
        found.append(item)
    return found

def _set(items):
    found = set()
    for item in items:
        found.add(item)
    return found

def _repeat(items, times):
    if items and times > 2 ** 25 // len(items):
        raise "the lists outgrow the limit of 256 MiB"
    return [item for _ in range(times if items else 0) for item in items]

def _slice_bounds(n, has_start, start, has_stop, stop, has_step, step):
    if step == 0:
        raise "a step of zero"
    low, high = (0, n) if step > 0 else (-1, n - 1)
    start = max(low, min(high, start + n if start < 0 else start))
    stop = max(low, min(high, stop + n if stop < 0 else stop))
    return (
        start if has_start else low if step > 0 else high,
        stop if has_stop else high if step > 0 else low,
        step,
    )

def _slice(items, bounds):
    return [items[i] for i in range(bounds[0], bounds[1], bounds[2])]

def _equal(a, b):
    return len(a) == len(b) and all(x == y for x, y in zip(a, b))

def _less(a, b, or_equal):
    for x, y in zip(a, b):
        if x != y:
            return x < y
    return len(a) < len(b) + or_equal

def _contains(items, wanted):
    return any(item == wanted for item in items)

def _in_range(n, start, stop, step):
    return (start <= n < stop if step > 0 else stop < n <= start) and n % step == start % step

def _count(items, wanted):
    return sum(item == wanted for item in items)

def _index(items, wanted):
    for i, item in enumerate(items):
        if item == wanted:
            return i
    raise "the list does not hold that item"

def _insert(items, at, item):
    n = len(items)
    at = max(0, at + n) if at < 0 else min(at, n)
    items.append(item)
    for i in range(n, at, -1):
        items[i] = items[i - 1]
    items[at] = item
    return items

def _delete(items, at):
    for i in range(at, len(items) - 1):
        items[i] = items[i + 1]
    items.pop()
    return items

def _reverse(items, wanted):
    if wanted:
        for i in range(len(items) // 2):
            items[i], items[-1 - i] = items[-1 - i], items[i]
    return items

def _merge_sort(items):
    n = len(items)
    order = list(range(n))
    width = 1
    while width < n:
        merged = []
        for start in range(0, n, 2 * width):
            i, j = start, min(start + width, n)
            middle, end = j, min(j + width, n)
            while i < middle or j < end:
                if i == middle or j < end and items[order[j]] < items[order[i]]:
                    merged.append(order[j])
                    j += 1
                else:
                    merged.append(order[i])
                    i += 1
        order = merged
        width *= 2
    return [items[i] for i in order]

def _near_each(seeds, both_ways):
    found = set()
    for v in seeds:
        found |= _near(v, both_ways)
    return found

def _near_by(seeds, using, edges, both_ways):
    found = set()
    for e in using:
        u, v = edges[e]
        if u in seeds:
            found.add(v)
        if both_ways and v in seeds:
            found.add(u)
    return found

def _reach(seeds, within, both_ways):
    new = seeds & within
    rest = within - new
    while new:
        new = _near(new, both_ways) & rest
        rest ^= new
    return within - rest

def _reach_by(seeds, within, using, edges, both_ways):
    new = seeds & within
    rest = within - new
    while new:
        new = _near_by(new, using, edges, both_ways) & rest
        rest ^= new
    return within - rest

def _components(within, both_ways):
    found = []
    while within:
        part = _reach({min(within)}, within, both_ways)
        found.append(part)
        within ^= part
    return found
"#;

pub(super) fn function(name: &str) -> Option<&'static Function> {
    static FUNCTIONS: OnceLock<Vec<Arc<Function>>> = OnceLock::new();
    let parse = || {
        let block = Code::internal(PRELUDE).statements(true).expect("the prelude is in the subset");
        let function =
            |Stmt(it)| if let StmtKind::Define(function) = it { Some(function) } else { None };
        block.into_iter().filter_map(function).collect()
    };
    FUNCTIONS.get_or_init(parse).iter().find(|function| function.name == name).map(|it| &**it)
}
