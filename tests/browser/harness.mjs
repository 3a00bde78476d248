// Serves dist/ as plain files under a sub-path, and drives the page in Chromium.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { deflateSync } from "node:zlib";
import { chromium } from "playwright-core";
import sirv from "sirv";

export const PROGRAM = process.env.KINDLING_CLI ?? "target/release/kindling";
const SUB_PATH = "/some/sub-path";

/** @typedef {import("playwright-core").Page} Page */

/** @param {string} folder */
export async function startSite(folder = "dist") {
  const files = sirv(folder, { dev: true });
  const server = createServer((request, response) => {
    if (!request.url?.startsWith(`${SUB_PATH}/`)) return void response.writeHead(404).end();
    request.url = request.url.slice(SUB_PATH.length);
    files(request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  const home = `http://127.0.0.1:${port}${SUB_PATH}/`;
  const browser = await chromium.launch({ executablePath: process.env.KINDLING_CHROMIUM || undefined });
  return {
    home,
    browser,
    /**
     * Opens an address in a fresh profile. `faults` gathers errors, and requests that leave the site.
     * @param {string} address relative to the site, or whole
     * @param {import("playwright-core").BrowserContextOptions} [options]
     */
    async open(address = "", options = {}) {
      const context = await browser.newContext({ viewport: { width: 1440, height: 900 }, ...options });
      const page = await context.newPage();
      /** @type {string[]} */
      const faults = [];
      page.setDefaultTimeout(Number(process.env.KINDLING_PATIENCE ?? 120) * 1000);
      page.on("pageerror", (error) => faults.push(error.message));
      page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
      page.on("request", (request) => {
        if (![home, "blob:", "data:", "file:"].some((own) => request.url().startsWith(own))) faults.push(request.url());
      });
      await page.goto(new URL(address, home).href);
      return { page, faults };
    },

    /** Takes the site off the network, as the browser's own switch does not reach service workers. */
    unplug() {
      server.close();
      server.closeAllConnections();
    },

    async stop() {
      await browser.close();
      server.close();
    },
  };
}

/** @param {object} scenario */
export function link(scenario) {
  return `#s=${deflateSync(JSON.stringify({ version: 1, ...scenario })).toString("base64url")}`;
}

/**
 * @param {Page} page
 * @param {string} name
 */
export const button = (page, name) => page.getByRole("button", { name, exact: true });

/**
 * Waits until no job is running.
 * @param {Page} page
 */
export async function settled(page) {
  await page.locator('main[aria-busy="false"]').waitFor();
}

/**
 * Waits for a link to open, and agrees to its job if that is a large one.
 * @param {Page} page
 */
export async function goAhead(page) {
  const running = page.locator(".stage-message, .basis, .refusal, .activity");
  await running.first().waitFor({ state: "attached" });
  if (await button(page, "Run it").count()) await button(page, "Run it").click();
}

/**
 * Types into a field, and commits it.
 * @param {Page} page
 * @param {string} label
 * @param {string | number} value
 */
export async function enter(page, label, value) {
  const field = page.getByRole("textbox", { name: label, exact: true });
  await field.fill(String(value));
  await field.press("Enter");
}

/**
 * Drops a file on the page, and waits until it is open or refused.
 * @param {Page} page
 * @param {string} name
 * @param {string} text
 */
export async function drop(page, name, text) {
  await dropOnly(page, name, text);
  await opened(page, name);
}

/**
 * @param {Page} page
 * @param {string} name
 * @param {string} text
 */
export async function dropOnly(page, name, text) {
  const dataTransfer = await page.evaluateHandle(
    ([name, text]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], name));
      return transfer;
    },
    [name, text],
  );
  await page.dispatchEvent(".app", "dragover", { dataTransfer });
  await page.dispatchEvent(".drop-zone", "drop", { dataTransfer });
}

/**
 * Waits for a file, and accepts how it was read. Where that is asked, each row's first node influences its second.
 * @param {Page} page
 * @param {string} name
 */
export async function opened(page, name) {
  await page.locator(".basis, .refusal").getByText(name).first().waitFor();
  await settled(page);
  if (!(await page.getByRole("dialog").count()) || (await page.locator(".refusal").count())) return;
  if (await page.locator(".question.open").count()) await page.locator(".question button").first().click();
  await button(page, "Done").click();
  await page.getByRole("dialog").waitFor({ state: "detached" });
  await settled(page);
}

/**
 * What the "Save results" button gives.
 * @param {Page} page
 */
export async function results(page) {
  await settled(page);
  return JSON.parse(await saved(page, "Save results"));
}

/**
 * The text of the file that a button gives.
 * @param {Page} page
 * @param {string} name
 */
export async function saved(page, name) {
  return readFile(await downloaded(page, button(page, name)), "utf8");
}

/**
 * The path of the file that a control gives.
 * @param {Page} page
 * @param {import("playwright-core").Locator} control
 */
export async function downloaded(page, control) {
  const [download] = await Promise.all([page.waitForEvent("download"), control.click()]);
  return download.path();
}

/**
 * Calls a function of other_tools.py.
 * @param {unknown[]} call
 */
export function otherTool(...call) {
  const input = JSON.stringify(call);
  return JSON.parse(execFileSync("python3", ["tests/browser/other_tools.py"], { input, encoding: "utf8" }));
}

/** @param {string[]} args */
export function kindling(...args) {
  return execFileSync(PROGRAM, args, { encoding: "utf8", maxBuffer: 2 ** 30 });
}

/**
 * A report without its timings.
 * @param {object} report
 */
export function timeless(report) {
  return JSON.parse(JSON.stringify(report, (key, value) => (key === "seconds" ? undefined : value)));
}
