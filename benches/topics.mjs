// Learning, and choosing seeds under AIR, against their budgets on two cores.

import { join } from "node:path";
import { kindling } from "../tests/browser/harness.mjs";
import { against, figure, inPage, median, onCommandLine, realData, scratch, table, within } from "./measure.mjs";

const WORKERS = 2;

/** A planted world with the users, arcs, items and actions of the paper's Digg. */
function paperSized() {
  const [network, log] = [join(scratch, "planted.txt"), join(scratch, "planted.csv")];
  const shape = ["communities", "--nodes", "16000", "--groups", "15", "--degree", "6.25", "--mixing", "0.1"];
  kindling("generate", ...shape, "-o", network);
  const planting = ["--topics", "15", "--items", "3500", "--starters", "120", "--strength", "2.3"];
  const { actions } = onCommandLine("generate", ...shape, ...planting, "--log", log, "-o", join(scratch, "truth.txt"));
  return { title: `Generated, ${figure(actions / 1e6)}M actions, 15 topics`, network, log, topics: 15 };
}

/** @param {string} name */
function real(name) {
  const [network, log] = [realData(`logs/${name}/graph.csv`), realData(`logs/${name}/log.csv`)];
  return network && log ? [{ title: `${name}, 5 topics`, network, log, topics: 5 }] : [];
}

/** @param {import("./measure.mjs").Bench} bench */
export async function learn(bench) {
  const digg = real("digg-clean");
  const row = table("Seconds on two workers", ["Log", "Job", "Page (budget)", "Command line", "Page's memory, MB"]);
  for (const { title, network, log, topics } of digg) {
    for (const [model, budget] of Object.entries({ tic: 2, air: 6 })) {
      const page = await inPage(bench, { network, log }, { job: "learn", learning: { model, topics } }, WORKERS);
      const flags = ["--model", model, "--topics", String(topics), "--threads", String(WORKERS)];
      const native = await median(bench, () =>
        onCommandLine("learn", network, log, ...flags, "-o", join(scratch, "m")),
      );
      row(
        title,
        `Learn ${model.toUpperCase()}`,
        within(page.seconds, budget),
        figure(native.seconds),
        figure(page.megabytes),
      );
    }
    const files = { network, model: join(scratch, "m") };
    const selection = { k: 10, methods: ["greedy"] };
    const scenario = {
      job: "select",
      model: { kind: "air", probabilities: "model_file" },
      selection,
      sampling: { runs: 200 },
    };
    const page = await inPage(bench, files, scenario, WORKERS);
    const flags = ["--params", files.model, "-k", "10", "--runs", "200", "--threads", String(WORKERS)];
    const native = await median(bench, () => onCommandLine("select", network, ...flags));
    row(title, "10 AIR seeds", within(page.seconds, 5), figure(native.seconds), figure(page.megabytes));
  }
}

/** @param {import("./measure.mjs").Bench} bench */
export async function learnLarge(bench) {
  const { title, network, log, topics } = paperSized();
  const row = table("Seconds on two workers, once", ["Log", "Job", "Page (budget)", "Page's memory, MB (budget)"]);
  for (const [model, budget] of Object.entries({ tic: 20, air: 120 })) {
    const scenario = { job: "learn", learning: { model, topics } };
    const page = await inPage({ ...bench, repeats: 0 }, { network, log }, scenario, WORKERS);
    row(title, `Learn ${model.toUpperCase()}`, within(page.seconds, budget), within(page.megabytes, 1000));
  }
}

export async function gem() {
  const lastfm = real("lastfm-clean");
  const row = table("AIR's default against 1,400 passes of the published GEM, on the command line", [
    ...["Log", "GEM's objective", "GEM, seconds", "Passes to match it", "Default, seconds", "Sooner (target)"],
  ]);
  for (const { title, network, log, topics } of lastfm) {
    const fit = (/** @type {string[]} */ ...flags) =>
      onCommandLine("learn", network, log, "--model", "air", "--topics", String(topics), ...flags);
    const published = fit("--as-published");
    const matches = (/** @type {{ objective: number }} */ pass) => pass.objective >= published.objective;
    const passes = 1 + fit("--iterations", "300").history.findIndex(matches);
    if (passes === 0) throw new Error(`${title}: the default does not reach the objective of GEM`);
    const { seconds } = fit("--iterations", String(passes));
    row(
      title,
      published.objective.toFixed(0),
      figure(published.seconds),
      String(passes),
      figure(seconds),
      against(published.seconds / seconds, 25),
    );
  }
}
