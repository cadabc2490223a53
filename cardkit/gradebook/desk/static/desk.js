// The server draws every page. This sends its forms, swaps in what has changed, and binds the keys.
"use strict";

const tab = Math.random().toString(36).slice(2, 10);
const one = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const TYPED = "input:not([type=hidden], [type=checkbox], [type=file]), textarea";
const UNSAVED = "main form.dirty:not([data-manual])";

// For each part of the page: its HTML as it came, and how many actions there had been by then.
const drawn = new Map();
let latest;

// ---------------------------------------------------------------- one thing after another

let queue = Promise.resolve();
let waiting = 0;
let moves = 0;
// How often a move could not be made. The keys that were pressed after one were for someone else.
let stops = 0;

function inTurn(task) {
  waiting += 1;
  queue = queue.then(task).catch(reportError).then(() => (waiting -= 1));
}

// A move is to another page. Until it is made, the student on the screen is not the one meant.
function move(task) {
  moves += 1;
  inTurn(() => Promise.resolve(task()).finally(() => (moves -= 1)));
}

function say(words, failed) {
  one("#said").textContent = one("#said").title = words;
  one("#said").className = failed ? "failed" : "";
  one("#refused").textContent = failed && one("#commenting").open ? words : "";
}

// ---------------------------------------------------------------- drawing

// Returns the page, or else why there is none.
async function download(address) {
  const response = await fetch(address).catch(() => null);
  if (!response) return { trouble: "The desk does not answer. Is cardkit review still running?" };
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  return response.ok ? { page } : { trouble: page.body.textContent };
}

async function fetchPage(address) {
  const { page, trouble } = await download(address);
  return page ?? say(trouble, true);
}

// The next students are fetched while this one is being read, so that they come at once.
const READ_AHEAD_MS = 100;
const ahead = new Map();
let readingAhead;

function readAhead() {
  ahead.clear();
  clearTimeout(readingAhead);
  readingAhead = setTimeout(() => {
    const links = all("main.work :is([data-key=j], [data-key=n])");
    for (const address of new Set(links.map((link) => link.href))) ahead.set(address, download(address));
  }, READ_AHEAD_MS);
}

function remember(part) {
  drawn.set(part.id, { html: part.outerHTML, seen: latest });
}

function begin() {
  latest = document.body.dataset.seen;
  drawn.clear();
  all("[data-part]").forEach(remember);
  beforeTheOutput = null;
  outlineSuggestion();
  awaitFrames();
  readAhead();
}

// Leaving does not happen over a save that was refused.
async function open(address, { push = true, stay = false } = {}) {
  const early = (await ahead.get(address))?.page;
  const fresh = early ?? (await fetchPage(address));
  if (!fresh || one(UNSAVED)) {
    stops += 1;
    return one(UNSAVED) && one(TYPED, one(UNSAVED)).focus();
  }
  const [top, focused] = [scrollY, document.activeElement.matches("select") && document.activeElement.id];
  if (push) history.pushState(null, "", fresh.body.dataset.address);
  document.title = fresh.title;
  document.body.replaceWith(fresh.body);
  scrollTo(0, stay ? top : 0);
  begin();
  if (focused === "show") one("#show")?.focus();
  // Something may have been decided since it was fetched.
  if (early) inTurn(() => new Promise((painted) => requestAnimationFrame(() => setTimeout(painted))).then(() => refresh()));
}

async function refresh(address = location.href) {
  const fresh = await fetchPage(address);
  if (!fresh) return;
  const shape = (page) => [page.body.dataset.shows, ...all("main [data-part]", page).map((part) => part.id)].join();
  const isReshaped = shape(fresh) !== shape(document);
  const [focused, outlined] = [document.activeElement.id, one(".suggestion.current")?.id];
  latest = fresh.body.dataset.seen;
  for (const part of all("[data-part]", fresh)) {
    const old = document.getElementById(part.id);
    // A half-typed form stays, and so does what it has seen.
    if (old && (old.matches(".dirty") || one(".dirty", old))) {
      if (isReshaped && one("main").contains(old)) part.replaceWith(old);
      continue;
    }
    const hasChanged = drawn.get(part.id)?.html !== part.outerHTML;
    remember(part);
    if (old && hasChanged && !(isReshaped && part.closest("main"))) keepingTheScroll(() => old.replaceWith(part));
  }
  if (isReshaped) {
    keepingTheScroll(() => one("main").replaceWith(one("main", fresh)));
    document.body.dataset.shows = fresh.body.dataset.shows;
    awaitFrames();
  }
  const again = focused && document.getElementById(focused);
  if (again && again !== document.activeElement) enter(again, { preventScroll: true });
  outlineSuggestion(document.getElementById(outlined));
}

