"use strict";
(() => {
  const review = document.querySelector(".review");
  if (!review) return;
  const [input, status, body, more, dialog] = ["input", "output", ".grid > table > tbody", ".more", "dialog"].map((selector) => review.querySelector(selector));
  const heads = [...body.parentElement.tHead.rows[0].cells], batch = 100;
  const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const faceOf = (cell) => cell.querySelector("summary") ?? cell;
  const rows = [...body.rows].map((element) => ({
    element,
    values: [...element.cells].map((cell) => [...faceOf(cell).children].filter((child) => child.localName === "bdi").map((value) => value.textContent)),
    words: fold([...element.cells].map((cell) => faceOf(cell).textContent).join(" ")),
  }));
  // For each column, the counts that are pressed. A row must match one of each column's.
  const chosen = new Map();
  let limit = Math.max(batch, rows.findIndex((row) => `#${row.element.id}` === location.hash) + 1);

  // Only the rows on show are in the page, which keeps a long table quick.
  function show() {
    const terms = fold(input.value).split(/\s+/);
    const has = (row, column, { value, state }) =>
      value ? row.values[column].some((own) => own.toLowerCase() === value.toLowerCase()) : row.element.cells[column].dataset.state === state;
    const found = rows.filter((row) => terms.every((term) => row.words.includes(term)) &&
      [...chosen].every(([column, counts]) => !counts.length || counts.some((count) => has(row, column, count))));
    body.replaceChildren(...found.slice(0, limit).map((row) => row.element));
    status.textContent = `${found.length} / ${rows.length}`;
    more.hidden = found.length <= limit;
  }

  // Cells without a value, or without one of the column's type, come last in either direction.
  function sortBy(head) {
    const sign = head.ariaSort === "ascending" ? -1 : 1, column = head.cellIndex, isAmount = ["number", "money"].includes(head.dataset.type);
    const { compare } = new Intl.Collator(undefined, { numeric: true });
    for (const other of heads) other.removeAttribute("aria-sort");
    head.ariaSort = sign > 0 ? "ascending" : "descending";
    for (const row of rows) {
      const [value] = row.values[column];
      row.key = isAmount ? Number(value?.split(" ")[0]) : value;
      row.rank = value === undefined ? 2 : Number(Number.isNaN(row.key));
    }
    rows.sort((a, b) => a.rank - b.rank || (a.rank ? 0 : sign * (isAmount ? a.key - b.key : compare(a.key, b.key))));
    show();
  }

  function open(cell) {
    const [face, ...evidence] = [...cell.firstElementChild.children].map((child) => child.cloneNode(true));
    const make = (tag, className, ...children) => {
      const element = Object.assign(document.createElement(tag), { className });
      element.append(...children);
      return element;
    };
    dialog.ariaLabel = `${cell.parentElement.cells[0].textContent} › ${heads[cell.cellIndex].textContent}`;
    dialog.querySelector(":scope > .badge").hidden = cell.className !== "verified";
    dialog.querySelector("div").replaceChildren(make("p", "details", dialog.ariaLabel), make("h3", "", ...face.childNodes), ...evidence);
    dialog.showModal();
  }

  review.addEventListener("click", (event) => {
    const within = (selector) => event.target.closest(selector), count = within(".counts button");
    if (count) {
      const column = count.closest("[data-column]");
      count.ariaPressed = count.ariaPressed !== "true";
      chosen.set(Number(column.dataset.column) + 1, [...column.querySelectorAll("[aria-pressed=true]")].map((pressed) => pressed.dataset));
      limit = batch;
      show();
    } else if (within(".more")) {
      const next = limit;
      limit *= 3;
      show();
      Object.assign(body.rows[next], { tabIndex: -1 }).focus();
    } else if (within("th[data-type]")) {
      sortBy(within("th"));
    } else if (within("summary")) {
      event.preventDefault();
      within("summary").focus();
      open(within("td"));
    } else if (event.target === dialog || within("dialog a[href]")) {
      dialog.close();
    }
  });
  input.addEventListener("input", () => { limit = batch; show(); });
  addEventListener("beforeprint", () => { limit = Infinity; show(); });
  // The key goes to the filter in place of the page's own search, which the review hides.
  if (document.querySelector("dialog.search")) document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.matches("input, textarea")) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    input.select();
  }, true);
  for (const { element } of rows) element.classList.remove("later");
  show();
  input.parentElement.hidden = false;
})();
