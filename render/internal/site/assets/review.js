"use strict";
(() => {
  const review = document.querySelector(".review");
  if (!review) return;
  const [input, status, body, more, dialog] = ["input", "output", ".grid > table > tbody", ".more", "dialog"].map((selector) => review.querySelector(selector));
  const heads = [...body.parentElement.tHead.rows[0].cells], batch = 100;
  const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const faceOf = (cell) => cell.querySelector("summary, .cell") ?? cell;
  const read = (element) => ({
    element,
    values: [...element.cells].map((cell) => [...faceOf(cell).children].filter((child) => child.localName === "bdi").map((value) => value.textContent)),
    words: fold([...element.cells].map((cell) => faceOf(cell).textContent).join(" ")),
  });
  const rows = [...body.rows].map(read);
  // For each column, the counts that are pressed. A row must match one of each column's.
  const chosen = new Map();
  let limit = Math.max(batch, rows.findIndex((row) => `#${row.element.id}` === location.hash) + 1);

  const has = (row, column, { value, state }) =>
    value ? row.values[column].some((own) => own.toLowerCase() === value.toLowerCase()) : row.element.cells[column].dataset.state === state;
  const columnOf = (count) => Number(count.closest("[data-column]").dataset.column) + 1;
  const counts = () => [...review.querySelectorAll(".counts button")];

  function choose() {
    chosen.clear();
    for (const count of counts()) if (count.ariaPressed === "true") chosen.set(columnOf(count), [...chosen.get(columnOf(count)) ?? [], count.dataset]);
  }

  // Only the rows on show are in the page, which keeps a long table quick.
  function show(kept) {
    const terms = fold(input.value).split(/\s+/);
    const found = rows.filter((row) => row.element === kept || terms.every((term) => row.words.includes(term)) &&
      [...chosen].every(([column, pressed]) => pressed.some((count) => has(row, column, count))));
    body.replaceChildren(...found.slice(0, limit).map((row) => row.element));
    status.textContent = `${found.length} / ${rows.length}`;
    more.hidden = found.length <= limit;
  }

  // Cells without a value, or without one of the column's type, come last in either direction.
  function sortBy(head, sign) {
    const column = head.cellIndex, isAmount = ["number", "money"].includes(head.dataset.type);
    const { compare } = new Intl.Collator(undefined, { numeric: true });
    for (const other of heads) other.removeAttribute("aria-sort");
    head.ariaSort = sign > 0 ? "ascending" : "descending";
    for (const row of rows) {
      const [value] = row.values[column];
      row.key = isAmount ? Number(value?.split(" ")[0]) : value;
      row.rank = value === undefined ? 2 : Number(Number.isNaN(row.key));
    }
    rows.sort((a, b) => a.rank - b.rank || (a.rank ? 0 : sign * (isAmount ? a.key - b.key : compare(a.key, b.key))));
  }

  // A page that a server keeps up to date sends the table as it now is. The order, the filters and the row that is open stay.
  review.addEventListener("renewed", ({ detail: table }) => {
    const nameOf = (row) => row.values[0][0], known = new Map(rows.map((row) => [nameOf(row), row])), { activeElement } = document;
    const renewed = [...table.querySelector(".grid tbody").rows].map(read);
    for (const row of renewed) row.element.classList.remove("later");
    rows.splice(0, rows.length, ...renewed.map((row) => known.get(nameOf(row))?.words === row.words ? known.get(nameOf(row)) : row));
    const keyOf = (count) => [columnOf(count), count.dataset.state, count.dataset.value].join(), pressed = counts().filter((count) => count.ariaPressed === "true").map(keyOf);
    for (const part of [".counts", ".coverage"]) review.querySelector(part)?.replaceWith(table.querySelector(part) ?? "");
    for (const count of counts()) count.ariaPressed = pressed.includes(keyOf(count));
    choose();
    for (const head of heads) if (head.ariaSort) sortBy(head, head.ariaSort === "ascending" ? 1 : -1);
    show(body.querySelector("tr:has([aria-expanded=true])"));
    activeElement.focus({ preventScroll: true });
  });
  review.addEventListener("corrected", ({ detail: cell }) => {
    Object.assign(rows.find((row) => row.element === cell.parentElement) ?? {}, read(cell.parentElement));
    for (const count of counts()) if (columnOf(count) === cell.cellIndex) count.lastElementChild.textContent = rows.filter((row) => has(row, cell.cellIndex, count.dataset)).length;
  });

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
      count.ariaPressed = count.ariaPressed !== "true";
      choose();
      limit = batch;
      show();
    } else if (within(".more")) {
      const next = limit;
      limit *= 3;
      show();
      Object.assign(body.rows[next], { tabIndex: -1 }).focus();
    } else if (within("th[data-type]")) {
      sortBy(within("th"), within("th").ariaSort === "ascending" ? -1 : 1);
      show();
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
