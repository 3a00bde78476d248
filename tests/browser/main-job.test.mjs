import assert from "node:assert/strict";
import { after, test } from "node:test";
import { button, drop, enter, kindling, link, opened, results, settled, startSite, timeless } from "./harness.mjs";

const site = await startSite();
after(() => site.stop());

const generated = kindling("generate", "ba", "--nodes", "3000", "--links", "3");
const DIAMOND = "a b 0.5\na c 0.5\nb d 0.5\nc d 0.5\n";
const pixels = (canvas) => canvas.evaluate((element) => element.toDataURL());

/** How many of a canvas's pixels are close to a colour. */
const painted = (canvas, colour) =>
  canvas.evaluate((element, colour) => {
    const { data } = element.getContext("2d").getImageData(0, 0, element.width, element.height);
    let count = 0;
    for (let at = 0; at < data.length; at += 4) {
      if (data[at + 3] > 200 && colour.every((value, channel) => Math.abs(data[at + channel] - value) < 12)) count++;
    }
    return count;
  }, colour);

test("a newcomer drops a network, chooses 50 seeds, reads the curve and plays a cascade", async () => {
  const { page, faults } = await site.open();
  await page.locator(".headline").waitFor();
  await drop(page, "people.txt", generated);
  await enter(page, "Number of seeds", 50);
  const report = await results(page);
  assert.equal(new Set(report.seeds).size, 50);
  assert.equal(await page.getByRole("table", { name: "Chosen seeds" }).locator("tbody tr").count(), 50);
  const random = report.compared.find(({ method }) => method === "random");
  assert.ok(report.spread > 2 * random.spread);
  const chart = page.getByRole("img", { name: "Spread by number of seeds" });
  await chart.hover();
  await page.locator(".readout").getByText("Seeds:").waitFor();
  assert.ok((await painted(chart, [0xd5, 0x5e, 0x00])) > 200, "the default's curve is drawn");
  assert.ok((await painted(chart, [0x7d, 0x85, 0x90])) > 200, "a baseline's curve is drawn");

  const [picture, timeline] = [page.locator(".picture canvas"), page.getByRole("group", { name: "Timeline" })];
  await page.getByRole("slider", { name: "Step" }).fill("0");
  await timeline.getByText("50 reached · step 0").waitFor();
  const before = await painted(picture, [0xe2, 0x69, 0x0f]);
  await button(page, "Play").click();
  await timeline.getByText(/step (\d+) of \1\b/).waitFor();
  assert.ok((await painted(picture, [0xe2, 0x69, 0x0f])) > before + 500, "the cascade is drawn");
  assert.deepEqual(faults, []);
});

test("a long job streams its result, is cancelled, and leaves the workers free", async () => {
  const network = { generated: { generator: { barabasi_albert: { nodes: 3000, links: 3 } }, rng_seed: 1 } };
  const { page, faults } = await site.open(link({ network, seeds: ["0", "1"], sampling: { runs: 1e9 } }));
  await page.getByText("It has 1,000,000,000 runs").waitFor();
  assert.match(await page.locator(".results").innerText(), /large job is waiting/);
  assert.equal(page.workers().length, 0, "a link alone starts no large job");
  await button(page, "Run it").click();
  await page.locator('.results[data-state="running"] .headline').waitFor();
  await button(page, "Cancel").click();
  await page.locator('.results[data-state="stopped"]').waitFor();
  assert.ok(await button(page, "Save results").isDisabled());
  await page.getByText("Sampling", { exact: true }).click();
  await enter(page, "Runs", "1,000");
  assert.equal((await results(page)).runs, 1000);
  assert.deepEqual(faults, []);
});

