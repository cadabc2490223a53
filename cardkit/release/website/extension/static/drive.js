// The files that this browser keeps, and when the work in each last changed.
//
// A version of a file is `{ notebook }` or `{ bytes }`, with the `time` of its last edit. That
// is not the time of its last save: opening and running a notebook saves it too.

export const UNTOUCHED = 0; // The time of a file that is as the site published it.

export const joined = (lines) => (Array.isArray(lines) ? lines.join("") : String(lines ?? ""));

export function blobOf({ notebook, bytes }) {
  return new Blob([bytes ?? JSON.stringify(notebook, null, 1) + "\n"]);
}

// A notebook that does not parse stays as bytes.
export async function versionOf(path, blob) {
  const bytes = new Uint8Array(await blob.arrayBuffer());
  try {
    const notebook = /\.ipynb$/i.test(path) && JSON.parse(new TextDecoder().decode(bytes));
    if (notebook.cells.every((cell) => cell.cell_type)) return { notebook };
  } catch {}
  return { bytes };
}

// Outputs are no work, and nor is the empty cell that running the last one adds.
export function sameWork(one, other) {
  if (!one || !other) return false;
  if (one.notebook && other.notebook) return workIn(one.notebook) === workIn(other.notebook);
  const [left, right] = [one.bytes, other.bytes];
  return !!left && left.length === right?.length && left.every((byte, at) => byte === right[at]);
}

// Return how many characters of a version stand in no line of the site's own.
export function amountOfWork(version, published) {
  const linesOf = (one) =>
    (one?.notebook?.cells.map(({ source }) => joined(source)) ?? [new TextDecoder().decode(one?.bytes)])
      .flatMap((text) => text.split("\n"))
      .map((line) => line.trim());
  const given = new Set(linesOf(published));
  return linesOf(version).reduce((sum, line) => sum + (given.has(line) ? 0 : line.length), 0);
}

function workIn({ cells }) {
  const pictures = (cell) => Object.values(cell.attachments ?? {}).flatMap(Object.values);
  const parts = (cell) => [cell.cell_type, joined(cell.source).trimEnd(), pictures(cell).map(joined)];
  return JSON.stringify(cells.map(parts).filter(([, source]) => source));
}

// JupyterLite takes a path to be part of a URL.
const escaped = (path) => path.replaceAll("%", "%25");

export class Drive {
  onEdit = () => {}; // It is called whenever a change to the student's work has been saved.
  #published = new Map();
  #listings = new Map();

  constructor(app) {
    this.app = app;
    this.contents = app.serviceManager.contents;
    this.site = new URL(app.serviceManager.serverSettings.baseUrl, location.href);
  }

  // From now on, a save that changes no work leaves a notebook's time as it was.
  trackEdits() {
    const save = this.contents.save.bind(this.contents);
    this.contents.save = async (path, model) => {
      const notebook = model?.type === "notebook" && model.content?.cells && model.content;
      const before = notebook && (await this.read(path).catch(() => null));
      const saved = await save(path, model);
      if (sameWork(before, { notebook })) this.#noteTime(path, saved.last_modified, before.time);
      else if (model?.type !== "directory" && !/(^|\/)\./.test(path)) this.#tellOfEdit(path, notebook);
      return saved;
    };
  }

