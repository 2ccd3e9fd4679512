// The list of agents. Its rows are kept and rewritten, so that one which is being clicked never goes away.
import { byId, h, nameOf, setText } from "./dom.js";

const MOST_LISTED = 100;

export class Roster {
  matching = [];

  constructor(app) {
    this.app = app;
    byId("filter").oninput = () => app.render();
    byId("filter").onkeydown = (event) => {
      if (event.key === "Enter" && this.matching.length) app.choose(this.matching[0][0]);
      if (event.key === "Enter" || event.key === "Escape") byId("filter").blur();
    };
  }

  show({ agents }) {
    const [list, words] = [byId("agents"), byId("filter").value.trim().toLowerCase()];
    const exact = ([ref]) => Number(nameOf(ref).toLowerCase() === words);
    const fits = ([ref, kind, aim]) => `${nameOf(ref)} ${kind} ${aim ?? ""}`.toLowerCase().includes(words);
    this.matching = words ? agents.filter(fits).sort((a, b) => exact(b) - exact(a)) : agents;
    const listed = this.matching.slice(0, MOST_LISTED);
    const beyond = this.matching.slice(MOST_LISTED).find(([ref]) => ref === this.app.chosen);
    if (beyond) listed.splice(0, 1, beyond);
    while (list.children.length > listed.length) list.lastChild.remove();
    while (list.children.length < listed.length) {
      const button = h("button", { onclick: () => this.app.choose(button.value) }, h("b"), h("span"));
      list.append(h("li", button));
    }
    listed.forEach(([ref, kind, aim, minded], index) => {
      const [button, chosen, { player, played }] = [list.children[index].firstChild, ref === this.app.chosen, this.app.about];
      const doing = player ? (ref === player ? "you" : kind) : minded ? (aim ?? "idle") : ref === played ? "the player" : "moved by the game";
      Object.assign(button, { value: ref, title: `${kind}: ${doing}`, tabIndex: chosen || (!index && !this.app.chosen) ? 0 : -1 });
      button.setAttribute("aria-current", chosen);
      setText(button.firstChild, nameOf(ref));
      setText(button.lastChild, doing);
    });
    const more = this.matching.length - listed.length;
    setText(byId("more"), more ? `and ${more.toLocaleString("en")} more` : words && !listed.length ? "Nobody fits." : "");
  }

  /** Chooses the next agent, or with -1 the one before. */
  move(by) {
    const { matching } = this;
    const index = matching.findIndex(([ref]) => ref === this.app.chosen);
    if (!matching.length) return;
    const focused = byId("agents").contains(document.activeElement);
    this.app.choose(matching.at(index < 0 ? 0 : (index + by) % matching.length)[0]);
    const button = byId("agents").querySelector('[aria-current="true"]');
    button?.scrollIntoView({ block: "nearest", inline: "nearest" });
    if (focused) button?.focus();
  }
}
