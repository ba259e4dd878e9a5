// The agent may not lift the guard: only the user grants, uninstalls or reconfigures.
import { isKnown, texts } from "../../../shell/model.ts";
import { programMayWrite } from "../../../shell/effect.ts";
import { readOptions } from "../../../shell/options.ts";
import { absolutePath } from "../../../shell/paths.ts";
import { ASK_THE_USER } from "../file_harm.ts";
import { GRANT_IN_TEXT } from "../grants.ts";
import type { Rule } from "../rule.ts";

export const selfRules: readonly Rule[] = [
  {
    id: "self.command",
    programs: "handback*",
    check({ args }) {
      const options = readOptions(args);
      const name = options.operands[0]?.text ?? "";
      if (!["allow", "uninstall", "hook", "undo", "redo"].includes(name) || options.has("--help", "-h", "--dry-run")) {
        return undefined;
      }
      return { loss: `the user's say: \`handback ${name}\` is theirs to run`, instead: ASK_THE_USER };
    },
    examples: {
      stop: ["handback allow K7M2", "~/bin/handback uninstall", "handback undo --yes", "handback redo"],
      pass: ["handback status", "handback allow --help", "handback diff", "handback undo --dry-run"],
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
      if (GRANT_IN_TEXT.test(words.join(" "))) {
        return { loss: "the user's say: only they can allow an action", instead: ASK_THE_USER };
      }
      const ours = words.filter((text) => /handback/i.test(text)).flatMap((text) => absolutePath(text, call.cwd) ?? [])
        .some((path) => guardEnv.zone(guardEnv.real(path)) === "ours" && guardEnv.real(path) !== process.execPath);
      return ours ? { loss: "handback's own state or config", instead: ASK_THE_USER } : undefined;
    },
    examples: {
      stop: [
        "sqlite3 ~/.local/state/handback/handback.db 'UPDATE sessions SET id = 1'",
        "tmux send-keys 'allow K7M2' Enter",
      ],
      pass: ["ls ~/.local/state/handback", "ufw allow 8080"],
    },
  },
];
