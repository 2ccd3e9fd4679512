/** Plays the scenario that is named, and prints `[name, value]` for each thing that Pineal's own tests are to judge. */
import { decode, encode } from "@msgpack/msgpack";
import { ActionFailed, type Agent, type Deed, Engine, type EngineOptions, Host, type Lasting, LinkError } from "pineal";

const note = (name: string, value: unknown): void => console.log(JSON.stringify([name, value ?? null]));
const worker = (id: string, x: number, y: number) => ({ id, x, y, name: "", load: 0 });
const crate = (id: string, x: number, y: number, label = "") => ({ id, x, y, label, open: false, weight: 0 });
type Worker = ReturnType<typeof worker>;
interface Work {
  how: string;
}

/** The game of yard.yaml. Ann is a player's body, and bob has a mind. */
async function yard(
  play: (engine: Engine, finish: typeof ended, ann: Worker) => Promise<unknown>,
  options: EngineOptions = {},
) {
  const work = (_: Worker, { how }: Work): void => note("work", how);
  const actions = { work, ...options.actions };
  const engine = await Engine.connect({ onProblem: (reason) => note("log", reason), ...options, actions });
  const ann = engine.add(worker("ann", 1.5, 1.5), "Worker");
  engine.add(worker("bob", 2.5, 2.5), "Worker", { mind: "hand", params: { prefix: "heard " } });
  async function ended<T>(name: string, deed: Deed<T>): Promise<T | undefined> {
    while (!deed.done) await engine.step(0.1);
    note(name, [deed.state, deed.code, deed.value]);
    return deed.value;
  }
  await play(engine, ended, ann);
  await engine.close();
}

async function attempt(name: string, call: () => unknown): Promise<void> {
  try {
    note(name, await call());
  } catch (error) {
    note(name, error instanceof ActionFailed ? error.code : String(error));
  }
}

const scenarios: Record<string, (argument?: string) => Promise<unknown>> = {
  count: (codec) =>
    yard((engine, finish) => finish("count", engine.adopt("bob", "count", 60)), {
      codec: codec === "msgpack" ? { encode, decode } : undefined,
    }),

  large: (codec) =>
    yard(
      async (engine, finish) => {
        for (let n = 0; n < 300; n++) engine.add(crate(`crate ${n}`, n % 10, Math.floor(n / 30)), "Crate");
        const long = engine.add(crate("long", 2, 2, "é🔥".repeat(3000)), "Crate");
        await finish("view", engine.view("ann"));
        await finish("read", engine.adopt("bob", "read_out", long));
      },
      { maxSize: 1024, codec: codec === "msgpack" ? { encode, decode } : undefined },
    ),

  handlers() {
    function* last(frames: number): Lasting<number> {
      let spent = 0;
      try {
        for (; frames > 0; frames--) spent += yield;
      } finally {
        note("left", frames > 0);
      }
      return spent;
    }
    const work = (_: Worker, { how }: Work, signal: AbortSignal): unknown => {
      signal.onabort = () => note("aborted", how);
      if (how === "jam") throw new ActionFailed("it has jammed", "jammed");
      if (how === "crash") throw new Error("oops");
      if (how === "later") return Promise.resolve(7);
      return how === "nan" ? NaN : last(how === "last" ? 3 : Infinity);
    };
    return yard(
      async (engine, finish) => {
        for (const how of ["jam", "crash", "nan", "later", "last"])
          await finish(how, engine.request("ann", "work", how));
        const deed = engine.request("ann", "work", "for ever");
        for (let n = 0; n < 3; n++) await engine.step(0.1);
        deed.cancel();
        await finish("for ever", deed);
      },
      { actions: { work } },
    );
  },

  orders: () =>
    yard(
      async (engine, finish) => {
        const box = engine.add(crate("box", 3, 3), "Crate");
        await finish("say", engine.say("ann", "Zoë 🔥", { to: "bob" }));
        await finish("unseal", engine.request("ann", "unseal", box));
        note("open", box.open);
        engine.emit("Bang", { pos: { x: 3, y: 2 }, what: "a shot" });
        for (let n = 0; n < 3; n++) await engine.step(0.1);
        await finish("suspend", engine.suspend("bob"));
        const counting = engine.adopt("bob", "count", 2);
        await finish("why not", engine.whyNot("bob", "count"));
        const saved = await finish("save", engine.save());
        await finish("resume", engine.resume("bob"));
        await finish("count", counting);
        note("time", engine.time);
        engine.remove(box);
        await finish("view", engine.view("ann"));
        engine.add(box, "Crate");
        await finish("load", engine.load(saved ?? ""));
        note("time", engine.time);
        await attempt("class", () => engine.add(box, "Crat"));
        await attempt("property", () => engine.add({ id: "c", x: 0, y: 0 }, "Crate"));
        await attempt("dt", () => engine.update(NaN));
      },
      { onSpeech: ({ text }) => note("said", text) },
    ),

  turns() {
    let turn = "";
    function* work(): Lasting {
      for (;;) {
        yield;
        note("resumed", turn);
      }
    }
    return yard(
      async (engine) => {
        engine.add({ id: "boss" }, "Foreman", { mind: "hand" });
        engine.adopt("boss", "set_to_work", "ann");
        for (turn of ["boss", "bob", "bob", "boss", "bob", "boss"]) await engine.turn(turn);
      },
      { actions: { work } },
    );
  },

  own() {
    function* goto(me: Worker, { place: [x] }: { place: [number] }): Lasting {
      while (me.x < x) note("x", (me.x += Math.round(10 * (yield))));
    }
    return yard(
      async (engine, finish) => {
        engine.setLevel(["....#.....", "....#.....", "....#.....", ".........."]);
        engine.add(crate("veiled", 2.5, 0.5), "Crate");
        engine.add(crate("beyond", 7.5, 1.5), "Crate");
        await finish("view", engine.view("ann"));
        await finish("walk", engine.request("ann", "goto", [6.5, 1.5]));
      },
      { actions: { goto }, lineOfSight: (_, target: Worker) => target.id !== "veiled" },
    );
  },

  /** For the depot, in which bob's mind is Python. */
  async porter() {
    const porters = async (me: Agent<{ lifted: number }>): Promise<void> => {
      const box = await me.find("Crate");
      await attempt("lift", () => me.do("lift", box, 2));
      note("lifted", me.body.lifted);
      await attempt("ask", () => me.ask("bob", "mood"));
      await attempt("private", () => me.ask("bob", { name: "pin", timeout: 1 }));
      await attempt("shake", () => me.do("shake", "bob"));
      await attempt("route", async () => (await me.route([9.5, 0.5]))?.points.at(-1));
      await attempt("unknown", () => me.do("mark", "nothing"));
      const walk = me.do("goto", [90, 0]);
      const before = me.time;
      await me.sleep(1);
      note("slept", me.time - before);
      walk.cancel();
      await attempt("walk", () => walk);
      await attempt("silence", () => me.until(() => false, { timeout: 0.5 }));
      await me.say({ found: box });
      void host.close();
    };
    const host: Host = await Host.connect({ minds: { porters } });
    await host.closed;
  },
};

try {
  await scenarios[process.argv[2] ?? ""]?.(process.argv[3]);
} catch (error) {
  if (!(error instanceof LinkError)) throw error;
  note("ended", error.code);
}
