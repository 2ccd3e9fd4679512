import type { Frame } from "./wire.js";

/** A MessagePack library. The module `@msgpack/msgpack` is one as it stands. */
export interface Codec {
  encode(value: unknown): Uint8Array;
  decode(bytes: Uint8Array): unknown;
}

export type Payload = string | Uint8Array;

/** Frames to WebSocket messages and back, for one connection. With no codec they are JSON. */
export class Framing {
  readonly #codec: Codec | undefined;
  #parts: Uint8Array[] = [];

  constructor(codec: Codec | undefined) {
    this.#codec = codec;
  }

  write(frame: object, maxSize: number): Payload[] {
    const whole = this.#encode(frame);
    // A unit of a string is at most three bytes of UTF-8.
    if (typeof whole === "string" && whole.length * 3 <= maxSize) return [whole];
    const bytes = typeof whole === "string" ? new TextEncoder().encode(whole) : whole;
    if (bytes.length <= maxSize) return [whole];
    const size = Math.floor(((maxSize - 64) * 3) / 4);
    const messages = [];
    for (let at = 0; at < bytes.length; at += size) {
      const slice = bytes.subarray(at, at + size);
      const data = this.#codec ? slice : toBase64(slice);
      messages.push(this.#encode({ type: "part", data, last: at + size >= bytes.length }));
    }
    return messages;
  }

  /** Undefined while more parts are due. */
  read(message: Payload): Frame | undefined {
    const frame = this.#decode(message);
    if (frame.type !== "part") return frame;
    this.#parts.push(typeof frame.data === "string" ? fromBase64(frame.data) : frame.data);
    if (!frame.last) return undefined;
    const whole = new Uint8Array(this.#parts.reduce((sum, part) => sum + part.length, 0));
    let at = 0;
    for (const part of this.#parts) {
      whole.set(part, at);
      at += part.length;
    }
    this.#parts = [];
    return this.#decode(whole);
  }

  #encode(frame: object): Payload {
    // Some codecs hand out a buffer that their next call overwrites.
    return this.#codec ? new Uint8Array(this.#codec.encode(frame)) : JSON.stringify(frame);
  }

  #decode(message: Payload): Frame {
    if (typeof message === "string") return JSON.parse(message) as Frame;
    return this.#codec ? (this.#codec.decode(message) as Frame) : this.#decode(new TextDecoder().decode(message));
  }
}

function toBase64(bytes: Uint8Array): string {
  let binary = "";
  for (let at = 0; at < bytes.length; at += 8192) binary += String.fromCharCode(...bytes.subarray(at, at + 8192));
  return btoa(binary);
}

function fromBase64(base64: string): Uint8Array {
  const binary = atob(base64);
  return new Uint8Array(binary.length).map((_, i) => binary.charCodeAt(i));
}
