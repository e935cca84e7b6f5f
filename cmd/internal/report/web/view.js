// One run's view, in which the timeline, the heap map and the selected pause follow each other.
import { clamp, element, formatCount, formatSize, formatTime, lastAtMost, part, stamp } from "./format.js";
import { Player } from "./canvas.js";
import { Timeline } from "./timeline.js";
import { HeapMapView } from "./heapmap.js";
import { ObjectsView } from "./objects.js";
import { showPause } from "./details.js";

/**
 * @param {HTMLElement} root
 * @param {ReportData} data
 */
function showFigures(root, { summary, command, notes, charts, percentiles }) {
  const figures = {
    throughput: `${(100 * (1 - summary.pausedNs / Math.max(summary.elapsedNs, 1))).toFixed(1)}%`,
    "longest pause": formatTime(summary.maxPauseNs),
    pauses: formatCount(summary.pauses),
    "virtual time": formatTime(summary.elapsedNs),
    allocated: formatSize(summary.allocatedBytes),
    "live at the end": formatSize(summary.liveBytes),
  };
  part(root, "figures", HTMLElement).append(
    ...Object.entries(figures).map(([name, value]) => element("div", "", element("dt", "", name), element("dd", "", value))));
  part(root, "command", HTMLElement).textContent = command;
  part(root, "out-of-memory", HTMLElement).hidden = summary.outcome !== "out-of-memory";
  part(root, "notes", HTMLElement).append(...notes.map((note) => element("li", "", note)));
  for (const { title, caption, svg } of charts) {
    const picture = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
    picture.setAttribute("role", "img");
    picture.setAttribute("aria-label", title);
    part(root, "charts", HTMLElement).append(element("section", "", element("h2", "", title), picture, element("p", "hint", caption)));
  }
  part(root, "percentiles", HTMLElement).append(...percentiles.map((p) =>
    element("tr", "", ...[p.kind, formatCount(p.count), ...[p.median, p.p99, p.longest].map(formatTime)].map((text) => element("td", "", text)))));
}

/**
 * Shows a run in an element, in place of what was there.
 * @param {HTMLElement} root
 * @param {ReportData} data
 * @param {AbortSignal} gone ends the view's timers and listeners
 * @param {URLSearchParams} start may name the pause, frame, colouring and object step to open at
 */
export function showRun(root, data, gone, start) {
  root.replaceChildren(stamp("run-template"));
  showFigures(root, data);
  const { pauses, map: { frames } } = data;
  let selected = -1;
  for (const about of root.querySelectorAll(".of-pauses")) about.toggleAttribute("hidden", !pauses.length);

  const objects = data.closeups.length ? new ObjectsView(root, data, gone) : undefined;
  part(root, "closeup", HTMLElement).hidden = !objects;
  const map = new HeapMapView(root, data.map, (address) => objects?.zoom(address, pauses[selected]?.number), gone);
  const timeline = new Timeline(root, data, choosePause, gone);
  const player = new Player(part(root, "map-player", HTMLElement), 220, chooseFrame, gone);
  player.last = frames.length - 1;

  /**
   * @param {number} frameIndex
   * @param {number} pauseIndex
   * @param {number} time
   */
  function show(frameIndex, pauseIndex, time) {
    const frame = frames[(player.position = frameIndex)];
    const caption = `${frame.pause ? `Pause ${formatCount(frame.pause)}. ` : ""}${frame.caption}, at ${formatTime(frame.time)}: ${formatSize(frame.used)} of objects, ${formatSize(frame.live)} live.`;
    part(root, "frame-caption", HTMLElement).textContent = caption;
    player.scrub.ariaValueText = caption;
    map.show(frame);
    if (pauseIndex !== selected) showPause(root, pauses[(selected = pauseIndex)]);
    timeline.show(time, pauses[selected]);
  }

  /** @param {number} index */
  function chooseFrame(index) {
    const { pause, time } = frames[index];
    show(index, pause ? lastAtMost(pauses, (p) => p.number, pause) : lastAtMost(pauses, (p) => p.start, time), time);
  }

  /** @param {number} index */
  function choosePause(index) {
    const pause = pauses[clamp(index, 0, pauses.length - 1)];
    if (!pause) return;
    player.stop();
    const own = frames.findIndex((frame) => frame.pause === pause.number);
    show(own >= 0 ? own : lastAtMost(frames, (frame) => frame.time, pause.start), pauses.indexOf(pause), pause.start);
  }

  const longest = pauses.findIndex((p) => p.length === data.summary.maxPauseNs);
  for (const [name, index] of Object.entries({ previous: () => selected - 1, next: () => selected + 1, longest: () => longest })) {
    part(root, `${name}-pause`, HTMLButtonElement).addEventListener("click", () => choosePause(index()));
  }
  timeline.canvas.addEventListener("keydown", (event) => {
    const index = { ArrowLeft: selected - 1, ArrowRight: selected + 1, Home: 0, End: Infinity }[event.key];
    if (index === undefined) return;
    event.preventDefault();
    choosePause(index);
  });

  /** @param {string} name */
  const asked = (name) => Math.floor(Number(start.get(name))) || 0;
  map.mode.value = start.get("colour") ?? "space";
  map.mode.value ||= "space";
  chooseFrame(frames.length - 1);
  choosePause(asked("pause") ? lastAtMost(pauses, (p) => p.number, asked("pause")) : longest);
  if (asked("frame")) chooseFrame(clamp(player.position + asked("frame"), 0, frames.length - 1));
  if (objects && asked("step")) {
    objects.open(Math.max(data.closeups.findIndex((c) => c.pause === asked("pause")), 0));
    objects.player.position = asked("step");
    objects.replay();
  }
}
