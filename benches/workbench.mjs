// The page around the jobs: opening, drawing, cancelling and exporting, and very large networks.
import { join } from "node:path";
import { button, downloaded, enter, kindling, link } from "../tests/browser/harness.mjs";
import { figure, idle, inPage, realData, scratch, table, timedCommand, watchTasks, within } from "./measure.mjs";

/** @param {() => Promise<unknown>} work */
async function secondsFor(work) {
  const started = performance.now();
  await work();
  return (performance.now() - started) / 1e3;
}

/**
 * Runs in the page: the 95th percentile of the time between frames, in ms, while keys pan and zoom.
 * @returns {Promise<number>}
 */
async function frameTime() {
  const canvas = document.querySelector(".picture canvas");
  const gaps = [];
  for (let frame = 0, last = 0; frame < 120; frame++) {
    const key = ["+", "ArrowLeft", "ArrowUp", "ArrowRight", "ArrowDown", "-"][frame % 6];
    canvas?.dispatchEvent(new KeyboardEvent("keydown", { key }));
    const now = await new Promise(requestAnimationFrame);
    if (last) gaps.push(now - last);
    last = now;
  }
  return gaps.sort((a, b) => a - b)[Math.floor(0.95 * gaps.length)];
}

/**
 * Runs in the page: presses Cancel, and waits until the page shows that the job has stopped.
 * @returns {Promise<number>}
 */
function cancel() {
  const [started, results] = [performance.now(), /** @type {HTMLElement} */ (document.querySelector(".results"))];
  /** @type {HTMLElement} */ (document.querySelector(".activity button")).click();
  return new Promise((resolve) => {
    const check = () => results.dataset.state === "stopped" && resolve(performance.now() - started);
    new MutationObserver(check).observe(results, { attributes: true });
    check();
  });
}

/** @param {import("./measure.mjs").Bench} bench */
export async function workbench(bench) {
  const path = realData("graphs/nethept-wc.txt");
  if (!path) return;
  const row = table("NetHEPT in the page on two workers, once", [
    "What",
    "Page (budget)",
    "Command line, with its job",
  ]);
  const { page } = await bench.site.open(`?workers=2${link({ network: { file: { name: "nethept-wc.txt" } } })}`);
  await page.getByLabel("Choose the file…").waitFor();
  const longestTask = await watchTasks(page);
  const open = await secondsFor(async () => {
    await page.getByLabel("Choose the file…").setInputFiles(path);
    await page.locator(".basis").waitFor();
    await page.evaluate(idle);
  });
  row("Read, laid out and drawn, seconds", within(open, 3), "");
  await button(page, "Maximize").click();
  await enter(page, "Number of seeds", 50);
  await page.evaluate(idle);
  row("Longest main-thread task up to 50 seeds, ms", within(await longestTask(), 50), "");
  row(
    "Between frames while a cascade plays and the view moves, 95th percentile, ms",
    figure(await page.evaluate(frameTime)),
    "",
  );

  await button(page, "Export").click();
  for (const [name, extension] of [
    ["CSV", "csv"],
    ["GraphML", "graphml"],
    ["GEXF", "gexf"],
    ["Edge list", "edgelist"],
    ["Save project", "kindling"],
    ["SVG", ""],
    ["PNG", ""],
  ]) {
    const seconds = await secondsFor(() => downloaded(page, button(page, name)));
    const native = extension && timedCommand("select", path, "-k", "50", "--export", join(scratch, `out.${extension}`));
    row(`Export: ${name.replace("Save ", "")}, seconds`, figure(seconds), native ? figure(native.wall) : "");
  }
  await button(page, "Close").click();
  await page.getByText("Sampling", { exact: true }).click();
  await enter(page, "Runs", 1e8);
  await page.waitForTimeout(1500);
  row("Cancel takes effect, ms", within(await page.evaluate(cancel), 100), "");
  await page.context().close();
}

/** @param {import("./measure.mjs").Bench} bench */
export async function large(bench) {
  const row = table("50 seeds on a large Barabási–Albert network on two workers, once", [
    ...["Network, model", "Page, seconds (budget)", "Page, MB (budget)", "Command line, seconds", "Command line, MB"],
  ]);
  for (const [nodes, rules, seconds, megabytes] of /** @type {const} */ ([
    [200_000, ["wc", 0.1], 1, 500],
    [1_000_000, ["wc"], 0, 2000],
  ])) {
    const network = join(scratch, "large.txt");
    kindling("generate", "ba", "--nodes", String(nodes), "--links", "5", "-o", network);
    for (const rule of rules) {
      const model = { probabilities: rule === "wc" ? rule : { constant: rule } };
      const scenario = { job: "select", model, selection: { k: 50 }, sampling: { runs: 100 } };
      const page = await inPage({ ...bench, repeats: 1 }, { network }, scenario, 2);
      const native = timedCommand(
        "select",
        network,
        "-k",
        "50",
        "--prob",
        String(rule),
        "--runs",
        "100",
        "--threads",
        "2",
        "--json",
      );
      const time = seconds ? within(page.seconds, seconds) : figure(page.seconds);
      const title = `${nodes / 1e5}M arcs, ${rule === "wc" ? "weighted cascade" : `p = ${rule}`}`;
      row(
        title,
        time,
        within(page.megabytes, megabytes),
        figure(JSON.parse(native.output).seconds),
        figure(native.megabytes),
      );
    }
  }
}
