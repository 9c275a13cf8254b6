"use strict";
// Draws the page from report.json. Keys and names enter it only as text nodes.

const report = JSON.parse(document.getElementById("report").textContent);
const ranks = report.ranks.map((rank, number) => ({...rank, number}));
const COLOURS = {
  list: "#999999", decode: "#56b4e9",
  map: "#0072b2", exchange: "#e69f00", reduce: "#009e73", write: "#cc79a7",
};
const colour = phase => COLOURS[phase] ?? "#d55e00";

// Past 100 ranks, a lane or a bar stands for a group of neighbours, and shows its worst member.
const groupSize = Math.ceil(ranks.length / 100);
const groups = Array.from({length: Math.ceil(ranks.length / groupSize)},
                          (_, i) => ranks.slice(i * groupSize, (i + 1) * groupSize));

function element(tag, {style, ...properties} = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  Object.assign(node.style, style);
  for (const child of children.flat()) node.append(child);
  return node;
}
const plain = (tag, ...children) => element(tag, {}, ...children);
const box = (className, ...children) => element("div", {className}, ...children);
const section = (title, ...children) => plain("section", plain("h2", title), ...children);
const table = (heads, rows) => plain("table",
    plain("tr", heads.map(head => plain("th", head))),
    rows.map(row => plain("tr", row.map(cell => plain("td", cell)))));

const count = number => number.toLocaleString("en-US");
const short = number => count(Number(number.toPrecision(3)));
const percent = (part, whole) => `${whole > 0 ? 100 * part / whole : 0}%`;
const where = rank => `rank ${rank.number} on ${rank.host}`;
const [SECOND, MINUTE, HOUR] = [[1, "s"], [60, "min"], [3600, "h"]];
const timeUnit = seconds => seconds < 600 ? SECOND : seconds < 36000 ? MINUTE : HOUR;
const time = (seconds, [length, name] = timeUnit(seconds)) => `${short(seconds / length)} ${name}`;
function size(bytes) {
  const power = Math.floor(Math.log2(Math.max(bytes, 1)) / 10);
  return `${short(bytes / 1024 ** power)} ${["B", "KiB", "MiB", "GiB", "TiB", "PiB"][power]}`;
}

const worst = (among, measure) => among.reduce((a, b) => measure(b) > measure(a) ? b : a);
const total = measure => ranks.reduce((sum, rank) => sum + measure(rank), 0);
const mean = measure => total(measure) / ranks.length;

function heading() {
  const tiles = {
    "time": time(report.seconds),
    "ranks / hosts": `${count(ranks.length)} / ${count(new Set(ranks.map(r => r.host)).size)}`,
    "files / parts": `${count(report.input_files)} / ${count(report.parts)}`,
    "read": size(total(rank => rank.bytes_read)),
    "shuffled": size(report.counters.reduce_shuffle_bytes ?? 0),
    "spilled": size(total(rank => rank.spilled_bytes)),
    "written": size(total(rank => rank.bytes_written)),
    "--memory a rank": size(report.memory_bytes),
  };
  return plain("header", plain("h1", report.job),
      element("code", {className: "command"}, report.arguments.join(" ")),
      report.resumed ? box("note", "Continued from a checkpoint: figures count this run only.") : [],
      box("tiles", Object.entries(tiles).map(([name, value]) =>
          plain("div", plain("b", value), box("note", name)))));
}

function timeAxis() {
  const unit = timeUnit(report.seconds);
  const rough = Math.max(report.seconds, 0.01) / unit[0] / 8;
  const step = unit[0] * [1, 2, 5, 10].map(times => times * 10 ** Math.floor(Math.log10(rough)))
      .find(candidate => candidate >= rough);
  return box("axis", Array.from({length: Math.floor(report.seconds / step) + 1}, (_, i) =>
      element("div", {className: "note", style: {left: percent(i * step, report.seconds)}},
              time(i * step, unit))));
}

