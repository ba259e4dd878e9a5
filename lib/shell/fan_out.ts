import { equivalent, foundBy } from "./equivalent.ts";
import { type Call, texts, UNKNOWN, type Word } from "./model.ts";
import { readOptions } from "./options.ts";
import { quoteWord } from "./quote.ts";

/** The calls, or shell lines, that a program starts several of. Undefined for any other program. */
export function fannedOut(call: Call): (Call | string)[] | undefined {
  switch (call.program) {
    case "concurrently":
      return texts(readOptions(call.args, "-n --names -c --prefix-colors -p --prefix -s --success -m").operands)
        .map((line) => line.replace(/^(npm|pnpm|yarn|bun):/, "$1 run "));
    case "npm-run-all":
    case "run-s":
    case "run-p":
      return texts(readOptions(call.args, "--max-parallel --npm-path").operands).map((name) => `npm run ${name}`);
    case "parallel":
      return parallelJobs(call);
    case "fd":
    case "fdfind":
      return fdAction(call);
    default:
      return undefined;
  }
}

function withItems(origin: Call, [program, ...args]: Word[], items: Word[]): Call[] {
  const slot = /\{[/.]{0,2}\}/;
  const filled = args.flatMap((word) =>
    slot.test(word.text) ? items.map((item) => ({ ...item, text: word.text.split(slot).join(item.text) })) : [word]
  );
  const rest = args.some(({ text }) => slot.test(text)) ? [] : items;
  const masked = origin.masked ?? `\`${origin.program}\` may run it on nothing, or not at all`;
  return program ? [equivalent({ ...origin, stdin: undefined, masked }, program.text, ...filled, ...rest)] : [];
}

function parallelJobs(call: Call): (Call | string)[] {
  const { operands } = readOptions(call.args, "-j --jobs -n -N -P -a -S --halt --joblog --colsep --timeout", true);
  const at = operands.findIndex(({ text }) => text === ":::");
  const command = at < 0 ? operands : operands.slice(0, at);
  const fed = call.stdin?.text?.split("\n", 256).filter(Boolean).map((text) => ({ text }));
  const items = at >= 0 ? operands.slice(at + 1, at + 257) : fed ?? [{ text: UNKNOWN, from: call.stdin?.from }];
  if (command.length === 0) return texts(items);
  if (!/\s/.test(command[0]!.text)) return withItems(call, command, items);
  const line = texts(command).join(" ");
  return items.map(({ text }) => (line.includes("{}") ? line : `${line} {}`).split("{}").join(quoteWord(text)));
}

function fdAction(call: Call): Call[] | undefined {
  const at = call.args.findIndex(({ text }) => /^(?:-[xX]|--exec(?:-batch)?)$/.test(text));
  if (at < 0) return undefined;
  const found = foundByFd({ ...call, args: call.args.slice(0, at) });
  return withItems(call, call.args.slice(at + 1).filter(({ text }) => text !== ";"), [found]);
}

/** What a call of `fd` prints, as the search of `find` that would print the same. */
export function foundByFd(call: Call): Word {
  const options = readOptions(call.args, "-e --extension -t --type -d --max-depth -E --exclude");
  const [pattern, ...roots] = options.operands;
  const extensions = texts(options.values("-e", "--extension"));
  const plain = /^(\^?)((?:[\w-]|\\\.)+)(\$?)$/.exec(pattern?.text ?? "");
  const name = options.has("-g", "--glob")
    ? pattern?.text
    : plain && `${plain[1] ? "" : "*"}${plain[2]!.replaceAll("\\", "")}${plain[3] ? "" : "*"}`;
  return foundBy(
    call,
    ...roots.length > 0 ? roots : ["."],
    ...name ? ["-name", name] : [],
    ...extensions.length > 0 ? ["(", ...extensions.flatMap((end) => ["-o", "-name", `*.${end}`]).slice(1), ")"] : [],
  );
}
