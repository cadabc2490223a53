// Cut the page's cells into slides, and a slide into blocks, and measure those.
// A block is a paragraph, a listing, an output, or one part of a prediction.
const WRAPS_FROM = 760, TALLEST = 470, TALLEST_DRAWING = 500, LEAST_IN_A_DRAWING = 12.5;
const HEADING = "h1, h2, h3, h4, h5, h6";
const all = (root, selector) => [...root.querySelectorAll(selector)];
const sizes = new WeakMap();

function gatherSlides(stage) {
  const slides = [];
  let title = "", section = "", seen = 0;
  for (const cell of all(stage, ".ck-cell")) {
    const kind = cell.dataset.type;
    if (!slides.length || (seen && /^(sub)?slide$/.test(kind))) {
      slides.push({ element: stage.appendChild(document.createElement("section")), notes: [] });
      slides.at(-1).element.hidden = true;
    }
    const slide = slides.at(-1);
    if (cell.matches(".ck-prose")) tidyProse(cell);
    if (kind === "notes") {
      slide.notes.push(cell);
      document.getElementById("ck-notes").append(cell);
      continue;
    }
    seen++;
    slide.element.append(cell);
    for (const heading of all(cell, HEADING)) {
      if (title) section = heading.textContent;
      else title = heading.textContent;
    }
    slide.title = [title, section].filter(Boolean).join(": ");
    all(cell, ".ck-code pre").forEach(cutIntoLines);
  }
  return slides;
}

function tidyProse(cell) {
  all(cell, ".anchor-link").forEach((link) => link.remove());
  all(cell, HEADING).forEach((heading) => (heading.ariaLevel = 2)); // Each stands on its own slide.
  for (const link of all(cell, "a[href]")) {
    if (link.origin === location.origin) link.replaceWith(...link.childNodes); // Nothing is there.
    else link.target = "_blank";
  }
  for (const node of [...cell.childNodes]) {
    if (node.nodeType !== Node.TEXT_NODE || !node.data.trim()) continue;
    const paragraph = document.createElement("p");
    node.replaceWith(paragraph);
    paragraph.append(node);
  }
}

function cutIntoLines(listing) {
  const lines = [document.createElement("div")];
  for (const token of listing.childNodes) {
    token.textContent.split("\n").forEach((text, index) => {
      if (index) lines.push(document.createElement("div"));
      const piece = token.cloneNode();
      piece.textContent = text;
      if (text) lines.at(-1).append(piece);
    });
  }
  while (lines.length && !lines.at(-1).hasChildNodes()) lines.pop();
  listing.replaceChildren(...lines);
}

// Halve a table, a list, a listing or printed text until each piece is lower than a screen.
function divide(element) {
  const rowsOf = (one) => (one.matches("ul, ol, pre") ? one : one.querySelector("tbody, pre"));
  if (!element.matches("table, ul, ol, pre, .ck-code, .ck-output:not(:has(.jupyter-widgets))")) return;
  const height = sizes.get(element).heights[WIDTHS.indexOf(WRAPS_FROM)];
  if (height <= TALLEST + (element.matches(".ck-code") ? 40 : 0) || height === Infinity) return;
  const rows = rowsOf(element);
  if (!rows) return;
  if (rows.matches("pre") && !rows.querySelector("div")) cutIntoLines(rows);
  if (rows.children.length < 2) return;
  const rest = element.cloneNode(true), half = Math.ceil(rows.children.length / 2);
  rowsOf(rest).replaceChildren(...[...rows.children].slice(half));
  if (element.matches(".ck-output")) { // What stands around the rows is not repeated.
    trim(element, rows, "nextSibling");
    trim(rest, rowsOf(rest), "previousSibling");
  }
  if (rest.matches("ol")) rest.start = element.start + half;
  element.after(rest);
  measure([element, rest]);
  [element, rest].forEach(divide);
}

function trim(root, kept, side) {
  for (let node = kept; node !== root; node = node.parentNode) {
    while (node[side] && node[side].localName !== "thead") node[side].remove();
  }
}

function partsOf(cell) {
  return [...cell.children].flatMap((element) => {
    const prediction = element.querySelector(".ck-prediction");
    if (!prediction) return element.matches("script, style") ? [] : [element];
    for (let box = prediction; box !== cell; box = box.parentNode) box.dataset.open = "";
    return [...prediction.children].flatMap((part) => {
      if (!part.matches(".ck-then")) return [part];
      part.dataset.open = "";
      return [...part.children];
    });
  });
}

