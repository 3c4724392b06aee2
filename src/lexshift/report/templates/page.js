// Text from the corpus reaches the page only through textContent and escaped templates.
const $ = (selector) => document.querySelector(selector);
const { columns, rows } = JSON.parse($("#rows").textContent);
const [WORD, VERDICT, NAME] = [0, 1, columns.length - 1];
const headings = [...document.querySelectorAll("#words th")];
const packs = [...document.querySelectorAll("[data-words]")];
const explained = new Map(packs.flatMap((pack) => JSON.parse(pack.dataset.words).map((word, n) => [word, [pack, n]])));
const dark = matchMedia("(prefers-color-scheme: dark)");
const link = (word) => "#word=" + encodeURIComponent(word);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Charts

function embed(figure, place, width, ink, background) {
  const spec = { ...JSON.parse(figure.dataset.spec), width, background };
  const guide = { labelColor: ink, titleColor: ink };
  const config = { font: "system-ui, sans-serif", title: { color: ink }, text: { color: ink }, axis: guide, legend: guide };
  return vegaEmbed(place, spec, { config, actions: false, renderer: "svg" });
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
    const ink = getComputedStyle(figure).color;
    const chart = embed(figure, figure.querySelector(".chart"), figure.clientWidth, ink, "transparent");
    drawn.set(figure, { look, chart });
    (await chart).view.addEventListener("click", (event, item) => {
      if (item?.datum?.word) location.hash = link(item.datum.word);
    });
  }
}

async function download(figure, format) {
  const chart = await embed(figure, element("div"), 720, "#1d2126", "white");
  const href = await chart.view.toImageURL(format, format === "png" ? 3 : 1);
  element("a", { href, download: `${figure.dataset.name}.${format}` }).click();
  chart.finalize();
}

// The table

const form = $("form").elements;
const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
let [order, limit, folded] = [rows, 25, null];

function cell(row, column) {
  const value = row[column];
  if (column === WORD) {
    const word = element("a", { href: link(value), dir: "auto", className: explained.has(value) ? "" : "brief" }, value);
    return element("td", {}, word, row[NAME] ? element("span", { className: "quiet" }, " name") : "");
  }
  if (column === VERDICT) return element("td", {}, element("span", { className: `verdict ${value}` }, value));
  return element("td", { className: headings[column].className }, shown(value, columns[column]));
}

function shown(value, name) {
  if (typeof value !== "number") return value ?? "";
  if (name.startsWith("count")) return value.toLocaleString("en");
  if (name === "q_value") return value < 0.001 ? "< 0.001" : value.toFixed(3);
  return value.toFixed(2);
}

function list() {
  const sought = fold(form.search.value.trim());
  if (sought) folded ??= new Map(rows.map((row) => [row, fold(row[WORD])]));
  const found = order.filter(
    (row) =>
      (!sought || folded.get(row).includes(sought)) &&
      (!form.verdict.value || row[VERDICT] === form.verdict.value) &&
      !(form.names.checked && row[NAME]),
  );
  if (sought) found.sort((a, b) => (folded.get(b) === sought) - (folded.get(a) === sought));
  const lines = found.slice(0, limit).map((row) => element("tr", {}, ...headings.map((_, n) => cell(row, n))));
  $("#words tbody").replaceChildren(...lines);
  $("output").textContent = `${lines.length.toLocaleString("en")} of ${found.length.toLocaleString("en")}`;
  $("#more").hidden = found.length <= limit;
}

function sort(column) {
  const heading = headings[column];
  const largestFirst = heading.className === "number" && columns[column] !== "q_value";
  const falling = heading.ariaSort ? heading.ariaSort === "ascending" : largestFirst;
  for (const other of headings) other.ariaSort = null;
  heading.ariaSort = falling ? "descending" : "ascending";
  const letters = new Intl.Collator(undefined, { numeric: true }).compare;
  const compare = (a, b) => (typeof a === "number" ? a - b : letters(a, b)) * (falling ? -1 : 1);
  const known = rows.filter((row) => row[column] !== null).sort((a, b) => compare(a[column], b[column]));
  order = known.concat(rows.filter((row) => row[column] === null));
  list();
}

// A page for each word

// Pages are kept compressed, so that thousands of them are quick to send and to open.
async function unpacked([pack, number]) {
  const bytes = Uint8Array.from(atob(pack.textContent), (letter) => letter.charCodeAt(0));
  const html = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
  return [element("template", { innerHTML: html }).content.children[number].content];
}

function brief(word) {
  const row = rows.find((row) => row[WORD] === word);
  const heading = element("h2", { tabIndex: -1 }, element("bdi", {}, word));
  if (!row) return [heading, element("p", {}, "This run did not judge this word.")];
  const labels = headings.slice(1).map((each) => element("th", { className: each.className }, each.textContent));
  const cells = headings.slice(1).map((_, n) => cell(row, n + 1));
  const table = element("table", {}, element("tr", {}, ...labels), element("tr", {}, ...cells));
  const quoted = /^[\p{L}\p{M}\p{N}_][\p{L}\p{M}\p{N}_-]*$/u.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
  const command = element("code", {}, `lexshift explain RUN ${quoted} --report page.html`);
  const hint = element("p", {}, "This report explains the leading words. For this one, run ", command, ".");
  return [heading, element("div", { className: "scroll" }, table), hint];
}

const title = document.title;
let left = null; // where the reader was on the first page

async function route() {
  const { hash } = location;
  const word = new URLSearchParams(hash.slice(1)).get("word");
  const page = explained.has(word) ? await unpacked(explained.get(word)) : null;
  if (hash !== location.hash) return; // The reader has gone on.
  const returning = word === null && $("#overview").hidden;
  if (word !== null && !$("#overview").hidden) {
    left = { hash: $("#back").hash, top: scrollY, focus: document.activeElement };
  }
  $("#overview").hidden = word !== null;
  $("#word").hidden = word === null;
  document.title = word === null ? title : `${word} · ${title}`;
  if (word !== null) {
    $("article").replaceChildren(...(page ?? brief(word)));
    const words = explained.has(word) ? [...explained.keys()] : [];
    for (const [id, step, label] of [["#previous", -1, "Previous"], ["#next", 1, "Next"]]) {
      const other = words[words.indexOf(word) + step];
      Object.assign($(id), { hidden: other === undefined, href: link(other) });
      $(id).replaceChildren(`${label}: `, element("bdi", {}, other));
    }
    $("article h2").focus();
    scrollTo(0, 0);
  } else if (returning && left && (location.hash || "#findings") === left.hash) {
    left.focus.focus();
    scrollTo(0, left.top);
  } else {
    if (returning) document.getElementById(location.hash.slice(1))?.scrollIntoView();
    $("#back").href = location.hash || "#findings";
  }
  draw();
}

form.verdict.append(...[...new Set(rows.map((row) => row[VERDICT]))].map((kind) => new Option(kind)));
headings.forEach((heading, column) => heading.addEventListener("click", () => sort(column)));
$("form").addEventListener("input", list);
$("form").addEventListener("submit", (event) => {
  event.preventDefault();
  $("#words tbody a")?.click();
});
$("#more").addEventListener("click", () => {
  limit *= 4;
  list();
});
addEventListener("click", ({ target }) => {
  if (target.dataset?.format) download(target.closest("figure"), target.dataset.format);
});
addEventListener("hashchange", route);
addEventListener("resize", draw);
dark.addEventListener("change", draw);
list();
route();
