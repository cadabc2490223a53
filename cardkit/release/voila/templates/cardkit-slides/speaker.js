// The speaker's window. This page draws it, so it needs no kernel or address of its own.
const PLACES = { answer: "The answer", notes: "Notes", later: "Still to come on this slide", next: "Next slide" };

// After a reload of the slides, the window makes itself known to them again.
const REPORT_BACK = "setInterval(() => opener?.adoptSpeaker?.(window), 500)";

class Speaker {
  open() {
    const opened = open("", "cardkit-speaker", "popup,width=1000,height=640");
    if (!opened) return tell("The browser has blocked the speaker's window. Allow pop-ups here.");
    this.adopt(opened);
  }

  adopt(opened) {
    this.window = opened;
    opened.onkeydown = onKey;
    this.draw();
  }

  // A new window opens on top of the slides, where the class sees it. So it begins covered.
  build(page) {
    const uncover = make("button", { className: "ck-cover" },
      "Move this window to a screen that only you can see. Then click here.");
    const parts = Object.entries(PLACES).map(([name, title]) =>
      make("section", { id: name }, make("h2", {}, title), make("div")));
    const clock = make("header", {}, make("span", { id: "place" }), make("button", { id: "clock", title: "Start again" }));
    page.title = `Speaker: ${document.title}`;
    page.head.append(byName("styles").cloneNode(true));
    page.body.append(make("div", { id: "ck-page", className: "ck-speaker" }, uncover, clock, ...parts));
    this.window.eval(REPORT_BACK);
  }

  draw() {
    if (!this.window || this.window.closed) return;
    const page = this.window.document, part = (name) => page.getElementById(name);
    if (!part("clock")) this.build(page);
    const start = () => (part("clock").dataset.start = Date.now(), this.draw());
    const cover = page.querySelector(".ck-cover");
    page.documentElement.className = document.documentElement.className;
    if (cover) return void (cover.onclick = () => (cover.remove(), start()));
    part("clock").onclick = start;
    const minutes = Math.floor((Date.now() - part("clock").dataset.start) / 60_000);
    write(part("clock"), `${new Date().toLocaleTimeString([], { timeStyle: "short" })} · ${minutes} min`);
    write(part("place"), `${byName("counter").textContent} · ${byName("title").textContent}`);
    for (const [name, html] of Object.entries(this.contents)) {
      part(name).hidden = !html;
      if (part(name).shown !== html) part(name).lastChild.innerHTML = part(name).shown = html;
    }
  }

  get contents() {
    const waiting = show.cells.find((cell) => cell.outputs && cell.isUnanswered);
    const folds = show.find("details:not([open])").map((fold) => fold.innerHTML);
    const onScreen = new Set(show.cells);
    const toCome = show.blocks.slice(show.stop.shown).map((block) => cellOf(block.cell)).filter((cell) => !onScreen.has(cell));
    const next = cells.filter((cell) => cell.slide === show.number + 1 && cell.element.closest("section"));
    return {
      answer: waiting?.isHeld ? make("pre", {}, waiting.outputs.words).outerHTML : (waiting?.answer ?? folds).join(""),
      notes: show.slide.notes.map(preview).join(""),
      later: [...new Set(toCome)].filter(Boolean).map(({ element }) => preview(element)).join(""),
      next: next.map(({ element }) => preview(element)).join("") || "<p>This is the last slide.</p>",
    };
  }
}

// A cell's text, or its code and its question.
function preview(element) {
  if (element.matches(".ck-prose")) {
    const copy = element.cloneNode(true);
    for (const block of copy.children) block.style = "";
    return `<div class="ck-prose">${copy.innerHTML}</div>`;
  }
  const code = make("pre", { className: "highlight" }, ...highlighted(cellOf(element).text));
  return code.outerHTML + (element.querySelector(".ck-prediction > .ck-picture .ck-status")?.innerHTML ?? "");
}
