import { describe, LinkError, logProblem, type Report } from "./errors.js";
import { type Codec, Framing, type Payload } from "./framing.js";
import { deferred, type Socket, type SocketClass, socketClass, variable } from "./platform.js";
import { amount, wellFormed } from "./values.js";
import { type Frame, type News, type Stepped, VERSION, type Welcome } from "./wire.js";

export interface LinkOptions {
  /** By default PINEAL_URL, or ws://127.0.0.1:7463/. */
  url?: string | undefined;
  /** By default PINEAL_TOKEN. */
  token?: string | undefined;
  /** For the server's log. */
  name?: string | undefined;
  /** A MessagePack library, to use in place of JSON. */
  codec?: Codec | undefined;
  /** The largest WebSocket message, in bytes. Longer frames go in parts. */
  maxSize?: number | undefined;
  /** Seconds for which to try the first connection: 10. */
  timeout?: number | undefined;
  /** Takes each mistake that ends nothing. By default it goes to `console.warn`. */
  onProblem?: Report | undefined;
}

const LEAST_DELAY = 50; // Milliseconds between attempts to connect, doubling to the next.
const MOST_DELAY = 2000;
const MOST_SIZE = 2 ** 20;
const NO_WORD = 1006; // WebSocket's code for a line that broke.

/** One session, over as many connections as it takes. It passes on each batch once, and repeats its own latest. */
export class Link<Incoming extends Stepped | News> {
  readonly welcome = deferred<Welcome>();
  readonly closed = deferred();
  readonly report: Report;
  connected = false;
  over = false;
  error: LinkError | undefined;

  readonly #url: string;
  readonly #hello: object;
  readonly #codec: Codec | undefined;
  readonly #incoming: Incoming["type"];
  #onBatch: (batch: Incoming) => void = (batch) => (this.#early = batch);
  #early: Incoming | undefined; // It came before anyone listened. No second comes until it is answered.
  #terms: Welcome | undefined;
  #socket: Socket | undefined;
  #framing: Framing;
  #latest: object | undefined;
  #taken = 0;
  #parting: "no" | "due" | "said" = "no";
  #delay = LEAST_DELAY;
  #giveUpAt: number;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #silence = 0; // Heartbeats.

