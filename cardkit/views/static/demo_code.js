// The function that a demo uses, which can be typed over. editor.js stands before this.
function render({ model, el }) {
  const kept = `cardkit-demo ${model.get("title")}`;
  const lines = make("pre", { ariaHidden: true });
  const run = (source) => model.send({ source });
  const box = codeBox("", {
    onChange(source) {
      localStorage.setItem(kept, source);
      draw();
    },
    onRun: () => run(box.value),
  });
  const button = (label, onclick) => make("button", { className: "jupyter-button widget-button", onclick }, label);
  const lastTyped = button("Last typed", () => show(localStorage.getItem(kept)));
  const original = button("Original", () => (show(model.get("source")), run(null)));

  function show(source) {
    box.value = source;
    draw();
  }

  // The lines have the numbers that the stepper and an error give them.
  function draw() {
    const texts = box.value.split("\n"), numbers = box.value === model.get("source") && model.get("numbers");
    lines.replaceChildren(...highlighted(box.value));
    [...lines.children].forEach((line, index) => (line.dataset.line = numbers ? numbers[index] ?? "" : index + 1));
    el.style.setProperty("--lines", texts.length);
    el.style.setProperty("--letters", Math.max(...texts.map((text) => text.length)) + 6);
    lastTyped.hidden = [null, box.value].includes(localStorage.getItem(kept));
  }

  const hint = make("span", {}, "Type over the code. Shift+Enter runs it, and Escape leaves the box.");
  el.append(
    make("div", { className: "ck-code-bar" }, button("Run", () => run(box.value)), original, lastTyped, hint),
    make("div", { className: "ck-listing" }, make("div", {}, lines, box)),
  );
  model.on("change:source", () => show(model.get("source")));
  show(model.get("source"));
}

export default { render };
