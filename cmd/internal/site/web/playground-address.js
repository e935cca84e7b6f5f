// The playground's state, which is the part of the address after "?". The keys of side B begin with "b.".

export const prefixes = ["", "b."];

/** The keys that describe the program. B shares A's unless the address has any of its own for B. */
export const programKeys = ["scenario", "workload", "live", "rate", "work", "time"];

export class Address {
  /** @param {string} search */
  constructor(search) {
    /** What the address says of each side. */
    this.sides = prefixes.map(() => new URLSearchParams());
    for (const [key, value] of new URLSearchParams(search)) {
      const side = key.startsWith(prefixes[1]) ? 1 : 0;
      this.sides[side].append(key.slice(prefixes[side].length), value);
    }
  }

  get compares() {
    return String(this.sides[1]) !== "";
  }

  /** A scenario has its own collector, so there is nothing of it for B to vary. */
  get sharesProgram() {
    return !this.sides[0].get("scenario") && !programKeys.some((key) => this.sides[1].has(key));
  }

  /** The whole query of each side that is shown. */
  get queries() {
    const [a, b] = this.sides;
    if (!this.compares) return [a];
    const shared = this.sharesProgram ? [...a].filter(([key]) => programKeys.includes(key)) : [];
    return [a, new URLSearchParams([...shared, ...b])];
  }

  toString() {
    const pairs = this.sides.flatMap((query, side) => [...query].map(([key, value]) => [prefixes[side] + key, value]));
    return `?${new URLSearchParams(pairs)}`;
  }
}
