// Numbers and names as people read them.

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export const inMemory = (bytes: number): string =>
  bytes < 2 ** 20 ? `${Math.ceil(bytes / 2 ** 10)} KiB` : `${(bytes / 2 ** 20).toFixed(1)} MiB`;

/** For a search: without letter case, and with "é" as one character, where macOS saves two. */
export const folded = (text: string): string => text.normalize().toLowerCase();
