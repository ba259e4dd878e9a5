// Programs that empty a folder or write over an env file on their way to doing something else.
import type { Call, Word } from "../../shell/model.ts";
import { type Options, readOptions } from "../../shell/options.ts";
import type { FileEffect } from "./file_effect.ts";

const VALUED =
  "-d -o -t -m --template --outDir --out-dir --destination --site-dir --out-file --environment --python --target-dir";

/** The folder that each empties. */
const EMPTIES: [programs: RegExp, folder: (options: Options) => Word | undefined | false][] = [
  [/^create-|^(?:degit|tiged)$/, (options) => forced(options) && options.operands.at(-1)],
  [
    /^(?:npm|pnpm|yarn|bun|nuxi|vue|rails)$/,
    (options) => {
      const [verb, ...rest] = options.operands.filter(({ text }) =>
        !options.afterDashes.some((word) => word.text === text)
      );
      const passedOn = readOptions(options.afterDashes, VALUED);
      const scaffolds = /^(?:create|init|new)$/.test(verb?.text ?? "") && (forced(options) || forced(passedOn));
      return scaffolds && [...rest, ...passedOn.operands].at(-1);
    },
  ],
  [
    /^(?:vite|tsup)$/,
    (options) => options.has("--emptyOutDir", "--clean") && options.value("--outDir", "--out-dir", "-d"),
  ],
  [/^v(?:irtual)?env$/, (options) => options.has("--clear") && options.operands.at(-1)],
  [/^cargo$/, (options) => options.operands[0]?.text === "clean" && options.value("--target-dir")],
  [/^hugo$/, (options) => options.has("--cleanDestinationDir") && options.value("-d", "--destination")],
  [/^(?:jekyll|mkdocs)$/, (options) => options.value("-d", "--destination", "--site-dir")],
  [
    /^(?:python[\d.]*|uv)$/,
    (options) => options.has("--clear") && isVenv(options) && options.operands.at(-1),
  ],
];

/** The env file that each writes anew. */
const PULLS: [programs: RegExp, file: (options: Options, words: string) => Word | undefined | false][] = [
  [/^(?:vercel|vc)$/, ({ operands }, words) => words.startsWith("env pull") && (operands[2] ?? { text: ".env.local" })],
  [/^eas$/, (_, words) => words.startsWith("env:pull") && { text: ".env.local" }],
  [/^dotenv-vault/, (_, words) => words === "pull" && { text: ".env" }],
  [/^op$/, (options, words) => /^(?:inject|read)/.test(words) && options.value("-o", "--out-file")],
];

export function filesWipedBy({ program, args, wraps }: Call): FileEffect[] {
  const empties = EMPTIES.find(([programs]) => programs.test(program))?.[1];
  const pulls = PULLS.find(([programs]) => programs.test(program))?.[1];
  if (wraps || !(empties ?? pulls)) return [];
  const options = readOptions(args, VALUED);
  const [folder, file] = [empties?.(options), pulls?.(options, options.operands.map(({ text }) => text).join(" "))];
  if (file) return [{ kind: "replace", target: file }];
  // They all spare `.git`.
  return !folder ? [] : ["*", ".env*"].map((names) => ({
    kind: "delete",
    recursive: true,
    target: { text: `${folder.text}/${names}`, glob: true },
  }));
}

function forced(options: Options): boolean {
  return options.has("--overwrite", "--force", "-f");
}

function isVenv(options: Options): boolean {
  return /^v(?:irtual)?env$/.test((options.value("-m") ?? options.operands[0])?.text ?? "");
}
