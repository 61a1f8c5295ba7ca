// Sorting, further columns, and downloads.
function sortBy(heading) {
  const body = heading.closest("table").tBodies[0];
  const ascending = heading.getAttribute("aria-sort") !== "ascending";
  for (const other of heading.parentElement.children) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");
  const value = (row) => row.cells[heading.cellIndex].dataset.value;
  const compare = (a, b) => (Number.isNaN(a - b) ? a.localeCompare(b, "en", { numeric: true }) : a - b);
  const [filled, empty] = [true, false].map((wanted) => [...body.rows].filter((row) => Boolean(value(row)) === wanted));
  body.append(...filled.sort((a, b) => compare(value(a), value(b)) * (ascending ? 1 : -1)), ...empty);
}

async function download(name) {
  const file = new Blob([(await unpacked("files"))[name]], { type: "text/csv" });
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: `${name}.csv` }).click();
}

for (const block of document.querySelectorAll(".table")) {
  for (const button of block.querySelectorAll("th button")) button.onclick = () => sortBy(button.parentElement);
  block.querySelector(".download").onclick = () => download(block.dataset.name);
  block
    .querySelector(".all")
    ?.addEventListener("change", (event) => block.classList.toggle("wide", event.target.checked));
}
