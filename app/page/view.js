// Describes elements, and brings the page in line with a description. Text only ever becomes a
// text node or an attribute, so no cell or name can become markup.

/** @typedef {{ tag: string, props: Record<string, any>, children: (View | string)[] }} View */
/** @typedef {View | string | number | false | null | undefined | Children} Child */
/** @typedef {Child[]} Children */

const SVG = new Set(["svg", "g", "path", "rect", "line", "text"]);

/** @type {WeakMap<Node, View>} */
const shown = new WeakMap();

/**
 * @param {Child} child
 * @returns {(View | string)[]} A child that is left out keeps its place, as empty text.
 */
function flatten(child) {
  if (Array.isArray(child)) return child.flatMap(flatten);
  if (typeof child === "number") return [String(child)];
  return [child || ""];
}

/**
 * @param {string} name A tag with any classes, such as "p.quiet".
 * @param {Record<string, any>} props Attributes, handlers, a `style` object, and a `key`.
 * @param {Child[]} children
 * @returns {View}
 */
export function h(name, props = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const all = [...classes, props.class].filter(Boolean).join(" ");
  return { tag, props: { ...props, class: all || undefined }, children: flatten(children) };
}

/**
 * @param {any} element
 * @param {View} view
 * @param {boolean} settled
 */
function update(element, view, settled) {
  const before = shown.get(element)?.props ?? {};
  shown.set(element, view);
  for (const name of Object.keys({ ...before, ...view.props })) {
    const value = view.props[name];
    if (name === "checked" || name === "selected") {
      if (settled || value !== before[name]) element[name] = Boolean(value);
    } else if (value === before[name] || name === "key") {
      continue;
    } else if (name === "style") {
      Object.assign(element.style, value);
    } else if (name.startsWith("on") || name === "value") {
      element[name] = value ?? (name === "value" ? "" : null);
    } else if (value == null || (value === false && !name.startsWith("aria-"))) {
      element.removeAttribute(name);
    } else {
      element.setAttribute(name, value === true && !name.startsWith("aria-") ? "" : value);
    }
  }
  show(element, view.children, settled);
}

/** @param {View} view */
const create = ({ tag }) =>
  SVG.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);

/** @param {View | string | undefined} view */
const kindOf = (view) => (typeof view === "object" ? `${view.tag} ${view.props.key ?? ""}` : "");

/**
 * Makes `children` the contents of `parent`. Elements of the same tag and key are kept, and so are
 * the focus and what is being typed.
 * @param {Element} parent
 * @param {Child} children
 * @param {boolean} settled False while a choice is on its way, which must not be taken back.
 */
export function show(parent, children, settled = true) {
  /** @type {Map<string, ChildNode[]>} */
  const spare = new Map();
  for (const node of [...parent.childNodes].reverse()) {
    const kind = kindOf(shown.get(node));
    spare.get(kind)?.push(node) ?? spare.set(kind, [node]);
  }
  const views = flatten(children);
  const nodes = views.map(
    (view) =>
      spare.get(kindOf(view))?.pop() ?? (typeof view === "string" ? new Text() : create(view)),
  );
  for (const unused of spare.values()) for (const node of unused) node.remove();
  let next = parent.firstChild;
  nodes.forEach((node, i) => {
    // Moving an element would take the focus from it, so the others move around that one.
    while (next && node !== next && node.contains(document.activeElement)) {
      const passed = next;
      next = next.nextSibling;
      passed.remove();
    }
    const view = views[i];
    if (typeof view !== "string") update(node, view, settled);
    else if (node.nodeValue !== view) node.nodeValue = view;
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
  });
}

let draw = () => {};
let due = false;

/** @param {() => void} how Draws the whole page. */
export function drawWith(how) {
  draw = how;
}

/** Draws the page once the current work is done. */
export function redraw() {
  if (due) return;
  due = true;
  queueMicrotask(() => {
    due = false;
    draw();
  });
}
