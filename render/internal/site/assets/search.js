"use strict";
(() => {
  const dialog = document.querySelector("dialog.search");
  if (!dialog) return;
  const [input, hits, status, more] = ["input", ".hits", ".status", ".more"].map((selector) => dialog.querySelector(selector));
  const root = document.body.dataset.root, isSite = root !== undefined;
  const batch = 20;
  const make = (tag, properties, ...children) => {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  };

  // Folding keeps the length of the text, so an offset in one is an offset in the other.
  const fold = (text) => text
    .replace(/[\u00c0-\u04ff\u1e00-\u1fff]/g, (letter) => letter.normalize("NFD")[0])
    .replace(/[‘’]/g, "'").replace(/[“”„«»]/g, '"').toLowerCase().replaceAll("ς", "σ");

  // A term is what stands between spaces or in quote marks. A number matches however its thousands are set apart.
  const termsOf = (query) => [...fold(query.normalize()).replace(/(?<=\d)[,.'](?=\d{3})/g, "").matchAll(/"([^"]*)"?|[^\s"]+/g)]
    .map(([word, phrase]) => (phrase ?? word).trim()).filter(Boolean);
  const patternOf = (term) => new RegExp(term
    .replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\s+/g, "\\s+").replace(/(?<=\d)(?=\d)/g, "(?:[,.'\\s](?=\\d{3}))?"), "g");
  const anyOf = (terms) => new RegExp(terms.toSorted((a, b) => b.length - a.length).map((term) => patternOf(term).source).join("|"), "g");

  // The entries that have every term. Titles count most, then the terms as one phrase.
  function matching(entries, terms) {
    const patterns = terms.map(patternOf), typed = terms.join(" "), phrase = patternOf(typed), has = (text, pattern) => text.search(pattern) >= 0;
    return entries.flatMap((entry) => {
      const [title, text] = entry.folded ??= [fold(entry.title), fold(entry.text)], missing = patterns.filter((pattern) => !has(title, pattern));
      if (!missing.every((pattern) => has(text, pattern))) return [];
      return { entry, score: -4 * missing.length / terms.length + (has(title, phrase) ? 2 + 4 * typed.length / title.length : 0) + has(text, phrase) };
    }).sort((a, b) => b.score - a.score).map((hit) => hit.entry);
  }

  // A library's entries are made from the same markup, by entriesIn in search.go.
  let pageEntries;
  const entriesOfPage = () => pageEntries ??= [...document.querySelectorAll("[data-search]")].map((element) => {
    const copy = element.cloneNode(true);
    for (const extra of copy.querySelectorAll(dialog.dataset.skip)) extra.remove();
    return {
      href: `#${element.closest("[id]").id}`, title: element.dataset.search,
      context: element.querySelector(":scope > .number")?.textContent ?? "", text: copy.textContent.replace(/\s+/g, " ").trim(),
    };
  });

  // The shards are described in search.go.
  const shards = new Map();
  function shard(name) {
    if (!shards.has(name)) {
      shards.set(name, new Promise((resolve, reject) => document.head.append(make("script", {
        src: `${root}assets/search/${name}.js`,
        onload: (event) => resolve(event.target.shard),
        onerror: (event) => {
          shards.delete(name);
          reject(new Error(event.target.src));
        },
      }))));
    }
    return shards.get(name);
  }

  // This must cut text as eachWord does in search.go. The index has a number without the unit that follows it.
  function wordsOf(text) {
    const unspaced = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}";
    const pattern = new RegExp(`([${unspaced}]+)|[[\\p{L}\\p{N}\\p{M}]--[${unspaced}]]+`, "gv");
    return [...text.replace(/\b(\d{4,})[a-z]+\b/g, "$1").matchAll(pattern)].flatMap(([word, run]) => {
      const letters = [...word];
      return run && letters.length > 1 ? letters.slice(1).map((letter, i) => letters[i] + letter) : letters.slice(0, 40).join("");
    });
  }

  // Letters that very many words have would load the whole index, so the shards in which they start a word come first.
  async function scoresOf(word, vocabulary) {
    const mostShards = 12, scores = new Map(), having = (letters) => [...vocabulary.keys()].filter((n) => vocabulary[n].includes(letters));
    const wanted = [...new Set([...having(` ${word}`), ...having(word)])].slice(0, mostShards);
    for (const words of await Promise.all(wanted.map((n) => shard(`w${n}`)))) {
      for (const [other, postings] of Object.entries(words)) {
        if (!other.includes(word)) continue;
        let entry = 0;
        for (const posting of postings) {
          entry += posting >> 3;
          scores.set(entry, Math.max(scores.get(entry) ?? 0, other.startsWith(word) ? (posting & 7) + (other === word ? 3 : 1) : 0));
        }
      }
    }
    return scores;
  }

  // The numbers of the site's entries that may match, the likeliest first. The index has no symbols, so for those it is all of them.
  async function candidatesOf(terms) {
    const list = await shard("list"), scores = await Promise.all(wordsOf(terms.join(" ")).map((word) => scoresOf(word, list.words)));
    const score = (entry) => scores.reduce((sum, of) => sum + of.get(entry), 0);
    return [...Array(list.count).keys()].filter((entry) => scores.every((of) => of.has(entry))).sort((a, b) => score(b) - score(a));
  }

  async function entryAt(number) {
    const { entries } = await shard("list"), n = entries.findLastIndex((first) => first <= number);
    return (await shard(`e${n}`))[number - entries[n]];
  }

  // Each search replaces the last, which then stops. A site reads only as many candidates as it takes to fill the list.
  let current = null, shown = Promise.resolve();
  async function find(search, wanted) {
    if (!isSite) return search.found = matching(entriesOfPage(), search.terms);
    search.left ??= await candidatesOf(search.terms);
    while (search === current && search.found.length < wanted && search.left.length) {
      const entries = await Promise.all(search.left.splice(0, batch).map(entryAt));
      search.read += entries.length;
      search.found.push(...matching(entries, search.terms));
    }
  }

  function marked(text, terms) {
    let from = 0;
    const nodes = [...fold(text).matchAll(anyOf(terms))].flatMap(({ index, 0: { length } }) =>
      [text.slice(from, index), make("mark", {}, text.slice(index, from = index + length))]);
    return [...nodes, text.slice(from)];
  }

  function snippet(text, terms) {
    const folded = fold(text), at = [terms.join(" "), ...terms].map((term) => folded.search(patternOf(term))).find((at) => at >= 0) ?? 0;
    const start = at < 60 ? 0 : Math.max(text.lastIndexOf(" ", at - 40) + 1, at - 60);
    return (start ? "… " : "") + text.slice(start, start + 200) + (start + 200 < text.length ? "…" : "");
  }

  async function show(search, wanted, focused) {
    try {
      await find(search, wanted);
      if (search !== current) return;
      const { query, terms, found, read, left } = search, total = found.length + (left?.length ? Math.ceil(left.length * found.length / read) : 0);
      const address = ({ href }) => isSite ? root + href.replace(/#|$/, (hash) => `?${new URLSearchParams({ q: query })}${hash}`) : href;
      hits.replaceChildren(...found.slice(0, wanted).map((entry) => make("a", { href: address(entry) },
        make("small", {}, entry.context),
        make("strong", { dir: "auto" }, ...marked(entry.title, terms)),
        make("span", { dir: "auto" }, ...marked(snippet(entry.text, terms), terms)))));
      hits.children[focused]?.focus();
      more.hidden = wanted >= total;
      status.textContent = !total ? status.dataset.nothing : more.hidden ? "" : `${wanted} / ${left?.length && found.length < read ? "≈ " : ""}${total}`;
    } catch (error) {
      if (search !== current) return;
      hits.replaceChildren();
      status.textContent = `⚠ ${error.message}`;
    }
  }

  function start(focused) {
    const search = current = { query: input.value, terms: termsOf(input.value), found: [], read: 0 };
    more.hidden = true;
    status.textContent = search.terms.length && isSite ? status.dataset.loading : "";
    if (!search.terms.length) return hits.replaceChildren();
    // A site waits for a pause in the typing, so as not to load results that nobody reads.
    shown = new Promise((resolve) => setTimeout(resolve, isSite ? 150 : 0))
      .then(() => search === current && show(search, batch * (Math.floor((focused ?? 0) / batch) + 1), focused));
  }
  input.addEventListener("input", () => start());
  more.addEventListener("click", () => {
    const search = current;
    shown = shown.then(() => show(search, hits.childElementCount + batch, hits.childElementCount));
  });

  // Marks the terms in what the address leads to, and goes to the first mark of the rarest term.
  function land(query) {
    for (const mark of document.querySelectorAll("mark.found")) mark.replaceWith(...mark.childNodes);
    const terms = termsOf(query), target = document.getElementById(decodeURIComponent(location.hash.slice(1))) ?? document.querySelector("main"), nodes = [];
    for (const walker = document.createTreeWalker(target, NodeFilter.SHOW_TEXT); terms.length && walker.nextNode();) nodes.push(walker.currentNode);
    const text = fold(nodes.map((node) => node.data).join("")), marks = [];
    // A match may run over several nodes. Marking from the end leaves the earlier offsets as they are.
    let from = text.length, node;
    for (const { index, 0: { length } } of [...text.matchAll(anyOf(terms))].reverse()) {
      for (let end = index + length; end > index; end = Math.max(from, index)) {
        while (from >= end) from -= (node = nodes.pop()).length;
        const range = new Range(), mark = make("mark", { className: "found" });
        range.setStart(node, Math.max(index - from, 0));
        range.setEnd(node, end - from);
        if (!range.toString().trim()) continue;
        range.surroundContents(mark);
        marks[index] = mark;
      }
    }
    const firsts = terms.map((term) => [...text.matchAll(patternOf(term))]).sort((a, b) => a.length - b.length).flatMap(([first]) => marks[first?.index] ?? []);
    for (const mark of firsts) for (let details = mark; details = details.parentElement.closest("details");) details.open = true;
    firsts[0]?.scrollIntoView({ block: "center", inline: "center" });
  }

  const button = document.querySelector(".find");
  const open = () => {
    dialog.returnValue = "";
    dialog.showModal();
    input.select();
  };
  button.hidden = false;
  button.addEventListener("click", open);
  document.addEventListener("keydown", (event) => {
    if (dialog.open || !(event.key === "/" || event.key === "k" && (event.ctrlKey || event.metaKey))) return;
    event.preventDefault();
    open();
  });
  dialog.addEventListener("keydown", (event) => {
    const stops = [input, ...hits.children, more], step = { ArrowDown: 1, ArrowUp: -1 }[event.key], search = current;
    if (event.isComposing) return;
    if (step) stops[stops.indexOf(document.activeElement) + step]?.focus();
    else if (event.key === "Enter" && event.target === input) shown.then(() => search === current && dialog.open && hits.firstChild?.click());
    else if (event.key === "Escape") dialog.close();
    else {
      const typed = event.key === "Backspace" || event.key.length === 1 && !event.ctrlKey && !event.metaKey;
      if (typed && event.target.matches(".hits a")) input.focus();
      return;
    }
    event.preventDefault();
  });

  // Following a result leaves the search in the browser's history, so that Back opens it again.
  dialog.addEventListener("click", (event) => {
    const hit = event.target.closest("a"), query = input.value;
    if (event.target === dialog || event.target.closest(".query button")) dialog.close();
    if (!hit || event.ctrlKey || event.metaKey) return;
    history.replaceState({ query, focused: [...hits.children].indexOf(hit) }, "");
    if (hit.href === location.href) history.pushState(null, ""); // the browser would replace that entry
    dialog.close("followed");
    if (!isSite) setTimeout(land, 0, query);
  });
  dialog.addEventListener("close", () => { if (!dialog.returnValue) history.replaceState(null, ""); });
  function resume() {
    if (!history.state?.query) return dialog.close("left");
    input.value = history.state.query;
    open();
    start(history.state.focused);
  }
  addEventListener("popstate", resume);
  addEventListener("pageshow", ({ persisted }) => {
    const query = new URLSearchParams(location.search).get("q");
    if (query && !persisted) land(input.value = query);
    if (history.state) resume();
  });
})();