  constructor(incoming: Incoming["type"], role: object, options: LinkOptions) {
    const token = options.token ?? variable("PINEAL_TOKEN");
    if (!token) throw new LinkError("token", "there is no token: give the option token, or set PINEAL_TOKEN");
    this.#url = options.url ?? variable("PINEAL_URL") ?? "ws://127.0.0.1:7463/";
    if (!/^wss?:\/\/./i.test(this.#url)) throw new TypeError(`the address must be ws://… or wss://…, not ${this.#url}`);
    const session = Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) =>
      byte.toString(16).padStart(2, "0"),
    );
    const name = wellFormed((options.name ?? "typescript").slice(0, 80));
    const size = options.maxSize ?? MOST_SIZE;
    this.#hello = { type: "hello", version: VERSION, token, session: session.join(""), name, max_size: size, ...role };
    this.#incoming = incoming;
    this.#codec = options.codec;
    this.#framing = new Framing(this.#codec);
    this.#giveUpAt = performance.now() + amount(options.timeout ?? 10, "timeout") * 1000;
    this.report = (reason, cause) => {
      try {
        (options.onProblem ?? logProblem)(reason, cause);
      } catch (error) {
        logProblem(`onProblem threw, when told that ${reason}`, error);
      }
    };
    socketClass()
      .then((Class) => this.#dial(Class))
      .catch((error: unknown) => this.#end(new LinkError("unreachable", describe(error))));
  }

  listen(onBatch: (batch: Incoming) => void): void {
    this.#onBatch = onBatch;
    if (this.#early) onBatch(this.#early);
  }

  /** With no connection, it goes after the next `welcome`. */
  send(batch: object): void {
    this.#latest = batch;
    if (this.connected && this.#parting !== "said") this.#write(batch);
  }

  close(): void {
    if (this.#parting !== "no") return;
    this.#parting = "due";
    if (this.connected) this.#sayBye();
  }

  #dial(Class: SocketClass): void {
    const socket = (this.#socket = new Class(this.#url));
    let why = "the connection closed";
    const drop = (): void => this.#redial(Class, why);
    this.#framing = new Framing(this.#codec);
    socket.binaryType = "arraybuffer";
    socket.onopen = () => this.#write({ ...this.#hello, resume: this.#terms !== undefined });
    socket.onmessage = ({ data }) => this.#read(typeof data === "string" ? data : new Uint8Array(data));
    socket.onerror = ({ message }) => {
      // A browser keeps the cause from a page.
      why = message ?? "it is not running, or does not allow this page's origin, or its certificate is not trusted";
    };
    socket.onclose = ({ code }) => {
      if (code === 1009) this.#end(new LinkError("too_large", "a message was too large for the server"));
      else if (this.#parting === "said" && (code !== NO_WORD || !this.connected)) this.#end();
      else drop();
    };
    // Beats are counted, not timed, so that a long frame or a breakpoint on this side is not taken for silence.
    const listen = (): void => {
      if (this.#silence++ <= 3) {
        this.#timer = setTimeout(listen, (this.#terms?.heartbeat ?? 2.5) * 1000);
        return;
      }
      why = "the server is silent";
      drop();
    };
    this.#silence = 0;
    listen();
  }

  #redial(Class: SocketClass, why: string): void {
    if (this.connected) this.#giveUpAt = performance.now() + (this.#terms?.patience ?? 0) * 1000;
    const left = this.#giveUpAt - performance.now();
    if (left <= 0) {
      const [code, verb] = this.#terms ? ["lost", "lost"] : ["unreachable", "cannot reach"];
      this.#end(new LinkError(code, `${verb} the server at ${this.#url}: ${why}`));
      return;
    }
    this.#hangUp();
    this.#timer = setTimeout(() => this.#dial(Class), Math.min(left, this.#delay * (0.5 + Math.random() / 2)));
    this.#delay = Math.min(this.#delay * 2, MOST_DELAY);
  }

  #read(message: Payload): void {
    this.#silence = 0;
    let frame: Frame | undefined;
    try {
      frame = this.#framing.read(message);
    } catch (error) {
      this.#end(new LinkError("malformed", `a frame from ${this.#url} cannot be read: ${describe(error)}`));
    }
    if (frame?.type === "welcome") this.#greet(frame);
    else if (frame?.type === "error") this.#end(new LinkError(frame.code, frame.reason));
    else if (frame?.type === "bye") this.#end();
    else if (this.#parting === "said") return;
    else if (frame?.type === "ping") this.#write({ type: "pong" });
    else if (frame?.type === this.#incoming && frame.seq > this.#taken) {
      this.#taken = frame.seq;
      for (const { reason } of frame.problems) this.report(reason);
      this.#onBatch(frame as Incoming);
    }
  }

  #greet(welcome: Welcome): void {
    this.#terms = welcome;
    this.connected = true;
    this.#delay = LEAST_DELAY;
    if (this.#latest) this.#write(this.#latest);
    if (this.#parting !== "no") this.#sayBye();
    this.welcome.resolve(welcome);
  }

  #sayBye(): void {
    this.#parting = "said";
    this.#write({ type: "bye" });
  }

  #write(frame: object): void {
    const size = this.connected && this.#terms ? this.#terms.max_size : MOST_SIZE;
    for (const message of this.#framing.write(frame, size)) this.#socket?.send(message);
  }

  #hangUp(): void {
    clearTimeout(this.#timer);
    const socket = this.#socket;
    this.#socket = undefined;
    this.connected = false;
    if (!socket) return;
    socket.onopen = socket.onmessage = socket.onclose = null;
    if (socket.terminate) socket.terminate();
    else socket.close();
  }

  #end(error?: LinkError): void {
    this.#hangUp();
    this.over = true;
    this.error = error;
    this.welcome.reject(error ?? new LinkError("closed", "the server has ended the session"));
    if (error) this.closed.reject(error);
    else this.closed.resolve();
  }
}
