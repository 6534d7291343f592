// Starts the app, or says in plain words why it can't.

/** A module of one function that makes a SIMD value. */
const SIMD_PROBE = [0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0, 10, 8, 1, 6, 0, 65, 0, 253, 15, 11];

/** @param {string} text */
function explain(text) {
  const loading = document.getElementById("loading");
  if (!loading) return;
  loading.textContent = text;
  loading.className = "error";
  document.querySelector("main")?.setAttribute("aria-busy", "false");
}

/** Fetches the link's slim engine beside the app, unless the whole one is stored already. */
function preloadEngine() {
  const tool = /^#\/v1\/([a-z-]+)/.exec(location.hash)?.[1] ?? "roll";
  if (origin !== "null" && navigator.serviceWorker?.controller) return;
  for (const file of [`${tool}_bg.wasm`, `${tool}.js`]) {
    const preload = { rel: "preload", as: "fetch", crossOrigin: "", href: new URL(file, import.meta.url) };
    document.head.append(Object.assign(document.createElement("link"), preload));
  }
}

async function start() {
  preloadEngine();
  /** @type {{default: () => Promise<unknown>}} */
  const app = await import(new URL("app.js", import.meta.url).href);
  await app.default();
}

if (location.hash) document.querySelector("#first-screen .home")?.remove();
if (location.hash.includes("embed=")) document.querySelector("#first-screen header")?.remove();

if (typeof WebAssembly === "object" && WebAssembly.validate(new Uint8Array(SIMD_PROBE))) {
  start().catch(() => explain("Oddsmith could not be loaded. Check your connection and reload the page."));
} else {
  explain(
    "Oddsmith needs WebAssembly with SIMD, which this browser lacks or has turned off. " +
      "Chrome 91, Firefox 89, Safari 16.4 and their later versions have it.",
  );
}
