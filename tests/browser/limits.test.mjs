// The limits that only a 32-bit build has.
import assert from "node:assert/strict";
import { mkdtempSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { goAhead, link, otherTool, settled, startSite } from "./harness.mjs";

const site = await startSite();
after(() => site.stop());

/** Opens a file that `make` builds in the page, as it is too large to send there. */
async function refusalOf(make, argument) {
  const { page } = await site.open("?workers=1", { reducedMotion: "reduce" });
  await settled(page);
  const parts = await page.evaluateHandle(make, argument);
  await page.getByLabel("Open a file…").evaluate((input, parts) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(parts, "large"));
    input.files = transfer.files;
    input.dispatchEvent(new Event("change", { bubbles: true }));
  }, parts);
  const refusal = await page.getByRole("alert").first().textContent({ timeout: 180_000 });
  await page.context().close();
  return refusal;
}

const TOO_LARGE = /too large\. The most is 20,000,000 nodes and 60,000,000 rows/;

test("an edge list is refused past 60 million rows", async () => {
  const rows = () => [...Array(60).fill(new Blob(["2 3\n".repeat(1e6)])), "2 3\n"];
  assert.match(await refusalOf(rows), TOO_LARGE);
});

test("an edge list is refused past 20 million nodes", async () => {
  const pairs = () => {
    const block = (first) => Array.from({ length: 1e4 }, (_, row) => `${first + row} ${first + 1e4 + row}\n`).join("");
    return Array.from({ length: 1001 }, (_, index) => block(index * 2e4));
  };
  assert.match(await refusalOf(pairs), TOO_LARGE);
});

test("nothing may unpack to more than 1 GB, however large it is packed", async () => {
  const padded = (project) => {
    const bytes = Uint8Array.from(project);
    const [view, padding] = [new DataView(bytes.buffer), 20e6];
    // A zip ends with the place of its directory, whose first entry has a size at byte 24.
    const directory = view.getUint32(bytes.length - 6, true);
    view.setUint32(bytes.length - 6, directory + padding, true);
    view.setUint32(directory + 24, 1.1e9, true);
    return [bytes.slice(0, directory), new Uint8Array(padding), bytes.slice(directory)];
  };
  const project = [...readFileSync("tests/fixtures/project-1.kindling")];
  assert.match(await refusalOf(padded, project), /unpacks to more than 1,000 MB/);
});

test("a workbook may span 30 million cells, however many are filled", async () => {
  // So many are filled that the command line would take all 32 million.
  const path = join(mkdtempSync(join(tmpdir(), "kindling-")), "stray.xlsx");
  otherTool("write_table_and_stray", path, 70_000, 32, 1e6);
  const { page } = await site.open("?workers=1", { reducedMotion: "reduce" });
  await settled(page);
  await page.getByLabel("Open a file…").setInputFiles(path);
  await page.getByRole("alert").getByText("spans 1,000,000 rows and 32 columns").waitFor({ timeout: 180_000 });
  await page.context().close();
});

test("a link is held to the page's limits on what it generates", async () => {
  const random = (nodes, degree) => ({ generated: { generator: { erdos_renyi: { nodes, degree } }, rng_seed: 1 } });
  const network = random(1e6, 4);
  for (const [scenario, refusal] of [
    [{ network: random(20_000_001, 1) }, /number of nodes .* to 20000000\b/],
    [{ network: random(1e6, 61) }, /number of arcs .* to 60000000\b/],
    [{ network: random(1e6, 41) }, /too large for a browser tab/],
    [{ network, model: { probabilities: "planted" }, planting: { topics: 21 } }, /topics times .* to 100000000\b/],
    [{ network, job: "learn", log: "planted", planting: { items: 201 } }, /items times nodes .* to 200000000\b/],
  ]) {
    const { page } = await site.open(link(scenario), { reducedMotion: "reduce" });
    await goAhead(page);
    await page.getByText(refusal).waitFor();
    await page.context().close();
  }
});
