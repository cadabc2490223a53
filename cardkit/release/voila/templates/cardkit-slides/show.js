// Where the show is, what Next and Back do, and drawing that on the page.
const MARGIN = { x: 12, y: 8 }, LARGE_TYPE = [1.7, 1.5];

// While nobody has touched a slide, it is laid out anew for each output that arrives, at the step
// that is the `aim`. After that it moves as little as it can, and keeps any `pinned` cell in sight.
class Show {
  constructor(screen, stage, slides) {
    Object.assign(this, { screen, stage, slides, changed: new Set() });
    const notice = (node) => this.notice(node);
    new MutationObserver((records) => records.forEach((record) => notice(record.target)))
      .observe(stage, { subtree: true, childList: true, attributeFilter: ["open"] });
    // A class says that a question has been answered, or that a stepper is at its end.
    new MutationObserver((records) => records.some(({ target }) => target.matches(".ck-prediction, button")) && notice())
      .observe(stage, { subtree: true, attributeFilter: ["class"] });
    stage.addEventListener("load", (event) => notice(event.target), true);
    for (const type of ["click", "keydown"]) stage.addEventListener(type, () => (this.isTouched = true), true);
    addEventListener("resize", () => (this.pinned ? this.pin(this.pinned) : this.goTo(this.number, this.step)));
    addEventListener("hashchange", ({ newURL }) => this.followAddress(newURL));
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

  // The cells on the screen.
  get cells() {
    const elements = new Set(this.blocks.slice(this.stop.from, this.stop.shown).map((block) => block.cell));
    return cells.filter((cell) => elements.has(cell.element));
  }

  has(cell) { return this.cells.includes(cell); }

  // The cell that a key is about: the one in hand, or else the last code on the screen.
  get target() {
    const cell = this.pinned?.outputs ? this.pinned : this.cells.findLast((cell) => cell.outputs);
    return cell?.owner ?? cell;
  }

  followAddress(address = location.href) {
    const [, number = 1, step = 1] = address.match(/#(\d+)(?:\.(\d+))?$/) ?? [];
    this.goTo(Math.max(0, Math.min(number, this.slides.length) - 1), Math.max(0, step - 1));
  }

  goTo(number, step = 0) {
    this.letGo();
    if (this.slide && number !== this.number) this.slide.element.hidden = true;
    Object.assign(this, { number, aim: step });
    this.slide.element.hidden = false;
    this.blocks = blocksOf(this.slide);
    const stops = stopsOf(this.blocks, this.room);
    // No jump goes past a question that waits.
    const waiting = cells.find((cell) => cell.slide === number && cell.isUnanswered && !python.trouble);
    const end = this.blocks.findLastIndex((block) => block.cell === waiting?.element);
    const last = end < 0 ? stops.length - 1 : stops.findIndex((stop) => stop.shown > end);
    this.draw(stops[Math.min(step, last)]);
  }

  // Close the editor and the stepper that were opened here.
  letGo() {
    Object.assign(this, { pinned: null, isTouched: false, hasStepped: false });
    for (const cell of cells.filter((cell) => cell.box || cell.isStepper)) {
      if (cell.isStepper) cell.remove();
      else cell.stopEditing();
    }
  }

  pin(cell) {
    this.lastSeen = this.cells.at(-1) ?? cell;
    Object.assign(this, { pinned: cell, isTouched: true });
    this.notice(cell.element);
    this.catchUp();
  }

  // What Next would do before it moves on: its name, and a function that does it.
  get reveal() {
    const { pinned } = this, press = (button) => () => button.click();
    if (!python.trouble) {
      if (pinned?.box && pinned.isDraft) return ["Run", () => (pinned.run(), pinned.stopEditing())];
      // What follows a question may give it away, so Next waits until it has been put.
      if (this.cells.some((cell) => (cell.isAsking || cell.isStepper) && this.isUndrawn(cell))) return ["Wait", () => {}];
      const [step] = this.find(".ck-step-on:not(.ck-idle)"), [asked] = this.find(".ck-prediction.ck-waiting .ck-give-up");
      if (step) return ["Step", () => (this.hasStepped = true, step.click())];
      if (asked) return ["Reveal", press(asked)];
    }
    if (pinned?.isStepper) return ["Close", () => pinned.remove()];
    const held = this.cells.find((cell) => cell.isHeld && !cell.isUnreadable);
    if (held) return ["Reveal", () => held.release()];
    const [fold] = this.find("details:not([open], [data-seen])");
    if (fold) return ["Reveal", () => (fold.open = true, fold.dataset.seen = "")];
    return this.charts.some((widget) => !("chart" in widget.dataset)) ? ["Reveal", () => this.turnCharts()] : null;
  }

  isUndrawn(cell) {
    if (cell.isRunning && cell.outputs.question) return false;
    const isEmpty = ".ck-widget:empty, .ck-row:empty, .ck-prediction:not(:has(.ck-give-up))";
    return Boolean(cell.isPending || cell.element.querySelector(isEmpty));
  }

  // A widget with two charts shows one at a time.
  get charts() {
    return this.find(".ck-charts > img ~ img").map((chart) => chart.closest(".ck-widget")).filter(Boolean);
  }

  turnCharts() {
    this.isTouched = true;
    for (const widget of this.charts) {
      widget.dataset.chart = widget.dataset.chart === "2" ? "1" : "2";
      this.notice(widget);
    }
  }

  // With `skips`, nothing is revealed or stepped through on the way to the next slide.
  next(skips) {
    this.catchUp();
    if (!skips && this.reveal) return (this.isTouched ||= this.reveal[0] !== "Wait"), this.reveal[1]();
    const coming = this.blocks[this.stop.shown], { from, to, shown } = this.stop;
    if (skips || !coming) return this.number < this.slides.length - 1 && this.goTo(this.number + 1);
    const isRebuilt = cells.some((cell) => cell.box || cell.isStepper), { isTouched } = this;
    this.letGo();
    const blocks = this.blocks = blocksOf(this.slide);
    const at = blocks.findIndex((block) => block.element === coming.element);
    if (at < 0) return this.goTo(this.number, this.step + 1);
    const screen = shown < to && !isRebuilt ? { from, to, start: at } : screenFrom(blocks, at, this.room);
    this.changed.clear();
    this.draw(stepsOf(blocks, screen)[0]);
    Object.assign(this, { aim: this.step, isTouched });
  }

  // A stepper that was only passed on the way back need not be wound back.
  back(skips) {
    this.catchUp();
    if (skips) return this.goTo(Math.max(0, this.number - 1));
    const [stepBack] = this.find(".ck-step-back:not(.ck-idle)");
    if (stepBack && this.hasStepped && !python.trouble) return stepBack.click();
    if (this.pinned?.isStepper) return this.pinned.remove();
    const { from, shown } = this.stop;
    const stops = stopsOf(this.blocks, this.room);
    const step = stops.findLastIndex((stop) => stop.shown < shown && (stop.from <= from));
    if (step >= 0) this.goTo(this.number, step);
    else if (from > 0) this.goTo(this.number);
    else if (this.number) this.goTo(this.number - 1, Infinity);
  }

  // Something has been drawn, or a cell's state has changed. It is dealt with before the next frame.
  notice(node = this.stage) {
    if (!this.changed.size) requestAnimationFrame(() => this.catchUp());
    this.changed.add(node);
    this.screen.ariaBusy = true;
  }

  catchUp() {
    if (!this.changed.size) return;
    const here = [...this.changed].filter((node) => this.slide.element.contains(node));
    const touched = new Set([...this.changed].map((node) => node.closest("[data-block]")));
    const stays = !here.length || (this.isTouched && this.stillFits(here));
    this.changed.clear();
    touched.forEach((element) => sizes.delete(element));
    // Once a question is answered, its box gives the keys back to the show.
    const answered = document.activeElement.closest(".ck-prediction:not(.ck-waiting) > .ck-answers");
    if (answered && here.some((node) => answered.parentNode.contains(node))) this.screen.focus();
    if (stays) this.label();
    else if (this.pinned) this.redrawPinned();
    else if (this.isTouched && !here.some((node) => node.matches(".ck-cell"))) this.redraw(this.blocks, touched);
    else this.goTo(this.number, this.aim);
  }

  // Nothing moves under the pointer while a widget changes within the room that it has.
  stillFits(nodes) {
    if (this.screen.matches(".ck-scrolls")) return false;
    return nodes.every((node) => {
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
    else this.drawAround(stop, grown?.at ?? stop.shown - 1);
  }

  // Keep what was on the screen, as far as it fits, but nothing that follows a waiting question.
  redrawPinned() {
    const { pinned } = this, first = this.blocks[this.stop.from]?.element;
    const blocks = this.blocks = blocksOf(this.slide), isIn = (cell) => (block) => block.cell === cell?.element;
    const start = blocks.findIndex(isIn(pinned)), end = blocks.findLastIndex(isIn(pinned)) + 1;
    if (start < 0) return this.goTo(this.number, this.step);
    let to = pinned.isStepper ? end : Math.max(end, blocks.findLastIndex(isIn(this.lastSeen)) + 1);
    const waiting = blocks.slice(start, to).map((block) => cellOf(block.cell)).find((cell) => cell.isUnanswered);
    if (waiting) to = blocks.findLastIndex(isIn(waiting)) + 1;
    const before = blocks.findIndex((block) => block.element === first);
    const from = pinned.isStepper || before < 0 ? start : Math.min(before, start);
    const wanted = [":has(textarea)", ".ck-input", ".ck-then > *", ":has(.ck-stepper)", ":has(.ck-error)", ":not(.ck-code)"]
      .map((selector) => blocks.findIndex((block) => isIn(pinned)(block) && block.element.matches(selector)));
    const stop = { from, to, shown: to }, grown = wanted.find((index) => index >= 0) ?? end - 1;
    if (blocks[grown].question) return this.drawAround(stop, grown);
    // What stands around the cell gives way to large type. The cell itself is cut last.
    for (const scale of LARGE_TYPE) {
      const room = { ...this.room, least: scale * this.room.unit }, large = screenAround(blocks, stop, grown, room);
      if (large.from <= start && large.to >= end && fits(blocks, large.from, large.to, room)) return this.draw(large, room);
    }
    this.drawAround(stop, grown);
  }

  // A question's code keeps its size at the reveal, if it then still fits together with its result.
  drawAround(stop, grown) {
    const { blocks } = this, room = { ...this.room, least: this.scale };
    const code = blocks.findIndex(({ cell, element }) => cell === blocks[grown].cell && element.matches("[data-part=listing]"));
    const steady = blocks[grown].question && screenAround(blocks, stop, grown, room);
    if (steady && steady.from <= code) this.draw(steady, room);
    else this.draw(screenAround(blocks, stop, grown, this.room));
  }

  draw(stop, room = this.room) {
    const { stage, screen } = this, blocks = this.blocks.slice(stop.from, stop.to);
    const fitted = blocks.length ? arrange(blocks, room) : null, plan = fitted ?? overflowing(blocks, room);
    const focused = document.activeElement;
    Object.assign(this, { stop, scale: plan.scale });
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
    if (!fitted && this.pinned?.box) this.pinned.lineOfCaret.scrollIntoView({ block: "nearest" });
    else screen.scrollTo(0, 0);
    if (!focused.closest("#ck-bar, dialog, [data-block=on]") || !focused.checkVisibility()) screen.focus();
    if (!this.pinned?.box) this.find(".ck-input input")[0]?.focus();
    this.label();
  }

  get title() {
    const { pinned } = this, call = pinned?.isStepper && pinned.outputs.list[0]?.metadata?.call;
    if (pinned?.box) return "Shift+Enter runs the code, and Escape leaves it";
    return call ? `${call} · s for the next call` : this.slide.title || document.title;
  }

  label() {
    const { number, slides, slide, stop, reveal } = this;
    const stops = stopsOf(this.blocks, this.room);
    this.step = Math.max(0, stops.findIndex((one) => one.shown >= stop.shown));
    const place = `${number + 1}${this.step ? `.${this.step + 1}` : ""}`;
    const isLast = number === slides.length - 1 && stop.shown === this.blocks.length;
    const changes = cells.filter((cell) => cell.isChanged).length;
    if (location.hash !== `#${place}`) history.replaceState(null, "", `#${place}`);
    write(byName("counter"), `${place} / ${slides.length}`);
    write(byName("title"), this.title);
    write(byName("notice"), python.trouble || this.message || "");
    write(byName("changes"), changes ? `${changes} changed` : "");
    write(byName("next"), reveal?.[0] ?? "Next");
    byName("next").ariaLabel = reveal ? null : "Next slide";
    byName("next").ariaDisabled = isLast && !reveal;
    byName("back").ariaDisabled = !number && !this.step && !stop.from;
    byName("stop").hidden = !python.isSlow;
    byName("chart").hidden = !this.charts.length;
    byName("show-notes").hidden = !slide.notes.length;
    for (const note of byName("notes").children) note.hidden = !slide.notes.includes(note);
    if (!slide.notes.length) showNotes(false);
    const isAwaited = (cell) => cell.slide === number && cell.outputs && this.isUndrawn(cell);
    this.screen.ariaBusy = this.changed.size > 0 || (!python.trouble && cells.some(isAwaited));
    speaker.draw();
    queueMicrotask(() => python.keepUp());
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

function tell(message) {
  show.message = message;
  show.notice();
  if (message) setTimeout(() => show.message === message && tell(""), 4000);
}
