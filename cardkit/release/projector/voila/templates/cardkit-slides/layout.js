// Arrange blocks of known sizes so that they can be magnified the most. This touches no element.
// Lengths are a notebook's own pixels, in which the smallest text is 14 and 12.5 in a drawing.
const GAP = 16, SPACE = 8;
const STEP = 40, WIDTHS = Array.from({ length: 20 }, (_, index) => 200 + STEP * index);
const LEAST_SCALE = 18 / 14, MOST_SCALE = 1.9;

// A block has `heights`, one for each of the WIDTHS, and Infinity where it is too wide.
// It may be `tied` to the block before it, or be a `result` that reads well beside that one.
// They go in one column, or in two with bands above and below. Null means that nothing fits.
function arrange(blocks, room) {
  const count = blocks.length, least = LEAST_SCALE * room.unit, most = MOST_SCALE * room.unit;
  const height = (from, to, size) => {
    let sum = 0;
    for (let index = from; index < to; index++) sum += blocks[index].heights[size] + SPACE;
    return sum;
  };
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
