// A review's page keeps itself up to date, and lets the reader confirm or correct each cell beside its source.
if (one(".tabled")) {
  const main = one("main"), review = one(".review"), tell = (type, detail) => review?.dispatchEvent(new CustomEvent(type, { detail }));
  // Corrections are sent one after another. A table that was asked for meanwhile may lack them.
  let saving = Promise.resolve(), unsaved = 0, edits = 0;

  const renew = async () => {
    const before = edits, response = await get(`?seen=${encodeURIComponent(main.dataset.version)}`);
    if (response?.status !== 200) return;
    const page = parse(await response.text()), fresh = one("main", page);
    if (unsaved || edits !== before || one("#status :is(input:focus, form[aria-busy])")) return;
    if (fresh.dataset.shape !== main.dataset.shape) return location.replace(location.pathname);
    main.dataset.version = fresh.dataset.version;
    const handover = one("#handover", page);
    if (handover) handover.open = one("#handover")?.open ?? handover.open;
    const differs = (part) => one(part) && !one(part).isEqualNode(one(part, page));
    for (const part of ["#status", "#workbook", ".tabs .menu > div"].filter(differs)) one(part).replaceWith(one(part, page));
    tell("renewed", one(".review", page));
  };
  // A long table takes longer to make, and is asked for less often.
  const watch = async () => {
    const began = performance.now();
    if (!document.hidden) await renew().catch(() => {});
    setTimeout(watch, Math.max(700, 3 * (performance.now() - began)));
  };
  setTimeout(watch, 300);
  addEventListener("beforeunload", (event) => { if (unsaved) event.preventDefault(); });
  on("click", "#workbook, .menu a", async (link, event) => {
    if (!unsaved) return;
    event.preventDefault();
    await saving;
    link.click();
  });

  const form = one(".columns form");
  if (form) {
    const list = one("ol", form), add = () => list.appendChild(one("template", form).content.firstElementChild.cloneNode(true));
    form.addEventListener("restoring", ({ detail: typed }) => {
      list.replaceChildren();
      typed.getAll("name").forEach(add);
      form.parentElement.open = true;
    });
    on("click", ".columns .add", () => one("input", add()).focus());
    on("click", ".columns .close", (button) => { button.closest("li").remove(); keep(form); });
    form.addEventListener("submit", (event) => { if (one("#status[data-working]")) event.preventDefault(); });
    // Enter in a field would buy the review.
    form.addEventListener("keydown", (event) => { if (event.key === "Enter" && isTyping(event)) event.preventDefault(); });
  }

  const valuesIn = (cell) => all("bdi", cell).map((value) => value.textContent).join("; ");
  const shownIn = (cell) => valuesIn(cell) || cell.dataset.state.replace("_", " ");
  const element = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });

  function mark(cell, state, label, typed) {
    const link = cell.firstElementChild;
    one("small", link)?.remove();
    if (typed) {
      link.replaceChildren(...typed.values?.map(({ text }) => element("bdi", text)) ?? [element("i", typed.state === "not_stated" ? "Not stated" : "Not examined")]);
      link.title = "";
      if (typed.values) delete cell.dataset.state;
      else cell.dataset.state = typed.state;
    }
    if (label) link.append(" ", element("small", label));
    cell.className = state;
    tell("corrected", cell);
  }

  function save(cell, value, confirmed) {
    unsaved++, edits++;
    cell.ariaBusy = "true";
    saving = saving.then(async () => {
      const body = new URLSearchParams(cell.firstElementChild.search), was = shownIn(cell);
      body.set("was", was), body.set("value", value ?? was);
      if (confirmed) body.set("confirmed", "");
      const response = await get(main.dataset.cells, { method: "POST", body, keepalive: true });
      if (!response?.ok) throw new Error(response ? one(".message", parse(await response.text())).textContent : "the server did not answer");
      const typed = await response.json(), now = typed.values?.map(({ text }) => text).join("; ") ?? typed.state.replace("_", " ");
      if (value !== undefined && now !== was) mark(cell, typed.corrected ? "corrected" : typed.state, typed.corrected && "Corrected by hand", typed);
      else if (cell.matches(".verified, .not_stated, .confirmed")) mark(cell, confirmed ? "confirmed" : cell.dataset.state ?? "verified", confirmed && "Confirmed by hand");
    }).catch((error) => {
      const { document: name, column } = Object.fromEntries(new URLSearchParams(cell.firstElementChild.search));
      const lost = element("p", `Not saved: ${name}, ${column}${value === undefined ? "" : `, “${value}”`}: ${error.message}`);
      one("#lost").append(Object.assign(lost, { className: "notice problem", role: "alert" }));
      main.dataset.version = "";
    }).finally(() => { unsaved--; cell.ariaBusy = null; });
  }

  // The cell that is open may not have its pane yet, if keys are pressed quickly.
  let current = null;
  on("click", "a.cell", (link) => { current = link.parentElement; });
  function move(down, across) {
    const row = current.parentElement;
    if (down > 0 && !row.nextElementSibling && !one(".review .more").hidden) one(".review .more").click();
    const link = row.parentElement?.rows[row.sectionRowIndex + down]?.cells[current.cellIndex + across]?.querySelector("a.cell");
    link?.scrollIntoView({ block: "nearest", inline: "nearest" });
    link?.click();
    return link;
  }

  whenPaneOpens((pane, link) => {
    const cell = link.parentElement, bar = one("#verdict").content.firstElementChild.cloneNode(true), { value } = bar.elements, button = one("button", bar);
    const address = new URLSearchParams(link.search), isChanged = () => value.value.trim() !== valuesIn(cell);
    const fit = () => { button.textContent = isChanged() ? "Save correction" : cell.matches(".verified, .not_stated") ? "Confirm" : "Next"; };
    one("label span", bar).textContent = address.get("column");
    value.value = valuesIn(cell);
    if (cell.matches(".failed, .not_examined")) value.placeholder = "Type what the document says";
    one(".said", bar).append(link.title);
    const offer = (words, act) => one(".said", bar).append(" ", Object.assign(element("button", words), { type: "button", className: "link", onclick() { act(); this.remove(); } }));
    if (cell.matches(".confirmed")) offer("Take back my confirmation", () => { save(cell, undefined, false); saving.then(fit); });
    if (cell.matches(".failed, .not_examined")) offer("Mark as not stated", () => { save(cell, "not stated", true); move(1, 0); });
    bar.addEventListener("input", fit);
    bar.addEventListener("submit", (event) => {
      event.preventDefault();
      if (cell !== current) return;
      if (isChanged()) save(cell, value.value.trim(), true);
      else if (cell.matches(".verified, .not_stated")) save(cell, undefined, true);
      if (!move(1, 0)) one(".pane .close").click();
    });
    // The pane's own links must name the cell too, since the ids of findings change while rows are filled.
    for (const own of all("a[href^='?']:not(.close)", pane)) own.setAttribute("href", `${own.getAttribute("href")}&${address}`);
    if (!one(".saved > *", pane)) one(".saved", pane).append(element("p", "No text of this document has been saved, so there is none to show."));
    fit();
    pane.append(bar);
    // The table has become narrower, and its rows taller.
    link.scrollIntoView({ block: "nearest", inline: "nearest" });
  });

  addEventListener("keydown", (event) => {
    const bar = one(".yours"), step = { ArrowDown: [1, 0], j: [1, 0], ArrowUp: [-1, 0], k: [-1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key];
    if (event.key === "Escape" && event.target === bar?.elements.value) {
      event.target.value = valuesIn(current);
      bar.dispatchEvent(new Event("input"));
      one(".pane").focus();
    } else if (!bar || isTyping(event)) return;
    else if (step) move(...step);
    else if (event.key === "e" || event.key === "F2") bar.elements.value.select();
    else if (event.key !== "Enter" || event.target.matches("a, button, summary")) return;
    else if (!event.repeat) bar.requestSubmit();
    event.preventDefault();
    event.stopPropagation();
  }, true);

  all("a.cell").find((link) => `${new URLSearchParams(link.search)}` === `${new URLSearchParams(location.search)}`)?.click();
}