  async #tellOfEdit(path, notebook) {
    if (!(notebook && (await this.isPublished(path, { notebook })))) this.onEdit();
  }

  async *paths(folder = "") {
    const { content } = await this.contents.get(escaped(folder), { content: true });
    for (const { path, type } of content) yield* type === "directory" ? this.paths(path) : [path];
  }

  // Return the stored version, or null if there is none.
  async read(path) {
    if (!(await this.#about(path))) return null;
    const model = await this.contents.get(escaped(path), { content: true });
    const version = await this.#versionIn(path, model);
    const [saved, edited] = JSON.parse(localStorage.getItem(this.#key(path))) ?? [];
    const time = saved === model.last_modified ? edited : +new Date(model.last_modified);
    return { ...version, time: (await this.isPublished(path, version)) ? UNTOUCHED : time };
  }

  // The same, but with the edits that an open document has not been able to save.
  async readWithEdits(path) {
    const model = this.#contexts().find((context) => context.path === path)?.model;
    if (!model?.dirty) return this.read(path);
    const [stored, open] = [await this.read(path), await versionOf(path, new Blob([`${model}`]))];
    return sameWork(stored, open) ? stored : { ...open, time: Date.now() };
  }

  // An open document is changed in place, or its next autosave could put the old version back.
  async write(path, version) {
    const context = this.#contexts().find((one) => one.path === path);
    if (context && context.contentsModel.format !== "base64") {
      await context.revert();
      context.model.fromString(await blobOf(version).text());
      await context.save();
    } else {
      await this.#makeFolder(path.replace(/\/?[^/]*$/, ""));
      await this.contents.save(escaped(path), modelOf(path, version));
    }
    this.#noteTime(path, (await this.#about(path)).last_modified, version.time);
  }

  // Write a version under a free name with this ending, unless it is there. Return the name.
  async putBeside(path, version, ending) {
    for (let number = 1; ; number++) {
      const beside = path.replace(/(\.[^./]*)?$/, `${ending}${number > 1 ? `_${number}` : ""}$1`);
      const there = await this.read(beside);
      if (!there) await this.write(beside, version);
      if (!there || sameWork(there, version)) return beside.split("/").at(-1);
    }
  }

  // Return whether all of them could be saved.
  async saveOpenDocuments() {
    const unsaved = this.#contexts().filter((context) => context.model.dirty);
    const results = await Promise.allSettled(unsaved.map((context) => context.save()));
    return results.every(({ status }) => status === "fulfilled");
  }

  async isPublished(path, version) {
    return sameWork(version, await this.published(path));
  }

  // Return the site's own version of a file, or null if it has none or cannot be reached.
  async published(path) {
    if (!this.#published.has(path)) {
      const reply = await this.fetchAfresh(`files/${path}`);
      if (!reply) return null;
      this.#published.set(path, reply.ok ? await versionOf(path, await reply.blob()) : null);
    }
    return this.#published.get(path);
  }

  // Whether the browser has a copy of its own of one of the site's files.
  async isSaved(path) {
    return (await this.#about(path))?.last_modified !== (await this.#listed(path))?.last_modified;
  }

  // Whether the site has a file that this page, with a cached listing, cannot see.
  async isHidden(path) {
    return !!(await this.#listed(path)) && !(await this.#about(path));
  }

  // Ask the site itself for one of its own paths, which also renews the browser's cached copy.
  fetchAfresh(path) {
    const address = new URL(path.split("/").map(encodeURIComponent).join("/"), this.site);
    const options = { cache: "no-cache", signal: AbortSignal.timeout(10_000) };
    return fetch(address, options).catch(() => null);
  }

  async #listed(path) {
    const listing = `api/contents/${path.replace(/[^/]*$/, "all.json")}`;
    if (!this.#listings.has(listing)) {
      const reply = await this.fetchAfresh(listing);
      this.#listings.set(listing, reply?.ok ? (await reply.json()).content : []);
    }
    return this.#listings.get(listing).find((one) => one.path === path);
  }

  async #versionIn(path, { content, format }) {
    if (format === "json" && Array.isArray(content?.cells)) return { notebook: content };
    if (format === "base64") content = Uint8Array.from(atob(content), (c) => c.charCodeAt(0));
    return versionOf(path, new Blob([format === "json" ? JSON.stringify(content) : content]));
  }

  #about(path) {
    return this.contents.get(escaped(path), { content: false }).catch(() => null);
  }

  async #makeFolder(path) {
    if (!path || (await this.#about(path))) return;
    await this.#makeFolder(path.replace(/\/?[^/]*$/, ""));
    await this.contents.save(escaped(path), { type: "directory", format: "json" });
  }

  #contexts() {
    const contexts = [...this.app.shell.widgets("main")].map((widget) => widget.context);
    return [...new Set(contexts)].filter((context) => context?.isReady);
  }

  #key(path) {
    return `cardkit-edited:${this.site.pathname}${path}`;
  }

  // It holds only for that save. Any other change to the file counts as an edit.
  #noteTime(path, saved, edited) {
    try {
      localStorage.setItem(this.#key(path), JSON.stringify([saved, edited]));
    } catch {} // Without it, the time of the save is used.
  }
}

function modelOf(path, { notebook, bytes }) {
  const name = path.split("/").at(-1);
  if (notebook) return { name, type: "notebook", format: "json", content: notebook };
  return { name, ...fileModel(bytes) };
}

export function fileModel(bytes) {
  try {
    const content = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
    return { type: "file", format: "text", content };
  } catch {
    const content = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
    return { type: "file", format: "base64", content };
  }
}
