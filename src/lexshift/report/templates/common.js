// What the report and the explorer share: charts, downloads and quotations.
// Text from the corpus reaches a page only through textContent and escaped templates.
const $ = (selector) => document.querySelector(selector);
const link = (word) => document.body.dataset.word + encodeURIComponent(word);
const thousands = (number) => number.toLocaleString("en");
const dark = matchMedia("(prefers-color-scheme: dark)");
const MANY = 1500; // points, beyond which a canvas is much quicker than SVG

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function embed(spec, place, ink, renderer = "svg") {
  const guide = { labelColor: ink, titleColor: ink };
  const title = { color: ink, subtitleColor: ink };
  const config = { font: "system-ui, sans-serif", title, text: { color: ink }, rule: { color: ink }, axis: guide, legend: guide, header: guide };
  return vegaEmbed(place, spec, { config, actions: false, renderer });
}

// Names of periods slant where they would not fit. Panels do not fit themselves, and need a margin.
function specOf(figure, width) {
  const spec = JSON.parse(figure.dataset.spec, (key, value) => {
    const names = key === "x" && value?.axis && "labelAngle" in value.axis && value.scale?.domain;
    if (names) value.axis.labelAngle = names.length * Math.max(...names.map(({ length }) => length + 1)) * 7 > width - 70 ? -50 : 0;
    return value;
  });
  return spec.facet ? { ...spec, spec: { ...spec.spec, width: width - 70 } } : { ...spec, width };
}

const drawn = new Map();

async function draw() {
  for (const [figure, { chart }] of drawn) {
    if (!figure.isConnected) drawn.delete(figure) && chart.then((old) => old.finalize());
  }
  for (const figure of document.querySelectorAll("figure")) {
    const look = `${figure.clientWidth} ${dark.matches}`;
    if (!figure.clientWidth || drawn.get(figure)?.look === look) continue;
    drawn.get(figure)?.chart.then((old) => old.finalize());
    const { title, ...spec } = specOf(figure, figure.clientWidth);
    const fitted = { ...spec, background: "transparent" };
    const renderer = spec.data?.values?.length > MANY ? "canvas" : "svg";
    const chart = embed(fitted, figure.querySelector(".chart"), getComputedStyle(figure).color, renderer);
    drawn.set(figure, { look, chart });
    (await chart).view.addEventListener("click", (event, item) => {
      const { filter, word } = item?.datum ?? {};
      if (filter && figure.dataset.uses) location.href = `${figure.dataset.uses}&${filter}`;
      else if (word && !figure.dataset.uses) location.href = link(word);
    });
  }
}

// A figure that leaves the page says which corpus it is of.
async function download(figure, format) {
  const spec = specOf(figure, 720);
  const source = document.body.dataset.source.match(/\S.{0,109}(?=\s|$)|\S+/gu);
  const title = { ...spec.title, subtitle: [spec.title.subtitle ?? [], source].flat() };
  const chart = await embed({ ...spec, title, background: "white" }, element("div"), "#1d2126");
  const href = await chart.view.toImageURL(format, format === "png" ? 3 : 1);
  element("a", { href, download: `${figure.dataset.name}.${format}` }).click();
  chart.finalize();
}

addEventListener("click", ({ target }) => {
  if (target.dataset?.format) download(target.closest("figure"), target.dataset.format);
  if (target.matches?.("button.expand")) target.ariaExpanded = target.parentElement.classList.toggle("open");
});
addEventListener("resize", draw);
dark.addEventListener("change", draw);
