// One run's view, in which the timeline, the heap map and the selected pause follow each other.
import { clamp, formatCount, formatSize, formatTime, lastAtMost, part, stamp } from "./format.js";
import { Player } from "./canvas.js";
import { Timeline } from "./timeline.js";
import { showTrends } from "./trends.js";
import { scalesOf } from "./scales.js";
import { HeapMapView } from "./heapmap.js";
import { ObjectsView } from "./objects.js";
import { showPause } from "./details.js";
import { showFigures } from "./figures.js";
import { showCharts } from "./charts.js";
import { showFindings } from "./findings.js";
import { showLog } from "./log.js";

const frameInterval = 220; // milliseconds between frames, when the heap map plays

/** @param {Frame} frame */
function captionOf({ pause, caption, time, used, live }) {
  const prefix = pause ? `Pause ${formatCount(pause)}. ` : "";
  return `${prefix}${caption}, at ${formatTime(time)}: ${formatSize(used)} of objects, ${formatSize(live)} live.`;
}

/**
 * Shows a run in an element, in place of what was there.
 * @param {HTMLElement} root
 * @param {ReportData} data
 * @param {AbortSignal} gone ends the view's timers and listeners
 * @param {URLSearchParams} start may name the pause, frame, colouring and object step to open at
 * @param {Scales} scales
 */
export function showRun(root, data, gone, start, scales = scalesOf([data], false)) {
  root.replaceChildren(stamp("run-template"));
  showFigures(root, data);
  showLog(root, data);
  showFindings(root, data, chooseEvidence);
  showCharts(root, data, scales, gone);
  const { pauses } = data;
  const frames = data.map?.frames ?? [];
  let selected = -1;
  for (const about of root.querySelectorAll(".of-pauses")) about.toggleAttribute("hidden", !pauses.length);
  if (!data.map) for (const about of root.querySelectorAll(".of-vm")) about.toggleAttribute("hidden", true);
  for (const about of root.querySelectorAll(data.log ? ".of-writer" : ".of-reader")) about.toggleAttribute("hidden", true);

  const objects = data.closeups.length ? new ObjectsView(root, data, gone) : undefined;
  part(root, "closeup", HTMLElement).hidden = !objects;
  /** @param {number} address */
  const zoom = (address) => objects?.zoom(address, pauses[selected]?.number);
  const map = data.map && new HeapMapView(root, data.map, zoom, gone);
  const timeline = new Timeline(root, data, scales, choosePause, gone);
  showTrends(root, timeline, scales, gone);
  const player = new Player(part(root, "map-player", HTMLElement), frameInterval, chooseFrame, gone);
  player.last = frames.length - 1;

  /** @param {number} index */
  function showFrame(index) {
    if (!map) return;
    const caption = captionOf(frames[index]);
    player.position = index;
    player.scrub.ariaValueText = caption;
    part(root, "frame-caption", HTMLElement).textContent = caption;
    map.show(frames[index]);
  }

  /**
   * @param {number} pauseIndex
   * @param {number} time of the timeline's cursor
   */
  function select(pauseIndex, time) {
    if (pauseIndex !== selected) showPause(root, data, pauses[pauseIndex]);
    selected = pauseIndex;
    timeline.show(time, pauses[selected]);
  }

  /** @param {number} index */
  function chooseFrame(index) {
    const { pause, time } = frames[index];
    showFrame(index);
    select(pause ? lastAtMost(pauses, (p) => p.number, pause) : lastAtMost(pauses, (p) => p.start, time), time);
  }

  /** @param {number} index */
  function choosePause(index) {
    const pause = pauses[clamp(index, 0, pauses.length - 1)];
    if (!pause) return;
    player.stop();
    const own = frames.findIndex((frame) => frame.pause === pause.number);
    showFrame(own >= 0 ? own : lastAtMost(frames, (frame) => frame.time, pause.start));
    select(pauses.indexOf(pause), pause.start);
  }

  /** @param {Evidence} evidence */
  function chooseEvidence({ pause, timeNs }) {
    const index = pauses.findIndex((p) => p.number === pause);
    if (index >= 0) choosePause(index);
    else timeline.show(timeNs, pauses[selected]);
    timeline.canvas.focus({ preventScroll: true });
    part(root, "course", HTMLElement).scrollIntoView();
  }

  const longest = pauses.reduce((best, p, i) => (p.length > pauses[best].length ? i : best), 0);
  const buttons = { previous: () => selected - 1, next: () => selected + 1, longest: () => longest };
  for (const [name, index] of Object.entries(buttons)) {
    const button = part(root, `${name}-pause`, HTMLButtonElement);
    button.disabled = !pauses.length;
    button.addEventListener("click", () => choosePause(index()));
  }
  timeline.canvas.addEventListener("keydown", (event) => {
    const index = { ArrowLeft: selected - 1, ArrowRight: selected + 1, Home: 0, End: Infinity }[event.key];
    if (index === undefined) return;
    event.preventDefault();
    choosePause(index);
  });

  /** @param {string} name */
  const asked = (name) => Math.floor(Number(start.get(name))) || 0;
  if (map) {
    map.mode.value = start.get("colour") ?? "space";
    map.mode.value ||= "space"; // a value that is not offered leaves the list empty
    chooseFrame(frames.length - 1);
  } else {
    select(0, data.elapsed);
  }
  choosePause(asked("pause") ? lastAtMost(pauses, (p) => p.number, asked("pause")) : longest);
  if (map && asked("frame")) chooseFrame(clamp(player.position + asked("frame"), 0, frames.length - 1));
  if (objects && asked("step")) {
    objects.open(Math.max(data.closeups.findIndex((c) => c.pause === asked("pause")), 0));
    objects.player.position = asked("step");
    objects.replay();
  }
}
