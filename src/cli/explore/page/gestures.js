// What to click for a move, worked out from the position before it and after it.
//
// A gesture is a set of keys, each of which names something that scenes.js draws. A move may have several, or none.

import { range } from "./dom.js";

/** The most counters that are drawn in a row. */
export const MOST_COUNTERS = 30;

export const termsOf = (scene) => scene.parts ?? [scene];

const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

/** The items of `these` that are left when each of `those` cancels one. */
function without(these, those) {
  const left = [...those];
  return these.filter((it) => !(left.includes(it) && left.splice(left.indexOf(it), 1)));
}

const byKind = {
  board: (from, to) => [range(from.cells.length).filter((at) => from.cells[at] !== to.cells[at])],

  token: (_, to) => [[`vertex ${to.vertex}`]],

  word: (from, to) => [
    to.word.startsWith(from.word) && [`after ${to.word.slice(from.word.length)}`],
    from.word && to.word.endsWith(from.word) && [`before ${to.word.slice(0, -from.word.length)}`],
  ],

  heaps(from, to) {
    const [size] = without(from.heaps, to.heaps);
    const left = without(to.heaps, from.heaps);
    const taken = left.reduce((rest, it) => rest - it, size);
    return range(from.heaps.length).filter((row) => from.heaps[row] === size).flatMap((row) => {
      if (size > MOST_COUNTERS || left.length > 2) return [[`heap ${row}`]];
      if (left.length < 2) return [[`heap ${row} ${left[0] ?? 0}`]];
      // A split: the counters between the two parts, or else the first of the second part.
      return left.map((first) => range(Math.max(taken, 1)).map((at) => `heap ${row} ${first + at}`));
    });
  },

  variables(from, to, { bindings }, diagram) {
    const changes = from.variables
      .map(([name, before], at) => ({ name, before, after: to.variables[at][1] }))
      .filter((it) => !same(it.before, it.after));
    const sets = changes.filter((it) => it.before.set).map(({ name, before, after }) => {
      return { name, members: [...without(before.set, after.set), ...without(after.set, before.set)] };
    });
    if (sets.length) {
      const key = (name, it) => (diagram ? `${diagram.numbers_edges ? "edge" : "vertex"} ${it}` : `${name} ${it}`);
      const keys = (test) => sets.flatMap(({ name, members }) => members.filter(test).map((it) => key(name, it)));
      const bound = keys((it) => bindings.includes(it));
      return [[...new Set(bound.length ? bound : keys(() => true))]];
    }
    const keys = changes.map(lowered);
    return keys.every(Boolean) ? [keys] : [];
  },
};

/** The first counter that goes, if the variable only loses counters. */
function lowered({ name, before, after }) {
  const [old, now] = [before, after].map((it) => it.list ?? [it.integer]);
  const row = old.findIndex((it, at) => it !== now[at]);
  const isLower = old.length === now.length && now.every((it, at) => it >= 0 && it <= old[at]);
  return isLower && (old[row] > MOST_COUNTERS ? `${name} ${row}` : `${name} ${row} ${now[row]}`);
}

/** The gestures of each move. Every key begins with the number of its part. */
export function gesturesOf({ scene, moves, diagram }) {
  return moves.map((move) => {
    if (!move.scene) return [];
    const [before, after] = [scene, move.scene].map(termsOf);
    const part = before.length === 1 ? 0 : before.findIndex((it, at) => !same(it, after[at]));
    const gestures = byKind[before[part]?.kind]?.(before[part], after[part], move, diagram) ?? [];
    return gestures.filter((it) => it?.length).map((keys) => keys.map((key) => `${part}/${key}`));
  });
}
