// The dialog in which a new puzzle is generated, pasted, or opened from a file.

import { byId, capitalised, element } from "./dom.js";
import { game } from "./game.js";
import { ask } from "./server.js";

// In base 64 a file grows by a third, and the server takes requests of up to 2 MB.
const LARGEST_FILE_MB = 1;
// The readers' messages name these as options of the command line. A kind may have more.
const READING_OPTIONS = [
  { name: "size_line", help: "The first line is the grid's size.", values: [true, false] },
  { name: "labels", help: "The first row or column is labels.", values: [true, false] },
  { name: "empty_lines", help: "Whether empty lines part grids.", values: ["split", "ignore"] },
];

const dialog = byId("chooser");
let kinds = [];
let onChosen = null;
let areColumnsChosen = false; // until then, they follow the rows
let running = new AbortController();

/** `chosen` is called with each new game, and with notes about it. */
export function setUpChooser(allKinds, chosen) {
  kinds = allKinds;
  onChosen = chosen;
  byId("kind").replaceChildren(...kinds.map((kind) => new Option(kind.title, kind.name)));
  byId("kind").onchange = fillIn;
  byId("size").onchange = () => {
    if (!areColumnsChosen) byId("columns").value = byId("size").value;
  };
  byId("columns").onchange = () => (areColumnsChosen = true);
  byId("generate").onsubmit = generate;
  byId("read").onsubmit = readText;
  byId("browse").onclick = () => byId("file").click();
  byId("file").onchange = readFile;
  byId("chooser-close").onclick = () => dialog.close();
  dialog.onclose = () => running.abort();
  fillIn();
}

/** `text` is what the player has pasted on the page, if anything. */
export function openChooser(text = "") {
  if (game.puzzle && byId("kind").value !== game.puzzle.kind) {
    byId("kind").value = game.puzzle.kind;
    fillIn();
  }
  report("");
  dialog.showModal();
  if (text) {
    byId("text").value = text;
    byId("read").querySelector("button").focus();
  }
}

function chosenKind() {
  return kinds.find((kind) => kind.name === byId("kind").value);
}

function fillIn() {
  const kind = chosenKind();
  for (const id of ["size", "columns"]) {
    byId(id).replaceChildren(...kind.sizes.map((size) => new Option(size)));
    byId(id).value = kind.size;
  }
  areColumnsChosen = false;
  const level = byId("level").value;
  byId("level").replaceChildren(...kind.levels.map((name) => new Option(capitalised(name), name)));
  if (kind.levels.includes(level)) byId("level").value = level;
  byId("size-name").textContent = kind.oblong ? "Rows" : "Size";
  byId("columns").parentElement.hidden = !kind.oblong;
  byId("text").placeholder = `For example: ${kind.example}`;
  byId("options").replaceChildren(...[...READING_OPTIONS, ...kind.options].map(optionMenu));
}

function optionMenu({ name, help, values }) {
  const flag = name.replaceAll("_", "-");
  function spelled(value) {
    if (typeof value === "boolean") return value ? `--${flag}` : `--no-${flag}`;
    return `--${flag} ${value}`;
  }
  const choices = values.map((value) => new Option(spelled(value), JSON.stringify(value)));
  return element("label", {}, help, element("select", { name }, new Option("Not set", "null"), ...choices));
}

function generate(event) {
  event.preventDefault();
  const rows = byId("size").value;
  const size = chosenKind().oblong ? `${rows}x${byId("columns").value}` : rows;
  const level = byId("level").value;
  request("generate", { size, level }, "Prolog is making a puzzle. A large one can take a minute…");
}

function readText(event) {
  event.preventDefault();
  read({ text: byId("text").value });
}

function readFile() {
  const [file] = byId("file").files;
  if (!file) return;
  byId("file").value = ""; // so that the same file can be chosen again
  if (file.size > LARGEST_FILE_MB * 1e6) {
    return report(`${file.name} is larger than the limit of ${LARGEST_FILE_MB} MB`, "bad");
  }
  // The bytes go to the server as they are, because its readers know the encodings and spreadsheets.
  const reader = new FileReader();
  reader.onload = () => read({ file: reader.result.split("base64,")[1] ?? "" });
  reader.onerror = () => report(`${file.name} cannot be read`, "bad");
  reader.readAsDataURL(file);
}

function read(source) {
  if (!byId("number").validity.valid) {
    byId("reading").open = true;
    byId("number").focus();
    return report("Which puzzle must be a whole number: 1 for the first, 2 for the second, and so on", "bad");
  }
  const menus = [...byId("options").querySelectorAll("select")];
  const options = Object.fromEntries(menus.map((menu) => [menu.name, JSON.parse(menu.value)]));
  request("read", { ...source, options, number: Number(byId("number").value) || 1 }, "Reading…");
}

async function request(action, details, meanwhile) {
  running.abort();
  running = new AbortController();
  const { signal } = running;
  report(meanwhile);
  try {
    const asked = chosenKind();
    const found = await ask(action, { kind: asked.name, ...details }, signal);
    const notes = found.note ? [`The reader notes: ${found.note}.`] : [];
    if (found.refusal) {
      const { title } = kinds.find(({ name }) => name === found.puzzle.kind);
      notes.push(`This has been opened as ${title}, because it does not read as ${asked.title}: ${found.refusal}.`);
    }
    if (found.several) notes.push(`This is puzzle ${details.number} of several; Reading options can pick another.`);
    byId("number").value = 1;
    dialog.close();
    onChosen(found, notes);
  } catch (error) {
    if (!signal.aborted) report(capitalised(error.message), "bad");
  }
}

function report(text, tone = "") {
  const status = byId("chooser-status");
  status.textContent = text;
  status.className = tone;
  if (text) status.scrollIntoView({ block: "nearest" });
}
