// The part of the address after #, which holds the state of the view.

/** What a run's view keeps there. A second run's names begin with "b.". */
const viewKeys = ["pause", "frame", "colour", "step", "object", "zoom"];

export const sidePrefixes = ["", "b."];

const retryTime = 1000; // milliseconds

/** What an address keeps when its run changes: the colours, since a pause or an object of the old run means nothing in the new one. */
export function hashForNextRun() {
  const colours = [...new URLSearchParams(location.hash.slice(1))].filter(([key]) => key.endsWith("colour"));
  return colours.length ? `#${new URLSearchParams(colours)}` : "";
}

export class Address {
  /** @param {AbortSignal} gone */
  constructor(gone) {
    this.gone = gone;
    this.values = new URLSearchParams(location.hash.slice(1));
    this.timer = 0;
    /** Called when the user, a link or the history has changed the address. */
    this.changed = () => {};
    addEventListener("hashchange", () => {
      clearTimeout(this.timer);
      this.values = new URLSearchParams(location.hash.slice(1));
      this.changed();
    }, { signal: gone });
    gone.addEventListener("abort", () => clearTimeout(this.timer));
  }

  /**
   * @param {number} side
   * @returns {ViewState}
   */
  read(side) {
    const prefix = sidePrefixes[side];
    return Object.fromEntries(viewKeys.filter((key) => this.values.has(prefix + key)).map((key) => [key, this.values.get(prefix + key)]));
  }

  /**
   * @param {number} side
   * @param {ViewState} state
   */
  write(side, state) {
    this.set(Object.fromEntries(viewKeys.map((key) => [sidePrefixes[side] + key, state[/** @type {keyof ViewState} */ (key)]])));
  }

  /** @param {Record<string, string | undefined>} changes undefined takes a name out */
  set(changes) {
    const differing = Object.entries(changes).filter(([key, value]) => (this.values.get(key) ?? undefined) !== value);
    if (!differing.length) return;
    for (const [key, value] of Object.entries(changes)) {
      this.values.delete(key);
      if (value !== undefined) this.values.set(key, value);
    }
    this.publish();
  }

  /** Browsers refuse to change an address many times a second, as a dragged slider asks, so this may try again. */
  publish() {
    clearTimeout(this.timer);
    if (this.gone.aborted) return;
    const url = new URL(location.href);
    url.hash = String(this.values);
    try {
      history.replaceState(history.state, "", url);
    } catch {
      // Some browsers refuse with an error, and others in silence.
    }
    if (location.href !== url.href) this.timer = setTimeout(() => this.publish(), retryTime);
  }
}
