// Passing keys, clicks and pointer movements to the buttons, and to the controls of the puzzle in hand.

import { changeZoom } from "./board.js";
import { openChooser } from "./chooser.js";
import { writePending } from "./digits.js";
import { byId } from "./dom.js";
import { game } from "./game.js";
import { check, hint, solve } from "./help.js";
import { keepUnanswered, redo, restart, undo } from "./moves.js";
import { handlingOf } from "./puzzles.js";
import { cursor, focusCursor, spotOf } from "./spots.js";

const BUTTONS = {
  undo,
  redo,
  restart,
  check,
  hint,
  solve,
  "zoom-in": () => changeZoom(1),
  "zoom-out": () => changeZoom(-1),
};

function controls() {
  return handlingOf(game.puzzle.kind).controls;
}

export function listen() {
  for (const [id, act] of Object.entries(BUTTONS)) byId(id).onclick = () => game.view && act();
  byId("new").onclick = () => openChooser();

  const board = byId("board");
  board.onpointerdown = (event) => controls().onPointerDown?.(event);
  board.onpointermove = (event) => controls().onPointerMove?.(event);
  board.onpointerup = (event) => controls().onPointerUp?.(event);
  board.onpointerleave = board.onpointercancel = () => controls().onPointerLeave?.();
  board.onclick = (event) => {
    spotOf(event)?.button.focus({ preventScroll: true }); // Safari does not focus a button that is clicked
    controls().onClick?.(event);
  };
  document.addEventListener("click", beforeClick, { capture: true });
  document.onkeydown = (event) => {
    if (game.view && !isDialogOpen() && useKey(event)) event.preventDefault();
  };
  document.onpaste = (event) => {
    if (!isDialogOpen()) openChooser(event.clipboardData.getData("text"));
  };
  addEventListener("pagehide", () => {
    writePending();
    keepUnanswered();
  });
}

function isDialogOpen() {
  return document.querySelector("dialog[open]") !== null;
}

/** Whether the keyboard can press this element, other than as a part of the board. */
function isButton(target) {
  return target.closest("button:not(.spot), summary") !== null;
}

function beforeClick({ target, detail }) {
  writePending();
  // A click on a button leaves the focus on the board, so that the keyboard goes on working there.
  // One that comes from Enter or Space has a `detail` of 0.
  if (detail > 0 && isButton(target) && !isDialogOpen()) focusCursor();
}

/** Returns whether the key was used. */
function useKey(event) {
  const key = event.key.toLowerCase();
  const presses = key === " " || key === "enter";
  if (event.altKey || (presses && isButton(event.target))) return false;
  if (event.ctrlKey || event.metaKey) {
    if (key !== "z" && key !== "y") return false;
    writePending();
    if (key === "y" || event.shiftKey) redo();
    else undo();
    return true;
  }
  if (key === "?") {
    writePending();
    hint();
    return true;
  }
  if (controls().onKey(event)) {
    if (key !== "escape") focusCursor();
    return true;
  }
  // While no button has the focus, as after a reload, Enter and Space press the board's cursor.
  if (!presses || spotOf(event)) return false;
  cursor?.button.click();
  return true;
}
