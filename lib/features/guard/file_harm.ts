// What it would cost to change or delete one target. The shell rules and the edit tools share these.
import { basename, dirname, join, posix } from "node:path";
import { type Call, isKnown, shown, UNKNOWN } from "../../shell/model.ts";
import { displayPath, isWithin } from "../../base/within.ts";
import { oneLine } from "../../base/printable.ts";
import type { FileEffect } from "./file_effects.ts";
import { readSearch } from "./find_expression.ts";
import type { GuardEnv } from "./guard_env.ts";
import { fits } from "./patterns.ts";
import type { Context, Harm } from "./rule.ts";
import { movedInto, unsaved } from "./saved.ts";
import { type AtRiskFile, atRiskUnder, describeAtRisk } from "./at_risk.ts";
import type { Target } from "./targets.ts";
import { isDisposable } from "./recoverability.ts";

const SETTINGS_FILES: readonly string[] = ["settings.json", "settings.local.json", "hooks.json"];
const REMOTE_SCRATCH = /^\/(?:tmp|var\/tmp|var\/cache|var\/lib\/apt\/lists|dev\/(?:null|std\w+)$)(?:\/|$)/;

export const ASK_THE_USER = "ask the user to do it";

export function ownFilesHarm({ path, selects }: Target, removes: boolean, guardEnv: GuardEnv): Harm | undefined {
  if (guardEnv.zone(path) === "ours") {
    return { loss: `handback's own state or config (${nameOf(path, guardEnv)})`, instead: ASK_THE_USER };
  }
  // Every host keeps its hooks in a hidden folder, in a file of one of these names.
  const files = removes || selects ? [path, ...SETTINGS_FILES.map((name) => join(path, name))] : [path];
  const hooks = files.find((file) =>
    SETTINGS_FILES.includes(basename(file)) && basename(dirname(file)).startsWith(".") &&
    (!selects || selects({ path: file, kind: "changed", code: "", base: "" })) &&
    /(?:handback|main\.ts)[^\n]* hook /.test(guardEnv.read(file) ?? "")
  );
  return hooks ? { loss: `handback's hook entries in ${nameOf(hooks, guardEnv)}`, instead: ASK_THE_USER } : undefined;
}

export function outsideHarm({ path, names, selects }: Target, removes: boolean, guardEnv: GuardEnv): Harm | undefined {
  const zone = guardEnv.zone(path);
  const name = oneLine(selects ? join(path, shown(names?.[0] ?? "*")) : path, 160);
  if (zone === "outside") {
    return {
      loss: `${removes ? "" : "what is in "}${name}, which is outside the project`,
      instead: "work inside the project or a temp folder",
      folder: folderToOpen(path, guardEnv),
    };
  }
  if (!removes || zone === "project" || !guardEnv.holdsSomethingVital(path)) return undefined;
  // A temp folder is shared: a part of it may go, but not the whole, nor the part that the project or home is in.
  const holds = (vital: string): boolean =>
    isWithin(vital, path) && (names ?? []).some((pattern) => fits(pattern, displayPath(vital, path).split("/")[0]!));
  const narrow = selects && names?.length && names.every((pattern) => /[\w-]/.test(pattern)) &&
    ![guardEnv.root, guardEnv.home].some(holds);
  return narrow ? undefined : {
    loss: `everything in ${oneLine(path)}, other programs' files too`,
    instead: "remove only what you made there, by name",
  };
}

export function deletionHarm(target: Target, recursive: boolean, context: Context): Harm | undefined {
  const { guardEnv } = context;
  const { path, selects } = target;
  const moved = movedInto(path, context).filter((from) => guardEnv.zone(from) === "project").flatMap((from) =>
    atRiskUnder(from, guardEnv)
  );
  const judged = ["project", "opened"].includes(guardEnv.zone(path)) && guardEnv.kind(path) !== "link" &&
    (recursive || selects !== undefined || guardEnv.kind(path) === "file");
  // In a folder that the user opened, only a repo says what matters.
  const here = judged && (guardEnv.zone(path) === "project" || guardEnv.gitTopLevel(path))
    ? atRiskUnder(path, guardEnv)
    : [];
  const selected = here.filter((file) => !selects || selects(file, !recursive));
  const lost = [...unsaved(selected, context), ...moved];
  // The agent may take back what it just made, but not along with the whole project.
  if (
    lost.every((file) => isAgentsOwn(file, guardEnv)) &&
    (lost.length === 0 || path !== guardEnv.root || target.names?.some((name) => /\w/.test(name)))
  ) return undefined;
  const instead = lost.some(({ kind }) => kind === "changed" || kind === "untracked")
    ? "commit or `git stash -u` them first, or remove only build output"
    : "leave them out, or move them aside";
  return { loss: describeAtRisk(lost, guardEnv), instead };
}

export function remoteHarm({ kind, target }: FileEffect, call: Call): Harm | undefined {
  if (kind !== "delete" && (kind !== "replace" || call.place === "container")) return undefined;
  const search = target.from?.program === "find" && target.text.startsWith(UNKNOWN)
    ? readSearch(target.from)
    : undefined;
  if (search?.names.length && search.names.every(isDisposable)) return undefined;
  const paths = (search?.starts ?? [target]).map(({ text }) =>
    call.cwd && isKnown(text[0] ?? "") ? posix.resolve(call.cwd, text) : posix.normalize(text)
  );
  const lost = paths.find((path) => !REMOTE_SCRATCH.test(path) && !isDisposable(path));
  if (lost === undefined) return undefined;
  return {
    loss: `${oneLine(shown(lost), 160)} ${
      call.place === "remote" ? "on another machine" : "in a container"
    }, where we cannot see what it holds`,
    instead: "move it aside, or back it up first",
  };
}

function isAgentsOwn({ path, kind, base }: AtRiskFile, guardEnv: GuardEnv): boolean {
  return kind !== "changed" && guardEnv.isOwnWork(path, base);
}

function nameOf(path: string, guardEnv: GuardEnv): string {
  return oneLine(displayPath(path, guardEnv.root), 160);
}

/** The repo around `path`, else its folder; never one so wide that it holds the project or home. */
function folderToOpen(path: string, guardEnv: GuardEnv): string | undefined {
  const folder = guardEnv.kind(path) === "folder" ? path : dirname(path);
  return [guardEnv.gitTopLevel(path), folder].find((dir) => dir !== undefined && !guardEnv.holdsSomethingVital(dir));
}
