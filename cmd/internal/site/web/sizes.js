// Sizes in bytes: how an address spells them, and the stops of a slider over them.

export const KiB = 1024, MiB = 1024 * KiB, GiB = 1024 * MiB;

const suffixes = ["", "k", "m", "g", "t"];

/** @param {number} bytes */
export function spellSize(bytes) {
  const power = [4, 3, 2, 1].find((power) => bytes > 0 && bytes % 1024 ** power === 0) ?? 0;
  return bytes / 1024 ** power + suffixes[power];
}

/**
 * The Go code judges a size. This only places a slider before that has answered, and is NaN for what it cannot read.
 * @param {string | null} text
 */
export function parseSize(text) {
  const [, number, suffix] = /^\s*([\d.]+)\s*([kmgt]?)/.exec(text?.toLowerCase() ?? "") ?? [];
  return Math.floor(Number(number) * 1024 ** suffixes.indexOf(suffix));
}

/**
 * Sizes that double every few stops. With 2 steps they are 1, 1.5, 2, 3, 4, 6 and so on.
 * @param {number} least a power of two
 * @param {number} most
 * @param {number} steps from a size to its double
 */
export function sizeStops(least, most, steps = 2) {
  const stops = [];
  for (let size = least; size <= most; size *= 2) {
    for (let step = 0; step < steps; step++) stops.push(size + (size * step) / steps);
  }
  return stops.filter((size) => size <= most);
}
