// Numbers as words, and elements from text. Nothing here or elsewhere parses a run's text as HTML.

/** @param {number} value */
function threeDigits(value) {
  return String(Number(value.toPrecision(value >= 1000 ? 4 : 3)));
}

/** @param {number} bytes */
export function formatSize(bytes) {
  const power = Math.min(4, Math.floor(Math.log2(Math.max(bytes, 1)) / 10));
  return `${threeDigits(bytes / 1024 ** power)} ${["B", "KiB", "MiB", "GiB", "TiB"][power]}`;
}

/** @type {[name: string, ns: number, least: number][]} */
const longUnits = [["days", 86_400e9, 2], ["h", 3600e9, 1], ["min", 60e9, 2]];

/** @param {number} ns */
export function formatTime(ns) {
  const long = longUnits.find(([, length, least]) => ns >= least * length);
  if (long) return `${threeDigits(ns / long[1])} ${long[0]}`;
  const power = Math.min(3, Math.floor(Math.log10(Math.max(ns, 1)) / 3));
  return `${threeDigits(ns / 1000 ** power)} ${["ns", "µs", "ms", "s"][power]}`;
}

/**
 * A time on an axis, with the digits that tell it from its neighbours.
 * @param {number} ns
 * @param {number} step to the next
 */
export function formatTick(ns, step) {
  const units = [...longUnits, ...["s", "ms", "µs", "ns"].map((name, i) => /** @type {const} */ ([name, 1000 ** (3 - i), 1]))];
  // Minutes and longer units divide into no round decimals, so they serve only for whole numbers.
  const [name, length] = units.find(([, unit, least]) => ns >= least * unit && (unit <= 1e9 || step % unit === 0)) ?? ["", 1];
  return `${Number((ns / length).toFixed(9))} ${name}`.trim();
}

/** @param {number} count */
export function formatCount(count) {
  return count.toLocaleString("en-US");
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

const heapBase = 2 ** 32; // as in vm.Address

/** Shows a heap offset as the events do. @param {number} offset */
export function formatAddress(offset) {
  return `0x${(heapBase + offset).toString(16)}`;
}

/** The offset of an address that the events show, or undefined if no heap has it. @param {number} shown */
export function offsetOf(shown) {
  return shown >= heapBase && Number.isSafeInteger(shown) ? shown - heapBase : undefined;
}

/**
 * @param {string} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/** @param {string[]} cells */
export function tableRow(...cells) {
  return element("tr", "", ...cells.map((text) => element("td", "", text)));
}

/**
 * Finds the part of a view that has the class.
 * @template {Element} T
 * @param {ParentNode} root
 * @param {string} className
 * @param {new () => T} kind
 */
export function part(root, className, kind) {
  const found = root.querySelector(`.${className}`);
  if (!(found instanceof kind)) throw new Error(`the page has no ${className}`);
  return found;
}

/**
 * Makes a copy of a template's content.
 * @param {string} className
 */
export function stamp(className) {
  return document.importNode(part(document, className, HTMLTemplateElement).content, true);
}

/**
 * Fills a legend.
 * @param {HTMLElement} legend
 * @param {[swatch: string, label: string][]} entries each swatch is a CSS background
 */
export function fillLegend(legend, entries) {
  legend.replaceChildren(...entries.map(([background, label]) => {
    const swatch = element("i", "swatch");
    swatch.style.background = background;
    return element("li", "", swatch, label);
  }));
}

/**
 * The index of the last item whose key is at most the value, or 0.
 * @template T
 * @param {T[]} items in rising order of key
 * @param {(item: T) => number} key
 * @param {number} value
 */
export function lastAtMost(items, key, value) {
  let low = 0;
  for (let high = items.length; high - low > 1;) {
    const middle = (low + high) >> 1;
    if (key(items[middle]) <= value) low = middle;
    else high = middle;
  }
  return low;
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export function clamp(value, least, most) {
  return Math.max(least, Math.min(value, most));
}
