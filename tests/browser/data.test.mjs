import assert from "node:assert/strict";
import { once } from "node:events";
import { copyFileSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import {
  button,
  downloaded,
  drop,
  dropOnly,
  enter,
  kindling,
  link,
  opened,
  otherTool,
  results,
  settled,
  startSite,
  timeless,
} from "./harness.mjs";

const [site, folder] = [await startSite(), mkdtempSync(join(tmpdir(), "kindling-"))];
after(async () => {
  await site.stop();
  rmSync(folder, { recursive: true });
});

const CALM = { reducedMotion: "reduce" };
const ODD = "source,target,p\n=1+1,<b>x</b>,0.5\n<b>x</b>,Zoë & #co,0.25\n=1+1,@home,1\n";
const rowsOf = (text) =>
  text
    .trim()
    .split("\n")
    .filter((line) => !line.startsWith("#"))
    .map((line) => line.split(/[ ,]/));
const offer = (page, group, name) =>
  page.getByRole("group", { name: group, exact: true }).getByRole("button", { name });
const exported = async (page, group, name) => {
  await button(page, "Export").click();
  const path = await downloaded(page, offer(page, group, name));
  await button(page, "Close").click();
  return path;
};

/** A generated shop, as its analyst would keep it: titles, names, dates, and followers first. */
function workbook() {
  const [log, path] = [join(folder, "log.csv"), join(folder, "shop.xlsx")];
  const arcs = rowsOf(kindling("generate", "communities", "--nodes", "150", "--topics", "3", "--log", log));
  const id = (node) => 1000 + Number(node);
  const name = (node) => (node === 0 ? "=1+1" : `Customer ${node}`);
  const date = (step) => ({ date: new Date(Date.UTC(2025, 2, 1 + Number(step))).toISOString().slice(0, 10) });
  const orders = rowsOf(readFileSync(log, "utf8")).slice(1);
  otherTool("write_workbook", path, {
    Followers: [["Who follows whom, March"], [], ["Fan", "Account"], ...arcs.map(([a, b]) => [id(b), id(a)])],
    Orders: [
      ["Order date", "Product", "Price", "Customer ID"],
      ...orders.map(([user, item, step]) => [date(step), `SKU-${item}`, 9.5, id(user)]),
    ],
    People: [["Id", "Name"], ...Array.from({ length: 150 }, (_, node) => [id(node), name(node)])],
  });
  return { path, arcs: arcs.length, orders: orders.length };
}

test("an analyst's workbook becomes a named seed list and a one-page report", async () => {
  const { path, arcs, orders } = workbook();
  const { page, faults } = await site.open("", CALM);
  await page.getByLabel("Open a file…").setInputFiles(path);
  const dialog = page.getByRole("dialog", { name: "Check your data" });
  await dialog.getByText(`${orders.toLocaleString("en")} actions`).waitFor();
  await dialog.getByText(`150 nodes, ${arcs} arcs`).waitFor();
  const roles = await dialog
    .getByRole("region", { name: "A log of actions" })
    .locator("thead option:checked")
    .allTextContents();
  assert.deepEqual(roles, ["Time", "Item", "Not used", "User"]);
  await dialog.getByRole("button", { name: /^"Customer \d+" follows "=1\+1", so "=1\+1" influences/ }).click();
  await button(page, "Done").click();

  await button(page, "Test it").click();
  await page.getByText(/^TIC beats the simple baselines/).waitFor();
  await button(page, "Choose seeds with the learned model").click();
  const report = await results(page);
  const list = readFileSync(await exported(page, "Seed list", "CSV"), "utf8")
    .trim()
    .split("\n")
    .map((line) => line.split(","));
  assert.deepEqual(list.shift(), ["rank", "seed", "id", "gain", "spread", "lower", "upper"]);
  assert.deepEqual(
    list.map((row) => row[1]),
    report.seeds.map((seed) => (seed === "=1+1" ? "'=1+1" : seed)),
  );
  assert.ok(report.seeds.includes("=1+1"), "the generator's first node is a hub");
  const [, , id, , spread, lower, upper] = list.at(-1).map(Number);
  assert.ok(id >= 1000 && spread === report.spread && lower < spread && spread < upper);

  await enter(page, "Number of seeds", 60);
  await settled(page);
  await button(page, "Export").click();
  await button(page, "Open the report").click();
  const sheet = page.getByRole("article", { name: "Report" });
  for (const text of [report.seeds[1], "TIC beats the simple baselines", 'so "=1+1" influences', "95% interval"]) {
    assert.ok((await sheet.textContent()).includes(text), text);
  }
  for (const format of ["A4", "Letter"]) {
    assert.match((await page.pdf({ format })).toString("latin1"), /\/Type \/Pages\s+\/Count 1\s/);
  }
  await button(page, "Close").click();

  const [before, project] = [timeless(await results(page)), join(folder, "shop.kindling")];
  const picture = readFileSync(await exported(page, "Picture", "SVG"), "utf8");
  copyFileSync(await exported(page, "Project", "Save project"), project);
  assert.deepEqual(timeless(JSON.parse(kindling("run", project, "--json"))), before);
  const other = await site.open("", CALM);
  await other.page.getByLabel("Open a file…").setInputFiles(project);
  await opened(other.page, "shop.xlsx");
  assert.deepEqual(timeless(await results(other.page)), before);
  assert.equal(readFileSync(await exported(other.page, "Picture", "SVG"), "utf8"), picture);
  assert.deepEqual([...faults, ...other.faults], []);

  const linked = (await site.open(page.url(), CALM)).page;
  await linked.getByLabel("Choose the file…").setInputFiles(path);
  await opened(linked, "shop.xlsx");
  assert.deepEqual(timeless(await results(linked)), before);
});

test("the direction is asked with a real row, and columns can be given other roles", async () => {
  const { page, faults } = await site.open(
    link({ job: "select", network: { built_in: "karate" }, selection: { k: 1 } }),
  );
  await settled(page);
  await dropOnly(page, "ties.csv", "source,target,trust\nbo,al,1.0\ncy,al,0.5\n");
  await page.getByText("Say which way influence runs").waitFor();
  assert.ok(await button(page, "Done").isDisabled());
  await button(page, '"bo" follows "al", so "al" influences "bo"').click();
  await page.getByLabel("Column 3").selectOption("Probability");
  await settled(page);
  await button(page, "Done").click();
  const { seeds, exact } = await results(page);
  assert.deepEqual([seeds, exact], [["al"], 2.5]);

  await dropOnly(page, "other.txt", "x y\ny z\n");
  await page.getByText("Read 3 nodes, 2 arcs.").waitFor();
  await button(page.getByRole("dialog"), "Cancel").click();
  assert.equal((await results(page)).exact, 2.5);
  assert.deepEqual(faults, []);
});

test("text that is not UTF-8 gets a choice of encoding, and pasted rows open", async () => {
  const { page, faults } = await site.open("", CALM);
  const buffer = Buffer.from("source;target;p\nZoë;René;0,5\n", "latin1");
  await page.getByLabel("Open a file…").setInputFiles({ name: "old.csv", mimeType: "text/csv", buffer });
  await page.getByText("this is not UTF-8 text").waitFor();
  await button(page, "Read it as windows-1252").click();
  await button(page, '"Zoë" influences "René"').click();
  await button(page, "Done").click();
  assert.deepEqual((await results(page)).seeds, ["Zoë", "René"]);

  await page.evaluate(() => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", "Follower\tFollowed\r\nbo\tal\r\ncy\tal\r\n");
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  });
  await opened(page, "Pasted rows");
  assert.equal((await results(page)).seeds[0], "al");
  assert.deepEqual(faults, []);
});

