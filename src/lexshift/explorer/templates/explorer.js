// Each view is a plain page with plain forms. This adds what is quicker without a new page.

async function glance(line) {
  const item = line.closest("li");
  const open = item.querySelector(".passage");
  line.ariaExpanded = !open;
  if (open) return open.remove();
  const answer = await fetch(`${line.href}&glance`).catch(() => null);
  if (!answer?.ok) return (location.href = line.href);
  const html = await answer.text(); // from an escaped template
  if (line.ariaExpanded === "true" && !item.querySelector(".passage")) item.insertAdjacentHTML("beforeend", html);
}

addEventListener("click", (event) => {
  const line = event.target.closest?.("a.line");
  if (line && !event.ctrlKey && !event.metaKey && !event.shiftKey) {
    event.preventDefault();
    glance(line);
  }
  if (event.target.matches?.("button.copy")) {
    const command = event.target.previousElementSibling.textContent;
    navigator.clipboard.writeText(command).then(() => (event.target.textContent = "Copied"));
  }
});

const search = $("header input[type=search]");
search.addEventListener("input", async ({ inputType }) => {
  const start = search.value.trim();
  if (!inputType?.match(/^(insertText|insertComposition|delete)/) || start.length < 2) return;
  const words = await fetch(document.body.dataset.complete + encodeURIComponent(start)).then((answer) => answer.json()).catch(() => []);
  if (start === search.value.trim()) $("#completions").replaceChildren(...words.map((word) => new Option(word)));
});

addEventListener("keydown", (event) => {
  if (event.target.matches("input:not([type=checkbox]), textarea, select") || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "/") return event.preventDefault(), search.focus();
  // The key's place counts too, since some keyboards have their digits above other signs.
  const keys = [event.key.toLowerCase(), event.code.replace(/^(Digit|Numpad)/, "")];
  if (!event.repeat) [...document.querySelectorAll("[data-key]")].find(({ dataset }) => keys.includes(dataset.key))?.click();
});

// A menu takes effect at once, except from the keyboard, where each arrow key would be a choice.
let pointing = true;
addEventListener("pointerdown", () => (pointing = true));
addEventListener("keydown", () => (pointing = false));
addEventListener("change", ({ target }) => {
  // Collocates take one cut, so the new one puts the other away.
  if (target.matches("[data-one-cut] :is([name=by], [name=every])")) {
    for (const other of target.form.querySelectorAll("[name=by], [name=every], [name=split], [name=groups]")) if (other !== target) other.value = "";
  }
  if (pointing && target.matches("[data-live] select")) target.form.requestSubmit();
});
// While a step is being saved, a second key would be taken for the same use.
addEventListener("submit", (event) => {
  if (event.target.method === "post" && document.body.matches(".waiting")) event.preventDefault();
  else if (!event.defaultPrevented) document.body.classList.add("waiting");
});
addEventListener("pageshow", () => document.body.classList.remove("waiting"));
requestAnimationFrame(() => setTimeout(draw)); // The text is shown first.
