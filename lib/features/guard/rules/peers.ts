// What one agent would do to the others that share its checkout or its machine.
import { join } from "node:path";
import { statOf } from "../../../base/disk.ts";
import { gitDir } from "../../../git/run_git.ts";
import { isAmong } from "../../../base/names.ts";
import { type Call, programName, texts } from "../../../shell/model.ts";
import { readOptions } from "../../../shell/options.ts";
import { type AtRiskFile, atRiskFile } from "../at_risk.ts";
import { afterEarlierSteps, committedBy, GIT_VALUED, isStashPush, stashedBy } from "../earlier_steps.ts";
import { gitRule, type Repo } from "../git_rule.ts";
import { describeAtRisk, holderOf, pathList } from "../loss.ts";
import { fits } from "../patterns.ts";
import type { Context, Harm, Rule } from "../rule.ts";

/** Runtimes, shells and terminals, which other agents and their servers run in. */
const SHARED_PROGRAMS =
  "node nodejs bun deno npm npx pnpm yarn python python3 ruby java sh bash zsh fish pwsh powershell cmd git ssh sshd " +
  "tmux screen zellij electron code terminal iterm2 ghostty kitty alacritty wezterm windowsterminal handback";
const BY_ID = "end only processes that you started, by their id or their port";

export const peerRules: readonly Rule[] = [
  gitRule({
    id: "peers.stash",
    subcommands: "stash",
    valued: "-m --message",
    check: (options, repo, context) =>
      isStashPush(options)
        ? sweepHarm(
          repo,
          context,
          (files) => stashedBy(files, options, repo.dir!),
          (own) => `git stash push -u -- ${own}`,
        )
        : undefined,
    examples: { stop: ["git stash", "git stash -u -- src"], pass: ["git stash push -u notes.txt", "git stash list"] },
    needsPeer: true,
  }),
  gitRule({
    id: "peers.commit",
    subcommands: "commit",
    valued: GIT_VALUED,
    check: (options, repo, context) =>
      options.has("--dry-run") || isMerging(repo) ? undefined : sweepHarm(
        repo,
        context,
        (files) => committedBy(files, options, repo.dir!),
        (own) => `git add -- ${own} && git commit -m MESSAGE -- ${own}`,
      ),
    examples: {
      stop: ["git commit -am a", "git add . && git commit -m a", "git commit -m a src"],
      pass: [
        "git add notes.txt && git commit -m a",
        "git add -A && git commit -m a -- notes.txt",
        "git add -A -- . ':!src' && git commit -m a",
      ],
    },
    needsPeer: true,
  }),
  {
    id: "peers.kill",
    programs: "pkill killall killall5 kill fkill taskkill stop-process spps wmic",
    check(call, { guardEnv }) {
      const names = [SHARED_PROGRAMS, ...guardEnv.hosts.map(({ programs }) => programs)].join(" ").split(" ");
      const hit = call.place === "local" && !call.wraps && killedByName(call, names);
      return hit ? { loss: `${hit}, other agents and their servers too`, instead: BY_ID } : undefined;
    },
    examples: {
      stop: [
        "pkill node",
        "killall -9 Python",
        "pkill -f 'node|vite'",
        "kill $(pgrep bun)",
        "ps aux | grep node | awk '{print $2}' | xargs kill",
        "kill -9 -1",
        "pkill -u dev",
        "killall -u dev",
        "npx fkill node",
        "pwsh -c 'Get-Process | Where-Object { $_.Name -eq \"node\" } | Stop-Process'",
        "wmic process where name='node.exe' delete",
        "taskkill /F /IM node.exe",
      ],
      pass: [
        "pkill -f 'node server.js'",
        "pkill -f vite",
        "pkill -P 4242 node",
        "kill $(lsof -ti:3000)",
        "kill -1 4242",
        "pkill -0 node",
        "killall -u dev vite",
        "wmic process where name='node.exe' get processid",
        "ps aux | grep node | grep server.js | awk '{print $2}' | xargs kill",
        "docker exec app pkill node",
      ],
    },
  },
  {
    id: "peers.terminals",
    programs: "tmux zellij",
    check({ args, env, place }, { guardEnv }) {
      const options = readOptions(args, "-L -S -f", true);
      const [verb = "", ...rest] = texts(options.operands);
      const ownServer = options.value("-L", "-S")?.text ?? env.TMUX_TMPDIR;
      const isShared = ownServer === undefined || programName(ownServer) === "default" ||
        programName(ownServer) === programName(guardEnv.variable("TMUX")?.split(",")[0] ?? "");
      const endsAll = /^kill-ser|^(?:ka|kill-all-sessions)$/.test(verb) ||
        (verb.startsWith("kill-") && (rest.includes("-a") || args.some(({ from }) => listsAllTerminals(from))));
      return place === "local" && isShared && endsAll
        ? {
          loss: "every terminal there, with the agents in them",
          instead: "end your own session by name: `tmux kill-session -t NAME`",
        }
        : undefined;
    },
    examples: {
      stop: [
        "tmux kill-server",
        "tmux kill-session -a",
        "zellij kill-all-sessions",
        "tmux ls | cut -d: -f1 | xargs -n1 tmux kill-session -t",
      ],
      pass: [
        "tmux kill-session -t build",
        "tmux -L test kill-server",
        "tmux ls -F '#S' | grep ^probe | xargs -n1 tmux kill-session -t",
      ],
    },
  },
];

