// Showing the state. Nothing here changes it: `act` has what the user may do.

import { byId, html, shortened, svg, text } from "./dom.js";
import { drawScene } from "./scenes.js";

const MOST_LISTED = 500;
const MERIT = { win: 3, unknown: 2, draw: 1, lose: 0 };

const counted = (count, noun) => `${Number(count).toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** " in 3 moves", " by 2", or nothing. */
const extent = ({ remoteness, margin }) =>
  margin ? ` by ${String(margin).replace("-", "")}` : remoteness ? ` in ${counted(remoteness, "move")}` : "";

function playerName({ view, first }, side) {
  if (view.impartial) return side === first ? "First" : "Second";
  return side === "left" ? "Left" : "Right";
}

export function showGame({ game, settings }) {
  document.title = `${game.name} · Bouton`;
  byId("name").textContent = game.name;
  byId("about").textContent = game.about ?? "";
  byId("settings").hidden = !game.settings.length;
  byId("fields").replaceChildren(...game.settings.map(([preset, name]) => {
    const value = settings.get(name) ?? preset ?? "";
    const size = Math.min(30, value ? value.length + 1 : 8);
    return html("label", {}, `${name} `, html("input", { name, value, size, placeholder: "as written", spellcheck: false, autocapitalize: "off" }));
  }));
}

function showVerdict(state) {
  const { view, rating, result, reveal, step } = state;
  const name = (side) => playerName(state, side);
  const [mover, other] = [name(view.mover), name(view.mover === "left" ? "right" : "left")];
  const piece = view.scene.sides?.[+(view.mover === "right")];
  const bold = (kind, words) => html("b", { class: kind }, words);
  let words = [`${mover}${piece ? ` (${piece})` : ""} to move`];
  if (result) {
    const said = { win: `${mover} has won`, lose: `${other} has won`, draw: "a draw", unknown: "cut off, with no result" };
    words = [view.ended ? "The game is over: " : "A position has come three times: ", bold("open", said[result])];
  } else if (rating && reveal) {
    const verb = { win: "wins", lose: "loses", draw: "draws", unknown: "has no known result" }[rating.result];
    words.push(" ", bold(rating.result, verb + extent(rating)));
  }
  byId("verdict").replaceChildren(...words);
  byId("points").textContent = view.scoring ? `${name("left")} ${step.points.left} : ${step.points.right} ${name("right")}` : "";
}

/** Draws the position. Each thing to click has the best result of the moves that it may be part of. */
function showScene(state, act) {
  const { view, rating, reveal, chosen, candidates, gestures } = state;
  const results = new Map();
  for (const { move, keys } of candidates) {
    const result = reveal && rating ? rating.moves[move].result : "open";
    for (const key of keys) if (!(MERIT[results.get(key)] > MERIT[result])) results.set(key, result);
  }
  const mark = (key, name, [x, y], ...shapes) => {
    const result = results.get(key);
    if (!result) return svg("g", {}, shapes);
    const isRated = result !== "open";
    return svg("g", {
      class: `target ${result}${chosen.includes(key) ? " chosen" : ""}`,
      role: "button",
      tabindex: 0,
      "data-key": key,
      "aria-label": isRated ? `${name}: ${result}` : name,
      click: () => act.choose(key),
      keydown(event) {
        if (event.key !== "Enter" && event.key !== " ") return;
        event.preventDefault();
        act.choose(key);
      },
    }, shapes, isRated && text(x, y, result === "unknown" ? "?" : result[0].toUpperCase(), "badge"));
  };
  byId("scene").replaceChildren(...drawScene(view, [...new Set(gestures.flat(2))], mark));
  const hasTargets = byId("scene").querySelector(".target");
  byId("guide").textContent =
    state.result || state.isComputers ? ""
    : chosen.length ? `Go on, or pick from the list${candidates.some((it) => it.keys.length === chosen.length) ? ", or click again to end the move here" : ""}.`
    : !hasTargets ? "Pick a move from the list."
    : reveal ? "Click to move: W wins, D draws and L loses."
    : "Click to move.";
}

function showMoves({ view, rating, reveal, chosen, candidates, gestures, result }, act) {
  const all = result ? [] : view.moves.map((_, move) => move);
  const places = chosen.length ? [...new Set(candidates.map((it) => it.move))] : all;
  const standing = (move) => reveal && rating?.moves[move];
  // In a long list, what wins must not be lost from sight.
  if (places.length > MOST_LISTED && reveal && rating) places.sort((a, b) => MERIT[standing(b).result] - MERIT[standing(a).result]);
  const light = (move, isLit) => () => {
    for (const it of byId("scene").querySelectorAll(".target")) {
      it.classList.toggle("lit", isLit && Boolean(gestures[move][0]?.includes(it.dataset.key)));
    }
  };
  byId("moves").replaceChildren(...places.slice(0, MOST_LISTED).map((move) => {
    const [{ move: name, to, score, again }, rated] = [view.moves[move], standing(move)];
    const effects = [score && `scores ${score}`, again && "again"].filter(Boolean).join(", ");
    return html("li", {}, html("button", {
      class: rated ? rated.result : "open",
      title: shortened(to, 300),
      "data-key": `move ${move}`,
      click: () => act.make(move),
      mouseenter: light(move, true),
      mouseleave: light(move, false),
      focus: light(move, true),
      blur: light(move, false),
    }, html("span", {}, shortened(name, 200), effects && html("small", {}, ` ${effects}`)),
    rated && html("b", {}, `${rating.best === move ? "★ " : ""}${rated.result}${extent(rated).replace(/ moves?/, "")}`)));
  }));
  const shown = Math.min(places.length, MOST_LISTED);
  byId("count").textContent = shown < all.length ? `${shown} of ${all.length}` : all.length || "none";
}

function showWorth({ worth, reveal }) {
  byId("worth").hidden = !worth || !reveal;
  const measures = worth?.measures ?? [];
  byId("measures").replaceChildren(...measures.flatMap(([name, value]) => [html("dt", {}, name), html("dd", {}, value)]));
  byId("thermograph").hidden = !worth?.thermograph;
  if (worth?.thermograph) byId("thermograph").src = `data:image/svg+xml,${encodeURIComponent(worth.thermograph)}`;
}

function showHistory({ line, cursor }, act) {
  byId("history").replaceChildren(...line.map(({ name }, at) => html("li", {}, html("button", {
    class: at ? `side${+(line[at - 1].mover === "right")}` : null,
    "aria-current": at === cursor ? "step" : null,
    "data-key": `step ${at}`,
    click: () => act.goTo(at),
  }, at ? `${at}. ${shortened(name, 40)}` : "start"))));
}

/** Where the keyboard was, kept while what it was on is away. */
let focus = null;

export function show(state, act) {
  const { view, error, line, cursor } = state;
  const active = document.activeElement;
  if (active !== document.body) focus = active.dataset.key && { key: active.dataset.key, area: active.closest("[id]") };

  byId("error").hidden = !error;
  byId("error").textContent = error ?? "";
  byId("stopped").hidden = !state.isStopped;
  // A button that was truly disabled would lose the keyboard.
  byId("undo").ariaDisabled = cursor === 0;
  byId("redo").ariaDisabled = cursor === line.length - 1;
  byId("best").ariaDisabled = state.rating?.best == null || Boolean(state.result);
  byId("play").value = state.misere ? "misere" : "normal";
  byId("reveal").checked = state.reveal;
  if (view) {
    showVerdict(state);
    showScene(state, act);
    showMoves(state, act);
  } else {
    for (const id of ["verdict", "points", "scene", "guide", "moves", "count"]) byId(id).replaceChildren();
  }
  showWorth(state);
  showHistory(state, act);

  if (focus && document.activeElement === document.body) {
    const choices = [...focus.area.querySelectorAll("[data-key]")];
    (choices.find((it) => it.dataset.key === focus.key) ?? choices[0])?.focus({ preventScroll: true });
  }
}
