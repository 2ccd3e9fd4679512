// The player's controls: what its body can do, what it can order, ask and tell, and what has been said to it.
import { h, nameOf, refill, seconds, setOptions, setText } from "./dom.js";

const VERBS = { request: "Order: ", ask: "Ask: ", propose: "Propose: ", tell: "", do: "" };
const capital = (words) => words.slice(0, 1).toUpperCase() + words.slice(1);

/** A form for one of several offers. Its fields last for as long as their offer does, so typing is never lost. */
function offerForm(app, name, button) {
  const what = h("select", { id: `${name}-what`, "aria-label": `What to ${name}`, onchange: () => update(offers) });
  const channel = h("select", { id: `${name}-channel`, "aria-label": "Channel" });
  const [blanks, send] = [h("span", { style: { display: "contents" } }), h("button.primary", { id: `${name}-send` }, button)];
  let offers = [];
  const current = () => offers.find((offer) => offer.key === what.value);
  const update = (latest) => {
    offers = latest;
    setOptions(what, offers.map(({ key, kind, words }) => [key, capital(VERBS[kind] + words)]));
    const offer = current();
    const field = ([title, choices]) => h(choices ? "select" : "input", { "aria-label": title }, !choices && { type: "text", placeholder: title, maxLength: 500, required: true });
    refill(blanks, [offer?.key, offer?.blanks.map(([title, choices]) => [title, !choices])], () => offer?.blanks.map(field));
    offer?.blanks.forEach(([, choices], index) => choices && setOptions(blanks.children[index], [...choices].sort().map((each) => [each, each])));
    setOptions(channel, (offer?.channels ?? []).map((each) => [each, `by ${each}`]));
    channel.hidden = !offer?.channels.length;
    what.disabled = send.disabled = !offer;
  };
  const onsubmit = (event) => {
    event.preventDefault();
    app.command({ do: "take", key: what.value, args: [...blanks.children].map((field) => field.value), channel: channel.value });
    blanks.querySelectorAll("input").forEach((field) => (field.value = ""));
  };
  return { element: h("form.row.wrap", { onsubmit }, what, blanks, channel, send), update };
}

function awaiting(app, [number, sender, words, needsWords]) {
  const field = h("input", { type: "text", "aria-label": "Your answer", placeholder: needsWords ? "Your answer" : "A reason, if you refuse" });
  const answer = (agree) => () => app.command({ do: "answer", number, agree, words: agree && !needsWords ? "" : field.value });
  return h("div", h("p.summary", `${nameOf(sender)}: ${words}`),
    h("div.row", field, h("button.primary", { onclick: answer(true) }, needsWords ? "Answer" : "Agree"), h("button", { onclick: answer(false) }, "Refuse")));
}

export function seatPanel(app) {
  const [act, speak] = [offerForm(app, "do", "Do it"), offerForm(app, "say", "Send")];
  const who = h("select", { id: "say-who", "aria-label": "To whom", onchange: () => (who.value ? app.choose(who.value) : app.render()) });
  const [duties, put, answer] = [h("div"), h("div"), h("p.verdict", { id: "answer", "aria-live": "polite" })];
  const [notices, radio] = [h("p.notices", { id: "notice", "aria-live": "polite" }), h("ol.radio", { id: "radio" })];
  const status = h("p.summary", { id: "status" });
  const quick = h("div.row.wrap", { id: "quick" });
  let [asked, followed] = [null, null];
  const why = h("button", { id: "ask-why", onclick: () => { asked = who.value; answer.textContent = ""; app.choose(who.value); } }, "Why?");
  const duty = ([words, claimable]) =>
    h("li", `${capital(words)} `, claimable && h("button.link", { onclick: () => app.command({ do: "claim", words }) }, "I have done it"));
  const update = (view) => {
    const seat = app.game?.seat;
    if (!seat) return;
    setText(status, seat.status);
    status.hidden = !seat.status;
    refill(duties, seat.duties, () => seat.duties.length > 0 && [h("h3", "Your part now"), h("ul.duties", seat.duties.map(duty))]);
    refill(put, seat.put, () => seat.put.map((each) => awaiting(app, each)));
    const own = seat.offers.filter(({ kind }) => kind === "do" || kind === "propose");
    const ready = own.filter(({ kind, blanks }) => kind === "do" && blanks.every(([, choices]) => choices?.length === 1));
    const press = ({ key, blanks }) => app.command({ do: "take", key, args: blanks.map(([, [only]]) => only), channel: null });
    const label = ({ words, blanks }) => capital([words, blanks.map(([, [only]]) => only).join(", ")].join(" ").trim());
    refill(quick, ready, () => ready.map((offer) => h("button", { onclick: () => press(offer) }, label(offer))));
    act.update(own.filter((offer) => !ready.includes(offer)));
    const parties = [...new Set(seat.offers.map((offer) => offer.who).filter(Boolean))].sort();
    setOptions(who, [...parties.map((ref) => [ref, nameOf(ref)]), ["", "everyone"]]);
    if (followed !== app.chosen && parties.includes(app.chosen)) who.value = followed = app.chosen;
    speak.update(seat.offers.filter((offer) => ["request", "ask", "tell"].includes(offer.kind) && (offer.who ?? "") === who.value));
    why.disabled = !who.value;
    if (asked && asked === view.chosen) {
      setText(answer, `At ${seconds(view.time)}, ${view.why?.summary ?? `${nameOf(asked)} has no mind to ask.`}`);
      asked = null;
    }
    const [, notice, good] = seat.notices.at(-1) ?? [0, "", true];
    setText(notices, notice);
    notices.className = `notices ${good ? "good" : "bad"}`;
    // Others' questions and bargains soon give way, or a busy market would crowd out what is said to the player.
    const dealings = new Set(view.talk.filter((each) => each.performative !== "inform").map((each) => each.conversation));
    const lasts = (each, index, all) => !(each.overheard && dealings.has(each.conversation)) || index >= all.length - 4;
    const said = view.talk.filter((each) => !each.repeat).filter(lasts).slice(-30).reverse();
    const party = (ref) => (ref === app.about.player ? "you" : ref ? nameOf(ref) : "all");
    const line = (each) => h(each.overheard ? "li.dim" : "li", h("span.dim", `${seconds(each.time)} `), h("b", party(each.from)),
      h("span.dim", each.overheard ? ", overheard: " : ` to ${party(each.to)}: `), each.text);
    refill(radio, said, () => (said.length ? said.map(line) : h("li.dim", "Nothing yet.")));
  };
  const element = h("div", status, duties, put, h("h3", "Act"), quick, act.element, notices,
    h("h3", "Speak"), h("div.row", who, why), speak.element, answer, h("h3", "Said and heard"), radio);
  return { element, update };
}