test("exports open in networkx with the same counts, and labels stay text in each", async () => {
  const { page, faults } = await site.open(
    link({ job: "select", network: { built_in: "karate" }, selection: { k: 1 } }),
    CALM,
  );
  await settled(page);
  await drop(page, "odd.csv", ODD);
  const arcs = [
    ["<b>x</b>", "Zoë & #co", 0.25],
    ["=1+1", "<b>x</b>", 0.5],
    ["=1+1", "@home", 1],
  ];
  for (const [group, name, kind] of [
    ["Network", "GraphML", "graphml"],
    ["Network", "GEXF", "gexf"],
    ["Probabilities", "Edge list", "edgelist"],
  ]) {
    const graph = otherTool("read_network", await exported(page, group, name), kind);
    assert.deepEqual([graph.directed, Object.keys(graph.nodes).length, graph.arcs], [true, 4, arcs]);
    if (kind === "edgelist") continue;
    assert.deepEqual([graph.nodes["=1+1"].seed_rank, graph.nodes["@home"].chance], [1, 1]);
    assert.ok(Math.abs(graph.nodes["Zoë & #co"].chance - 0.125) < 0.02);
  }
  const texts = (path) =>
    page.evaluate(
      (svg) => {
        const parsed = new DOMParser().parseFromString(svg, "image/svg+xml");
        return parsed.querySelector("parsererror, b")
          ? []
          : [...parsed.querySelectorAll("text")].map((text) => text.textContent.trim());
      },
      readFileSync(path, "utf8"),
    );
  const labels = await texts(await exported(page, "Picture", "SVG"));
  for (const label of ["<b>x</b>", "=1+1", "Zoë & #co", "Seed"]) assert.ok(labels.includes(label), label);
  const widthOf = (path) => readFileSync(path).readUInt32BE(16);
  assert.ok(widthOf(await exported(page, "Picture", "PNG")) > 2000);

  await button(page, "Table, save").first().click();
  assert.ok((await texts(await downloaded(page, button(page, "Save SVG")))).includes("Spread by number of seeds"));
  assert.equal(widthOf(await downloaded(page, button(page, "Save PNG"))), 2040);
  const numbers = readFileSync(await downloaded(page, button(page, "Save CSV")), "utf8");
  assert.ok(numbers.includes(`Reverse sampling,1,${(await results(page)).spread},`));
  assert.deepEqual(faults, []);
});

