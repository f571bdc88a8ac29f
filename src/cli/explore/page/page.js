// The state of the page, what changes it, and the talk with the server. The rules and all solving are the server's.

import { byId, steerWithArrows } from "./dom.js";
import { gesturesOf } from "./gestures.js";
import { show, showGame } from "./panels.js";

const POLL = 400;
const COMPUTER_PAUSE = 450;
const REPETITIONS = 3;
const GONE = "The server does not answer. Start `bouton explore` again, and this page will go on.";

const other = (side) => (side === "left" ? "right" : "left");

const state = {
  settings: new Map(),
  /** Unknown until the link or the server says. */
  misere: null,
  reveal: true,
  /** The positions played through. The first has no `at` while it is the game's own start. */
  line: [],
  cursor: 0,
  /** The side that moved first in the game, which may be before the line begins. */
  first: null,
  game: null,
  view: null,
  rating: null,
  worth: null,
  error: null,
  isStopped: false,
  gestures: [],
  /** The keys that have been clicked towards a move. */
  chosen: [],

  get step() {
    return this.line[this.cursor];
  },
  get lead() {
    return this.step.points[this.step.mover] - this.step.points[other(this.step.mover)];
  },
  get visits() {
    const { position, mover } = this.step;
    return this.line.slice(0, this.cursor + 1).filter((it) => it.position === position && it.mover === mover).length;
  },
  /** The mover's result, if the game is over. */
  get result() {
    if (!this.view?.ended) return this.visits >= REPETITIONS ? "draw" : null;
    const result = this.view.scoring ? (this.lead > 0 ? "win" : this.lead < 0 ? "lose" : "draw") : this.view.ended;
    return (this.misere && { win: "lose", lose: "win" }[result]) || result;
  },
  get computer() {
    return { first: this.first, second: other(this.first) }[byId("computer").value];
  },
  get isComputers() {
    return Boolean(this.computer) && this.step.mover === this.computer && this.cursor === this.line.length - 1;
  },
  /** The gestures that the clicks so far may be part of. */
  get candidates() {
    const all = this.result ? [] : this.gestures.flatMap((gestures, move) => gestures.map((keys) => ({ move, keys })));
    return all.filter(({ keys }) => this.chosen.every((it) => keys.includes(it)));
  },
};

/** Counts refreshes, so that an answer to an earlier one is dropped. */
let epoch = 0;
/** When the question at hand was asked. */
let askedAt = null;
/** Whether `view` is still that of an earlier step. */
let isStale = false;
let stamp = null;

async function post(path, body) {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(path, { method: "POST", headers, body: JSON.stringify(body) });
  // A number past 2^53 keeps its digits.
  const exact = (_, value, context) =>
    typeof value === "number" && !Number.isSafeInteger(value) ? (context?.source ?? value) : value;
  return JSON.parse(await response.text(), exact);
}

async function ask(path) {
  const [own, { at, mover }] = [epoch, state.step];
  const lead = mover ? String(state.lead) : "0";
  const question = { settings: Object.fromEntries(state.settings), at, mover, lead, misere: Boolean(state.misere) };
  askedAt = Date.now();
  const answer = await post(path, { ...question, repeated: state.visits > 1 }).catch(() => ({ error: GONE }));
  if (own !== epoch) return null;
  askedAt = null;
  state.isStopped = Boolean(answer.stopped);
  byId("working").hidden = true;
  return answer;
}

const render = () => show(state, act);

async function refresh() {
  const own = ++epoch;
  isStale = true;
  const seen = await ask("view");
  if (!seen) return;
  isStale = false;
  const { game, view = null, error = null } = seen;
  if (game && JSON.stringify(game) !== JSON.stringify(state.game)) showGame(Object.assign(state, { game }));
  stamp = game?.stamp ?? stamp;
  state.misere ??= game?.misere;
  Object.assign(state, { view, error: seen.stopped ? null : error, rating: null, worth: null, chosen: [] });
  state.gestures = view ? gesturesOf(view) : [];
  if (view) {
    Object.assign(state.step, { position: view.position, mover: view.mover });
    state.first ??= view.mover;
    byId("position").value = view.position;
    writeLink();
  }
  render();
  if (!view) return;

  if (!state.result) {
    const rating = await ask("rate");
    if (!rating) return;
    if (!rating.error) state.rating = rating;
    else if (!rating.stopped) state.error = rating.error;
    render();
    if (rating.error) return;
    if (state.isComputers) return void setTimeout(() => own === epoch && act.best(), COMPUTER_PAUSE);
  }
  if (view.plain && state.reveal && (view.impartial || !state.misere)) {
    const worth = await ask("value");
    if (!worth) return;
    const reason = worth.error?.split("\n")[0].replace("error: ", "");
    if (!worth.stopped) state.worth = reason ? { measures: [["none", reason]] } : worth;
    render();
  }
}

function begin(at, mover, first = mover, points = { left: 0n, right: 0n }) {
  Object.assign(state, { line: [{ at, mover, points }], cursor: 0, first });
  refresh();
}

function writeLink() {
  const link = new URLSearchParams([...state.settings].map(([name, value]) => [`set.${name}`, value]));
  if (state.step.at != null) link.set("at", state.step.position);
  link.set("mover", state.step.mover);
  if (state.first !== state.step.mover) link.set("first", state.first);
  for (const [side, points] of Object.entries(state.step.points)) if (points) link.set(side, points);
  link.set("play", state.misere ? "misere" : "normal");
  byId("link").href = `#${link}`;
  history.replaceState(null, "", `#${link}`);
}

