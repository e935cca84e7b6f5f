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

/**
 * Goes to another state. The report's own, after "#", is left behind with the runs that it spoke of.
 * @param {URLSearchParams} state
 * @param {boolean} [inPlace] makes no new step for Back
 */
export function goTo(state, inPlace) {
  const search = String(state) && `?${state}`;
  history[inPlace || search === location.search ? "replaceState" : "pushState"](null, "", location.pathname + search);
  address.dispatchEvent(new Event("change"));
}
