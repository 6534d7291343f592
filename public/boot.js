// Starts the app, or says in plain words why it can't. It avoids `?.` and `??`, so that a browser too
// old for the app can still run it and be told so.
{
  /** A module of one function that makes a SIMD value. */
  const SIMD_PROBE = [0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0, 10, 8, 1, 6, 0, 65, 0, 253, 15, 11];
  const NEEDS = "It needs Chrome or Edge 111, Firefox 121, Safari 16.4 or a later version, with WebAssembly turned on.";
  const PATIENCE_MILLISECONDS = 15000;
  const build = String(document.documentElement.dataset.build);
  const folder = new URL(`${build}/`, location.href);

  /**
   * @param {string} selector
   * @param {(element: HTMLElement) => void} change
   */
  const each = (selector, change) => document.querySelectorAll(selector).forEach((it) => change(/** @type {HTMLElement} */ (it)));
  const offerRetry = () => each("#retry", (button) => (button.hidden = false));

  /** @param {string} text */
  const explain = (text) => {
    each("#loading", (line) => Object.assign(line, { textContent: text, className: "error" }));
    each("#first-screen main", (main) => main.setAttribute("aria-busy", "false"));
  };

  /** A cached page may name a build that the host has since replaced. */
  const renewIfOutdated = async () => {
    const page = await fetch(location.pathname + location.search, { cache: "reload" });
    const isOutdated = page.ok && !(await page.text()).includes(build);
    if (isOutdated) location.reload();
    return isOutdated;
  };

  /**
   * @param {string} file
   * @param {AbortSignal} [signal]
   */
  const download = async (file, signal) => {
    const response = await fetch(new URL(file, folder), { signal });
    if (!response.ok) await renewIfOutdated();
    return response;
  };

  /** Fetches the link's slim engine beside the app, for `worker/engines.rs` to take over. */
  const startOnEngine = () => {
    // With a service worker, the whole engine is stored already.
    if (origin !== "null" && navigator.serviceWorker && navigator.serviceWorker.controller) return;
    const tool = (/^#\/v1\/([a-z-]+)/.exec(location.hash) || [])[1] || "roll";
    const stopper = new AbortController();
    const [script, wasm] = [`${tool}.js`, `${tool}_bg.wasm`].map((file) => download(file, stopper.signal));
    // A failure is reported when the app asks for the file.
    Promise.all([script, wasm]).catch(() => {});
    Object.assign(window, { oddsmithEngine: { tool, script, wasm, stopper } });
  };

  const start = async () => {
    const loading = Promise.all([download("app_bg.wasm"), import(new URL("app.js", folder).href)]);
    startOnEngine();
    const [wasm, app] = await loading;
    await app.default({ module_or_path: wasm });
    // The splitter's loader streams, which fails where a host gives `.wasm` files another type.
    WebAssembly.instantiateStreaming = async (response, imports) => WebAssembly.instantiate(await (await response).arrayBuffer(), imports);
  };

  /** @param {unknown} fault */
  const fail = async (fault) => {
    if (fault instanceof WebAssembly.CompileError) return explain(`This browser would not run Oddsmith. ${NEEDS}`);
    if (await renewIfOutdated().catch(() => false)) return;
    explain("Oddsmith could not be loaded. Check your connection and try again.");
    offerRetry();
  };

  if (location.hash) each("#first-screen .home", (home) => home.remove());
  if (location.hash.includes("embed=")) each("#first-screen header", (header) => header.remove());
  each("#retry", (button) => (button.onclick = () => location.reload()));

  const hasWasm = typeof WebAssembly === "object" && WebAssembly.validate(new Uint8Array(SIMD_PROBE));
  if (hasWasm && CSS.supports("selector(:has(a))") && CSS.supports("color", "color-mix(in srgb, red, blue)")) {
    start().catch(fail);
    setTimeout(offerRetry, PATIENCE_MILLISECONDS);
  } else {
    explain(`This browser is too old for Oddsmith. ${NEEDS}`);
  }
}