// All ranks go through the same phases in the same order.
function stretch(group, index) {
  const rank = worst(group, member => member.timeline[index]?.end ?? 0);
  const {phase, start, end} = rank.timeline[index];
  return element("div", {
    title: `${where(rank)}: ${phase} ${time(end - start)}`,
    style: {left: percent(start, report.seconds), width: percent(end - start, report.seconds),
            background: colour(phase)},
  });
}

function timeline() {
  const pitch = Math.max(4, Math.min(16, Math.floor(400 / groups.length)));
  const labelEvery = [1, 2, 5].find(lanes => lanes * pitch >= 16);
  const style = {height: `${pitch - 1}px`, marginBottom: "1px"};
  const lanes = groups.map((group, i) => {
    const stretches = group[0].timeline.map((_, index) => stretch(group, index));
    const label = i % labelEvery === 0 ? element("span", {className: "note"}, group[0].number) : [];
    return element("div", {className: "lane", style}, label, stretches);
  });
  const grouping = groupSize > 1 ? `A lane shows each phase's last of ${groupSize} ranks.` : "";
  return section("Phases per rank", box("note", `Gaps are time spent waiting. ${grouping}`),
      box("timeline", lanes, timeAxis()), phaseTable());
}

function phaseTable() {
  const phases = new Set(ranks.flatMap(rank => rank.timeline.map(({phase}) => phase)));
  return table(["phase", "mean", "longest", "longest at"], [...phases].map(phase => {
    const seconds = rank => rank.seconds[phase] ?? 0;
    const slowest = worst(ranks, seconds);
    const swatch = element("span", {className: "swatch", style: {background: colour(phase)}});
    return [[swatch, phase], time(mean(seconds)), time(seconds(slowest)), where(slowest)];
  }));
}

function loadChart([title, field]) {
  const bytes = rank => rank[field];
  const top = worst(ranks, bytes);
  const bars = groups.map(group => worst(group, bytes)).map(rank => element("div", {
    title: `${where(rank)}: ${size(bytes(rank))}`,
    style: {height: percent(bytes(rank), bytes(top))},
  }));
  if (bytes(top) === 0) return plain("div", plain("h3", title), box("bars"), box("note", "None."));
  const meanLine = element("hr", {style: {bottom: percent(mean(bytes), bytes(top))}});
  return plain("div", plain("h3", title), box(bars.length > 32 ? "bars" : "bars few", bars, meanLine),
      box("note", `Most: ${size(bytes(top))}, ${short(bytes(top) / mean(bytes))} × the mean,`),
      box("note", where(top)));
}

function load() {
  const fields = {"Read": "bytes_read", "Written": "bytes_written",
                  "Peak memory": "peak_rss_bytes", "Spilled": "spilled_bytes"};
  const grouping = groupSize > 1 ? `A bar shows the highest of ${groupSize} ranks.` : "";
  return section("Load per rank", box("note", `The dashed line is the mean. ${grouping}`),
      box("columns", Object.entries(fields).map(loadChart)));
}

function heaviestKeys() {
  const rows = report.heaviest_keys.map(({key, values}) => [
    plain("code", key.length > 120 ? `${key.slice(0, 120)}…` : key), count(values),
    element("div", {className: "share",
                    style: {width: `${120 * values / report.heaviest_keys[0].values}px`}}),
  ]);
  return section("Heaviest keys",
      rows.length > 0 ? table(["key", "values", ""], rows) : box("note", "Nothing was reduced."));
}

function counters() {
  // A job's total may be a fraction, and JSON has null for infinity and NaN.
  const show = value => Number.isInteger(value) ? count(value) : `${value ?? "not finite"}`;
  return section("Counters", table(["name", "count"],
      Object.entries(report.counters).map(([name, value]) => [plain("code", name), show(value)])));
}

document.title = `${report.job}: mrmpi report`;
document.body.append(heading(), timeline(), load(), box("columns", heaviestKeys(), counters()));