for (const kind of ["ic", "lt"]) {
  test(`${kind} gives the same numbers at 1, 2 and 7 workers and on the command line`, async () => {
    const network = { generated: { generator: { barabasi_albert: { nodes: 1500, links: 3 } }, rng_seed: 4 } };
    const selection = { k: 8, methods: ["rr", "degree-discount", "pagerank", "random", "celf"], greedy_runs: 40 };
    for (const job of ["select", "spread"]) {
      const address = link({ job, network, model: { kind }, seeds: ["3", "70"], selection });
      const expected = timeless(JSON.parse(kindling("run", address, "--json", "--chances")));
      for (const workers of [1, 2, 7]) {
        const { page, faults } = await site.open(`?workers=${workers}${address}`, { reducedMotion: "reduce" });
        assert.deepEqual(timeless(await results(page)), expected);
        assert.equal(page.workers().length, workers);
        assert.deepEqual(faults, []);
        await page.context().close();
      }
    }
  });
}

test("the address restores the experiment in a fresh profile, and going back undoes a change", async () => {
  const { page } = await site.open();
  const first = timeless(await results(page));
  await enter(page, "Number of seeds", 9);
  const changed = timeless(await results(page));
  assert.equal(changed.seeds.length, 9);
  assert.deepEqual(timeless(await results((await site.open(page.url())).page)), changed);
  await page.goBack();
  await page.getByText(`spread of ${first.seeds.length} seeds`).waitFor();
  assert.deepEqual(timeless(await results(page)), first);
});

test("a link to someone's file asks for the file, then gives their numbers", async () => {
  const { page } = await site.open();
  await drop(page, "diamond.txt", DIAMOND);
  await enter(page, "Number of seeds", 1);
  const expected = timeless(await results(page));
  const other = (await site.open(page.url())).page;
  await other.getByText("This scenario needs diamond.txt").waitFor();
  const file = { name: "diamond.txt", mimeType: "text/plain", buffer: Buffer.from(DIAMOND) };
  await other.getByLabel("Choose the file…").setInputFiles(file);
  await opened(other, "diamond.txt");
  assert.deepEqual(timeless(await results(other)), expected);
});

test("bad input names the place, and leaves the work as it was", async () => {
  const network = { built_in: "karate" };
  const { page, faults } = await site.open(
    link({ network, model: { probabilities: { constant: 0.2 } }, seeds: ["0"] }),
  );
  const [before, address] = [timeless(await results(page)), page.url()];
  const refused = async (pattern) => {
    await page.locator(".refusal").getByText(pattern).waitFor();
    await page.getByRole("button", { name: /^(Dismiss|Cancel)$/ }).click();
    assert.deepEqual([timeless(await results(page)), page.url()], [before, address]);
  };
  await enter(page, "Probability", 30);
  await refused(/30 is not a probability.*0\.3/);
  await page.getByRole("textbox", { name: "Seeds", exact: true }).fill("0, zed");
  await button(page, "Use these seeds").click();
  await refused(/no node named "zed"/);
  await drop(page, "broken.txt", "a b\nb c\nlonely\nc d\n");
  await refused(/broken\.txt, line 3/);
  assert.deepEqual(faults, []);
});

test("search, click, zoom and pan work on the picture, and labels stay text", async () => {
  const { page, faults } = await site.open("", { reducedMotion: "reduce" });
  await drop(page, "odd.txt", "<b>x</b> =1+1 0.5\n=1+1 plain 0.5\n");
  await button(page, "Simulate").click();
  await button(page, "Clear").click();
  await page.getByRole("searchbox").fill("<B>");
  await page.getByRole("searchbox").press("Enter");
  await page.locator(".picture .tooltip").getByText("<b>x</b>").waitFor();
  const picture = page.locator(".picture canvas");
  await picture.click();
  const report = await results(page);
  assert.deepEqual([report.seeds, report.exact], [["<b>x</b>"], 1.75]);
  assert.equal(await page.locator("main b").count(), 0);
  for (const move of [() => button(page, "Zoom out").click(), () => picture.press("ArrowLeft")]) {
    await settled(page);
    const before = await pixels(picture);
    await move();
    await page.waitForFunction((before) => document.querySelector(".picture canvas").toDataURL() !== before, before);
  }
  assert.deepEqual(faults, []);
});
