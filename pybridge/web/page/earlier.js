// The dialog that lists the earlier games, from which one can be got back.

import { byId, element } from "./dom.js";
import { begin, game, inTurn } from "./game.js";
import { earlierGames, isBegun, loadGame } from "./saved.js";
import { focusCursor } from "./spots.js";
import { shared } from "./storage.js";

const dialog = byId("earlier");
let kinds = [];

export function setUpEarlier(allKinds) {
  kinds = allKinds;
  byId("open-earlier").onclick = () => {
    fillIn();
    dialog.showModal();
  };
  byId("earlier-close").onclick = () => dialog.close();
  addEventListener("storage", () => dialog.open && fillIn());
}

/** Make an earlier game the current one of its kind. It is to be called in turn. */
export async function getBack(name) {
  const record = loadGame(name);
  if (!record) throw new Error("another tab has resumed or deleted that game");
  await begin(record);
  if (game.isSaved) shared.remove(name);
}

function fillIn() {
  const games = earlierGames();
  byId("earlier-games").replaceChildren(...games.map(row));
  byId("no-earlier").hidden = games.length > 0;
}

function row(saved) {
  const title = kinds.find(({ name }) => name === saved.puzzle.kind)?.title;
  const caption = [title, saved.size?.join?.(" × "), saved.level].filter(Boolean).join(" · ");
  const when = new Date(saved.replaced).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

  function resume() {
    dialog.close();
    inTurn(() => getBack(saved.name).then(focusCursor));
  }

  function remove() {
    if (isBegun(saved) && !saved.solved && !confirm(`Delete ${caption} and its moves for good?`)) return;
    shared.remove(saved.name);
    fillIn();
    byId("earlier-close").focus();
  }

  return element(
    "li",
    {},
    element("span", {}, element("strong", {}, caption), element("small", {}, `${progress(saved)} · ${when}`)),
    element("button", { className: "primary", ariaLabel: `Resume ${caption}, ${when}`, onclick: resume }, "Resume"),
    element("button", { ariaLabel: `Delete ${caption}, ${when}`, onclick: remove }, "Delete"),
  );
}

function progress({ solved, done }) {
  if (solved) return "Solved";
  return done.length === 1 ? "1 move" : `${done.length || "No"} moves`;
}
