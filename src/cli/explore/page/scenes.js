// Drawing a position as what it is. `mark(key, name, badge, ...shapes)` wraps whatever a gesture may name.

import { drawDiagram } from "./diagram.js";
import { canvas, html, range, shortened, svg, text } from "./dom.js";
import { MOST_COUNTERS, termsOf } from "./gestures.js";

const CELL = 48;
const ROW = 34;
const MOST_ROWS = 40;
const MOST_LETTERS = 14;

const face = (x, y, size, rx = 0) => svg("rect", { class: "face", x, y, width: size, height: size, rx });

/** A column's name, as in a spreadsheet. */
const letters = (col) => (col >= 26 ? letters(Math.floor(col / 26) - 1) : "") + String.fromCharCode(97 + (col % 26));

function board({ cols, cells, sides }, { mark }) {
  if (!cells.length) return html("p", {}, "An empty board");
  const [rows, edge] = [cells.length / cols, 22];
  const squares = cells.map((symbol, at) => {
    const [col, row] = [at % cols, Math.floor(at / cols)];
    const [x, y] = [edge + col * CELL, edge + row * CELL];
    const [cx, cy, side] = [x + CELL / 2, y + CELL / 2, sides.indexOf(symbol)];
    const content = symbol === "#"
      ? svg("rect", { class: "wall", x, y, width: CELL, height: CELL })
      : symbol !== "." && [
        svg("circle", { class: `piece side${side < 0 ? 3 : side}`, cx, cy, r: 16 }),
        text(cx, cy - 1, symbol, "on"),
      ];
    const name = `${letters(col)}${row + 1}${symbol === "." ? "" : `, ${symbol}`}`;
    return mark(at, name, symbol === "." ? [cx, cy] : [x + CELL - 8, y + 9], face(x, y, CELL), content);
  });
  // What can be clicked comes last, so that its outline is not covered.
  squares.sort((a, b) => a.classList.contains("target") - b.classList.contains("target"));
  return canvas(
    [2 * edge + cols * CELL, edge + rows * CELL + 4],
    range(cols).map((col) => text(edge + (col + 0.5) * CELL, 9, letters(col), "note")),
    range(rows).map((row) => text(9, edge + (row + 0.5) * CELL, row + 1, "note")),
    squares,
  );
}

/** Labelled rows, each of `size` counters, or of the `members` of a set. */
function rows(all, mark) {
  const shown = all.slice(0, MOST_ROWS);
  const left = 22 + 9 * Math.max(...shown.map((it) => it.label.length));
  let [right, y] = [left, ROW / 2 - ROW];
  const shapes = shown.map(({ key, label, size, members }) => {
    const head = text(left - 14, (y += ROW), label, "label");
    const at = (place) => {
      right = Math.max(right, left + (place + 1) * ROW);
      return left + (place + 0.5) * ROW;
    };
    if (members) {
      return [head, members.map((member, place) => {
        if (place && place % 12 === 0) y += ROW;
        const x = at(place % 12);
        const shapes = [face(x - 15, y - 15, 30, 5), text(x, y + 2, member)];
        return mark(`${key} ${member}`, `${member} of ${label}`, [x + 9, y - 9], shapes);
      })];
    }
    if (size > MOST_COUNTERS) {
      const bar = svg("rect", { class: "face", x: left + 3, y: y - 12, width: at(7) + 14 - left, height: 24, rx: 12 });
      return [head, svg("g", { class: "counter" }, mark(key, label, [at(0), y], bar))];
    }
    const counters = range(Math.max(size, 0)).map((place) => {
      const disc = svg("circle", { class: "face", cx: at(place), cy: y, r: 14 });
      return mark(`${key} ${place}`, `counter ${place + 1} of ${label}`, [at(place), y], disc);
    });
    return [head, svg("g", { class: "counter" }, counters)];
  });
  const more = all.length > shown.length && text(left + 40, (y += ROW), `${all.length - shown.length} more`, "note");
  return canvas([Math.max(right, left + 80), y + ROW / 2], shapes, more);
}

