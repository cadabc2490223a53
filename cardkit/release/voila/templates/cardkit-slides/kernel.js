// Run the cells in order, one slide ahead of the class. slide_kernel.py is the other end of this.
const KERNEL_SIDE = "__import__('importlib').import_module('cardkit.release.slide_kernel')";
const START = "", SLOW = 1000;
const inPython = (name, ...values) => `${KERNEL_SIDE}.${name}(${values.map((value) => JSON.stringify(value))})`;

class Python {
  // Voila's script makes the connection. It takes longer than the first slide may.
  async connect() {
    while (!window.jupyterapp?.widgetManager) await new Promise((later) => setTimeout(later, 30));
    const { kernel } = jupyterapp.widgetManager;
    kernel.statusChanged.connect((_, status) => {
      if (/restarting|dead/.test(status)) this.lose("Python has stopped. Reload the page.");
    });
    this.kernel = kernel;
    this.call(inPython("prepare", lesson.scratch));
    this.keepUp();
  }

  async checkServer() {
    const { kernelId } = JSON.parse(document.getElementById("jupyter-config-data").textContent);
    const isAlive = await fetch(`api/kernels/${kernelId}`).then((reply) => reply.ok, () => false);
    if (!isAlive) this.lose("The widgets have stopped. Run cardkit demo again.");
    else if (this.trouble?.includes("cardkit demo")) this.lose("");
  }

  lose(trouble) {
    this.trouble = trouble;
    show.notice();
  }

  async call(expression) {
    const request = { code: "", silent: true, stop_on_error: false, user_expressions: { expression } };
    const reply = await this.kernel.requestExecute(request).done.catch(() => null);
    return reply?.content.user_expressions?.expression.data?.["application/json"];
  }

  get isSlow() { return Boolean(this.running) && performance.now() - this.since >= SLOW && !this.trouble; }

  stop() {
    if (!this.running) show.find(".ck-stop").forEach((button) => button.click()); // A widget works in slices.
    if (this.running || (this.kernel?.status === "busy" && !show.find(".ck-stop").length)) this.kernel.interrupt();
  }

  // What follows a change has to run again too, when the class comes near it.
  runAgain(cell, isChange) {
    const outdated = isChange ? cells.slice(cells.indexOf(cell)).filter((one) => one.outputs) : [cell];
    if (outdated.includes(this.running) && (this.running === cell || this.isSlow)) this.stop();
    for (const one of outdated) {
      one.isStale = true;
      one.outputs.clear();
      if (one !== cell || one.isHeld || one.isAsking) one.outputs.draw();
    }
    queueMicrotask(() => this.keepUp());
  }

  // The key under which the kernel has the variables that this place in the lesson starts from.
  stateBefore(index) {
    return cells.slice(0, index).findLast((cell) => cell.hasState)?.key ?? START;
  }

  // An input() waits only while the class can see it. Its cell runs again when they can.
  async keepUp() {
    if (this.running?.outputs.question && !show.has(this.running)) this.putOff(this.running);
    if (!this.kernel || this.running || this.trouble) return;
    for (const cell of cells.filter((cell) => cell.isPutOff && show.has(cell))) {
      cell.isPutOff = false;
      this.runAgain(cell, true);
    }
    const due = cells.find((cell) => cell.isStale && cell.slide <= show.number + 1);
    if (due) {
      await this.run(due);
      return this.keepUp();
    }
    // The widgets on the screen call their functions with the variables of their own slide.
    const state = this.stateBefore(cells.findLastIndex((cell) => cell.slide <= show.number) + 1);
    if (state !== this.state) this.call(inPython("rewind", this.state = state));
  }

  putOff(cell) {
    if (!cell.isPutOff) this.stop();
    cell.isPutOff = true;
  }

  async run(cell) {
    const { outputs, code, ran } = cell, before = this.stateBefore(cells.indexOf(cell));
    Object.assign(this, { running: cell, since: performance.now(), state: null });
    Object.assign(cell, { isStale: false, isRunning: true, isPutOff: false, isUnreadable: false, tookInput: false });
    Object.assign(cell, { isHeld: cell.isHeld && !cell.isAsking, answer: [] });
    const slowness = setTimeout(() => outputs.draw(), SLOW + 10);
    this.call(inPython("rewind", before, Number(Boolean(cell.wantsNewChance))));
    const request = { code, store_history: !cell.isStepper, allow_stdin: true, stop_on_error: false };
    const future = this.kernel.requestExecute(request, true, { cardkitPage: cell.isChanged, cellId: cell.key });
    future.onIOPub = (message) => cell.isStale || outputs.take(message);
    future.onStdin = ({ content, header }) => {
      if (show.has(cell)) {
        Object.assign(cell, { isHeld: false, tookInput: true });
        if (!cell.isStepper) cells.slice(cells.indexOf(cell) + 1).forEach((later) => later.outputs && this.runAgain(later));
        show.pin(cell);
      } else this.putOff(cell);
      outputs.ask(content, (value) => future.sendInputReply({ status: "ok", value }, header));
    };
    const error = (await future.done.catch(() => null))?.content.ename;
    clearTimeout(slowness);
    await this.finish(cell, ran, error);
  }

  async finish(cell, ran, error) {
    const { outputs } = cell, isStopped = error === "KeyboardInterrupt";
    if (!cell.isStepper) this.call(inPython("keep", cell.key));
    for (const { data } of outputs.list.filter(({ data }) => cell.isAsking && data?.[WIDGET])) {
      cell.answer.push(...await this.call(inPython("answer_to", data[WIDGET].model_id)) ?? []);
    }
    if (cell.isPutOff && isStopped) outputs.clear();
    else cell.isPutOff = false;
    if (!isStopped && !this.trouble) cell.lasting = ran;
    if (cell.isAsking && !cell.answer.length && !cell.tookInput && !isStopped) cell.isHeld = true;
    // Code that cannot be read has run no line, and so its error gives nothing away.
    cell.isUnreadable = /^(Syntax|Indentation|Tab)Error$/.test(error);
    Object.assign(cell, { isRunning: false, wasStopped: isStopped, hasState: !cell.isStepper, wantsNewChance: false });
    const { brief } = cell;
    cell.hasFailed = Boolean(error);
    if (cell.brief !== brief && !cell.box) cell.drawCode();
    this.running = null;
    outputs.stopAsking();
    if (cell.isChanged || cell.tried.length) saveChanges();
  }
}

// Open the stepper under a cell. Each further call of this goes on to the cell's next call.
function stepThrough(cell) {
  const open = cells.find((one) => one.isStepper), number = open?.owner === cell ? open.number + 1 : 0;
  const before = python.stateBefore(cells.indexOf(cell));
  open?.remove();
  cell.stopEditing();
  if (!cells.includes(cell)) return;
  const stepper = addScratch(cell), code = inPython("step_through", cell.text, before, number);
  Object.assign(stepper, { isStepper: true, owner: cell, number });
  Object.defineProperty(stepper, "code", { value: code });
  show.pin(stepper);
}
