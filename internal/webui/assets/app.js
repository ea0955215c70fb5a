// The scripts in this folder are served as one, in the order of their names, and share what this one declares.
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

const home = one(".brand").href;
const typedIn = (form) => all("[name]:is(input, select, textarea):not([type=hidden], [type=file])", form);
const isTicked = (field) => field.matches("[type=checkbox], [type=radio]");

function keep(form) {
  if (form.dataset.keep) kept.write(form.dataset.keep, typedIn(form).filter((field) => field.checked || !isTicked(field)).map((field) => [field.name, field.value]));
}

// What was sent is forgotten once the server that it went to shows a page which is neither a refusal nor a wait.
function settle(page) {
  const [server, key] = kept.read("sent") ?? [];
  if (server !== home || one(`[data-unsaved], [data-keep="${key}"]`, page)) return;
  kept.forget(key);
  kept.forget("sent");
}

// A form with data-keep outlasts a reload and a restart. Its "restoring" event is the time to add fields for what was typed.
function setUpKeeping() {
  settle(document);
  for (const form of all("form[data-keep]")) {
    const saved = kept.read(form.dataset.keep);
    if (!Array.isArray(saved) || one(".problem") || form.elements.topic?.defaultValue) continue;
    const typed = new URLSearchParams(saved), turns = {};
    form.dispatchEvent(new CustomEvent("restoring", { detail: typed }));
    for (const field of typedIn(form)) {
      const values = typed.getAll(field.name), value = values[turns[field.name] = (turns[field.name] ?? -1) + 1];
      if (isTicked(field)) field.checked = values.includes(field.value);
      else if (field.options ? [...field.options].some((option) => option.value === value && !option.disabled) : value !== undefined) field.value = value;
    }
    for (const field of typedIn(form)) field.dispatchEvent(new Event("change", { bubbles: true }));
  }
  on("input", "form[data-keep]", keep);
}

// A server that was restarted refuses the old token, which to this page is the same as no server.
async function get(address, options) {
  const response = await fetch(address, options).catch(() => null), lost = !response || response.status === 403;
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
  document.addEventListener("click", (event) => { for (const menu of all(".menu[open]")) menu.open = menu.contains(event.target) && !event.target.closest("a"); });
}

// A form is sent only if the server is there, since the browser's page for a failure would take the place of what was typed.
function setUpSending() {
  let cleared = null;
  addEventListener("submit", async (event) => {
    const { target: form, submitter } = event;
    if (form.method !== "post" || event.defaultPrevented || form === cleared) return;
    event.preventDefault();
    if (form.ariaBusy) return;
    form.ariaBusy = "true";
    keep(form);
    if (!await get(one("script[src]").src, { method: "HEAD", cache: "no-store" })) return form.ariaBusy = null;
    if (form.dataset.keep) kept.write("sent", [home, form.dataset.keep]);
    // A browser ignores a form that is sent from within its own event.
    await new Promise((resume) => setTimeout(resume));
    (cleared = form).requestSubmit(submitter);
    cleared = null;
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

function setUpPlan() {
  const form = one("form.plan");
  if (!form) return;
  const list = one("ol", form), estimate = one("[data-usual]", form), mostSections = 20;
  const add = () => list.appendChild(one("template", form).content.firstElementChild.cloneNode(true));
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
  // What the planner wrote for one title would steer the research under another. It is set aside in plain sight, and can be put back.
  const planned = new Set(all("label textarea", list).map((box) => box.value));
  const setAside = (section) => {
    for (const box of all("label textarea", section)) {
      if (!box.value || !planned.has(box.value) || "aside" in box.dataset) continue;
      [box.dataset.aside, box.value] = [box.value, ""];
      one(".reworded", section).hidden = false;
    }
  };
  form.addEventListener("restoring", ({ detail: typed }) => {
    list.replaceChildren();
    typed.getAll("section").forEach(add);
  });
  price();
  on("click", ".plan [data-do]", (button) => {
    const section = button.closest("li"), focus = (item) => one("textarea", item).focus();
    switch (button.dataset.do) {
      case "add": focus(add()); break;
      case "up": section.after(section.previousElementSibling); break;
      case "down": section.before(section.nextElementSibling); break;
      case "remove": focus(section.nextElementSibling ?? section.previousElementSibling); section.remove(); break;
      case "back":
        for (const box of all("[data-aside]", section)) box.value = `${box.dataset.aside}\n${box.value}`.trim();
        button.parentElement.hidden = true;
    }
    keep(form);
    price();
  });
  form.addEventListener("input", ({ target }) => { if (target.name === "section") setAside(target.closest("li")); });
  for (const type of ["input", "change"]) form.addEventListener(type, price);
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
    const old = document.getElementById(part.id);
    if (old?.querySelector("input:focus, .menu[open], form[aria-busy]")) return;
    seen.set(part.id, part.outerHTML);
    const focused = old?.contains(document.activeElement) && document.activeElement.closest("details")?.id;
    for (const details of all("details", part)) details.open = toggled.get(details.id) ?? details.open;
    if (old) old.replaceWith(part);
    else one("[data-parts]")?.append(part);
    if (focused) document.getElementById(focused)?.firstElementChild.focus({ preventScroll: true });
  };
  const show = async () => {
    const response = await get(one("[data-live]").dataset.live || location.href);
    if (!response) return true;
    const page = parse(await response.text()), onward = one("[data-next]", page)?.dataset.next;
    settle(page);
    if (onward || isRun && response.redirected) return location.replace(onward ?? response.url);
    // A run that has become anything else, such as a refusal, a plan or an error, is shown as that.
    if (isRun && !one("main.run[data-live]", page)) return location.reload();
    if (isRun) document.title = `${one("#head .badge", page)?.textContent ?? ""}: ${page.title}`;
    all("[data-part]", page).forEach(swap);
    highlightWords();
    return !response.ok || Boolean(one("[data-live]", page));
  };
  const look = async (wait) => {
    if (document.hidden && !isRun) return setTimeout(look, 1000, wait);
    const isBusy = one("#head .busy, .reading-files") && !document.hidden;
    if (await show().catch(() => true)) setTimeout(look, wait, Math.min(2 * wait, isBusy ? 1000 : 2500));
  };
  setTimeout(look, 200, 300);
}

function highlightWords() {
  const words = one("[data-words]")?.dataset.words.match(/[\p{L}\p{N}]{4,}/gu);
  if (!words || !CSS.highlights) return;
  const pattern = new RegExp(`(?<![\\p{L}\\p{N}])(?:${words.join("|")})\\p{L}*`, "giu"), ranges = new Highlight();
  for (const text of all(".passage-of :is(p, td, th, mark)").flatMap((part) => [...part.childNodes])) {
    for (const match of text.data?.matchAll(pattern) ?? []) {
      ranges.add(new StaticRange({ startContainer: text, startOffset: match.index, endContainer: text, endOffset: match.index + match[0].length }));
    }
  }
  CSS.highlights.set("words", ranges);
}

setUpKeys();
setUpSending();
setUpPlan();
setUpWatching();
highlightWords();
addEventListener("load", () => one(".facing [data-quote]")?.scrollIntoView({ block: "center" }));
queueMicrotask(setUpKeeping);
