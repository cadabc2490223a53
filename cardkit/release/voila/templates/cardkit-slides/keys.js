// Start the show, and connect the keys and the bar's buttons to it.
const screen = byName("screen"), dialog = byName("dialog"), THEME = "cardkit-slides-theme";
const darkStyles = document.head.appendChild(byName("dark-theme").content.firstElementChild);
const python = new Python(), speaker = new Speaker();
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
const next = (event) => show.next(event?.shiftKey), back = (event) => show.back(event?.shiftKey);
const chart = () => show.turnCharts(), stop = () => python.stop();
const theme = () => setTheme(darkStyles.media !== "all");
const notes = () => showNotes(byName("notes").hidden && show.slide.notes.length > 0);
const onCode = (action) => () => (show.target ? action(show.target) : tell("There is no code here. x opens a scratch cell."));

// It comes after any unseen cells that follow the screen's last, which may hold the imports.
function scratch(text) {
  let last = Math.max(0, cells.indexOf(show.cells.findLast((cell) => !cell.isStepper)));
  while (cells[last + 1]?.element.closest("section") === null) last++;
  addScratch(cells[last], text).edit();
}

function editEarlier(target) {
  const shown = show.cells.filter((cell) => cell.outputs && !cell.isStepper);
  shown.at(Math.max(0, shown.indexOf(target)) - 1)?.edit();
}

function leave() {
  if (show.pinned?.isStepper) show.pinned.remove();
  else show.pinned?.stopEditing?.();
  showNotes(false);
  screen.focus();
}

function startAfresh() {
  if (!confirm("Forget all that was typed on these slides?")) return;
  localStorage.removeItem(STORE);
  location.reload();
}

// Show buttons over the slide. Each has its contents, and what it does.
function offer(title, className, choices, chosen = 0) {
  const buttons = choices.map(([contents, action]) => make("button", { onclick: () => (dialog.close(), action()) }, ...contents));
  dialog.replaceChildren(make("h2", {}, title), make("div", { className }, ...buttons));
  dialog.ariaLabel = title;
  dialog.showModal();
  buttons[chosen].focus();
}

// A slide's prose may answer an earlier question, so only its heading and a line of code are shown.
function overview() {
  const choices = show.slides.map(({ heading = "" }, number) => {
    const code = cells.filter((cell) => cell.slide === number && cell.outputs && cell.element.closest("section"));
    const marks = [code.some((cell) => cell.asks) && "question", code.some((cell) => cell.isChanged) && "changed"];
    const label = [number + 1, ...marks.filter(Boolean)].join(" · ");
    const parts = [make("b", {}, label), make("span", {}, heading), make("code", {}, code[0]?.text.split("\n")[0] ?? "")];
    return [parts, () => show.goTo(number)];
  });
  offer("All slides", "ck-overview", choices, show.number);
}

function listKeys() {
  const choices = COMMANDS.map(([, label, words, action]) => [[make("kbd", {}, label), make("span", {}, words)], action]);
  offer("Keys", "ck-key-list", choices);
}

// The keys, how they are written, what they do in words, and the function that does it.
const COMMANDS = [
  [["PageDown", "ArrowRight", "ArrowDown", " "], "PageDown, →", "Reveal, step, or go on", next],
  [["PageUp", "ArrowLeft", "ArrowUp"], "PageUp, ←", "Go back", back],
  [[], "Shift+→", "Skip to the next slide", () => show.next(true)],
  [["Home"], "Home", "The first slide", () => show.goTo(0)],
  [["End"], "End", "The last slide", () => show.goTo(show.slides.length - 1)],
  [["o"], "o", "Overview of the slides", overview],
  [["e"], "e", "Edit the code, as a click does", onCode((cell) => cell.edit())],
  [["E"], "Shift+E", "Edit the code above that", onCode(editEarlier)],
  [["Run"], "Shift+Enter", "Run the code", onCode((cell) => cell.run())],
  [["r"], "r", "Restore the code, or undo that", onCode((cell) => cell.restore())],
  [["x"], "x", "Open a scratch cell", () => scratch("")],
  [["i"], "i, Ctrl+C", "Stop the code", stop],
  [["s"], "s", "Step through the next call", onCode(stepThrough)],
  [["a"], "a", "Hide the result, and ask again", onCode((cell) => cell.askAgain())],
  [["w"], "w", "Save a notebook to hand out", saveNotebook],
  [["R"], "Shift+R", "Forget all that was typed", startAfresh],
  [["p"], "p", "Open the speaker's window", () => speaker.open()],
  [["n"], "n", "Show the notes here", notes],
  [["b", "."], "b", "Blank the screen", blank],
  [["d"], "d", "Dark or light", theme],
  [["c"], "c", "A widget's other chart", chart],
  [["Escape"], "Escape", "Leave the code or a widget", leave],
  [["?"], "?", "This list", listKeys],
];

