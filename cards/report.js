const PAGE_ROWS = 10;
const section = document.querySelector("#rows");
const more = section.querySelector("button");
const rows = [...section.querySelectorAll("article")].map((element) => ({
  element,
  text: [...element.querySelectorAll("h3, .description, .body, pre, footer")]
    .map((part) => part.textContent.toLowerCase())
    .join("\n"),
}));

function show(limit) {
  const words = section.querySelector("input").value.toLowerCase().split(/\s+/);
  const chosen = [...section.querySelectorAll("select")].filter(({ value }) => value);
  let matches = 0;
  for (const { element, text } of rows) {
    const fits =
      words.every((word) => text.includes(word)) &&
      chosen.every(({ name, value }) => element.dataset[name].split(" ").includes(value));
    element.hidden = !fits || ++matches > limit;
  }
  section.querySelector("output").textContent = `${matches} of ${rows.length} rows`;
  more.hidden = matches <= limit;
  more.onclick = () => show(limit + 3 * PAGE_ROWS);
}

section.addEventListener("input", () => show(PAGE_ROWS));
show(PAGE_ROWS);
