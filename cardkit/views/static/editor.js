// Highlight Python, and let it be typed. The slides and the demos both use this.
const TOKENS = new RegExp([
  /(?<c>#.*)/,
  /(?<s>(?:\b[rbfRBF]{1,2})?(?:"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?))/,
  /(?<k>\b(?:and|as|assert|async|await|break|class|continue|def|del|elif|else|except|False|finally|for|from|global|if|import|in|is|lambda|None|nonlocal|not|or|pass|raise|return|True|try|while|with|yield)\b)/,
  /(?<nf>(?<=\b(?:def|class) )[\p{L}\w]+)/u,
  /(?<m>\b\d[\w.]*)/,
  /[\p{L}\w]+|[^]/u,
].map((pattern) => pattern.source).join("|"), "gu");
const INDENT = "    ";

function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

// Return an element for each line. The classes are those of Pygments, which colours a slide's prose.
function highlighted(source) {
  const lines = [make("div")];
  for (const { 0: token, groups } of source.matchAll(TOKENS)) {
    const className = Object.keys(groups).find((kind) => groups[kind]);
    token.split("\n").forEach((text, index) => {
      if (index) lines.push(make("div"));
      if (text) lines.at(-1).append(className ? make("span", { className }, text) : text);
    });
  }
  lines.forEach((line) => line.normalize());
  return lines;
}

// Return a text box, to be laid over the highlighted lines with its own letters unseen.
// `onRun` is told whether the typist wants to stay in it.
function codeBox(value, { onChange, onRun }) {
  const box = make("textarea", { value, ariaLabel: "Code", spellcheck: false, autocapitalize: "off" });
  box.dataset.lmSuppressShortcuts = true; // Otherwise JupyterLab would take Shift+Enter.
  box.oninput = () => onChange(box.value);
  box.onscroll = () => box.scrollTo(0, 0);
  box.onkeydown = (event) => {
    const { key, shiftKey } = event, withControl = event.ctrlKey || event.metaKey;
    if (event.isComposing) return;
    if (key === "Enter" && (shiftKey || withControl)) onRun(withControl);
    else if (key === "Escape") box.blur();
    else if (withControl || !indent(box, key, shiftKey)) return;
    event.preventDefault();
  };
  return box;
}

// Do what Enter, Tab and Backspace do in an editor of Python. False leaves the key to the browser.
function indent(box, key, shiftKey) {
  const { value, selectionStart: start, selectionEnd: end } = box;
  const lineStart = value.slice(0, start).lastIndexOf("\n") + 1, before = value.slice(lineStart, start);
  const replace = (from, to, text) => {
    box.setSelectionRange(from, to);
    document.execCommand(text ? "insertText" : "delete", false, text); // Only this can be undone.
  };
  if (key === "Enter") {
    const opens = /^[^#]*:\s*(#.*)?$/.test(before);
    replace(start, end, `\n${before.match(/^ */)[0]}${opens ? INDENT : ""}`);
  } else if (key === "Backspace" && start === end && /^ +$/.test(before)) {
    replace(start - ((before.length - 1) % INDENT.length) - 1, end, "");
  } else if (key === "Tab") {
    const lines = value.slice(lineStart, Math.max(end, lineStart + value.slice(lineStart).search(/[^ ]|$/)));
    const moved = shiftKey ? lines.replace(/^ {1,4}/gm, "") : lines.replace(/^(?=.)|^$(?<!\n)/gm, INDENT);
    if (moved !== lines) replace(lineStart, lineStart + lines.length, moved);
    if (start < end) box.setSelectionRange(lineStart, lineStart + moved.length);
  } else return false;
  return true;
}
