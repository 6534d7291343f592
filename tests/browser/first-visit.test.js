// What a first answer waits for, and what comes after it: the controls and the engine's second part.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import {
  DESKTOP, PHONE, TOOLS, answered, button, commandLine, downloadsBeforeAnswer, field, headline, useApp, visit,
} from "./support/browser.js";
import { ROOT, serveSite } from "./support/site.js";
import { fitted, frameOf, frames, openPost, rollLink } from "./support/thumb.js";

const app = useApp();
const MOST_BYTES = 700_000;
const FIRST_QUESTIONS = JSON.parse(readFileSync(join(ROOT, ".ci/first-questions.json"), "utf8"));
// Two sixes in a row take 6 + 36 rolls on average. No first question has a loop.
const LOOP = "run = 0\nrepeat\n  run = if d6 = 6 then run + 1 else 0\nuntil run >= 2\nrounds";

/** A site that fails to send the files that end in any of these ways. */
async function siteWithout(t, ...endings) {
  const site = await serveSite();
  t.after(site.stop);
  site.trouble = (name) => endings.some((ending) => name.endsWith(ending)) && "fail";
  return site;
}

/** Holds a file back until the function that this gives is called. */
async function holdBack(profile, file) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await profile.route(`**/${file}`, (route) => released.then(() => route.continue()));
  return release;
}

const mean = (page) => page.locator(".averages dd").first().textContent();

for (const tool of TOOLS) {
  test(`the first answer of ${tool} takes at most 700 kB of gzip`, async (t) => {
    const site = await siteWithout(t);
    const page = await visit(await app.profile(t), tool === "roll" ? site.url : `${site.url}#/v1/${tool}`);
    const sent = await downloadsBeforeAnswer(page, site);
    assert.equal(sent.filter(({ name }) => name.endsWith(".wasm")).length, 2);
    const bytes = sent.reduce((sum, file) => sum + file.bytes, 0);
    t.diagnostic(`${bytes} bytes`);
    assert.ok(bytes <= MOST_BYTES, JSON.stringify(sent));
  });

  test(`the first part of its engine answers the first questions of ${tool}`, async (t) => {
    const [site, profile] = [await siteWithout(t, "_rest.wasm", "worker_bg.wasm"), await app.profile(t)];
    for (const keys of FIRST_QUESTIONS[tool]) {
      const query = Object.entries(keys).map(([key, value]) => `${key}=${encodeURIComponent(value)}`);
      const page = await visit(profile, `${site.url}#/v1/${tool}?${query.join("&")}`);
      assert.deepEqual(await page.locator(".error").allTextContents(), [], query.join("&"));
      assert.match(await headline(page), /\d/);
      await page.close();
    }
  });
}

test("the first part of its engine answers everyday rolls that are not among the first questions", async (t) => {
  const site = await siteWithout(t, "_rest.wasm", "worker_bg.wasm");
  const page = await visit(await app.profile(t), site.url);
  // The lower of two d20 is the sum of k² / 400 for k up to 20, and an exploding d6 is 3.5 × 6/5.
  const means = {
    d12: 6.5, "d20-1": 9.5, "20d6": 70, "2d6+2d8+5": 21, "2d20kl1": 7.175, "d20 with advantage": 13.825, "d6!+2": 6.2,
    "10d10>=7": 4, "3d6*5": 52.5, "min(d20,d20)": 7.175, "Bonus = 4 in 0..9\nd8+Bonus": 8.5,
  };
  for (const [roll, expected] of Object.entries(means)) {
    assert.ok(!FIRST_QUESTIONS.roll.some(({ q }) => q === roll), roll);
    await page.goto(site.url + rollLink(roll));
    await answered(page);
    assert.deepEqual(await page.locator(".error").allTextContents(), [], roll);
    assert.ok(Math.abs((await mean(page)) - expected) < 0.0051, roll);
  }
});

test("the first part of its engine stocks a dungeon from any seed", async (t) => {
  const site = await siteWithout(t, "_rest.wasm", "worker_bg.wasm");
  const page = await visit(await app.profile(t), `${site.url}#/v1/dungeon`);
  for (let seed = 0; seed < 20; seed++) {
    await page.goto(`${site.url}#/v1/dungeon?seed=cave${seed}`);
    await answered(page);
    assert.deepEqual(await page.locator(".error").allTextContents(), []);
  }
});

