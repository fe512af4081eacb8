// How each kind of puzzle is handled on the page: its controls, and what to tell a newcomer.

import { bridges } from "./bridges.js";
import { digits } from "./digits.js";
import { turning } from "./turning.js";

const TYPED = {
  controls: digits,
  candidates: "Small numbers are the values that are still possible.",
  pointer: "Choose a cell, then a number. Pencil marks are small notes.",
  keyboard: "Arrows move, a digit fills, Delete erases. Shift with a digit is a pencil mark, and Space toggles marks.",
};

const PUZZLES = {
  hashi: {
    controls: bridges,
    candidates: "A dotted bridge is still possible, and a cross is ruled out.",
    legend: "An island fades when it has all its bridges.",
    pointer: "Drag from an island to a neighbour, or click between them. Repeat for a double bridge, then for none.",
    keyboard: "Arrows move. Shift with an arrow builds that way, and so does Enter and then an arrow.",
  },
  skyscrapers: { ...TYPED, legend: "A taller building hides the lower ones behind it." },
  sudoku: TYPED,
  towers: {
    controls: turning("tower", [
      { name: "left and down", icon: "M-10 0H0V10M-6-4-10 0-6 4M-4 6 0 10 4 6" },
      { name: "right and down", icon: "M10 0H0V10M6-4 10 0 6 4M-4 6 0 10 4 6" },
      { name: "right and up", icon: "M10 0H0V-10M6-4 10 0 6 4M-4-6 0-10 4-6" },
      { name: "left and up", icon: "M-10 0H0V-10M-6-4-10 0-6 4M-4-6 0-10 4-6" },
    ]),
    candidates: "Small numbers are the aims that are still possible.",
    scenery: { dot: "attacker", solid: "wall" },
    legend: "Rings are towers, and dots are attackers. A shot passes through attackers, and stops at a wall.",
    pointer: "Click a tower to turn it, and see its shots.",
    keyboard: "Arrows move. Enter or Space turns a tower, 1 to 4 aim it, and Delete clears it.",
  },
};

/** A kind that is not listed above is played by typing digits. */
export function handlingOf(kindName) {
  return PUZZLES[kindName] ?? TYPED;
}
