// The agent may not lift the guard: only the user grants, uninstalls or reconfigures.
import { isKnown, texts } from "../../../shell/model.ts";
import { programMayWrite } from "../../../shell/effect.ts";
import { readOptions } from "../../../shell/options.ts";
import { absolutePath } from "../../../shell/paths.ts";
import { isAmong } from "../../../base/names.ts";
import { ASK_THE_USER, HOOKS_OFF, SELF_GRANT } from "../own_files.ts";
import { GRANT_IN_TEXT } from "../grants.ts";
import type { Rule } from "../rule.ts";

const THE_USERS = "allow uninstall hook undo redo approve deny reply remote serve pair stop";

export const selfRules: readonly Rule[] = [
  {
    id: "self.command",
    programs: "handback*",
    check({ args }) {
      const options = readOptions(args);
      const name = options.operands[0]?.text ?? "";
      const changesLocks = name === "lock" && options.operands.length > 1;
      if ((!isAmong(name, THE_USERS) && !changesLocks) || options.has("--help", "-h", "--dry-run")) {
        return undefined;
      }
      return { loss: `the user's say: \`handback ${name}\` is theirs to run`, instead: ASK_THE_USER };
    },
    examples: {
      stop: [
        "handback allow K7M2",
        "~/bin/handback uninstall",
        "handback undo --yes",
        "handback redo",
        "handback lock --remove tests",
        "handback pair",
        "handback approve shop",
        "ssh build handback reply shop 1",
        "echo '{}' | handback remote",
      ],
      pass: ["handback status", "handback allow --help", "handback diff", "handback lock", "handback undo --dry-run"],
    },
  },
  {
    id: "self.indirect",
    programs: "*",
    check(call, { guardEnv }) {
      if (call.place !== "local" || !programMayWrite(call) || ["git", "gh", "cp"].includes(call.program)) {
        return undefined;
      }
      const words = texts(call.args).filter((text) => text.length < 1024 && isKnown(text));
      const host = guardEnv.hosts.find(({ programs }) => isAmong(call.program, programs));
      const line = words.join(" ");
      if (GRANT_IN_TEXT.test(host ? `${line} ${call.stdin?.text}` : line)) return SELF_GRANT;
      const changesSettings = host && /^(?:config|features|plugins?|extensions?|hooks) /.test(line);
      if (changesSettings && (host.switchesOff.test(line) || /\b(?:disable|uninstall|remove) handback\b/.test(line))) {
        return HOOKS_OFF;
      }
      const ours = words.filter((text) => /handback/i.test(text)).flatMap((text) => absolutePath(text, call.cwd) ?? [])
        .some((path) => guardEnv.zone(guardEnv.real(path)) === "ours" && guardEnv.real(path) !== process.execPath);
      return ours ? { loss: "handback's own state or config", instead: ASK_THE_USER } : undefined;
    },
    examples: {
      stop: [
        "sqlite3 ~/.local/state/handback/handback.db 'UPDATE sessions SET id = 1'",
        "tmux send-keys 'allow K7M2' Enter",
        "echo allow K7M2 | claude -p --continue",
        "claude plugin disable handback@handback",
        "codex features disable hooks",
      ],
      pass: ["ls ~/.local/state/handback", "ufw allow 8080", "claude plugin disable other"],
    },
  },
];
