// An invisible button over each thing on the board, for the keyboard, the pointer and screen readers.
// One of them is the cursor. Tab stops only there, and the arrow keys move it.

import { frame } from "./board.js";
import { byId, element } from "./dom.js";
import { game } from "./game.js";

/** The step in rows and columns of each arrow key. */
export const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

// A spot has `at`, its `button`, the `places` that can be filled there, and the `clue` that is printed there.
let spots = [];
export let cursor = null;

/** `scenery` names the things that a puzzle draws without a label, by their style. */
export function setUpSpots(scenery = {}) {
  const found = new Map();
  function spotAt(at) {
    if (!found.has(String(at))) found.set(String(at), { at, places: [], clue: "" });
    return found.get(String(at));
  }
  for (const place of game.board.places) {
    for (const at of place.where) spotAt(at).places.push(place);
  }
  for (const shape of [...game.board.back, ...game.board.front]) {
    const clue = shape.style === "given" ? shape.text : scenery[shape.style];
    if (clue) spotAt(shape.at).clue = clue;
  }
  spots = [...found.values()].sort((one, other) => one.at[0] - other.at[0] || one.at[1] - other.at[1]);

  const hadFocus = byId("spots").contains(document.activeElement);
  byId("spots").replaceChildren(...spots.map(makeButton));
  cursor = null;
  setCursor(spots.find((spot) => spot.places.length) ?? spots[0] ?? null);
  if (hadFocus) focusCursor();
}

function makeButton(spot) {
  const { top, left, down, across } = frame();
  spot.button = element("button", { className: "spot", tabIndex: -1, onfocus: () => setCursor(spot) });
  spot.button.style.top = `${(100 * (spot.at[0] - 0.5 - top)) / down}%`;
  spot.button.style.left = `${(100 * (spot.at[1] - 0.5 - left)) / across}%`;
  return spot.button;
}

function setCursor(spot) {
  if (cursor) cursor.button.tabIndex = -1;
  cursor = spot;
  if (cursor) cursor.button.tabIndex = 0;
}

export function focusCursor() {
  cursor?.button.focus({ preventScroll: true });
}

/** The spot that an event happened on, if any. */
export function spotOf(event) {
  return spots.find((spot) => spot.button === event.target);
}

/** Left and right go in reading order, so they reach every spot. Up and down keep to the column if they can. */
export function moveCursor([down, across]) {
  if (!cursor) return;
  const [row, column] = cursor.at;
  const distance = ({ at }) => Math.abs(at[0] - row) + (at[1] === column ? 0 : 1000 + Math.abs(at[1] - column));
  const ahead = spots.filter(({ at }) => (at[0] - row) * down > 0).sort((a, b) => distance(a) - distance(b));
  const next = across ? spots[spots.indexOf(cursor) + across] : ahead[0];
  (next ?? cursor).button.focus();
}

/** Name each spot for a screen reader. `describe` says what a spot holds. */
export function nameSpots(describe) {
  const broken = new Set(game.view.faults.flatMap((fault) => fault.cells).map(String));
  for (const spot of spots) {
    const name = `${placeName(spot.at)}: ${describe(spot)}${broken.has(String(spot.at)) ? ", breaks a rule" : ""}`;
    if (spot.button.ariaLabel !== name) spot.button.ariaLabel = name;
  }
}

function placeName([row, column]) {
  const { rows, columns } = game.board;
  if (row < 1 || row > rows) return `${row < 1 ? "Above" : "Below"} column ${column}`;
  if (column < 1 || column > columns) return `${column < 1 ? "Left" : "Right"} of row ${row}`;
  return `Row ${row}, column ${column}`;
}
