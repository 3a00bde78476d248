import assert from "node:assert/strict";
import { once } from "node:events";
import { appendFileSync, cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { button, drop, enter, link, results, settled, startSite, timeless } from "./harness.mjs";

const site = await startSite();
after(() => site.stop());

const CALM = { reducedMotion: "reduce" };
const DIAMOND = "a b 0.5\na c 0.5\nb d 0.5\nc d 0.5\n";

/** A copy of the site that a test may change, as a teacher or a new release would. */
async function copyOfSite(context) {
  const folder = mkdtempSync(join(tmpdir(), "kindling-"));
  cpSync("dist", folder, { recursive: true });
  const copy = await startSite(folder);
  context.after(async () => {
    await copy.stop();
    rmSync(folder, { recursive: true });
  });
  return { copy, folder };
}

const caches = (page) => page.evaluate(() => window.caches.keys());
const controlled = (page) => page.waitForFunction(() => navigator.serviceWorker.controller?.state === "activated");

test("the first screen plays a cascade from under 900 KB, and then hands over to the full workers", async () => {
  const { page, faults } = await site.open("about:blank");
  const paths = new Set();
  await page.context().route("**/*", (route) => {
    const path = route.request().url().slice(site.home.length).split("?")[0] || "index.html";
    // Whatever the first screen can do without is held back until it has shown.
    if (/^(worker|offline)/.test(path)) return shown.then(() => route.continue());
    paths.add(path);
    return route.continue();
  });
  const shown = page
    .getByText(/\d+ reached/)
    .waitFor()
    .then(() => settled(page));
  await page.goto(site.home);
  await shown;
  const bytes = [...paths].reduce((sum, path) => sum + gzipSync(readFileSync(join("dist", path))).length, 0);
  assert.ok(bytes < 900_000, `${bytes} bytes of ${[...paths]}`);

  const first = timeless(await results(page));
  await button(page, "Learn").click();
  await settled(page);
  await button(page, "Maximize").click();
  await enter(page, "Number of seeds", 7);
  await enter(page, "Number of seeds", 6);
  assert.deepEqual(timeless(await results(page)), first);
  assert.deepEqual(faults, []);
});

test("an embed shows the chosen controls in a frame, and gives the same numbers", async () => {
  const { page, faults } = await site.open("", CALM);
  await settled(page);
  const figure = await page.locator(".big").textContent();
  await button(page, "Share").click();
  await page.getByLabel("Number of seeds").last().check();
  await page.getByLabel("Timeline").last().uncheck();
  const snippet = await page.getByRole("textbox", { name: "Embed code" }).inputValue();
  const course = createServer((_, response) =>
    response
      .writeHead(200, { "content-type": "text/html" })
      .end(`<link rel="icon" href="data:,"><h1>My course</h1>${snippet}`),
  );
  await once(course.listen(0, "127.0.0.1"), "listening");
  after(() => course.close());
  const address = `http://127.0.0.1:${course.address().port}/`;
  await page.goto(address);
  const frame = page.frameLocator("iframe");
  await frame.locator('main[aria-busy="false"] .big').waitFor();
  assert.equal(await frame.locator(".big").textContent(), figure);
  assert.equal(await frame.getByRole("group", { name: /Timeline|View/ }).count(), 0);
  const steps = await page.evaluate(() => history.length);
  await page.waitForTimeout(900);
  await enter(frame, "Number of seeds", 2);
  await frame.getByText("spread of 2 seeds").waitFor();
  assert.equal(await page.evaluate(() => history.length), steps);
  assert.deepEqual(faults, [address]);
});

test("the presenter size is kept in the link, and clicks still land on their nodes", async () => {
  const drawn = {
    nodes: [
      ["A", [-2, 0]],
      ["B", [2, 0]],
    ],
    arcs: [["A", "B", 0.5]],
  };
  const { page } = await site.open(link({ network: { drawn } }), CALM);
  await button(page, "Share").click();
  await page.getByLabel("Presenter size").check();
  await settled(page);
  const other = (await site.open(page.url(), { ...CALM, viewport: { width: 1920, height: 1080 } })).page;
  await settled(other);
  const box = await other.locator(".picture canvas").boundingBox();
  await other.mouse.click(box.x + box.width / 2 + 1.5 * 150, box.y + box.height / 2);
  assert.deepEqual((await results(other)).seeds, ["B"]);
});

test("after one visit the site works offline, lessons and files too", async (context) => {
  const { copy } = await copyOfSite(context);
  const { page, faults } = await copy.open("", CALM);
  const online = timeless(await results(page));
  await controlled(page);
  copy.unplug();
  await page.reload();
  assert.deepEqual(timeless(await results(page)), online);
  await drop(page, "diamond.txt", DIAMOND);
  assert.equal((await results(page)).nodes, 4);
  await button(page, "Lessons").click();
  await page.getByRole("link", { name: "Why simulate?" }).click();
  await page.getByText("Exact value: 3.949451").waitFor();
  assert.deepEqual(faults, []);
});

test("a new release shows at the next visit, and replaces the stored one", async (context) => {
  const { copy, folder } = await copyOfSite(context);
  const { page, faults } = await copy.open("", CALM);
  await controlled(page);
  const [old] = await caches(page);
  const change = (name, from, to) =>
    writeFileSync(join(folder, name), readFileSync(join(folder, name), "utf8").replace(from, to));
  change("index.html", /<title>[^<]*/, "<title>Newer");
  change("offline.js", /RELEASE = "\d+"/, 'RELEASE = "newer"');
  await page.reload();
  assert.equal(await page.title(), "Newer");
  while ((await caches(page)).includes(old)) await page.waitForTimeout(100);
  copy.unplug();
  await page.reload();
  await results(page);
  assert.deepEqual([await page.title(), (await caches(page)).length, faults], ["Newer", 1, []]);
});

test("a teacher adds a lesson and its data with no build, and hears of a slip", async (context) => {
  const { copy, folder } = await copyOfSite(context);
  const scenario = { version: 1, network: { file: { name: "diamond.txt", url: "lessons/diamond.txt" } }, seeds: ["a"] };
  const lesson = {
    title: "<b>Mine</b>",
    summary: "",
    steps: [{ text: ["Look."], scenario: link(scenario), show: ["results"] }],
  };
  appendFileSync(join(folder, "lessons/diamond.txt"), DIAMOND);
  writeFileSync(join(folder, "lessons/mine.json"), JSON.stringify(lesson));
  lesson.steps.push({ set: { "/selection/kk": 3 } });
  writeFileSync(join(folder, "lessons/slip.json"), JSON.stringify(lesson));
  const { page, faults } = await copy.open("#lesson=mine", CALM);
  await page.getByText("Exact value: 2.4375").waitFor();
  await page.getByRole("heading", { name: "<b>Mine</b>" }).waitFor();
  await page.goto(`${copy.home}#lesson=slip`);
  await page.getByText("lessons/slip.json, step 2: a scenario has no /selection/kk").waitFor();
  assert.deepEqual(faults, []);
});

test("the single file runs from a double click, with workers, lessons and the user's files", async () => {
  const hosted = timeless(await results((await site.open("", CALM)).page));
  const { page, faults } = await site.open(pathToFileURL(resolve("dist/kindling.html")).href, CALM);
  const loaded = [];
  page.on("request", (request) => /^(blob|data):/.test(request.url()) || loaded.push(request.url()));
  assert.deepEqual(timeless(await results(page)), hosted);
  assert.ok(page.workers().length > 0);
  await drop(page, "diamond.txt", DIAMOND);
  assert.equal((await results(page)).nodes, 4);
  await button(page, "Lessons").click();
  await page.getByRole("link", { name: "Why simulate?" }).click();
  await page.getByText("Exact value: 3.949451").waitFor();
  assert.deepEqual([loaded, faults], [[], []]);
});
