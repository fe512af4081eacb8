// Controls for puzzles whose cells take digits and pencil marks.

import { element } from "./dom.js";
import { game, marksAt, valueAt } from "./game.js";
import { enter, erase, toggleMark } from "./moves.js";
import { ARROWS, cursor, moveCursor } from "./spots.js";

const SECOND_DIGIT_MILLISECONDS = 800;
export const ERASING_KEYS = ["Backspace", "Delete", "0"];

const pencilButton = element("button", { ariaPressed: false, onclick: togglePencil }, "Pencil marks");
// Keys that may be only the start of a value, such as the 1 of 12: { text, place, asMark, timer }.
let pending = null;

function togglePencil() {
  pencilButton.ariaPressed = !isPencilOn();
}

function isPencilOn() {
  return pencilButton.ariaPressed === "true";
}

function write(place, value, asMark) {
  if (!game.board.places.includes(place)) return; // a given, or a cell of a puzzle that has just been replaced
  if (asMark) toggleMark(place, value);
  else enter(place, value);
}

function digitKey(symbol, index) {
  const onclick = () => write(cursor?.places[0], index + 1, isPencilOn());
  return element("button", { className: "digit", onclick }, symbol);
}

export function eraseAtCursor() {
  if (cursor?.places.length) erase(cursor.places[0]);
}

/** The symbols that begin with some typed text. */
function completions(text) {
  return game.board.symbols.filter((symbol) => symbol.toUpperCase().startsWith(text));
}

/** Whatever the player does next, other than typing on, comes after the value that they have begun. */
export function writePending() {
  if (!pending) return;
  const { text, place, asMark, timer } = pending;
  clearTimeout(timer);
  pending = null;
  const value = game.board.symbols.findIndex((symbol) => symbol.toUpperCase() === text) + 1;
  if (value) write(place, value, asMark);
}

/** Returns false if the key is no part of any value. */
function type(key, asMark) {
  const place = cursor?.places[0];
  if (pending && (pending.place !== place || !completions(pending.text + key).length)) writePending();
  const text = (pending?.text ?? "") + key;
  if (!completions(text).length) return false;
  clearTimeout(pending?.timer);
  pending = { text, place, asMark, timer: setTimeout(writePending, SECOND_DIGIT_MILLISECONDS) };
  if (completions(text).length === 1) writePending();
  return true;
}

export const digits = {
  keypad() {
    pencilButton.ariaPressed = false;
    const eraseButton = element("button", { onclick: eraseAtCursor }, "Erase");
    return [element("div", {}, ...game.board.symbols.map(digitKey)), element("div", {}, pencilButton, eraseButton)];
  },

  describe({ clue, places: [place] }) {
    if (!place) return `given ${clue}`;
    const symbol = (value) => game.board.symbols[value - 1];
    if (valueAt(place)) return symbol(valueAt(place));
    return marksAt(place).length ? `empty, pencil marks ${marksAt(place).map(symbol).join(" ")}` : "empty";
  },

  /** Returns whether the key was used. */
  onKey(event) {
    // Some keyboards need Shift for every digit, so Shift means a pencil mark only where it gives another character.
    const isShiftedDigit = event.shiftKey && /^Digit\d$/.test(event.code) && !/^\d$/.test(event.key);
    const key = isShiftedDigit ? event.code.at(-1) : event.key;
    if (key.length === 1 && type(key.toUpperCase(), isShiftedDigit || isPencilOn())) return true;
    if (key !== "Shift") writePending();
    if (ERASING_KEYS.includes(key)) eraseAtCursor();
    else if (key in ARROWS) moveCursor(ARROWS[key]);
    else if (key === " ") togglePencil();
    else return false;
    return true;
  },
};
