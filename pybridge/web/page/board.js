// The picture of the board: its layers, its size, and the marks that point at cells.

import { byId } from "./dom.js";
import { game } from "./game.js";
import { CELL, draw, redraw } from "./shapes.js";

const ZOOMS = [1, 1.5, 2, 3, 4, 6];
const SMALL_BOARD = 11; // up to this many cells across, a phone needs no zoom
const FEW_CELLS = 3;

let zoom = 0;

/** The part of the plane that is shown, in cells. It has room for clues, and for the row and column numbers. */
export function frame() {
  const { rows, columns, margin } = game.board;
  return { top: -margin, left: -margin, down: rows + 2 * margin + 0.8, across: columns + 2 * margin + 0.8 };
}

export function setUpBoard() {
  const { top, left, down, across } = frame();
  byId("picture").setAttribute("viewBox", [left, top, across, down].map((length) => length * CELL).join(" "));
  const board = byId("board");
  board.style.setProperty("--across", across);
  board.style.setProperty("--down", down);
  board.dataset.kind = game.puzzle.kind;
  board.hidden = false;
  redraw(byId("back"), game.board.back);
  redraw(byId("front"), game.board.front);
  byId("zoom").hidden = Math.max(game.board.rows, game.board.columns) <= SMALL_BOARD;
  changeZoom(-zoom);
}

export function changeZoom(steps) {
  zoom = Math.min(Math.max(zoom + steps, 0), ZOOMS.length - 1);
  byId("board").style.setProperty("--zoom", ZOOMS[zoom]);
  byId("zoom-out").ariaDisabled = zoom === 0;
  byId("zoom-in").ariaDisabled = zoom === ZOOMS.length - 1;
}

/**
 * Draw the current position, with its broken rules. Help may change the picture. It can replace the `entries` and
 * the `front`, add a `proposed` move and shapes that go `under` and `over` it, and name cells to `look` at.
 * It can also say what is `wrong`, in place of the broken rules: each item is a cell, or the two ends of a bridge.
 */
export function drawBoard({ entries, front, proposed = [], under = [], over = [], look = [], wrong } = {}) {
  const faults = wrong ? [] : game.view.faults;
  // A fault that concerns a whole line is only outlined, so that it does not hide one that is in a cell or two.
  const outlined = cellsOf(faults.filter((fault) => fault.cells.length > FEW_CELLS));
  const alarming = wrong ?? cellsOf(faults.filter((fault) => fault.cells.length <= FEW_CELLS)).map((at) => [at]);
  redraw(byId("highlights"), [
    ...look.map((at) => tile(at, "highlight")),
    ...outlined.map((at) => tile(at, "troubled")),
    ...alarming.flat().map((at) => tile(at, "conflict")),
  ]);
  redraw(byId("under"), under);
  draw(byId("entries"), entries ?? game.view.shapes);
  draw(byId("proposed"), proposed);
  draw(byId("front"), front ?? game.board.front);
  draw(byId("finished"), entries ? [] : game.view.finished.map(veil));
  redraw(byId("over"), over);
  redraw(byId("alarms"), alarming.flatMap(alarm));
}

function cellsOf(faults) {
  const cells = new Map(faults.flatMap((fault) => fault.cells).map((at) => [String(at), at]));
  return [...cells.values()];
}

/** An island that has all its bridges fades. */
function veil(at) {
  return { shape: "disc", at, radius: 0.38, style: "finished" };
}

function tile(at, style) {
  return { shape: "tile", at, style, side: 0.94 };
}

/** An exclamation mark, so that a fault does not show by its colour alone. */
function alarm([start, end]) {
  const at = end ? [(start[0] + end[0]) / 2, (start[1] + end[1]) / 2] : [start[0] - 0.33, start[1] + 0.33];
  const scale = end ? 1.5 : 1;
  return [
    { shape: "disc", at, radius: 0.14 * scale, style: "alarm" },
    { shape: "label", at, text: "!", size: 0.22 * scale, style: "alarm sign" },
  ];
}

/** Where a pointer is, as [row, column] with fractions. */
export function pointOf(event) {
  const box = byId("board").getBoundingClientRect();
  const { top, left, down, across } = frame();
  return [
    top + ((event.clientY - box.top) / box.height) * down,
    left + ((event.clientX - box.left) / box.width) * across,
  ];
}

/** On a zoomed board, scroll until the first highlighted cell is in sight. */
export function scrollToHighlight() {
  const [mark, viewport] = [byId("highlights").firstChild, byId("viewport")];
  if (!mark) return;
  const [inner, outer] = [mark.getBoundingClientRect(), viewport.getBoundingClientRect()];
  viewport.scrollBy(inner.left - outer.left - outer.width / 2, inner.top - outer.top - outer.height / 2);
}
