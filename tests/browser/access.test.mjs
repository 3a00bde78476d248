import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import axe from "axe-core";
import { button, dropOnly, link, settled, startSite } from "./harness.mjs";

const site = await startSite();
after(() => site.stop());

const { lessons } = JSON.parse(readFileSync("static/lessons/index.json", "utf8"));

async function assertAccessible(page, where) {
  await settled(page);
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
  const grave = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
  assert.deepEqual(
    grave.flatMap(({ id, nodes }) => nodes.map((node) => `${where}: ${id} at ${node.target}`)),
    [],
  );
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${where} overflows`);
}

for (const [colorScheme, width] of [
  ["light", 1440],
  ["dark", 390],
]) {
  test(`axe finds nothing serious in any view, dialog or lesson: ${colorScheme}, ${width} px`, async () => {
    const { page, faults } = await site.open("", {
      colorScheme,
      viewport: { width, height: 900 },
      reducedMotion: "reduce",
    });
    const visit = async (name) => {
      await settled(page);
      await button(page, name).click();
      await settled(page);
      await page.evaluate(() =>
        document.querySelectorAll("details").forEach((fold) => void fold.setAttribute("open", "")),
      );
      await assertAccessible(page, name);
    };
    for (const name of ["Export", "Open the report", "Close", "Share", "Close", "Lessons", "Close", "Gallery", "Close"])
      await visit(name);
    for (const name of ["Simulate", "Learn", "Test", "Robustness"]) await visit(name);
    await dropOnly(page, "ties.csv", "source,target,note\nbo,al,x\ncy,al,y\n");
    await page.getByText("Say which way influence runs").waitFor();
    await assertAccessible(page, "the preview");
    const race = link({ job: "sample", network: { built_in: "karate" }, race: { budget: 600 } });
    const steps = (name) => JSON.parse(readFileSync(`static/lessons/${name}.json`, "utf8")).steps;
    const quick = (name) =>
      steps(name).flatMap((step, index) =>
        step.scenario?.job === "sample" ? [] : `#lesson=${name}&step=${index + 1}`,
      );
    for (const address of [race, "#embed=results.charts.count.item.timeline", ...lessons.flatMap(quick)]) {
      await page.goto(site.home + address);
      await page.waitForFunction((asked) => location.hash !== asked, address);
      await assertAccessible(page, address.slice(0, 40));
    }
    assert.deepEqual(faults, []);
  });
}

test("the main job is done by keyboard alone", async () => {
  const { page, faults } = await site.open("", { reducedMotion: "reduce" });
  const reach = async (control) => {
    await settled(page);
    for (let tabs = 0; !(await control.evaluate((element) => element === document.activeElement)); tabs++) {
      assert.ok(tabs < 150, "Tab reaches it");
      await page.keyboard.press("Tab");
    }
  };
  const press = async (control) => {
    await reach(control);
    await page.keyboard.press("Enter");
  };
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), press(page.getByLabel("Open a file…"))]);
  await chooser.setFiles({
    name: "star.txt",
    mimeType: "text/plain",
    buffer: Buffer.from("a b 1\na c 1\nc d 1\ne f 1\n"),
  });
  await press(button(page, '"a" influences "b"'));
  await press(button(page, "Done"));
  await reach(page.getByRole("textbox", { name: "Number of seeds" }));
  await page.keyboard.type("1");
  await page.keyboard.press("Enter");
  await press(button(page, "Simulate these seeds"));
  await reach(page.getByRole("searchbox"));
  await page.keyboard.type("e");
  await press(button(page, "Seed"));
  await page.getByText("6 reached · step 2 of 2").waitFor();
  await press(button(page, "Step back"));
  await page.getByText("5 reached · step 1 of 2").waitFor();
  await press(button(page, "Export"));
  const [download] = await Promise.all([page.waitForEvent("download"), press(button(page, "CSV"))]);
  assert.match(readFileSync(await download.path(), "utf8"), /\nd,1,/);
  await page.keyboard.press("Escape");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  assert.deepEqual(faults, []);
});
