// Where the show is, what Next and Back do, and drawing that on the page.
const byName = (name) => document.getElementById(`ck-${name}`);
const MARGIN = { x: 12, y: 8 };

class Show {
  constructor(screen, stage) {
    Object.assign(this, { screen, stage, slides: gatherSlides(stage), changed: new Set() });
    const notice = (node) => this.notice(node);
    new MutationObserver((records) => records.forEach((record) => notice(record.target)))
      .observe(stage, { subtree: true, childList: true, attributeFilter: ["open"] });
    stage.addEventListener("load", (event) => notice(event.target), true);
    addEventListener("resize", () => this.goTo(this.number, this.step));
    addEventListener("hashchange", () => this.followAddress());
    this.followAddress();
  }

  get slide() { return this.slides[this.number]; }

  get room() {
    const { offsetWidth: width, offsetHeight: height } = this.screen;
    const unit = Math.max(0.6, Math.min(innerWidth / 1024, innerHeight / 720));
    return { width: width - 2 * MARGIN.x * unit, height: height - 2 * MARGIN.y * unit, unit };
  }

  // The elements on the screen that match a selector.
  find(selector) {
    return all(this.slide.element, selector).filter((one) => one.closest("[data-block=on]"));
  }

  followAddress() {
    const [, number = 1, step = 1] = location.hash.match(/^#(\d+)(?:\.(\d+))?$/) ?? [];
    this.goTo(Math.max(0, Math.min(number, this.slides.length) - 1), Math.max(0, step - 1));
  }

  goTo(number, step = 0) {
    if (this.slide && number !== this.number) this.slide.element.hidden = true;
    this.number = number;
    this.slide.element.hidden = false;
    this.blocks = blocksOf(this.slide);
    const stops = stopsOf(this.blocks, this.room);
    this.step = Math.min(step, stops.length - 1);
    this.draw(stops[this.step]);
  }

  // What Next would bring into sight before it moves on, as a function that does so.
  get reveal() {
    const asked = this.find(".ck-prediction.ck-waiting .ck-give-up:not(.jupyter-widgets-disconnected)");
    if (asked.length && !byName("stopped").textContent) return () => asked[0].click();
    const [fold] = this.find("details:not([open], [data-seen])");
    if (fold) return () => (fold.open = true, fold.dataset.seen = "");
    return this.charts.some((widget) => !("chart" in widget.dataset)) ? () => this.turnCharts() : null;
  }

  // A widget with two charts shows one at a time.
  get charts() {
    return this.find(".ck-charts > img ~ img").map((chart) => chart.closest(".ck-widget")).filter(Boolean);
  }

  turnCharts() {
    for (const widget of this.charts) {
      widget.dataset.chart = widget.dataset.chart === "2" ? "1" : "2";
      this.notice(widget);
    }
  }

  next() {
    this.catchUp();
    const { reveal, blocks, stop: { from, to, shown } } = this;
    if (reveal) return reveal();
    if (shown < blocks.length) {
      const screen = shown < to ? { from, to, start: shown } : screenFrom(blocks, to, this.room);
      this.draw(stepsOf(blocks, screen)[0]);
    } else if (this.number < this.slides.length - 1) this.goTo(this.number + 1);
  }

  back() {
    this.catchUp();
    const { from, shown } = this.stop;
    const stops = stopsOf(this.blocks, this.room);
    const step = stops.findLastIndex((stop) => stop.shown < shown && (stop.from <= from));
    if (step >= 0) this.goTo(this.number, step);
    else if (from > 0) this.goTo(this.number);
    else if (this.number) this.goTo(this.number - 1, Infinity);
  }

  // Something has been drawn, or drawn again. It is dealt with before the next frame.
  notice(node) {
    if (!this.changed.size) requestAnimationFrame(() => this.catchUp());
    this.changed.add(node);
    this.screen.ariaBusy = true;
  }

  catchUp() {
    if (!this.changed.size) return;
    const nodes = [...this.changed], old = this.blocks;
    const touched = new Set(nodes.map((node) => node.closest("[data-block]")));
    const stays = this.stillFits(nodes);
    this.changed.clear();
    touched.forEach((element) => sizes.delete(element));
    if (stays) this.label();
    else this.redraw(old, touched);
    this.screen.ariaBusy = false;
  }

  // Nothing moves under the pointer while a widget changes within the room that it has.
  stillFits(nodes) {
    if (this.screen.matches(".ck-scrolls")) return false;
    return nodes.filter((node) => this.slide.element.contains(node)).every((node) => {
      const element = node.closest("[data-block=on]"), place = this.places.get(element);
      return place && !node.matches("details") && !element.querySelector("img:not([data-sized])[src*='svg+xml']")
        && element.offsetHeight <= place.room && element.scrollWidth <= element.offsetWidth + 1;
    });
  }

  redraw(old, touched) {
    const blocks = this.blocks = blocksOf(this.slide), { from, to, shown } = this.stop;
    const index = (at) => {
      const found = blocks.findIndex((block) => block.element === old[at]?.element);
      return found < 0 ? blocks.length : found;
    };
    const stop = { from: from ? index(from) : 0, to: index(to), shown: index(shown) };
    const known = new Set(old.map((block) => block.element));
    const fresh = blocks.map((block, at) => ({ ...block, at })).slice(stop.from, stop.shown)
      .filter(({ element }) => touched.has(element) || !known.has(element));
    // Of a prediction's reply, result and reason, the reply and the result stay together.
    const grown = fresh.find(({ element }) => element.closest(".ck-then"))
      ?? fresh.find(({ element }) => !known.has(element)) ?? fresh.at(-1);
    // A question that has only now been drawn must hide what follows it.
    const asks = fresh.some(({ element }) => element.matches(".ck-answers") && !known.has(element));
    if (asks || stop.from >= stop.to) this.goTo(this.number, this.step);
    else this.draw(screenAround(blocks, stop, grown?.at ?? stop.shown - 1, this.room));
  }

  draw(stop) {
    const { room, stage, screen } = this, blocks = this.blocks.slice(stop.from, stop.to);
    const fitted = blocks.length ? arrange(blocks, room) : null, plan = fitted ?? overflowing(blocks, room);
    const focused = document.activeElement;
    this.stop = stop;
    this.blocks.forEach(({ element }, index) => {
      const isHere = index >= stop.from && index < stop.to;
      element.dataset.block = !isHere ? "off" : index < stop.shown ? "on" : "later";
    });
    this.places = new Map();
    for (let { from, to, size, x, y } of plan.runs) {
      for (const { element, heights } of blocks.slice(from, to)) {
        setWidth(element, WIDTHS[size]);
        Object.assign(element.style, { left: `${x}px`, top: `${y}px` });
        const height = heights[size] < Infinity ? heights[size] : element.offsetHeight;
        this.places.set(element, { x, y, width: WIDTHS[size], height });
        y += height + SPACE;
      }
    }
    const places = [...this.places.values()];
    const tall = Math.max(0, ...places.map(({ y, height }) => y + height));
    const left = (screen.offsetWidth - plan.width * plan.scale) / 2;
    const top = MARGIN.y * room.unit + Math.max(0, Math.min(28 * room.unit, (room.height - tall * plan.scale) / 2));
    const floor = (screen.offsetHeight - top) / plan.scale;
    for (const place of places) {
      const below = places.filter((one) => one.y > place.y && one.x < place.x + place.width && place.x < one.x + one.width);
      place.room = Math.min(floor, ...below.map((one) => one.y)) - place.y;
    }
    stage.style.transform = `translate(${left}px, ${top}px) scale(${plan.scale})`;
    screen.classList.toggle("ck-scrolls", !fitted);
    screen.scrollTo(0, 0);
    if (!focused.closest("#ck-bar, [data-block=on]") || !focused.checkVisibility()) screen.focus();
    this.label();
  }

  label() {
    const { number, slides, slide, stop } = this;
    const stops = stopsOf(this.blocks, this.room);
    this.step = Math.max(0, stops.findIndex((one) => one.shown >= stop.shown));
    const place = `${number + 1}${this.step ? `.${this.step + 1}` : ""}`;
    const isLast = number === slides.length - 1 && stop.shown === this.blocks.length;
    if (location.hash !== `#${place}`) history.replaceState(null, "", `#${place}`);
    write(byName("counter"), `${place} / ${slides.length}`);
    if (slide.title) write(byName("title"), slide.title);
    write(byName("next"), this.reveal ? "Reveal" : "Next");
    byName("next").ariaLabel = this.reveal ? null : "Next slide";
    byName("next").ariaDisabled = isLast && !this.reveal;
    byName("back").ariaDisabled = !number && !this.step && !stop.from;
    byName("chart").hidden = !this.charts.length;
    byName("show-notes").hidden = !slide.notes.length;
    for (const note of byName("notes").children) note.hidden = !slide.notes.includes(note);
    if (!slide.notes.length) showNotes(false);
  }
}

// A screen reader speaks again whatever is written again.
function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function showNotes(shown) {
  byName("notes").hidden = !shown;
  byName("show-notes").ariaExpanded = shown;
}

// Start the show, and connect the keys and the bar's buttons to it.
const screen = byName("screen"), THEME = "cardkit-slides-theme";
const darkStyles = document.head.appendChild(byName("dark-theme").content.firstElementChild);
let show, byPointer = false;

function setTheme(dark) {
  darkStyles.media = dark ? "all" : "not all";
  document.body.dataset.jpThemeLight = !dark;
  document.documentElement.classList.toggle("ck-dark", dark);
  byName("theme").ariaPressed = dark;
  localStorage.setItem(THEME, dark ? "dark" : "light");
}

const isBlank = () => document.body.classList.contains("ck-blank");
const blank = () => document.body.classList.toggle("ck-blank");
const next = () => show.next(), back = () => show.back();
const chart = () => show.turnCharts();
const theme = () => setTheme(darkStyles.media !== "all");
const notes = () => showNotes(byName("notes").hidden && show.slide.notes.length > 0);
const KEYS = {
  PageDown: next, ArrowRight: next, ArrowDown: next, " ": next,
  PageUp: back, ArrowLeft: back, ArrowUp: back,
  Home: () => show.goTo(0), End: () => show.goTo(show.slides.length - 1),
  ".": blank, b: blank, c: chart, d: theme, n: notes,
  Escape: () => { showNotes(false); screen.focus(); },
};

// A control that was reached with Tab keeps its keys. One that was clicked does not, so that
// a clicker which sends arrows goes on working after a click.
function belongsToControl({ key, target }) {
  if (/^(Page|Escape)/.test(key)) return false;
  if (target.matches("textarea, select, [contenteditable], input:not([type=checkbox])")) return true;
  if (byPointer) return false;
  if (key === " ") return target.matches("button, input, summary");
  const scrolls = target === screen && screen.matches(".ck-scrolls") && /^Arrow(Up|Down)/.test(key);
  return scrolls || (/^(Arrow|Home|End)/.test(key) && Boolean(target.closest(".ck-output, #ck-notes")));
}

// This is added before the widgets' own listener, and so hears a key first.
addEventListener("keydown", (event) => {
  const { key } = event;
  if (key === "Tab") byPointer = false;
  if (!show || event.ctrlKey || event.metaKey || event.altKey) return;
  const action = key === " " && event.shiftKey ? back : KEYS[key.length === 1 ? key.toLowerCase() : key];
  if (!action || (!isBlank() && belongsToControl(event))) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  if (key === " ") screen.focus(); // Or else a button would take the key's release for a press.
  if (event.repeat && (action === blank || (action === next && show.reveal))) return;
  (isBlank() ? blank : action)();
}, true);

addEventListener("pointerdown", () => (byPointer = true), true);
addEventListener("click", () => isBlank() && blank());
for (const [name, action] of Object.entries({ next, back, chart, theme, "show-notes": notes })) {
  byName(name).addEventListener("click", () => show && action());
}

setInterval(async () => {
  const { kernelId } = JSON.parse(document.getElementById("jupyter-config-data").textContent);
  const alive = await fetch(`api/kernels/${kernelId}`).then((reply) => reply.ok, () => false);
  write(byName("stopped"), alive ? "" : "The widgets have stopped. Run cardkit demo again.");
}, 3000);

// Voila shows the cells once its theme has loaded, and draws their outputs after that.
// An output that it cannot draw holds the show up for no longer than PATIENCE.
const PATIENCE = 10_000;
let shownAt;
const isDrawn = (output) => output.querySelector(".ck-printed, .jp-OutputArea-output")
  && !output.querySelector(".ck-widget:empty") && !output.textContent.startsWith("Loading widget");

function startWhenShown() {
  if (screen.offsetHeight) shownAt ??= performance.now();
  const isReady = shownAt && (performance.now() > shownAt + PATIENCE || all(screen, ".ck-output").every(isDrawn));
  if (!isReady) return setTimeout(startWhenShown, 50);
  setTheme(darkStyles.media === "all"); // Voila has marked the page as light in the meantime.
  if (!screen.querySelector(".ck-cell")) {
    byName("stage").innerHTML = '<div class="ck-cell ck-prose"><p>This notebook has no slides.</p></div>';
  }
  show = new Show(screen, byName("stage"));
  screen.ariaBusy = false;
}
setTheme(localStorage.getItem(THEME) === "dark");
startWhenShown();
