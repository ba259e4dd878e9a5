import { once } from "node:events";
import { text } from "node:stream/consumers";
import { waitUntil } from "../hosts/rig/wait_until.ts";

export const DECISION =
  "## ❓ DECISION\n**Which database?**\n\n1. Postgres (recommended): one more service.\n2. SQLite: one file.";

/** Runs a command with `--json`, without holding up a scripted model in this process. tmux is on its PATH. */
export async function answer(box, verb, ...args) {
  const child = box.start([verb, "--json", ...args], { env: { PATH: `${box.env.PATH}:${process.env.PATH}` } });
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  return { status, ...JSON.parse(stdout || JSON.stringify({ why: stderr })) };
}

/** Waits for an item of the inbox whose title fits. */
export async function itemLike(box, title) {
  const find = () => box.json(["inbox"]).find((item) => title.test(item.title));
  await waitUntil(find, () => `${title} in ${JSON.stringify(box.json(["inbox"]).map(({ title }) => title))}`);
  return find();
}

export function becomes(box, state) {
  return waitUntil(
    () => box.json(["board"])[0]?.state === state,
    () => `${state}, not ${JSON.stringify(box.json(["board"]).map(({ state, headline }) => [state, headline]))}`,
  );
}
