import { type Call, programName, type Word } from "../../../shell/model.ts";
import { readOptions } from "../../../shell/options.ts";

/** A program that runs a module or script in its own language, and exits with its status. */
interface Launcher {
  valued: string;
  /** Flags with which it runs no file. */
  never?: string;
  subcommand?: string;
}

const python: Launcher = { valued: "-W -X", never: "-c -V -h --version" };
const node: Launcher = {
  valued: "-r --require --import --loader --env-file",
  never: "-e -p -c --eval --check --watch",
};
const coverage: Launcher = { valued: "-r --reporter -x --exclude -n --include -o --lines --require" };
const shell: Launcher = { valued: "-o", never: "-n -c" };

const LAUNCHERS: Readonly<Record<string, Launcher>> = {
  python,
  py: python,
  pypy: python,
  coverage: { subcommand: "run", valued: "--source --rcfile --omit --include --data-file --concurrency" },
  node,
  tsx: node,
  "ts-node": node,
  c8: coverage,
  nyc: coverage,
  php: { valued: "-d -c", never: "-l -r" },
  ruby: { valued: "-I -r", never: "-c -e" },
  perl: { valued: "-I", never: "-c -e" },
  spring: { valued: "" },
  fvm: { valued: "" },
  xcrun: { valued: "--sdk", never: "-f --find" },
  valgrind: { valued: "" },
  sh: shell,
  bash: shell,
  zsh: shell,
};

/** The call that `python -m pytest` or `php vendor/bin/phpunit` stands for. */
export function launchedBy(call: Call): Call | undefined {
  const name = call.program.replace(/(?<=^python|^pypy|^php)[\d.]+$/, "");
  if (!Object.hasOwn(LAUNCHERS, name)) return undefined;
  const { valued, never = "", subcommand } = LAUNCHERS[name]!;
  if (subcommand && call.args[0]?.text !== subcommand) return undefined;
  const args = call.args.slice(subcommand ? 1 : 0).map((word, index) =>
    index === 0 ? { ...word, text: word.text.replace(/^-m(?=\w)/, "") } : word
  );
  const options = readOptions(args, valued, true);
  return options.has(...never.split(" ")) ? undefined : asCall(call, options.operands);
}

export function asCall(outer: Call, [first, ...args]: Word[]): Call | undefined {
  if (!first) return undefined;
  const program = programName(first.text);
  const installed = first.text.includes("node_modules/");
  return { ...outer, program: installed ? program.replace(/\.[cm]?js$/, "") : program, path: first.text, args };
}
