// The table of words. Its filters are in the address, so that Back and a reload keep them.
const table = JSON.parse($("#rows").textContent);
const { columns, rows } = table;
const column = Object.fromEntries(columns.map(({ name }, number) => [name, number]));
const headings = [...document.querySelectorAll("#words th")];
const form = $("#words form").elements;
const names = new Set(table.names);
const FILTERS = ["search", "verdict", "turn", "list"];
const TURN = "apart" in column ? "apart" : "change_point";
const FIRST_ROWS = 25;
// Case, accents and the shape of an apostrophe make no difference to a search.
const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").replace(/[’‘ʼ`]/g, "'").toLowerCase().trim();
let view = new URLSearchParams();
let matching = []; // the numbers of the rows that pass the filters, in order
let folded = null;

function shown(value, name) {
  if (typeof value !== "number") return value ?? "";
  if (/^(count|witnesses)/.test(name)) return thousands(value);
  if (name.endsWith("q_value")) return value < 0.001 ? "< 0.001" : value.toFixed(3);
  return value.toFixed(2);
}

const verdictName = (verdict) => table.verdicts[verdict] ?? verdict;

// Where there are many, the periods or groups that a word's two counts cover.
const sidesOf = (number) => (table.cuts ? table.sides[table.cuts[number]] : []);

function cell(number, place) {
  const { name } = columns[place];
  const value = rows[number][place];
  if (name === "word") {
    const note = names.has(number) ? element("span", { className: "quiet" }, " name") : "";
    return element("td", {}, element("a", { href: link(value), dir: "auto" }, value), note);
  }
  if (name === "verdict") return element("td", {}, element("span", { className: `verdict ${value}` }, verdictName(value)));
  const side = sidesOf(number)[["count_old", "count_new"].indexOf(name)];
  return element("td", { className: headings[place].className }, shown(value, name), side ? element("small", {}, side) : "");
}

function sorted(numbers) {
  const place = column[view.get("sort")?.replace(/^-/, "")];
  const falling = view.get("sort")?.startsWith("-");
  headings.forEach((heading, n) => (heading.ariaSort = n !== place ? null : falling ? "descending" : "ascending"));
  if (place === undefined) return numbers;
  const letters = new Intl.Collator(undefined, { numeric: true }).compare;
  const dated = /_(point|period)$/.test(columns[place].name);
  const value = (number) => (dated ? table.periods.indexOf(rows[number][place]) : rows[number][place]);
  const compare = (a, b) => (typeof a === "number" ? a - b : letters(a, b)) * (falling ? -1 : 1);
  const known = numbers.filter((number) => rows[number][place] !== null).sort((a, b) => compare(value(a), value(b)));
  return known.concat(numbers.filter((number) => rows[number][place] === null));
}

function list() {
  const sought = fold(view.get("search") ?? "");
  if (sought) folded ??= rows.map(([word]) => fold(word));
  const passes = (number, filter, name) => !view.get(filter) || rows[number][column[name]] === view.get(filter);
  matching = sorted(
    (table.lists[view.get("list")]?.rows ?? [...rows.keys()]).filter(
      (number) =>
        (!sought || folded[number].includes(sought)) &&
        passes(number, "verdict", "verdict") &&
        passes(number, "turn", TURN) &&
        !(view.has("names") && names.has(number)),
    ),
  );
  if (sought) matching.sort((a, b) => (folded[b] === sought) - (folded[a] === sought));
  const some = matching.slice(0, Number(view.get("rows")) || FIRST_ROWS);
  // A column that is empty in this view takes no room.
  const filled = [...columns.keys()].filter((place) => !some.length || some.some((number) => rows[number][place] !== null));
  headings.forEach((heading, place) => (heading.hidden = !filled.includes(place)));
  $("#words tbody").replaceChildren(...some.map((number) => element("tr", {}, ...filled.map((place) => cell(number, place)))));
  const count = `${thousands(some.length)} of ${thousands(matching.length)}`;
  $("#words output").textContent = count;
  $("#more").hidden = some.length === matching.length;
  const said = [
    sought && `containing “${view.get("search")}”`,
    view.get("verdict") && `verdict: ${verdictName(view.get("verdict"))}`,
    view.get("turn") && `${TURN === "apart" ? "setting apart" : "turning in"} ${view.get("turn")}`,
    table.lists[view.get("list")]?.title,
    view.has("names") && "without names",
  ];
  $("#view").textContent = [`${count} words`, ...said.filter(Boolean)].join(" · ");
  explainSearch(sought, view.get("search")?.trim());
}