function keepingTheScroll(change) {
  const top = scrollY;
  change();
  scrollTo(0, top);
}

// What is typed next replaces a mark, but goes after the remarks.
function enter(control, options) {
  control.focus(options);
  if (control.matches("textarea")) control.setSelectionRange(control.value.length, control.value.length);
  else control.select?.();
}

// A frame is slow to make, so each takes the place of its stand-in only as it nears the screen.
const nearing = new IntersectionObserver((entries) => entries.filter((entry) => entry.isIntersecting).forEach(makeFrame), {
  rootMargin: "400px",
});

function awaitFrames() {
  nearing.disconnect();
  all("[data-frame]").forEach((standIn) => nearing.observe(standIn));
}

function makeFrame({ target: standIn }) {
  const frame = document.createElement("iframe");
  frame.sandbox = "allow-same-origin";
  Object.assign(frame, { title: standIn.title, className: standIn.className, srcdoc: standIn.dataset.frame });
  frame.addEventListener("load", () => watch(frame));
  nearing.unobserve(standIn);
  standIn.replaceWith(frame);
}

function watch(frame) {
  const page = frame.contentDocument;
  if (!page?.body) return;
  const fit = () => {
    frame.style.height = `${Math.min(page.body.offsetHeight, 9000) + 2}px`;
    outlineSuggestion();
  };
  if (frame.matches(".verdict")) new ResizeObserver(fit).observe(page.body);
  page.addEventListener("keydown", onKey);
  page.addEventListener("click", (event) => {
    const link = event.target.closest("a[href]");
    if (!link) return;
    event.preventDefault();
    page.getElementById(link.getAttribute("href").slice(1))?.scrollIntoView();
  });
}

// ---------------------------------------------------------------- saving

function isDirty(form) {
  return all(TYPED, form).some((field) => field.value !== field.defaultValue);
}

function base64(file) {
  return new Promise((resolve, reject) => {
    const reader = Object.assign(new FileReader(), { onerror: reject });
    reader.onload = () => resolve(reader.result.split(",").at(-1));
    reader.readAsDataURL(file);
  });
}

// Takes down what a form holds now, and returns the task of sending that.
function sending(form, submitter) {
  const fields = new FormData(form, submitter);
  const typed = all(TYPED, form).map((field) => field.value).filter(Boolean).join(", ");
  fields.set("tab", tab);
  fields.set("seen", drawn.get(form.closest("[data-part]")?.id)?.seen ?? latest);
  form.classList.remove("dirty");
  say("Saving…");
  return async () => {
    let response, said, needs;
    const file = fields.get("file");
    if (file) {
      fields.set("file", file.name);
      fields.set("contents", await base64(file).catch(() => ""));
    }
    try {
      response = await fetch(location.href, { method: "POST", body: new URLSearchParams(fields) });
      ({ said, needs } = await response.json());
    } catch {
      form.classList.toggle("dirty", isDirty(form));
      return say("Not saved: the desk does not answer. Is cardkit review still running?", true);
    }
    if (response.status === 400) {
      form.classList.toggle("dirty", isDirty(form));
      if (needs) form.elements[needs].focus();
      return say(said, true);
    }
    if (response.ok) form.closest("dialog")?.close();
    if (!form.classList.contains("dirty")) drawn.delete(form.closest("[data-part]")?.id);
    const following = form.matches(".suggestion") && nextSuggestion(form)?.id;
    await refresh();
    if (following && response.ok) showSuggestion(document.getElementById(following));
    say(response.ok ? `Saved. ${said}.` : `${said}${typed ? ` You had typed: ${typed}` : ""}`, !response.ok);
  };
}

function comment(button) {
  const form = one("#commenting form");
  form.reset();
  form.elements.anchor.value = button.dataset.comments;
  form.elements.column.value = button.closest("[data-column]").dataset.column;
  const students = button.closest("[data-students]").dataset.students.split(" ").filter(Boolean);
  one("#whose").replaceChildren(
    ...students.map((value) => Object.assign(document.createElement("input"), { type: "hidden", name: "student", value })),
  );
  one("#quoted").textContent = button.dataset.comments ? button.nextElementSibling.textContent.trim() : "";
  one("#refused").textContent = "";
  narrow("#bank button", "");
  one("#commenting").showModal();
}

