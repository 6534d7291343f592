// Times a first visit to each tool on a slow phone, for bench.py, and prints the figures as JSON.
import { PHONE, TOOLS, downloadsBeforeAnswer, launch, visit } from "../tests/browser/support/browser.js";
import { serveSite } from "../tests/browser/support/site.js";

const NETWORK = { offline: false, latency: 150, downloadThroughput: 1.6e6 / 8, uploadThroughput: 750e3 / 8 };
const CPU_SLOWDOWN = 4;
const VISITS = 3;

async function firstVisit(browser, site, tool) {
  const profile = await browser.newContext({ ...PHONE, serviceWorkers: "block" });
  const page = await profile.newPage();
  const session = await profile.newCDPSession(page);
  await session.send("Network.enable");
  await session.send("Network.emulateNetworkConditions", NETWORK);
  await session.send("Emulation.setCPUThrottlingRate", { rate: CPU_SLOWDOWN });
  site.sent.length = 0;
  await visit({ newPage: () => page }, `${site.url}#/v1/${tool}`);
  const when = (name) => page.evaluate((entry) => performance.getEntriesByName(entry)[0].startTime, name);
  const bytes = (await downloadsBeforeAnswer(page, site)).reduce((sum, file) => sum + file.bytes, 0);
  const figures = { tool, bytes, paint: await when("first-contentful-paint"), answer: await when("answer") };
  await profile.close();
  return figures;
}

const [browser, site] = await Promise.all([launch(), serveSite()]);
try {
  const medians = [];
  for (const tool of TOOLS) {
    const visits = [];
    while (visits.length < VISITS) visits.push(await firstVisit(browser, site, tool));
    medians.push(visits.sort((a, b) => a.answer - b.answer)[VISITS >> 1]);
  }
  console.log(JSON.stringify(medians));
} finally {
  await browser.close();
  site.stop();
}
