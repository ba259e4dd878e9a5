// Takes docs/page.png from the demo, and draws the page's icon.png from its icon.svg.
// It looks best with Debian's fonts-inter, fonts-jetbrains-mono and fonts-noto-color-emoji.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { repoRoot } from "../../scripts/bun.ts";
import { launchBrowser, newDevice } from "../support/browser.ts";
import { Sandbox } from "../support/sandbox.ts";
import { startServer } from "../support/server.ts";

using box = new Sandbox();
await using server = await startServer(box, { args: ["demo", "--serve"] });
await using browser = await launchBrowser();

const desktop = await newDevice(browser, 1280, { viewport: { width: 1120, height: 844 } });
await desktop.goto(server.pairUrl);
await desktop.getByRole("link", { name: /^shop/ }).first().click();
await desktop.locator(".evidence").waitFor();
const storageState = await desktop.context().storageState();
const phone = await newDevice(browser, 390, { storageState, colorScheme: "dark" });
await phone.goto(server.url);
await phone.locator("article").first().waitFor();

async function draw(file, width, height, html) {
  const page = await browser.newPage({ viewport: { width, height } });
  await page.setContent(`<body style="margin: 0; display: flex; gap: 28px">${html}`);
  writeFileSync(join(repoRoot, file), await page.screenshot({ omitBackground: true }));
  console.log(`Wrote ${file}`);
}

const framed = async (page, style) =>
  `<img style="${style}" src="data:image/png;base64,${(await page.screenshot()).toString("base64")}">`;
const frames = await framed(desktop, "border: 1px solid #ccc8c0; border-radius: 14px; margin: 5px 0") +
  await framed(phone, "border: 6px solid #3b3b42; border-radius: 34px");
await draw("docs/page.png", 1552, 856, frames);
// A home screen rounds the corners by itself.
const icon = readFileSync(join(repoRoot, "lib/web/page/static/icon.svg"), "utf8").replace(/ rx="\d+"/, "");
await draw("lib/web/page/static/icon.png", 512, 512, icon);
