"use strict";
(() => {
  const one = (selector, within = document) => within.querySelector(selector);
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const make = (tag, properties, ...children) => {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  };
  const targetOf = (link) => document.getElementById(decodeURIComponent(link.hash.slice(1)));

  // Storage may be refused, as in a private window; the choice then lasts for this page.
  function setUpTheme() {
    const root = document.documentElement, button = one(".theme");
    try { root.dataset.theme = localStorage.getItem("compendium-theme") ?? ""; } catch {}
    if (!button) return;
    button.hidden = false;
    button.addEventListener("click", () => {
      const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
      root.dataset.theme = dark ? "light" : "dark";
      try { localStorage.setItem("compendium-theme", root.dataset.theme); } catch {}
    });
  }

  function setUpContents() {
    const contents = one(".contents");
    if (!contents) return;
    const narrow = matchMedia("(max-width: 62rem)");
    const fold = () => { contents.open = !narrow.matches; };
    narrow.addEventListener("change", fold);
    one("nav", contents).addEventListener("click", fold);
    fold();
    const links = new Map(all("a", contents).map((link) => [targetOf(link), link]));
    const observer = new IntersectionObserver((entries) => {
      const seen = entries.findLast((entry) => entry.isIntersecting);
      if (!seen) return;
      one("[aria-current]", contents)?.removeAttribute("aria-current");
      links.get(seen.target).setAttribute("aria-current", "true");
    }, { rootMargin: "-15% 0px -80% 0px" });
    for (const target of links.keys()) if (target) observer.observe(target);
  }

  // A citation opens its findings' quotes under the line that it is on, or its source if they have none to show.
  function evidenceOf(cite) {
    if (cite.matches(".statement")) {
      const finding = targetOf(cite);
      return [make("a", { href: cite.hash }, one("h3", finding).textContent), ...[...all(".reason", finding), ...all(".quote", finding)].map((part) => part.cloneNode(true))];
    }
    const own = cite.closest(".finding"), shown = [];
    for (const id of cite.dataset.findings?.split(" ") ?? []) {
      const finding = document.getElementById(id), title = one("h3", finding)?.textContent ?? "";
      const quotes = all(own ? ".evidence .quote" : ".quote", finding).filter((quote) => quote.dataset.source === cite.dataset.source);
      if (!own && quotes.length) shown.push(make("a", { href: `#${id}` }, `${one(".number", finding).textContent} ${title}`));
      shown.push(...quotes.map((quote) => quote.cloneNode(true)));
    }
    return shown.length ? shown : [one(".card", document.getElementById(cite.dataset.source) ?? targetOf(cite)).cloneNode(true)];
  }

  function setUpCitations() {
    let open = null;
    const close = () => {
      open?.cite.setAttribute("aria-expanded", "false");
      open?.popup.remove();
      open = null;
    };
    const place = () => {
      const { cite, popup, block } = open, [anchor, column, origin] = [cite, block, popup.offsetParent ?? block].map((element) => element.getBoundingClientRect());
      Object.assign(popup.style, { top: `${anchor.bottom - origin.top + 10}px`, left: `${column.left - origin.left}px`, width: `${column.width}px` });
      popup.style.setProperty("--pointer", `${Math.min(Math.max(anchor.left + anchor.width / 2 - column.left, 16), column.width - 16)}px`);
      popup.scrollIntoView({ block: "nearest" });
    };
    document.addEventListener("click", (event) => {
      if (event.target.closest(".popup") && !event.target.closest("a[href^='#']")) return;
      const cite = event.target.closest("a.statement, a.cite[href^='#']:is([data-findings], .finding > .quote *)"), again = open?.cite === cite;
      close();
      if (!cite || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      if (again) return;
      const popup = make("div", { className: "popup", tabIndex: -1 }, ...evidenceOf(cite));
      popup.setAttribute("role", "dialog");
      popup.setAttribute("aria-label", cite.title || cite.textContent);
      // Not inside a table, which would clip it.
      const block = cite.closest(".disagreement") ?? cite.closest(".prose, .quote");
      block.after(popup);
      open = { cite, popup, block };
      place();
      cite.setAttribute("aria-expanded", "true");
      popup.focus({ preventScroll: true });
    });
    // A phone that is turned sets the text anew, and the popup follows its citation. A phone's bars change only the height.
    let width = innerWidth;
    addEventListener("resize", () => {
      if (open && width !== innerWidth) place();
      width = innerWidth;
    });
    document.addEventListener("keydown", (event) => {
      if (event.key !== "Escape" || !open) return;
      open.cite.focus();
      close();
    });
  }

  // Whatever a link leads to is unfolded, and a finding's quotes with it.
  function setUpUnfolding() {
    const unfold = (link) => {
      const target = link.hash && targetOf(link);
      if (!target) return;
      for (let details = target.closest("details"); details; details = details.parentElement.closest("details")) details.open = true;
      if (target.matches(".finding")) one(".evidence", target)?.setAttribute("open", "");
      return target;
    };
    document.addEventListener("click", (event) => {
      const link = event.target.closest("a[href^='#']");
      if (link && !event.defaultPrevented) unfold(link);
    });
    addEventListener("hashchange", () => unfold(location));
    unfold(location)?.scrollIntoView();
  }

  function setUpGraphs() {
    for (const graph of all(".graph")) {
      const light = (key) => {
        const lit = new Set([key]);
        for (const path of all("path", graph)) {
          const { from, to } = path.dataset;
          if (path.classList.toggle("lit", from === key || to === key)) lit.add(from).add(to);
        }
        for (const node of all("li", graph)) node.classList.toggle("lit", lit.has(node.dataset.key));
        graph.classList.toggle("picked", key !== undefined);
      };
      for (const type of ["pointerover", "focusin"]) graph.addEventListener(type, (event) => light(event.target.closest("li")?.dataset.key));
      for (const type of ["pointerleave", "focusout"]) graph.addEventListener(type, () => light(undefined));
    }
  }

  function setUpPrinting() {
    let closed = [];
    addEventListener("beforeprint", () => { for (const details of closed = all("main details:not([open])")) details.open = true; });
    addEventListener("afterprint", () => { for (const details of closed) details.open = false; });
  }

  // The page is the same whenever it is made, so only now can it know that it is out of date.
  for (const due of all(".due")) due.classList.toggle("overdue", new Date(due.dateTime) <= new Date());
  addEventListener("scroll", ({ target }) => target.matches?.(".prose table") && target.classList.toggle("scrolled", target.scrollLeft !== 0), true);
  setUpTheme();
  setUpContents();
  setUpCitations();
  setUpUnfolding();
  setUpGraphs();
  setUpPrinting();
})();
