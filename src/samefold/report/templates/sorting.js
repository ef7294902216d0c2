// A heading sorts its table. Nothing else on the page needs a script.
for (const heading of document.querySelectorAll("table.numbers th")) {
  const button = document.createElement("button");
  button.append(...heading.childNodes);
  heading.append(button);
  button.addEventListener("click", () => sortBy(heading));
}

function sortBy(heading) {
  const isNumeric = heading.classList.contains("n");
  const before = heading.ariaSort ?? (isNumeric ? "ascending" : "descending");
  const sign = before === "ascending" ? -1 : 1;
  for (const other of heading.parentNode.cells) other.ariaSort = null;
  heading.ariaSort = sign > 0 ? "ascending" : "descending";

  const text = (row) => row.cells[heading.cellIndex].textContent.trim();
  const number = (row) =>
    text(row).endsWith("failed") ? NaN : parseFloat(text(row).replace("−", "-").replace(/[<,]/g, ""));
  const byText = (a, b) => sign * text(a).localeCompare(text(b), undefined, { numeric: true });
  // Cells without a number stay last.
  const byNumber = (a, b) => isNaN(number(a)) - isNaN(number(b)) || sign * (number(a) - number(b)) || 0;
  const body = heading.closest("table").tBodies[0];
  body.append(...[...body.rows].sort(isNumeric ? byNumber : byText));
}
