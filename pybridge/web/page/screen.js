// Keeping the screen in step with the game.

import { setUpBoard } from "./board.js";
import { byId, element } from "./dom.js";
import { events, game } from "./game.js";
import { sayFailure, showVerdict } from "./message.js";
import { handlingOf } from "./puzzles.js";
import { connection } from "./server.js";
import { nameSpots, setUpSpots } from "./spots.js";

const NOT_SAVED = "The browser's storage is full or switched off, so a reload will lose your latest moves.";

let notes = [];

/** `kinds` are the server's. `onKind` is called with the name of the one whose tab is chosen. */
export function setUpScreen(kinds, onKind) {
  const tabs = kinds.map(({ name, title }) => element("button", { name, onclick: () => onKind(name) }, title));
  byId("kinds").replaceChildren(...tabs);

  events.addEventListener("open", () => showPuzzle(kinds.find(({ name }) => name === game.puzzle.kind)));
  events.addEventListener("change", showPosition);
  events.addEventListener("note", (event) => addNotes([event.detail]));
  events.addEventListener("fail", (event) => sayFailure(event.detail));
  events.addEventListener("busy", () => (byId("board").ariaBusy = true));
  events.addEventListener("idle", () => (byId("board").ariaBusy = false));
  connection.addEventListener("back", () => game.view && showVerdict());

  const tellHeight = () => document.body.style.setProperty("--table-height", `${byId("table").offsetHeight}px`);
  new ResizeObserver(tellHeight).observe(byId("table"));
}

function showPuzzle(kind) {
  const { controls, scenery, legend = "", pointer, keyboard } = handlingOf(kind.name);
  const { rows, columns, symbols } = game.board;
  document.title = `${kind.title} · pysolve`;
  for (const tab of byId("kinds").children) tab.ariaCurrent = tab.name === kind.name;
  byId("caption").textContent = [kind.title, `${rows} × ${columns}`, game.level].filter(Boolean).join(" · ");
  byId("how").replaceChildren(
    element("p", {}, `${kind.summary.replace(/\b1 to N\b/, `${symbols[0]} to ${symbols.at(-1)}`)} ${legend}`),
    element("p", {}, pointer),
    element("p", { className: "keys" }, `${keyboard} Ctrl+Z undoes, Ctrl+Y redoes, and ? gives a hint.`),
  );
  setUpBoard();
  setUpSpots(scenery);
  byId("keypad").replaceChildren(...controls.keypad());
  notes = [];
}

function showPosition() {
  showVerdict();
  nameSpots(handlingOf(game.puzzle.kind).controls.describe);
  // These stay focusable while they have nothing to do, so that the keyboard does not lose its place.
  byId("undo").ariaDisabled = game.done.length === 0;
  byId("redo").ariaDisabled = game.undone.length === 0;
  addNotes([]);
}

/** Remarks that stay for as long as the puzzle does. */
function addNotes(more) {
  notes.push(...more);
  const text = [...notes, ...(game.isSaved ? [] : [NOT_SAVED])].join(" ");
  Object.assign(byId("note"), { textContent: text, hidden: !text });
}
