// A JupyterLab extension for the web edition. It imports no library, so it needs no bundler.
(() => {
  const HERE = document.currentScript.src;

  function warn(app, message) {
    const options = { autoClose: 20000 };
    app.commands.execute("apputils:notify", { message, type: "warning", options });
  }

  // An open notebook would otherwise hide an upload of the same name, and then be saved over it.
  function showUploads(app) {
    const { contents } = app.serviceManager;
    const save = contents.save.bind(contents);
    contents.save = async (path, model) => {
      const saved = await save(path, model);
      if (model?.format === "base64" && !(model.chunk > 0)) {
        for (const { context } of app.shell.widgets("main")) {
          if (context?.path === path) await context.revert();
        }
      }
      return saved;
    };
  }

  // A file has an output's text as a list of lines. A server joins those, and JupyterLite does not,
  // so that the page would show commas between them.
  function joinLinesOfOutputs(app) {
    const { contents } = app.serviceManager;
    const get = contents.get.bind(contents);
    contents.get = async (...given) => {
      const model = await get(...given);
      for (const output of model.content?.cells?.flatMap?.((cell) => cell.outputs ?? []) ?? []) {
        if (Array.isArray(output.text)) output.text = output.text.join("");
        for (const [type, lines] of Object.entries(output.data ?? {})) {
          if (Array.isArray(lines) && !type.endsWith("json")) output.data[type] = lines.join("");
        }
      }
      return model;
    };
  }

  // Saves take turns, or Ctrl+S and an autosave each take the other for a stranger. What another
  // tab has stored is copied first, because a typed space would answer "Overwrite" to the question.
  function saveWithCare(app) {
    const { contents } = app.serviceManager;
    const done = new WeakSet();
    app.shell.currentChanged.connect(() => {
      const context = app.shell.currentWidget?.context;
      if (!context || done.has(context)) return;
      done.add(context);
      const plainSave = context.save.bind(context);
      let [last, copied] = [Promise.resolve(), null];
      async function save() {
        const stored = await contents.get(context.path, { content: false }).catch(() => null);
        const time = stored?.last_modified;
        if (time !== copied && new Date(time) - new Date(context.contentsModel?.last_modified) > 0) {
          copied = time;
          const copy = await contents.copy(context.path, context.path.replace(/\/?[^/]*$/, ""));
          warn(app, `Another tab has changed this file. That version is kept as ${copy.name}.`);
        }
        return plainSave();
      }
      context.save = () => (last = last.then(save, save));
    });
  }

  // Python in a browser cannot be interrupted, and the lessons tell students to do just that.
  function restartInsteadOfInterrupting(app) {
    app.commands.commandExecuted.connect(async (_, { id }) => {
      const session = app.shell.currentWidget?.sessionContext;
      if (id !== "notebook:interrupt-kernel" || session?.kernelDisplayStatus !== "busy") return;
      await session.restartKernel();
      warn(
        app,
        "To stop it, Python was started again. Your code is safe. Run the cells from the top.",
      );
    });
  }

  // build.py puts these commands into the top bar and the File menu.
  function offerTransfers(app) {
    const actions = import(new URL("transfer.js", HERE)).then((module) => module.start(app));
    app.commands.addCommand("cardkit:download", {
      label: "Download my work",
      caption: "Download my work: all of it, as one ZIP file",
      execute: async () => (await actions).download(),
    });
    app.commands.addCommand("cardkit:restore", {
      label: "Restore my work",
      caption: "Restore my work from a file that you downloaded",
      execute: async () => (await actions).restore(),
    });
  }

  async function openTheWelcome(app) {
    await app.restored;
    const page = JSON.parse(document.getElementById("jupyter-config-data").textContent);
    const asked = new URLSearchParams(location.search).has("path");
    if (!asked && ![...app.shell.widgets("main")].some((widget) => widget.context)) {
      await app.commands.execute("docmanager:open", { path: page.cardkitWelcome });
    }
    if (!navigator.serviceWorker) {
      warn(
        app,
        "input() and handing in will not work here. Use an https address, and no private window.",
      );
    }
  }

  const plugin = {
    id: "cardkit:web-edition",
    autoStart: true,
    activate(app) {
      joinLinesOfOutputs(app);
      showUploads(app);
      saveWithCare(app);
      restartInsteadOfInterrupting(app);
      offerTransfers(app);
      openTheWelcome(app);
    },
  };

  // The shape in which JupyterLab expects a prebuilt extension.
  (window._JUPYTERLAB ??= {}).cardkit = {
    init() {},
    get: async () => () => ({ __esModule: true, default: plugin }),
  };
})();
