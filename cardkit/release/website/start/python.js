// The kernel takes this module for Pyodide's own. It starts the real one, with less to wait for.
const KEPT = { cache: "cardkit-bytecode", name: "bytecode" };
const SECONDS_BETWEEN_SAVES = 2;

// A private window or a plain http address has no cache. Python then merely starts more slowly.
async function openCache() {
  return self.caches?.open(KEPT.cache).catch(() => undefined);
}

async function bytesOf(response) {
  return new Uint8Array((await response?.arrayBuffer()) ?? 0);
}

// A timer runs only between cells, so this never holds one up.
function keepBytecode(pyodide, cache, address) {
  const bytecode = pyodide.pyimport("sitecustomize").BYTECODE;
  setInterval(() => {
    const bytes = bytecode.to_store();
    if (bytes) cache.put(address, new Response(bytes.toJs())).catch(() => {});
    bytes?.destroy();
  }, SECONDS_BETWEEN_SAVES * 1000);
}

// `packages` only tells the kernel what not to install, one by one. `wheels` has the real list.
export async function loadPyodide({ packages, wheels, siteURL, ...options }) {
  const address = new URL(KEPT.name, siteURL);
  const [real, cache, start] = await Promise.all([
    import(new URL("pyodide.mjs", options.indexURL)),
    openCache(),
    fetch(new URL("sitecustomize.txt", import.meta.url)).then(bytesOf),
  ]);
  const pyodide = await real.loadPyodide({
    ...options,
    packages: wheels.map((name) => (name.endsWith(".whl") ? new URL(name, siteURL).href : name)),
    async fsInit(files, { sitePackages }) {
      const kept = await cache?.match(address).then(bytesOf).catch(() => undefined);
      files.writeFile(`${sitePackages}/sitecustomize.py`, start);
      files.writeFile(`${sitePackages}/${KEPT.name}`, kept ?? new Uint8Array());
    },
  });
  // Each look into the student's folder is a request to the page, so libraries come before it.
  pyodide.runPython("import sys; sys.path.sort(key=lambda folder: not folder); del sys");
  if (cache) keepBytecode(pyodide, cache, address);
  return pyodide;
}
