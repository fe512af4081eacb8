// What each technique means, for the second stage of a hint. The names are those that the server sends.

const naked = (count) => `${count} cells of one line or box have only that many candidates between them.`;
const hidden = (count) => `${count} values fit in only that many cells of one line or box.`;
const fish = (count) => `In ${count} rows, a value fits in only that many columns; or the other way round.`;

export const TECHNIQUES = {
  "hidden single": "Some value has only one cell left in a line or box.",
  "naked single": "Some cell has only one value left.",
  "locked candidates": "A value's places in a line all lie in one box, or its places in a box all lie in one line.",
  "naked pair": naked("Two"),
  "naked triple": naked("Three"),
  "naked quad": naked("Four"),
  "hidden pair": hidden("Two"),
  "hidden triple": hidden("Three"),
  "hidden quad": hidden("Four"),
  "X-wing": fish("two"),
  swordfish: fish("three"),
  jellyfish: fish("four"),
  "XY-wing": "A cell with the candidates XY sees one with XZ and one with YZ.",
  "XYZ-wing": "A cell with the candidates XYZ sees one with XZ and one with YZ.",
  "W-wing": "Two cells with the candidates XZ see the only two places for X in a line or box.",
  colouring: "The pairs of only places for one value form a network of two colours, and one colour is true.",
  "X-chain": "A chain of either-or links on one value makes one of its two ends true.",
  "XY-chain": "A chain of cells with two candidates makes one of its two ends true.",
  "alternating chain": "A chain of either-or links makes one of its two ends true.",

  "edge clue": "A clue limits how tall the buildings near it can be.",
  "line clues": "Only some orders of a line's heights fit its clues.",

  capacity: "Compare an island's number with the room that its neighbours have.",
  "full island": "An island that has all its bridges, or all but one, leaves little for its neighbours.",
  crossing: "A bridge blocks any that would cross it.",
  isolation: "A bridge must not finish a group that is cut off from the other islands.",
  "only way out": "A group of islands has one way left to reach the others.",
  "closed segment": "Without a certain bridge, some islands would have to finish a group that is cut off.",
  bottleneck: "One pair of islands is the only way left between two parts of the puzzle.",
  "blocked exit": "A bridge would cross, or use up, every way out of a part of the puzzle.",
  "shared neighbours": "Two islands need more than their two common neighbours can take.",
  parity: "Some islands have one way to the rest. See whether they need an odd or an even number of bridge ends.",
  chessboard: "Paint the islands black and white by turns. Each bridge serves one of each colour.",

  "blocked side": "Firing one way, a tower would hit another tower.",
  "only shooter": "Only one tower can safely hit an attacker.",
  "last shooter": "Of the towers that could hit an attacker, all but one must fire elsewhere.",

  contradiction: "Suppose something, and follow it until a rule breaks.",
  guess: "Nothing simple is forced here, so a choice has to be made.",
};