function readLink() {
  const link = new URLSearchParams(location.hash.slice(1));
  const settings = [...link].filter(([name]) => name.startsWith("set."));
  state.settings = new Map(settings.map(([name, value]) => [name.slice("set.".length), value]));
  state.misere = link.has("play") ? link.get("play") === "misere" : null;
  state.game = null;
  const side = (name) => ["left", "right"].find((it) => it === link.get(name));
  const points = (name) => BigInt(/^-?\d+$/.test(link.get(name)) ? link.get(name) : 0);
  begin(link.get("at"), side("mover"), side("first"), { left: points("left"), right: points("right") });
}

const act = {
  make(place, isBest = false) {
    if (isStale || (state.isComputers && !state.isStopped && !isBest)) return;
    const [{ move, to, score, again }, { mover, points }] = [state.view.moves[place], state.step];
    const step = { name: move, at: to, position: to, mover: again ? mover : other(mover), points: { ...points } };
    step.points[mover] += BigInt(score);
    state.line.splice(++state.cursor, Infinity, step);
    refresh();
  },

  /** A move is made once the clicks fit no other, or once one is repeated when they make a whole gesture. */
  choose(key) {
    const isRepeated = state.chosen.includes(key);
    if (!isRepeated) state.chosen.push(key);
    const fitting = state.candidates.filter((it) => !isRepeated || it.keys.length === state.chosen.length);
    const moves = new Set(fitting.map((it) => it.move));
    if (moves.size === 1) return act.make(...moves);
    if (isRepeated) state.chosen = state.chosen.filter((it) => it !== key);
    return render();
  },

  best() {
    if (state.rating?.best != null && !state.result) act.make(state.rating.best, true);
  },

  goTo(cursor) {
    if (!state.line[cursor]) return;
    state.cursor = cursor;
    refresh();
  },

  /** One step, and on past the computer's turns. */
  walk(way) {
    let cursor = state.cursor + way;
    while (state.line[cursor + way] && state.line[cursor].mover === state.computer) cursor += way;
    if (way > 0 || state.line[cursor]?.mover !== state.computer) act.goTo(cursor);
  },

  restart() {
    // Settings that do not load would leave no way back.
    if (!state.view && state.step.at == null) Object.assign(state, { settings: new Map(), game: null });
    begin(null, undefined);
  },

  /** It is sent until the question has ended, since it may overtake the question. */
  async cancel() {
    const own = epoch;
    while (askedAt && own === epoch) {
      await post("cancel", {}).catch(() => {});
      await new Promise((resolve) => setTimeout(resolve, POLL));
    }
  },

  set(changes) {
    Object.assign(state, changes);
    refresh();
  },
};

async function poll() {
  const status = await fetch("status").then((it) => it.json()).catch(() => null);
  byId("working").hidden = !askedAt || Date.now() - askedAt < POLL;
  byId("progress").textContent = status?.progress ? `Solving: ${status.progress}` : "Solving…";
  if (!status && state.error !== GONE) {
    state.error = GONE;
    render();
  } else if (status && status.stamp !== stamp && !isStale) {
    // The moves that led here may be no moves under the new rules.
    stamp = status.stamp;
    begin(state.step.at, state.step.mover, state.first, state.step.points);
  } else if (status && !isStale && (state.error === GONE || state.error?.startsWith("error: cannot read"))) {
    refresh();
  }
  setTimeout(poll, POLL);
}

const shortcuts = {
  u: () => act.walk(-1),
  r: () => act.walk(1),
  b: act.best,
  s: act.restart,
  m: () => act.set({ misere: !state.misere }),
  h: () => act.set({ reveal: !state.reveal }),
  escape() {
    if (!state.chosen.length) return act.cancel();
    state.chosen = [];
    return render();
  },
};

const on = (id, type, handler) => byId(id).addEventListener(type, (event) => {
  if (type === "submit") event.preventDefault();
  handler(event.target);
});

const buttons = { undo: shortcuts.u, redo: shortcuts.r, best: act.best, restart: act.restart, cancel: act.cancel, again: refresh };
for (const [id, handler] of Object.entries(buttons)) on(id, "click", handler);
on("play", "change", (select) => act.set({ misere: select.value === "misere" }));
on("reveal", "change", (box) => act.set({ reveal: box.checked }));
on("computer", "change", refresh);
on("jump", "submit", () => begin(byId("position").value, state.step.mover));
on("scene", "click", (target) => target.closest(".target") || (state.chosen.length && shortcuts.escape()));
on("settings", "submit", () => {
  for (const input of [...byId("fields").querySelectorAll("input")].filter((it) => it.value !== it.defaultValue)) {
    // Set anew, since the last of rival settings holds.
    state.settings.delete(input.name);
    if (input.value.trim()) state.settings.set(input.name, input.value);
    input.defaultValue = input.value;
  }
  state.game = null;
  begin(null, undefined);
});
document.addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("input:not([type=checkbox]), select");
  if (!isTyping && !event.ctrlKey && !event.metaKey && !event.altKey) shortcuts[event.key.toLowerCase()]?.();
});
window.addEventListener("hashchange", readLink);
steerWithArrows(byId("scene"), ".target");
steerWithArrows(byId("moves"), "button");
steerWithArrows(byId("history"), "button");

readLink();
setTimeout(poll, POLL);
