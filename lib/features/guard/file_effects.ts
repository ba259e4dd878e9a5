import { basename } from "node:path";
import { type Call, texts, type Word } from "../../shell/model.ts";
import { type Options, readOptions } from "../../shell/options.ts";
import { filesDroppedBy, patchedFiles } from "../../shell/patch.ts";
import type { FileEffect } from "./file_effect.ts";
import { filesWipedBy } from "./wipers.ts";
import { filesWrittenBy, namedInCode } from "./writers.ts";

interface Tool {
  /** Its flags that take a value. */
  valued?: string;
  effects(options: Options, call: Call): FileEffect[];
}

const each = (kind: FileEffect["kind"], words: (Word | undefined)[], recursive = false): FileEffect[] =>
  words.flatMap((target) => target && target.text !== "-" ? [{ kind, target, recursive }] : []);
const operands = (kind: FileEffect["kind"], valued = "", recursive = false): Tool => ({
  valued,
  effects: (options) => each(kind, options.operands, recursive),
});
const download = (fileFlags: string, folderFlags: string, valued = ""): Tool => ({
  valued: `${fileFlags} ${folderFlags} ${valued}`,
  effects(options) {
    const folders = options.values(...folderFlags.split(" "));
    const keeps = folders.length > 0 || options.has("-C", "--continue-at", "--continue", "--no-clobber");
    return [...each(keeps ? "write" : "replace", options.values(...fileFlags.split(" "))), ...each("write", folders)];
  },
});

function copies(options: Options, takes = false): FileEffect[] {
  const into = options.value("-t", "--target-directory");
  const sources = into ? options.operands : options.operands.slice(0, -1);
  const target = into ?? options.operands.at(-1);
  const kind = options.has("-n", "--no-clobber", "-i", "-b", "--backup") ? "write" : "replace";
  return [
    ...sources.map((source): FileEffect => ({
      kind,
      target: target!,
      source,
      merges: options.has("-T", "--no-target-directory"),
    })),
    ...takes ? each("take", sources) : [],
  ];
}

const inPlace: Tool = {
  valued: "-e --expression -f --file -M -I -l",
  effects(options, { args }) {
    if (!args.some(({ text }) => /^-[a-zA-Z0-9]*i|^--in-place/.test(text) && !/^-[MI]/.test(text))) return [];
    const files = options.operands.filter(({ text }) => text !== "");
    return each("write", options.has("-e", "--expression", "-f", "--file") ? files : files.slice(1));
  },
};

const sed: Tool = {
  ...inPlace,
  effects: (options, call) => [
    ...inPlace.effects(options, call),
    ...each("replace", namedInCode(call, /^(?:\/[^/]*\/|[\d,$]*) ?w (\S+)$/g)),
  ],
};

