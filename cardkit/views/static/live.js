// What one of the kit's widgets does with clicks and keys. `el` is a hidden part of that widget.
const CONTROL = ".ck-widget .ck-row :is(button, [type=checkbox])";
const STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

function swallow(event) {
  event.stopPropagation();
  event.preventDefault();
}

// A double click is one click. Whoever keeps on clicking means it, except at the trick.
function onClick(event) {
  const { target, detail } = event;
  const again = target.closest(".ck-trick .ck-main") ? detail > 1 : detail === 2;
  if (again && target.closest(".ck-row :is(button, .widget-checkbox)")) swallow(event);
}

function onKey(event) {
  const { target, key, ctrlKey, metaKey, keyCode, code } = event;
  if (event.altKey) return;
  if (key === "Enter" && target.matches(".ck-answers input")) {
    swallow(event); // With Shift or Ctrl too, which would run the cell and lose the answer.
    target.dispatchEvent(new Event("change", { bubbles: true }));
    target.closest(".ck-row").querySelector("button").click();
  } else if (ctrlKey || metaKey) {
    // Jupyter ignores its shortcuts in a text field, so Save is typed again outside it.
    const cell = target.matches("input, textarea") && target.closest(".jp-Cell");
    if (cell && key === "s") {
      swallow(event);
      const save = { key, code, keyCode, ctrlKey, metaKey, bubbles: true, cancelable: true };
      cell.dispatchEvent(new KeyboardEvent("keydown", save));
    }
  } else if (target.matches(CONTROL) && key in STEPS) {
    swallow(event);
    const isShown = (control) => control === target || (control.offsetParent && !control.matches(".ck-gap"));
    const shown = [...target.closest(".ck-row").querySelectorAll(CONTROL)].filter(isShown);
    shown[shown.indexOf(target) + STEPS[key]]?.focus();
  } else if (target.matches(CONTROL) && key.length === 1) {
    event.stopPropagation(); // To Jupyter, 1 makes the cell a heading and x cuts it.
  }
}

// The window hears an event before Jupyter does. A widget inside this one has its own listeners.
function render({ el }) {
  const ending = new AbortController();
  const { signal } = ending;
  const isOurs = ({ target }) => el.isConnected && target.closest?.(".ck-widget") === el.closest(".ck-widget");
  for (const [type, handle] of Object.entries({ click: onClick, keydown: onKey })) {
    window.addEventListener(type, (event) => isOurs(event) && handle(event), { capture: true, signal });
  }
  return () => ending.abort();
}

export default { render };
