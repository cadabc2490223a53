// Start the show, and connect the keys and the bar's buttons to it.
const screen = byName("screen"), THEME = "cardkit-slides-theme";
const darkStyles = document.head.appendChild(byName("dark-theme").content.firstElementChild);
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
const next = () => show.next(), back = () => show.back();
const chart = () => show.turnCharts();
const theme = () => setTheme(darkStyles.media !== "all");
const notes = () => showNotes(byName("notes").hidden && show.slide.notes.length > 0);
const KEYS = {
  PageDown: next, ArrowRight: next, ArrowDown: next, " ": next,
  PageUp: back, ArrowLeft: back, ArrowUp: back,
  Home: () => show.goTo(0), End: () => show.goTo(show.slides.length - 1),
  ".": blank, b: blank, c: chart, d: theme, n: notes,
  Escape: () => { showNotes(false); screen.focus(); },
};

// A control that was reached with Tab keeps its keys. One that was clicked does not, so that
// a clicker which sends arrows goes on working after a click.
function belongsToControl({ key, target }) {
  if (/^(Page|Escape)/.test(key)) return false;
  if (target.matches("textarea, select, [contenteditable], input:not([type=checkbox])")) return true;
  if (byPointer) return false;
  if (key === " ") return target.matches("button, input, summary");
  const scrolls = target === screen && screen.matches(".ck-scrolls") && /^Arrow(Up|Down)/.test(key);
  return scrolls || (/^(Arrow|Home|End)/.test(key) && Boolean(target.closest(".ck-output, #ck-notes")));
}

// This is added before the widgets' own listener, and so hears a key first.
addEventListener("keydown", (event) => {
  const { key } = event;
  if (key === "Tab") byPointer = false;
  if (!show || event.ctrlKey || event.metaKey || event.altKey) return;
  const action = key === " " && event.shiftKey ? back : KEYS[key.length === 1 ? key.toLowerCase() : key];
  if (!action || (!isBlank() && belongsToControl(event))) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  if (key === " ") screen.focus(); // Or else a button would take the key's release for a press.
  if (event.repeat && (action === blank || (action === next && show.reveal))) return;
  (isBlank() ? blank : action)();
}, true);

addEventListener("pointerdown", () => (byPointer = true), true);
addEventListener("click", () => isBlank() && blank());
for (const [name, action] of Object.entries({ next, back, chart, theme, "show-notes": notes })) {
  byName(name).addEventListener("click", () => show && action());
}

setInterval(async () => {
  const { kernelId } = JSON.parse(document.getElementById("jupyter-config-data").textContent);
  const alive = await fetch(`api/kernels/${kernelId}`).then((reply) => reply.ok, () => false);
  write(byName("stopped"), alive ? "" : "The widgets have stopped. Run cardkit demo again.");
}, 3000);

// Voila shows the cells once its theme has loaded, and draws their outputs after that.
// An output that it cannot draw holds the show up for no longer than PATIENCE.
const PATIENCE = 10_000;
let shownAt;
const isDrawn = (output) => output.querySelector(".ck-printed, .jp-OutputArea-output")
  && !output.querySelector(".ck-widget:empty") && !output.textContent.startsWith("Loading widget");

function startWhenShown() {
  if (screen.offsetHeight) shownAt ??= performance.now();
  const isReady = shownAt && (performance.now() > shownAt + PATIENCE || all(screen, ".ck-output").every(isDrawn));
  if (!isReady) return setTimeout(startWhenShown, 50);
  setTheme(darkStyles.media === "all"); // Voila has marked the page as light in the meantime.
  if (!screen.querySelector(".ck-cell")) {
    byName("stage").innerHTML = '<div class="ck-cell ck-prose"><p>This notebook has no slides.</p></div>';
  }
  show = new Show(screen, byName("stage"));
  screen.ariaBusy = false;
}
setTheme(localStorage.getItem(THEME) === "dark");
startWhenShown();