for (const missing of ["worker_bg.wasm", "_rest.wasm"]) {
  test(`a link that the first part can't answer is answered without ${missing}`, async (t) => {
    const site = await siteWithout(t, missing);
    const page = await visit(await app.profile(t), site.url + rollLink(LOOP));
    assert.equal(Number(await mean(page)), 42);
  });
}

test("with neither the second part nor the whole engine, such a link says so, and can be tried again", async (t) => {
  const site = await siteWithout(t, "_rest.wasm", "worker_bg.wasm");
  const page = await visit(await app.profile(t), site.url + rollLink(LOOP));
  await page.locator(".error").getByText("could not be downloaded").waitFor();
  site.trouble = () => undefined;
  await button(page, "Try again").click();
  await answered(page);
  assert.equal(Number(await mean(page)), 42);
});

test("a simulation that needs the second part waits for it, and keeps its seeded counts", async (t) => {
  const [site, profile] = [await siteWithout(t, "worker_bg.wasm"), await app.profile(t)];
  const release = await holdBack(profile, "dungeon_rest.wasm");
  const page = await visit(profile, `${site.url}#/v1/dungeon?seed=apple`);
  await page.goto(`${site.url}#/v1/dungeon?seed=apple&view=rooms&trials=3000`);
  await button(page, "Stop").waitFor();
  release();
  await answered(page);
  const printed = commandLine("dungeon", "--view", "rooms", "--seed", "apple", "--trials", "3000").replace(/\s+/g, " ");
  assert.ok(printed.includes(await page.locator(".verdict").textContent()), printed);
});

for (const [name, screen] of Object.entries({ phone: PHONE, desktop: { ...DESKTOP, isMobile: false, hasTouch: false } })) {
  test(`the controls come without moving the answer or taking the focus, on a ${name}`, async (t) => {
    const profile = await app.profile(t, screen);
    const release = await holdBack(profile, "split_later.wasm");
    const page = await profile.newPage();
    await page.goto(app.site.url + rollLink("d6"));
    await page.getByText("Fetching the controls").waitFor();
    await field(page, "Your roll").fill("");
    await page.keyboard.type("2d6");
    await page.locator(".headline", { hasText: "2d6" }).waitFor();
    await frames(page);
    const places = () => Promise.all([".headline", "canvas", ".dock"].map((it) => page.locator(it).boundingBox()));
    const before = await places();
    assert.ok(await button(page, "Share").isDisabled());

    release();
    await answered(page);
    await frames(page);
    assert.deepEqual(await places(), before);
    await page.keyboard.type("+1");
    assert.match(await headline(page), /2d6\+1/);
    assert.equal(Number(await mean(page)), 8);
  });
}

test("controls that could not be downloaded leave the answer, and can be fetched again", async (t) => {
  const site = await siteWithout(t, "split_later.wasm");
  const page = await visit(await app.profile(t), site.url + rollLink("2d6", "&target=7"));
  assert.match(await headline(page), /58\.3%/);
  site.trouble = () => undefined;
  await button(page, "Fetch the controls").click();
  await button(page, "Share").click();
  await button(page.getByRole("dialog"), "Export").waitFor();
});

test("a widget keeps its snippet's height until its controls have come", async (t) => {
  const site = await siteWithout(t);
  site.trouble = (name) => name.endsWith("split_later.wasm") && "hang";
  const frame = `<iframe class="oddsmith" height="900" src="${site.url}#/v1/earthdawn?embed=true&controls=focus"></iframe>`;
  const page = await openPost(app, t, `${frame}<script src="${site.url}embed.js"></script>`);
  const view = await frameOf(page);
  await view.locator(".headline").waitFor();
  await frames(view);
  await frames(page);
  assert.equal(await page.locator("iframe").evaluate((it) => it.clientHeight), 900);

  site.stop();
  await button(view, "Fetch the controls").waitFor();
  await page.locator("iframe").evaluate((it) => (it.style.border = "0"));
  assert.ok((await fitted(page, view)) < 900);
});

test("a host that doesn't know wasm's media type serves every part", async (t) => {
  const [site, profile] = [await siteWithout(t, "worker_bg.wasm"), await app.profile(t)];
  await profile.route("**/*.wasm", async (route) => {
    const response = await route.fetch();
    await route.fulfill({ status: response.status(), body: await response.body(), contentType: "application/octet-stream" });
  });
  assert.equal(Number(await mean(await visit(profile, site.url + rollLink(LOOP)))), 42);
});
