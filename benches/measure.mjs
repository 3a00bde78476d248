// Runs one scenario in the page, on the command line or in a peer, and prints tables.

import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { kindling, link, opened, results } from "../tests/browser/harness.mjs";

/** @typedef {Awaited<ReturnType<typeof import("../tests/browser/harness.mjs").startSite>>} Site */
/** @typedef {{ site: Site, repeats: number }} Bench */
/** @typedef {{ seconds: number, [field: string]: any }} Report */

export const scratch = mkdtempSync(join(tmpdir(), "kindling-bench-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

/**
 * A file under KINDLING_DATA, if it is there.
 * @param {string} name
 */
export function realData(name) {
  const path = join(process.env.KINDLING_DATA ?? "", name);
  if (process.env.KINDLING_DATA && existsSync(path)) return path;
  console.log(`Skipping ${name}: set KINDLING_DATA to a folder that has it.`);
}

/**
 * The run of median time.
 * @param {Bench} bench
 * @param {() => Report | Promise<Report>} run
 */
export async function median({ repeats }, run) {
  const reports = [];
  for (let repeat = 0; repeat < repeats; repeat++) reports.push(await run());
  return reports.sort((a, b) => a.seconds - b.seconds)[repeats >> 1];
}

/**
 * Opens a network in a fresh profile. Once it is drawn, the job runs for each repeat after a
 * change of settings, as it does for a user.
 * @param {Bench} bench
 * @param {string} graph
 * @param {Record<string, any>} scenario
 * @param {number} workers
 */
export async function inPage(bench, graph, scenario, workers) {
  const network = { file: { name: basename(graph) } };
  const address = (/** @type {number} */ rng_seed) =>
    link({ ...scenario, network, sampling: { ...scenario.sampling, rng_seed } });
  // Playback would take a core from the workers.
  const { page } = await bench.site.open(`?workers=${workers}${address(0)}`, { reducedMotion: "reduce" });
  await page.getByLabel("Choose the file…").setInputFiles(graph);
  await opened(page, basename(graph));
  await page.getByText("Sampling", { exact: true }).click();
  let rngSeed = 0;
  const report = await median(bench, async () => {
    const field = page.getByRole("textbox", { name: "Random seed", exact: true });
    await field.fill(String(++rngSeed));
    await field.press("Enter");
    // Polling for the end would take a core too.
    await page.waitForTimeout(700);
    return results(page);
  });
  await page.context().close();
  return report;
}

/**
 * @param {string[]} args
 * @returns {Report}
 */
export function onCommandLine(...args) {
  return JSON.parse(kindling(...args, "--json"));
}

/**
 * @param {object} job as `Job` in peers.py
 * @returns {Report}
 */
export function inPeer(job) {
  const input = JSON.stringify({ seeds: [], runs: 0, k: 0, ...job });
  const printed = execFileSync("python3", ["benches/peers.py"], { input, encoding: "utf8" });
  return JSON.parse(printed.slice(printed.lastIndexOf('{"seconds"')));
}

/** @param {number} value */
export const figure = (value) => String(Number(value.toPrecision(3)));

/**
 * @param {number} ratio
 * @param {number} target
 */
export const against = (ratio, target) => `${figure(ratio)}x (${target}x${ratio < target ? ", missed" : ""})`;

/**
 * Starts a Markdown table, and returns a function that prints one row.
 * @param {string} title
 * @param {string[]} columns
 */
export function table(title, columns) {
  const row = (/** @type {string[]} */ ...cells) => console.log(`| ${cells.join(" | ")} |`);
  console.log(`\n${title}\n`);
  row(...columns);
  row(...columns.map(() => "---"));
  return row;
}
