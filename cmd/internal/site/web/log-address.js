// The log page's state is the part of the address after "?". The log itself is never there.

/** The keys that the model's controls set. With none of them, the page shows the log alone. */
export const settingKeys = ["policy", "heap", "nursery"];

/** The keys that choose among the runs in the files. */
export const runKeys = ["run", "beside"];

/** Fires "change" whenever the address has, by a control or by Back and Forward. */
export const address = new EventTarget();
addEventListener("popstate", () => address.dispatchEvent(new Event("change")));

/**
 * The address's values for some keys.
 * @param {string[]} keys
 */
export function stateOf(keys) {
  return new URLSearchParams([...new URLSearchParams(location.search)].filter(([key]) => keys.includes(key)));
}

/** A sentence on the keys in the address that the page does not know, or "". */
export function unknownKeysWarning() {
  const known = ["example", ...runKeys, ...settingKeys];
  const unknown = [...new URLSearchParams(location.search).keys()].filter((key) => !known.includes(key));
  return unknown.length ? `The page ignores "${unknown.join('", "')}" in its address. It knows ${known.join(", ")}.` : "";
}

/**
 * @param {URLSearchParams} state
 * @param {string} hash is the report's own state, which is worth keeping for as long as the same run is on show
 * @param {boolean} inPlace makes no new step for Back
 */
export function goTo(state, hash = "", inPlace = false) {
  const search = String(state) && `?${state}`;
  history[inPlace || search === location.search ? "replaceState" : "pushState"](null, "", location.pathname + search + hash);
  address.dispatchEvent(new Event("change"));
}
