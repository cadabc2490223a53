// Arrange blocks of known sizes so that they can be magnified the most. This touches no element.
// Lengths are a notebook's own pixels, in which the smallest text is 14 and 12.5 in a drawing.
const GAP = 16, SPACE = 8;
const STEP = 40, WIDTHS = Array.from({ length: 20 }, (_, index) => 200 + STEP * index);
const LEAST_SCALE = 18 / 14, MOST_SCALE = 1.9;
// A question leaves room for its answer, so that its code need not shrink to show that.
const MOST_AT_A_QUESTION = 1.5;

// A block has `heights`, one for each of the WIDTHS, and Infinity where it is too wide.
// It may be `tied` to the block before it, or be a `result` that reads well beside that one.
// They go in one column, or in two with bands above and below. Null means that nothing fits.
function arrange(blocks, room) {
  const count = blocks.length, least = room.least ?? LEAST_SCALE * room.unit;
  const most = (blocks.some((block) => block.question) ? MOST_AT_A_QUESTION : MOST_SCALE) * room.unit;
  const height = (from, to, size) => {
    let sum = 0;
    for (let index = from; index < to; index++) sum += blocks[index].heights[size] + SPACE;
    return sum;
  };
  const lowest = blocks.reduce((sum, block) => sum + Math.min(...block.heights), 0);
  if (lowest * least > 2 * room.height) return null; // Not even two full columns would do.
  let best = null;
  const consider = (width, tall, liking, runs) => {
    const fit = Math.min(room.width / width, room.height / (tall - SPACE));
    if (fit < least) return;
    const scale = Math.max(least, Math.min(most, 0.95 * fit));
    const score = scale * liking + width / 1e5;
    if (!best || score > best.score) best = { score, scale, width, runs: runs() };
  };
  WIDTHS.forEach((width, size) =>
    consider(width, height(0, count, size), 1, () => [{ from: 0, to: count, size, x: 0, y: 0 }]));

  for (let top = 0; top < count - 1; top++) {
    if (top && blocks[top].tied && !blocks[top - 1].heading) continue;
    for (let split = top + 1; split < count; split++) {
      for (const end of blocks[split].tied ? [] : new Set([count, Math.max(split + 1, count - 1)])) {
        if (end < count && blocks[end].tied) continue;
        const liking = liked(blocks[split - 1], blocks[split]) - (end < count ? 0.03 : 0)
          - (!top && blocks[0].heading ? 0.03 : 0);
        WIDTHS.forEach((leftWidth, left) => WIDTHS.forEach((rightWidth, right) => {
          const size = (leftWidth + rightWidth - WIDTHS[0]) / STEP;
          if (size >= WIDTHS.length) return;
          const y = height(0, top, size);
          const foot = y + Math.max(height(top, split, left), height(split, end, right));
          consider(WIDTHS[size] + GAP, foot + height(end, count, size), liking - foot / 1e5, () => [
            { from: 0, to: top, size, x: 0, y: 0 },
            { from: top, to: split, size: left, x: 0, y },
            { from: split, to: end, size: right, x: leftWidth + GAP, y },
            { from: end, to: count, size, x: 0, y: foot },
          ]);
        }));
      }
    }
  }
  return best;
}

// How well a second column begins between two blocks. One column counts as 1.
function liked(before, after) {
  if (!after.result) return 0.82;
  return before.result && !before.question ? 0.76 : 0.9;
}

// What does not fit keeps the least scale, and scrolls.
function overflowing(blocks, room) {
  const scale = LEAST_SCALE * room.unit;
  const size = Math.max(0, WIDTHS.findLastIndex((width) => width * scale <= room.width));
  return { scale, width: WIDTHS[size], runs: [{ from: 0, to: blocks.length, size, x: 0, y: 0 }] };
}

// Cut the page's cells into slides, and a slide into blocks, and measure those.
// A block is a paragraph, a listing, an output, or one part of a prediction.
const WRAPS_FROM = 760, TALLEST = 470, TALLEST_DRAWING = 500, LEAST_IN_A_DRAWING = 12.5;
const HEADING = "h1, h2, h3, h4, h5, h6";
// A note of advice quotes a line, and then speaks of it. A screen has no room for the folded ones.
const NOTE = "div > p + pre + p";
const NOTES = `div:has(> div + ${NOTE})`, FOLDED_NOTES = `.ck-output details:has(> ${NOTE})`;
const all = (root, selector) => [...root.querySelectorAll(selector)];
const sizes = new WeakMap();

