// The lesson's cells, what is typed over them in class, and keeping that.
const byName = (name) => document.getElementById(`ck-${name}`);
const lesson = JSON.parse(byName("lesson").textContent);
const STORE = `cardkit-slides ${lesson.path}`;

// Every cell has a `key`, an `element`, its `slide`'s number, and the code that was `tried` at it.
const cells = [];
const cellOf = (element) => cells.find((cell) => cell.element === element?.closest(".ck-cell"));

// `listing` is the lesson's code without its question, `text` is what the slide shows, and `ran` is
// what the outputs come from. A scratch cell has no `saved` form in the lesson.
class CodeCell {
  constructor(key, element, saved) {
    const { listing = "", reminder = "", asks = false } = saved?.metadata ?? {};
    Object.assign(this, { key, element, saved, listing, reminder, asks, tried: [] });
    Object.assign(this, { text: listing, ran: listing, lasting: listing, isStale: true });
    this.outputs = new Outputs(this);
    this.note = element.appendChild(make("p", { className: "ck-note" }));
  }

  get isChanged() { return this.text !== this.listing; }
  get isDraft() { return this.text !== this.ran; }
  get code() { return this.saved && this.ran === this.listing ? this.saved.source : this.ran; }
  get isPending() { return this.isStale || this.isRunning || this.outputs.drawing > 0; }
  get lineOfCaret() { return this.box.previousSibling.children[this.text.slice(0, this.box.selectionEnd).split("\n").length - 1]; }
  get isAsking() { return this.asks && this.ran === this.listing; }

  // Whether the class has yet to see what the cell shows.
  get isUnanswered() {
    return Boolean(this.isHeld || this.element.querySelector(".ck-prediction.ck-waiting") || (this.isAsking && this.isPending));
  }

  // A question may turn out not to fit any more, and then its cell shows its result unasked.
  get mayShow() {
    if (!this.element.isConnected || (this.isAsking && this.isRunning && !this.tookInput)) return false;
    return !this.isHeld || (this.isUnreadable && !this.isPending);
  }

  drawCode() {
    const block = (part, source) => {
      const element = make("div", { className: "ck-code highlight" }, make("pre", {}, ...highlighted(source)));
      element.dataset.part = part;
      return element;
    };
    const [old, blocks] = [all(this.element, ":scope > .ck-code"), []];
    if (this.reminder && !this.text.startsWith(this.reminder)) blocks.push(block("reminder", this.reminder));
    if (this.text || this.box) blocks.push(block("listing", this.box ? this.text : this.brief));
    if (this.box) blocks.at(-1).append(this.box);
    old.forEach((element) => element.remove());
    this.element.prepend(...blocks);
    this.drawNote();
  }

  // A stepper lists its function, so the cell need not.
  get brief() {
    const [, name] = this.text.match(/^Stepper\((\w+)[,)]/m) ?? [];
    if (!name || this.asks || this.isDraft || this.hasFailed) return this.text;
    return this.text.replace(new RegExp(`^def ${name}\\(.*\\n(?:(?: .*)?\\n)*`, "m"), "");
  }

  drawNote() {
    const { element, outputs } = this;
    let note = outputs.leftOut && !outputs.isPartial ? `${outputs.leftOut} outputs are left out.` : "";
    if (this.isHeld && !this.isUnreadable) note = "Predict. What will this show?";
    else if (this.isPending && !element.querySelector(".ck-output, .ck-input")) note = "Running…";
    write(this.note, note);
    element.classList.toggle("ck-changed", this.isChanged);
    element.classList.toggle("ck-draft", this.isDraft);
    element.classList.toggle("ck-held", Boolean(this.isHeld));
    element.classList.toggle("ck-asks", Boolean(this.isHeld || this.isAsking));
    show?.notice();
  }

  // What a question is reminded of becomes part of the cell, if that is what is to be changed.
  edit(withReminder) {
    cells.forEach((cell) => cell.stopEditing?.());
    if (withReminder) this.text = `${this.reminder}\n${this.text}`;
    this.box = codeBox(this.text, {
      onChange: (text) => {
        this.text = text;
        this.box.previousSibling.replaceChildren(...highlighted(text));
        this.drawNote();
        saveChanges();
      },
      onRun: (stays) => {
        this.run();
        if (!stays) this.stopEditing();
      },
    });
    this.drawCode();
    show.pin(this);
    this.box.focus();
  }

  stopEditing() {
    if (!this.box) return;
    this.box = null;
    if (!this.saved && !this.text.trim()) this.remove();
    else this.drawCode();
  }

  // Changed code cannot be asked the lesson's question, so the page holds its outputs instead.
  run() {
    const isChange = this.isDraft, isUnanswered = this.isUnanswered;
    this.ran = this.text;
    this.isHeld = isUnanswered && !this.isAsking;
    this.wantsNewChance = !isChange;
    if (this.isChanged) noteTried(this, this.text);
    python.runAgain(this, isChange);
    show.pin(this);
  }

