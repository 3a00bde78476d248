// What a visitor meets first: how soon a cascade plays, and how fast the topic slider answers.
import { settled } from "../tests/browser/harness.mjs";
import { median, table, within } from "./measure.mjs";

/** Runs in the page from its start, and notes when the timeline first has a cascade to play. */
function watchStart() {
  const shown = new Promise((resolve) => {
    const check = () =>
      document.querySelector(".timeline strong") && requestAnimationFrame(() => resolve(performance.now()));
    new MutationObserver(check).observe(document, { subtree: true, childList: true });
  });
  Object.assign(window, { shown });
}

/**
 * Runs in the page: moves a slider, and waits for the frame with the new seeds and spread.
 * @param {number} percent
 * @returns {Promise<number>}
 */
function slide(percent) {
  const slider = /** @type {HTMLInputElement} */ (document.querySelector(".mixer input"));
  const results = /** @type {HTMLElement} */ (document.querySelector(".results"));
  const started = performance.now();
  slider.value = String(percent);
  slider.dispatchEvent(new InputEvent("input", { bubbles: true }));
  return new Promise((resolve) => {
    const isNew = () => results.dataset.state === "done" && results.textContent?.includes(`item: ${percent}% Music`);
    const check = () => isNew() && requestAnimationFrame(() => resolve(performance.now() - started));
    new MutationObserver(check).observe(results, {
      subtree: true,
      childList: true,
      characterData: true,
      attributes: true,
    });
  });
}

/** @param {import("./measure.mjs").Bench} bench */
export async function firstScreen(bench) {
  const report = await median(bench, async () => {
    const { page } = await bench.site.open("about:blank");
    await page.addInitScript(watchStart);
    await page.goto(bench.site.home);
    const seconds = Number(await page.evaluate("shown")) / 1e3;
    await settled(page);
    await page.waitForTimeout(2000);
    const moves = [];
    for (const percent of [70, 60, 50, 40, 30, 20, 10, 45, 90]) {
      moves.push(await page.evaluate(slide, percent));
      await page.waitForTimeout(150);
    }
    await page.context().close();
    return { seconds, moves: moves.sort((a, b) => a - b) };
  });
  const row = table("The first screen, in a fresh profile, served locally", [
    "A cascade on screen, seconds (budget)",
    "Topic slider, median ms (budget)",
    "Slowest of nine moves",
  ]);
  row(within(report.seconds, 1), within(report.moves[4], 100), within(report.moves[8], 100));
}
