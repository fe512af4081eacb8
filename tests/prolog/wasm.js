// node wasm.js PROLOG_FOLDER < GOALS: runs a JSON list of goals on swipl-wasm, and prints each one's `Out`.
const fs = require("fs");
const path = require("path");

async function main() {
  const swipl = await require("swipl-wasm")({ arguments: ["-q"] });
  copy(swipl.FS, process.argv[2], "/pysolve");
  const run = (goal) => swipl.prolog.query(`${goal}, format(atom(Text), '~q', [Out])`).once();
  run("use_module('/pysolve/core/puzzles'), Out = loaded");
  for (const goal of JSON.parse(fs.readFileSync(0, "utf8"))) {
    const answer = run(goal);
    console.log(answer.Text ?? JSON.stringify(answer.message ?? "failed"));
  }
}

function copy(wasmFiles, from, to) {
  wasmFiles.mkdir(to);
  for (const entry of fs.readdirSync(from, { withFileTypes: true })) {
    const source = path.join(from, entry.name);
    if (entry.isDirectory()) copy(wasmFiles, source, `${to}/${entry.name}`);
    else wasmFiles.writeFile(`${to}/${entry.name}`, fs.readFileSync(source));
  }
}

main();
