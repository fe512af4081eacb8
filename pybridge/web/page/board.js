// The picture of the board: its layers, its size, and the marks that point at cells.

import { byId } from "./dom.js";
import { game } from "./game.js";
import { CELL, draw, redraw } from "./shapes.js";

const ZOOMS = [1, 1.5, 2, 3, 4, 6];
const SMALL_BOARD = 11; // up to this many cells across, a phone needs no zoom
const FEW_CELLS = 3;
const RULER = 0.46; // the breadth, in cells, of the strips that hold the row and column numbers

let zoom = 0;

/** The part of the plane that is shown, in cells. It has room for clues, and for the row and column numbers. */
export function frame() {
  const { rows, columns, margin } = game.board;
  return { top: -margin, left: -margin, down: rows + 2 * margin + 0.8, across: columns + 2 * margin + 0.8 };
}

export function setUpBoard() {
  const { top, left, down, across } = frame();
  const { rulers } = game.board;
  setViewBox(byId("picture"), [left, top, across, down]);
  setViewBox(byId("row-numbers"), [left, top, RULER, down]);
  setViewBox(byId("column-numbers"), [left, top, across, RULER]);
  redraw(byId("row-numbers"), rulers.filter(({ at: [row] }) => row >= 1));
  redraw(byId("column-numbers"), rulers.filter(({ at: [row] }) => row < 1));
  const board = byId("board");
  board.style.setProperty("--across", across);
  board.style.setProperty("--down", down);
  board.style.setProperty("--ruler", RULER);
  board.dataset.kind = game.puzzle.kind;
  board.hidden = false;
  redraw(byId("back"), game.board.back);
  redraw(byId("front"), game.board.front);
  byId("zoom").hidden = Math.max(game.board.rows, game.board.columns) <= SMALL_BOARD;
  changeZoom(-zoom);
}

function setViewBox(svg, lengths) {
  svg.setAttribute("viewBox", lengths.map((length) => length * CELL).join(" "));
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

/** Bring all that help has marked into sight. If it does not fit on a zoomed board, zoom out until it does. */
export function scrollToHighlight() {
  const layers = ["highlights", "under", "proposed", "over"].map(byId).filter((layer) => layer.firstChild);
  if (!layers.length) return;
  byId("viewport").scrollIntoView({ block: "nearest" });
  const marked = () => boxAround(layers.map((layer) => layer.getBoundingClientRect()));
  const fits = (inner, outer) => inner.width <= outer.width && inner.height <= outer.height;
  while (zoom > 0 && !fits(marked(), boxInSight())) changeZoom(-1);
  const [inner, outer] = [marked(), boxInSight()];
  const shift = (start, end, length) =>
    inner[start] >= outer[start] && inner[end] <= outer[end]
      ? 0
      : inner[start] - outer[start] - (outer[length] - inner[length]) / 2;
  byId("viewport").scrollBy(shift("left", "right", "width"), shift("top", "bottom", "height"));
}

function boxAround(boxes) {
  const [left, top] = ["left", "top"].map((side) => Math.min(...boxes.map((box) => box[side])));
  const [right, bottom] = ["right", "bottom"].map((side) => Math.max(...boxes.map((box) => box[side])));
  return new DOMRect(left, top, right - left, bottom - top);
}

/** The part of the screen in which the board shows, clear of its row and column numbers. */
function boxInSight() {
  const viewport = byId("viewport");
  const { left, top } = viewport.getBoundingClientRect();
  const ruler = byId("row-numbers").getBoundingClientRect().width;
  return new DOMRect(left + ruler, top + ruler, viewport.clientWidth - ruler, viewport.clientHeight - ruler);
}
