const quoted = (word: string): string =>
  /^[\w@%+=:,./-][\w@%+=:,./#-]*$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

/** For a POSIX shell. */
export const commandLine = (words: string[]): string => words.map(quoted).join(" ");

/** Keeps a path from being taken for an option. */
export const pathWord = (path: string): string => (path.startsWith("-") ? `./${path}` : path);