function listsAllTerminals(call: Call | undefined): boolean {
  if (call?.program !== "tmux") return call?.program === "cut" && listsAllTerminals(call.stdin?.from);
  return /^(?:ls|list-sessions)$/.test(call.args[0]?.text ?? "") && !texts(call.args).includes("-f");
}

/** A merge is committed whole, and git refuses a list of paths. */
function isMerging({ top }: Repo): boolean {
  return top !== undefined && statOf(join(gitDir(top) ?? top, "MERGE_HEAD")) !== undefined;
}

function sweepHarm(
  { top }: Repo,
  context: Context,
  taken: (files: AtRiskFile[]) => AtRiskFile[],
  ownOnly: (paths: string) => string,
): Harm | undefined {
  const { guardEnv } = context;
  if (!top || guardEnv.peersIn(top).length === 0) return undefined;
  const listed = (guardEnv.status(top, top, []) ?? []).filter(({ code }) => code !== "!!")
    .map(({ path, code, base }) => atRiskFile(join(top, path), code === "??" ? "untracked" : "changed", code, base));
  const files = taken(afterEarlierSteps(listed, context));
  const held = files.filter((file) => holderOf(file, guardEnv));
  if (held.length === 0) return undefined;
  const peers = [...new Set(held.map((file) => holderOf(file, guardEnv)!.name))].join("; ");
  const own = files.filter((file) => !held.includes(file) && guardEnv.isOwnWork(file.path, file.base));
  return {
    loss: `another agent (${peers}) its work in ${describeAtRisk(held, guardEnv)}`,
    instead: `take only your own files: \`${ownOnly(pathList(own, guardEnv))}\``,
  };
}

/** What the call ends, if that is more than one program's processes. */
function killedByName(call: Call, names: string[]): string | undefined {
  const { program, args } = call;
  const words = texts(args);
  if (words.some((text) => /^(?:-0|-l|--list|--help|-whatif)$/i.test(text))) return undefined;
  if (program === "killall5" || (program === "kill" && words.length > 1 && words.at(-1) === "-1")) {
    return "every process";
  }
  if (program === "killall" && words.at(-2) === "-u") return "every process of the user";
  if (program === "wmic") {
    const name = /^process where "?name ?= ?['"]?([\w.]+)['"]* (?:delete|call terminate)/i.exec(words.join(" "))?.[1];
    return name && listedByName({ ...call, program: "taskkill", args: [{ text: name }] }, names);
  }
  // In PowerShell, `kill` is short for `Stop-Process`.
  if (program === "spps" || (program === "kill" && /^-(?:process)?name$/i.test(words[0] ?? ""))) {
    return killedByName({ ...call, program: "stop-process" }, names);
  }
  if (program === "kill" || (program === "stop-process" && call.stdin?.from)) {
    const from = args.find((word) => word.from)?.from ?? call.stdin?.from;
    return from && listedByName(from, names);
  }
  return listedByName(call, names);
}

/** The same for the processes that a search, or a pipe of them, finds. */
function listedByName(call: Call, names: string[]): string | undefined {
  const { program, args, stdin } = call;
  const every = (name: string | undefined): string | undefined => name && `every ${name} process`;
  const matching = (pattern: string): string | undefined =>
    every(
      names.find((name) =>
        pattern.toLowerCase().replace(/\[(.)\]|[\^$()\\]|\.\*/g, "$1").split("|").map((part) => part.trim())
          .some((part) =>
            programName(part).replace(/[\d.]+$/, "") === name.replace(/\d$/, "") ||
            (part.length > 2 && name.startsWith(part))
          )
      ),
    );
  if (program === "pkill" || program === "pgrep") {
    const options = readOptions(
      args.filter(({ text }) => !/^-(?:SIG)?[A-Z]{3,}\d?$/.test(text)),
      "-u -U -P -g -G -s -t -F --signal --parent --pidfile",
    );
    if (options.has("-P", "--parent", "-g", "-s", "-t", "-F", "--pidfile", "-n", "--newest")) return undefined;
    const pattern = options.operands[0]?.text;
    return pattern === undefined || /^\.[*+]?$/.test(pattern)
      ? options.has("-u", "-U") || pattern ? "every process of the user" : undefined
      : matching(pattern);
  }
  if (isAmong(program, "killall fkill pidof taskkill stop-process get-process gps")) {
    const given = texts(args).map(programName);
    return every(names.find((name) => given.some((text) => fits(text.replace(/(?<=python)[\d.]+$/, ""), name))));
  }
  if (program === "where-object") {
    const name = /^\S+\s*\{?\s*(?:\$_\.)?(?:process)?name -(?:eq|like|match) ['"]?\*?([\w.|]+)\*?['"]?\s*\}?$/i;
    return matching(name.exec(call.source.trim())?.[1] ?? "");
  }
  if (!stdin?.from) return undefined;
  const search = /^(?:e?grep|rg)$/.test(program) ? readOptions(args) : undefined;
  if (!search || search.has("-v")) return listedByName(stdin.from, names);
  // Behind another search, only what fits both is left.
  const isFirst = stdin.from.program === "ps" || listedByName(stdin.from, names) !== undefined;
  return isFirst ? matching(search.operands[0]?.text ?? "") : undefined;
}