function heaps({ heaps: sizes }, { mark }) {
  if (!sizes.length) return html("p", {}, "No heap is left");
  return rows(sizes.map((size, row) => ({ key: `heap ${row}`, label: String(size), size })), mark);
}

function word({ word: whole }, { mark, keys }) {
  const all = [...whole];
  const shown = all.length > MOST_LETTERS ? [...all.slice(0, 4), "…", ...all.slice(5 - MOST_LETTERS)] : all;
  const ends = ["before", "after"].map((end) => keys.filter((it) => it.startsWith(`${end} `)));
  const slots = [...(ends[0].length ? [""] : []), ...shown, ...(ends[1].length ? [""] : [])];
  const width = Math.max(slots.length * 54, 9 * 46);
  const tiles = slots.map((letter, at) => {
    const x = (width - slots.length * 54) / 2 + at * 54 + 3;
    if (!letter) return svg("rect", { class: "edge free", x, y: 4, width: CELL, height: CELL, rx: 7 });
    return [svg("rect", { class: "piece", x, y: 4, width: CELL, height: CELL, rx: 7 }), text(x + 24, 27, letter, "on large")];
  });
  let y = 62;
  const choices = ends.map((choices, end) => choices.map((key, at) => {
    const head = at === 0 && text(width / 2, (y += 14), ["add at the front", "add at the back"][end], "note");
    const [inRow, row] = [at % 9, Math.min(9, choices.length - at + (at % 9))];
    if (inRow === 0) y += at ? 46 : 14;
    const [x, letter] = [(width - row * 46) / 2 + inRow * 46 + 3, key.slice(key.indexOf(" ") + 1)];
    const tile = mark(key, key, [x + 33, y + 8], face(x, y, 40, 6), text(x + 20, y + 20, letter.replace(" ", "␣")));
    if (at === choices.length - 1) y += 48;
    return [head, tile];
  }));
  return canvas([width, y], tiles, choices);
}

function token({ vertex }, { mark, diagram }) {
  return drawDiagram(diagram, [{ members: [vertex], side: 3 }], mark);
}

function variables({ variables: all }, { mark, diagram }) {
  const places = diagram && (diagram.numbers_edges ? range(diagram.edges.length).map(String) : diagram.vertices);
  const onDiagram = all.filter(([, held]) => places && held.set?.every((it) => places.includes(String(it))));
  const sets = onDiagram.map(([name, held], at) => {
    return { name, members: held.set.map(String), side: onDiagram.length > 1 ? at % 4 : 3 };
  });
  const others = all.filter((it) => !onDiagram.includes(it)).flatMap(([name, { integer, list, set }]) => {
    const label = shortened(name, 16);
    if (set) return [{ key: name, label, members: set }];
    if (!list) return [{ key: `${name} 0`, label: `${label} = ${integer}`, size: integer }];
    if (!list.length) return [{ label: `${label} = []`, size: 0 }];
    return list.map((size, row) => ({ key: `${name} ${row}`, label: `${label}[${row}] = ${size}`, size }));
  });
  return [diagram && drawDiagram(diagram, sets, mark), others.length > 0 && rows(others, mark)].filter(Boolean);
}

/** The elements that show a view. `keys` are those of all its gestures. */
export function drawScene({ scene, diagram }, keys, mark) {
  return termsOf(scene).flatMap((term, part) => {
    const prefix = `${part}/`;
    const drawn = { board, heaps, word, token, variables }[term.kind](term, {
      diagram,
      keys: keys.filter((it) => it.startsWith(prefix)).map((it) => it.slice(prefix.length)),
      mark: (key, ...rest) => mark(prefix + key, ...rest),
    });
    return part ? [html("span", {}, "+"), drawn].flat() : drawn;
  });
}
