import assert from "node:assert/strict";
import { after, test } from "node:test";
import { button, enter, kindling, results, startSite, timeless } from "./harness.mjs";

const site = await startSite();
after(() => site.stop());

const sameOnCommandLine = async (page) => {
  const report = timeless(await results(page));
  assert.deepEqual(timeless(JSON.parse(kindling("run", page.url(), "--json"))), report);
  return report;
};

test("one flow runs from a planted log to robust seeds for an item, and takes new counts", async () => {
  const { page, faults } = await site.open("", { reducedMotion: "reduce" });
  await button(page, "Learn").click();
  await button(page, "Choose seeds with it").click();
  await enter(page, "Describe it by tags", "tennis, league");
  await page.getByText("A new item with 2 known tags").waitFor();
  await button(page, "Robustness").click();
  await page.getByLabel("Also try a range of widths").uncheck();
  await page.getByText(/Not certified.*does not mean that the seeds are bad/).waitFor();
  await page.getByText(/tries by a single neighbour.*if cascades are independent/).waitFor();
  const before = await sameOnCommandLine(page);
  assert.equal(await page.getByRole("group", { name: "Chosen seeds" }).getByRole("button").count(), 6);
  assert.ok(before.guarantee > 0 && before.guarantee < before.upper_bound);

  await button(page, "Point estimate").click();
  const shown = await page.getByRole("group", { name: "Chosen seeds" }).getByRole("button").allTextContents();
  assert.deepEqual(shown, before.point.seeds);
  const counts = before.measure_next.map(({ source, target }) => `${source} ${target} 300 1000`);
  await page.getByRole("textbox", { name: "Your measurements" }).fill(counts.join("\n"));
  await button(page, "Use these counts").click();
  await page.getByText("With your counts for 20 arcs").waitFor();
  assert.ok((await results(page)).gap_ratio > before.gap_ratio);
  assert.deepEqual(faults, []);
});

test("the samplers race on one chart, against a truth that is labelled as simulated", async () => {
  const { page, faults } = await site.open("", { reducedMotion: "reduce" });
  await button(page, "Robustness").click();
  await button(page, "Sampling race").click();
  await enter(page, "Budget", 3000);
  await page.getByRole("img", { name: "Gap ratio against samples" }).waitFor();
  await page.getByText("The truth is simulated").waitFor();
  assert.equal((await sameOnCommandLine(page)).compared.length, 3);
  await page.getByText("What Theorem 6 would ask for").click();
  await page.getByText(/takes \d\.\de\d+ samples of every arc/).waitFor();
  assert.deepEqual(faults, []);
});
