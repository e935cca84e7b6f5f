// One side of the playground: the controls of a program and of a collector, and the run that they describe.
import { ask, pageData } from "./engine.js";
import { Panel } from "./playground-panel.js";
import { settings } from "./playground-settings.js";

/** @type {Offer} */
export const offer = pageData();

/**
 * @template {Offered} T
 * @param {T[]} list
 * @param {string | null} name is the list's first unless it is given
 */
function find(list, name) {
  return name ? list.find((offered) => offered.name.toLowerCase() === name.toLowerCase()) : list[0];
}

/** The default nursery's size by collector and heap, as runs have told it. @type {Map<string, number>} */
const defaultNurseries = new Map();

/**
 * @param {URLSearchParams} query
 * @returns {Chosen}
 */
export function chosenBy(query) {
  if (query.get("scenario")) {
    const scenario = find(offer.scenarios, query.get("scenario"));
    return { scenario, collector: scenario && find(offer.collectors, scenario.collector), heap: 0, defaultNursery: 0 };
  }
  const workload = find(offer.workloads, query.get("workload")), collector = find(offer.collectors, query.get("collector"));
  const heap = settings.heap.parse(query.get("heap") ?? "") || (workload?.heap ?? 0);
  return { workload, collector, heap, defaultNursery: defaultNurseries.get(`${collector?.name} ${heap}`) ?? 0 };
}

export class Side {
  /**
   * @param {number} index
   * @param {import("./playground-panel.js").Change} change
   */
  constructor(index, change) {
    this.name = "AB"[index];
    this.program = new Panel("Workload", { workload: offer.workloads, scenario: offer.scenarios }, ["live", "rate", "work", "time"], change);
    this.collector = new Panel("Collector", { collector: offer.collectors }, ["heap", "nursery"], change);
    for (const panel of [this.program, this.collector]) panel.root.classList.add(`side-${index}`);
    /** @type {{search: string, answer: PlaygroundAnswer} | undefined} */
    this.latest = undefined;
  }

  /**
   * @param {URLSearchParams} query
   * @param {import("./playground-address.js").Address} address
   */
  show(query, { compares, sharesProgram }) {
    const chosen = chosenBy(query), ofScenario = Boolean(query.get("scenario"));
    this.program.choose(ofScenario ? "scenario" : "workload", chosen.scenario ?? chosen.workload);
    this.program.show(query, chosen, compares && !sharesProgram ? this.name : "");
    this.collector.choose("collector", chosen.collector);
    this.collector.list.disabled = ofScenario;
    this.collector.show(query, chosen, compares ? this.name : "");
  }

  /**
   * Makes the run, unless only the other side has changed.
   * @param {URLSearchParams} query
   * @param {AbortSignal} signal
   * @returns {Promise<PlaygroundAnswer | Refusal>}
   */
  async run(query, signal) {
    const search = String(query);
    if (this.latest?.search === search) return this.latest.answer;
    const answer = await ask("run", query, signal);
    if ("refused" in answer) return answer;
    this.latest = { search, answer };
    const { collector, heap } = chosenBy(query);
    defaultNurseries.set(`${collector?.name} ${heap}`, answer.defaultNursery);
    return answer;
  }
}
