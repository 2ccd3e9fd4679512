/** All that differs between a browser and Node. */
import type { Payload } from "./framing.js";

const node = (globalThis as { process?: Partial<NodeJS.Process> }).process;

export function variable(name: string): string | undefined {
  const value = node?.env?.[name];
  return value === "" ? undefined : value;
}

/** What a browser's WebSocket and that of `ws` have in common, and two things that only the latter has. */
export interface Socket {
  binaryType: string;
  onopen: (() => void) | null;
  onmessage: ((event: { data: string | ArrayBuffer }) => void) | null;
  onerror: ((event: { message?: string }) => void) | null;
  onclose: ((event: { code: number }) => void) | null;
  send(data: Payload): void;
  close(): void;
  terminate?(): void;
}

export type SocketClass = new (url: string) => Socket;

/** Node 20 has no WebSocket, and a later Node's does not say why a connection failed. */
export async function socketClass(): Promise<SocketClass> {
  return (node?.versions?.node ? (await import("ws")).WebSocket : WebSocket) as unknown as SocketClass;
}

/** Resolves when all promises that can settle by themselves have. A timer would be slowed in a hidden tab. */
export function nextTask(): Promise<void> {
  return new Promise((resolve) => {
    if (node?.versions?.node) {
      setImmediate(resolve);
      return;
    }
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(null);
  });
}

export interface Deferred<T> {
  promise: Promise<T>;
  resolve: (value: T) => void;
  reject: (error: unknown) => void;
}

/** `Promise.withResolvers`, which Node 20 lacks. Its rejection need not be handled. */
export function deferred<T = void>(): Deferred<T> {
  const result = {} as Deferred<T>;
  result.promise = new Promise((resolve, reject) => Object.assign(result, { resolve, reject }));
  result.promise.catch(() => undefined);
  return result;
}
