// A saved source, wherever a page puts it. It shows one quote at a time: as the picture that it is, on its page, or in the text.
customElements.define("source-pane", class extends HTMLElement {
  connectedCallback() {
    this.onclick = ({ target }) => {
      const { step, show } = target.closest("button")?.dataset ?? {};
      if (step) this.turnTo(this.current + Number(step));
      if (show) this.turnTo(this.current, show);
      if (target.closest(".leaf") && !target.closest(".pinned")) this.zoom(target.closest(".leaf"));
    };
    this.turnTo(Number(this.dataset.first) || 1);
  }

  turnTo(number, chosen) {
    const abouts = all("[data-about]", this), views = all("[data-view]", this);
    this.current = (number + abouts.length - 1) % abouts.length + 1;
    for (const about of abouts) about.hidden = Number(about.dataset.about) !== this.current;
    for (const mark of all("[data-quote]", this)) mark.classList.toggle("current", Number(mark.dataset.quote) === this.current);
    one("output", this)?.replaceChildren(this.current);

    // The first view that has the quote is shown, unless the reader has chosen another.
    const marked = views.filter((view) => one(".current", view)), offered = views.filter((view) => view.dataset.view !== "cut" || marked.includes(view));
    this.chosen = chosen ?? this.chosen;
    const shown = offered.find((view) => view.dataset.view === this.chosen) ?? marked[0] ?? views.at(-1);
    for (const view of views) view.hidden = view !== shown;
    for (const button of all("[data-show]", this)) {
      button.hidden = !offered.some((view) => view.dataset.view === button.dataset.show);
      button.ariaPressed = button.dataset.show === shown.dataset.view;
    }
    one(".views", this).hidden = offered.length < 2;

    const page = one(".lit.current", this)?.closest("figure").dataset.page ?? abouts[this.current - 1]?.dataset.page ?? 1, original = one(".original", this);
    if (original) {
      original.hash = `page=${page}`;
      one("span", original).textContent = page;
      one(".unplaced", this).hidden = shown.dataset.view !== "pages" || marked.includes(shown);
    }
    this.pinHeader(shown);
    this.reveal(shown, one(".lit.current, .current .cited", shown) ?? one(".current", shown) ?? one(`[data-page="${page}"]`, shown));
  }

  // A long table scrolls in a box of its own, which keeps its header and its first column in place.
  reveal(view, mark) {
    if (!mark) return;
    const table = mark.closest(".prose"), bring = (box, target, share) => {
      const frame = box.getBoundingClientRect(), at = target.getBoundingClientRect();
      box.scrollBy(at.width < frame.width / 2 ? at.right - frame.right + frame.width / 8 : at.left - frame.left - 24, at.top - frame.top - Math.max(box.clientHeight - at.height, 0) * share);
    };
    if (table) bring(table, mark, 0.7);
    bring(view, table ?? mark, table || one(".header.current", view) ? 0.6 : 0.25);
  }

  // On a page, a copy of the table's header stays at the top while the quoted rows are in view.
  pinHeader(view) {
    one(".pinned", this)?.remove();
    const leaf = one(".header.current", view)?.closest(".leaf");
    if (!leaf) return;
    const boxes = (selector) => all(selector, leaf).map((spot) => spot.getBBox()), bottomOf = (selector) => Math.max(...boxes(selector).map((box) => box.y + box.height));
    const bottom = bottomOf(".header.current") + 0.004, top = Math.min(...boxes(".header.current").map((box) => box.y)) - 0.004;
    if (bottom - top > 0.2) return; // the table is printed sideways
    const picture = one("img", leaf).cloneNode(), shape = picture.getAttribute("height") / picture.getAttribute("width");
    const pinned = Object.assign(document.createElement("div"), { className: "pinned", ariaHidden: "true" }), strip = document.createElement("div");
    Object.assign(pinned.style, { top: `${100 * top}%`, height: `${100 * (bottomOf(".current") - top)}%` });
    strip.style.aspectRatio = 1 / (shape * (bottom - top));
    picture.style.marginTop = `${-100 * top * shape}%`;
    strip.append(picture);
    pinned.append(strip);
    leaf.append(pinned);
  }

  zoom(leaf) {
    const view = leaf.closest(".saved");
    view.classList.toggle("zoomed");
    this.reveal(view, one(".lit.current", leaf) ?? leaf);
  }
});
