// The server draws every page. This sends its forms, swaps in what has changed, and binds the keys.
"use strict";

const tab = Math.random().toString(36).slice(2, 10);
const one = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const dialog = one("#commenting");

// For each part of the page: its HTML as it came, and how many actions there had been by then.
const drawn = new Map();
let latest = document.body.dataset.seen;
let pending = Promise.resolve();
let unsaved = 0;

// Words that are typed with no field in focus must not work as keys. So after a character that is
// no key, the keys are off until the typing pauses. Undo waits to see if its letter begins a word.
const PAUSE_MS = 1000;
const NEXT_LETTER_MS = 400;
let strayUntil = 0;
const undoing = [];

function say(words, failed) {
  one("#said").textContent = words;
  one("#said").className = failed ? "failed" : "";
  one("#refused").textContent = failed && dialog.open ? words : "";
}

function note(part) {
  drawn.set(part.id, { html: part.outerHTML, seen: latest });
}

function isDirty(form) {
  return all("input:not([type=hidden]), textarea", form).some((f) => f.value !== f.defaultValue);
}

function beingTyped(within) {
  const forms = within.matches("form") ? [within] : all("form", within);
  return forms.find((form) => form.classList.contains("dirty"));
}

async function refresh() {
  const response = await fetch(location.href);
  if (!response.ok) return;
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  const outline = (page) => all("main [data-part]", page).map((part) => part.id).join();
  const focused = document.activeElement.id;
  const parts = all("[data-part]", fresh);
  latest = fresh.body.dataset.seen;
  const outlineChanged = outline(fresh) !== outline(document) || fresh.body.dataset.work !== document.body.dataset.work;
  for (const part of parts) {
    const old = document.getElementById(part.id);
    // A half-typed form stays, and so does what it has seen.
    if (old && beingTyped(old)) {
      if (outlineChanged && one("main").contains(old)) part.replaceWith(old);
      continue;
    }
    const changed = drawn.get(part.id)?.html !== part.outerHTML;
    note(part);
    if (old && changed && !(outlineChanged && part.closest("main"))) old.replaceWith(part);
  }
  if (outlineChanged) {
    one("main").replaceWith(one("main", fresh));
    document.body.dataset.work = fresh.body.dataset.work;
    all("iframe").forEach(fit);
  }
  const again = focused && document.getElementById(focused);
  if (again && again !== document.activeElement) enter(again, { preventScroll: true });
}

// What is typed next replaces a mark, but goes after the remarks.
function enter(control, options) {
  control.focus(options);
  if (control.matches("textarea")) control.setSelectionRange(control.value.length, control.value.length);
  else control.select?.();
}

async function send(form, body, typed) {
  let response, said;
  try {
    response = await fetch(location.href, { method: "POST", body });
    said = (await response.json()).said;
  } catch {
    form.classList.toggle("dirty", isDirty(form));
    return say("Not saved: the desk does not answer. Is cardkit review still running?", true);
  }
  if (response.status === 400) {
    form.classList.toggle("dirty", isDirty(form));
    if (said.includes("give the student a reason")) one("[name=why]", form).focus();
    return say(said, true);
  }
  if (response.ok && dialog.contains(form)) dialog.close();
  if (!form.classList.contains("dirty")) drawn.delete(form.closest("[data-part]")?.id);
  await refresh();
  say(response.ok ? `Saved. ${said}.` : `${said}${typed ? ` You had typed: ${typed}` : ""}`, !response.ok);
}

function save(form, submitter) {
  const body = new URLSearchParams(new FormData(form, submitter));
  const typed = all("input:not([type=hidden], [type=checkbox]), textarea", form).map((f) => f.value).filter(Boolean);
  body.set("tab", tab);
  body.set("seen", drawn.get(form.closest("[data-part]")?.id)?.seen ?? latest);
  form.classList.remove("dirty");
  say("Saving…");
  unsaved += 1;
  const done = () => (unsaved -= 1);
  pending = pending.then(() => send(form, body, typed.join(", "))).then(done, done);
}

// Leaving waits for the saves, and does not happen over one that was refused. Meanwhile the page
// takes no keys, or a mark that is meant for the next student would go to this one.
async function go(address) {
  document.body.inert = true;
  await pending;
  const form = one("main form.dirty:not([data-manual])");
  if (!form) return location.assign(address);
  document.body.inert = false;
  one("input:not([type=hidden]), textarea", form).focus();
}

