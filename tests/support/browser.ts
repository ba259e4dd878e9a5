// Chromium, as a phone or a desktop.
import { chromium } from "playwright-core";
import { optionalTool } from "./tools.ts";

export const chromiumPath = optionalTool("chromium");
export const WIDTHS = [390, 1280];

export function launchBrowser() {
  return chromium.launch({ executablePath: chromiumPath, args: ["--disable-gpu", "--disable-quic"] });
}

/** A device with empty storage. */
export async function newDevice(browser, width, options = {}) {
  const isPhone = width < 600;
  const context = await browser.newContext({
    viewport: { width, height: isPhone ? 844 : 800 },
    ...{ isMobile: isPhone, hasTouch: isPhone, reducedMotion: "reduce", locale: "en-GB" },
    permissions: ["clipboard-read", "clipboard-write"],
    ...options,
  });
  context.setDefaultTimeout(20_000);
  return context.newPage();
}
