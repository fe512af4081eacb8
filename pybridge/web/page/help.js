// Check, Hint and Solve. All three ask Prolog the same question, and differ in how much of its answer they show.

import { drawBoard, scrollToHighlight } from "./board.js";
import { sentence } from "./dom.js";
import { askAboutGame, events, game, settled } from "./game.js";
import { showHint, stepCards } from "./hint.js";
import { say, sayFailure, showConflict, showVerdict } from "./message.js";
import { adopt } from "./moves.js";
import { connection } from "./server.js";

const STEP_MILLISECONDS = 700;
// An answer that comes sooner than this needs no word about waiting.
const THINKING_MILLISECONDS = 400;

let running = new AbortController();
let examining = new AbortController();
let isHelping = false; // whether the screen may show something other than the plain position
let nextStage = null; // goes on with the hint that is being shown

/** Give up any help that is under way. The server then stops its Prolog too. */
function stop() {
  running.abort();
  running = new AbortController();
  isHelping = false;
  nextStage = null;
}

function stopAndShowPosition() {
  if (isHelping) showVerdict();
  stop();
}

// Help is about one position, so it ends when the player does something else.
events.addEventListener("interrupt", stopAndShowPosition);
events.addEventListener("change", () => (nextStage = null));
events.addEventListener("open", examinePuzzle);
connection.addEventListener("back", examinePuzzle);

/** Run `task` in place of any other help. It gets the signal that tells it to give up. */
async function help(task) {
  stop();
  const { signal } = running;
  await settled();
  if (signal.aborted) return;
  isHelping = true;
  try {
    await task(signal);
  } catch (error) {
    if (signal.aborted) return;
    drawBoard();
    sayFailure(error);
  }
}

async function think(action, signal, actions = { Stop: stopAndShowPosition }) {
  const timer = setTimeout(() => say({ title: "Prolog is thinking…", actions }), THINKING_MILLISECONDS);
  try {
    return await askAboutGame(action, {}, signal);
  } finally {
    clearTimeout(timer);
  }
}

/** Show any answer but a hint. */
function showOutcome(answer) {
  if (answer.status === "mistake") {
    const isOne = answer.mistakes.length === 1;
    drawBoard({ wrong: answer.mistakes.map((mistake) => mistake.where) });
    say({
      tone: "bad",
      title: isOne ? "One entry is wrong" : `${answer.mistakes.length} entries are wrong`,
      items: answer.mistakes.map((mistake) => sentence(mistake.reason)),
      actions: { [isOne ? "Erase it" : "Erase them"]: () => adopt(answer.after) },
    });
  } else if (answer.status === "unsolvable") {
    game.conflict = answer;
    showConflict();
  } else {
    showVerdict();
  }
  scrollToHighlight();
}

export function check() {
  help(async (signal) => {
    const answer = await think("hint", signal);
    if (answer.status !== "hint") return showOutcome(answer);
    drawBoard();
    say({ tone: "good", title: "So far, so good", text: "There is a solution that has all your entries." });
  });
}

/** A puzzle that Prolog did not make may be impossible, which the player should hear even after starting on it. */
async function examinePuzzle() {
  examining.abort();
  examining = new AbortController();
  if (!game.view || game.level || game.conflict || game.view.solved) return;
  // If this fails or takes too long, the player has not asked for it, and Check will say what went wrong.
  const answer = await askAboutGame("examine", {}, examining.signal).catch(() => null);
  if (answer?.status !== "unsolvable") return;
  game.conflict = answer;
  if (!isHelping) showVerdict();
}

export function hint() {
  if (nextStage) return nextStage();
  help(async (signal) => {
    const answer = await think("hint", signal);
    if (answer.status === "hint") nextStage = showHint(answer);
    else showOutcome(answer);
  });
}

/** Play hint after hint. Each is a move of its own, so Undo and Redo go through the solution afterwards. */
export function solve() {
  const actions = { Stop: stopAndShowPosition, "Skip to the end": finish };
  help(async (signal) => {
    let answer = await think("hint", signal, actions);
    while (answer.after) {
      await adopt(answer.after, { interrupts: false });
      signal.throwIfAborted();
      if (answer.status === "hint") {
        const { picture, text } = stepCards(answer).at(-1);
        drawBoard(picture);
        scrollToHighlight();
        say({ tone: "hint", title: `Solving: ${answer.frames.at(-1).technique}`, text, actions });
      } else {
        const items = answer.mistakes.map((mistake) => sentence(mistake.reason));
        say({ tone: "hint", title: "Solving: erasing what is wrong", items, actions });
      }
      await new Promise((resolve) => setTimeout(resolve, STEP_MILLISECONDS));
      answer = await think("hint", signal, actions);
    }
    showOutcome(answer);
  });
}

function finish() {
  help(async (signal) => adopt(await think("finish", signal)));
}
