// What it would cost to change or delete one target. The shell rules and the edit tools share these.
import { basename, dirname, join, posix } from "node:path";
import { oneLine } from "../../base/printable.ts";
import { displayPath, isWithin } from "../../base/within.ts";
import { type Call, isKnown, shown, UNKNOWN } from "../../shell/model.ts";
import { type AtRiskFile, atRiskUnder } from "./at_risk.ts";
import { afterEarlierSteps, movedInto } from "./earlier_steps.ts";
import type { FileEffect } from "./file_effect.ts";
import { readSearch } from "./find_expression.ts";
import type { GuardEnv } from "./guard_env.ts";
import { describeAtRisk, harmOfLosing } from "./loss.ts";
import { fits } from "./patterns.ts";
import { isBackupName, isDisposable, keepsCopies } from "./recoverability.ts";
import type { Context, Harm } from "./rule.ts";
import type { Target } from "./targets.ts";

const REMOTE_SCRATCH = /^\/(?:tmp|var\/tmp|var\/cache|var\/lib\/apt\/lists|dev\/(?:null|std\w+)$)(?:\/|$)/;
const GIT_DATA =
  /(?:^|[\\/])\.git[\\/](?:(?:worktrees|modules)[\\/].+[\\/])?(?:HEAD|index|config|packed-refs|(?:objects|refs|logs)[\\/].*)$/;
const MAX_LOOKED_AT = 100;
const NEW_VERSION = /[._-](?:new|next|te?mp|staged)(?:[._-][^/]*)?$/;

export function outsideHarm({ path, names, selects }: Target, removes: boolean, guardEnv: GuardEnv): Harm | undefined {
  const zone = guardEnv.zone(path);
  const name = oneLine(selects ? join(path, shown(names?.[0] ?? "*")) : path, 160);
  if (zone === "outside") {
    const isNew = !removes && !selects && !guardEnv.kind(path);
    return {
      loss: isNew
        ? `a new file, ${name}, outside the project`
        : `${removes ? "" : "what is in "}${name}, which is outside the project`,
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
  const judged = ["project", "opened"].includes(guardEnv.zone(path)) && guardEnv.kind(path) !== "link" &&
    (recursive || selects !== undefined || guardEnv.kind(path) === "file");
  // In a folder that the user opened, only a repo says what matters.
  const here = judged && (guardEnv.zone(path) === "project" || guardEnv.gitTopLevel(path))
    ? atRiskUnder(path, guardEnv)
    : [];
  const byName = target.names?.some((name) => /\w/.test(name));
  const selected = (selects ? here.flatMap((file) => withContent(file, guardEnv)) : here).filter((file) =>
    (!selects || selects(file, !recursive)) && !(byName && file.swept)
  );
  const lost = [...afterEarlierSteps(selected, context), ...movedInto(target, context)];
  const others = lost.filter((file) => !isAgentsOwn(file, guardEnv));
  if (others.length > 0) return harmOfLosing(others, guardEnv);
  // The agent may take back what it made, but not along with the whole project.
  return lost.length > 0 && path === guardEnv.root && !byName ? harmOfLosing(lost, guardEnv) : undefined;
}

/** Git names an ignored folder whole, and a pattern may select only files in it. */
export function withContent(file: AtRiskFile, guardEnv: GuardEnv, depth = 2): AtRiskFile[] {
  const names = file.kind === "ignored" && !file.swept && depth > 0 ? guardEnv.list(file.path) : [];
  if (names.length === 0) return [file];
  return names.filter((name) => !isDisposable(name)).slice(0, MAX_LOOKED_AT).flatMap((name) => {
    const inner = { ...file, path: join(file.path, name.replace(/\/$/, "")) };
    return name.endsWith("/") ? withContent(inner, guardEnv, depth - 1) : inner;
  });
}

/** For a tool that writes a file anew, and does not tell the agent that there was one. */
export function unreadFileHarm({ path }: Target, context: Context): Harm | undefined {
  const { guardEnv } = context;
  if (guardEnv.kind(path) !== "file" || guardEnv.zone(path) !== "project") return undefined;
  const lost = afterEarlierSteps(atRiskUnder(path, guardEnv), context)
    .filter((file) => file.kind !== "history" && !guardEnv.hasSeen(path) && !isAgentsOwn(file, guardEnv));
  if (lost.length === 0) return undefined;
  return { loss: describeAtRisk(lost, guardEnv), instead: "read the file first, or choose another name" };
}

export function gitDataHarm({ path }: Target, guardEnv: GuardEnv): Harm | undefined {
  if (!GIT_DATA.test(path) || guardEnv.zone(path) === "scratch" || !guardEnv.kind(path)) return undefined;
  return { loss: "git's own record of branches, remotes, commits or staged work", instead: "use a git command" };
}

export function remoteHarm(
  { kind, target, source }: FileEffect,
  call: Call,
  earlier: readonly Call[] = [],
): Harm | undefined {
  if (kind !== "delete" && (kind !== "replace" || call.place === "container")) return undefined;
  // A name with the time in it is a new one.
  const isStamped = target.guess && /(?<![a-z])date(?![a-z])[^/]*$/.test(target.text);
  if (kind === "replace" && (isStamped || (source && keepsCopies(`/${target.text}`)))) return undefined;
  if (kind === "replace" && source) {
    const isBackedUp = earlier.some(({ program, args, place }) =>
      place === call.place && /^(?:cp|mv)$/.test(program) && args.at(-2)?.text === target.text
    );
    // A link is made again in a moment, and a build that is swapped in is meant to replace the last one.
    const isSwap = NEW_VERSION.test(source.text) && source.text.replace(NEW_VERSION, "") === target.text;
    if (call.program === "ln" || isBackupName(target.text) || isBackedUp || isSwap) return undefined;
  }
  const search = target.from?.program === "find" && target.text.startsWith(UNKNOWN)
    ? readSearch(target.from)
    : undefined;
  if (search?.names.length && search.names.every(isDisposable)) return undefined;
  const paths = (search?.starts ?? [target]).map(({ text }) =>
    call.cwd && isKnown(text[0] ?? "") ? posix.resolve(call.cwd, text) : posix.normalize(text)
  );
  const lost = paths.find((path) =>
    !REMOTE_SCRATCH.test(path) && !isDisposable(path) && !NEW_VERSION.test(basename(path)) &&
    !(kind === "replace" && isBackupName(path))
  );
  if (lost === undefined) return undefined;
  return {
    loss: `${oneLine(shown(lost), 160)} ${
      call.place === "remote" ? "on another machine" : "in a container"
    }, where we cannot see what it holds`,
    instead: "move it aside, or back it up first",
  };
}

function isAgentsOwn({ path, base }: AtRiskFile, guardEnv: GuardEnv): boolean {
  return guardEnv.isOwnWork(path, base);
}

/** The repo around `path`, else its folder; never one so wide that it holds the project or home. */
function folderToOpen(path: string, guardEnv: GuardEnv): string | undefined {
  const folder = guardEnv.kind(path) === "folder" ? path : dirname(path);
  return [guardEnv.gitTopLevel(path), folder].find((dir) => dir !== undefined && !guardEnv.holdsSomethingVital(dir));
}
