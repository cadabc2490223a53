// Keep copies of a file where, and under such names as, `cardkit init --update` keeps its own.

export const COPIES = "earlier";

// `top` is the work folder's path, with its last slash. Return the path of the copy.
export async function keepCopy(contents, top, path, { content, format }) {
  const read = (name, options) => contents.get(name, options).catch(() => null);
  const folder = top + COPIES;
  if (!(await read(folder, { content: false }))) {
    await contents.save(folder, { type: "directory", format: "json" });
  }
  const stem = path.split("/").at(-1).replaceAll(".", "-");
  for (let number = 1; ; number++) {
    const copy = `${folder}/${stem}-${number}.bak`;
    const there = await read(copy, { content: true, type: "file", format });
    if (!there) await contents.save(copy, { type: "file", format, content });
    if (!there || there.content === content) return copy;
  }
}
