// Moves a puzzle's lines, by click, drag and key. The order goes to Python through a hidden text box,
// as "line:indentation" for each line of the function, and then the label of any button pressed.
if (!window.cardkitLayOut) {
  const ARROWS = [["←", "Left", 0, -1], ["→", "Right", 0, 1], ["↑", "Up", -1, 0], ["↓", "Down", 1, 0]];
  const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
  const box = (board) => board.closest(".ck-puzzle")?.querySelector(".ck-order input");
  const isBuilt = (line) => line.parentNode.matches(".ck-built");
  const depthOf = (line) => Number(line.style.getPropertyValue("--depth"));

  const indent = (line, depth) => {
    const most = Number(line.closest(".ck-board").dataset.most);
    line.style.setProperty("--depth", Math.max(0, Math.min(depth, most)));
  };

  // Tab stops once in each list.
  const setTabStops = (board, active) => {
    for (const list of board.querySelectorAll(".ck-spare, .ck-built")) {
      const lines = [...list.children];
      const kept = lines.find((line) => line.firstChild.tabIndex === 0);
      const stop = lines.includes(active) ? active : kept ?? lines[0];
      for (const line of lines) line.firstChild.tabIndex = line === stop ? 0 : -1;
    }
  };

  const send = (board, press = "") => {
    const built = [...board.querySelector(".ck-built").children];
    box(board).value = built.map((one) => `${one.dataset.line}:${depthOf(one)} `).join("") + press;
    box(board).dispatchEvent(new Event("input", { bubbles: true }));
  };

  const report = (line, focused = line) => {
    const board = line.closest(".ck-board");
    const built = [...board.querySelector(".ck-built").children];
    send(board);
    const number = board.querySelector(".ck-fixed").children.length + built.indexOf(line) + 1;
    const place = isBuilt(line) ? `line ${number}, indented ${depthOf(line)}` : "taken out";
    board.querySelector(".ck-spoken").textContent = `${line.firstChild.textContent}: ${place}`;
    setTabStops(board, focused);
    focused.firstChild.focus({ preventScroll: true });
  };

  // A new line starts where an editor would put it.
  const moveAcross = (line) => {
    const board = line.closest(".ck-board");
    const neighbour = line.nextElementSibling ?? line.previousElementSibling ?? line;
    if (isBuilt(line)) {
      board.querySelector(".ck-spare").append(line);
    } else {
      const last = board.querySelector(".ck-built > :last-child");
      board.querySelector(".ck-built").append(line);
      indent(line, last ? depthOf(last) + last.firstChild.textContent.endsWith(":") : 0);
    }
    return neighbour;
  };

  const shift = (line, down, right) => {
    if (down < 0) line.previousElementSibling?.before(line);
    if (down > 0) line.nextElementSibling?.after(line);
    indent(line, depthOf(line) + right);
    report(line);
  };

  window.cardkitLayOut = (board) => {
    if (board.dataset.ready) return;
    board.dataset.ready = "yes";
    for (const line of board.querySelectorAll("[data-line]")) {
      for (const [sign, name, down, right] of ARROWS) {
        const arrow = Object.assign(document.createElement("button"), { textContent: sign, tabIndex: -1 });
        arrow.setAttribute("aria-label", `${name}: ${line.firstChild.textContent}`);
        arrow.addEventListener("click", () => shift(line, down, right));
        line.append(arrow);
      }
    }
    for (const [, number, depth] of box(board)?.value.matchAll(/(\d+):(\d+)/g) ?? []) {
      const line = board.querySelector(`[data-line="${number}"]`);
      if (line) board.querySelector(".ck-built").append(line), indent(line, Number(depth));
    }
    setTabStops(board);
  };
  document.querySelectorAll(".ck-board").forEach(window.cardkitLayOut);

  const lineAt = (target) => target.matches?.(".ck-board [data-line] > :first-child") && target.parentNode;
  let drag = null;
  let presses = 0;

  // A press goes with the order. By itself, it could overtake the last few moves.
  window.addEventListener("click", (event) => {
    const button = event.target.closest?.(".ck-puzzle > .ck-actions button");
    if (!button || event.detail === 2) return;
    event.stopPropagation();
    send(button.closest(".ck-puzzle").querySelector(".ck-board"), `${button.textContent}#${++presses}`);
  }, true);

  window.addEventListener("click", (event) => {
    const line = lineAt(event.target);
    if (!line || event.detail === 2 || (drag?.moved && event.detail)) return;
    const neighbour = moveAcross(line);
    report(line, event.detail ? line : neighbour); // The keyboard stays in the list that it was in.
  });

  window.addEventListener("keydown", (event) => {
    const line = lineAt(event.target);
    if (!line || event.ctrlKey || event.metaKey || event.altKey || event.key === "Tab") return;
    event.stopPropagation(); // To Jupyter, x cuts the cell.
    if (!(event.key in STEPS)) return;
    event.preventDefault();
    const [down, right] = STEPS[event.key];
    if (isBuilt(line) && (right || event.shiftKey)) return shift(line, down, right);
    const next = down < 0 ? line.previousElementSibling : down > 0 && line.nextElementSibling;
    if (next) setTabStops(line.closest(".ck-board"), next), next.firstChild.focus();
  }, true);

  // A finger scrolls the page, so it has the taps and the arrows.
  window.addEventListener("pointerdown", (event) => {
    const line = event.pointerType !== "touch" && !event.button && lineAt(event.target);
    const grip = line && event.clientX - line.firstChild.getBoundingClientRect().left;
    drag = line ? { line, grip, x: event.clientX, y: event.clientY, moved: false } : null;
  }, true);

  window.addEventListener("pointermove", ({ clientX: x, clientY: y, buttons }) => {
    if (!drag || !buttons || (!drag.moved && Math.hypot(x - drag.x, y - drag.y) < 6)) return;
    const { line, grip } = drag;
    const board = line.closest(".ck-board");
    const side = board.querySelector(".ck-function").getBoundingClientRect();
    const list = board.querySelector(x > side.left && y > side.top ? ".ck-built" : ".ck-spare");
    const isBelow = (one) => one !== line && one.getBoundingClientRect().top + one.offsetHeight / 2 > y;
    drag.moved = true;
    line.classList.add("ck-dragged");
    list.insertBefore(line, [...list.children].find(isBelow) ?? null);
    const { left } = line.firstChild.getBoundingClientRect();
    const step = parseFloat(getComputedStyle(line).columnGap) * 10;
    if (isBuilt(line)) indent(line, depthOf(line) + Math.round((x - grip - left) / step));
  }, true);

  window.addEventListener("pointerup", () => {
    drag?.line.classList.remove("ck-dragged");
    if (drag?.moved) report(drag.line);
  }, true);
}
