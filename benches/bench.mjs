// Times the real page in Chromium, the command line and the peers in one run. See docs/speed.md.

import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { startSite } from "../tests/browser/harness.mjs";
import { select, simulate } from "./cascades.mjs";
import { features, growth } from "./features.mjs";
import { firstScreen } from "./first-screen.mjs";
import { read } from "./reading.mjs";
import { robust } from "./robustness.mjs";
import { gem, learn, learnLarge } from "./topics.mjs";
import { large, workbench } from "./workbench.mjs";

/** @type {Record<string, (bench: import("./measure.mjs").Bench) => Promise<void>>} */
const PARTS = {
  "first-screen": firstScreen,
  read,
  workbench,
  simulate,
  select,
  large,
  learn,
  "learn-large": learnLarge,
  gem,
  robust,
  features,
  growth,
};

const { values, positionals } = parseArgs({
  options: { repeats: { type: "string", default: "3" }, help: { type: "boolean" } },
  allowPositionals: true,
});
const repeats = Number(values.repeats);
if (values.help || !(Number.isInteger(repeats) && repeats > 0) || positionals.some((name) => !(name in PARTS))) {
  console.log(`./dev bench [--repeats N] [${Object.keys(PARTS).join("] [")}]`);
  console.log("Runs the parts named, or all of them. Each time is the median of N runs (default: 3).");
  process.exit(values.help ? 0 : 2);
}

const site = await startSite();
try {
  console.log(`${cpus().length} cores of ${cpus()[0].model}, Chromium ${site.browser.version()}`);
  for (const name of positionals.length ? positionals : Object.keys(PARTS)) await PARTS[name]({ site, repeats });
} finally {
  await site.stop();
}
