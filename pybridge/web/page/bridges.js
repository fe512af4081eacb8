// Controls for a puzzle whose places lie between two islands. The server has said which pairs there are.

import { pointOf } from "./board.js";
import { byId } from "./dom.js";
import { game, valueAt } from "./game.js";
import { cycle } from "./moves.js";
import { draw } from "./shapes.js";
import { ARROWS, cursor, moveCursor, spotOf } from "./spots.js";

// Both are in cells.
const SHORTEST_DRAG = 0.55;
const REACH_OF_A_CLICK = 0.4;
const DIRECTION_NAMES = { "-1,0": "up", "1,0": "down", "0,-1": "left", "0,1": "right" };

let chosen = null; // the island that was clicked first, and waits for a second
let dragged = null; // the island on which the pointer went down
let hasDragged = false;

/** The step in rows and columns that leads from an island along one of its places. */
function direction(spot, { where }) {
  const end = where.find((at) => String(at) !== String(spot.at));
  return [Math.sign(end[0] - spot.at[0]), Math.sign(end[1] - spot.at[1])];
}

function placeTowards(spot, step) {
  return spot?.places.find((place) => String(direction(spot, place)) === String(step));
}

/** The place that a drag points along, once the pointer has left its island. */
function placeOfDrag(event) {
  const [down, across] = pointOf(event).map((length, axis) => length - dragged.at[axis]);
  if (Math.max(Math.abs(down), Math.abs(across)) < SHORTEST_DRAG) return undefined;
  hasDragged = true;
  return placeTowards(dragged, Math.abs(down) > Math.abs(across) ? [Math.sign(down), 0] : [0, Math.sign(across)]);
}

/** The place under the pointer. Where two cross, it is the one that has a bridge, or else the nearer. */
function placeUnder(event) {
  const point = pointOf(event);
  function distance({ where: [start, end] }) {
    const outside = point.map((length, axis) => Math.max(start[axis] - length, length - end[axis], 0));
    return Math.hypot(...outside);
  }
  const near = game.board.places.filter((place) => distance(place) < REACH_OF_A_CLICK);
  near.sort((one, other) => distance(one) - distance(other));
  return near.find(valueAt) ?? near[0];
}

function preview(places) {
  const lines = places.map(({ where: [start, end] }) => ({ shape: "line", start, end, style: "preview" }));
  draw(byId("preview"), lines);
}

function choose(spot) {
  chosen?.button.removeAttribute("aria-pressed");
  chosen = spot;
  chosen?.button.setAttribute("aria-pressed", true);
  preview(chosen?.places ?? []);
}

function build(place) {
  choose(null);
  if (place) cycle(place);
}

export const bridges = {
  keypad() {
    choose(null);
    return [];
  },

  describe(spot) {
    const built = spot.places.filter(valueAt);
    const told = built.map((place) => `${valueAt(place)} ${DIRECTION_NAMES[direction(spot, place)]}`);
    const isFinished = game.view.finished.some(([row, column]) => row === spot.at[0] && column === spot.at[1]);
    const bridgesTold = built.length ? `bridges ${told.join(", ")}` : "no bridges";
    return `island ${spot.clue}, ${bridgesTold}${isFinished ? ", complete" : ""}`;
  },

  onPointerDown(event) {
    dragged = (event.button === 0 && spotOf(event)) || null;
    hasDragged = false;
    dragged?.button.setPointerCapture(event.pointerId);
  },

  onPointerMove(event) {
    if (dragged) {
      const place = placeOfDrag(event);
      if (hasDragged) preview(place ? [place] : []);
    } else if (!chosen && event.pointerType === "mouse") {
      const place = spotOf(event) ? undefined : placeUnder(event);
      preview(place ? [place] : []);
    }
  },

  onPointerUp(event) {
    const place = dragged && placeOfDrag(event);
    if (dragged && hasDragged) build(place);
    dragged = null;
  },

  onPointerLeave() {
    dragged = null;
    choose(chosen);
  },

  onClick(event) {
    // A drag with the mouse ends in a click too. One that comes from Enter or Space has a `detail` of 0.
    if (hasDragged && event.detail > 0) return;
    const spot = spotOf(event);
    const between = spot?.places.find((place) => chosen?.places.includes(place));
    if (!spot) build(placeUnder(event));
    else if (spot === chosen) choose(null);
    else if (between) build(between);
    else choose(spot);
  },

  onKey({ key, shiftKey }) {
    if (key === "Escape") choose(null);
    else if (!(key in ARROWS)) return false;
    else if (chosen || shiftKey) build(placeTowards(cursor, ARROWS[key]));
    else moveCursor(ARROWS[key]);
    return true;
  },
};
