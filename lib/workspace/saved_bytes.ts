// Finds the bytes of a content: in a checkpoint, or in git.
import { memo } from "../base/memo.ts";
import type { Env } from "../base/paths.ts";
import { displayPath } from "../base/within.ts";
import { checkoutBytes } from "../git/checkout_bytes.ts";
import { lacksObject, readObjects } from "../git/history.ts";
import { objectIdOf } from "../git/object_id.ts";
import { type Content, hasBytes } from "../model/content.ts";
import { readContent } from "../store/contents.ts";
import type { NetChange } from "./changes.ts";
import { bytesAt } from "./read_file.ts";
import { statFile } from "./stamps.ts";

/** Why they cannot be had, as the end of a sentence about a file. */
export interface Unavailable {
  why: string;
}

export type SavedBytes = (file: Pick<NetChange, "path" | "tree">, content: Content) => Buffer | Unavailable;

const UNREAD: Record<Extract<Content, { kind: "unread" }>["why"], string> = {
  "too big": "it was too big to save",
  "unreadable": "it could not be read, so it was not saved",
  "not a file": "it was no regular file",
  "not seen": "no checkpoint has what it held before",
  "ignored": "git ignored it before, so it was not saved",
  "a repo": "it was a repo, and only its uncommitted files were saved",
};

/**
 * `changes` are those that it will be asked about, so that git is started once for them all. `spares` are files, by
 * content id, that may still hold what no checkpoint does.
 */
export function savedBytes(
  stateDir: string,
  changes: readonly NetChange[],
  env: Env,
  spares?: ReadonlyMap<string, string>,
): SavedBytes {
  const checkoutOf = memo((tree: string) =>
    checkoutBytes(tree, changes.filter((one) => one.tree === tree).map(({ path }) => displayPath(path, tree)), env)
  );
  const objectsOf = memo((tree: string) => {
    const contents = changes.filter((change) => change.tree === tree).flatMap(({ before, after }) => [before, after]);
    return readObjects(
      tree,
      [...new Set(contents.flatMap((one) => hasBytes(one) && one.checkedOut ? one.id : []))],
      env,
    );
  });
  return ({ path, tree }, content) => {
    if (content.kind === "absent") return Buffer.alloc(0);
    if (content.kind === "unread") return { why: UNREAD[content.why] };
    const { id, kind, checkedOut } = content;
    const saved = checkedOut ? "missing" : readContent(stateDir, id);
    if (typeof saved === "object") return saved;
    const spare = checkedOut ? undefined : readSpare(spares?.get(id), id);
    if (spare) return spare;
    const object = (checkedOut ? objectsOf(tree).get(id) : undefined) ?? readObjects(tree, [id], env).get(id);
    if (!object && checkedOut) {
      const tooBig = "it is too big to take from git (`git restore` can bring it back)";
      return { why: lacksObject(tree, id, env) ? "git no longer has its object" : tooBig };
    }
    if (!object) {
      const missing = "its saved copy is missing (it was dropped, too big, or checkpoints were off)";
      return { why: saved === "damaged" ? "its saved copy is damaged" : missing };
    }
    if (!checkedOut || kind === "link") return object;
    return checkoutOf(tree)(displayPath(path, tree), id, object) ??
      {
        why:
          "git does not have it as it was on disk, because of a filter or its line endings (`git restore` gives git's form)",
      };
  };
}

function readSpare(path: string | undefined, id: string): Buffer | undefined {
  const stats = path ? statFile(path) : "absent";
  const bytes = typeof stats !== "string" && (stats.isFile() || stats.isSymbolicLink()) && bytesAt(path!, stats);
  return bytes && objectIdOf(bytes, id.length) === id ? bytes : undefined;
}

/** The lines that hold a word, without their indentation. Undefined for what is no text. */
export function textLines(bytes: Buffer | Unavailable): string[] | undefined {
  if (!Buffer.isBuffer(bytes) || isBinary(bytes)) return undefined;
  return linesOf(bytes).map((line) => line.trim()).filter((line) => /[\w\x80-\xff]/.test(line));
}

export function isBinary(bytes: Buffer): boolean {
  return bytes.subarray(0, 8000).includes(0);
}

/** With their endings. As Latin-1, so that any bytes come back the same. */
export function linesOf(bytes: Buffer): string[] {
  return bytes.toString("latin1").match(/[^\n]*\n|[^\n]+/g) ?? [];
}
