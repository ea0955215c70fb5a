"use strict";
(() => {
  const dialog = document.querySelector("dialog.search");
  if (!dialog) return;
  const [input, hits, status, more] = ["input", ".hits", ".status", ".more"].map((selector) => dialog.querySelector(selector));
  const root = document.body.dataset.root;
  const batch = 20;
  const make = (tag, properties, ...children) => {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  };

  // Folding keeps the length of the text, so an offset in one is an offset in the other.
  const fold = (text) => text
    .replace(/[\u00c0-\u04ff\u1e00-\u1fff]/g, (letter) => letter.normalize("NFD")[0])
    .replace(/[‘’]/g, "'").toLowerCase().replaceAll("ς", "σ");

  // Titles count most, then the terms as one phrase.
  function rank(entries, terms) {
    const phrase = terms.join(" ");
    const score = (entry) => {
      const title = fold(entry.title), inTitle = terms.filter((term) => title.includes(term)).length / terms.length;
      return 4 * inTitle + (title.includes(phrase) ? 2 + 4 * phrase.length / title.length : 0) + (fold(entry.text).includes(phrase) ? 1 : 0);
    };
    return entries.map((entry) => ({ entry, score: score(entry) })).sort((a, b) => b.score - a.score).map((hit) => hit.entry);
  }

  function entriesOfPage() {
    return [...document.querySelectorAll("[data-search]")].map((element) => {
      const copy = element.cloneNode(true), heading = copy.querySelector(":scope > :is(b, summary) > span, h2, h3, :scope > b");
      const number = element.matches("article") ? copy.querySelector(".number").textContent : "";
      for (const extra of copy.querySelectorAll(".number, .cite, .badge, summary, .passage, .uses, .hash, .popup, [data-search]")) extra.remove();
      heading?.remove();
      return {
        href: `#${element.closest("[id]").id}`, title: heading?.textContent.trim() || (element.closest(".part")?.querySelector("h2 bdi").textContent ?? ""),
        context: number, text: copy.textContent.replace(/\s+/g, " ").trim(),
      };
    });
  }

  // A search gives the number of results, and a way to read some of them.
  let pageEntries;
  function searchPage(terms) {
    const found = rank((pageEntries ??= entriesOfPage()).filter((entry) => {
      entry.folded ??= fold(`${entry.title} ${entry.text}`);
      return terms.every((term) => entry.folded.includes(term));
    }), terms);
    return { total: found.length, read: (from, to) => found.slice(from, to) };
  }

  // The shards are described in search.go, whose eachWord this must match.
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

  function wordsOf(text) {
    const unspaced = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}";
    return [...text.matchAll(new RegExp(`([${unspaced}]+)|[[\\p{L}\\p{N}\\p{M}]--[${unspaced}]]+`, "gv"))].flatMap(([word, run]) => {
      const letters = [...word];
      return run && letters.length > 1 ? letters.slice(1).map((letter, i) => letters[i] + letter) : letters.slice(0, 40).join("");
    });
  }

  // A word matches those that start with it. One or two letters would load much of the index, so three shards are the most.
  async function scoresOf(word, firstWords) {
    const first = Math.max(firstWords.findLastIndex((start) => start <= word), 0), scores = new Map();
    const wanted = [first, first + 1, first + 2].filter((n) => n < firstWords.length && (n === first || firstWords[n].startsWith(word)));
    for (const words of await Promise.all(wanted.map((n) => shard(`w${n}`)))) {
      for (const [other, postings] of Object.entries(words)) {
        if (!other.startsWith(word)) continue;
        let entry = 0;
        for (const posting of postings) {
          entry += posting >> 3;
          scores.set(entry, Math.max(scores.get(entry) ?? 0, (posting & 7) + (other === word ? 3 : 1)));
        }
      }
    }
    return scores;
  }

  async function searchSite(terms) {
    const list = await shard("list");
    const scores = await Promise.all(wordsOf(terms.join(" ")).map((word) => scoresOf(word, list.words)));
    const found = [...scores[0]?.keys() ?? []].filter((entry) => scores.every((of) => of.has(entry)))
      .map((entry) => ({ entry, score: scores.reduce((sum, of) => sum + of.get(entry), 0) }))
      .sort((a, b) => b.score - a.score || a.entry - b.entry);
    const load = async ({ entry }) => {
      const n = list.entries.findLastIndex((first) => first <= entry);
      return (await shard(`e${n}`))[entry - list.entries[n]];
    };
    return { total: found.length, read: async (from, to) => rank(await Promise.all(found.slice(from, to).map(load)), terms) };
  }

  function marked(text, terms) {
    const folded = fold(text), nodes = [];
    for (let from = 0; ;) {
      const [at, term] = terms.map((term) => [folded.indexOf(term, from), term]).filter(([at]) => at >= 0).sort((a, b) => a[0] - b[0])[0] ?? [];
      if (!term) return [...nodes, text.slice(from)];
      nodes.push(text.slice(from, at), make("mark", {}, text.slice(at, at + term.length)));
      from = at + term.length;
    }
  }

  function snippet(text, terms) {
    const folded = fold(text), at = [terms.join(" "), ...terms].map((term) => folded.indexOf(term)).find((at) => at >= 0) ?? 0;
    const start = at < 60 ? 0 : Math.max(text.lastIndexOf(" ", at - 40) + 1, at - 60);
    return (start ? "… " : "") + text.slice(start, start + 200) + (start + 200 < text.length ? "…" : "");
  }

  // Each search replaces the last, which then shows nothing.
  let current = null, shown = Promise.resolve();
  const say = (text) => { status.textContent = text; };

  async function showMore(search, replace) {
    try {
      search.results ??= await (root === undefined ? searchPage : searchSite)(search.terms);
      const from = replace ? 0 : hits.childElementCount, { terms, results } = search, entries = await results.read(from, from + batch);
      if (search !== current || !replace && from !== hits.childElementCount) return;
      hits[replace ? "replaceChildren" : "append"](...entries.map((entry) => make("a", { href: (root ?? "") + entry.href },
        make("small", {}, entry.context),
        make("strong", { dir: "auto" }, ...marked(entry.title, terms)),
        make("span", { dir: "auto" }, ...marked(snippet(entry.text, terms), terms)))));
      if (!replace) hits.children[from]?.focus();
      more.hidden = hits.childElementCount >= results.total;
      say(!results.total ? status.dataset.nothing : more.hidden ? "" : `${hits.childElementCount} / ${results.total}`);
    } catch (error) {
      if (search !== current) return;
      hits.replaceChildren();
      say(`⚠ ${error.message}`);
    }
  }

  input.addEventListener("input", () => {
    const search = current = { terms: fold(input.value.normalize()).split(/\s+/).filter(Boolean) };
    more.hidden = true;
    say(search.terms.length && root !== undefined ? status.dataset.loading : "");
    if (!search.terms.length) return hits.replaceChildren();
    // A site waits for a pause in the typing, so as not to load results that nobody reads.
    shown = new Promise((resolve) => setTimeout(resolve, root === undefined ? 0 : 150)).then(() => search === current && showMore(search, true));
  });
  more.addEventListener("click", () => showMore(current, false));

  const button = document.querySelector(".find");
  const open = () => {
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
  dialog.addEventListener("click", (event) => {
    if (event.target === dialog || event.target.closest("a, .query button")) dialog.close();
  });
})();
