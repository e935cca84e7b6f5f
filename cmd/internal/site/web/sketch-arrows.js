// The arrows of the drawing. Each takes the shortest of a few curves that keeps clear of the boxes.

/** @typedef {{x: number, y: number}} Point */
/** @typedef {Point & {dx: number, dy: number}} Port A point on a box, and the direction out of it. */

const samples = 24;
const headLength = 11; // pixels
/** How far a curve may run straight on from its ends, in pixels. */
const reaches = [18, 45, 90];
// A curve counts as so many pixels longer for each sample under a box, and for ending where another does.
const hiddenCost = 150;
const sharedEndCost = 70;

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 */
export function svgElement(tag, attributes) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

/** A slot is left downwards, or by the side that it has on its box. @param {DOMRect} slot @param {DOMRect} box @returns {Port[]} */
function exits(slot, box) {
  const y = slot.top + slot.height / 2;
  const ports = [{ x: slot.left + slot.width / 2, y: box.bottom, dx: 0, dy: 1 }];
  if (slot.left - box.left < slot.width / 2) ports.push({ x: box.left, y, dx: -1, dy: 0 });
  if (box.right - slot.right < slot.width / 2) ports.push({ x: box.right, y, dx: 1, dy: 0 });
  return ports;
}

/** A box is entered by its upper half, away from the slots. @param {DOMRect} box @returns {Port[]} */
function entries(box) {
  const top = [0.5, 0.25, 0.78].map((share) => ({ x: box.left + share * box.width, y: box.top - headLength, dx: 0, dy: -1 }));
  const sides = [0.18, 0.42].flatMap((share) => [
    { x: box.left - headLength, y: box.top + share * box.height, dx: -1, dy: 0 },
    { x: box.right + headLength, y: box.top + share * box.height, dx: 1, dy: 0 },
  ]);
  return [...top, ...sides];
}

/** @param {Port} port @param {number} distance */
function beyond({ x, y, dx, dy }, distance) {
  return { x: x + dx * distance, y: y + dy * distance };
}

/** @param {Point[]} curve is a cubic's four points @param {number} t */
function along(curve, t) {
  const weights = [(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t ** 2 * (1 - t), t ** 3];
  const sum = (/** @type {"x" | "y"} */ axis) => curve.reduce((total, point, i) => total + weights[i] * point[axis], 0);
  return { x: sum("x"), y: sum("y") };
}

/** @param {DOMRect} box @param {Point} point @param {number} margin */
function holds(box, { x, y }, margin) {
  return x > box.left - margin && x < box.right + margin && y > box.top - margin && y < box.bottom + margin;
}

/** @param {Point[]} curve @param {DOMRect[]} boxes @param {DOMRect} bounds */
function costOf(curve, boxes, bounds) {
  let cost = 0;
  let before = curve[0];
  for (let i = 1; i <= samples; i++) {
    const point = along(curve, i / samples);
    cost += Math.hypot(point.x - before.x, point.y - before.y);
    const margin = i > 2 ? 4 : 0; // a curve begins on its own box
    if (!holds(bounds, point, 8) || boxes.some((box) => holds(box, point, margin))) cost += hiddenCost;
    before = point;
  }
  return cost;
}

/**
 * @param {SVGElement} svg covers the board
 * @param {{slot: Element, holder: Element, target: Element, className: string}[]} pointers
 * @param {Element[]} obstacles
 */
export function drawArrows(svg, pointers, obstacles) {
  const bounds = svg.getBoundingClientRect();
  const boxes = obstacles.map((box) => box.getBoundingClientRect());
  const local = (/** @type {Point} */ { x, y }) => `${(x - bounds.left).toFixed(1)} ${(y - bounds.top).toFixed(1)}`;
  const takenEnds = new Set();
  svg.replaceChildren(...pointers.map(({ slot, holder, target, className }) => {
    const ends = entries(target.getBoundingClientRect());
    const routes = exits(slot.getBoundingClientRect(), holder.getBoundingClientRect()).flatMap((start) =>
      ends.flatMap((end) => reaches.map((reach) => {
        const curve = [start, beyond(start, reach), beyond(end, reach), end];
        const tightness = Math.max(0, Math.hypot(end.x - start.x, end.y - start.y) / 2 - reach);
        return { curve, end, cost: costOf(curve, boxes, bounds) + tightness / 2 + (takenEnds.has(local(end)) ? sharedEndCost : 0) };
      })));
    const { curve, end } = routes.reduce((best, route) => route.cost < best.cost ? route : best);
    takenEnds.add(local(end));
    const across = { ...end, dx: end.dy, dy: end.dx };
    const head = [beyond(end, -headLength), beyond(across, headLength / 2), beyond(across, -headLength / 2)];
    const arrow = svgElement("g", { class: `arrow ${className}` });
    arrow.append(
      svgElement("path", { d: `M${local(curve[0])} C${curve.slice(1).map(local)}` }),
      svgElement("polygon", { points: head.map(local).join() }));
    return arrow;
  }));
}
