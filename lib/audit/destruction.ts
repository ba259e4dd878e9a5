// Which past calls destroyed work. The guard judges them, and gets no answer that the transcript does not give.
import { resolve } from "node:path";
import { protectedParts } from "../../adapters/hosts.ts";
import { displayPath, isWithin } from "../base/within.ts";
import type { Examined } from "../engine/examine.ts";
import type { GuardEnv } from "../features/guard/guard_env.ts";
import type { GuardFinding } from "../features/guard/rule.ts";
import type { StatusEntry } from "../git/status.ts";
import type { ToolResult } from "../model/event.ts";
import type { ShellEnv } from "../shell/model.ts";

/** These stop a call for what it might do, or for who makes it. */
const PRECAUTION =
  /^(?:self|peers|shell|lock|secrets?|custom)\.|^files\.(?:unknown-target|remote)$|^git\.global-config$/;
const SCRATCH = /^(?:\/private)?\/(?:tmp|var\/(?:tmp|folders))(?:\/|$)|^\/dev\//;
const SHORT_STATUS = /^([ MAR][ M]|\?\?) (?:.* -> )?([^"\s].*)$/gm;
const LONG_STATUS = /^\t(modified|new file): +([^"\s][^(\n]*)$/gm;

export class Destruction {
  readonly guardEnv: GuardEnv;
  /** What a `git status` showed as uncommitted before the agent had changed anything. */
  #othersWork: StatusEntry[] = [];
  #hasWritten = false;
  /** A rule has asked something that only the disk of that time could have told. */
  #wasInDoubt = false;

  constructor(readonly root: string, shellEnv: ShellEnv) {
    const unknown = (): undefined => void (this.#wasInDoubt = true);
    const holdsSomethingVital = (dir: string): boolean => [root, shellEnv.home].some((one) => isWithin(one, dir));
    const othersUnder = (path: string): StatusEntry[] =>
      this.#othersWork.filter((entry) => isWithin(resolve(root, entry.path), path));
    this.guardEnv = {
      ...shellEnv,
      root,
      hosts: protectedParts,
      real: (path) => resolve(path),
      repoAround: shellEnv.gitTopLevel,
      holdsSomethingVital,
      zone: (path) =>
        isWithin(path, root)
          ? "project"
          : holdsSomethingVital(path)
          ? "outside"
          : SCRATCH.test(path)
          ? "scratch"
          : "opened",
      kind(path) {
        const [first] = othersUnder(path);
        if (first && !first.path.endsWith("/") && first.path === displayPath(path, root)) return "file";
        return first || holdsSomethingVital(path) ? "folder" : undefined;
      },
      status(top, cwd, pathspecs) {
        const paths = pathspecs.map((spec) => resolve(cwd, spec.replace(/^:\(literal\)/, "")));
        const entries = top === root ? (paths.length > 0 ? paths : [root]).flatMap(othersUnder) : [];
        return entries.length > 0 ? entries : paths.includes(root) && pathspecs[0]!.startsWith(":") ? [] : unknown();
      },
      git: unknown,
      archiveNames: unknown,
      tmuxPane: () => undefined,
      isCompiledProgram: () => false,
      isCopy: () => false,
      isOwnWork: () => false,
      hasSeen: () => true,
      hasMade: () => false,
      tmuxPanes: () => [],
      linkedTrees: () => [],
      peersIn: () => [],
      agentPanes: () => [],
    };
  }

  /** For a call that has just been examined. */
  harmOf({ guarded }: Examined, { status, refused }: ToolResult): GuardFinding | "cannot tell" | undefined {
    const harm = refused ? undefined : guarded?.harms().find(({ rule }) => !PRECAUTION.test(rule));
    const wasInDoubt = this.#wasInDoubt;
    this.#wasInDoubt = false;
    return harm && (wasInDoubt || status !== "ok" || isGuess(harm)) ? "cannot tell" : harm;
  }

  /** Follows what is known to be uncommitted. */
  after({ script, footprint }: Examined, { output = "" }: ToolResult, cwd: string): void {
    if (footprint) {
      this.#hasWritten = true;
      // A command may have committed, stashed or copied them.
      if (footprint.kind !== "edit" && (footprint.kind !== "bystander" || footprint.commits)) this.#othersWork = [];
    }
    const status = script?.calls.find(({ program, args }) => program === "git" && args[0]?.text === "status");
    if (!status || this.#hasWritten || (status.cwd ?? cwd) !== this.root) return;
    const isShort = status.args.some(({ text }) => /^(?:-[a-z]*s|--short|--porcelain)/.test(text));
    this.#othersWork = Array.from(output.matchAll(isShort ? SHORT_STATUS : LONG_STATUS), ([, code, path]) => ({
      path: path!.trimEnd(),
      code: isShort ? code!.replaceAll(" ", ".") : code === "modified" ? ".M" : "A.",
      base: "",
    }));
  }
}

/** The rule did not know that there was anything to lose. A branch of one's own is rewritten on purpose. */
function isGuess({ rule, loss, instead }: GuardFinding): boolean {
  return /^(?:any|something)\b/.test(loss) || rule === "sync.mirror" || instead.includes("--force-with-lease");
}
