// Updates, where a Jupyter server holds the files: on a student's computer, or on a hub.

import { keepCopy } from "./copies.js";
import { offer, tell } from "./dialog.js";

const contexts = (app) =>
  [...new Set([...app.shell.widgets("main")].map(({ context }) => context))].filter(Boolean);

// If an update has changed an open notebook, JupyterLab's next save asks which version to drop.
// Both are copied first, so that neither answer loses anything.
export async function keepBothVersions(app, context) {
  const { contents } = app.serviceManager;
  const { path, model, contentsModel: loaded } = context;
  const top = path.match(/^(.*\/)?(exercises|notebooks|solutions)\/[^/]+\.ipynb$/);
  if (!top || !loaded?.hash) return;
  if ((await contents.get(path, { content: false, hash: true })).hash === loaded.hash) return;
  const stored = await contents.get(path, { content: true, type: "file", format: "text" });
  if (!JSON.parse(stored.content).metadata.cardkit) return;
  const keep = (content) => keepCopy(contents, top[1] ?? "", path, { content, format: "text" });
  await keep(stored.content);
  const copy = await keep(JSON.stringify(model.toJSON(), null, 1));
  const message = `To keep what you have typed, choose Overwrite, and update again. It is also in ${copy}.`;
  app.commands.execute("apputils:notify", { message, type: "warning", options: { autoClose: 30000 } });
}

// hub.py answers at this address.
export async function offerHubUpdate(app) {
  const { baseUrl, token, init } = app.serviceManager.serverSettings;
  async function ask(method) {
    const headers = { Authorization: `token ${token}` };
    const xsrf = document.cookie.match(/\b_xsrf=([^;]*)/);
    const reply = await fetch(`${baseUrl}cardkit/update`, {
      ...init,
      method,
      headers: { ...(token && headers), ...(xsrf && { "X-XSRFToken": xsrf[1] }) },
    });
    const answer = await reply.json();
    if (!reply.ok) throw new Error(answer.message);
    return answer;
  }
  async function take() {
    await Promise.all(contexts(app).map((context) => context.model.dirty && context.save()));
    const { changed, lines } = await ask("POST");
    // One that has been typed in meanwhile stays as it is, and its next save keeps both versions.
    const stale = contexts(app).filter(({ path, model }) => changed.includes(path) && !model.dirty);
    await Promise.all(stale.map((context) => context.revert()));
    app.commands.execute("filebrowser:refresh");
    return lines;
  }
  const { offer: message } = await ask("GET");
  if (!message) return;
  offer(app, message, "Update", () =>
    take().then(
      (lines) => tell("The update", lines),
      (error) => tell("The update has stopped", [error.message]),
    ),
  );
}
