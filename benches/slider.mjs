// Times a slider's step on a slow phone, from its input event to the painted answer, for bench.py. It prints
// the median milliseconds of the page, of a widget, and of a bare page that only redraws one canvas.
import { PHONE, launch } from "../tests/browser/support/browser.js";
import { serveBlog, serveSite } from "../tests/browser/support/site.js";

const CPU_SLOWDOWN = 4;
const VISITS = 5;
const LINK = `#/v1/roll?q=${encodeURIComponent("N = 5 in 1..20\n(N)d6")}`;
const VALUES = [6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4];
/** Long enough for the page to fetch the whole engine, as it does after its first answer. */
const SETTLING_MILLISECONDS = 4000;

const BARE_PAGE = `<canvas width="984" height="720" style="width:328px"></canvas><input type="range" min="1" max="20">
  <script>
    const [canvas, slider] = document.querySelectorAll("canvas, input");
    slider.oninput = () => {
      const [pen, bars] = [canvas.getContext("2d"), 5 * slider.value + 1];
      pen.clearRect(0, 0, 984, 720);
      for (let bar = 0; bar < bars; bar++) pen.fillRect((984 * bar) / bars, 720, 900 / bars, -700 * Math.sin((3 * bar) / bars));
    };
    slider.oninput();
    performance.mark("answer");
  </script>`;

/** Runs in the page. A frame has been painted by the time a message from its animation callback arrives. */
async function timeStep(value) {
  const slider = document.querySelector("input[type=range]");
  // Every drawing starts by clearing its canvas. A performance mark would be heard of only a frame later.
  const [pen, { clearRect }] = [document.querySelector("canvas").getContext("2d"), CanvasRenderingContext2D.prototype];
  const drawn = new Promise((resolve) => (pen.clearRect = (...area) => resolve(clearRect.apply(pen, area))));
  const start = performance.now();
  slider.value = value;
  slider.dispatchEvent(new Event("input", { bubbles: true }));
  await drawn;
  const { port1, port2 } = new MessageChannel();
  requestAnimationFrame(() => port2.postMessage("painted"));
  await new Promise((resolve) => (port1.onmessage = resolve));
  return performance.now() - start;
}

async function timeSteps(browser, address) {
  const profile = await browser.newContext({ ...PHONE, deviceScaleFactor: 3, serviceWorkers: "block" });
  const page = await profile.newPage();
  await page.goto(address);
  await page.waitForFunction(() => performance.getEntriesByName("answer").length);
  await page.waitForTimeout(SETTLING_MILLISECONDS);
  await (await profile.newCDPSession(page)).send("Emulation.setCPUThrottlingRate", { rate: CPU_SLOWDOWN });
  const times = [];
  for (const value of VALUES) {
    times.push(await page.evaluate(timeStep, value));
    // Steps are apart, but not by whole frames.
    await page.waitForTimeout(100 + value);
  }
  await profile.close();
  return times;
}

const [browser, site, bare] = await Promise.all([launch(), serveSite(), serveBlog(BARE_PAGE)]);
try {
  const addresses = { bare: bare.url, page: site.url + LINK, widget: `${site.url}${LINK}&embed=true&controls=var.N` };
  const times = { bare: [], page: [], widget: [] };
  // They take turns, so that a slow spell of the machine falls on all three.
  for (let visit = 0; visit < VISITS; visit++) {
    for (const [name, address] of Object.entries(addresses)) times[name].push(...(await timeSteps(browser, address)));
  }
  const median = ([name, all]) => [name, all.sort((a, b) => a - b)[all.length >> 1]];
  console.log(JSON.stringify(Object.fromEntries(Object.entries(times).map(median))));
} finally {
  await browser.close();
  site.stop();
  bare.stop();
}
