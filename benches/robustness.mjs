// LUGreedy and the samplers' race on NetHEPT.

import { figure, inPage, median, onCommandLine, realData, table, within } from "./measure.mjs";

const WORKERS = 2;

/** @param {import("./measure.mjs").Bench} bench */
export async function robust(bench) {
  const network = realData("graphs/nethept-robust.txt");
  if (!network) return;
  const row = table("Seconds on two workers, NetHEPT, 50 seeds", ["Job", "Page (budget)", "Command line"]);
  const scenario = { job: "robust", selection: { k: 50 }, robustness: { sweep: false } };
  const page = await inPage(bench, { network }, scenario, WORKERS);
  const native = await median(bench, () => onCommandLine("robust", network, "-k", "50", "--threads", String(WORKERS)));
  row("LUGreedy and its gap ratio, width 0.1", within(page.seconds, 1), figure(native.seconds));
  const race = await inPage({ ...bench, repeats: 0 }, { network }, { ...scenario, job: "sample" }, WORKERS);
  row("The race of four samplers, once", figure(race.seconds), "");
}
