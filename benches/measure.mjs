// Runs one scenario in the page, on the command line or in a peer, and prints tables.

import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { enter, goAhead, kindling, link, opened, PROGRAM, results } from "../tests/browser/harness.mjs";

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
 * Opens files in a fresh profile. Once the job has run, it runs again for each repeat after a change
 * of random seed, as it does for a user. With no repeats, the first run counts.
 * @param {Bench} bench
 * @param {{ network: string, log?: string, model?: string }} files
 * @param {Record<string, any>} scenario
 * @param {number} workers
 * @returns {Promise<Report>} with `megabytes`, the peak memory of the tab's process
 */
export async function inPage(bench, files, scenario, workers) {
  const named = (/** @type {string} */ path) => ({ name: basename(path) });
  const address = link({
    ...scenario,
    network: { file: named(files.network) },
    ...(files.log && { log: { file: named(files.log) } }),
    ...(files.model && { model_file: named(files.model) }),
  });
  // Playback would take a core from the workers.
  const { page } = await bench.site.open(`?workers=${workers}${address}`, { reducedMotion: "reduce" });
  page.setDefaultTimeout(600_000);
  await goAhead(page);
  for (const path of Object.values(files)) {
    await page.getByText(`This scenario needs ${basename(path)}`).waitFor();
    await page.getByLabel("Choose the file…").setInputFiles(path);
  }
  await opened(page, basename(files.network));
  const [fold, label] = files.log ? ["Learning settings", "Learning's random seed"] : ["Sampling", "Random seed"];
  await page.getByText(fold, { exact: true }).click();
  let rngSeed = 1;
  const again = async () => {
    // The test driver would take a core too, so it keeps still before and during the job.
    await page.waitForTimeout(500);
    await enter(page, label, ++rngSeed);
    await page.waitForTimeout(100);
    await page.evaluate(idle);
    return results(page);
  };
  const report = await (bench.repeats ? median(bench, again) : results(page));
  const megabytes = await peakMegabytes(bench);
  await page.context().close();
  return { ...report, megabytes };
}

/**
 * Returns a function that gives the longest main-thread task since, in ms. Browsers report none under 50.
 * @param {import("playwright-core").Page} page
 */
export async function watchTasks(page) {
  const durations = await page.evaluateHandle(() => {
    const durations = [0];
    new PerformanceObserver((list) => durations.push(...list.getEntries().map((task) => task.duration))).observe({
      type: "longtask",
    });
    return durations;
  });
  return async () => {
    await page.waitForTimeout(200);
    return Math.max(...(await durations.jsonValue()));
  };
}

/** Runs in the page, and waits without polling until no job is running. */
export function idle() {
  const main = /** @type {Element} */ (document.querySelector("main"));
  return new Promise((resolve) => {
    const check = () => main.ariaBusy === "false" && resolve(undefined);
    new MutationObserver(check).observe(main, { attributes: true });
    check();
  });
}

/**
 * Of the largest renderer, which holds the page and its workers. Only Linux tells.
 * @param {Bench} bench
 */
export async function peakMegabytes({ site }) {
  const { processInfo } = await (await site.browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
  const statuses = processInfo.filter(({ type }) => type === "renderer").map(({ id }) => `/proc/${id}/status`);
  const peaks = statuses
    .filter(existsSync)
    .map((path) => Number(/VmHWM:\s*(\d+)/.exec(readFileSync(path, "utf8"))?.[1]));
  return peaks.length ? Math.max(...peaks) / 1024 : Number.NaN;
}

/**
 * @param {string[]} args
 * @returns {Report}
 */
export function onCommandLine(...args) {
  return JSON.parse(kindling(...args, "--json"));
}

/**
 * The whole command, start-up and reading included.
 * @param {string[]} args
 * @returns {{ output: string, wall: number, megabytes: number }}
 */
export function timedCommand(...args) {
  const options = /** @type {const} */ ({ encoding: "utf8", maxBuffer: 2 ** 30 });
  return JSON.parse(execFileSync("python3", ["benches/timed.py", PROGRAM, ...args], options));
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
 * @param {number} value
 * @param {number} budget
 */
export const within = (value, budget) => `${figure(value)} (${budget}${value > budget ? ", missed" : ""})`;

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
