/**
 * Wraps work that reads the current state, such as asking the server for a new preview. It runs
 * one at a time, and however often it is asked meanwhile, once more afterwards.
 */
export function latest(work: () => Promise<void>): () => Promise<void> {
  let current: Promise<void> = Promise.resolve();
  let waiting = false;
  return () => {
    if (!waiting) {
      waiting = true;
      const start = (): Promise<void> => {
        waiting = false;
        return work();
      };
      current = current.then(start, start);
    }
    return current;
  };
}

/** Waits for a promise, and for any that take its place meanwhile. */
export async function newest(current: () => Promise<unknown> | undefined): Promise<void> {
  for (let awaited; awaited !== current(); ) {
    await (awaited = current());
  }
}

/** Wraps work that a double click must not start twice. While it runs, asking again joins it. */
export function single<A extends unknown[]>(
  work: (...args: A) => Promise<void>,
): (...args: A) => Promise<void> {
  let current: Promise<void> | undefined;
  return (...args) => (current ??= work(...args).finally(() => (current = undefined)));
}
