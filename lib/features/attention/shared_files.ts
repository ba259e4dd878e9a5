// Warns an agent, once, that another live one has uncommitted changes in a file that it is about to edit.
import { fingerprint } from "../../base/fingerprint.ts";
import type { Env } from "../../base/paths.ts";
import { oneLine } from "../../base/printable.ts";
import { gitTopLevel } from "../../base/project_root.ts";
import { displayPath } from "../../base/within.ts";
import { gitStatus } from "../../git/status.ts";
import type { AttentionState } from "../../model/attention.ts";
import type { Session } from "../../model/session.ts";
import type { Store } from "../../store/store.ts";
import { editorsOf } from "../../store/uncommitted_edits.ts";
import { isLive } from "../../turn/liveness.ts";

const MAX_WARNINGS = 30;

export interface Warning {
  mark: string;
  text: string;
}

/** `paths` are real ones. */
export function sharedFileWarnings(store: Store, session: Session, paths: string[], env: Env, now: number): Warning[] {
  return paths.flatMap((path): Warning[] => {
    const other = editorsOf(store, path, session.key).find((editor) => isLive(editor, now));
    const mark = fingerprint(`${other?.id} ${path}`);
    const top = other && !session.attention.warnedOf.includes(mark) && gitTopLevel(path);
    // The other agent may not have scanned since the user committed.
    const pathspec = top && `:(literal)${displayPath(path, top)}`;
    if (!pathspec || !gitStatus(top, env, ["--untracked-files=all", "--", pathspec])?.entries.length) return [];
    const text =
      `Another agent (${other.host}, on "${oneLine(other.attention.task, 60)}") has uncommitted changes in ` +
      `${oneLine(displayPath(path, session.root))}. Keep them, and do not commit or revert them.`;
    return [{ mark, text }];
  });
}

export function warnedOf(attention: AttentionState, warnings: Warning[]): AttentionState {
  return { ...attention, warnedOf: [...attention.warnedOf, ...warnings.map(({ mark }) => mark)].slice(-MAX_WARNINGS) };
}
