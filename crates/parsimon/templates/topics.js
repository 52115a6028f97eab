"use strict";
// Users' text reaches the page only through textContent.
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const marks = [...document.querySelectorAll("[data-topic]")];
const percent = (share, places = 1) => (100 * share).toFixed(places) + "%";
let chosen;

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

function shape(tag, attributes, ...children) {
  const made = document.createElementNS(byId("map").namespaceURI, tag);
  Object.entries(attributes).forEach(([name, value]) => made.setAttribute(name, value));
  made.append(...children);
  return made;
}

// Each span is a class, and its two ends as shares of the track.
function bar(name, spans, figure) {
  const drawn = spans.map(([className, from, to]) => {
    const span = element("span", className);
    Object.assign(span.style, { left: percent(from), width: percent(to - from) });
    return span;
  });
  const row = element("div", "bar", element("span", "name", name), element("span", "track", ...drawn), element("span", "muted", figure));
  row.title = name;
  return row;
}

function drawWords() {
  const { share, words } = data.topics[chosen];
  const weight = Number(byId("relevance").value);
  const relevance = ([, within, overall]) => Math.log(within) - (1 - weight) * Math.log(overall);
  const best = words.filter((word) => word[1] > 0).sort((a, b) => relevance(b) - relevance(a)).slice(0, data.shown_words);
  const longest = Math.max(...best.map((word) => word[2]));
  byId("weight").textContent = "λ = " + weight.toFixed(1);
  byId("words").replaceChildren(...best.map(([word, within, overall]) =>
    bar(word, [["overall", 0, overall / longest], ["within", 0, (share * within) / longest]], percent(within, 2))));
}

function drawDocuments() {
  const { documents } = data.topics[chosen];
  byId("typical").hidden = documents.length === 0;
  byId("documents").replaceChildren(...documents.map(({ id, share, text }) =>
    element("blockquote", "", element("div", "muted", `Document ${id}: ${percent(share, 0)} this topic`), text)));
}

function timeline(points, top) {
  const [width, height, left, right, bottom] = [580, 230, 52, 40, 26];
  const [first, last] = [points[0].place, points.at(-1).place];
  const x = (point) => left + ((width - left - right) * (point.place - first)) / (last - first || 1);
  const y = (share) => 8 + (height - bottom - 8) * (1 - share / top);
  const path = (some, key) => some.map((point) => `${x(point)},${y(point[key])}`).join(" ");
  const svg = shape("svg", { viewBox: `0 0 ${width} ${height}` });
  for (const share of [0, top / 2, top]) {
    svg.append(shape("line", { class: "grid", x1: left, x2: width - right, y1: y(share), y2: y(share) }));
    svg.append(shape("text", { x: left - 6, y: y(share) + 4, "text-anchor": "end" }, percent(share)));
  }
  svg.append(shape("polygon", { class: "band", points: path(points, "high") + " " + path([...points].reverse(), "low") }));
  svg.append(shape("polyline", { class: "line", points: path(points, "share") }));
  let labelled = -Infinity;
  for (const point of points) {
    const tip = shape("title", {}, `${point.name}: ${percent(point.share)} of ${point.documents} documents`);
    svg.append(shape("circle", { cx: x(point), cy: y(point.share), r: points.length > 60 ? 1.5 : 3 }, tip));
    if (x(point) - labelled > 16 + 7 * point.name.length) {
      labelled = x(point);
      svg.append(shape("text", { x: labelled, y: height - 6, "text-anchor": "middle" }, point.name));
    }
  }
  return svg;
}

function drawChart() {
  const points = data.chart.groups.map((group) => {
    const [share, margin] = [group.shares[chosen] / 1e4, (group.margins[chosen] ?? 0) / 1e4];
    return { ...group, share, low: Math.max(0, share - margin), high: share + margin };
  });
  // A tiny group's wide interval is cut off, so that it cannot flatten the rest.
  const largest = (key) => points.reduce((most, point) => Math.max(most, point[key]), 1e-4);
  const top = Math.min(1, largest("high"), 1.5 * largest("share"));
  points.forEach((point) => (point.high = Math.min(point.high, top)));
  const isPlaced = (point) => data.chart.ordered && point.place !== null;
  const placed = points.filter(isPlaced).sort((a, b) => a.place - b.place);
  const bars = points.filter((point) => !isPlaced(point)).map(({ name, documents, share, low, high }) =>
    bar(`${name} (${documents})`, [["within", 0, share / top], ["interval", low / top, high / top]], percent(share)));
  byId("chart").replaceChildren(...(placed.length ? [timeline(placed, top)] : []), ...bars);
}

function choose(topic) {
  chosen = topic;
  marks.forEach((mark) => mark.classList.toggle("chosen", Number(mark.dataset.topic) === topic));
  byId("heading").textContent = `Topic ${topic}: ${percent(data.topics[topic].share)} of all words`;
  drawWords();
  drawDocuments();
  if (data.chart) drawChart();
}

for (const mark of marks) {
  mark.addEventListener("click", () => choose(Number(mark.dataset.topic)));
  mark.addEventListener("keydown", (event) => event.key === "Enter" && choose(Number(mark.dataset.topic)));
}
byId("relevance").addEventListener("input", drawWords);
byId("filter").addEventListener("input", ({ target }) => {
  const wanted = target.value.trim().toLowerCase();
  for (const mark of marks) {
    const lacks = !data.topics[mark.dataset.topic].words.some(([word]) => word.toLowerCase().includes(wanted));
    mark.classList.toggle("faded", lacks);
    mark.hidden = lacks;
  }
});
choose(Number(marks[0].dataset.topic));