test("work survives a reload until it is wiped", async () => {
  const { page, faults } = await site.open("", CALM);
  await settled(page);
  await drop(page, "odd.csv", ODD);
  await enter(page, "Number of seeds", 2);
  const [before, address] = [timeless(await results(page)), page.url()];
  await page.reload();
  assert.deepEqual(timeless(await results(page)), before);

  await page.goto(site.home);
  await page.getByText("Kept on this device").click();
  await page.getByRole("link", { name: "odd.csv" }).click();
  await opened(page, "odd.csv");
  assert.deepEqual(timeless(await results(page)), before);

  await button(page, "Wipe what is stored").click();
  await page.getByText("Kept on this device").waitFor({ state: "detached" });
  await enter(page, "Number of seeds", 1);
  await settled(page);
  await page.goto("about:blank");
  await page.goto(address);
  await page.getByText("This scenario needs odd.csv").waitFor();
  assert.deepEqual(faults, []);
});

test("blocked storage is said so, and costs nothing else", async () => {
  const { page } = await site.open("", CALM);
  await page.addInitScript(() => {
    IDBFactory.prototype.open = () => {
      throw new DOMException("Blocked", "SecurityError");
    };
  });
  await page.reload();
  await settled(page);
  await drop(page, "odd.csv", ODD);
  await page.getByText("The browser will not store your files").waitFor();
  assert.equal((await results(page)).nodes, 4);
});

test("a URL opens, and a link to another site's file waits for a click", async () => {
  let asked = 0;
  const host = createServer((request, response) => {
    asked++;
    response.writeHead(request.url === "/odd.csv" ? 200 : 404, { "access-control-allow-origin": "*" }).end(ODD);
  });
  await once(host.listen(0, "127.0.0.1"), "listening");
  after(() => host.close());
  const origin = `http://127.0.0.1:${host.address().port}`;
  const { page } = await site.open("", CALM);
  await page.getByText("Paste, or open a URL").click();
  for (const name of ["lost.csv", "odd.csv"]) {
    await page.getByRole("textbox", { name: "URL" }).fill(`${origin}/${name}`);
    await button(page, "Fetch it").click();
    await opened(page, name);
    if (name === "lost.csv") await page.getByText(/status 404\. Check the address/).waitFor();
  }
  const expected = timeless(await results(page));

  const other = (await site.open(page.url(), CALM)).page;
  const fetchIt = other.getByRole("button", { name: "Fetch it from 127.0.0.1" });
  await fetchIt.waitFor();
  await settled(other);
  assert.equal(asked, 2);
  await fetchIt.click();
  await opened(other, "odd.csv");
  assert.deepEqual(timeless(await results(other)), expected);
});

const data = process.env.KINDLING_DATA;
for (const [name, files, counts] of [
  [
    "Last.fm",
    ["lastfm/user_friends.dat", "lastfm/user_taggedartists.dat"],
    ["1,892 nodes, 25,434 arcs", "71,064 actions"],
  ],
  ["Digg", ["digg-raw/digg_friends_sliced.csv", "digg-raw/digg_votes1_sliced.csv"], ["149,923 actions"]],
]) {
  test(`the raw ${name} files load with no editing`, { skip: !data && "KINDLING_DATA is not set" }, async () => {
    const { page, faults } = await site.open("", CALM);
    await page.getByLabel("Open a file…").setInputFiles(files.map((file) => join(data, "logs", file)));
    for (const count of counts) await page.getByRole("dialog").getByText(count).first().waitFor();
    assert.deepEqual([await page.locator(".refusal").count(), faults], [0, []]);
    await page.context().close();
  });
}
