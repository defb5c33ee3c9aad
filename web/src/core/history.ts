const DEPTH = 200;

/** Undo and redo for a state that is plain JSON. */
export class History<T> {
  private past: string[] = [];
  private future: string[] = [];
  private present: string;

  constructor(initial: T) {
    this.present = JSON.stringify(initial);
  }

  get canUndo(): boolean {
    return this.past.length > 0;
  }

  get canRedo(): boolean {
    return this.future.length > 0;
  }

  /** Call it after each finished change. */
  record(state: T): void {
    const text = JSON.stringify(state);
    if (text !== this.present) {
      this.past = [...this.past.slice(-DEPTH), this.present];
      this.future = [];
      this.present = text;
    }
  }

  undo(): T | undefined {
    return this.step(this.past, this.future);
  }

  redo(): T | undefined {
    return this.step(this.future, this.past);
  }

  private step(from: string[], to: string[]): T | undefined {
    const text = from.pop();
    if (text === undefined) {
      return undefined;
    }
    to.push(this.present);
    this.present = text;
    return JSON.parse(text) as T;
  }
}
