// A panel of the playground's controls: a list to choose from, and the sliders that go with it.
import { element } from "../../report/web/format.js";
import { settings } from "./playground-settings.js";
import { Slider } from "./slider.js";

/** @typedef {(key: string, value: string, dragging?: boolean) => void} Change a value of "" is the default */

/** A slider over one setting, with the figures that answer to it. */
class Dial {
  /**
   * @param {string} key
   * @param {Change} change
   */
  constructor(key, change) {
    this.key = key;
    this.setting = settings[key];
    this.start = NaN;
    let dragging = false;
    this.slider = new Slider(key, this.setting.label, this.setting.format, (value) => {
      change(key, value === this.start ? "" : this.setting.spell(value), dragging);
      dragging = true;
    });
    this.slider.input.addEventListener("change", () => (dragging = false));
    this.effect = element("small", `effect ${key}-effect`);
    this.root = element("div", "dial", this.slider.root, this.effect);
  }

  /**
   * @param {URLSearchParams} query
   * @param {Chosen} chosen
   */
  show(query, chosen) {
    const { workload, scenario } = chosen;
    if (!workload) return this.slider.disable(scenario ? "fixed" : "");
    const travel = this.setting.travel({ ...chosen, workload });
    if (typeof travel === "string") return this.slider.disable(travel);
    this.start = travel.start;
    const text = query.get(this.key), stops = [...travel.stops, travel.start];
    const value = text ? this.setting.parse(text) : travel.start;
    this.slider.set(stops, Number.isNaN(value) ? travel.start : value, text ? "" : this.setting.remark);
    if (Number.isNaN(value)) this.slider.say("not understood");
    if (!text && travel.unknown) this.slider.say("(default)");
  }

  /** @param {PlaygroundAnswer[]} runs are two if both sides share the setting */
  showEffect(runs) {
    const texts = [...new Set(runs.map(this.setting.effect))];
    this.effect.replaceChildren(...texts.map((text, side) => element("span", "", texts.length > 1 ? `${"AB"[side]}: ${text}` : text)));
  }
}

export class Panel {
  /**
   * @param {string} label of the list
   * @param {Record<string, Offered[]>} lists by the key that each sets. The first key is the list's class.
   * @param {string[]} keys of the sliders
   * @param {Change} change
   */
  constructor(label, lists, keys, change) {
    const [kind] = Object.keys(lists);
    this.list = Object.assign(document.createElement("select"), { className: kind });
    this.unknown = Object.assign(new Option("unknown", ""), { disabled: true, hidden: true });
    for (const [key, offered] of Object.entries(lists)) {
      const group = Object.assign(document.createElement("optgroup"), { label: `${key}s` });
      group.append(...offered.map(({ name }) => new Option(name, `${key}=${name}`)));
      this.list.append(group);
    }
    this.list.append(this.unknown);
    this.list.addEventListener("change", () => {
      const [key, ...name] = this.list.value.split("=");
      change(key, name.join("="));
    });
    this.badge = element("b", "side-name");
    this.about = element("p", "about hint");
    this.dials = keys.map((key) => new Dial(key, change));
    const chooser = element("div", "chooser", element("label", "", this.badge, `${label} `, this.list), this.about);
    this.root = element("section", `panel ${kind}-panel`, chooser, element("div", "dials", ...this.dials.map((dial) => dial.root)));
  }

  /**
   * @param {string} key
   * @param {Offered | undefined} offered
   */
  choose(key, offered) {
    this.list.value = offered ? `${key}=${offered.name}` : "";
    this.about.textContent = offered?.summary ? `${offered.summary}.` : "";
  }

  /**
   * @param {URLSearchParams} query
   * @param {Chosen} chosen
   * @param {string} sideName is "" unless the panel is for one of two sides
   */
  show(query, chosen, sideName) {
    this.badge.textContent = sideName;
    this.badge.hidden = !sideName;
    for (const dial of this.dials) dial.show(query, chosen);
  }

  /** @param {PlaygroundAnswer[]} runs */
  showEffects(runs) {
    for (const dial of this.dials) dial.showEffect(runs);
  }
}
