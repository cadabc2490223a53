// What a cell shows: printed text, errors, pictures and widgets, and the box of an input().
const WIDGET = "application/vnd.jupyter.widget-view+json";
const MAX_LINES = 120, LAST_LINES = 8, MAX_LETTERS = 8000, MAX_OUTPUTS = 40, LAST_OUTPUTS = 4, DRAWS_EVERY = 120;

const withoutColours = (text) => text.replace(/\x1b\[[\d;]*[A-Za-z]/g, "");
const overwritten = (text) => text.replace(/\r+\n/g, "\n").replace(/^.*\r(?=.)/gm, "");

// A flood keeps its beginning and its end. Of a cell that runs or was stopped, the end is enough.
function shortened(text, isPartial) {
  const lines = overwritten(withoutColours(text)).replace(/\n+$/, "").split("\n");
  if (isPartial && lines.length > LAST_LINES) lines.splice(0, lines.length - LAST_LINES, "…");
  if (lines.length > MAX_LINES) {
    const cut = lines.length - 2 * LAST_LINES;
    lines.splice(LAST_LINES, cut, `… ${cut.toLocaleString("en")} lines are left out …`);
  }
  const room = Math.max(400, MAX_LETTERS / Math.max(lines.length, LAST_LINES));
  return lines.map((line) => (line.length > room ? `${line.slice(0, room)} …` : line)).join("\n");
}

// Each output has `text` or `data`. Those that are held are in no element, and so cannot be seen.
class Outputs {
  constructor(cell) {
    Object.assign(this, { cell, list: [], discarded: [], drawing: 0, made: 0 });
  }

  get isPartial() { return this.cell.isRunning || this.cell.wasStopped; }

  get words() {
    return shortened(this.list.map(({ text, data }) => text ?? `${data["text/plain"] ?? ""}\n`).join(""));
  }

  // What was there stays in sight until the next draw.
  clear() {
    this.discarded.push(...this.list.splice(0));
    this.leftOut = 0;
  }

  take({ header: { msg_type: kind }, content }) {
    const id = content.transient?.display_id;
    if (kind === "clear_output") this.clear();
    else if (kind === "stream") this.print(content.text);
    else if (kind === "error") this.add({ text: content.traceback.join("\n").trim(), isError: true });
    else if (kind === "update_display_data") {
      for (const output of this.list.filter((output) => output.id === id)) {
        Object.assign(output, { data: content.data, isDrawn: false });
      }
    } else if (content.data && !kind.startsWith("comm")) this.add({ data: content.data, metadata: content.metadata, id });
    else return;
    this.timer ??= setTimeout(() => this.draw(), DRAWS_EVERY);
  }

  print(text) {
    const last = this.list.at(-1);
    if (last?.text === undefined || last.isError) this.add({ text });
    else Object.assign(last, { text: last.text + text, isDrawn: false });
  }

  add(output) {
    this.list.push({ ...output, number: this.made++ });
    if (this.list.length <= MAX_OUTPUTS) return;
    this.discarded.push(...this.list.splice(MAX_OUTPUTS - LAST_OUTPUTS, 1));
    this.leftOut++;
  }

  // The layout may have cut an output into several elements.
  piecesOf({ number }) { return all(this.cell.element, `:scope > [data-output="${number}"]`); }

  erase(output) {
    output.renderer?.dispose();
    this.piecesOf(output).forEach((piece) => piece.remove());
    output.isDrawn = false;
  }

  draw() {
    const { cell } = this;
    clearTimeout(this.timer);
    this.timer = null;
    this.discarded.splice(0).forEach((output) => this.erase(output));
    const isFlood = this.isPartial && this.list.length > 3 * LAST_OUTPUTS;
    const shown = !cell.mayShow ? [] : this.list.slice(isFlood ? -LAST_OUTPUTS : 0);
    for (const output of this.list) {
      if (!shown.includes(output)) this.erase(output);
      else if (!output.isDrawn || (output.isPartial && !this.isPartial)) this.drawOne(output);
    }
    cell.drawNote();
  }

  drawOne(output) {
    const element = make("div", { className: "ck-output" }), { text, data, metadata } = output;
    element.dataset.output = output.number;
    const later = all(this.cell.element, ":scope > .ck-output").find((one) => one.dataset.output >= output.number);
    (later ?? this.cell.note).before(element);
    output.renderer?.dispose();
    this.piecesOf(output).slice(1).forEach((piece) => piece.remove());
    Object.assign(output, { isDrawn: true, isPartial: !data && !output.isError && this.isPartial });
    if (!data) {
      const className = output.isError ? "ck-printed ck-error" : "ck-printed";
      return element.append(make("pre", { className }, shortened(text, output.isPartial)));
    }
    const { rendermime } = jupyterapp.widgetManager, type = rendermime.preferredMimeType(data, "any");
    if (!type) return;
    element.dataset.words = (data["text/plain"] ?? "").slice(0, 600);
    const renderer = output.renderer = rendermime.createRenderer(type);
    renderer.addClass("jp-OutputArea-output");
    renderer.constructor.attach(renderer, element);
    this.drawing++;
    renderer.renderModel(rendermime.createModel({ data, metadata, trusted: true }))
      .catch((error) => element.append(`This cannot be drawn: ${error.message}`))
      .finally(() => (this.drawing--, this.cell.drawNote()));
  }

  // Show the box of an input(), and pass on what is typed there.
  ask({ prompt, password }, reply) {
    const box = make("input", { type: password ? "password" : "text", ariaLabel: prompt || "Your reply" });
    this.question = make("label", { className: "ck-input" }, make("span", {}, prompt), box);
    box.onkeydown = ({ key }) => {
      if (key !== "Enter") return;
      this.print(`${prompt}${password ? "" : box.value}\n`);
      this.stopAsking();
      reply(box.value);
    };
    this.cell.note.after(this.question);
    this.draw();
  }

  stopAsking() {
    this.question?.remove();
    this.question = null;
    this.draw();
  }
}
