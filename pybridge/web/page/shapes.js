// The server's shapes (pybridge/render/shapes.py) as SVG. A shape's style becomes a class in board.css.
// A point is [row, column], and the centre of the first cell is [1, 1].

import { svgElement } from "./dom.js";

/** The side of a cell, in the picture's own units. */
export const CELL = 40;

// For each layer, the element of each shape that it shows.
const shown = new Map();

/** Make a layer show these shapes. Those that it shows already stay, which keeps a large board quick. */
export function draw(layer, shapes) {
  const before = shown.get(layer) ?? new Map();
  const after = new Map();
  for (const shape of shapes) {
    const key = JSON.stringify(shape);
    if (!after.has(key)) after.set(key, before.get(key) ?? layer.appendChild(toSvg(shape)));
  }
  for (const [key, element] of before) {
    if (!after.has(key)) element.remove();
  }
  shown.set(layer, after);
}

/** New shapes go on top of those that stay. Clearing a layer first makes sure of their order. */
export function redraw(layer, shapes) {
  draw(layer, []);
  draw(layer, shapes);
}

function toSvg(shape) {
  const style = { class: shape.style.replaceAll(" ", "-") };
  if (shape.shape === "line") {
    const [y1, x1, y2, x2] = [...shape.start, ...shape.end].map((length) => length * CELL);
    return svgElement("line", { ...style, x1, y1, x2, y2 });
  }
  const [y, x] = shape.at.map((length) => length * CELL);
  if (shape.shape === "disc") return svgElement("circle", { ...style, cx: x, cy: y, r: shape.radius * CELL });
  if (shape.shape === "tile") {
    const side = shape.side * CELL;
    return svgElement("rect", { ...style, x: x - side / 2, y: y - side / 2, width: side, height: side });
  }
  const size = shape.size * CELL;
  return svgElement("text", { ...style, x, y: y + 0.35 * size, "font-size": size }, shape.text);
}