const TOOLS: Readonly<Record<string, Tool>> = {
  rm: { effects: (options) => each("delete", options.operands, options.has("-r", "-R", "--recursive")) },
  unlink: operands("delete"),
  shred: operands("delete", "-n --iterations -s --size"),
  srm: operands("delete", "", true),
  rimraf: operands("delete", "", true),
  "del-cli": operands("delete", "", true),
  truncate: operands("replace", "-s --size -r --reference"),
  tee: { effects: (options) => each(options.has("-a", "--append") ? "write" : "replace", options.operands) },
  sponge: operands("write"),
  uniq: { valued: "-f -s -w", effects: (options) => each("replace", options.operands.slice(1)) },
  xxd: { valued: "-c -g -l -s -o -n", effects: (options) => each("replace", options.operands.slice(1)) },
  tree: { valued: "-o -L -I -P", effects: (options) => each("replace", options.values("-o")) },
  find: {
    effects: (_, { args }) => each("replace", args.filter((_, at) => /^-f(?:print|ls)/.test(args[at - 1]?.text ?? ""))),
  },
  cp: { valued: "-t --target-directory -S", effects: (options) => copies(options) },
  mv: { valued: "-t --target-directory -S", effects: (options) => copies(options, true) },
  install: {
    valued: "-t --target-directory -m --mode -o -g",
    effects: (options) => options.has("-d") ? [] : copies(options),
  },
  ln: {
    valued: "-t --target-directory",
    effects: (options) =>
      copies(options).map((effect) => options.has("-f", "--force") ? effect : { ...effect, kind: "write" }),
  },
  dd: {
    effects: (_, { args }) =>
      each(
        "replace",
        args.filter(({ text }) => text.startsWith("of=")).map((word) => ({ ...word, text: word.text.slice(3) })),
      ),
  },
  sed,
  gsed: sed,
  ditto: { effects: (options) => copies(options).map((effect) => ({ ...effect, merges: true })) },
  perl: inPlace,
  ruby: { ...inPlace, valued: "-e -r -I" },
  chmod: {
    effects: (options, { args }) =>
      each("write", options.operands.slice(args.some(({ text }) => /^-[rwx]+$/.test(text)) ? 0 : 1)),
  },
  chown: { effects: (options) => each("write", options.operands.slice(1)) },
  chgrp: { effects: (options) => each("write", options.operands.slice(1)) },
  curl: download("-o --output", "--output-dir", "-H -d -X -u -A -e -F -b -w -m -T -x"),
  wget: download("-O --output-document", "-P --directory-prefix"),
  sort: { valued: "-o --output -k -t", effects: (options) => each("write", options.values("-o", "--output")) },
  "ssh-keygen": {
    valued: "-f -t -b -C -N",
    effects: (options) => options.has("-t") ? each("replace", [options.value("-f")]) : [],
  },
  unzip: {
    valued: "-d -x",
    effects(options) {
      const [file, ...members] = options.operands;
      // Without -o it asks before it replaces a file.
      const archive = options.has("-o")
        ? { file, lister: "unzip", strip: 0, members: texts(members) } as const
        : undefined;
      return options.has("-l", "-t", "-p")
        ? []
        : [{ kind: "write", target: options.value("-d") ?? { text: "." }, archive }];
    },
  },
  tar: { effects: (_, call) => archiveEffects(call) },
  scp: { valued: "-i -P -o -F", effects: (options) => localCopies(options) },
  rsync: {
    valued: "-e --rsh --exclude --include --exclude-from --filter -f --chmod",
    effects(options) {
      if (options.has("-n", "--dry-run", "--list-only")) return [];
      const moved = options.has("--remove-source-files") ? options.operands.slice(0, -1) : [];
      const keeps = options.has("--ignore-existing", "-b", "--backup", "-u", "--update");
      const copied = localCopies(options).flatMap((effect) =>
        keeps
          ? effect
          : options.operands.slice(0, -1).map((source): FileEffect =>
            isRemotePath(source.text)
              ? effect
              : { ...effect, kind: "replace", source, merges: source.text.endsWith("/") }
          )
      );
      return [...copied, ...each("take", moved.filter(({ text }) => !isRemotePath(text)))];
    },
  },
  apply_patch: {
    effects(_, call) {
      const patch = call.stdin?.text ?? call.args[0]?.text ?? "";
      const { deletes, replaces } = filesDroppedBy(patch);
      return patchedFiles(patch).map((text) => ({
        kind: deletes.includes(text) ? "delete" : replaces.includes(text) ? "replace" : "write",
        target: { text },
      }));
    },
  },
};

/** What a call does to files, as far as its program is known to. */
export function fileEffectsOf(call: Call): FileEffect[] {
  const redirected = call.redirects.map(({ target, append }): FileEffect => ({
    kind: append ? "write" : "replace",
    target,
  }));
  const tool = Object.hasOwn(TOOLS, call.program) && !call.wraps ? TOOLS[call.program] : undefined;
  const options = tool && readOptions(call.args, tool.valued);
  if (!options) return [...redirected, ...each("write", filesWrittenBy(call)), ...filesWipedBy(call)];
  return options.has("--help", "--version") ? redirected : [...redirected, ...tool.effects(options, call)];
}

export function isRemotePath(text: string): boolean {
  return /^[^/]{2,}:/.test(text);
}

function localCopies(options: Options): FileEffect[] {
  const target = options.operands.at(-1);
  return target && options.operands.length > 1 && !isRemotePath(target.text) ? each("write", [target]) : [];
}

function archiveEffects({ args }: Call): FileEffect[] {
  // The first argument may be flags with no dash.
  const [first = "", ...rest] = texts(args);
  const words = [first.startsWith("-") ? first : `-${first}`, ...rest].map((text) => ({ text }));
  const options = readOptions(words, "-f --file -C --directory --exclude --strip-components");
  if (options.has("-x", "--extract") && !options.has("-O", "--to-stdout")) {
    const strip = Number(options.value("--strip-components")?.text) || 0;
    const archive = {
      file: options.value("-f", "--file"),
      lister: "tar",
      strip,
      members: texts(options.operands),
    } as const;
    const keeps = options.has("-k", "--keep-old-files", "--skip-old-files", "--keep-newer-files", "--one-top-level");
    const target = options.value("-C", "--directory") ?? { text: "." };
    return [{ kind: "write", target, archive: keeps ? undefined : archive }];
  }
  return options.has("-c", "--create") ? each("write", [options.value("-f", "--file")]) : [];
}

/** Where a copy lands when its target is a folder. */
export function landing({ target, source }: FileEffect): Word {
  return { ...target, text: `${target.text}/${basename(source!.text)}`, glob: source!.glob };
}
