// Every job in the page and on the command line, at a usual size and at ten times that.
import assert from "node:assert/strict";
import { goAhead, link, results, settled, timeless } from "../tests/browser/harness.mjs";
import { against, figure, idle, peakMegabytes, table, timedCommand } from "./measure.mjs";

/**
 * @param {number} nodes
 * @param {number} degree
 */
const people = (nodes, degree = 8) => ({
  generated: { generator: { communities: { nodes, groups: 4, degree, mixing: 0.1 } }, rng_seed: 7 },
});
const seeds = Array.from({ length: 10 }, (_, node) => String(node));
/** @param {string} kind */
const planted = (kind) => ({ planting: { model: kind, topics: 4 }, model: { kind, probabilities: "planted" } });
/** @param {string} method */
const choosing = (method, more = {}) => ({
  job: "select",
  selection: { k: 10, methods: [method], ...more },
  sampling: { runs: 200 },
});
/** @param {string} model */
const learning = (model) => ({ job: "learn", log: "planted", planting: { topics: 4 }, learning: { model, topics: 4 } });

/** @type {Record<string, Record<string, any>>} */
const JOBS = {
  "Simulate IC": { seeds },
  "Simulate IC, giant cascades": { seeds, model: { probabilities: { constant: 0.3 } }, sampling: { runs: 1000 } },
  "Simulate LT": { seeds, model: { kind: "lt" } },
  "Simulate TIC": { seeds, ...planted("tic") },
  "Simulate TLT": { seeds, ...planted("tlt") },
  "Simulate AIR": { seeds, ...planted("air"), sampling: { runs: 1000 } },
  "Reverse sampling": choosing("rr"),
  "Reverse sampling, giant cascades": { ...choosing("rr"), model: { probabilities: { constant: 0.3 } } },
  "Lazy greedy": choosing("celf", { greedy_runs: 100 }),
  Greedy: choosing("greedy", { greedy_runs: 100 }),
  "Five baselines": choosing("pagerank", {
    methods: ["pagerank", "degree", "degree-discount", "random", "ranking"],
    ranking: seeds,
  }),
  "AIR greedy, authorities": {
    ...choosing("greedy", { methods: ["greedy", "authorities"], greedy_runs: 20 }),
    ...planted("air"),
  },
  "Learn IC": learning("ic"),
  "Learn LT": learning("lt"),
  "Learn TIC": learning("tic"),
  "Learn TLT": learning("tlt"),
  "Learn AIR": learning("air"),
  "Predictive tests": { ...learning("tic"), job: "evaluate" },
  LUGreedy: { job: "robust", selection: { k: 10 }, robustness: { sweep: false }, sampling: { runs: 2000 } },
  "Four samplers": { job: "sample", selection: { k: 3 }, race: { budget: 1000 }, sampling: { runs: 1000 } },
};

/** @param {Record<string, any>} scenario */
const onCommandLine = (scenario, threads = "2") => {
  const { output, ...cost } = timedCommand("run", link(scenario), "--json", "--chances", "--threads", threads);
  return { report: JSON.parse(output), ...cost };
};

/**
 * Opens the network with nothing to do, and then times the scenario in full: its model, its job and its drawing.
 * @param {import("./measure.mjs").Bench} bench
 * @param {{ network: object }} base
 */
async function pageOn(bench, { network }, workers = 2) {
  const { page } = await bench.site.open(`?workers=${workers}${link({ network, sampling: { runs: 20_000 } })}`, {
    reducedMotion: "reduce",
  });
  await goAhead(page);
  await settled(page);
  /** @param {Record<string, any>} scenario */
  return async (scenario) => {
    await page.waitForTimeout(300);
    let started = performance.now();
    await page.evaluate((hash) => void Object.assign(location, { hash }), link(scenario));
    await page.waitForFunction(
      () => document.querySelector(".activity, .stage-message") || document.querySelector("main")?.ariaBusy === "false",
    );
    if (await page.locator(".stage-message button").count()) {
      await goAhead(page);
      started = performance.now();
    }
    await page.evaluate(idle);
    return {
      wall: (performance.now() - started) / 1e3,
      page,
      report: await results(page),
      megabytes: await peakMegabytes(bench),
    };
  };
}