// The word that was typed may be outside the table, or behind a filter.
async function explainSearch(sought, typed) {
  const exact = sought ? folded.indexOf(sought) : -1;
  let said = [];
  if (exact >= 0 && !matching.includes(exact)) {
    said = [element("a", { href: link(rows[exact][0]) }, rows[exact][0]), " is in the table, but the other filters hide it."];
  } else if (sought && exact < 0) said = await unlisted(typed);
  if (sought !== fold(view.get("search") ?? "")) return; // The reader has typed on.
  $("#unlisted").replaceChildren(...said);
  $("#unlisted").hidden = !said.length;
}

const tableAddress = () => ["#words", String(view)].filter(Boolean).join("&");

function change(values) {
  for (const [name, value] of Object.entries(values)) value ? view.set(name, value) : view.delete(name);
  history.replaceState(null, "", tableAddress());
  list();
}

// Follows the address if that is the table's, and says whether it is.
function followAddress() {
  const asked = new URLSearchParams(location.hash.slice(1));
  const ours = asked.has("words");
  asked.delete("words");
  if (ours) view = asked;
  for (const name of FILTERS) form[name].value = view.get(name) ?? "";
  form.names.checked = view.has("names");
  list();
  return ours;
}

function exportView() {
  const text = (value) => `"${value.replace(/^(\s*[=+\-@])/, "'$1").replaceAll('"', '""')}"`;
  const head = [...columns.map(({ name }) => name), ...(table.cuts ? ["old", "new"] : [])];
  const lines = [head, ...matching.map((number) => [...rows[number], ...sidesOf(number)])];
  const csv = lines.map((line) => line.map((value) => (typeof value === "string" ? text(value) : value)).join(",") + "\n");
  element("a", { href: URL.createObjectURL(new Blob(csv, { type: "text/csv" })), download: "words.csv" }).click();
}

function offer(select, options) {
  select.append(...options.map(([value, text]) => new Option(text ?? value, value)));
  select.hidden = !options.length;
}

const valuesOf = (name) => new Set(name in column ? rows.map((row) => row[column[name]]) : []);
const turns = valuesOf(TURN);
turns.delete(null);
offer(form.verdict, [...valuesOf("verdict")].map((verdict) => [verdict, verdictName(verdict)]));
offer(form.turn, (TURN === "apart" ? [...turns].sort() : table.periods.filter((period) => turns.has(period))).map((period) => [period]));
offer(form.list, Object.entries(table.lists).map(([kind, { title }]) => [kind, title]));
headings.forEach((heading, place) =>
  heading.addEventListener("click", () => {
    const { name, number } = columns[place];
    const falling = heading.ariaSort ? heading.ariaSort === "ascending" : number && !name.endsWith("q_value");
    change({ sort: (falling ? "-" : "") + name });
  }),
);
$("#words form").addEventListener("input", () =>
  change({ ...Object.fromEntries(FILTERS.map((name) => [name, form[name].value])), names: form.names.checked && "no", rows: "" }),
);
$("#words form").addEventListener("submit", (event) => {
  event.preventDefault();
  const first = $("#words tbody a");
  if (first && $("#unlisted").hidden) first.click();
  else if (form.search.value.trim()) location.href = link(form.search.value.trim());
});
form.search.addEventListener("keydown", (event) => event.key === "Enter" && (event.preventDefault(), $("#words form").requestSubmit()));
$("#export").addEventListener("click", exportView);
$("#more").addEventListener("click", () => {
  const before = $("#words tbody").children.length;
  change({ rows: 4 * before });
  $("#words tbody").children[before].querySelector("a").focus();
});
