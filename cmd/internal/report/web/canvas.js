// What the drawings share: sharp canvases, the colours, and the play controls.
import { clamp, part } from "./format.js";

// Okabe and Ito's colours, which people with any common colour blindness can tell apart.
export const hues = {
  orange: "#e69f00", sky: "#56b4e9", green: "#009e73", blue: "#2b83c4", vermilion: "#d55e00", purple: "#cc79a7", grey: "#8a8f98",
};

/**
 * Sizes a canvas to its box and the given height, and returns a pen that draws in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 * @param {number} height
 */
export function freshPen(canvas, height) {
  const width = canvas.clientWidth;
  canvas.style.height = `${height}px`;
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const style = getComputedStyle(canvas);
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = `12px ${style.fontFamily}`;
  pen.textBaseline = "middle";
  const [ink, faint, rule, paper] = ["--ink", "--faint", "--rule", "--paper"].map((name) => style.getPropertyValue(name));
  return { pen, width, ink, faint, rule, paper };
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {string} colour
 * @param {number} opacity
 * @param {[x: number, y: number, width: number, height: number]} box
 */
export function paint(pen, colour, opacity, ...box) {
  pen.fillStyle = colour;
  pen.globalAlpha = opacity;
  pen.fillRect(...box);
  pen.globalAlpha = 1;
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {string} colour
 * @param {number} width
 * @param {[x: number, y: number, width: number, height: number]} box
 */
export function outline(pen, colour, width, ...box) {
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  pen.strokeRect(...box);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {string} text
 * @param {string} colour
 * @param {CanvasTextAlign} align
 * @param {[x: number, y: number]} at
 */
export function label(pen, text, colour, align, ...at) {
  pen.fillStyle = colour;
  pen.textAlign = align;
  pen.fillText(text, ...at);
}

/**
 * Calls draw now, and again whenever the canvas's width or the colour scheme changes.
 * @param {HTMLCanvasElement} canvas
 * @param {() => void} draw
 * @param {AbortSignal} gone
 */
export function keepDrawn(canvas, draw, gone) {
  let width = -1;
  const observer = new ResizeObserver(() => {
    if (width === canvas.clientWidth) return;
    width = canvas.clientWidth;
    requestAnimationFrame(draw);
  });
  observer.observe(canvas);
  gone.addEventListener("abort", () => observer.disconnect());
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw, { signal: gone });
}

/** Play, pause, step and scrub through a number of positions. */
export class Player {
  /**
   * @param {HTMLElement} controls
   * @param {number} interval milliseconds between positions
   * @param {(position: number) => void} moved told of each move that the user or the timer makes
   * @param {AbortSignal} gone
   */
  constructor(controls, interval, moved, gone) {
    this.scrub = part(controls, "scrub", HTMLInputElement);
    this.button = part(controls, "play", HTMLButtonElement);
    this.timer = 0;
    /** @param {number} by */
    const step = (by) => {
      this.position += by;
      moved(this.position);
    };
    /** @param {number} by */
    const byHand = (by) => () => {
      this.stop();
      step(by);
    };
    this.scrub.addEventListener("input", byHand(0));
    part(controls, "back", HTMLButtonElement).addEventListener("click", byHand(-1));
    part(controls, "forward", HTMLButtonElement).addEventListener("click", byHand(1));
    this.button.addEventListener("click", () => {
      if (this.timer) return this.stop();
      if (this.atEnd) step(-Infinity);
      this.button.textContent = "Pause";
      this.timer = setInterval(() => (this.atEnd ? this.stop() : step(1)), interval);
    });
    gone.addEventListener("abort", () => this.stop());
  }

  get position() {
    return this.scrub.valueAsNumber;
  }

  set position(value) {
    this.scrub.valueAsNumber = clamp(value, 0, Number(this.scrub.max));
  }

  get atEnd() {
    return this.position >= Number(this.scrub.max);
  }

  /** @param {number} last */
  set last(last) {
    this.scrub.max = String(last);
  }

  stop() {
    clearInterval(this.timer);
    this.timer = 0;
    this.button.textContent = "Play";
  }
}