// With Shift, a letter is its capital only if that has a command. Caps Lock makes no difference.
function actionOf(event) {
  const { key, shiftKey } = event, find = (name) => COMMANDS.find(([keys]) => keys.includes(name))?.[3];
  if (event.altKey) return null;
  if (event.ctrlKey || event.metaKey) return key === "c" && python.running && !String(getSelection()) ? stop : null;
  if (shiftKey && key === " ") return () => show.back();
  if (shiftKey && key === "Enter") return find("Run");
  return key.length > 1 ? find(key) : (shiftKey && find(key.toUpperCase())) || find(key.toLowerCase());
}

// A control that was reached with Tab keeps its keys. One that was clicked does not, so that
// a clicker which sends arrows goes on working after a click.
function belongsToControl({ key, target, ctrlKey, metaKey }) {
  if (/^(Page|Escape)/.test(key) || ctrlKey || metaKey) return false;
  if (target.matches("textarea, select, [contenteditable], input:not([type=checkbox])")) return true;
  if (byPointer) return false;
  if (key === " ") return target.matches("button, input, summary");
  const scrolls = target === screen && screen.matches(".ck-scrolls") && /^Arrow(Up|Down)/.test(key);
  return scrolls || (/^(Arrow|Home|End)/.test(key) && Boolean(target.closest(".ck-output, #ck-notes")));
}

// In the overview and the list of keys, a clicker moves the choice.
function onKeyInDialog(event) {
  const buttons = all(dialog, "button"), across = buttons.filter((one) => one.offsetTop === buttons[0].offsetTop).length;
  const by = { PageDown: 1, ArrowRight: 1, PageUp: -1, ArrowLeft: -1, ArrowDown: across, ArrowUp: -across }[event.key];
  if (by) buttons[buttons.indexOf(document.activeElement) + by]?.focus();
  else if (event.key === "Enter" && event.currentTarget !== window) document.activeElement.click();
  else if (actionOf(event)) {
    if (event.key === " ") return;
    const action = actionOf(event), opener = dialog.querySelector(".ck-overview") ? overview : listKeys;
    dialog.close();
    if (action !== opener && action !== leave) action(event);
  } else return;
  event.preventDefault();
}

// The speaker's window sends its keys here too. What would be typed there could not reach an editor,
// and its notes must not come before the class.
const NOT_FROM_THE_SPEAKER = /^[enx]$/i;

function onKey(event) {
  const { key } = event, action = actionOf(event), isSpeakers = event.currentTarget !== window;
  if (key === "Tab") byPointer = false;
  if (isSpeakers && NOT_FROM_THE_SPEAKER.test(key)) return;
  if (dialog.open) return onKeyInDialog(event);
  if (!action || (!isSpeakers && !isBlank() && belongsToControl(event))) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  if (key === " ") screen.focus(); // Or else a button would take the key's release for a press.
  const repeats = action === back || (action === next && (!show.reveal || show.reveal[0] === "Step"));
  if (repeats || !event.repeat) (isBlank() ? blank : action)(event);
}

// A click on code edits it. Code that is only quoted in the prose goes into a scratch cell.
function onClickAtCode({ target }) {
  const code = target.closest(".ck-code"), quoted = target.closest(".ck-prose pre");
  if (target.matches("textarea") || String(getSelection())) return;
  if (code) cellOf(code).edit(code.dataset.part === "reminder");
  else if (quoted) addScratch(cellOf(quoted), quoted.innerText.trimEnd()).edit();
}

function start() {
  const stage = byName("stage");
  all(stage, ".ck-cell").forEach((element, index) => {
    const saved = lesson.cells[index], { key } = saved.metadata;
    cells.push(saved.cell_type === "code" ? new CodeCell(key, element, saved) : { key, element, saved, tried: [] });
  });
  const slides = gatherSlides(stage, cells);
  loadChanges();
  cells.forEach((cell) => cell.drawCode?.());
  show = new Show(screen, stage, slides);
  show.followAddress();

  addEventListener("keydown", onKey, true); // This is added before the widgets' own, and so comes first.
  addEventListener("pointerdown", () => (byPointer = true), true);
  addEventListener("click", () => isBlank() && blank());
  stage.addEventListener("click", onClickAtCode);
  dialog.addEventListener("click", ({ target }) => target === dialog && dialog.close());
  for (const [name, action] of Object.entries({ next, back, chart, theme, stop, keys: listKeys, "show-notes": notes })) {
    byName(name).addEventListener("click", () => action());
  }
  window.adoptSpeaker = (opened) => speaker.adopt(opened);
  setInterval(() => (python.checkServer(), speaker.draw()), 3000);
  python.connect().then(() => setTheme(darkStyles.media === "all")); // Voila has set its own meanwhile.
}

setTheme(localStorage.getItem(THEME) === "dark");
start();
