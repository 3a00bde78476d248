import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { button, enter, kindling, link, results, settled, startSite, timeless } from "./harness.mjs";

const site = await startSite();
after(() => site.stop());

const CALM = { reducedMotion: "reduce" };
const fileOf = (name) => JSON.parse(readFileSync(`static/lessons/${name}.json`, "utf8"));
const { lessons, gallery } = fileOf("index");

const slide = (name, value) => (page) => page.getByRole("slider", { name }).fill(String(value));
const type = (label, value) => (page) => enter(page, label, value);
const seed = (labels) => async (page) => {
  await page.getByText("Or type them").click();
  await page.getByRole("textbox", { name: "Seeds", exact: true }).fill(labels);
  await button(page, "Use these seeds").click();
};
async function selectArc(page, source, target) {
  await page.getByText("Type an arc").click();
  await enter(page, "From", source);
  await enter(page, "To", target);
  await button(page, "Add or select it").click();
}

/** For each step: the option to press, the number to type, or what to do to meet the goal. */
const SOLUTIONS = {
  cascade: ["Cy hears", 0.58, slide("Chance that a try succeeds", 50)],
  threshold: ["Cy's", 2.65, (page) => selectArc(page, "Ann", "Cy").then(() => enter(page, "Ann → Cy", 0.5))],
  simulate: [type("Runs", 2500), /^100$/],
  greedy: [seed("Ann, Bo"), "The best single seed", type("Number of seeds", 5)],
  fast: ["Nothing", 34, "Each sample tells"],
  topics: [slide("Sport", 100), slide("Sport", 100)],
  learning: [type("Topics", 3), seed("4")],
  robust: [type("Width", 0.02), "The rest of each cascade"],
};

test("every lesson is finished in turn, and no question passes unanswered", async () => {
  const { page, faults } = await site.open("", CALM);
  await button(page, "Lessons").click();
  await page.getByRole("link", { name: fileOf(lessons[0]).title }).click();
  const question = page.getByRole("group", { name: "Question" });
  const check = async (typed) => {
    await settled(page);
    if (typed !== undefined) await question.getByRole("textbox").fill(String(typed));
    await button(page, "Check").click();
  };
  for (const name of lessons) {
    for (const [index, step] of fileOf(name).steps.entries()) {
      const solution = SOLUTIONS[name][index];
      await page.getByRole("heading", { name: step.title, exact: true }).waitFor();
      await settled(page);
      if (step.question.check.choice)
        await question.getByRole("button").filter({ hasNotText: solution }).first().click();
      else await check(step.question.check.number && solution + 3);
      await question.getByText("Not yet.").waitFor();

      if (step.question.check.choice) await question.getByRole("button").filter({ hasText: solution }).click();
      else await check(step.question.check.number ? solution : await solution(page));
      await question.getByText("Right.").waitFor({ timeout: 10_000 });
      if (step.keep) await page.getByRole("row", { name: /Your ranking.*the same seeds/ }).waitFor();
      await page.locator(".onward > :last-child").click();
    }
  }
  await page.getByRole("dialog", { name: "Lessons" }).waitFor();
  assert.deepEqual(faults, []);
});

test("every gallery entry opens in one click, with its chart and the origin of its data", async () => {
  const { page, faults } = await site.open("", CALM);
  for (const name of gallery) {
    const { title } = fileOf(name);
    await button(page, "Gallery").click();
    await page.getByRole("link", { name: title }).click();
    await page.getByRole("heading", { name: title, exact: true }).first().waitFor();
    await settled(page);
    await page.locator('.results[data-state="done"] figure canvas').first().waitFor();
    assert.match(await page.locator(".guide").textContent(), /generated|built-in/);
  }
  assert.deepEqual(faults, []);
});

test("a lesson's link keeps its step and the student's changes, and back and forward work", async () => {
  const { page, faults } = await site.open("#lesson=simulate", CALM);
  await enter(page, "Runs", 400);
  await settled(page);
  const figure = await page.locator(".big").textContent();
  const other = (await site.open(page.url(), CALM)).page;
  await settled(other);
  assert.deepEqual(
    [await other.locator(".guide h2").textContent(), await other.locator(".big").textContent()],
    ["Closing in", figure],
  );

  await page.getByRole("link", { name: "Next" }).click();
  await page.getByText("Les Misérables: 77 nodes").waitFor();
  await page.goBack();
  await page.getByText("the mean of 400 runs").waitFor();
  await page.goForward();
  await page.getByRole("heading", { name: "When exact is out of reach" }).waitFor();
  assert.deepEqual(faults, []);
});

test("nodes and arcs are drawn, weighed, cut and undone, and a link holds the drawing", async () => {
  const drawn = {
    nodes: [
      ["A", [-2, 0]],
      ["B", [2, 0]],
    ],
    arcs: [["A", "B", 0.5]],
  };
  const { page, faults } = await site.open(link({ network: { drawn }, seeds: ["A"] }), CALM);
  await settled(page);
  const box = await page.locator(".picture canvas").boundingBox();
  const click = async (x, y) => {
    await page.mouse.click(box.x + box.width / 2 + 75 * x, box.y + box.height / 2 + 75 * y);
    await settled(page);
  };
  const exact = async () => (await results(page)).exact;
  await button(page, "Draw").click();
  await click(2, 0);
  await click(2, 2);
  assert.equal(await exact(), 1.75);
  await click(0, 0);
  await enter(page, "A → B", 1);
  assert.equal(await exact(), 2.5);
  await enter(page, "A → B", 30);
  await page.getByText(/"A" → "B" has 30, which is not a probability/).waitFor();
  await button(page, "Dismiss").click();
  await button(page, "Cut").click();
  await click(2, 1);
  assert.equal(await exact(), 2);
  await click(2, 0);
  assert.deepEqual([await exact(), (await results(page)).nodes], [1, 2]);
  await button(page, "Undo").click();
  await page.keyboard.press("Control+z");
  const before = timeless(await results(page));
  assert.equal(before.exact, 2.5);
  assert.deepEqual(timeless(await results((await site.open(page.url(), CALM)).page)), before);
  assert.deepEqual(timeless(JSON.parse(kindling("run", page.url(), "--json", "--chances"))), before);
  assert.deepEqual(faults, []);
});

test("two seed sets stand side by side under the same coin flips", async () => {
  const { page, faults } = await site.open(link({ network: { built_in: "karate" }, seeds: ["0"] }), CALM);
  await page.getByLabel("Compare with a case B").check();
  const same = await results(page);
  assert.deepEqual([same.rival.spread, same.rival.difference_std_error], [same.spread, 0]);
  await page.getByText(/Reached: A (\d+), B \1\b/).waitFor();
  await page.getByText("Type the seeds of B").click();
  await page.getByRole("textbox", { name: "Seeds of B" }).fill("0, 16");
  await button(page, "Use these for B").click();
  const { rival, std_error } = await results(page);
  assert.ok(rival.difference > 0 && rival.difference_std_error < std_error / 2);
  assert.deepEqual(faults, []);
});
