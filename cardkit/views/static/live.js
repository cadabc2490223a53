// What the kit's widgets do with clicks and keys. Each widget runs this, and the first one counts.
// It runs as an element's `onload`, where a bare `addEventListener` would be that element's.
if (!window.cardkitListens) {
  window.cardkitListens = true;
  const CONTROL = ".ck-widget .ck-row :is(button, [type=checkbox])";
  const STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

  // A double click is one click. Whoever keeps on clicking means it, except at the trick.
  window.addEventListener("click", (event) => {
    const again = event.target.closest?.(".ck-trick .ck-main") ? event.detail > 1 : event.detail === 2;
    if (again && event.target.closest?.(".ck-widget .ck-row :is(button, .widget-checkbox)")) {
      event.stopPropagation();
      event.preventDefault();
    }
  }, true);

  window.addEventListener("keydown", (event) => {
    const { target, key, ctrlKey, metaKey, keyCode, code } = event;
    if (event.altKey || !target.closest?.(".ck-widget")) return;
    if (ctrlKey || metaKey) {
      // Jupyter ignores its shortcuts in a text field, so Save is typed again outside it.
      const cell = target.matches("input, textarea") && target.closest(".jp-Cell");
      if (cell && key === "s") {
        event.stopPropagation();
        event.preventDefault();
        const save = { key, code, keyCode, ctrlKey, metaKey, bubbles: true, cancelable: true };
        cell.dispatchEvent(new KeyboardEvent("keydown", save));
      }
    } else if (key === "Enter" && target.matches(".ck-answers input") && !event.shiftKey) {
      event.stopPropagation();
      event.preventDefault();
      target.dispatchEvent(new Event("change", { bubbles: true }));
      target.closest(".ck-row").querySelector("button").click();
    } else if (target.matches(CONTROL) && key in STEPS) {
      event.stopPropagation();
      event.preventDefault();
      const all = [...target.closest(".ck-row").querySelectorAll(CONTROL)];
      const shown = all.filter((one) => one === target || (one.offsetParent && !one.matches(".ck-gap")));
      shown[shown.indexOf(target) + STEPS[key]]?.focus();
    } else if (target.matches(CONTROL) && key.length === 1) {
      event.stopPropagation(); // To Jupyter, 1 makes the cell a heading and x cuts it.
    }
  }, true);
}
