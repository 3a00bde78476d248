import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { button, drop, dropOnly, enter, link, results, settled, startSite, timeless } from "./harness.mjs";

const site = await startSite();
after(() => site.stop());

const OPTIONS = { reducedMotion: "reduce", serviceWorkers: "block" };
const KARATE = link({ job: "select", network: { built_in: "karate" }, selection: { k: 3 } });
const DIAMOND = "a b 0.5\na c 0.5\nb d 0.5\nc d 0.5\n";
const expected = timeless(await results((await site.open(KARATE, OPTIONS)).page));

/** Opens the page once `prepare` has set a fault up. */
async function openWith(prepare, address = KARATE) {
  const { page } = await site.open("about:blank", OPTIONS);
  await prepare(page);
  await page.goto(`${site.home}?workers=1${address}`);
  return page;
}

/** Serves the worker's script changed, the first time that it is asked for. */
const tamper = (change) => (page) =>
  page
    .context()
    .route(
      /worker\.js/,
      (route) =>
        route.fulfill({ contentType: "text/javascript", body: change(readFileSync("dist/worker.js", "utf8")) }),
      { times: 1 },
    );

test("a worker that runs out of memory says so, and a fresh one carries on with the same work", async () => {
  const hoard =
    "const start = wasm_bindgen; wasm_bindgen = (options) => start(options).then((wasm) => { self.memory = wasm.memory; });";
  const page = await openWith(
    tamper((script) => script.replace(/\nwasm_bindgen\(/, `\n${hoard}$&`)),
    "",
  );
  await drop(page, "diamond.txt", DIAMOND);
  const before = timeless(await results(page));
  const worker = page.workers().find((worker) => worker.url().includes("worker.js"));
  await worker.evaluate(() => self.memory.grow(65_536 - self.memory.buffer.byteLength / 65_536));
  await Promise.all([worker.waitForEvent("close"), dropOnly(page, "large.txt", "a b\n".repeat(3_000_000))]);
  await page.getByText(/A worker crashed, and your settings are kept.*out of memory/).waitFor();
  await button(page.getByRole("dialog"), "Cancel").click();
  await enter(page, "Number of seeds", 1);
  await enter(page, "Number of seeds", 6);
  assert.deepEqual(timeless(await results(page)), before);
});

test("a worker that panics in a job says so, and the job runs again on a fresh one", async () => {
  const page = await openWith(
    () => {},
    link({ network: { built_in: "karate" }, seeds: ["0"], sampling: { runs: 2e7 } }),
  );
  await page.locator('.results[data-state="running"] .headline').waitFor();
  const garbled = () => self.dispatchEvent(new MessageEvent("message", { data: new Uint8Array([255]) }));
  await page
    .workers()[0]
    .evaluate(garbled)
    .catch(() => "It may close before it answers.");
  await page.getByText(/A worker crashed, and your settings are kept.*panicked/).waitFor();
  await button(page, "Run again").click();
  await page.locator('.results[data-state="running"]').waitFor();
  await page.getByText("Sampling", { exact: true }).click();
  await enter(page, "Runs", 500);
  assert.deepEqual((await results(page)).seeds, ["0"]);
});

test("a file that is too large for a tab is refused unread", async () => {
  const page = await openWith(() => {});
  await settled(page);
  await page.getByLabel("Open a file…").evaluate((input) => {
    const [part, transfer] = [new Blob([new Uint8Array(1e6)]), new DataTransfer()];
    transfer.items.add(new File(Array(1501).fill(part), "huge.txt"));
    input.files = transfer.files;
    input.dispatchEvent(new Event("change", { bubbles: true }));
  });
  await page.getByText("huge.txt: it is larger than 1,500 MB").waitFor();
  assert.deepEqual(timeless(await results(page)), expected);
});

test("a worker that never loads gives a message, and trying again opens the link", async () => {
  const page = await openWith(async (page) => {
    await page.clock.install();
    await page.context().route(/worker\.js/, (route) => route.abort(), { times: 1 });
  });
  await page.locator(".activity").waitFor({ state: "attached" });
  await page.clock.fastForward(31_000);
  await page.getByText("A worker did not start").waitFor();
  await button(page, "Try again").click();
  assert.deepEqual(timeless(await results(page)), expected);
});

test("a worker of another build is refused, and not used", async () => {
  const page = await openWith((page) =>
    page.context().route(
      /worker_bg\.wasm/,
      (route) => {
        const [code, build] = [readFileSync("dist/worker_bg.wasm"), route.request().url().split("?")[1]];
        code.write(build.startsWith("1") ? "2" : "1", code.indexOf(build));
        return route.fulfill({ contentType: "application/wasm", body: code });
      },
      { times: 1 },
    ),
  );
  await page.getByText("The browser has kept part of an older Kindling").waitFor();
  await button(page, "Try again").click();
  assert.deepEqual(timeless(await results(page)), expected);
});

test("a browser without SIMD, and a page that does not load, each get their own message", async () => {
  const old = await openWith((page) =>
    page.addInitScript(() => {
      WebAssembly.validate = () => false;
      WebAssembly.instantiateStreaming = () => Promise.reject(new WebAssembly.CompileError("invalid opcode 0xfd"));
    }),
  );
  await old.getByRole("alert").getByText("no WebAssembly with SIMD").waitFor();
  const cut = await openWith((page) => page.route(/page-.*wasm/, (route) => route.abort()));
  await cut.getByRole("alert").getByText("Kindling did not load").waitFor();
});

test("a hidden tab, with no frames and slow timers, still finishes its job", async () => {
  const page = await openWith((page) =>
    page.addInitScript(() => {
      window.requestAnimationFrame = () => 0;
      const wait = window.setTimeout;
      window.setTimeout = (then, delay = 0) => wait(then, Math.max(delay, 1000));
    }),
  );
  await page.locator('.results[data-state="done"]').waitFor();
  assert.deepEqual(
    await page.getByRole("table", { name: "Chosen seeds" }).getByRole("button").allTextContents(),
    expected.seeds,
  );
});

test("quick changes and cancels end in the right result, and the worker's memory stops growing", async () => {
  const network = { generated: { generator: { barabasi_albert: { nodes: 20_000, links: 3 } }, rng_seed: 1 } };
  const address = link({ job: "select", network, selection: { k: 3 }, sampling: { runs: 500 } });
  const expose = (script) => script.replace(/\);\s*$/, ").then((wasm) => { self.memory = wasm.memory; });");
  const page = await openWith(tamper(expose), address);
  const [first, sizes] = [timeless(await results(page)), []];
  for (let round = 0; round < 3; round++) {
    for (let k = 10; k < 22; k++) {
      await enter(page, "Number of seeds", k);
      await page.waitForTimeout(80);
      await page.evaluate(() => document.querySelector(".activity label + button")?.click());
      const shown = await page.evaluate(
        () => document.querySelector(".results .loose:not(.stale) > .headline h2")?.textContent,
      );
      assert.ok(!shown || shown.includes(`${k} seeds`), `${shown} passes for k = ${k}`);
    }
    await enter(page, "Number of seeds", 3);
    assert.deepEqual(timeless(await results(page)), first);
    sizes.push(await page.workers()[0].evaluate(() => self.memory.buffer.byteLength));
  }
  assert.ok(sizes[2] < 1.5 * sizes[0], `${sizes}`);
});

