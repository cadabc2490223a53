// Download all of a student's work as one ZIP, and restore it. Neither needs a kernel.

import { element, tell } from "../../cardkit-page/static/dialog.js";
import { COURSE_FOLDERS, EXERCISES, isClutter, openArchive, PROGRESS_FILE } from "./archive.js";
import { offerCorrections } from "./corrections.js";
import { amountOfWork, blobOf, Drive, sameWork, UNTOUCHED } from "./drive.js";
import { noteDownload, watchOver } from "./keeping.js";
import { writeZip, ZipError } from "./zip.js";

// A work folder on a laptop needs these, but a browser's own are never replaced.
const SET_UP_FILES = [PROGRESS_FILE, EXERCISES];

export function start(app) {
  const drive = new Drive(app);
  drive.trackEdits();
  let last = Promise.resolve();
  // The `message`, if there is one, is shown until the action is over.
  const inTurn = (title, action, message) => {
    const notice = { message, type: "in-progress", options: { autoClose: false } };
    const shown = message && app.commands.execute("apputils:notify", notice);
    const dismiss = (id) => app.commands.execute("apputils:dismiss-notification", { id });
    last = last.then(action).catch((error) => tell(title, [`${error.message}`]));
    if (shown) last.then(() => shown).then(dismiss);
    return last;
  };
  const restoring = "Restoring your work. Keep this page open.";
  app.restored.then(() => offerCorrections(drive, inTurn));
  watchOver(drive);
  // What is restored may be from before a correction.
  const restoreAndCorrect = async (file) => {
    await restore(drive, file);
    await offerCorrections(drive, inTurn).catch(() => {}); // The site may be out of reach.
  };
  return {
    download: () => inTurn("Nothing was downloaded", () => download(drive)),
    restore: () =>
      choose((file) => inTurn("Nothing was restored", () => restoreAndCorrect(file), restoring)),
  };
}

async function download(drive) {
  await drive.saveOpenDocuments();
  const files = [];
  for await (const path of drive.paths()) {
    const version = isClutter(path) ? null : await drive.readWithEdits(path);
    if (version && (version.time !== UNTOUCHED || SET_UP_FILES.includes(path))) {
      files.push({ path, blob: blobOf(version), time: version.time || Date.now() });
    }
  }
  const work = files.map(({ path }) => path).filter((path) => !SET_UP_FILES.includes(path));
  if (!work.length) throw new Error("You have not changed any file in this browser yet.");
  const now = new Date();
  const folders = COURSE_FOLDERS.map((name) => ({ path: `${name}/`, blob: new Blob(), time: +now }));
  const clock = new Date(now - 60_000 * now.getTimezoneOffset()).toISOString().slice(0, 16);
  const name = `cardkit-work-${clock.replace("T", "-").replace(":", "")}.zip`;
  const href = URL.createObjectURL(await writeZip([...folders, ...files]));
  element("a", { href, download: name }).click();
  noteDownload(drive);
  tell("Your work is in your downloads", [
    `The file is ${name}. Keep it where you can reach it from another computer.`,
    ["It holds the files that you have changed or added:", work.sort()],
  ]).then(() => URL.revokeObjectURL(href));
}

async function restore(drive, file) {
  const { versions, outside } = await openArchive(file, drive).catch((error) => {
    throw error instanceof ZipError ? new Error(`${file.name} ${error.message}`) : error;
  });
  if (!(await drive.saveOpenDocuments())) {
    throw new Error("An open notebook could not be saved. Press “Download my work” to keep it.");
  }
  const outcomes = new Map();
  for (const [path, version] of versions) {
    const [outcome, note] = await restoreOne(drive, path, version).catch((error) => [
      "These could not be restored. Keep the file that you chose.",
      `(${error.message})`,
    ]);
    const line = `${path} ${note ?? ""}`.trim();
    if (outcome) outcomes.set(outcome, [...(outcomes.get(outcome) ?? []), line]);
  }
  const parts = outcomes.size ? [...outcomes] : ["This browser has all of that work already."];
  if (outside) parts.push(`Files outside the work folder were left out: ${outside}.`);
  tell(`What happened to ${file.name}`, parts);
}

// Return what happened. Where two versions differ, both are kept. The browser's keeps the file's
// name if it is the newer, unless it is a mere beginning beside the other.
async function restoreOne(drive, path, theirs) {
  if (/\.ipynb$/i.test(path) && !theirs.notebook) throw new Error("it is cut off or damaged");
  if (await drive.isPublished(path, theirs)) return [];
  const ours = await drive.readWithEdits(path);
  if (sameWork(ours, theirs) || (ours && SET_UP_FILES.includes(path))) return [];
  if (!ours || ours.time === UNTOUCHED) {
    await drive.write(path, theirs);
    return SET_UP_FILES.includes(path) ? [] : ["Restored. Run the cells from the top to go on."];
  }
  const [isNewer, published] = [theirs.time <= ours.time, await drive.published(path)];
  if (isNewer && 2 * amountOfWork(ours, published) >= amountOfWork(theirs, published)) {
    const name = await drive.putBeside(path, theirs, "_older");
    return ["Not replaced, because this browser has newer work.", `(the older one is in ${name})`];
  }
  const name = await drive.putBeside(path, ours, isNewer ? "_begun" : "_older");
  await drive.write(path, theirs);
  return isNewer
    ? ["Restored. This browser had a version with much less in it.", `(that one is in ${name})`]
    : ["Restored, in place of this browser's older work.", `(the older one is in ${name})`];
}

function choose(then) {
  const input = element("input", { type: "file", accept: ".zip,.ipynb" });
  input.onchange = () => input.files.length && then(input.files[0]);
  input.click();
}
