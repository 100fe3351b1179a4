// Builds elements. A string always becomes text, and nothing here reads HTML.

/** @typedef {Node | string | number | null | undefined | false} Leaf */
/** @typedef {Leaf | Leaf[]} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: never) => unknown)>} Attributes */

/**
 * @param {Child[]} children
 * @returns {(Node | string)[]}
 */
function nodesOf(children) {
  return children
    .flat()
    .filter((child) => child !== null && child !== undefined && child !== false)
    .map((child) => (child instanceof Node ? child : String(child)));
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes A function listens: `onclick`.
 * @param {Child[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") {
      element.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
    } else if (value !== null && value !== undefined && value !== false) {
      element.setAttribute(name, value === true ? "" : String(value));
    }
  }
  for (const node of nodesOf(children)) element.append(node);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @param {Element} parent
 * @param {Child[]} children
 */
export function replace(parent, ...children) {
  parent.replaceChildren(...nodesOf(children));
}

/**
 * @param {Node} old
 * @param {Node} fresh
 */
function morph(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (!(old instanceof Element && fresh instanceof Element) || old.tagName !== fresh.tagName) {
    old.parentNode?.replaceChild(fresh, old);
    return;
  }
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) old.setAttribute(name, value);
  patch(old, [...fresh.childNodes]);
}

/**
 * As `replace`, but changes only what differs, so that focus, selection and scrolling stay. The
 * children must have no listeners.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function patch(parent, ...children) {
  const fresh = nodesOf(children).map((node) => (node instanceof Node ? node : new Text(node)));
  const old = [...parent.childNodes];
  fresh.forEach((node, index) => (old[index] ? morph(old[index], node) : parent.append(node)));
  for (const extra of old.slice(fresh.length)) extra.remove();
}

/**
 * @template T
 * @param {(value: T) => Child} render
 * @returns {Live<T>}
 */
export function live(render) {
  const element = h("div", { class: "live" });
  return { element, update: (value) => patch(element, render(value)) };
}

/**
 * @template T
 * @param {HTMLElement} element
 * @param {Live<T>[]} parts They are added to it.
 * @returns {Live<T>}
 */
export function group(element, ...parts) {
  element.append(...parts.map((part) => part.element));
  return { element, update: (value) => parts.forEach((part) => part.update(value)) };
}
