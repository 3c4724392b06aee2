// The explorer's first page. Any word has a page, in the table or not.
async function unlisted(typed) {
  return [`“${typed}” is not in the table. `, element("a", { href: link(typed) }, "Look it up in the corpus"), "."];
}

function follow() {
  if (followAddress()) $("#words").scrollIntoView();
}

addEventListener("hashchange", follow);
follow();
