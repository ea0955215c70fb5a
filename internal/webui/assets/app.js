(() => {
  const one = (selector, within = document) => within.querySelector(selector);
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const parse = (html) => new DOMParser().parseFromString(html, "text/html");
  const on = (type, selector, handle) => document.addEventListener(type, (event) => {
    const target = event.target.closest?.(selector);
    if (target) handle(target, event);
  });

  // Storage may be refused, as in a private window; what was typed then lasts only for this page.
  const kept = {
    read(key) { try { return JSON.parse(localStorage.getItem(`compendium-${key}`)); } catch { return null; } },
    write(key, value) { try { localStorage.setItem(`compendium-${key}`, JSON.stringify(value)); } catch {} },
    forget(key) { try { localStorage.removeItem(`compendium-${key}`); } catch {} },
  };

  // A server that was restarted refuses the old token, which to this page is the same as no server.
  async function get(address) {
    const response = await fetch(address).catch(() => null), lost = !response || response.status === 403;
    one(".offline").hidden = !lost;
    return lost ? null : response;
  }

  function setUpKeys() {
    document.addEventListener("keydown", (event) => {
      if (event.key === "Escape") one(".menu[open]")?.removeAttribute("open");
      if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.matches("input, textarea, select")) return;
      event.preventDefault();
      one(".seek input").select();
    });
    document.addEventListener("click", (event) => { if (!event.target.closest(".menu summary")) one(".menu[open]")?.removeAttribute("open"); });
  }

  // The server buys nothing twice by itself. This only shows that the first click was taken.
  function setUpSending() {
    on("submit", "form[method=post]", (form, event) => {
      if (form.ariaBusy) event.preventDefault();
      form.ariaBusy = "true";
    });
    // The second half of a double click may land on whatever button the next page has there.
    on("click", "form[method=post] button:not([type])", (_, event) => { if (event.detail > 1) event.preventDefault(); });
    addEventListener("pageshow", () => { for (const form of all("form[aria-busy]")) form.ariaBusy = null; });
    on("click", "[data-copy]", async (button) => {
      const text = one("pre", button.closest("details"));
      getSelection().selectAllChildren(text);
      await navigator.clipboard.writeText(text.textContent);
      button.textContent = "Copied";
    });
  }

  // A form shows only what its profile can do.
  function setUpProfile() {
    const select = one("select[name=profile]");
    if (!select?.selectedOptions.length) return;
    const { web, scholar, documents, cap } = select.form.elements;
    const fit = () => {
      const profile = select.selectedOptions[0].dataset;
      cap.closest(".field").hidden = !("paid" in profile);
      if (!web) return;
      one("[data-hint].hint").textContent = profile.hint;
      web.disabled = !("searches" in profile);
      web.parentElement.title = web.disabled ? "This profile cannot search the web" : "";
      web.checked &&= !web.disabled;
      const instead = one("[name=source]") ? documents : scholar;
      if (!web.checked && !scholar.checked && !documents.checked) (web.disabled ? instead : web).checked = true;
    };
    select.addEventListener("change", fit);
    fit();
    on("click", "[data-choose]", (button) => {
      select.value = button.dataset.choose;
      fit();
      select.form.elements.topic.focus();
    });
  }

  function setUpQuestion() {
    const topic = one(".composer [name=topic]");
    if (!topic) return;
    topic.value ||= kept.read("question") ?? "";
    topic.addEventListener("input", () => kept.write("question", topic.value));
    topic.form.addEventListener("submit", () => kept.forget("question"));
    topic.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      topic.form.requestSubmit();
    });
  }

  function setUpPlan() {
    const form = one("form.plan");
    if (!form) return;
    const list = one("ol", form), estimate = one("[data-usual]", form), mostSections = 20;
    const add = (values = []) => {
      const section = one("template", form).content.firstElementChild.cloneNode(true);
      all("textarea", section).forEach((box, i) => { box.value = values[i] ?? ""; });
      list.append(section);
      return section;
    };
    const price = () => {
      const count = list.children.length;
      one(".add", form).hidden = count >= mostSections;
      if (!estimate || !count) return;
      const usual = estimate.dataset.usual.split(" ")[count - 1];
      const over = Number(usual.slice(1)) > parseFloat(form.elements.cap.value.replace("$", ""));
      one(".usual", estimate).textContent = usual;
      one(".over", estimate).hidden = !over;
      one(".within", estimate).hidden = over;
    };
    const changed = () => {
      kept.write(form.dataset.keep, { title: form.elements.title.value, sections: all("li", list).map((section) => all("textarea", section).map((box) => box.value)) });
      price();
    };
    const earlier = kept.read(form.dataset.keep);
    if (earlier) {
      form.elements.title.value = earlier.title;
      list.replaceChildren();
      earlier.sections.forEach((values) => add(values));
    }
    price();
    on("click", "[data-do]", (button) => {
      const section = button.closest("li"), focus = (item) => one("textarea", item).focus();
      switch (button.dataset.do) {
        case "add": focus(add()); break;
        case "up": section.after(section.previousElementSibling); break;
        case "down": section.before(section.nextElementSibling); break;
        case "remove": focus(section.nextElementSibling ?? section.previousElementSibling); section.remove(); break;
      }
      changed();
    });
    form.addEventListener("input", changed);
    form.addEventListener("submit", () => kept.forget(form.dataset.keep));
    // Enter in a field would buy the research.
    form.addEventListener("keydown", (event) => { if (event.key === "Enter" && event.target.matches("input, [name=section]")) event.preventDefault(); });
  }

  // A live page asks for itself again, and swaps only the parts that have changed, so that the reader keeps their place.
  function setUpWatching() {
    if (!one("[data-live]")) return;
    const seen = new Map(all("[data-part]").map((part) => [part.id, part.outerHTML])), toggled = new Map(), isRun = Boolean(one("main.run"));
    on("click", "details[id] > summary", (summary) => toggled.set(summary.parentElement.id, !summary.parentElement.open));
    const swap = (part) => {
      if (seen.get(part.id) === part.outerHTML) return;
      seen.set(part.id, part.outerHTML);
      const old = document.getElementById(part.id), focused = old?.contains(document.activeElement) && document.activeElement.closest("details")?.id;
      for (const details of all("details", part)) details.open = toggled.get(details.id) ?? details.open;
      if (old) old.replaceWith(part);
      else one("[data-parts]").append(part);
      if (focused) document.getElementById(focused)?.firstElementChild.focus({ preventScroll: true });
    };
    const look = async (wait) => {
      if (document.hidden && !isRun) return setTimeout(look, 1000, wait);
      const response = await get(isRun ? location.href : one(".brand").href + location.search);
      const page = response && parse(await response.text());
      if (page && isRun) {
        const onward = one("[data-next]", page)?.dataset.next;
        if (onward) return location.replace(onward);
        if (!one("[data-live]", page) || response.redirected) return location.reload();
        document.title = `${one("#head .badge", page).textContent}: ${page.title}`;
      }
      if (page) all("[data-part]", page).forEach(swap);
      if (!page || one("[data-live]", page)) setTimeout(look, wait, Math.min(2 * wait, one("#head .busy") && !document.hidden ? 1000 : 2500));
    };
    setTimeout(look, 200, 300);
  }

  function setUpPane() {
    const reader = one(".reader");
    if (!reader) return;
    let cite = null, current = 1, latest = 0;
    const turnTo = (number) => {
      const pane = one(".pane"), abouts = all("[data-about]", pane), saved = one(".saved", pane);
      current = (number + abouts.length - 1) % abouts.length + 1;
      for (const about of abouts) about.hidden = Number(about.dataset.about) !== current;
      for (const mark of all("[data-quote]", pane)) mark.classList.toggle("current", Number(mark.dataset.quote) === current);
      one("output", pane)?.replaceChildren(current);
      const mark = one(".current", pane);
      if (mark) saved.scrollTop += mark.getBoundingClientRect().top - saved.getBoundingClientRect().top - saved.clientHeight / 4;
    };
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
      history.replaceState(null, "", address);
      turnTo(Number(pane.dataset.first));
      one(".saved", pane).focus({ preventScroll: true });
    };
    const close = () => {
      keepingPlace(() => one(".pane").remove());
      history.replaceState(null, "", location.pathname);
      cite?.setAttribute("aria-expanded", "false");
      cite?.focus({ preventScroll: true });
      cite = null;
    };
    on("click", ".reader a[href^='?']", (link, event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      if (link === cite || link.matches(".close")) return close();
      const query = new URLSearchParams(link.search);
      for (const finding of link.dataset.findings?.split(" ") ?? []) query.append("finding", finding);
      open(`?${query}`, link.closest(".pane") ? cite : link);
    });
    on("click", "[data-step]", (button) => turnTo(current + Number(button.dataset.step)));
    document.addEventListener("keydown", (event) => {
      if (event.key === "Escape" && one(".pane")) close();
      // J and K walk through the citations, for whoever means to check them all.
      const step = { j: 1, k: -1 }[event.key];
      if (!step || event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input")) return;
      const cites = all("main a.cite[href^='?']").filter((link) => link.checkVisibility());
      const next = cite ? cites[cites.indexOf(cite) + step] : cites.find((link) => link.getBoundingClientRect().top > 0);
      next?.scrollIntoView({ block: "nearest" });
      next?.click();
    });
    if (one(".pane")) {
      cite = all("main a.cite[href^='?']").find((link) => `${location.search}&`.startsWith(`${link.search}&`)) ?? null;
      cite?.setAttribute("aria-expanded", "true");
      if (cite?.checkVisibility()) { cite.scrollIntoView({ block: "center" }); keepingPlace(() => {}); }
      turnTo(Number(one(".pane").dataset.first));
    }
  }

  function highlightWords() {
    const words = one("[data-words]")?.dataset.words.match(/[\p{L}\p{N}]{4,}/gu);
    if (!words || !CSS.highlights) return;
    const pattern = new RegExp(`(?<![\\p{L}\\p{N}])(?:${words.join("|")})\\p{L}*`, "giu"), ranges = new Highlight();
    for (const { firstChild: text } of all(".gist, .reply blockquote")) {
      for (const match of text?.data.matchAll(pattern) ?? []) {
        ranges.add(new StaticRange({ startContainer: text, startOffset: match.index, endContainer: text, endOffset: match.index + match[0].length }));
      }
    }
    CSS.highlights.set("words", ranges);
  }

  setUpKeys();
  setUpSending();
  setUpProfile();
  setUpQuestion();
  setUpPlan();
  setUpWatching();
  setUpPane();
  highlightWords();
})();
