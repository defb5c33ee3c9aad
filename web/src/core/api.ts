// Calls to the server. A message is a JSON object and then blobs, each after its 32-bit size.

export type Bytes = Uint8Array<ArrayBuffer>;

export interface Answer {
  blobs: Bytes[];
  notes: string[];
  warnings: string[];
  summary?: string;
}

/** The library's own message, which names the cause and the cure. */
class CallError extends Error {
  constructor(
    message: string,
    /** A sartor_status; or HTTP's, if no job ran; or 0 if the server could not be reached. */
    readonly status: number,
  ) {
    super(message);
  }
}

/** SARTOR_ERROR_CANCELLED. */
const CANCELLED = 9;

/** Fires "busy" and "idle" around calls, and "online" or "offline" after each. */
export const connection = new EventTarget();

const token = new URLSearchParams(location.search).get("token") ?? "";
let running = 0;

function encode(fields: object, blobs: Bytes[]): Bytes {
  const parts = [new TextEncoder().encode(JSON.stringify(fields)), ...blobs];
  const message = new Uint8Array(parts.reduce((size, part) => size + 4 + part.length, 0));
  let at = 0;
  for (const part of parts) {
    new DataView(message.buffer).setUint32(at, part.length, true);
    message.set(part, at + 4);
    at += 4 + part.length;
  }
  return message;
}

function decode(message: ArrayBuffer): Answer & { error?: string; status: number } {
  const parts: Bytes[] = [];
  for (let at = 0; at < message.byteLength; ) {
    const size = new DataView(message).getUint32(at, true);
    parts.push(new Uint8Array(message, at + 4, size));
    at += 4 + size;
  }
  const [json, ...blobs] = parts;
  return { ...JSON.parse(new TextDecoder().decode(json)), blobs };
}

async function post(route: string, body: Bytes): Promise<ArrayBuffer> {
  // A small request outlives the page, so a reload loses nothing that was sent.
  const keepalive = body.length < 8192;
  const request = fetch(`/api/${route}?token=${token}`, { method: "POST", body, keepalive });
  const response = await request.catch(() => undefined);
  const reached = response !== undefined && response.status !== 403;
  connection.dispatchEvent(new Event(reached ? "online" : "offline"));
  if (!reached) {
    throw new CallError("The editor has stopped. Run `sartor edit` again.", 0);
  }
  if (!response.ok) {
    throw new CallError(await response.text(), response.status);
  }
  return response.arrayBuffer();
}

/** A call in the background, which shows no progress. */
export async function callQuietly<T = object>(
  route: string,
  fields: object = {},
  blobs: Bytes[] = [],
): Promise<T & Answer> {
  const answer = decode(await post(route, encode(fields, blobs)));
  if (answer.error !== undefined) {
    throw new CallError(answer.error, answer.status);
  }
  return answer as unknown as T & Answer;
}

/** A call that the user waits for. Throws a CallError if it fails. */
export async function call<T = object>(
  route: string,
  fields: object = {},
  blobs: Bytes[] = [],
): Promise<T & Answer> {
  if (running++ === 0) {
    connection.dispatchEvent(new Event("busy"));
  }
  try {
    return await callQuietly<T>(route, fields, blobs);
  } finally {
    if (--running === 0) {
      connection.dispatchEvent(new Event("idle"));
    }
  }
}

/** As `call`. When `signal` aborts, the server stops this call and no other. */
export function callUntil<T = object>(
  signal: AbortSignal,
  route: string,
  fields: object,
): Promise<T & Answer> {
  const [ticket] = crypto.getRandomValues(new Uint32Array(1));
  const stop = (): unknown => callQuietly("cancel", { ticket }).catch(() => undefined);
  signal.addEventListener("abort", stop);
  return call<T>(route, { ...fields, ticket }).finally(() =>
    signal.removeEventListener("abort", stop),
  );
}

export const wasCancelled = (error: unknown): boolean =>
  error instanceof CallError && error.status === CANCELLED;

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
