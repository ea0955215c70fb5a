// A form shows only what its profile can do, and what that should cost.
for (const select of all("select[name=profile]")) {
  const { form } = select, [web, scholar, documents] = ["web", "scholar", "documents"].map((name) => one(`.chip [name=${name}]`, form));
  const fit = () => {
    const profile = select.selectedOptions[0]?.dataset;
    if (!profile) return;
    form.elements.cap.closest(".field").hidden = !("paid" in profile);
    one("[data-hint].hint", form)?.replaceChildren(profile.hint);
    if (web) {
      web.disabled = !("searches" in profile);
      web.parentElement.title = web.disabled ? "This profile cannot search the web" : "";
      web.checked &&= !web.disabled;
    }
    const costs = (web?.checked ? profile.webCosts : profile.costs).split("|");
    all(".jobs small").forEach((said, i) => said.replaceChildren(costs[i]));
  };
  const lookSomewhere = () => {
    if (!web || form.elements.draft || web.checked || scholar.checked || documents.checked) return;
    (one("[name=source]", form) ? documents : !web.disabled ? web : scholar).checked = true;
  };
  const choose = () => { fit(); lookSomewhere(); fit(); };
  select.addEventListener("change", choose);
  web?.addEventListener("change", fit);
  choose();
  on("click", "[data-choose]", (button) => {
    select.value = button.dataset.choose;
    choose();
    one("textarea", form).focus();
  });
}

on("keydown", ".composer [name=topic]", (topic, event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  topic.form.requestSubmit();
});

// A question that was typed for one job goes along to the next.
on("click", ".jobs a", (link) => {
  const topic = one(".composer [name=topic]")?.value, address = new URL(link.href);
  if (topic) address.searchParams.set("topic", topic);
  link.href = address;
});

// A draft is pasted or a file, which may be dropped anywhere on the page.
for (const file of all(".upload [type=file]")) {
  const { text } = file.form.elements, said = one(".upload output"), remove = one(".upload .link"), advice = said.value;
  const fit = () => {
    const [chosen] = file.files, isLarge = chosen?.size > file.dataset.most * 2 ** 20 - 2 ** 14;
    said.value = isLarge ? `${chosen.name} is larger than ${file.dataset.most} MB. Check it in parts.` : chosen?.name ?? advice;
    said.className = isLarge ? "problem" : chosen ? "chosen" : "hint";
    if (isLarge) file.value = "";
    text.hidden = text.disabled = file.files.length > 0;
    remove.hidden = !text.hidden;
  };
  text.required = true;
  // A word processor puts each paragraph on one line, and in Markdown those lines would run together.
  text.addEventListener("paste", (event) => {
    if (!one("p, li", parse(event.clipboardData.getData("text/html")))) return;
    event.preventDefault();
    document.execCommand("insertText", false, event.clipboardData.getData("text/plain").replace(/[\r\n]+/g, "\n\n"));
  });
  file.addEventListener("change", fit);
  addEventListener("pageshow", fit);
  remove.addEventListener("click", () => { file.value = ""; fit(); text.focus(); });
  for (const type of ["dragover", "dragleave", "drop"]) addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    file.form.classList.toggle("dropping", type === "dragover");
    if (type !== "drop") return;
    file.files = event.dataTransfer.files;
    fit();
  });
}

if (one(".onward")) one(".reader .answer")?.after(one(".onward"));
if (one(".earlier")) one(".reader main > header").append(one(".earlier"));

// whenPaneOpens calls add with each source that opens, and the link that opened it.
function whenPaneOpens(add) {
  const look = () => {
    const pane = one(".pane"), link = one("main a[aria-expanded=true][href^='?']");
    if (pane && link) add(pane, link);
  };
  new MutationObserver(look).observe(one(".reader"), { childList: true });
  look();
}

const isTyping = (event) => event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, textarea, select");

// In a checked draft, a statement that has quotes opens its source, under its verdict. Any other shows its reason where it stands.
if (one(".reader .checked")) {
  for (const statement of all(".checked a.statement")) {
    const finding = document.getElementById(statement.dataset.findings), quotes = all("a.passage[href^='?']", finding);
    if (!quotes.length) continue;
    const link = Object.assign(document.createElement("a"), { className: "opens", href: quotes[0].getAttribute("href"), title: statement.title });
    const marked = Object.assign(document.createElement("span"), { className: statement.className, textContent: statement.textContent });
    link.dataset.findings = finding.id;
    link.append(marked);
    statement.replaceWith(link);
  }
  whenPaneOpens((pane, link) => {
    if (!link.matches(".opens")) return;
    const finding = document.getElementById(link.dataset.findings), note = one("#judgement").content.firstElementChild.cloneNode(true);
    note.classList.add(link.firstChild.classList[1]);
    note.firstChild.append(link.title);
    note.append(one(".reason", finding)?.textContent ?? "");
    // A pane shows one source, and a statement may have been held to several.
    const sources = new Map(all(".quote", finding).toReversed().map((quote) => [quote.dataset.source, one("a.cite", quote)]));
    if (sources.size > 1) note.append(...[...sources.values()].toReversed().flatMap((cite) => [" ", cite.cloneNode(true)]));
    pane.prepend(note);
  });
  const turnTo = (statement) => {
    statement?.scrollIntoView({ block: "center" });
    statement?.click();
  };
  for (const failure of all(".failures a")) {
    const statement = one(`.checked a[data-findings="${failure.dataset.findings}"]`);
    failure.addEventListener("click", (event) => { event.preventDefault(); event.stopPropagation(); turnTo(statement); });
    if (statement.matches(".opens")) continue;
    const href = `${home}find?${new URLSearchParams({ q: failure.previousSibling ? failure.previousSibling.data + failure.textContent : failure.textContent })}`;
    failure.nextElementSibling.append(" ", Object.assign(document.createElement("a"), { href, textContent: "Look for it" }));
  }
  // J and K walk through the failures, and then through the other statements.
  const statements = all(".checked a"), fails = (link) => link.matches(".fails, :has(.fails)");
  const stops = [...statements.filter(fails), ...statements.filter((link) => !fails(link))];
  let at = -1;
  on("click", ".checked a", (link) => { at = stops.indexOf(link); });
  // One statement's source must not stay beside another's reason.
  addEventListener("click", (event) => { if (event.target.closest(".checked a.statement")) one(".pane .close")?.click(); }, true);
  addEventListener("keydown", (event) => {
    const step = { j: 1, k: -1 }[event.key];
    if (!step || isTyping(event)) return;
    event.stopPropagation();
    turnTo(stops[at + step]);
  }, true);
}
