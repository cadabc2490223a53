// What the kit adds to JupyterLab, Notebook 7 and the web edition, where a kernel cannot do it.
// It imports no library, so it needs no bundler.
(() => {
  const HERE = document.currentScript.src;
  const WIDGET = "application/vnd.jupyter.widget-view+json";
  const STYLE = `
    [data-jp-theme-light="false"] .jp-RenderedImage img.jp-needs-light-background {
      filter: invert(.93) hue-rotate(180deg);
    }
    /* An error's sentences would be broken inside a word. */
    .jp-OutputArea .jp-RenderedText[data-mime-type$="stderr"] pre {
      word-break: normal; overflow-wrap: anywhere;
    }
    /* A folded output would show its first line, which may be what a lesson is asking for. */
    .jp-OutputPlaceholder .jp-Placeholder-contentContainer > span { display: none; }
    .jp-OutputPlaceholder .jp-Placeholder-contentContainer::before {
      content: "The result is folded away. Run the cell to see it.";
    }`;

  // A stored widget is an error once its kernel is gone, so only its still picture is saved.
  // A verdict's buttons need none.
  function saveStills(contents) {
    const save = contents.save.bind(contents);
    contents.save = (path, model) => {
      if (model?.type !== "notebook" || !model.content?.cells) return save(path, model);
      const content = structuredClone(model.content);
      for (const cell of content.cells.filter((cell) => cell.outputs)) {
        cell.outputs = cell.outputs.filter(({ metadata }) => !metadata?.cardkit?.unsaved);
      }
      for (const { data } of content.cells.flatMap((cell) => cell.outputs ?? [])) {
        if (data && ("text/html" in data || "image/png" in data)) delete data[WIDGET];
      }
      return save(path, { ...model, content });
    };
  }

  // A cell that is scrolled out of sight may be outside the document, so each one is asked.
  const inside = (cells, selector) =>
    cells.flatMap((cell) => [...(cell.outputArea?.node.querySelectorAll(selector) ?? [])]);

  // Jupyter leaves the box of an input() that was interrupted, and what is typed there goes nowhere.
  function closeQuestions(cells, session) {
    for (const box of inside(cells, ".jp-Stdin-input:enabled")) {
      Object.assign(box, { disabled: true, value: "", placeholder: "Stopped. Run the cell again." });
      session.session?.kernel?.removeInputGuard();
    }
  }

  // Jupyter marks widgets like this after a restart, but not after a shutdown.
  function markWidgets(cells) {
    for (const widget of inside(cells, ".ck-widget, .ck-widget .jupyter-widgets")) {
      widget.classList.add("jupyter-widgets-disconnected");
    }
  }

  // A verdict gets its buttons only from a page that will leave them out when it saves.
  function introduce(kernel) {
    const execute = kernel?.requestExecute.bind(kernel);
    if (!execute) return;
    kernel.requestExecute = (content, disposeOnDone, metadata) =>
      execute(content, disposeOnDone, { ...metadata, cardkitPage: true });
  }

  function watchKernels(app) {
    const watched = new WeakSet();
    const watch = () => {
      const panel = app.shell.currentWidget;
      if (!panel?.sessionContext || !panel.content?.widgets || watched.has(panel)) return;
      watched.add(panel);
      const { sessionContext: session, content: notebook } = panel;
      introduce(session.session?.kernel);
      session.kernelChanged.connect((_, { oldValue, newValue }) => {
        introduce(newValue);
        if (!oldValue || panel.isDisposed) return;
        markWidgets(notebook.widgets);
        closeQuestions(notebook.widgets, session);
      });
      session.statusChanged.connect((_, status) => {
        if (status.endsWith("restarting")) closeQuestions(notebook.widgets, session);
      });
      session.iopubMessage.connect((_, { content, parent_header: request }) => {
        const isAsker = (cell) => cell.outputArea?.future?.msg.header.msg_id === request.msg_id;
        if (content.execution_state === "idle" && request.msg_type === "execute_request") {
          closeQuestions(notebook.widgets.filter(isAsker), session);
        } else if (content.transient?.display_id?.startsWith("cardkit-")) {
          // The note about a flood would be hidden, as all outputs after the fiftieth are.
          for (const cell of notebook.widgets.filter(isAsker)) {
            cell.outputArea.maxNumberOutputs = Infinity;
          }
        }
      });
    };
    app.shell.currentChanged?.connect(watch);
    watch();
  }

  // A widget does its long work in slices, between which the kernel is idle and ignores Interrupt.
  function stopOnInterrupt(app) {
    app.commands.commandExecuted.connect((_, { id }) => {
      const panel = app.shell.currentWidget;
      if (id !== "notebook:interrupt-kernel" || !panel?.content?.widgets) return;
      for (const stop of inside(panel.content.widgets, ".ck-stop")) stop.click();
    });
  }

  // The web edition has no server, and looks after its own saves and updates.
  function attendToUpdates(app) {
    const page = JSON.parse(document.getElementById("jupyter-config-data").textContent);
    if (page.cardkitWelcome) return;
    const served = import(new URL("served.js", HERE));
    const guarded = new WeakSet();
    const guard = () => {
      const context = app.shell.currentWidget?.context;
      if (!context || guarded.has(context)) return;
      guarded.add(context);
      const save = context.save.bind(context);
      const keep = async () => (await served).keepBothVersions(app, context);
      context.save = () => keep().catch(console.warn).then(() => save());
    };
    app.shell.currentChanged?.connect(guard);
    guard();
    if (page.cardkitHub) app.restored.then(async () => (await served).offerHubUpdate(app));
  }

  const plugin = {
    id: "cardkit:page",
    autoStart: true,
    activate(app) {
      document.head.append(Object.assign(document.createElement("style"), { textContent: STYLE }));
      saveStills(app.serviceManager.contents);
      watchKernels(app);
      stopOnInterrupt(app);
      attendToUpdates(app);
    },
  };

  // The shape in which JupyterLab expects a prebuilt extension.
  (window._JUPYTERLAB ??= {})["cardkit-page"] = {
    init() {},
    get: async () => () => ({ __esModule: true, default: plugin }),
  };
})();
