// Simulation and seed selection under IC and LT, beside CyNetDiff and PyNetIM.

import { join } from "node:path";
import { kindling } from "../tests/browser/harness.mjs";
import { against, figure, inPage, inPeer, median, onCommandLine, realData, scratch, table } from "./measure.mjs";

const RULES = [
  { name: "IC, weighted cascade", model: "ic", probability: null, simulate: 8, select: 15, certify: 48 },
  { name: "IC, p = 0.01", model: "ic", probability: 0.01, simulate: 8, select: 0, certify: 0 },
  { name: "IC, p = 0.1", model: "ic", probability: 0.1, simulate: 8, select: 75, certify: 650 },
  { name: "LT", model: "lt", probability: null, simulate: 3.5, select: 10, certify: 32 },
];

function cases() {
  const generated = join(scratch, "generated.txt");
  kindling("generate", "ba", "--nodes", "20000", "--links", "3", "-o", generated);
  const graphs = [
    { title: "NetHEPT", graph: realData("graphs/nethept-wc.txt"), runs: 100_000 },
    { title: "Barabási–Albert", graph: generated, runs: 20_000 },
    { title: "wiki-Vote", graph: realData("graphs/wiki-Vote.txt"), runs: 50_000 },
  ];
  return graphs.flatMap(({ title, graph, runs }) =>
    (graph ? RULES : []).map((rule) => ({
      ...rule,
      title: `${title}, ${rule.name}`,
      graph: String(graph),
      runs,
      flags: ["--model", rule.model, ...(rule.probability ? ["--prob", String(rule.probability)] : [])],
      spec: { kind: rule.model, probabilities: rule.probability ? { constant: rule.probability } : "auto" },
    })),
  );
}

/** @param {import("./measure.mjs").Bench} bench */
export async function simulate(bench) {
  const all = cases();
  const row = table("Seconds to simulate from the 50 nodes of highest degree, on one thread", [
    ...["Network, model", "Runs", "CyNetDiff", "PyNetIM", "Page", "Page, sustained", "Command line, sustained"],
    ...["Page against the faster peer (target)", "Sustained (target)"],
  ]);
  for (const { title, graph, runs, model, probability, flags, spec, simulate: target } of all) {
    const { seeds } = onCommandLine("select", graph, "-k", "50", "--method", "degree", "--runs", "2");
    const page = await inPage(bench, { network: graph }, { model: spec, seeds, sampling: { runs } }, 1);
    const native = await median(bench, () =>
      onCommandLine("spread", graph, ...flags, "--seeds", seeds.join(), "--runs", String(runs), "--threads", "1"),
    );
    /** @type {number[]} */
    const peers = [];
    for (const peer of ["cynetdiff", "pynetim"]) {
      const job = { peer, graph, model, probability, seeds: seeds.map(Number), runs: runs / 10 };
      const { seconds, answer } = await median({ ...bench, repeats: 3 }, () => inPeer(job));
      // A tenth of the runs has ten times the variance.
      if (Math.abs(answer - page.spread) > 5 * Math.sqrt(11) * page.std_error) {
        throw new Error(`${title}: ${peer} gives ${answer}, and the page ${page.spread} ± ${page.std_error}`);
      }
      peers.push(seconds);
    }
    const short = await inPage(bench, { network: graph }, { model: spec, seeds, sampling: { runs: runs / 10 } }, 1);
    const ratios = [short.seconds, page.seconds / 10].map((seconds) => against(Math.min(...peers) / seconds, target));
    row(
      title,
      String(runs / 10),
      ...[...peers, short.seconds, page.seconds / 10, native.seconds / 10].map(figure),
      ...ratios,
    );
  }
}

/** @param {import("./measure.mjs").Bench} bench */
export async function select(bench) {
  // Where cascades are giant IMM takes minutes, so that case is timed on NetHEPT alone.
  const all = cases().filter(
    (rule) => rule.select > 0 && (rule.probability === null || rule.title.startsWith("NetHEPT")),
  );
  const row = table("Seconds to choose 50 seeds on one thread, with the seeds' spread", [
    ...["Network, model", "PyNetIM IMM, ε = 0.1", "Page", "Command line"],
    ...["Page against IMM (target on NetHEPT)", "Page, ε = 0.01", "Against IMM (target on NetHEPT)"],
  ]);
  for (const { title, graph, model, probability, flags, spec, select: target, certify } of all) {
    const page = await inPage(bench, { network: graph }, { job: "select", model: spec, selection: { k: 50 } }, 1);
    const native = await median(bench, () => onCommandLine("select", graph, ...flags, "-k", "50", "--threads", "1"));
    const peer = inPeer({ peer: "pynetim", graph, model, probability, k: 50 });
    peer.spread = onCommandLine("spread", graph, ...flags, "--seeds", peer.answer.join()).spread;
    const cells = [peer, page, native].map(({ seconds, spread }) => `${figure(seconds)} (${spread.toFixed(0)})`);
    const certified = await inPage(
      bench,
      { network: graph },
      { job: "select", model: spec, selection: { k: 50, epsilon: 0.01 } },
      1,
    );
    row(
      title,
      ...cells,
      against(peer.seconds / page.seconds, target),
      figure(certified.seconds),
      against(peer.seconds / certified.seconds, certify),
    );
  }
}
