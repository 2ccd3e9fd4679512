// Draws a brain's latest choice in the form that suits it: small for the Why panel, or large for the lens.
import { h } from "./dom.js";
import { drawList, drawScores, drawSteps } from "./options.js";
import { drawSets } from "./sets.js";
import { drawSmallStates, drawStates } from "./states.js";
import { drawOutline, drawTree } from "./trees.js";

const LARGE = { tree: drawTree, states: drawStates, scores: drawScores, steps: drawSteps, sets: drawSets };
const SMALL = { ...LARGE, tree: drawOutline, states: drawSmallStates };

export const drawBrain = (brain, large) => brain.options.length > 0 && ((large ? LARGE : SMALL)[brain.form] ?? drawList)(brain);

export function brainCard(brain) {
  return h("section.brain", { "data-key": brain.key, "aria-label": brain.key },
    h("div.goal", h("span", h("b", brain.name), h("span.dim", ` ${brain.kind}`)), h("button.enlarges", { "aria-label": `Enlarge ${brain.name}` }, "Enlarge")),
    h("p.steady", brain.words),
    h("div", drawBrain(brain, false)));
}