  askAgain() {
    if (this.isDraft) this.run();
    this.isHeld = !this.isAsking;
    if (this.isAsking) python.runAgain(this, false);
    this.outputs.draw();
    show.pin(this);
  }

  release() {
    this.isHeld = false;
    this.outputs.draw();
    show.pin(this);
  }

  // A cell that is as the lesson has it gets its latest change back.
  restore() {
    if (this.isChanged) noteTried(this, this.text);
    if (!this.saved) return this.remove();
    const isOriginal = !this.isChanged && !this.isDraft;
    if (isOriginal && this.undone === undefined) return;
    [this.text, this.undone] = isOriginal ? [this.undone] : [this.listing, this.text];
    this.box = null;
    this.run();
    this.drawCode();
    saveChanges();
  }

  remove() {
    const before = cells[cells.indexOf(this) - 1];
    if (this.isStepper ? this.isRunning : this.ran) python.runAgain(this, !this.isStepper);
    this.tried.forEach((text) => noteTried(before, text));
    cells.splice(cells.indexOf(this), 1);
    this.outputs.clear();
    this.outputs.draw();
    this.element.remove();
    if (show.pinned === this) show.pin(before);
    saveChanges();
  }
}

function noteTried(cell, text) {
  cell.tried = [...cell.tried.filter((earlier) => earlier !== text), text];
}

function addScratch(before, text = "", key = crypto.randomUUID()) {
  const cell = new CodeCell(key, make("div", { className: "ck-cell ck-scratch" }));
  const last = cells.findLast((one, index) => index <= cells.indexOf(before) && one.element.closest("section"));
  if (last?.slide === before.slide) last.element.after(cell.element);
  else all(byName("stage"), ":scope > section")[before.slide].prepend(cell.element);
  cells.splice(cells.indexOf(before) + 1, 0, Object.assign(cell, { text, slide: before.slide }));
  cell.drawCode();
  return cell;
}

// Only code that came to an end is `lasting`, so that a reload does not start an endless loop again.
function saveChanges() {
  const kept = cells.filter((cell) => !cell.isStepper);
  const changes = kept.map((cell, index) => {
    const { key, listing, text, lasting, tried, saved } = cell;
    const after = saved ? undefined : kept[index - 1].key;
    return (cell.isChanged || tried.length) && { key, after, listing, text, lasting, tried };
  });
  localStorage.setItem(STORE, JSON.stringify(changes.filter(Boolean)));
}

// A change to a cell that has since been edited in the lesson is kept under it, and is not run.
function loadChanges() {
  const find = (key) => cells.find((cell) => cell.key === key);
  for (const { key, after, listing, text, lasting, tried } of JSON.parse(localStorage.getItem(STORE) ?? "[]")) {
    const cell = after ? addScratch(find(after) ?? cells.at(-1), text, key) : find(key) ?? cells.at(-1);
    tried.forEach((code) => noteTried(cell, code));
    if (text === listing && lasting === listing) continue;
    if (cell.key === key && cell.listing === listing) {
      Object.assign(cell, { text, lasting, ran: lasting, isHeld: cell.asks && lasting !== listing });
    } else if (text !== listing && text !== cell.listing) addScratch(cell, text);
  }
}

// Download the lesson as it now stands. Code that was tried and then dropped is quoted as text,
// so that the notebook still runs from top to bottom. The speaker's notes are left out.
function saveNotebook() {
  const quoted = (code) => `\`\`\`\`python\n${code}\n\`\`\`\``;
  const codeCell = (source, metadata) => ({ cell_type: "code", source, metadata, outputs: [], execution_count: null });
  const written = cells.filter((cell) => !cell.isStepper).flatMap((cell) => {
    const { key, listing, reminder, asks, ...metadata } = cell.saved?.metadata ?? {};
    const isOwn = cell.lasting !== cell.listing, parts = [];
    const isPrivate = !cell.outputs && metadata.slideshow.slide_type === "notes";
    const tags = cell.hasFailed ? ["raises-exception"] : []; // Run All goes on past such a cell.
    if (isOwn) parts.push(codeCell(`# Typed in class\n${cell.lasting}`, { ...metadata, tags }));
    else if (cell.saved && !isPrivate) parts.push({ ...cell.saved, metadata });
    const dropped = new Set([...cell.tried, ...(cell.isChanged ? [cell.text] : [])]);
    dropped.delete(cell.lasting);
    const source = ["**Also tried in class**", ...[...dropped].map(quoted)].join("\n\n");
    return dropped.size ? [...parts, { cell_type: "markdown", source, metadata: {} }] : parts;
  });
  const notebook = {
    cells: written.map((cell, index) => ({ ...cell, id: `class-${index}` })),
    metadata: { kernelspec: lesson.kernelspec }, nbformat: 4, nbformat_minor: 5,
  };
  const href = URL.createObjectURL(new Blob([JSON.stringify(notebook, null, 1)], { type: "application/x-ipynb+json" }));
  make("a", { href, download: `${document.title}_in_class.ipynb` }).click();
}
