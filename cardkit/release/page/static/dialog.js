// Tell the student something.

// Show a message until it is closed. A part is a sentence, or a sentence and a list.
export function tell(title, parts) {
  const style = `max-width: min(38em, 90vw); padding: 8px 24px 20px; overflow-wrap: anywhere;
    border: 1px solid var(--jp-border-color1); border-radius: 4px; line-height: 1.45;
    background: var(--jp-layout-color1); color: var(--jp-ui-font-color0);
    font-family: var(--jp-ui-font-family); font-size: var(--jp-ui-font-size2)`;
  const blocks = parts.flatMap((part) => {
    const [sentence, lines] = Array.isArray(part) ? part : [part];
    const list = lines && element("ul", {}, ...lines.map((line) => element("li", {}, line)));
    return [element("p", {}, sentence), list ?? ""];
  });
  const className = "jp-Dialog-button jp-mod-accept jp-mod-styled";
  const close = element("button", { className, autofocus: true }, "OK");
  const dialog = element("dialog", { style, ariaLabel: title }, element("h2", {}, title), ...blocks, close);
  close.onclick = () => dialog.close();
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((closed) => (dialog.onclose = () => closed(dialog.remove())));
}

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Show a notice with one button, until it is closed. It takes the place of any earlier offer.
let offered;
export function offer(app, message, label, execute) {
  offered?.dispose();
  offered = app.commands.addCommand("cardkit:accept", { label, execute });
  const actions = [{ label, displayType: "accent", commandId: "cardkit:accept" }];
  const options = { autoClose: false, actions };
  app.commands.execute("apputils:notify", { message, type: "info", options });
}
