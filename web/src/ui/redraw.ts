// A panel is built anew for each change, and then merged into the one on the page. The elements
// that stay keep their focus, caret, open list and scroll position, and a click under way.

/** Elements that code holds on to. They are put in or taken out, but never merged. */
const lastingElements = new WeakSet<Node>();
/** For each element that was merged, the one on the page that took its place. */
const standIns = new WeakMap<Node, Node>();

const HANDLERS = Object.keys(HTMLElement.prototype).filter((name) => name.startsWith("on"));
/** Asking for every handler is slow, and long lists are mostly made of these. */
const WITHOUT_HANDLERS = "wbr, path, option, button *";
const FIELD_STATE = ["value", "valueAsNumber", "checked"];
/** These match only their namesakes, so what is typed never passes to another field. */
const STRICT = "label, input, select, textarea, option, [role=group], [data-key]";

type Field = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;
const isField = (node: Element): node is Field => node.matches("input, select, textarea");

/** The field with an edit that is not finished: typed text, a dragged slider, an open picker. */
let editing: EventTarget | null = null;
document.addEventListener("input", ({ target }) => (editing = target), true);
document.addEventListener("change", () => (editing = null), true);
document.addEventListener("focusin", ({ target }) => target === editing || (editing = null), true);

export function lasting<E extends Element>(element: E): E {
  lastingElements.add(element);
  return element;
}

/** Tells a row from its neighbours, in a list whose rows come, go or move. */
export function keyed<E extends HTMLElement>(key: string, element: E): E {
  element.dataset.key = key;
  return element;
}

/** The element on the page, for a handler that changes one which a redraw may have merged. */
export const live = <N extends Node>(built: N): N => (standIns.get(built) as N) ?? built;

function kindOf(node: Node): string {
  return node instanceof Element
    ? `${node.nodeName} ${node.getAttribute("type")} ${node.classList[0]}`
    : node.nodeName;
}

function nameOf(node: Node): string {
  if (!(node instanceof HTMLElement)) {
    return "";
  }
  const caption = node.matches("label, section") ? node.firstChild?.textContent : undefined;
  const words = node.matches("button, option") ? node.textContent : undefined;
  const value = node instanceof HTMLOptionElement ? node.value : undefined;
  return node.dataset.key ?? node.ariaLabel ?? value ?? caption ?? words ?? "";
}

const isMergeable = (node: Node): boolean =>
  !lastingElements.has(node) && !(node instanceof HTMLCanvasElement);

/** Pairs built nodes with shown ones: first by name, and the rest by kind, in their order. */
function pair(shown: Node[], built: Node[]): Map<Node, Node> {
  const pairs = new Map<Node, Node>();
  const free = new Set(shown.filter(isMergeable));
  const wanted = built.filter((node) => !free.delete(node) && isMergeable(node));
  const byName = (node: Node): string => `${kindOf(node)} ${nameOf(node)}`;
  const byKind = (node: Node): string =>
    node instanceof Element && node.matches(STRICT) ? byName(node) : kindOf(node);
  for (const keyOf of [byName, byKind]) {
    const waiting = new Map<string, Node[]>();
    for (const node of free) {
      const key = keyOf(node);
      (waiting.get(key) ?? waiting.set(key, []).get(key))?.push(node);
    }
    for (const node of wanted.filter((one) => !pairs.has(one))) {
      const match = waiting.get(keyOf(node))?.shift();
      if (match) {
        pairs.set(node, match);
        free.delete(match);
      }
    }
  }
  return pairs;
}

function copyAttributes(shown: Element, built: Element): void {
  for (const name of new Set([...shown.getAttributeNames(), ...built.getAttributeNames()])) {
    const value = built.getAttribute(name);
    // Whether a <details> is open is the user's choice.
    if (name === "open" || value === shown.getAttribute(name)) {
      continue;
    } else if (value === null) {
      shown.removeAttribute(name);
    } else {
      shown.setAttribute(name, value);
    }
  }
}

function showValue(field: Field, value: string): void {
  const focused = field === document.activeElement;
  if (field.value !== value && !(focused && field === editing)) {
    field.value = value;
    if (focused && field instanceof HTMLInputElement) {
      field.select(); // So the next key replaces it, as after Tab.
    }
  }
}

/** The built field's handlers ask it for its value, so it answers for the one on the page. */
function forwardState(built: Field, shown: Field): void {
  for (const name of FIELD_STATE) {
    Object.defineProperty(built, name, {
      get: () => Reflect.get(shown, name),
      set: (value) => Reflect.set(shown, name, value),
    });
  }
}

function merge(shown: Node, built: Node): void {
  standIns.set(built, shown);
  if (!(shown instanceof Element && built instanceof Element)) {
    if (shown.nodeValue !== built.nodeValue) {
      shown.nodeValue = built.nodeValue;
    }
    return;
  }
  // Read first: a list loses its value with its options.
  const value = isField(built) ? built.value : "";
  copyAttributes(shown, built);
  if (!shown.matches(WITHOUT_HANDLERS)) {
    HANDLERS.forEach((name) => Reflect.set(shown, name, Reflect.get(built, name)));
  }
  mergeChildren(shown, [...built.childNodes]);
  if (isField(shown) && isField(built)) {
    showValue(shown, value);
    if (shown instanceof HTMLInputElement && built instanceof HTMLInputElement) {
      shown.checked = built.checked;
    }
    forwardState(built, shown);
  }
}

/** Moving an element takes its focus away, so the others move around the one that has it. */
function arrange(parent: Element, nodes: Node[]): void {
  const wanted = new Set(nodes);
  [...parent.childNodes].filter((node) => !wanted.has(node)).forEach((node) => node.remove());
  let next: Node | null = parent.firstChild;
  for (const node of nodes) {
    if (node === next || (node.parentNode === parent && node.contains(document.activeElement))) {
      next = node.nextSibling;
    } else {
      parent.insertBefore(node, next);
    }
  }
}

function mergeChildren(parent: Element, built: Node[]): void {
  const pairs = pair([...parent.childNodes], built);
  pairs.forEach(merge);
  arrange(parent, built.map(live));
}

export function redraw(parent: Element, children: Node[]): void {
  mergeChildren(lasting(live(parent)), children.map(live));
}
