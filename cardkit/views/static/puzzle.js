// Moves a puzzle's lines, by click, drag and key, and sends each new order to Python.
const ARROWS = [["←", "Left", 0, -1], ["→", "Right", 0, 1], ["↑", "Up", -1, 0], ["↓", "Down", 1, 0]];
const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const LEAST_DRAG = 6; // Pixels.

const isBuilt = (line) => line.parentNode.matches(".ck-built");
const depthOf = (line) => Number(line.style.getPropertyValue("--depth"));

class Board {
  constructor(model, el) {
    Object.assign(this, { model, el, drag: null });
  }

  part(name) {
    return this.el.querySelector(`.ck-${name}`);
  }

  lineAt(target) {
    return this.el.contains(target) && target.matches("[data-line] > :first-child") && target.parentNode;
  }

  layOut() {
    this.el.innerHTML = this.model.get("html");
    for (const line of this.el.querySelectorAll("[data-line]")) {
      for (const [sign, name, down, right] of ARROWS) {
        const arrow = Object.assign(document.createElement("button"), { textContent: sign, tabIndex: -1 });
        arrow.setAttribute("aria-label", `${name}: ${line.firstChild.textContent}`);
        arrow.addEventListener("click", () => this.shift(line, down, right));
        line.append(arrow);
      }
    }
    for (const [number, depth] of this.model.get("order")) {
      const line = this.el.querySelector(`[data-line="${number}"]`);
      this.part("built").append(line);
      this.indent(line, depth);
    }
    this.setTabStops();
  }

  indent(line, depth) {
    const most = Number(this.part("board").dataset.most);
    line.style.setProperty("--depth", Math.max(0, Math.min(depth, most)));
  }

  // Tab stops once in each list.
  setTabStops(active) {
    for (const list of [this.part("spare"), this.part("built")]) {
      const lines = [...list.children];
      const kept = lines.find((line) => line.firstChild.tabIndex === 0);
      const stop = lines.includes(active) ? active : kept ?? lines[0];
      for (const line of lines) line.firstChild.tabIndex = line === stop ? 0 : -1;
    }
  }

  // The order goes as a message. A trait's update may be held back, and Check would overtake it.
  report(line, focused = line) {
    const built = [...this.part("built").children];
    this.model.send({ order: built.map((each) => [Number(each.dataset.line), depthOf(each)]) });
    const number = this.part("fixed").children.length + built.indexOf(line) + 1;
    const place = isBuilt(line) ? `line ${number}, indented ${depthOf(line)}` : "taken out";
    this.part("spoken").textContent = `${line.firstChild.textContent}: ${place}`;
    this.setTabStops(focused);
    focused.firstChild.focus({ preventScroll: true });
  }

  shift(line, down, right) {
    if (down < 0) line.previousElementSibling?.before(line);
    if (down > 0) line.nextElementSibling?.after(line);
    this.indent(line, depthOf(line) + right);
    this.report(line);
  }

  // A click moves a line across. A new line starts where an editor would put it.
  click({ target, detail }) {
    const line = this.lineAt(target);
    if (!line || detail === 2 || (this.drag?.moved && detail)) return;
    const neighbour = line.nextElementSibling ?? line.previousElementSibling ?? line;
    if (isBuilt(line)) {
      this.part("spare").append(line);
    } else {
      const last = this.part("built").lastElementChild;
      this.part("built").append(line);
      this.indent(line, last ? depthOf(last) + last.firstChild.textContent.endsWith(":") : 0);
    }
    this.report(line, detail ? line : neighbour); // The keyboard stays in the list that it was in.
  }

  keydown(event) {
    const line = this.lineAt(event.target);
    if (!line || event.ctrlKey || event.metaKey || event.altKey || event.key === "Tab") return;
    event.stopPropagation(); // To Jupyter, x cuts the cell.
    if (!(event.key in STEPS)) return;
    event.preventDefault();
    const [down, right] = STEPS[event.key];
    if (isBuilt(line) && (right || event.shiftKey)) return this.shift(line, down, right);
    const next = down < 0 ? line.previousElementSibling : down > 0 && line.nextElementSibling;
    if (!next) return;
    this.setTabStops(next);
    next.firstChild.focus();
  }

  // A finger scrolls the page, so it has the taps and the arrows.
  pointerdown({ pointerType, button, target, clientX: x, clientY: y }) {
    const line = pointerType !== "touch" && !button && this.lineAt(target);
    const grip = line && x - line.firstChild.getBoundingClientRect().left;
    this.drag = line ? { line, grip, x, y, moved: false } : null;
  }

  pointermove({ clientX: x, clientY: y, buttons }) {
    const { drag } = this;
    if (!drag || !buttons || (!drag.moved && Math.hypot(x - drag.x, y - drag.y) < LEAST_DRAG)) return;
    const { line, grip } = drag;
    const side = this.part("function").getBoundingClientRect();
    const list = this.part(x > side.left && y > side.top ? "built" : "spare");
    const isBelow = (other) => other !== line && other.getBoundingClientRect().top + other.offsetHeight / 2 > y;
    drag.moved = true;
    line.classList.add("ck-dragged");
    list.insertBefore(line, [...list.children].find(isBelow) ?? null);
    const { left } = line.firstChild.getBoundingClientRect();
    const step = parseFloat(getComputedStyle(line).columnGap) * 10;
    if (isBuilt(line)) this.indent(line, depthOf(line) + Math.round((x - grip - left) / step));
  }

  pointerup() {
    this.drag?.line.classList.remove("ck-dragged");
    if (this.drag?.moved) this.report(this.drag.line);
  }
}

// The window hears a key before Jupyter does, and follows a drag that has left the board.
function render({ model, el }) {
  const ending = new AbortController();
  const { signal } = ending;
  const board = new Board(model, el);
  for (const type of ["click", "keydown", "pointerdown", "pointermove", "pointerup"]) {
    window.addEventListener(type, (event) => board[type](event), { capture: true, signal });
  }
  model.on("change:html", () => board.layOut());
  board.layOut();
  return () => ending.abort();
}

export default { render };
