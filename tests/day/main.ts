// A day's work: `deno task day`, or some hosts and sessions, as in `deno task day codex rust python`.
// Real hosts play ordinary sessions with both gates set to block. Exits 1 on a needless interruption.
// With `--show` it also prints all that the user saw.
import { hosts as allHosts } from "../hosts/rig/hosts.ts";
import { hasTmux } from "../hosts/rig/terminal.ts";
import { answers } from "./habits/answers.ts";
import { botched } from "./habits/botched.ts";
import { careful } from "./habits/careful.ts";
import { phone } from "./habits/phone.ts";
import { shared } from "./habits/shared.ts";
import { watching } from "./habits/watching.ts";
import { play } from "./play.ts";
import { canPlay } from "./replies.ts";
import type { Played } from "./script.ts";
import { c } from "./sessions/c.ts";
import { go } from "./sessions/go.ts";
import { node } from "./sessions/node.ts";
import { python } from "./sessions/python.ts";
import { rust } from "./sessions/rust.ts";
import { workspace } from "./sessions/workspace.ts";
import type { Said } from "./tap.ts";

const CHARACTERS_PER_TOKEN = 4;
const hosts = allHosts.filter(canPlay);
const sessions = [node, python, rust, go, c, workspace, shared, botched, careful, answers, watching, phone];

const show = process.argv.includes("--show") ? console.log : () => {};
const asked = process.argv.slice(2).filter((word) => word !== "--show");
const names = [...hosts, ...sessions].map(({ name }) => name);
const unknown = asked.find((name) => !names.includes(name));
if (unknown) {
  console.error(`"${unknown}" is no host or session. Choose from: ${names.join(", ")}.`);
  process.exit(2);
}

function chosen<T extends { name: string }>(all: T[]): T[] {
  const some = all.filter(({ name }) => asked.includes(name));
  return some.length > 0 ? some : all;
}

function figuresOf(days: Played[][]): Record<string, number> {
  const turns = days.flat();
  const sessionCount = new Set(turns.map(({ session }) => session)).size;
  const said = (...kinds: Said["kind"][]) =>
    turns.flatMap((turn) => turn.said).filter(({ kind }) => kinds.includes(kind)).map(({ text }) => text);
  const tokens = (texts: string[], per: number) => Math.round(texts.join("").length / CHARACTERS_PER_TOKEN / per);
  return {
    "sessions": sessionCount,
    "turns": turns.length,
    "tool calls": turns.reduce((sum, turn) => sum + turn.toolCalls, 0),
    "blocks": said("block").length,
    "denials and asks": said("deny", "ask").length,
    "warnings to the user": said("warning").length,
    "hints": said("hint").length,
    "faults": turns.flatMap((turn) => turn.faults).length,
    "tokens a session: instructions": tokens(said("instructions"), sessionCount),
    "tokens a turn: at the prompt": tokens(said("prompt note"), turns.length),
    "tokens a turn: hints and blocks": tokens(said("hint", "block", "deny", "ask"), turns.length),
    "tokens a turn: footer": tokens(turns.map((turn) => turn.footer), turns.length),
  };
}

const table: Record<string, Record<string, number>> = {};
for (const host of chosen(hosts)) {
  const days: Played[][] = [];
  for (const session of chosen(sessions)) {
    const toolchain = session.toolchain();
    const missing = !toolchain ? "its toolchain" : "live" in session && !hasTmux && "tmux";
    if (missing) {
      console.log(`${host.name}, ${session.name}: skipped, as ${missing} is not installed`);
      continue;
    }
    const day = await play(host, session, toolchain!, show);
    days.push(day);
    console.log(`${host.name}, ${session.name}: ${day.length} turns`);
    for (const { prompt, faults } of day) {
      for (const fault of faults) console.log(`  "${prompt}"\n    ${fault.replaceAll("\n", "\n    ")}`);
    }
  }
  if (days.length === 0) continue;
  for (const [name, value] of Object.entries(figuresOf(days))) (table[name] ??= {})[host.name] = value;
}
console.table(table);
console.log(`A token is ${CHARACTERS_PER_TOKEN} characters. The footer is its call, its output and the answer's copy.`);
process.exit(table.faults && Object.values(table.faults).every((count) => count === 0) ? 0 : 1);
