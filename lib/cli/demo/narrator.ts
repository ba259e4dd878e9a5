import { setTimeout as sleep } from "node:timers/promises";
import { wrap } from "../board/lines.ts";
import { paint, print, type Style } from "../output.ts";

const LINE_PAUSE_MS = 350;
const SCENE_PAUSE_MS = 1500;
const NAME_WIDTH = 9;

export interface Narrator {
  scene(title: string): Promise<void>;
  say(who: string, style: Style, text: string): Promise<void>;
}

export const silent: Narrator = { scene: () => Promise.resolve(), say: () => Promise.resolve() };

/** Prints the play, and gives a reader at a terminal time to follow. */
export const aloud: Narrator = {
  async scene(title) {
    await pause(SCENE_PAUSE_MS);
    print(`\n${paint("bold", title)}`);
  },
  async say(who, style, text) {
    await pause(LINE_PAUSE_MS);
    const width = Math.max(20, (process.stdout.columns || 120) - NAME_WIDTH - 3);
    text.split("\n").filter(Boolean).flatMap((line) => wrap(line, width))
      .forEach((line, index) => print(`  ${paint(style, (index === 0 ? who : "").padEnd(NAME_WIDTH))} ${line}`));
  },
};

async function pause(ms: number): Promise<void> {
  if (process.stdout.isTTY) await sleep(ms);
}
