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