/** Runs in the page: writes a database as a release with this format version would have. */
function store([version, files, work]) {
  const request = indexedDB.open("kindling", version);
  request.onupgradeneeded = () => {
    const stores = [request.result.createObjectStore("files"), request.result.createObjectStore("work")];
    for (const [key, text] of Object.entries(files)) stores[0].put(new Blob([text]), key);
    for (const [key, record] of Object.entries(work)) stores[1].put(record, key);
  };
  return new Promise((resolve) => request.addEventListener("success", () => resolve(request.result.close())));
}

async function openWithStorage(version) {
  const { files, work } = JSON.parse(readFileSync("tests/fixtures/storage-1.json", "utf8"));
  const { page } = await site.open("lessons/index.json", OPTIONS);
  await page.evaluate(store, [version, files, work]);
  await page.goto(site.home);
  await settled(page);
  return page;
}

test("storage of format version 1 opens, and a newer one is left alone by name", async () => {
  const page = await openWithStorage(1);
  await page.getByText("Kept on this device").click();
  await page.getByRole("link", { name: "diamond.txt" }).click();
  await page.getByText("Exact value: 2.4375").waitFor();

  const newer = await openWithStorage(2);
  await drop(newer, "diamond.txt", DIAMOND);
  await newer.getByText("a format newer than version 1").waitFor();
});

test("full storage is said so", async () => {
  const page = await openWith(async (page) => {
    const session = await page.context().newCDPSession(page);
    await session.send("Storage.overrideQuotaForOrigin", { origin: new URL(site.home).origin, quotaSize: 1000 });
  });
  await settled(page);
  await drop(page, "long.txt", Array.from({ length: 2000 }, (_, node) => `${node} ${node + 7}\n`).join(""));
  await page.getByText("its storage is full or blocked").waitFor();
  assert.equal((await results(page)).arcs, 2000);
});
