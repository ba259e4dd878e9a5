// What the handlers say of locked paths.
import { fingerprint } from "../base/fingerprint.ts";
import { oneLine } from "../base/printable.ts";
import { displayPath } from "../base/within.ts";
import { count, someOf } from "../base/wording.ts";
import type { BrokenLock } from "../features/guard/locks.ts";
import type { OwedItem } from "../model/attention.ts";
import { hasBytes } from "../model/content.ts";
import type { Enforcement, Finding } from "../model/finding.ts";
import type { Change } from "../model/workspace.ts";
import { quoteWord } from "../shell/quote.ts";
import { contentFile } from "../store/contents.ts";
import { shortIdsIn } from "../store/short_ids.ts";
import type { SessionHandle } from "./session.ts";

const MAX_NAMED = 8;

/** For a prompt, when the locks are not those that the agent was last told of. */
export function newsOfLocks(handle: SessionHandle, again: boolean): string | undefined {
  const names = Object.keys(handle.loaded.locks ?? {});
  const told = names.length > 0 ? fingerprint(names.join()) : undefined;
  if (told === handle.session.guard.locksTold && !(again && told)) return undefined;
  handle.update((session) => ({ ...session, guard: { ...session.guard, locksTold: told } }));
  const listed = someOf(names.map((name) => oneLine(name, 120)), 20);
  return told
    ? `The user has locked these paths. Change nothing in them, by any means: ${listed}.`
    : "No path is locked now.";
}

/** For a stop. The agent may then write those files, so that it can put them back. */
export async function checkLocks(
  handle: SessionHandle,
  changes: readonly Change[],
  enforces: Enforcement,
): Promise<{ finding: Finding; item: Omit<OwedItem, "id"> } | undefined> {
  const { loaded: { locks }, config, store, session: { id, root, turn, guard } } = handle;
  if (!locks) return undefined;
  const { brokenLocks, lockedSince } = await import("../features/guard/locks.ts");
  const broken = brokenLocks(changes, await lockedSince(locks), config.guard.mode === "block");
  const paths = broken.slice(0, 200).map(({ path }) => path);
  if (paths.length > 0 || guard.toRestore?.length) {
    handle.update((session) => ({ ...session, guard: { ...session.guard, toRestore: paths } }));
  }
  if (paths.length === 0) return undefined;

  const names = paths.map((path) => oneLine(displayPath(path, root), 200));
  const fact = `A command changed ${count(broken.length, "locked file")}: ${someOf(names)}`;
  const steps = broken.slice(0, MAX_NAMED).flatMap((one) => restoringCommand(one, store.dir) ?? []);
  const undo = ["handback", "undo", shortIdsIn(store).get(id)!, "--turn", `${turn.number}`];
  return {
    finding: {
      gate: enforces.tests ? "tests" : "report",
      rule: "lock.broken",
      blocking: true,
      fact: `${fact}.`,
      message: `${fact}. Put back what was there${steps.length > 0 ? `: \`${steps.join("; ")}\`` : "."}`,
    },
    item: {
      kind: "broken",
      reason: "lock",
      title: fact,
      detail: `To bring it back: ${
        [...undo, ...names.length > MAX_NAMED ? [] : ["--", ...names]].map(quoteWord).join(" ")
      }`,
      paths,
    },
  };
}

function restoringCommand({ path, before }: BrokenLock, stateDir: string): string | undefined {
  if (!hasBytes(before)) return before.kind === "absent" ? `rm ${quoteWord(path)}` : undefined;
  return before.checkedOut
    ? `git cat-file blob ${before.id} > ${quoteWord(path)}`
    : `cat ${quoteWord(contentFile(stateDir, before.id))} > ${quoteWord(path)}`;
}
