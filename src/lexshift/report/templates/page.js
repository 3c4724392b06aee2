// The report's pages for words. They are kept compressed, so that thousands are quick to open.
const packs = [...document.querySelectorAll("[data-words]")];
const explained = new Map(packs.flatMap((pack) => JSON.parse(pack.dataset.words).map((word, n) => [word, [pack, n]])));
const numbers = new Map(rows.map(([word], number) => [word, number]));
const named = (word) => `“\u2068${word}\u2069”`; // The marks keep right-to-left words in their place.

function unpacked(pack) {
  const bytes = Uint8Array.from(atob(pack.textContent), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
}

let opened = null;

// The words without a page, as `lexicon.py` describes them.
function lexicon() {
  return (opened ??= unpacked($("#lexicon")).then((text) => {
    const read = JSON.parse(text);
    return { ...read, entries: new Map(read.entries.map((entry) => [entry[0], entry])) };
  }));
}

// The word as the run spells it. Case is given up before accents are.
async function spelling(typed) {
  if (explained.has(typed) || numbers.has(typed)) return typed;
  const words = [...numbers.keys(), ...explained.keys(), ...(await lexicon()).entries.keys()];
  const [lower, sought] = [typed.toLowerCase().trim(), fold(typed)];
  const same = words.filter((word) => fold(word) === sought);
  return same.find((word) => word === typed) ?? same.find((word) => word.toLowerCase() === lower) ?? same[0] ?? typed;
}

async function whyUnjudged(word) {
  const { entries, bins, reasons, missing } = await lexicon();
  if (/\s/.test(word.trim()) && !entries.has(word)) return "This report has no page for a phrase.";
  if (!entries.has(word)) return missing;
  const [, counts, reason] = entries.get(word);
  const total = (period) => counts.reduce((sum, count, bin) => sum + (bins[bin].period === period ? count : 0), 0);
  const uses = table.periods.map((name, period) => `${thousands(total(period))} (${name})`);
  return (bins.length ? `Its uses: ${uses.join(", ")}. ` : "") + reasons[reason];
}

async function unlisted(typed) {
  const word = await spelling(typed);
  return [element("a", { href: link(word) }, named(word)), ` was not judged. ${await whyUnjudged(word)}`];
}

function frequency(word, counts, { bins, chart, across }) {
  if (!chart || !counts?.some(Boolean)) return "";
  const text = chart.title.text.replace("{word}", () => word);
  const values = bins.map(({ name, words }, n) => ({ name, count: counts[n], per_million: (counts[n] / Math.max(words, 1)) * 1e6 }));
  const figure = $("#figure").content.firstElementChild.cloneNode(true);
  Object.assign(figure.dataset, { name: `${word}-frequency`, spec: JSON.stringify({ ...chart, description: text, title: { ...chart.title, text }, data: { values } }) });
  figure.querySelector("b").textContent = figure.querySelector(".chart").ariaLabel = text;
  return element("div", {}, element("h3", {}, across), figure);
}

function chip(word) {
  if (numbers.has(word) || explained.has(word)) return element("a", { className: "chip", href: link(word), dir: "auto" }, word);
  return element("bdi", { className: "chip plain" }, word);
}

async function summary(word) {
  const known = await lexicon();
  const [, counts, text, figures, nearest] = known.entries.get(word) ?? [];
  const verdict = numbers.has(word) ? rows[numbers.get(word)][column.verdict] : "not judged";
  const heading = element("h2", { tabIndex: -1 }, element("bdi", {}, word), " ", element("span", { className: `verdict ${verdict}` }, verdictName(verdict)));
  const lead = numbers.has(word) ? text.replace(`“${word}”`, () => named(word)) : `This run did not judge ${named(word)}. ${await whyUnjudged(word)}`;
  const sides = (nearest ?? []).map(([period, words]) => element("div", {}, element("h4", { dir: "auto" }, period), ...words.flatMap((near) => [chip(near), " "])));
  return [
    heading,
    element("p", { className: "lead" }, lead),
    element("p", { className: "quiet" }, figures ?? ""),
    ...(sides.length ? [element("h3", {}, "Nearest of the common words"), element("div", { className: "columns" }, ...sides)] : []),
    frequency(word, counts, known),
  ];
}

async function wordPage(word) {
  if (!explained.has(word)) return { parts: await summary(word), whole: false };
  const [pack, number] = explained.get(word);
  const page = element("template", { innerHTML: await unpacked(pack) }).content.children[number];
  return { parts: [page.content], whole: !("sketch" in page.dataset) };
}

function further(word) {
  const quoted = /^[\p{L}\p{M}\p{N}_][\p{L}\p{M}\p{N}_-]*$/u.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
  const code = (text) => element("code", {}, text);
  return ["With the run's folder at hand, ", code(`lexshift explain RUN ${quoted}`), " gives its senses, and ", code("lexshift explore RUN"), " all its uses."];
}

const title = document.title;
let left = null; // where the reader was on the first page
let here = "#findings";

async function route() {
  const { hash } = location;
  const typed = new URLSearchParams(hash.slice(1).replaceAll("+", "%2B")).get("word");
  const word = typed === null ? null : await spelling(typed);
  const page = word === null ? null : await wordPage(word);
  if (hash !== location.hash) return; // The reader has gone on.
  const returning = word === null && $("#overview").hidden;
  if (word !== null && !$("#overview").hidden) {
    left = { hash: ($("#back").href = here), top: scrollY, focus: document.activeElement };
  }
  $("#overview").hidden = word !== null;
  $("#word").hidden = word === null;
  document.title = word === null ? title : `${word} · ${title}`;
  if (word !== null) {
    $("article").replaceChildren(...page.parts);
    $("#further").replaceChildren(...(page.whole ? [] : further(word)));
    const place = matching.indexOf(numbers.get(word)); // The steps follow the table as it is shown.
    for (const [id, step, label] of [["#previous", -1, "Previous"], ["#next", 1, "Next"]]) {
      const other = place < 0 ? undefined : rows[matching[place + step]]?.[0];
      Object.assign($(id), { hidden: other === undefined, href: link(other) });
      $(id).replaceChildren(`${label}: `, element("bdi", {}, other));
    }
    $("article h2").focus();
    scrollTo(0, 0);
  } else if (returning && left && (hash || "#findings") === left.hash) {
    left.focus.focus();
    scrollTo(0, left.top);
  } else {
    const section = followAddress() ? "words" : hash.slice(1);
    document.getElementById(section)?.scrollIntoView();
    here = hash || "#findings";
  }
  requestAnimationFrame(() => setTimeout(draw)); // The text is shown first.
}

// The table changes the address without an event.
for (const event of ["input", "click"]) $("#words").addEventListener(event, () => location.hash.startsWith("#words") && (here = location.hash));
addEventListener("hashchange", route);
followAddress();
route();
