// Controls for a puzzle whose pieces are turned: a click gives the next aim, and a digit gives that aim.

import { ERASING_KEYS, eraseAtCursor } from "./digits.js";
import { element, svgElement } from "./dom.js";
import { valueAt } from "./game.js";
import { cycle, enter } from "./moves.js";
import { ARROWS, cursor, moveCursor, spotOf } from "./spots.js";

/** `piece` is what one is called. `aims` has the `name` and the `icon`, an SVG path, of each digit from 1. */
export function turning(piece, aims) {
  function aim(value) {
    if (cursor?.places.length) enter(cursor.places[0], value);
  }

  function key({ name, icon }, index) {
    const picture = svgElement("svg", { viewBox: "-12 -12 24 24" }, svgElement("path", { d: icon }));
    const properties = { className: "aim", ariaLabel: `${index + 1}: ${name}`, onclick: () => aim(index + 1) };
    return element("button", properties, String(index + 1), picture);
  }

  return {
    keypad: () => [element("div", {}, ...aims.map(key), element("button", { onclick: eraseAtCursor }, "Erase"))],

    describe({ clue, places: [place] }) {
      if (!place) return clue;
      return `${piece}, ${valueAt(place) ? `aimed ${aims[valueAt(place) - 1].name}` : "not aimed"}`;
    },

    // Enter and Space click the button that has the focus, so they come here too.
    onClick(event) {
      const place = spotOf(event)?.places[0];
      if (place) cycle(place);
    },

    onKey({ key }) {
      if (aims[Number(key) - 1]) aim(Number(key));
      else if (ERASING_KEYS.includes(key)) eraseAtCursor();
      else if (key in ARROWS) moveCursor(ARROWS[key]);
      else return false;
      return true;
    },
  };
}
