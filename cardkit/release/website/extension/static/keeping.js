// Keep a student's work from vanishing unnoticed. A browser may drop what a site has stored, as
// Safari does after seven days without a visit.

import { element } from "../../cardkit-page/static/dialog.js";

const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000];
const status = element("span", { id: "cardkit-downloaded", role: "status" });
status.style = "align-self: center; padding: 0 8px; white-space: nowrap; font-size: var(--jp-ui-font-size1)";

const keyOf = (drive) => `cardkit-downloaded:${drive.site.pathname}`;
const read = (drive) => JSON.parse(localStorage.getItem(keyOf(drive))) ?? {};

// Show when the work was last downloaded, beside the button for that.
export async function watchOver(drive) {
  let hasAsked = false;
  drive.onEdit = () => {
    // Firefox puts this to the student, so it waits until there is something to keep.
    if (!hasAsked) navigator.storage?.persist?.();
    hasAsked = true;
    note(drive, { edited: read(drive).edited ?? Date.now() });
  };
  await drive.app.restored;
  const refresh = () => show(read(drive));
  refresh();
  setInterval(refresh, MINUTE);
}

export function noteDownload(drive) {
  note(drive, { downloaded: Date.now(), edited: undefined });
}

// `edited` is the time of the first edit since the last download.
function note(drive, changes) {
  const times = { ...read(drive), ...changes };
  show(times);
  try {
    localStorage.setItem(keyOf(drive), JSON.stringify(times));
  } catch {} // The page shows it all the same.
}

function show({ downloaded, edited }) {
  if (!status.isConnected) document.querySelector("[data-jp-item-name='cardkit:download']")?.before(status);
  const last = downloaded ? `Downloaded ${ago(downloaded)}` : "Never downloaded";
  status.textContent = edited && downloaded ? `${last}, and changed since` : edited || downloaded ? last : "";
  const isOverdue = edited && Date.now() - edited > HOUR / 2;
  status.style.background = isOverdue ? "#ffd447" : "";
  status.style.color = isOverdue ? "#16181d" : "var(--jp-ui-font-color1)";
  status.title = "Your work is kept only in this browser, until you download it.";
}

function ago(time) {
  const span = Date.now() - time;
  const [unit, length] = span >= DAY ? ["day", DAY] : span >= HOUR ? ["hour", HOUR] : ["minute", MINUTE];
  return span < MINUTE ? "just now" : new Intl.RelativeTimeFormat("en").format(-Math.floor(span / length), unit);
}
