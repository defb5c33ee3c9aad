export type Child = Node | string | false | null | undefined;

type Properties<E> = Partial<Omit<E, "style" | "innerHTML" | "outerHTML">>;

const present = (children: Child[]): (Node | string)[] =>
  children.filter((child): child is Node | string => Boolean(child));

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

export function fill(parent: Element, ...children: Child[]): void {
  parent.replaceChildren(...present(children));
}
