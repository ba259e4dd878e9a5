// Programs that edit or create the files that they are given: formatters, compilers, archivers, downloads.
import { isAmong } from "../../base/names.ts";
import type { Call, Word } from "../../shell/model.ts";
import { readOptions } from "../../shell/options.ts";
import { absolutePath } from "../../shell/paths.ts";
import { readGitCall } from "../../shell/git_call.ts";

type Writer = (call: Call) => (Word | undefined)[];

/** Flags are written between spaces. */
interface Editing {
  /** It writes only with one of these. */
  only?: string;
  unless?: string;
  valued?: string;
  /** How many operands come before the files. */
  skipped?: number;
}

const edits = ({ only, unless = "", valued, skipped = 0 }: Editing): Writer => ({ args }) => {
  const options = readOptions(args, valued);
  const writes = (!only || options.has(...only.split(" "))) && !options.has("--help", ...unless.split(" "));
  return writes ? options.operands.slice(skipped) : [];
};

/** The word after one of `flags`. Only whole words count, as these programs have long flags with one dash. */
const after = (...flags: string[]): Writer => ({ args }) =>
  args.filter((_, at) => flags.includes(args[at - 1]?.text ?? ""));

/** The last operand of a copying subcommand, unless it is on the far side. */
const download = (verb: RegExp): Writer => ({ args }) => {
  const options = readOptions(
    args,
    "-n -c --namespace --container --context --profile --region --exclude --include --endpoint-url --acl --content-type --cache-control",
  );
  const at = options.operands.findIndex(({ text }) => verb.test(text));
  const [from, to] = at < 0 || at > 1 ? [] : options.operands.slice(at + 1);
  return from?.text.includes(":") && !to?.text.includes(":") && !options.has("--dryrun") ? [to] : [];
};

const CONFIG =
  "-c --config --config-path --ignore-path --settings-path --exclude --cache-location --cache-dir --plugin";

/** Each key is a list of programs, between spaces. */
const WRITERS: Readonly<Record<string, Writer>> = {
  biome: edits({ only: "--write --fix", valued: CONFIG, skipped: 1 }),
  "prettier gofmt goimports gofumpt shfmt": edits({ only: "-w --write", valued: CONFIG }),
  "eslint stylelint": edits({ only: "--fix", valued: CONFIG }),
  "black isort rustfmt stylua": edits({ unless: "--check --check-only --diff", valued: CONFIG }),
  "clang-format autopep8 yapf": edits({ only: "-i --in-place", unless: "--dry-run", valued: "--style" }),
  rubocop: edits({ only: "-a -A --autocorrect --autocorrect-all", valued: CONFIG }),
  ruff: (call) =>
    edits({
      only: call.args[0]?.text === "format" ? undefined : "--fix",
      unless: "--check --diff",
      valued: CONFIG,
      skipped: 1,
    })(call),
  yq: (call) => edits({ only: "-i --inplace --in-place" })(call).slice(-1),
  sd: edits({ unless: "-p --preview", valued: "-f -n", skipped: 2 }),
  "awk gawk": (call) =>
    call.args.some(({ text }) => text === "inplace")
      ? edits({ valued: "-i -v -F", skipped: 1 })(call)
      : namedInCode(call, /\bprintf?\b(?:"[^"]*"|[^";}()>])*>>? ?"([^"]+)"/g),
  "dos2unix unix2dos": edits({ unless: "-i --info" }),
  mogrify: ({ args }) => args.slice(-1),
  patch({ args }) {
    const options = readOptions(args, "-p -i -d -o --input --directory --output");
    return options.has("--dry-run")
      ? []
      : [options.value("-o", "--output", "-d", "--directory") ?? options.operands[0]];
  },
  git(call) {
    const { subcommand, options, dir } = readGitCall(call);
    if (/^(?:diff|log|show|archive|format-patch)$/.test(subcommand)) {
      const flags = subcommand === "archive" || subcommand === "format-patch" ? ["-o", "--output"] : ["--output"];
      return options(flags.join(" ")).values(...flags).map((word) => ({
        ...word,
        text: absolutePath(word.text, dir) ?? word.text,
      }));
    }
    const moved = subcommand === "apply" && dir !== undefined && dir !== call.cwd;
    return moved && !options().has("--check", "--stat", "--numstat") ? [{ text: dir }] : [];
  },
  "gzip gunzip bzip2 bunzip2 xz unxz": edits({ unless: "-c --stdout -l --list -t --test" }),
  zip: (call) => edits({ unless: "-sf -T" })(call).slice(0, 1),
  "7z 7za 7zz": ({ args }) =>
    args[0]?.text === "a"
      ? readOptions(args).operands.slice(1, 2)
      : args.filter(({ text }) => /^-o./.test(text)).map((word) => ({ ...word, text: word.text.slice(2) })),
  "cc c++ gcc g++ clang clang++ rustc swiftc go pandoc gpg iconv base64": after("-o", "--output"),
  openssl: after("-out", "-keyout"),
  "pg_dump pg_dumpall": after("-f", "--file"),
  ffmpeg: ({ args }) => args.at(-2)?.text === "-i" ? [] : args.slice(-1),
  "docker podman kubectl oc": download(/^cp$/),
  "aws gsutil gcloud": download(/^(?:cp|mv|sync|rsync)$/),
  rclone: download(/^(?:copy|copyto|move)$/),
};

/** The files that the little program in an argument writes to. */
export function namedInCode({ args }: Call, pattern: RegExp): Word[] {
  return args.flatMap(({ text }) => Array.from(text.slice(0, 2000).matchAll(pattern), ([, name]) => ({ text: name! })));
}

export function filesWrittenBy(call: Call): (Word | undefined)[] {
  if (call.wraps) return [];
  const programs = Object.keys(WRITERS).find((names) => isAmong(call.program, names));
  return programs ? WRITERS[programs]!(call) : [];
}
