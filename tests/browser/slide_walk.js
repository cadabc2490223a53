// What test_slides.py runs in the page. It shares no code with the slides' own layout.
window.walk = (() => {
  const LEAST = { text: 18, drawing: 16 }, CHART_POINTS = 10;
  const INK = "p, pre, li, table, img, svg, button, summary, h1, h2, h3";
  const one = (selector) => document.querySelector(selector);
  const seen = (element) => element.checkVisibility({ visibilityProperty: true });
  const onScreen = (selector) => [...one("#ck-stage > section:not([hidden])").querySelectorAll(selector)].filter(seen);
  const scale = () => new DOMMatrix(getComputedStyle(one("#ck-stage")).transform).a;
  const frame = () => new Promise(requestAnimationFrame);
  const key = (name) => document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key: name, bubbles: true }));

  async function until(holds, what, seconds) {
    const deadline = performance.now() + 1000 * seconds;
    while (!holds()) {
      if (performance.now() > deadline) throw new Error(`${location.hash}: waited in vain for ${what}`);
      await frame();
    }
  }

  const atRest = () => one("#ck-screen").ariaBusy === "false" && onScreen("img").every((image) => image.complete);

  function smallestIn(svg) {
    const texts = [...svg.querySelectorAll("text")].filter((text) => text.textContent.trim() && !text.closest("defs"));
    return Math.min(...texts.map((text) => {
      const { c, d } = text.getScreenCTM();
      return parseFloat(getComputedStyle(text).fontSize) * Math.hypot(c, d);
    }));
  }

  // A picture's text is measured in a copy of it that is drawn in the page, at the same size.
  const perPixel = new Map();
  function smallestInPicture(address, width) {
    const [kind, data] = address.split(/,(.*)/s);
    if (!perPixel.has(address)) {
      const holder = document.body.appendChild(document.createElement("div"));
      const shadow = holder.attachShadow({ mode: "open" });
      shadow.innerHTML = kind.endsWith("base64") ? atob(data) : decodeURIComponent(data);
      const svg = shadow.querySelector("svg");
      svg.style = "position:fixed;width:1000px;height:auto";
      perPixel.set(address, smallestIn(svg) / 1000);
      holder.remove();
    }
    return perPixel.get(address) * width;
  }

  // A PNG says how many pixels it has to the metre, and matplotlib's text is 10 points.
  function textInChart(image, width) {
    const head = atob(image.src.split(",")[1].slice(0, 400)), at = head.indexOf("pHYs") + 4;
    const perMetre = [0, 1, 2, 3].reduce((sum, index) => sum * 256 + head.charCodeAt(at + index), 0);
    return at < 4 ? 0 : CHART_POINTS / 72 * perMetre * 0.0254 * width / image.naturalWidth;
  }

  function drawnSize(element, box, style) {
    if (element.matches("svg")) return smallestIn(element);
    if (element.matches("img[src^='data:image/png']")) return textInChart(element, box.width);
    const address = element.matches("img") ? element.src : style.backgroundImage.match(/^url\("(.*)"\)/)?.[1];
    return address?.startsWith("data:image/svg") ? smallestInPicture(address, box.width) : Infinity;
  }

  const smallest = { text: Infinity, drawing: Infinity };
  function flaws() {
    const found = [], bottom = one("#ck-bar").getBoundingClientRect().top;
    const report = (flaw, element) => found.push(`${flaw}: ${element.localName} ${(element.alt || element.textContent).trim().slice(0, 40)}`);
    const magnified = scale();
    const inked = [];
    for (const element of onScreen(":not(svg *, style, script)")) {
      const box = element.getBoundingClientRect(), style = getComputedStyle(element);
      const words = element.matches("input[type=text]") || [...element.childNodes].some((n) => n.nodeType === 3 && n.data.trim());
      const size = {
        text: words && parseFloat(style.fontSize) * element.currentCSSZoom * magnified || Infinity,
        drawing: drawnSize(element, box, style),
      };
      for (const kind in size) {
        smallest[kind] = Math.min(smallest[kind], size[kind]);
        if (!(size[kind] >= LEAST[kind] - 0.01)) report(`small ${kind} of ${size[kind].toFixed(1)} px`, element);
      }
      // A game's log keeps its newest lines in sight, and scrolls back to the older ones.
      if (!box.width || !box.height || element.closest(".ck-log [role] *, .ck-spoken")) continue;
      if (box.left < -1 || box.top < -1 || box.right > innerWidth + 1 || box.bottom > bottom + 1) report("outside", element);
      const spills = element.scrollWidth > element.clientWidth + 1;
      if (words && spills && style.display !== "inline" && parseFloat(style.fontSize)) report("spills", element);
      else if (style.overflowY !== "visible" && !element.matches("svg, img, button, input, .ck-log [role]")
        && (spills || element.scrollHeight > element.clientHeight + 1)) report("cut off", element);
      if (element.matches(INK)) inked.push([element, box]);
    }
    inked.forEach(([a, p], index) => inked.slice(index + 1).forEach(([b, q]) => {
      const across = Math.min(p.right, q.right) - Math.max(p.left, q.left);
      const down = Math.min(p.bottom, q.bottom) - Math.max(p.top, q.top);
      if (across > 3 && down > 3 && !a.contains(b)) report("overlaps", b);
    }));
    if (onScreen(".ck-notices p").length) found.push("a widget's warning");
    if (!inked.length) found.push("empty");
    if (one("#ck-screen").matches(".ck-scrolls")) found.push("scrolls");
    if (onScreen(".ck-prediction.ck-waiting .ck-answers").length) {
      const listing = onScreen(".ck-prediction.ck-waiting .ck-answers")[0].closest(".ck-cell").querySelector("[data-part=listing]");
      if (listing && !seen(listing)) found.push("a question without its code");
    }
    return found.slice(0, 3).map((flaw) => `${innerWidth}x${innerHeight} ${location.hash} ${flaw}`);
  }

  const shrunk = [];
  // Press Next, and wait for what it brings. False at the end. A stepper is taken to its end at once.
  async function step(seconds) {
    if (one("#ck-next").ariaDisabled === "true") return false;
    const asked = onScreen(".ck-prediction.ck-waiting .ck-give-up")[0]?.closest(".ck-prediction");
    const [stepping] = onScreen(".ck-step-on:not(.ck-idle)"), before = scale();
    const reveals = asked || onScreen(".ck-prose > details:not([open])").length;
    if (stepping) {
      [...stepping.parentNode.querySelectorAll("button")].at(-1).click();
      await until(() => stepping.matches(".ck-idle"), "the stepper's end", seconds);
    } else key("PageDown");
    if (asked && !stepping) {
      const drawn = () => !asked.matches(".ck-waiting") && asked.lastChild.querySelector(".ck-status")
        && asked.querySelector(".ck-then").children.length && !asked.querySelector(".ck-then > :empty");
      await until(drawn, "the answer", seconds);
    }
    await rest(seconds);
    const needsTheRoom = stepping || onScreen(".ck-then .ck-charts").length;
    if (reveals && !needsTheRoom && scale() < before - 0.01) shrunk.push(`${location.hash} from ${before.toFixed(2)} to ${scale().toFixed(2)}`);
    return true;
  }

  async function rest(seconds) {
    await Promise.resolve(); // The page hears of its changes first.
    await until(atRest, "the layout", seconds);
  }

  const shown = new Set();
  // From the first slide to the last, before and after each reveal.
  async function whole(seconds) {
    const found = [];
    key("Home");
    await rest(seconds);
    do {
      found.push(...flaws());
      onScreen("[data-block]").forEach((block) => shown.add(block));
    } while (await step(seconds));
    return found;
  }

  // Fold everything up again, so that the next walk sees it before and after.
  function close() {
    for (const fold of document.querySelectorAll("#ck-stage details")) (fold.open = false), delete fold.dataset.seen;
    for (const widget of document.querySelectorAll("[data-chart]")) delete widget.dataset.chart;
  }

  const missed = () => [...document.querySelectorAll("#ck-stage [data-block]")]
    .filter((block) => !shown.has(block) && !block.matches(".ck-notices, .ck-note:empty") && (block.matches(INK) || block.querySelector(INK)))
    .map((block) => block.textContent.slice(0, 40));

  return { flaws, step, rest, whole, close, missed, shrunk, smallest };
})();
