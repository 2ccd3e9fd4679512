// How a game ended: its outcome, its score, and the moments that it picks out.
import { h, refill, seconds, table } from "./dom.js";

const OUTCOMES = { success: ["Success", "good"], failure: ["Failure", "bad"], timeout: ["Out of time", "dim"] };
const points = (number) => String(Math.round(number * 10) / 10).replace("-", "−");

export function resultPanel(app) {
  const element = h("div", { id: "result" });
  const update = () => refill(element, app.about.result, () => {
    const { result, sampled, seed } = app.about;
    const [[words, tone], score] = [OUTCOMES[result.outcome], Object.entries(result.score ?? {})];
    const total = score.reduce((all, [, each]) => all + each, 0);
    return [
      h("div.who", h(`span.outcome.${tone}`, words), h("span.dim", `after ${seconds(result.seconds)}, seed ${seed}`)),
      score.length > 0 && [
        h("h3", "Score"),
        h("table", score.map(([reason, each]) => h("tr", h("td", reason), h(each < 0 ? "td.bad" : "td", points(each)))),
          h("tr.total", h("td", "Total"), h("td", { id: "score" }, points(total)))),
      ],
      result.measures.length > 0 && [h("h3", "Measures"), table(result.measures)],
      result.debrief?.length > 0 && [
        h("h3", "In their own words"),
        result.debrief.map((paragraph) => h("div.paragraph", paragraph.split("\n").map((line) => h("p", line.trim())))),
      ],
      sampled && h("p.dim", "This file holds a sample of the run's moments. The recording has every step."),
    ];
  });
  return { element, update };
}
