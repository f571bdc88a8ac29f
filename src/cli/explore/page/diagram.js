// Drawing the graph on which a game is played.

import { canvas, range, shortened, svg, text } from "./dom.js";

const STEP = 78;

const around = (at, count, radius) => {
  const angle = (2 * Math.PI * at) / count;
  return [radius * Math.sin(angle), -radius * Math.cos(angle)];
};

/** Where each vertex goes, in steps. */
const layouts = {
  lattice: ({ vertices, shape: { cols, slanted } }) => vertices.map((_, at) => {
    const row = Math.floor(at / cols);
    return slanted ? [(at % cols) + row / 2, row * 0.866] : [at % cols, row];
  }),

  rings({ vertices, shape: { rings } }) {
    const count = vertices.length / rings;
    const inner = Math.max(rings > 1 ? 1.1 : 1.7, count / 7);
    return vertices.map((_, at) => around(at % count, count, inner + rings - 1 - Math.floor(at / count)));
  },

  sides: ({ vertices, shape: { first } }) => vertices.map((_, at) =>
    at < first ? [at - first / 2, 0] : [at - first - (vertices.length - first) / 2, 2]),

  // Stress majorization: distances on the page come as near as they can to distances in the graph.
  free({ vertices, edges }) {
    const all = range(vertices.length);
    const far = all.map((from) => all.map((to) => (from === to ? 0 : Infinity)));
    for (const [from, to] of edges) far[from][to] = far[to][from] = Math.min(far[from][to], 1);
    for (const via of all) for (const a of all) for (const b of all) far[a][b] = Math.min(far[a][b], far[a][via] + far[via][b]);
    const apart = 1 + Math.max(1, ...far.flat().filter(Number.isFinite));
    const wish = (a, b) => 1.35 * Math.min(far[a][b], apart);
    const points = all.map((at) => [wish(0, at) + 0.01 * at, Math.sin(2.4 * at) * apart / 2]);
    for (let round = 0; round < 150 && all.length > 1; round += 1) {
      for (const a of all) {
        let [x, y, total] = [0, 0, 0];
        for (const b of all.filter((it) => it !== a)) {
          const [dx, dy] = [points[a][0] - points[b][0], points[a][1] - points[b][1]];
          const [weight, stretch] = [wish(a, b) ** -2, wish(a, b) / (Math.hypot(dx, dy) || 1)];
          [x, y, total] = [x + weight * (points[b][0] + stretch * dx), y + weight * (points[b][1] + stretch * dy), total + weight];
        }
        points[a] = [x / total, y / total];
      }
    }
    // A dense graph comes out crowded.
    const nearest = Math.min(1, ...all.flatMap((a) => all.slice(a + 1).map((b) => distance(points[a], points[b]))));
    return points.map((point) => point.map((it) => it / Math.max(nearest, 0.3)));
  },
};

const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

let last = {};

function placed(diagram) {
  const key = JSON.stringify(diagram);
  if (last.key !== key) {
    const points = layouts[diagram.shape.kind](diagram);
    const least = [0, 1].map((axis) => Math.min(...points.map((it) => it[axis])));
    last = { key, points: points.map((point) => point.map((it, axis) => 44 + STEP * (it - least[axis]))) };
  }
  return last.points;
}

/** An edge that stops short of its ends, and the points at which its number may go. Arrows are bowed, so that a pair shows. */
function curve(from, to, directed, radius) {
  if (from === to) {
    const [x, y] = from;
    return { path: `M${x - 12} ${y - radius}c-16 -30 40 -30 24 0`, spots: [[x, y - radius - 22]] };
  }
  const length = distance(from, to);
  const [ux, uy] = [(to[0] - from[0]) / length, (to[1] - from[1]) / length];
  const at = (along, aside) => [from[0] + ux * along - uy * aside, from[1] + uy * along + ux * aside];
  if (!directed) return { path: `M${from}L${to}`, spots: [0.5, 0.38, 0.62, 0.26, 0.74].map((it) => at(it * length, 0)) };
  const end = length - radius - 6;
  const head = `M${at(end - 8, 12)}L${at(end, 5)}L${at(end - 10, 2)}`;
  return { path: `M${at(radius, 5)}Q${at(length / 2, 13)} ${at(end, 5)}${head}`, spots: [at(length / 2, 9)] };
}

/** `sets` are of vertices or, if the diagram numbers its edges, of those. */
export function drawDiagram(diagram, sets, mark) {
  const { vertices, edges, directed, whole, numbers_edges: onEdges } = diagram;
  const points = placed(diagram);
  const radius = onEdges ? 7 : vertices.some((it) => it.length > 2) ? 23 : 17;
  const holding = (name) => sets.filter((it) => it.members.includes(String(name)));

  const curves = edges.map(([from, to]) => curve(points[from], points[to], directed, radius));
  const lines = edges.map(([, , owner], at) => {
    const side = onEdges ? holding(at)[0]?.side : { left: 0, right: 1 }[owner];
    const weight = onEdges ? (side === undefined ? "free" : "held") : "";
    return svg("path", { class: `edge ${weight} side${side}`, d: curves[at].path });
  });
  const taken = [];
  const numbers = onEdges && curves.map(({ spots }, at) => {
    const [cx, cy] = spots.find((spot) => taken.every((it) => distance(it, spot) > 30)) ?? spots[0];
    taken.push([cx, cy]);
    const shapes = [svg("circle", { class: "face", cx, cy, r: 12 }), text(cx, cy, at, "note")];
    return mark(`edge ${at}`, `edge ${at}`, [cx + 17, cy - 12], shapes);
  });
  const discs = vertices.map((name, at) => {
    const [cx, cy] = points[at];
    if (onEdges) return svg("circle", { class: "vertex", cx, cy, r: radius });
    const slices = holding(name).map(({ side }, slice, { length }) => {
      const [start, end] = [slice, slice + 0.9999].map((it) => around(it, length, radius)).map(([x, y]) => [cx + x, cy + y]);
      return svg("path", { class: `piece side${side}`, d: `M${cx} ${cy}L${start}A${radius} ${radius} 0 ${+(length === 1)} 1 ${end}z` });
    });
    const label = text(cx, cy, shortened(name, 6), `${name.length > 2 ? "note" : ""} ${slices.length ? "on" : ""}`);
    const halo = svg("circle", { class: "face", cx, cy, r: radius + 6 });
    const disc = svg("circle", { class: "vertex", cx, cy, r: radius - 0.75 });
    const shapes = [svg("title", {}, name), halo, disc, slices, label];
    return svg("g", { class: "halo" }, mark(`vertex ${name}`, name, [cx + radius + 7, cy - radius - 3], shapes));
  });

  const [width, height] = [0, 1].map((axis) => 44 + Math.max(44, ...points.map((it) => it[axis])));
  let x = 10;
  const legend = sets.filter((it) => it.name).map(({ name, side }) => {
    const [left, label] = [x, shortened(name, 16)];
    x += 34 + 7 * label.length;
    return [svg("circle", { class: `piece side${side}`, cx: left + 6, cy: height + 4, r: 6 }), text(left + 17 + 3.5 * label.length, height + 4, label, "note")];
  });
  const note = !whole && text(width / 2, height + 4, "the nearest part of the graph", "note");
  return canvas([Math.max(width, x), height + 16], lines, discs, numbers, legend, note);
}
