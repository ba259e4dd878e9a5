// Draws docs/board.svg from what the watch view writes to a terminal for the demo's agents.
import { join } from "node:path";
import stringWidth from "string-width";
import { silent } from "../lib/cli/demo/narrator.ts";
import { board } from "../lib/app/board.ts";
import { playScenes } from "../lib/cli/demo/scenes.ts";
import { setStage, writeFile } from "../lib/cli/demo/stage.ts";
import { entriesOf } from "../lib/cli/board/entries.ts";
import { renderFrame, type Size } from "../lib/cli/board/frame.ts";
import { painted } from "../lib/cli/board/lines.ts";
import { EMPTY_VIEW, update } from "../lib/cli/board/view.ts";
import { repoRoot } from "./bun.ts";

const SIZE: Size = { columns: 142, rows: 22 };
const CELL = { width: 8.4, height: 20 };
const MARGIN = 16;
const BACKGROUND = "#14171f";
const FOREGROUND = "#d8dee9";
const BOLD = 1;
const INVERSE = 7;
/** By the SGR code that turns each on. */
const COLOURS: Record<number, string> = {
  2: "#858ea0",
  31: "#f47f86",
  32: "#8fd18b",
  33: "#f0c674",
  34: "#7aaaf7",
  35: "#d09bf0",
  36: "#6fd0dc",
};

function drawLine(ansi: string, row: number): string {
  const top = MARGIN + row * CELL.height;
  const xOf = (column: number): string => (MARGIN + column * CELL.width).toFixed(1);
  const lengthOf = (text: string): string => (stringWidth(text) * CELL.width).toFixed(1);
  let column = 0;
  let svg = "";
  // A span has one style, so the last code before a text is all of its style.
  for (const [, sgr, text = ""] of ansi.matchAll(/(?:\x1b\[(\d+)m)*([^\x1b]*)/g)) {
    const code = Number(sgr);
    if (code === INVERSE) {
      svg += `<rect x="${xOf(column)}" y="${top}" width="${
        lengthOf(text)
      }" height="${CELL.height}" fill="${FOREGROUND}"/>`;
    }
    const look = `fill="${code === INVERSE ? BACKGROUND : COLOURS[code] ?? FOREGROUND}"${
      code === BOLD ? ' font-weight="bold"' : ""
    }`;
    // Each run of words is placed on the grid, whatever font the reader has.
    for (const { 0: words, index } of text.matchAll(/\S+(?: \S+)*/g)) {
      const x = xOf(column + stringWidth(text.slice(0, index)));
      const escaped = words.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
      svg += `<text x="${x}" y="${top + 15}" textLength="${lengthOf(words)}" ${look}>${escaped}</text>`;
    }
    column += stringWidth(text);
  }
  return svg;
}

function drawScreen(lines: string[]): string {
  const width = Math.ceil(SIZE.columns * CELL.width) + 2 * MARGIN;
  const height = SIZE.rows * CELL.height + 2 * MARGIN;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" ` +
    `font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" font-size="14">`,
    "<title>handback board --watch</title>",
    `<rect width="${width}" height="${height}" rx="8" fill="${BACKGROUND}"/>`,
    ...lines.map(drawLine).filter(Boolean),
    "</svg>\n",
  ].join("\n");
}

delete process.env.NO_COLOR;
process.env.FORCE_COLOR = "1";
const stage = setStage();
try {
  await playScenes(stage, silent);
  const entries = entriesOf(await stage.call(board, {}));
  const selected = entries.find(({ items }) => items.some(({ kind }) => kind === "decision"))?.key;
  const { lines } = renderFrame(update(EMPTY_VIEW, { entries, selected }), SIZE, Date.now());
  writeFile(join(repoRoot, "docs", "board.svg"), drawScreen(lines.map(painted)));
  console.log("Wrote docs/board.svg");
} finally {
  stage.remove();
}
