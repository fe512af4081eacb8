// Passing keys, clicks and pointer movements to the buttons, and to the controls of the puzzle in hand.

import { changeZoom } from "./board.js";
import { openChooser } from "./chooser.js";
import { byId } from "./dom.js";
import { game } from "./game.js";
import { check, hint, solve } from "./help.js";
import { redo, restart, undo } from "./moves.js";
import { handlingOf } from "./puzzles.js";
import { spotOf } from "./spots.js";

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
  // A click on the keypad leaves the focus on the board, so that the keyboard goes on working there.
  byId("keypad").onmousedown = (event) => event.preventDefault();

  document.onkeydown = (event) => {
    if (game.view && !byId("chooser").open && useKey(event)) event.preventDefault();
  };
  document.onpaste = (event) => {
    if (!byId("chooser").open) openChooser(event.clipboardData.getData("text"));
  };
}

/** Returns whether the key was used. */
function useKey(event) {
  const key = event.key.toLowerCase();
  if (event.altKey) return false;
  if (event.ctrlKey || event.metaKey) {
    if (key !== "z" && key !== "y") return false;
    if (key === "y" || event.shiftKey) redo();
    else undo();
    return true;
  }
  if (key === "?") {
    hint();
    return true;
  }
  return controls().onKey(event, byId("board").contains(event.target));
}
