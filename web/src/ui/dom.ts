import { live, redraw } from "./redraw";

export type Child = Node | string | false | null | undefined;

type Properties<E> = Partial<Omit<E, "style" | "innerHTML" | "outerHTML">>;

const present = (children: Child[]): Node[] =>
  children.flatMap((child) =>
    child ? [typeof child === "string" ? new Text(child) : live(child)] : [],
  );

/** Makes an element. Strings become text nodes, so a name can never be taken for markup. */
export function el<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  properties: Properties<HTMLElementTagNameMap[K]> | string = {},
  ...children: Child[]
): HTMLElementTagNameMap[K] {
  const element = document.createElement(tag);
  Object.assign(element, typeof properties === "string" ? { className: properties } : properties);
  element.append(...present(children));
  return element;
}

/**
 * Makes `parent` show these children, without disturbing the user: see redraw.ts. Give handlers as
 * properties such as `onclick`, since a redraw cannot carry over those of `addEventListener`.
 */
export function fill(parent: Element, ...children: Child[]): void {
  redraw(parent, present(children));
}
