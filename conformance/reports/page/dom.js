// The scripts of this folder are joined into one module, in the order that html.py or diff.py lists them.
// Text reaches the page through `el` and `fill` alone, so it never becomes markup.

const byId = (id) => document.getElementById(id);

const number = (n) => String(n).replace(/\B(?=(\d{3})+$)/g, ","); // loading Intl's locale data would slow the opening
const counted = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;

function visible(text) {
  return String(text)
    .replace(/\x1b\[[0-9;]*m|\r(?=\n)/g, "")
    .replace(/(?![\n\t])[\p{Cc}\p{Cf}\p{Cs}]/gu, (char) => {
      const hex = char.codePointAt(0).toString(16);
      return hex.length <= 2 ? `\\x${hex.padStart(2, "0")}` : `\\u${hex.padStart(4, "0")}`;
    });
}

// Children may be nodes, text or nested lists. Absent ones are skipped, so `condition && child` works.
function fill(node, ...children) {
  const present = children.flat(Infinity).filter(Boolean);
  node.replaceChildren(...present.map((child) => (child instanceof Node ? child : visible(child))));
  return node;
}

function el(tag, attributes = {}, ...children) {
  const node = ["svg", "g", "rect", "text", "title"].includes(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else node.setAttribute(name, value);
  }
  return fill(node, children);
}

const button = (label, click, attributes = {}) => el("button", { type: "button", click, ...attributes }, label);

function copyButton(text, what, shownIn) {
  const copy = async () => {
    let copied = true;
    try {
      await navigator.clipboard.writeText(text);
    } catch {
      // A page that a CI server sends over plain HTTP has no clipboard API.
      getSelection().selectAllChildren(shownIn);
      copied = document.execCommand("copy");
    }
    fill(node, copied ? "Copied" : "Press Ctrl+C");
    setTimeout(() => fill(node, "Copy"), 2000);
  };
  const node = button("Copy", copy, { "aria-label": `Copy ${what}`, "aria-live": "polite" });
  return node;
}

function snippet(title, text, what, kind = "") {
  const body = el("pre", { tabindex: 0 }, text);
  return el("div", { class: `snippet ${kind}` }, el("div", {}, el("b", {}, title), copyButton(text, what, body)), body);
}

// Draws the first items into `parent`, and returns a button that draws more.
function paged(parent, items, draw, first, noun) {
  let shown = 0;
  const extend = (count) => {
    const nodes = items.slice(shown, shown + count).map(draw);
    parent.append(...nodes);
    shown += nodes.length;
    fill(more, `Show more (${counted(items.length - shown, noun)} left)`);
    more.hidden = shown >= items.length;
    return nodes[0];
  };
  const more = button("", () => extend(100).querySelector("summary, button").focus(), { class: "more" });
  extend(first);
  return more;
}
