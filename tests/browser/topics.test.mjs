import assert from "node:assert/strict";
import { after, test } from "node:test";
import { button, drop, enter, kindling, link, results, saved, settled, startSite, timeless } from "./harness.mjs";

const site = await startSite();
after(() => site.stop());

const network = {
  generated: { generator: { communities: { nodes: 300, groups: 3, degree: 5, mixing: 0.04 } }, rng_seed: 1 },
};

test("dragging the topic mix re-picks the seeds while the pointer is down", async () => {
  const { page, faults } = await site.open();
  await settled(page);
  const box = await page.getByRole("slider", { name: "Sport" }).boundingBox();
  await page.mouse.move(box.x + 0.1 * box.width, box.y + box.height / 2);
  await page.mouse.down();
  await page.mouse.move(box.x + box.width, box.y + box.height / 2, { steps: 20 });
  await page.getByText("A new item: 100% Sport.").waitFor();
  await settled(page);
  const seeds = await page.getByRole("table", { name: "Chosen seeds" }).getByRole("button").allTextContents();
  assert.ok(seeds.filter((seed) => seed % 3 === 1).length > seeds.length / 2, `${seeds} are mostly not fans of sport`);
  await page.mouse.up();
  assert.equal(await page.getByRole("slider", { name: "Music" }).inputValue(), "0");
  assert.deepEqual(faults, []);
});

test("a newcomer learns from a planted log, tests the model, describes a new item and gets its seeds", async () => {
  const { page, faults } = await site.open("", { reducedMotion: "reduce" });
  await button(page, "Learn").click();
  await page.getByText("of items are in their planted topic").waitFor();
  assert.ok((await results(page)).recovery.items_placed >= 0.95);
  const model = await saved(page, "Save model");

  await button(page, "Test it").click();
  await page.getByText(/^AIR (beats|does not beat) the simple baselines/).waitFor();
  assert.equal(await page.getByRole("table", { name: "Area under the curve" }).locator("tbody tr").count(), 7);
  await button(page, "Timing").click();
  await page.getByRole("img", { name: "ROC: timing" }).waitFor();

  await button(page, "Choose seeds with the learned model").click();
  await enter(page, "Describe it by tags", "recipe, curry");
  await page.getByText("A new item with 2 known tags").waitFor();
  const chosen = await results(page);
  assert.deepEqual(chosen.seeds[0] % 3, 2);
  assert.ok(Math.max(...chosen.mix) > 0.9);
  assert.deepEqual(timeless(JSON.parse(kindling("run", page.url(), "--json"))), timeless(chosen));

  const other = (await site.open()).page;
  await drop(other, "model.json", model);
  await enter(other, "Describe it by tags", "recipe, curry");
  await other.getByText("A new item with 2 known tags").waitFor();
  assert.deepEqual((await results(other)).curve, chosen.curve);
  assert.deepEqual(faults, []);
});

test("AIR is learned, tested and simulated to the same numbers as on the command line", async () => {
  const scenario = {
    network,
    log: "planted",
    planting: { model: "air", items: 60 },
    learning: { model: "air", restarts: 2 },
    model: { kind: "air", probabilities: "learned" },
    selection: { k: 3, methods: ["greedy", "authorities"], greedy_runs: 50 },
    sampling: { runs: 500 },
  };
  for (const job of ["learn", "evaluate", "select"]) {
    const address = link({ ...scenario, job });
    const { page, faults } = await site.open(address, { reducedMotion: "reduce" });
    assert.deepEqual(timeless(await results(page)), timeless(JSON.parse(kindling("run", address, "--json"))));
    assert.deepEqual(faults, []);
    await page.context().close();
  }
});

test("a long fit shows its convergence, and can be stopped and kept", async () => {
  const learning = { model: "air", recipe: "published", iterations: 100_000, topics: 12 };
  const { page, faults } = await site.open(link({ job: "learn", network, log: "planted", learning }));
  await button(page, "Run it").click();
  await page.getByRole("img", { name: "Convergence of the published GEM" }).waitFor();
  await button(page, "Stop and keep").click();
  const kept = await results(page);
  assert.equal(kept.ending, "limit");
  assert.equal(JSON.parse(kindling("run", page.url(), "--json")).objective, kept.objective);
  assert.deepEqual(faults, []);
});
