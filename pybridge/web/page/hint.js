// Showing a hint in three stages: where to look, which technique, and the move with its picture.

import { drawBoard, scrollToHighlight } from "./board.js";
import { capitalised, sentence } from "./dom.js";
import { game } from "./game.js";
import { say } from "./message.js";
import { adopt } from "./moves.js";
import { handlingOf } from "./puzzles.js";
import { TECHNIQUES } from "./techniques.js";

const CELLS_NAMED = 9;

/**
 * The cards of a hint, in order. Each has a `picture` for `drawBoard`, a `title`, a `text` or `items`,
 * and the name of the button that leads `onward`.
 */
function cards(hint) {
  const { cells } = hint.frames[0];
  const picture = { look: cells, wrong: [] };
  const named = cells.slice(0, CELLS_NAMED).map((at) => `(${at})`);
  const more = cells.length > CELLS_NAMED ? ` and ${cells.length - CELLS_NAMED} more` : "";
  const techniques = [...new Set(hint.frames.map((frame) => frame.technique))];
  return [
    {
      picture,
      title: "Where to look",
      text: `Look at the outlined cells. By row and column, that is ${named.join(" ")}${more}.`,
      onward: "Which technique?",
    },
    {
      picture,
      title: "Which technique",
      items: techniques.map((name) => [capitalised(name), TECHNIQUES[name]].filter(Boolean).join(". ")),
      onward: "Show the move",
    },
    ...stepCards(hint),
  ];
}

/** A card for each step. The links of a supposition come before the step that draws the conclusion from them. */
export function stepCards(hint) {
  const made = [];
  const footnote = hint.plain ? "" : handlingOf(game.puzzle.kind).candidates;
  function add(frame, drawn, title) {
    const { cells: look, under, over } = frame;
    const placed = frame === hint.frames.at(-1) ? hint.placed : [];
    const proposed = placed.flatMap((place) => drawn[place]);
    const entries = Object.keys(drawn).flatMap((place) => (placed.includes(place) ? [] : drawn[place]));
    const picture = { entries, proposed, front: hint.front, under, over, look, wrong: [] };
    made.push({ picture, title, text: sentence(frame.reason), footnote, onward: "Next" });
  }

  let drawn = hint.drawn;
  hint.frames.forEach((frame, index) => {
    const count = hint.frames.length > 1 ? `Step ${index + 1} of ${hint.frames.length}` : "The move";
    let supposed = drawn;
    frame.chain.forEach((link, number) => {
      supposed = { ...supposed, ...link.drawn };
      add(link, supposed, `${count}: supposing, ${number + 1} of ${frame.chain.length}`);
    });
    drawn = { ...drawn, ...frame.drawn };
    add(frame, drawn, `${count}: ${frame.technique}`);
  });
  made.at(-1).onward = "Play it";
  return made;
}

/** Show the first card. Returns a function that goes on to the next, and from the last one plays the move. */
export function showHint(hint) {
  const all = cards(hint);
  let index = 0;

  function turn(steps) {
    index += steps;
    if (index === all.length) return adopt(hint.after);
    const { picture, onward, ...words } = all[index];
    const actions = { [onward]: () => turn(1) };
    if (index > 0) actions.Back = () => turn(-1);
    drawBoard(picture);
    scrollToHighlight();
    say({ tone: "hint", ...words, actions });
  }

  turn(0);
  return () => turn(1);
}
