// Conversations as a sequence diagram: a lifeline for each party, and time running down.
import { h, nameOf, refill, seconds } from "./dom.js";

const MOST_LANES = 8;
const HUES = ["#5cc8e8", "#f5b83d", "#5fd393", "#f28cb1", "#b9a0ff", "#ff9a5c"];

const listeners = (message) => (message.to ? [message.to] : message.heard.map(([who]) => who));

/** The latest messages whose parties fit side by side, and those parties. */
function latestThatFit(messages, chosen) {
  const parties = new Set();
  let from = messages.length;
  for (; from > 0; from--) {
    const { from: sender, to } = messages[from - 1];
    const wanted = new Set([...parties, sender, to ?? chosen ?? sender]);
    if (wanted.size > MOST_LANES) break;
    wanted.forEach((party) => parties.add(party));
  }
  const shown = messages.slice(from);
  for (const party of shown.flatMap(listeners)) if (parties.size < MOST_LANES) parties.add(party);
  return { shown, lanes: [...parties].sort() };
}

function hueOf({ conversation }) {
  return HUES[[...conversation].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 9973, 0) % HUES.length];
}

function drawn(message, lanes, lost) {
  const centre = (ref) => (100 * (lanes.indexOf(ref) + 0.5)) / lanes.length;
  const from = centre(message.from);
  const ends = listeners(message).filter((ref) => lanes.includes(ref)).map(centre);
  const arrow = (to) => {
    const end = lost ? from + (to - from) * 0.7 : to;
    const kinds = [end < from && "leftward", lost && "lost", message.overheard && "overheard"].filter(Boolean);
    return h(["div.arrow", ...kinds].join("."), { style: { "margin-left": `${Math.min(from, end)}%`, width: `${Math.abs(end - from)}%` } });
  };
  const middle = (Math.min(from, ...ends) + Math.max(from, ...ends)) / 2;
  const notes = [!message.to && "to all", message.channel !== "voice" && message.channel, message.repeat && "again", message.overheard && "overheard", lost && "not heard"];
  const route = `${nameOf(message.from)} to ${message.to ? nameOf(message.to) : "all"}: ${message.performative}`;
  return h(message.repeat ? "li.repeat" : "li", { title: route, style: { "--hue": hueOf(message) } },
    h("p", { style: { position: "relative", left: `${middle}%`, translate: `-${middle}%` } },
      h("time", `${seconds(message.time)} `), message.text, notes.some(Boolean) && h("time", ` · ${notes.filter(Boolean).join(", ")}`)),
    ends.map(arrow));
}

export function talkPanel(app) {
  const diagram = h("div", { id: "sequence" });
  const everyone = h("input", { type: "checkbox", onchange: () => app.showEveryone(everyone.checked) });
  const tools = h("label.row", everyone, "Everyone's messages");
  const update = (view) => {
    if (!view.talk) return;
    const chosen = app.about.player ?? (app.everyone ? null : view.chosen);
    const { shown, lanes } = latestThatFit(view.talk, chosen);
    const lost = shown.map((each) => Boolean(each.to && each.due) && !each.heard.length && view.time > each.due + 0.25);
    const panel = diagram.closest("#panel");
    const atEnd = panel.scrollTop + panel.clientHeight > panel.scrollHeight - 30;
    tools.hidden = Boolean(app.about.player);
    const changed = refill(diagram, [shown, lost, chosen], () => {
      if (!shown.length) return h("p.dim", chosen ? `${nameOf(chosen)} has said and heard nothing yet.` : "Nothing has been said yet.");
      return [
        h("div.lanes", lanes.map((ref) => h(ref === view.chosen ? "span.chosen" : "span", { title: nameOf(ref) }, nameOf(ref)))),
        h("ol.sequence", { style: { "--lanes": lanes.length } }, shown.map((each, index) => drawn(each, lanes, lost[index]))),
      ];
    });
    if (changed && atEnd) panel.scrollTop = panel.scrollHeight;
  };
  return { element: h("div", diagram, tools), update };
}
