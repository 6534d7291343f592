// Fits each Oddsmith widget's frame to its content. It heeds only those frames.
{
  const TALLEST = 5000;
  const script = /** @type {HTMLScriptElement} */ (document.currentScript);
  const { origin } = new URL(script.src);
  addEventListener("message", (message) => {
    const height = message.data?.oddsmithHeight;
    if (message.origin !== origin || !Number.isFinite(height)) return;
    for (const frame of document.querySelectorAll("iframe")) {
      if (frame.contentWindow === message.source && frame.classList.contains("oddsmith")) {
        frame.style.height = `${Math.min(height, TALLEST)}px`;
      }
    }
  });
}
