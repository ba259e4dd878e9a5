// What a copy, a move or an unpacked archive would land on, beyond the one file that it names.
import { basename, join } from "node:path";
import { displayPath, isWithin } from "../../base/within.ts";
import { type Call, isKnown, texts } from "../../shell/model.ts";
import { readOptions } from "../../shell/options.ts";
import { absolutePath } from "../../shell/paths.ts";
import { type AtRiskFile, atRiskUnder } from "./at_risk.ts";
import { afterEarlierSteps, holds, isNamed, sourcesOf } from "./earlier_steps.ts";
import type { FileEffect } from "./file_effect.ts";
import { fileEffectsOf } from "./file_effects.ts";
import { describeAtRisk, harmOfLosing } from "./loss.ts";
import { fits } from "./patterns.ts";
import type { Context, Harm } from "./rule.ts";
import { type Target, targetsOf } from "./targets.ts";

/** For an effect that fills a folder, which is `target`. */
export function mergeHarm(target: Target, effect: FileEffect, call: Call, context: Context): Harm | undefined {
  const { guardEnv } = context;
  if (guardEnv.zone(target.path) !== "project" || guardEnv.kind(target.path) !== "folder") return undefined;
  const arrives = effect.archive
    ? inPackedFolder(call.stdin?.from, context) ?? inArchive(effect.archive, call, context)
    : inSource(target, effect, call, context);
  if (!arrives) return undefined;
  const lost = afterEarlierSteps(atRiskUnder(target.path, guardEnv), context).filter((file) =>
    file.kind !== "history" && !file.swept && holds(target, file) &&
    arrives(displayPath(file.path, target.path), file) && !guardEnv.isOwnWork(file.path, file.base)
  );
  return lost.length > 0 ? harmOfLosing(lost, guardEnv) : undefined;
}

/** Each file that is moved onto one name replaces the one before. */
export function collisionHarm(target: Target, effect: FileEffect, call: Call, context: Context): Harm | undefined {
  const { guardEnv, earlier } = context;
  if (call.program !== "mv" || !effect.source || target.selects || guardEnv.kind(target.path) === "folder") {
    return undefined;
  }
  const names = (other: Call, text: string): boolean => {
    const path = absolutePath(text, other.cwd);
    return path !== undefined && isWithin(guardEnv.real(path), target.path);
  };
  const madeFolder = earlier.some((other) =>
    other.program === "mkdir" && other.args.some(({ text }) => names(other, text))
  );
  if (madeFolder) return undefined;
  const isLanding = (other: Call, { target: to, source }: FileEffect): boolean =>
    source !== undefined && [to.text, `${to.text}/${basename(source.text)}`].some((text) => {
      const path = absolutePath(text, other.cwd);
      return path !== undefined && guardEnv.real(path) === target.path;
    });
  const last = earlier.findLast((other) =>
    other.program === "mv" && other.place === "local" &&
    fileEffectsOf(other).some((one) => isLanding(other, one) || (one.kind === "take" && names(other, one.target.text)))
  );
  const before = last && fileEffectsOf(last).some((one) => isLanding(last, one)) ? sourcesOf(last, guardEnv) : [];
  const own = effect.source.glob || effect.source.from ? targetsOf(effect.source, call.cwd, guardEnv, false) ?? [] : [];
  const filesOf = (sources: Target[]): AtRiskFile[] =>
    sources.filter(({ path, selects }) =>
      guardEnv.zone(path) === "project" && (selects || guardEnv.kind(path) === "file")
    )
      .flatMap((source) => atRiskUnder(source.path, guardEnv).filter((file) => source.selects?.(file, true) ?? true));
  const many = filesOf(own);
  const lost = [...filesOf(before), ...many.length > 1 ? many : []]
    .filter(({ path, base }) => !guardEnv.isOwnWork(path, base));
  if (lost.length === 0) return undefined;
  return { loss: describeAtRisk(lost, guardEnv), instead: "make the folder first, and end its name with /" };
}

type Arrives = (name: string, file: AtRiskFile) => boolean;

function inSource({ selects }: Target, { source }: FileEffect, call: Call, { guardEnv }: Context): Arrives | undefined {
  const [from] = (source && targetsOf(source, call.cwd, guardEnv, true)) ?? [];
  if (!from || guardEnv.kind(from.path) !== "folder" || Boolean(from.selects) !== Boolean(selects)) return undefined;
  const spared = texts(readOptions(call.args, "--exclude").values("--exclude")).map((text) =>
    text.replace(/^\/|\/$/g, "")
  );
  return (name, { path }) =>
    guardEnv.kind(join(from.path, name)) !== undefined && !guardEnv.isCopy(join(from.path, name), path) &&
    !spared.some((pattern) => fits(pattern, name) || name.split("/").some((part) => fits(pattern, part)));
}

/** `tar c … | tar x` copies a folder. */
function inPackedFolder(packer: Call | undefined, { guardEnv }: Context): Arrives | undefined {
  if (packer?.program !== "tar" || packer.place !== "local") return undefined;
  const words = packer.args.map((word, at) => at === 0 && word.text[0] !== "-" ? { text: `-${word.text}` } : word);
  const options = readOptions(words, "-f --file -C --directory --exclude");
  const dir = absolutePath(options.value("-C", "--directory")?.text ?? ".", packer.cwd);
  if (!dir) return undefined;
  return (name, { path }) => {
    const from = join(dir, name);
    return isNamed(from, options.operands, dir) && guardEnv.exists(from) && !guardEnv.isCopy(from, path) &&
      !texts(options.values("--exclude")).some((pattern) => name.split("/").some((part) => fits(pattern, part)));
  };
}

function inArchive(
  { file, lister, strip, members }: NonNullable<FileEffect["archive"]>,
  { cwd }: Call,
  { guardEnv }: Context,
): Arrives | undefined {
  const path = file && isKnown(file.text) ? absolutePath(file.text, cwd) : undefined;
  // A download brings a folder of its own, unless that is stripped.
  if (!path || !guardEnv.exists(path)) {
    return strip > 0 && members.length === 0 ? (_, { kind }) => kind === "changed" : undefined;
  }
  let names: Set<string> | "any" | undefined;
  const list = (): Set<string> | "any" => {
    const listed = guardEnv.archiveNames(path, lister)?.filter((name) =>
      members.length === 0 || members.some((member) => fits(`${member}*`, name))
    );
    return listed
      ? new Set(listed.map((name) => join(".", ...name.split("/").slice(strip)).replaceAll("\\", "/")))
      : "any";
  };
  return (name, other) => other.path !== path && ((names ??= list()) === "any" || names.has(name));
}