// Put the cells into slides, and tell each the number of its own.
function gatherSlides(stage, cells) {
  const slides = [];
  let title = "", section = "", seen = 0;
  for (const cell of cells) {
    const { element } = cell, kind = element.dataset.type;
    if (!slides.length || (seen && /^(sub)?slide$/.test(kind))) {
      slides.push({ element: stage.appendChild(make("section", { hidden: true })), notes: [] });
    }
    const slide = slides.at(-1);
    cell.slide = slides.length - 1;
    if (element.matches(".ck-prose")) tidyProse(element);
    if (kind === "notes") {
      slide.notes.push(element);
      document.getElementById("ck-notes").append(element);
    }
    if (kind === "skip") element.remove();
    if (kind === "notes" || kind === "skip") continue;
    seen++;
    slide.element.append(element);
    for (const heading of all(element, HEADING)) {
      if (title) section = heading.textContent;
      else title = heading.textContent;
    }
    Object.assign(slide, { heading: section || title, title: [title, section].filter(Boolean).join(": ") });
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

// Halve a table, a list, a listing, notes or printed text until each piece is lower than a screen.
function divide(element) {
  const rowsOf = (one) => (one.matches("ul, ol, pre") ? one : one.querySelector(`tbody, pre, ${NOTES}`));
  if (!element.matches("table, ul, ol, pre, .ck-code:not(:has(textarea)), .ck-output:not(:has(.jupyter-widgets))")) return;
  const height = sizes.get(element).heights[WIDTHS.indexOf(WRAPS_FROM)];
  if (height <= TALLEST + (element.matches(".ck-code") ? 40 : 0) || height === Infinity) return;
  const rows = rowsOf(element);
  if (!rows) return;
  if (rows.matches("pre") && !rows.querySelector("div")) cutIntoLines(rows);
  if (rows.children.length < 2) return;
  const rest = element.cloneNode(true), half = Math.ceil(rows.children.length / 2);
  const restOfRows = rowsOf(rest);
  restOfRows.replaceChildren(...[...rows.children].slice(half));
  if (element.matches(".ck-output")) { // What stands around the rows is not repeated.
    trim(element, rows, "nextSibling");
    trim(rest, restOfRows, "previousSibling");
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
  all(cell, FOLDED_NOTES).forEach((fold) => fold.remove());
  return [...cell.children].flatMap((element) => {
    const prediction = element.querySelector(".ck-prediction");
    if (!prediction) return element.matches("script, style") ? [] : [element];
    for (let box = prediction; box !== cell; box = box.parentNode) {
      box.dataset.open = "";
      delete box.dataset.block; // It may have been placed before the widget was drawn in it.
    }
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
    const answered = last && (isFirst && (last.question || last.cell.matches(".ck-asks")) || last.element.matches("details"));
    const isProse = cell.matches(".ck-prose");
    const isLedInto = Boolean(last?.heading || (isProse && !isFirst && last.element.textContent.endsWith(":")));
    blocks.push({
      element, heights, cell, question,
      group: last && (isLedInto || !(isProse || isFirst)) ? last.group : element,
      heading: element.matches(HEADING),
      tied: isLedInto || element.matches(".ck-answers, .ck-note"),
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
    element.dataset.block = "measured";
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

// Share a slide's blocks among screens, when one screen cannot hold them all legibly.
// A screen shows the blocks `from` one index up `to` another.
const fits = (blocks, from, to, room) => arrange(blocks.slice(from, to), room) !== null;

// The screen that goes on from a block. It ends between two cells if it can.
function screenFrom(blocks, start, room) {
  const ends = blocks.map((_, index) => index + 1).filter((end) => end > start).reverse();
  const whole = (end) => blocks[end]?.group !== blocks[end - 1].group;
  const firstAsked = blocks.findIndex((block, index) => index >= start && block.question);
  // A question has the screen's end to itself, to leave room for its answer.
  const limit = blocks.findIndex((block, index) => firstAsked >= 0 && index > firstAsked && block.waits);
  const possible = ends.filter((end) => (limit < 0 || end <= limit) && !blocks[end]?.tied);
  const fitting = possible.filter((end) => fits(blocks, start, end, room));
  let to = fitting.find(whole) ?? fitting[0] ?? start + 1;
  // A cell that will be cut anyway may as well begin here.
  const next = possible.findLast((end) => end > to && whole(end));
  if (next && !fits(blocks, to, next, room)) to = fitting[0] ?? to;
  // A question is shown with as much as there is room for of what led up to it.
  let from = start;
  const asks = blocks.slice(start, to).some((block) => block.element.matches(".ck-answers"));
  while (asks && from && !blocks[from - 1].question && fits(blocks, from - 1, to, room)) from--;
  // Text that follows a result is likely to be about it.
  const before = blocks[start - 1], isText = blocks[start].cell.matches(".ck-prose");
  if (from === start && isText && before?.result) {
    const code = blocks.findLastIndex((block, index) => index < start && !block.result);
    const earlier = before.question ? Math.max(0, code) : start - 1;
    if (fits(blocks, earlier, to, room)) from = earlier;
  }
  return { from, to, start };
}

// Every place at which Next stops: a screen, and how far it is `shown`.
function stopsOf(blocks, room) {
  const stops = [];
  for (let start = 0; start < blocks.length; start = stops.at(-1).to) {
    stops.push(...stepsOf(blocks, screenFrom(blocks, start, room)));
  }
  return stops.length ? stops : [{ from: 0, to: 0, shown: 0 }];
}

function stepsOf(blocks, { from, to, start }) {
  const steps = [];
  for (let shown = start + 1; shown <= to; shown++) {
    if (shown === to || blocks[shown].waits) steps.push({ from, to, shown });
  }
  return steps;
}

// A screen whose block `grown` has become too large gives up its end, which Next then shows,
// and its beginning. It keeps that block's cell whole for as long as it can.
function screenAround(blocks, { from, to, shown }, grown, room) {
  const inCell = (block) => block.group === blocks[grown].group;
  const first = Math.max(from, blocks.findLastIndex((block, index) =>
    index <= grown && (!inCell(blocks[index - 1] ?? {}) || block.element.matches("[data-part=listing]"))));
  const range = (low, high) => Array.from({ length: high - low + 1 }, (_, index) => low + index);
  const ends = range(grown + 1, Math.max(shown, grown + 1)).reverse();
  const choices = [
    [from, to],
    ...range(from, first).map((start) => [start, ends[0]]),
    ...ends.map((end) => [first, end]),
    ...ends.flatMap((end) => range(first, grown).map((start) => [start, end])),
  ];
  const [start, end] = choices.find(([a, b]) => (a === from || !blocks[a].tied) && fits(blocks, a, b, room))
    ?? [grown, grown + 1];
  return { from: start, to: end, shown: Math.min(shown, end) };
}
