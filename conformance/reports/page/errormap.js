// The picture of where in a tensor the errors lie, and how large they are.

const CELL = 16;

function levelMeaning(level) {
  if (level === 0) return "within the allowance";
  if (level === 9) return "wrong NaN, inf or exact value";
  return level === 8 ? "over 10⁷× the allowance" : `up to 10${["", "", ..."²³⁴⁵⁶⁷"][level]}× the allowance`;
}

const levelSign = (level) => (level === 9 ? "✕" : level ? String(level) : "");

function errorMap({ map, shape = [] }) {
  const { rows, columns } = map;
  const levels = [...map.cells].map(Number);
  const cells = levels.map((level, index) => {
    const [x, y] = [(index % columns) * CELL, Math.floor(index / columns) * CELL];
    return el(
      "g",
      { class: `level-${level}` },
      el("rect", { x, y, width: CELL, height: CELL }, el("title", {}, levelMeaning(level))),
      level > 0 && el("text", { x: x + CELL / 2, y: y + 12 }, levelSign(level)),
    );
  });
  const size = shape.reduce((product, length) => product * length, 1);
  const caption = [
    `Where the errors lie in [${shape.join(", ")}].`,
    shape.length > 1 && "The last axis runs across, the others down.",
    size > levels.length && `A cell shows the worst of about ${counted(Math.ceil(size / levels.length), "element")}.`,
  ];
  const zoom = columns <= 12 && rows <= 8 ? 1.5 : 1;
  const picture = {
    viewBox: `0 0 ${columns * CELL} ${rows * CELL}`,
    width: columns * CELL * zoom,
    role: "img",
    "aria-label": `${levels.filter(Boolean).length} of ${counted(levels.length, "cell")} hold errors`,
  };
  const key = (level) =>
    el("span", {}, el("span", { class: `swatch level-${level}` }, levelSign(level) || "\u00a0"), levelMeaning(level));
  return el(
    "figure",
    {},
    el("figcaption", {}, caption.filter(Boolean).join(" ")),
    el("svg", picture, cells),
    el("div", { class: "legend" }, [...new Set(levels)].sort().map(key)),
  );
}