// The blocks of a slide that is on the stage. Those of one `group` are best kept on one screen,
// and one that `waits` is hidden until Next is pressed, like all that follow it.
function blocksOf(slide) {
  const parts = () => [...slide.element.children].flatMap(partsOf);
  const unmeasured = parts().filter((element) => !sizes.has(element));
  measure(unmeasured);
  unmeasured.forEach(divide);
  const blocks = [];
  for (const element of parts()) {
    const { heights, empty } = sizes.get(element), last = blocks.at(-1);
    element.dataset.block = empty ? "off" : element.dataset.block;
    if (empty) continue;
    const cell = element.closest(".ck-cell"), isFirst = cell !== last?.cell;
    const question = element.closest(".ck-prediction");
    const answered = last && (isFirst && last.question || last.element.matches("details"));
    const isProse = cell.matches(".ck-prose");
    const isLedInto = Boolean(last?.heading || (isProse && !isFirst && last.element.textContent.endsWith(":")));
    blocks.push({
      element, heights, cell, question,
      group: last && (isLedInto || !(isProse || isFirst)) ? last.group : element,
      heading: element.matches(HEADING),
      tied: isLedInto || element.matches(".ck-answers"),
      result: !isProse && !element.matches(".ck-code"),
      waits: Boolean(last && (answered || (isFirst && cell.dataset.type === "fragment"))),
    });
  }
  return blocks;
}

function setWidth(element, width) {
  element.style.width = `${width}px`;
  element.toggleAttribute("data-wraps", width >= WRAPS_FROM);
}

function measure(elements) {
  if (!elements.length) return;
  const before = elements.map((element) => element.dataset.block ?? "off");
  for (const element of elements) {
    all(element, "img[src^='data:image/svg+xml']:not([data-sized])").forEach(enlarge);
    for (const image of all(element, "img:not([alt])")) image.alt = element.dataset.words || "A picture";
    element.dataset.block = "later";
    sizes.set(element, { heights: [] });
  }
  for (const width of WIDTHS) {
    elements.forEach((element) => setWidth(element, width));
    for (const element of elements) {
      const size = sizes.get(element);
      size.heights.push(element.scrollWidth > width + 1 ? Infinity : element.offsetHeight);
      size.empty = !element.offsetHeight;
    }
  }
  elements.forEach((element, index) => (element.dataset.block = before[index]));
}

// Make a drawing wide enough for its smallest text. If it would then be higher than a screen,
// it gets the height of one, and its smallest text is set a little larger.
function enlarge(image) {
  image.dataset.sized = "";
  const [kind, data] = image.src.split(/,(.*)/s);
  const bytes = () => Uint8Array.from(atob(data), (letter) => letter.charCodeAt());
  const source = kind.endsWith("base64") ? new TextDecoder().decode(bytes()) : decodeURIComponent(data);
  const drawing = new DOMParser().parseFromString(source, "text/html").querySelector("svg");
  const width = Number(image.getAttribute("width")), box = drawing?.viewBox.baseVal;
  if (!width || !box?.width) return;
  const texts = all(drawing, "text[font-size]").map((text) => {
    const given = parseFloat(text.getAttribute("font-size"));
    let size = given;
    for (let group = text; group !== drawing; group = group.parentNode) {
      const matrix = group.transform?.baseVal.consolidate()?.matrix;
      if (matrix) size *= Math.hypot(matrix.c, matrix.d);
    }
    return { text, given, size };
  });
  const needed = LEAST_IN_A_DRAWING / Math.min(...texts.map(({ size }) => size));
  const most = Math.max(TALLEST_DRAWING / box.height, needed / 1.3);
  image.width = Math.ceil(box.width * Math.min(most, Math.max(needed, width / box.width)));
  image.style.minWidth = `${Math.ceil(box.width * Math.min(most, needed))}px`;
  if (needed <= most) return;
  for (const { text, given, size } of texts) {
    text.setAttribute("font-size", given * Math.max(1, LEAST_IN_A_DRAWING / (size * most)));
  }
  image.src = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(drawing))}`;
}
