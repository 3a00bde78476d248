// Reading large edge lists, beside networkx.
import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { kindling, link, settled } from "../tests/browser/harness.mjs";
import {
  against,
  figure,
  inPeer,
  median,
  onCommandLine,
  peakMegabytes,
  scratch,
  table,
  watchTasks,
  within,
} from "./measure.mjs";

/**
 * The same arcs with a probability each, and in no order.
 * @param {string} sorted
 */
function shuffled(sorted) {
  const rows = readFileSync(sorted, "latin1")
    .split("\n")
    .filter((row) => /^\d/.test(row));
  // Steps of a prime visit every row once.
  const [path, chunk, stride] = [join(scratch, "shuffled.txt"), 100_000, 6_180_341];
  for (let start = 0; start < rows.length; start += chunk) {
    const row = (/** @type {number} */ at) => `${rows[(at * stride) % rows.length]} ${(1 + (at % 997)) / 10_000}\n`;
    appendFileSync(
      path,
      Array.from({ length: Math.min(chunk, rows.length - start) }, (_, at) => row(start + at)).join(""),
    );
  }
  return path;
}

/**
 * From choosing the file until the page reports what it has read.
 * @param {import("./measure.mjs").Bench} bench
 * @param {string} path
 */
async function inPage(bench, path) {
  const { page } = await bench.site.open(`?workers=1${link({ network: { built_in: "karate" } })}`, {
    reducedMotion: "reduce",
  });
  await settled(page);
  const longestTask = await watchTasks(page);
  const timed = page.evaluate(async () => {
    await new Promise((resolve) => addEventListener("change", resolve, { capture: true, once: true }));
    const [started, report] = [performance.now(), () => document.querySelector("dialog .notes strong")?.textContent];
    await new Promise((resolve) =>
      new MutationObserver(() => report() && resolve(0)).observe(document.body, { subtree: true, childList: true }),
    );
    return { seconds: (performance.now() - started) / 1e3, nodes: Number(report()?.split(" ")[1].replaceAll(",", "")) };
  });
  await page.getByLabel("Open a file…").setInputFiles(path);
  const report = { ...(await timed), task: await longestTask(), megabytes: await peakMegabytes(bench) };
  await page.context().close();
  return report;
}

/** @param {import("./measure.mjs").Bench} bench */
export async function read(bench) {
  const sorted = join(scratch, "sorted.txt");
  kindling("generate", "er", "--nodes", "1000000", "--degree", "10", "-o", sorted);
  const row = table("Seconds to read 10M lines on 1M nodes, on one thread", [
    ...["Rows", "networkx", "Page", "Command line", "Page against networkx (target)"],
    ...["Longest main-thread task, ms (budget)", "Page's memory, MB"],
  ]);
  for (const [title, path] of [
    ["`a b`, sorted", sorted],
    ["`a b p`, shuffled", shuffled(sorted)],
  ]) {
    const page = await median(bench, () => inPage(bench, path));
    const native = await median(bench, () => {
      const [started, report] = [performance.now(), onCommandLine("inspect", path, "--threads", "1")];
      return { ...report, seconds: (performance.now() - started) / 1e3 };
    });
    const peer = inPeer({ peer: "networkx", graph: path, model: "", probability: null });
    // Only Kindling heeds the comment that counts nodes with no arcs.
    if (page.nodes !== native.nodes || Math.abs(peer.answer - page.nodes) > 100) {
      throw new Error(
        `${title}: the page has ${page.nodes} nodes, the command ${native.nodes} and networkx ${peer.answer}`,
      );
    }
    const times = [peer, page, native].map(({ seconds }) => figure(seconds));
    row(title, ...times, against(peer.seconds / page.seconds, 10), within(page.task, 50), figure(page.megabytes));
  }
}