/** @param {import("./measure.mjs").Bench} bench */
export async function features(bench) {
  const sizes = [1000, 10_000];
  const cells = new Map(Object.keys(JOBS).map((title) => [title, /** @type {string[]} */ ([])]));
  const peaks = [];
  for (const nodes of sizes) {
    const network = people(nodes);
    const run = await pageOn(bench, { network });
    let last;
    for (const [title, job] of Object.entries(JOBS)) {
      last = await run({ network, ...job });
      const native = onCommandLine({ network, ...job });
      assert.deepEqual(
        timeless(last.report),
        timeless(native.report),
        `${title}: the page and the command line differ`,
      );
      cells.get(title)?.push(figure(last.wall), `${figure(native.wall)} (${native.megabytes.toFixed(0)})`);
    }
    peaks.push(figure(last?.megabytes ?? Number.NaN));
    await last?.page.context().close();
  }
  const row = table("Seconds for a whole job on two workers, once, with peak MB", [
    "Job",
    ...sizes.flatMap((nodes) => [`Page, ${nodes} nodes`, "Command line"]),
  ]);
  for (const [title, own] of cells) row(title, ...own);
  row("The page's peak MB over all of them", peaks[0], "", peaks[1], "");

  const optimum = { job: "select", network: { built_in: "florentine" }, selection: { k: 3, methods: ["optimum"] } };
  const { wall, page } = await (await pageOn(bench, optimum))(optimum);
  row("True optimum, 3 of 15 nodes", figure(wall), figure(onCommandLine(optimum).wall), "", "");
  await page.context().close();
}

/** @param {import("./measure.mjs").Bench} bench */
export async function growth(bench) {
  const network = people(5000);
  const [select, learn] = [
    { network, ...choosing("rr") },
    { network, ...learning("tic") },
  ];
  /** @type {Record<string, (times: number) => object>} */
  const dimensions = {
    "Nodes, choosing seeds": (times) => ({ ...select, network: people(20_000 * times) }),
    "Arcs, choosing seeds": (times) => ({ ...select, network: people(20_000, 8 * times) }),
    "k, choosing seeds": (times) => ({ ...select, selection: { k: 50 * times } }),
    "Runs, simulating": (times) => ({ network, seeds, sampling: { runs: 50_000 * times } }),
    "Actions, learning TIC": (times) => ({ ...learn, planting: { topics: 4, items: 300 * times } }),
    "Topics, learning TIC": (times) => ({ ...learn, learning: { topics: 3 * times } }),
    "Topics, learning AIR": (times) => ({ ...learn, learning: { model: "air", topics: 3 * times } }),
  };
  const row = table("Growth on the command line, once", ["Ten times the", "Seconds", "Peak MB"]);
  for (const [title, scenario] of Object.entries(dimensions)) {
    const [usual, large] = [1, 10].map((times) => onCommandLine(scenario(times)));
    row(
      title,
      `${figure(usual.report.seconds)} to ${figure(large.report.seconds)}`,
      `${figure(usual.megabytes)} to ${figure(large.megabytes)}`,
    );
  }

  const pair = table("Two workers against one, in the page, once", ["Job", "One, seconds", "Two", "Ratio (target)"]);
  const large = people(50_000);
  const jobs = {
    Simulate: { seeds, sampling: { runs: 60_000 } },
    "Lazy greedy": choosing("celf", { greedy_runs: 2000 }),
  };
  const times = [];
  for (const workers of [1, 2]) {
    const run = await pageOn(bench, { network: large }, workers);
    const runs = [];
    for (const job of Object.values(jobs)) runs.push(await run({ network: large, ...job }));
    times.push(runs.map(({ report }) => report.seconds));
    await runs[0].page.context().close();
  }
  for (const [index, title] of Object.keys(jobs).entries()) {
    const [one, two] = times.map((own) => own[index]);
    pair(title, figure(one), figure(two), against(one / two, 1.7));
  }
}
