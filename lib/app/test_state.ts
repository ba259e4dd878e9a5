// The test state that every view shows. The record has it as of the last scan, and the files may have changed since.
import { existsSync } from "node:fs";
import { loadAdapters } from "../../adapters/hosts.ts";
import { oneLine } from "../base/printable.ts";
import { displayPath, isWithin } from "../base/within.ts";
import { someOf } from "../base/wording.ts";
import { localFiles } from "../engine/local_files.ts";
import { stateOf } from "../features/attention/state.ts";
import type { Project } from "../features/proof/project.ts";
import { hasBytes, sameContent } from "../model/content.ts";
import { type ProofState, unverified } from "../model/proof.ts";
import type { Session } from "../model/session.ts";
import { stopStands } from "../model/turn.ts";
import type { OwnFile, WritingCall } from "../model/workspace.ts";
import { unscannedCalls } from "../store/calls.ts";
import { loadOwnFiles } from "../store/files.ts";
import type { Store } from "../store/store.ts";
import { bytesAt, contentOf, stampOrHash } from "../workspace/read_file.ts";
import { readStamp, statFile } from "../workspace/stamps.ts";
import type { Context } from "./app.ts";

/** The session, with the test state of its files as they are now. It scans nothing and writes nothing. */
export async function withCurrentTests(context: Context, session: Session): Promise<Session> {
  const known = currentProof(context.store, session);
  const note = known.tests === "unverified" || stopStands(session.turn)
    ? undefined
    : await unseenWork(context, session);
  const proof = note ? unverified(known, note) : known;
  return proof === session.proof ? session : { ...session, proof };
}

/** No scan follows an ordinary call, so in mid-turn the calls themselves tell what has changed. */
async function unseenWork(context: Context, session: Session): Promise<string | undefined> {
  const { store, env, clock } = context;
  const { host, proof: { tests } } = session;
  const calls = unscannedCalls(store, session);
  const named = calls.filter(({ kind }) => kind === "edit" || kind === "named");
  const edited = named.length > 0 ? await needingRun(context, session, named) : [];
  if (edited.length > 0) return `No test has run since ${namesOf(edited, session.root)} changed.`;
  if (named.length === calls.length || (tests !== "passed" && tests !== "partial")) return undefined;
  // Most other commands write nothing, so they count only when no stop will tell.
  const { state } = stateOf(session, (await loadAdapters())(host), env, clock());
  return state === "stale" || state === "ended"
    ? "The agent has worked on since the tests passed, and has not come to a stop."
    : undefined;
}

/** Those of the calls' files that need a test run, by the rule that holds at a stop. */
async function needingRun(context: Context, session: Session, calls: WritingCall[]): Promise<string[]> {
  const { key, proof } = session;
  const { needsRun } = await import("../features/proof/needs_run.ts");
  const project = await projectOf(context, session);
  const own = loadOwnFiles(context.store, key);
  const someBytes = contentOf(Buffer.alloc(0), 0, 40);
  const paths = calls.flatMap(({ paths, trees, versionsBefore }) =>
    paths.filter((path, at) => {
      if (versionsBefore?.[at]?.stamp === "absent" && !existsSync(path)) return false;
      const [file, tree] = [own.get(path), trees.find((one) => isWithin(path, one))];
      if (!tree || (file && !hasChanged(path, file))) return false;
      const current = existsSync(path) ? someBytes : { kind: "absent" } as const;
      return needsRun(path, { tree, origin: file?.origin ?? someBytes, current }, project.ignores);
    })
  );
  const hasTests = (): boolean => proof.tests !== "not-needed" || project.testCommand(paths) !== undefined;
  return paths.length > 0 && hasTests() ? [...new Set(paths)] : [];
}

/** Many agents share a project, which one call reads once. */
const projects = new WeakMap<Context, Map<string, Project>>();

async function projectOf(context: Context, { root, projectConfig }: Session): Promise<Project> {
  const [known, files, key] = [
    projects.get(context) ?? new Map(),
    localFiles(context.env),
    root + projectConfig?.stamp,
  ];
  if (!known.has(key)) {
    known.set(key, await files.project(root, (await files.config(root, projectConfig)).config.tests));
  }
  projects.set(context, known);
  return known.get(key);
}

function namesOf(paths: string[], root: string): string {
  return someOf(paths.map((path) => oneLine(displayPath(path, root), 80)), 5);
}

/** No event tells of an edit by the user or another agent, so a result is held against the files. */
function currentProof(store: Store, { key, root, proof }: Session): ProofState {
  if (proof.tests === "unverified" || proof.tests === "not-needed" || proof.covers?.length === 0) return proof;
  // Of a project that has been moved or removed, the record is all that there is.
  if (!existsSync(root)) return proof;
  const files = loadOwnFiles(store, key);
  const changed = (proof.covers ?? [...files.keys()]).filter((path) => hasChanged(path, files.get(path)));
  if (changed.length === 0) return proof;
  const result = proof.tests === "failed" ? "failed" : "passed";
  return unverified(proof, `${namesOf(changed, root)} changed since the tests ${result}.`);
}

function hasChanged(path: string, file: OwnFile | undefined): boolean {
  const stats = statFile(path);
  if (!file || stampOrHash(path, stats) === file.stamp) return false;
  if (typeof stats === "string") return stats !== file.current.kind;
  if (!hasBytes(file.current) || stats.size !== readStamp(file.stamp).size) return true;
  // A touch, or a change that was put back, is none.
  const bytes = (stats.isFile() || stats.isSymbolicLink()) && bytesAt(path, stats);
  return !bytes || !sameContent(contentOf(bytes, stats.mode, file.current.id.length), file.current);
}
