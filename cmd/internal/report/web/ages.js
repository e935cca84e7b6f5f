// The histogram of ages, which follows the heap map's frame.
import { formatSize } from "./format.js";
import { freshPen, label, outline, paint } from "./canvas.js";
import { ageColour, oldAge } from "./colouring.js";

/** The ages that any frame has. @param {HeapMap} map */
export function agesIn({ frames }) {
  return [...Array(oldAge + 1).keys()].filter((age) => frames.some((frame) => frame.ages[age]));
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {number[]} ages each has a bar
 * @param {Frame | undefined} frame
 */
export function drawAges(canvas, ages, frame) {
  const height = 150, base = height - 20;
  const { pen, width, ink, faint } = freshPen(canvas, height);
  if (!frame) return label(pen, "This pause has no frame.", faint, "left", 0, 20);
  const bytes = frame.ages;
  if (!bytes.some(Boolean)) return label(pen, "The heap is empty.", faint, "left", 0, 20);
  const step = Math.min(width / ages.length, 70), most = Math.max(...bytes);
  ages.forEach((age, i) => {
    const bar = (bytes[age] / most) * (base - 18), middle = (i + 0.5) * step;
    paint(pen, ageColour(age), 1, i * step + 1, base - bar, step - 2, bar);
    outline(pen, faint, 0.5, i * step + 1, base - bar, step - 2, bar);
    const tenure = step < 36 ? "T" : "tenure";
    if (step > 18 || i % 3 === 0) label(pen, age === oldAge ? tenure : String(age), faint, "center", middle, base + 11);
    if (bytes[age] === most || (step > 50 && bytes[age])) {
      label(pen, formatSize(bytes[age]), ink, "center", Math.max(26, Math.min(middle, width - 26)), base - bar - 9);
    }
  });
}