function narrow(selector, words) {
  for (const entry of all(selector)) entry.hidden = !entry.textContent.toLowerCase().includes(words.toLowerCase());
}

// ---------------------------------------------------------------- moving about in the code

let beforeTheOutput = null;

function isInView(element) {
  const box = element.getBoundingClientRect();
  const [top, bottom] = [one("header").getBoundingClientRect().bottom, one("footer").getBoundingClientRect().top];
  return box.height > 0 && box.top >= top - 1 && box.bottom <= bottom + 1;
}

function jumpTo(target) {
  target?.scrollIntoView();
  if (target?.matches(".line button")) target.focus({ preventScroll: true });
}

function goToWhatIsTyped(field) {
  const words = field.value.trim();
  const entries = all("#outline a:not([hidden])");
  const entry = entries.find((link) => link.firstChild.textContent.startsWith(words)) ?? entries[0];
  const lines = all(".line button").filter((button) => button.textContent === words);
  const line = lines.find((button) => button.closest(".listing").getBoundingClientRect().bottom > 80) ?? lines[0];
  field.blur();
  jumpTo(line ?? (entry && targetOf(entry)));
}

function targetOf(link) {
  return document.getElementById(link.getAttribute("href").slice(1));
}

function toggleOutput(link) {
  const top = beforeTheOutput;
  beforeTheOutput = top === null ? scrollY : null;
  if (top === null) jumpTo(targetOf(link));
  else scrollTo(0, top);
}

// The keys act only on a suggestion that can be seen. It has an outline.
function outlineSuggestion(preferred = one(".suggestion.current")) {
  const current = preferred && isInView(preferred) ? preferred : all(".suggestion").find(isInView);
  for (const suggestion of all(".suggestion")) suggestion.classList.toggle("current", suggestion === current);
  const left = all(".suggestion").length;
  if (one("#suggested")) {
    one("#suggested").hidden = !left;
    one("#suggested span").textContent = `${left} suggestion${left === 1 ? "" : "s"}`;
  }
  return current;
}

function nextSuggestion(from) {
  const others = all(".suggestion").filter((suggestion) => suggestion !== from);
  const top = from ? from.getBoundingClientRect().top : 0;
  return others.find((suggestion) => suggestion.getBoundingClientRect().top > top) ?? others[0];
}

function showSuggestion(suggestion) {
  if (suggestion && !isInView(suggestion)) suggestion.scrollIntoView({ block: "center" });
  outlineSuggestion(suggestion);
}

function onSuggestion(key) {
  const current = outlineSuggestion();
  if (!current || key === "s") return showSuggestion(nextSuggestion(current));
  return sending(current, one(`[value=${key === "a" ? "accept" : "dismiss"}]`, current))();
}

// ---------------------------------------------------------------- keys

// Words that are typed with no field in focus must not work as keys. So a letter that changes a
// mark waits a moment, to see whether it begins a word. After one, the keys are off until a pause.
const PAUSE_MS = 1000;
const NEXT_LETTER_MS = 220;
let strayUntil = 0;
let held = null;

const controlFor = (key) => all("[data-key]").find((control) => control.dataset.key === key);
const isForSuggestions = (key) => "axs".includes(key) && one("main.work");

// A key waits until all earlier ones have had their effect, and acts on what they have led to.
function pressInTurn(key) {
  const stopsSoFar = stops;
  const schedule = controlFor(key)?.href && key !== "o" ? move : inTurn;
  schedule(() => stops === stopsSoFar && press(key));
}

function press(key) {
  if (isForSuggestions(key)) return onSuggestion(key);
  const control = controlFor(key);
  if (!control || control.disabled) return;
  if (control.href) return key === "o" ? toggleOutput(control) : open(control.href);
  const line = document.activeElement.matches(".line button") && isInView(document.activeElement);
  if (control.form.elements.anchor) control.form.elements.anchor.value = line ? document.activeElement.dataset.comments : "";
  return sending(control.form, control)();
}

function release() {
  if (!held) return;
  const { key, timer } = held;
  clearTimeout(timer);
  held = null;
  pressInTurn(key);
}

function ignoreAWord(event) {
  if (held) say("That looked like a word, so it did nothing. Press r to write remarks.", true);
  clearTimeout(held?.timer);
  held = null;
  strayUntil = event.timeStamp + PAUSE_MS;
}

