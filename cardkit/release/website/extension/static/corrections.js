// Offer the site's corrections for the files that this browser has saved, which hide the site's.
// The merge is Python's, in release/merge.py.

import { COPIES, keepCopy } from "../../cardkit-page/static/copies.js";
import { offer, tell } from "../../cardkit-page/static/dialog.js";
import { EXERCISES } from "./archive.js";
import { blobOf, fileModel, sameWork, UNTOUCHED } from "./drive.js";

const FORMAT = 1;
class Unusable extends Error {}
const stampOf = (version) => version?.notebook?.metadata?.cardkit;

export async function offerCorrections(drive, inTurn) {
  const { files, kit } = await (await drive.fetchAfresh("cardkit-files.json")).json();
  const memory = new Memory(drive);
  if (await renewCache(drive, files, kit, memory)) {
    const reload = async () => (await drive.saveOpenDocuments()) && location.reload();
    return offer(drive.app, "The course has changed. Reload to see what is new.", "Reload", reload);
  }
  const { length } = await waiting(drive, files, memory);
  if (!length) return;
  const message = `An update is waiting, with corrections to ${length} file${length > 1 ? "s" : ""}.`;
  const title = "The update has stopped";
  const busy = "Updating. Python has to start first, which can take minutes. You can go on working.";
  offer(drive.app, message, "Update", () => inTurn(title, () => take(drive, files, memory), busy));
}

// The digest that each file had on the site when it was last `fetched`, and last `settled`.
class Memory {
  constructor(drive) {
    this.key = `cardkit-files:${drive.site.pathname}`;
    const stored = JSON.parse(localStorage.getItem(this.key));
    Object.assign(this, { fetched: {}, settled: {} }, stored?.format === FORMAT && stored);
  }

  save() {
    const { fetched, settled } = this;
    localStorage.setItem(this.key, JSON.stringify({ format: FORMAT, fetched, settled }));
  }
}

// A browser may use its cached files for days. Return whether this page began with old ones.
async function renewCache(drive, files, kit, memory) {
  const changed = Object.keys(memory.fetched).filter((path) => memory.fetched[path] !== files[path]);
  const paths = ["jupyter-lite.json", ...changed.map((path) => `files/${path}`)];
  await Promise.all(paths.map(async (path) => (await drive.fetchAfresh(path))?.blob()));
  memory.fetched = files;
  memory.save();
  const settings = document.getElementById("jupyter-config-data").textContent;
  let isOld = !kit.every((wheel) => settings.includes(wheel));
  for (const path of Object.keys(files)) isOld = (await drive.isHidden(path)) || isOld;
  return isOld;
}

async function waiting(drive, files, memory) {
  const paths = [];
  for (const [path, digest] of Object.entries(files)) {
    if (!(await drive.isSaved(path))) memory.settled[path] = digest;
    else if (await isBehind(drive, path, memory.settled[path] === digest)) paths.push(path);
    else memory.settled[path] = digest;
  }
  memory.save();
  return paths;
}

// A notebook's stamp says which version it began from. For any other file, only the memory does.
async function isBehind(drive, path, isSettled) {
  const [ours, theirs] = [await drive.readWithEdits(path), await drive.published(path)];
  if (!ours || !theirs) return false;
  const [had, stamp] = [stampOf(ours), stampOf(theirs)];
  if (had && stamp) return had.version !== stamp.version && !(stamp.made && had.made > stamp.made);
  return !sameWork(ours, theirs) && (!isSettled || !!ours.notebook || path === EXERCISES);
}

async function take(drive, files, memory) {
  const { app } = drive;
  const [changed, failed] = [[], []];
  let kernel;
  try {
    if (!(await drive.saveOpenDocuments())) throw new Error("An open notebook could not be saved.");
    kernel = await app.serviceManager.kernels.startNew({ name: "python" });
    await kernel.requestExecute({ code: "import cardkit.release.merge" }).done;
    for (const path of await waiting(drive, files, memory)) {
      try {
        const words = await correct(drive, kernel, path, memory.settled[path]);
        if (words) changed.push(`${path}: ${words}`);
        memory.settled[path] = files[path];
      } catch (error) {
        if (error instanceof Unusable) memory.settled[path] = files[path]; // Said once.
        failed.push(`${path} (${error.message})`);
      }
    }
    memory.save();
  } finally {
    kernel?.shutdown();
  }
  const parts = changed.length
    ? [["Corrected:", changed], `Copies from before the update are in ${COPIES}/.`]
    : ["No file of yours was changed."];
  tell("The update", failed.length ? [...parts, ["Left as it is:", failed]] : parts);
}

// Return what was done. `given` is the digest of the site's earlier version.
async function correct(drive, kernel, path, given) {
  const [ours, theirs] = [await drive.readWithEdits(path), await drive.published(path)];
  const bytes = new Uint8Array(await blobOf(ours).arrayBuffer());
  let [version, words] = [theirs, `replaced, and yours is kept in ${COPIES}/`];
  if (theirs.notebook) {
    const [mine, published] = [await blobOf(ours).text(), await blobOf(theirs).text()];
    const merged = await inPython(kernel, { name: path, mine, new: published });
    if (merged.fault) throw new Unusable(`it ${merged.fault}`);
    [version, words] = [{ notebook: merged.notebook }, merged.words];
  } else if (given && (await sha256(bytes)).startsWith(given)) {
    words = "replaced";
  } else if (path !== EXERCISES) {
    return `yours stays, and the course's is ${await drive.putBeside(path, theirs, "_new")}`;
  }
  if (words) await keepCopy(drive.contents, "", path, fileModel(bytes));
  if (!sameWork(ours, await drive.readWithEdits(path))) {
    throw new Error("it was changed just now. Reload the page, and update again");
  }
  await drive.write(path, { ...version, time: ours.time === UNTOUCHED ? Date.now() : ours.time });
  return words;
}

async function sha256(bytes) {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

async function inPython(kernel, request) {
  // JSON's way to write a string is Python's too.
  const code = `cardkit.release.merge.print_merged(${JSON.stringify(JSON.stringify(request))})`;
  const future = kernel.requestExecute({ code, store_history: false });
  let printed = "";
  future.onIOPub = ({ content }) => void (printed += content.name === "stdout" ? content.text : "");
  const { content } = await future.done;
  if (content.status !== "ok") throw new Error(`${content.ename}: ${content.evalue}`);
  return JSON.parse(printed);
}
