// Times a first visit to each tool on a slow phone, for bench.py, and prints the figures as JSON.
import { PHONE, TOOLS, answered, downloadsBeforeAnswer, launch } from "../tests/browser/support/browser.js";
import { serveSite } from "../tests/browser/support/site.js";

const NETWORK = { offline: false, latency: 150, downloadThroughput: 1.6e6 / 8, uploadThroughput: 750e3 / 8 };
const CPU_SLOWDOWN = 4;
const VISITS = 3;
const LOOP = "hp = 20\nrepeat\n  if d20 >= 11 then hp = hp - d8\nuntil hp <= 0\nrounds";
const LINKS = [
  ...TOOLS.map((tool) => ({ tool, query: "" })),
  { tool: "roll", query: `?q=${encodeURIComponent(LOOP)}`, needing: "a loop" },
];

async function firstVisit(browser, site, { tool, query, needing }) {
  const profile = await browser.newContext({ ...PHONE, serviceWorkers: "block" });
  const page = await profile.newPage();
  const session = await profile.newCDPSession(page);
  await session.send("Network.enable");
  await session.send("Network.emulateNetworkConditions", NETWORK);
  await session.send("Emulation.setCPUThrottlingRate", { rate: CPU_SLOWDOWN });
  site.sent.length = 0;
  await page.goto(`${site.url}#/v1/${tool}${query}`);
  const controls = await (await page.waitForFunction(() => document.querySelector(".rest") && performance.now())).jsonValue();
  await answered(page);
  const when = (name) => page.evaluate((entry) => performance.getEntriesByName(entry)[0].startTime, name);
  const bytes = (await downloadsBeforeAnswer(page, site)).reduce((sum, file) => sum + file.bytes, 0);
  const figures = { tool, needing, bytes, controls, paint: await when("first-contentful-paint"), answer: await when("answer") };
  await profile.close();
  return figures;
}

const [browser, site] = await Promise.all([launch(), serveSite()]);
try {
  const medians = [];
  for (const link of LINKS) {
    const visits = [];
    while (visits.length < VISITS) visits.push(await firstVisit(browser, site, link));
    medians.push(visits.sort((a, b) => a.answer - b.answer)[VISITS >> 1]);
  }
  console.log(JSON.stringify(medians));
} finally {
  await browser.close();
  site.stop();
}