function onPlainKey(event) {
  const { key } = event;
  const control = controlFor(key);
  const isLetter = /\p{L}/u.test(key);
  if (key === " " && !held && event.timeStamp >= strayUntil) return;
  const isKnown = control || isForSuggestions(key) || (key === "l" && one(".line"));
  const continuesAWord = held && isLetter && key !== held.key && !"jk".includes(key);
  if (!isKnown || continuesAWord || event.timeStamp < strayUntil) return ignoreAWord(event);
  event.preventDefault();
  release();
  if (key === "l" || control?.matches("input, textarea, [type=button]")) {
    // What is typed after this would land on the student who is still on the screen.
    if (moves) {
      strayUntil = event.timeStamp + PAUSE_MS;
      return inTurn(() => say(`The page was not there yet. Press ${key} again.`, true));
    }
    if (key === "l") return all(".line button").find(isInView)?.focus({ preventScroll: true });
    return control.matches("button") ? control.click() : enter(control);
  }
  if (event.repeat && !control?.href) return;
  if (isLetter && !control?.href && key !== "s") held = { key, timer: setTimeout(release, NEXT_LETTER_MS) };
  else pressInTurn(key);
}

function onKeyInAField(event) {
  const { key, target } = event;
  if (key === "Escape") {
    target.form?.reset();
    target.form?.classList.remove("dirty");
    say("");
    target.blur();
  } else if (key === "Enter" && target.id === "find") {
    event.preventDefault();
    goToWhatIsTyped(target);
  } else if (key === "Enter" && target.id !== "remarks-text" && target.form && !("manual" in target.form.dataset)) {
    event.preventDefault();
    target.blur();
  }
}

function step(event, selector) {
  const places = all(selector).filter((place) => place.offsetParent);
  places[places.indexOf(event.target) + (event.key === "ArrowDown" ? 1 : -1)]?.focus();
  event.preventDefault();
}

function onKey(event) {
  const { key, target } = event;
  if (key === "Enter" && (event.ctrlKey || event.metaKey) && target.matches("textarea")) return target.blur();
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (key === "ArrowDown" || key === "ArrowUp") {
    for (const selector of ["#commenting [name=text], #bank button", ".line button"]) {
      if (target.matches(selector)) step(event, selector);
    }
  } else if (one("dialog[open]")) {
    return;
  } else if (target.matches("input, textarea, select")) {
    onKeyInAField(event);
  } else if (key === "Escape") {
    strayUntil = 0;
    document.activeElement.blur();
  } else if (key.length === 1) {
    onPlainKey(event);
  }
}

// ---------------------------------------------------------------- events

document.addEventListener("keydown", onKey);
document.addEventListener("submit", (event) => {
  event.preventDefault();
  inTurn(sending(event.target, event.submitter));
});
document.addEventListener("input", ({ target }) => {
  if (target.id === "find") {
    narrow("#outline a", target.value.trim());
  } else if (target.dataset.searches) {
    const address = target.dataset.searches + encodeURIComponent(target.value);
    history.replaceState(null, "", address);
    inTurn(() => location.search === new URL(address, location).search && refresh(address));
  } else if (!target.closest("dialog")) {
    target.form?.classList.toggle("dirty", isDirty(target.form));
  } else if (target.name === "text") {
    narrow("#bank button", target.value);
  }
});
document.addEventListener("focusout", ({ target, relatedTarget }) => {
  const form = target.form;
  const isStaying = form?.contains(relatedTarget) && relatedTarget.matches(TYPED);
  if (form?.matches(".dirty:not([data-manual])") && !isStaying) inTurn(sending(form));
  if (target.id === "find" && !relatedTarget?.closest("#outline")) narrow("#outline a", (target.value = ""));
});
document.addEventListener("change", ({ target }) => {
  if ("goes" in target.dataset) move(() => open(target.value));
});
document.addEventListener("click", (event) => {
  const control = event.target.closest("a[href^='?'], a[href^='#'], button");
  if (!control || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (control.href) {
    event.preventDefault();
    if (control.hash) jumpTo(targetOf(control));
    else move(() => open(control.href, { stay: "stays" in control.dataset }));
  }
  if (control.id === "suggested") onSuggestion("s");
  if ("comments" in control.dataset) comment(control);
  if ("opens" in control.dataset) document.getElementById(control.dataset.opens).showModal();
  if ("closes" in control.dataset) control.closest("dialog").close();
});
addEventListener("scroll", () => outlineSuggestion(), { passive: true });
addEventListener("popstate", () => move(() => open(location.href, { push: false })));
addEventListener("beforeunload", (event) => {
  if (held || waiting > moves || one(UNSAVED)) event.preventDefault();
});
history.replaceState(null, "", document.body.dataset.address);
begin();
