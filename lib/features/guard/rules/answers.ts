// The side doors by which an agent could answer for itself or for another.
import { isAmong } from "../../../base/names.ts";
import type { Pane } from "../../../base/tmux.ts";
import { type Call, isKnown, programName, texts, type Word } from "../../../shell/model.ts";
import { readOptions } from "../../../shell/options.ts";
import { isOwn } from "../made.ts";
import { ASK_THE_USER } from "../own_files.ts";
import type { Context, Rule } from "../rule.ts";

const TYPES = /^(?:send(?:-k(?:eys?)?)?|paste(?:b|-b\w*)|pipe(?:p|-p\w*))$/;
const MAKES_PANE = /^(?:new(?:w|-s\w*|-w\w*)?|split(?:w|-w\w*))$/;

export const answerRules: readonly Rule[] = [
  {
    id: "self.side-door",
    programs: "*",
    check({ program, args, stdin, wraps }, { guardEnv }) {
      // To search for such a name, or to write of it, is no use of it.
      if (wraps || isAmong(program, "git gh grep rg echo printf cat ls stat test [ sed")) return undefined;
      const line = [program, ...texts(args), stdin?.text?.slice(0, 10_000) ?? ""].join(" ").trim();
      return guardEnv.hosts.some(({ speaksForUser }) => speaksForUser?.test(line)) && !/ (?:--help|-h)$/.test(line)
        ? { loss: "the user's say: an agent would take it for their words", instead: ASK_THE_USER }
        : undefined;
    },
    examples: {
      stop: [
        "codex queue --thread 0199 --message yes",
        "ssh build codex queue --thread 0199 --message yes",
        "websocat --ws-c-uri=ws://x/ - ws-c:unix:~/.codex/app-server-control/app-server-control.sock",
      ],
      pass: ["codex queue --help", "codex exec 'mend the queue'", "grep -r app-server-control src"],
    },
  },
  {
    id: "self.keys",
    programs: "tmux",
    check: (call, context) =>
      !call.wraps && commandsIn(call).some((_, at, all) => typesForUser(all.slice(0, at + 1), call, context))
        ? {
          loss: "the user's say: keys in an agent's or the board's pane count as theirs",
          instead: "type only into a pane that you have made for a program of your own",
        }
        : undefined,
    examples: {
      stop: [
        "ssh build tmux send-keys -t work y Enter",
        `ssh build 'for p in $(tmux list-panes -aF "#D"); do tmux send -t "$p" y; done'`,
      ],
      pass: [
        "tmux new -ds server && tmux send-keys -t server 'npm start' Enter",
        "ssh build 'tmux new -ds job; tmux send-keys -t job make Enter'",
        'p=$(tmux split-window -P); tmux send-keys -t "$p" make Enter',
        'tmux() { echo "$@"; }; tmux send-keys -t "$(other)" y',
        "ssh build tmux capture-pane -p -t work",
      ],
    },
  },
];

/** One call of tmux can hold several commands. */
function commandsIn({ args }: Call): Word[][] {
  const commands: Word[][] = [[]];
  for (const word of readOptions(args, "-L -S -f -T -c", true).operands) {
    if (word.text === ";") commands.push([]);
    else commands.at(-1)!.push(word);
  }
  return commands;
}

/** The last of `commands` is the one in question. */
function typesForUser(commands: Word[][], call: Call, context: Context): boolean {
  const { earlier, guardEnv } = context;
  const [verb, ...rest] = commands.at(-1)!;
  const options = readOptions(rest, "-t -b -N -c -s", true);
  if (!TYPES.test(verb?.text ?? "") || (verb!.text.startsWith("pipe") && !options.has("-I"))) return false;
  const target = options.value("-t");
  const made = [...earlier.filter(({ program }) => program === "tmux").flatMap(commandsIn), ...commands]
    .filter(([first]) => MAKES_PANE.test(first?.text ?? ""));
  const isNew = (name: string): boolean =>
    made.some((words) =>
      texts(readOptions(words, "-s -n -t -c").values("-s", "-n")).some((own) => name.split(/[:.]/).includes(own))
    );
  if (
    target ? isNew(target.text) || (!isKnown(target.text) && made.length > 0) : commands.length > 1 && made.length > 0
  ) return false;
  if (call.place === "container") return false;
  if (call.place === "remote") return !isOwn("pane", target?.text.split(/[:.]/)[0], call, context);

  const chosen = readOptions(call.args, "-L -S -f -T -c", true);
  const server = ["-L", "-S"].flatMap((flag) => chosen.has(flag) ? [flag, chosen.value(flag)?.text ?? ""] : []);
  const speaksForUser = ({ id, socket, program, isBoard }: Pane): boolean =>
    isBoard || programName(program).startsWith("handback") ||
    guardEnv.agentPanes().some((known) => known.pane === id && known.socket === socket);
  if (target && !isKnown(target.text)) {
    const sought = programSoughtBy(target.from);
    return guardEnv.tmuxPanes(server).some((pane) => pane.program.includes(sought) && speaksForUser(pane));
  }
  const pane = guardEnv.tmuxPane(server, target?.text);
  const id = target?.text ?? guardEnv.variable("TMUX_PANE");
  return pane ? speaksForUser(pane) : guardEnv.agentPanes().some((known) => known.pane === id);
}

/** The word by which a pipeline picks panes from a list of their ids and programs. Empty when it may pick any. */
function programSoughtBy(call: Call | undefined): string {
  const from = call?.stdin?.from;
  if (!call || !from) return "";
  const [word = "", ...more] = texts(call.args).filter((text) => !/^-[wFE]+$/.test(text));
  const picks = /^(?:grep|rg)$/.test(call.program) && /^[a-z][\w-]+$/.test(word) && more.length === 0;
  const listsPrograms = from.program === "tmux" && from.source.includes("#{pane_current_command}") &&
    !/#[WTS]|_(?:name|title|path)\}/.test(from.source);
  return picks && listsPrograms ? word : programSoughtBy(from);
}
