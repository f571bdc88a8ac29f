// Making elements. Users' words only ever become text nodes, so they are never markup.

export const byId = (id) => document.getElementById(id);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value != null) element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return element;
}

export const html = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const text = (x, y, words, kind) => svg("text", { x, y, class: kind }, String(words));

export const range = (count) => Array.from({ length: count }, (_, at) => at);

export const shortened = (words, most) =>
  [...words].length > most ? `${[...words].slice(0, most - 1).join("")}…` : words;

/** A drawing of this width and height, enlarged if it is small. */
export function canvas([width, height], ...children) {
  const scale = Math.max(1, Math.min(1.6, 560 / width, 360 / height));
  const size = { viewBox: `0 0 ${width} ${height}`, width: width * scale, height: height * scale };
  const drawing = svg("svg", { ...size, role: "group" }, children);
  // Any smaller, and a finger could not pick a cell, so it scrolls instead.
  drawing.style.minWidth = `${0.6 * width}px`;
  return drawing;
}

/** Lets the arrow keys move among the elements of `area` that match `selector`, to the nearest that way. */
export function steerWithArrows(area, selector) {
  const middle = (element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
  };
  area.addEventListener("keydown", (event) => {
    const way = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    if (!way) return;
    event.preventDefault();
    const from = middle(event.target);
    const costs = [...area.querySelectorAll(selector)].map((element) => {
      const [dx, dy] = middle(element).map((it, axis) => it - from[axis]);
      const along = dx * way[0] + dy * way[1];
      return { element, cost: along > 1 ? along + 3 * Math.abs(dx * way[1] + dy * way[0]) : Infinity };
    });
    costs.filter((it) => it.cost < Infinity).sort((a, b) => a.cost - b.cost)[0]?.element.focus();
  });
}
