// A session's changes as a patch that `git apply` takes.
import { structuredPatch } from "diff";
import { onDisk } from "../base/file_names.ts";
import type { Env } from "../base/paths.ts";
import { isCodeFile, isSecretFile } from "../base/precious_files.ts";
import { namedSecrets, type Secret, withMarkers } from "../base/secret_values.ts";
import { maskTokens } from "../base/secrets.ts";
import { displayPath, isWithin } from "../base/within.ts";
import { A_REPO, sameContent } from "../model/content.ts";
import type { Change } from "../model/workspace.ts";
import { doubtAbout, groundOf, type NetChange } from "./changes.ts";
import { knownSecrets } from "./known_secrets.ts";
import { isBinary, linesOf, type SavedBytes, savedBytes } from "./saved_bytes.ts";
import { type Holding, holdingOf, ownStretches, revert } from "./undo/revert.ts";

/** Past this many edits, a file is shown as wholly replaced. */
const MAX_EDITS = 4000;
const NOTHING: Holding = { kind: "absent", bytes: Buffer.alloc(0) };

export interface FilePatch {
  name: string;
  /** As Latin-1, so that any bytes come out the same. Empty when there is only a note. */
  lines: string[];
  /** Why the content is not shown. */
  note?: string;
  added: number;
  removed: number;
}

/** Names are relative to `root`, or to a work tree that lies outside it. */
export function patchOf(changes: readonly Change[], root: string, stateDir: string, env: Env): FilePatch[] {
  const files = [...ownStretches(changes).values()];
  const bytesOf = savedBytes(stateDir, files.flat(), env);
  const known = knownSecrets([root], [], env);
  const copiesOfSecrets = new Set(changes.filter(({ secret }) => secret).map(({ path }) => path));
  const named = new Set(changes.filter((one) => groundOf(one) === "named").map(({ path }) => path));
  const nameOf = ({ path, tree }: NetChange): string =>
    displayPath(path, isWithin(path, root) || path === tree ? root : tree);
  const patches = files.map((stretches) => {
    const { path, ignored } = stretches.at(-1)!;
    const name = nameOf(stretches[0]!);
    // An ignored file that no call named is watched only because it is private.
    return filePatch(
      name,
      stretches,
      bytesOf,
      known,
      isSecretFile(name) || copiesOfSecrets.has(path) || (ignored === true && !named.has(path)),
    );
  });
  const doubts = new Map(
    changes.filter((one) => groundOf(one) === "unclear").map((one) => [nameOf(one), doubtAbout(one)]),
  );
  return [
    ...patches,
    ...Array.from(
      doubts,
      ([name, why]) => ({ name, lines: [], note: `a change is left out; ${why}`, added: 0, removed: 0 }),
    ),
  ];
}

function filePatch(
  name: string,
  stretches: NetChange[],
  bytesOf: SavedBytes,
  known: Secret[],
  isSecret: boolean,
): FilePatch {
  const [first, last] = [stretches[0]!, stretches.at(-1)!];
  const verb = last.after.kind === "absent" ? "deleted" : first.before.kind === "absent" ? "added" : "changed";
  const noted = (why: string): FilePatch => ({ name, lines: [], note: `${verb}; ${why}`, added: 0, removed: 0 });
  if ([first.before, last.after].some((one) => sameContent(one, A_REPO))) return noted("a repo");
  if (isSecret) return noted("its content is never shown");
  const after = holdingOf(last, last.after, bytesOf);
  if ("why" in after) return noted(after.why);
  // What others changed in between stays out of it, where the two can be told apart.
  const alone = revert(stretches, after, last.after, bytesOf);
  const before = "why" in alone ? holdingOf(first, first.before, bytesOf) : alone;
  if ("why" in before) return noted(before.why);
  if (isBinary(before.bytes) || isBinary(after.bytes)) {
    return noted(`binary, ${before.bytes.length} to ${after.bytes.length} bytes`);
  }
  // A file that is no code may be settings under any name.
  const reading = isCodeFile(name) ? "lines" : "pairs";
  const texts = [before, after].map(({ bytes }) => bytes.toString("latin1"));
  const secrets = [...known, ...texts.flatMap((text) => namedSecrets(text, reading))];
  const hide = (line: string): string => maskTokens(withMarkers(line, secrets, () => "***"));
  const changesKind = before.kind !== after.kind && before.kind !== "absent" && after.kind !== "absent";
  const steps: [Holding, Holding][] = changesKind ? [[before, NOTHING], [NOTHING, after]] : [[before, after]];
  const sections = steps.map(([from, to]) => ({
    head: headOf(name, from, to),
    hunks: hunksOf(from.bytes, to.bytes).map(hide),
  }));
  const count = (mark: string): number =>
    sections.flatMap(({ hunks }) => hunks).filter((line) => line[0] === mark).length;
  const lines = sections.flatMap(({ head, hunks }) => hunks.length > 0 ? [...head, ...hunks] : head.slice(0, -2));
  return { name, lines, added: count("+"), removed: count("-") };
}

/** Its last two lines belong only before hunks. */
function headOf(name: string, from: Holding, to: Holding): string[] {
  const [a, b] = [quoted(`a/${name}`), quoted(`b/${name}`)];
  const modeOf = ({ kind, executable }: Holding): string =>
    kind === "link" ? "120000" : executable ? "100755" : "100644";
  const modes = from.kind === "absent"
    ? [`new file mode ${modeOf(to)}`]
    : to.kind === "absent"
    ? [`deleted file mode ${modeOf(from)}`]
    : modeOf(from) !== modeOf(to) && from.executable !== undefined && to.executable !== undefined
    ? [`old mode ${modeOf(from)}`, `new mode ${modeOf(to)}`]
    : [];
  const [old, now] = [from.kind === "absent" ? "/dev/null" : a, to.kind === "absent" ? "/dev/null" : b];
  return [`diff --git ${a} ${b}`, ...modes, `--- ${old}`, `+++ ${now}`];
}

function hunksOf(from: Buffer, to: Buffer): string[] {
  const options = { context: 3, maxEditLength: MAX_EDITS };
  const hunks = structuredPatch("", "", from.toString("latin1"), to.toString("latin1"), "", "", options)?.hunks ??
    [wholeFile(linesOf(from), linesOf(to))];
  const range = (start: number, lines: number): string => `${lines === 0 ? start - 1 : start},${lines}`;
  return hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@`,
    ...lines,
  ]);
}

function wholeFile(old: string[], now: string[]): ReturnType<typeof structuredPatch>["hunks"][number] {
  const marked = (mark: string, lines: string[]): string[] =>
    lines.flatMap((line) =>
      line.endsWith("\n") ? mark + line.slice(0, -1) : [mark + line, "\\ No newline at end of file"]
    );
  const lines = [...marked("-", old), ...marked("+", now)];
  return { oldStart: 1, oldLines: old.length, newStart: 1, newLines: now.length, lines };
}

/** As git writes a name, in Latin-1 like the rest. */
function quoted(name: string): string {
  const bytes = Buffer.from(onDisk(name)).toString("latin1");
  if (!/[\0-\x20"\\\x7f]/.test(bytes)) return bytes;
  const escape = (one: string): string =>
    `\\${/["\\]/.test(one) ? one : one.charCodeAt(0).toString(8).padStart(3, "0")}`;
  return `"${bytes.replace(/[\0-\x1f"\\\x7f]/g, escape)}"`;
}