function comment(button) {
  const form = one("form", dialog);
  form.reset();
  form.elements.anchor.value = button.dataset.comments;
  form.elements.column.value = button.closest("[data-column]").dataset.column;
  const students = button.closest("[data-students]").dataset.students.split(" ").filter(Boolean);
  one("#whose").replaceChildren(
    ...students.map((value) => Object.assign(document.createElement("input"), { type: "hidden", name: "student", value })),
  );
  one("#quoted").textContent = button.dataset.comments ? button.nextElementSibling.textContent.trim() : "";
  one("#refused").textContent = "";
  search("");
  dialog.showModal();
}

function search(words) {
  for (const button of all("#bank button")) {
    button.hidden = !button.textContent.toLowerCase().includes(words.toLowerCase());
  }
}

function fit(frame) {
  const watch = () => {
    const body = frame.contentDocument?.body;
    if (!body) return;
    new ResizeObserver(() => (frame.style.height = `${Math.min(body.offsetHeight, 3000) + 2}px`)).observe(body);
    frame.contentDocument.addEventListener("keydown", onKey);
  };
  frame.addEventListener("load", watch);
  watch();
}

function step(event, selector) {
  const stops = all(selector).filter((stop) => stop.offsetParent);
  stops[stops.indexOf(event.target) + (event.key === "ArrowDown" ? 1 : -1)]?.focus();
  event.preventDefault();
}

function onKey(event) {
  const { key, target } = event;
  if (key === "Enter" && (event.ctrlKey || event.metaKey) && target.matches("textarea")) return target.blur();
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || document.body.inert) return;
  if (key === "ArrowDown" || key === "ArrowUp") {
    for (const selector of ["#commenting [name=text], #bank button", ".line button"]) {
      if (target.matches(selector)) step(event, selector);
    }
  } else if (one("dialog[open]")) {
    return;
  } else if (target.matches("input, textarea, select")) {
    if (key === "Escape") {
      target.form?.reset();
      target.form?.classList.remove("dirty");
      say("");
      target.blur();
    } else if (key === "Enter" && !target.matches("textarea") && target.form && !("manual" in target.form.dataset)) {
      event.preventDefault();
      target.blur();
    }
  } else {
    const find = () => (key === "l" ? one(".line button") : all("[data-key]").find((control) => control.dataset.key === key));
    if (key === "Escape") strayUntil = 0;
    if (key.length !== 1) return;
    const isUndo = key === "u" || key === "U";
    if (!isUndo) undoing.splice(0).forEach(clearTimeout);
    if (key === " ") return;
    if (!find() || event.timeStamp < strayUntil) {
      strayUntil = event.timeStamp + PAUSE_MS;
      return;
    }
    event.preventDefault();
    if (key === "l" || find().matches("input, textarea")) {
      enter(find());
    } else if (isUndo) {
      if (!event.repeat) undoing.push(setTimeout(() => pending.then(() => find()?.click()), NEXT_LETTER_MS));
    } else {
      find().click();
    }
  }
}

document.addEventListener("keydown", onKey);
document.addEventListener("submit", (event) => {
  event.preventDefault();
  save(event.target, event.submitter);
});
document.addEventListener("input", ({ target }) => {
  if (!dialog.contains(target)) target.form?.classList.toggle("dirty", isDirty(target.form));
  else if (target.name === "text") search(target.value);
});
document.addEventListener("focusout", ({ target, relatedTarget }) => {
  const form = target.form;
  const staying = form?.contains(relatedTarget) && relatedTarget.matches("input");
  if (form?.matches(".dirty:not([data-manual])") && !staying) save(form);
});
document.addEventListener("change", ({ target }) => {
  if ("goes" in target.dataset) go(target.value);
});
document.addEventListener("click", (event) => {
  const control = event.target.closest("a[href^='?'], button");
  if (!control || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (control.href) {
    event.preventDefault();
    go(control.href);
  }
  if ("comments" in control.dataset) comment(control);
  if ("opens" in control.dataset) document.getElementById(control.dataset.opens).showModal();
  if ("closes" in control.dataset) control.closest("dialog").close();
});
addEventListener("pageshow", () => (document.body.inert = false));
addEventListener("beforeunload", (event) => {
  if (unsaved || one("main form.dirty:not([data-manual])")) event.preventDefault();
});
all("[data-part]").forEach(note);
all("iframe").forEach(fit);
