// The panels on one agent: why it acts, why it does not, and what it believes.
import { brainCard } from "./brains.js";
import { h, nameOf, patch, refill, seconds, setOptions, setText } from "./dom.js";

const STATUS = { perceived: "in view", remembered: "remembered", told: "told", briefed: "briefed", missing: "missing", elsewhere: "elsewhere" };

function heading(view) {
  const kind = view.thing?.class ?? view.agents.find(([ref]) => ref === view.chosen)?.[1];
  return h("div.who", h("b", nameOf(view.chosen)), h("span.dim", kind), (view.roles ?? []).map((role) => h("span.chip.scene", role)));
}

function factList(facts) {
  const fact = ([name, value, truth]) =>
    h(truth ? "span.wrong" : "span", `${name.replaceAll("_", " ")} `, h("b", value), truth && h("i", ` (truly ${truth})`));
  return h("div.facts", facts.map(fact));
}

const goalLine = (goal) => h("div.goal", h("b", goal.goal), goal.priority !== null && h("span.chip", `priority ${goal.priority}`));

function pursued(goal, brains) {
  const origin = [goal.since !== null && `since ${seconds(goal.since)}`, goal.origin, goal.grounds && `because ${goal.grounds}`];
  const grounds = h(brains.length ? "div.steady" : "div",
    origin.some(Boolean) && h("p", origin.filter(Boolean).join(", ")),
    goal.evidence.map((each) => h("p", `It believed that ${each}`)),
    goal.failure && h("p.bad", `An earlier try failed, since ${goal.failure}`),
    goal.plan && h("p", "Plan: ", goal.plan),
    goal.notes.map((note) => h("p", `Note: ${note}`)));
  return h("li", { "data-key": goal.goal }, goalLine(goal), grounds, brains.map(brainCard));
}

function putAside(goal) {
  const setback = goal.retry !== null && h("p.bad", `It failed, since ${goal.failure}. It will try again by ${seconds(goal.retry)}.`);
  return h("li", goalLine(goal), setback || (goal.grounds?.endsWith(" asked") && h("p", goal.grounds)));
}

export function whyPanel(app) {
  const enlarge = ({ target }) => target.closest(".enlarges") && app.lens.open(target.closest(".brain").dataset.key);
  const [top, rest, verdict] = [h("div"), h("div", { onclick: enlarge }), h("p.verdict", { id: "verdict" })];
  const goals = h("select", { id: "why-not", "aria-label": "Why not", onchange: () => app.askWhyNot(goals.value) });
  const whyNot = h("div", h("h3", "Why not…"), h("div.row", goals), verdict);
  const update = (view) => {
    const { why, chosen } = view;
    const steady = why?.brains.length ? ".steady" : "";
    patch(top, [chosen, view.roles, steady, why?.summary ?? [view.thing, view.doing]], () => {
      if (!chosen) return h("p.dim", "Choose an agent, from the list or the map, to ask it why.");
      if (why) return [heading(view), h(`p.summary${steady}`, { id: "summary", "data-key": chosen }, why.summary)];
      const mindless = view.thing || app.about.player ? "It has no mind to ask." : "Nothing is known of it at this moment.";
      return [heading(view), h("p.dim", mindless), view.doing && h("p", `Doing: ${view.doing}`), view.thing && [h("h3", "As it is"), factList(view.thing.facts)]];
    });
    whyNot.hidden = !why;
    setOptions(goals, [["", "Choose a goal"], ...(view.goals ?? [])]);
    if (why && goals.value !== app.goal && document.activeElement !== goals) goals.value = view.goals.some(([name]) => name === app.goal) ? app.goal : "";
    setText(verdict, (goals.value && view.whyNot) || "");
    const chain = () => why.chain.map((goal, place) => pursued(goal, why.brains.filter((brain) => brain.serves === place)));
    patch(rest, [chosen, why], () => why && h("div.steady", { "data-key": chosen },
      why.chain.length > 0 && [h("h3", "Goals and plans"), h("ol.chain", chain(), why.action && h("li.act", why.action))],
      why.background.length > 0 && [h("h3", "Meanwhile"), h("ul", why.background.map((goal) => h("li", goal)))],
      why.aside.length > 0 && [h("h3", "Put aside"), h("ul.aside", why.aside.map(putAside))],
      why.remarks.length > 0 && [h("h3", "Also"), why.remarks.map((remark) => h("p.dim", remark))],
    ));
  };
  return { element: h("div", top, whyNot, rest), update };
}

export function beliefsPanel() {
  const list = h("ul", { id: "beliefs" });
  const only = h("input", { type: "checkbox", onchange: () => update(last) });
  const [tools, words] = [h("label.row", only, "Only what it has wrong"), h("p.dim")];
  let last = null;
  const update = (view) => {
    last = view;
    const isWrong = (belief) => belief.gone || belief.facts.some(([, , truth]) => truth);
    const listed = (view.beliefs?.listed ?? []).filter((belief) => !only.checked || isWrong(belief));
    tools.hidden = !view.beliefs || !view.truth;
    const more = view.beliefs?.more ? `and ${view.beliefs.more} that are further off` : listed.length ? "" : "Nothing.";
    setText(words, view.believed ? more : "Choose an agent to see what it believes.");
    while (list.children.length > listed.length) list.lastChild.remove();
    while (list.children.length < listed.length) list.append(h("li.belief"));
    listed.forEach((belief, index) => {
      const age = belief.time === null ? "" : `, ${Math.max(Math.round(view.time - belief.time), 0)} s ago`;
      const status = belief.status === "told" && belief.teller ? `told by ${belief.teller}` : STATUS[belief.status];
      refill(list.children[index], [belief, age], () => [
        h("div.goal", h("span", h("b", nameOf(belief.ref)), h("span.dim", ` ${belief.class}`)), h(`span.chip.${belief.status}`, status + age)),
        factList(belief.facts),
        belief.gone && h("p.bad", "It is no longer in the world."),
      ]);
    });
  };
  return { element: h("div", tools, list, words), update };
}
