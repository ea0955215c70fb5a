// A report's citation opens its source beside it.
function setUpPane() {
  const reader = one(".reader");
  if (!reader) return;
  let cite = null, latest = 0;
  // The report moves aside for the pane, and the citation must stay under the reader's eye.
  const keepingPlace = (change) => {
    const before = cite?.getBoundingClientRect().top;
    change();
    if (!cite) return;
    const pane = one(".pane")?.getBoundingClientRect(), isBelow = pane?.left === 0;
    scrollBy(0, cite.getBoundingClientRect().top - (isBelow ? Math.min(before, pane.top - 48) : before));
  };
  const open = async (address, from) => {
    const asked = ++latest, response = await get(`${address}&pane`), html = await response?.text();
    if (asked !== latest || !response) return;
    if (!response.ok) return location.assign(address);
    cite?.setAttribute("aria-expanded", "false");
    (cite = from)?.setAttribute("aria-expanded", "true");
    const pane = one(".pane", parse(html));
    keepingPlace(() => { one(".pane")?.remove(); reader.append(pane); });
    // However many sources are opened, they are one step of the history, so that Back closes the pane.
    if (location.search) history.replaceState(history.state, "", address);
    else history.pushState("pane", "", address);
    one(".saved:not([hidden])", pane).focus({ preventScroll: true });
  };
  const hide = () => {
    keepingPlace(() => one(".pane")?.remove());
    cite?.setAttribute("aria-expanded", "false");
    cite?.focus({ preventScroll: true });
    cite = null;
  };
  const close = () => {
    hide();
    if (history.state === "pane") history.back();
    else history.replaceState(null, "", location.pathname);
  };
  addEventListener("popstate", () => {
    if (!location.search) hide();
    else if (!one(".pane")) open(location.search, null);
  });
  on("click", ".reader a[href^='?']", (link, event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (link === cite || link.matches(".close")) return close();
    const query = new URLSearchParams(link.search);
    for (const finding of link.dataset.findings?.split(" ") ?? []) query.append("finding", finding);
    // In a table, the sentence says which cell to light.
    const sentence = link.closest(".sentence")?.cloneNode(true);
    for (const label of sentence ? all(".cite", sentence) : []) label.remove();
    if (sentence && /\d/.test(sentence.textContent)) query.set("for", sentence.textContent.trim());
    open(`?${query}`, link.closest(".pane") ? cite : link);
  });
  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape" && one(".pane")) close();
    // J and K walk through the citations, for whoever means to check them all.
    const step = { j: 1, k: -1 }[event.key];
    if (!step || isTyping(event)) return;
    const cites = all("main a.cite[href^='?']").filter((link) => link.checkVisibility());
    const next = cite ? cites[cites.indexOf(cite) + step] : cites.find((link) => link.getBoundingClientRect().top > 0);
    next?.scrollIntoView({ block: "nearest" });
    next?.click();
  });
  if (one(".pane")) {
    cite = all("main a.cite[href^='?']").find((link) => `${location.search}&`.startsWith(`${link.search}&`)) ?? null;
    cite?.setAttribute("aria-expanded", "true");
    if (cite?.checkVisibility()) { cite.scrollIntoView({ block: "center" }); keepingPlace(() => {}); }
  }
}

setUpPane();
