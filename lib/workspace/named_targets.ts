// The files that the calls of one command line name as what they write, remove or move.
import { basename, dirname, join, resolve } from "node:path";
import type { Disk } from "../base/local_disk.ts";
import { programMayWrite } from "../shell/effect.ts";
import { readGitCall } from "../shell/git_call.ts";
import { type Call, isKnown, type Word } from "../shell/model.ts";
import { type Options, readOptions } from "../shell/options.ts";
import { patchedFiles } from "../shell/patch.ts";
import { absolutePath } from "../shell/paths.ts";

const MAX_PATHS = 200;
/** A pattern with more wildcards, or with `**`, can take longer to match than a hook may. */
const MAX_STARS = 3;

export class NamedTargets {
  readonly paths: Set<string> = new Set();
  readonly moves: { from: string; to: string }[] = [];
  /** Some target could not be worked out, or there are too many. */
  incomplete = false;
  /** Whether a path is a folder, where an earlier call of the line has changed that. */
  readonly #folders = new Map<string, boolean>();
  readonly #disk: Disk;

  constructor(disk: Disk) {
    this.#disk = disk;
  }

  addRedirects({ redirects, cwd }: Call): void {
    const files = redirects.map(({ target }) => target).filter(({ text }) => !/^\/dev\/|^nul$/i.test(text));
    this.#add(this.#expand(files, cwd).map(this.#disk.real));
  }

  /** False for a program that may write more than the files that it names. */
  addOperands(call: Call): boolean {
    const { program, args, cwd } = call;
    const operands = (valued = ""): string[] => this.#expand(readOptions(args, valued).operands, cwd);
    if (!programMayWrite(call)) return false;
    switch (program) {
      case "mkdir":
        for (const { text } of readOptions(args, "-m --mode").operands) {
          const made = absolutePath(text, cwd);
          for (let dir = made; dir && dir !== dirname(dir); dir = dirname(dir)) {
            this.#folders.set(this.#disk.real(dir), true);
          }
        }
        return false;
      case "rm":
      case "unlink":
        return this.#remove(operands());
      case "tee":
        return this.#add(operands().filter((path) => !path.startsWith("/dev/")).map(this.#disk.real));
      case "touch":
      case "truncate":
        return this.#addFiles(operands("-s --size -r --reference -d --date -t").map(this.#disk.real));
      case "chmod": {
        const words = args.filter(({ text }) => !/^-(?:-|[Rcfv]+$)/.test(text));
        return this.#addFiles(this.#expand(words.slice(1), cwd).map(this.#disk.real));
      }
      case "sed":
      case "gsed":
      case "perl":
        return this.#editInPlace(call);
      case "mv":
      case "cp":
      case "ln":
        return this.#transfer(program, readOptions(args, "-t --target-directory -S --suffix"), cwd);
      case "rename":
        return this.#rename(call);
      case "apply_patch": {
        const patch = call.stdin?.text ?? args[0]?.text ?? "";
        const files = this.#expand(patchedFiles(patch).map((text) => ({ text })), cwd);
        return this.#add(files.map(this.#disk.real)) && files.length > 0;
      }
      case "git":
        return this.#git(call);
      default:
        return false;
    }
  }

  #add(paths: string[]): true {
    for (const path of paths) {
      if (this.paths.size < MAX_PATHS) this.paths.add(path);
      else this.incomplete = true;
    }
    return true;
  }

  /** For a program that changes only some of what is in a folder, so that the folder cannot stand for all in it. */
  #addFiles(paths: string[]): boolean {
    const files = paths.filter((path) => !this.#isFolder(path));
    return this.#add(files) && files.length === paths.length;
  }

  #remove(paths: string[]): true {
    for (const path of paths) this.#folders.set(path, false);
    return this.#add(paths);
  }

  #move(from: string, to: string): void {
    this.#folders.set(to, this.#isFolder(from));
    this.#remove([from]);
    this.#add([to]);
    if (this.paths.has(from) && this.paths.has(to)) this.moves.push({ from, to });
  }

  #isFolder(path: string): boolean {
    return this.#folders.get(path) ?? this.#disk.kind(path) === "folder";
  }

  /** A link that is the last component stays itself, as it does for `rm` and `mv`. */
  #expand(words: Word[], cwd: string | undefined): string[] {
    return words.filter(({ text }) => text !== "").flatMap(({ text, glob, guess }) => {
      const path = !guess && isKnown(text) && text.length < 1024 && this.paths.size < MAX_PATHS &&
        absolutePath(text, cwd);
      const found = !path ? [] : glob && !this.#disk.kind(path) ? matches(text, cwd, this.#disk) : [path];
      if (found.length === 0 || found.length > MAX_PATHS) this.incomplete = true;
      return found.slice(0, MAX_PATHS).map((one) =>
        /\/\.?$/.test(text) ? this.#disk.real(one) : join(this.#disk.real(dirname(one)), basename(one))
      );
    });
  }

  #editInPlace({ program, args, cwd }: Call): boolean {
    // BSD's sed takes the ending of the backup as a word of its own.
    const words = args.filter(({ text }, at) => !(args[at - 1]?.text === "-i" && /^(?:\.\w+)?$/.test(text)));
    const flag = args.map(({ text }) => /^(?:-[a-df-hj-zA-L0-9]*i|--in-place=?)(.*)/.exec(text)).find(Boolean);
    if (!flag) return false;
    const plain = words.filter(({ text }) => text !== flag[0]);
    const options = readOptions(plain, `-e --expression -f --file${program === "perl" ? " -E" : ""}`);
    const scripts = options.values("-e", "--expression", "-E");
    const isInline = scripts.length === 0 && !options.has("-f", "--file");
    const files = this.#expand(options.operands.slice(isInline ? 1 : 0), cwd);
    const backup = flag[1] || args.find((word) => !words.includes(word))?.text;
    this.#addFiles([...files, ...backup ? files.map((path) => path + backup) : []]);
    if (options.has("--follow-symlinks")) this.#addFiles(files.map(this.#disk.real));
    // A script can write other files too, unless all that it does is to substitute.
    return !options.has("-f", "--file") &&
      (isInline ? options.operands.slice(0, 1) : scripts).every(({ text }) =>
        program === "perl"
          ? /^s([/|#])(?:\\.|(?!\1)[^\\])*\1(?:\\.|(?!\1)[^\\])*\1[gimsx]*;?$/.test(text)
          : !/(?:^|[;/\d])g?w \S/.test(text)
      );
  }

  #transfer(program: string, options: Options, cwd: string | undefined): boolean {
    const folder = options.value("-t", "--target-directory");
    const sources = folder ? options.operands : options.operands.slice(0, -1);
    const last = folder ?? options.operands.at(-1);
    const [target] = last && !last.glob && sources.length > 0 ? this.#expand([last], cwd) : [];
    if (target === undefined || options.has("--parents", "-b", "--backup")) return false;
    const isInto = !options.has("-T", "--no-target-directory") && !(program === "ln" && options.has("-n")) &&
      this.#isFolder(this.#disk.real(target));
    let isWhole = true;
    for (const word of sources) {
      for (const from of this.#expand([word], cwd)) {
        const to = isInto ? join(this.#disk.real(target), /(?:^|\/)\.$/.test(word.text) ? "" : basename(from)) : target;
        if (program === "mv") this.#move(from, to);
        else if (program === "ln") this.#add([to]);
        else isWhole = this.#copy(from, this.#disk.real(to)) && isWhole;
      }
    }
    return isWhole;
  }

  /** A copy into a folder that is there leaves the rest of it alone. */
  #copy(from: string, to: string): boolean {
    if (!this.#isFolder(to)) {
      this.#folders.set(to, this.#isFolder(from));
      return this.#add([to]);
    }
    const entries = this.#disk.namesIn(from);
    return entries.length > 0 &&
      entries.every((name) => !this.incomplete && this.#copy(join(from, name), join(to, name)));
  }

  /** Perl's `rename s/old/new/ FILES` with plain texts, and util-linux's `rename old new FILES`. */
  #rename({ args, cwd }: Call): boolean {
    const { operands: [first, ...rest], has } = readOptions(args);
    if (!first || args.some(({ text }) => /^-(?![vf]+$)/.test(text)) || has("-n")) return false;
    const [, pattern, replacement, flags] =
      /^s\/(\^?(?:[\w .-]|\\\.)+\$?)\/((?:[\w .-]|\\\.)*)\/(g?)$/.exec(first.text) ??
        [];
    if (pattern === undefined && (/^(?:s|y|tr)\W|[$;]/.test(first.text) || rest.length < 2)) return false;
    const renamed = (name: string): string =>
      pattern === undefined
        ? name.replace(first.text, () => rest[0]!.text)
        : name.replace(new RegExp(pattern, flags), replacement!.replaceAll("\\", ""));
    const words = pattern === undefined ? rest.slice(1) : rest;
    // The two programs differ on whether a folder's name is changed too.
    if (words.some(({ text }) => text.includes("/") && renamed(dirname(text)) !== dirname(text))) return false;
    for (const from of this.#expand(words, cwd)) {
      const to = join(dirname(from), renamed(basename(from)));
      if (to !== from) this.#move(from, to);
    }
    return true;
  }

  #git(call: Call): boolean {
    const { subcommand, dir, options } = readGitCall(call);
    const given = options("-s --source -b -B --orphan --conflict");
    if (given.has("--cached", "-n", "--dry-run", "--pathspec-from-file")) return false;
    if (subcommand === "mv") return this.#transfer("mv", given, dir);
    if (!/^(?:rm|restore|checkout)$/.test(subcommand)) return false;
    if (given.has("--staged", "-S") && !given.has("--worktree", "-W")) return false;
    const { operands, afterDashes } = given;
    const isThere = ({ text, glob }: Word): boolean =>
      glob || this.#disk.kind(absolutePath(text, dir) ?? "") !== undefined;
    const specs = subcommand !== "checkout"
      ? operands
      : afterDashes.length > 0
      ? afterDashes
      : operands.slice(operands[0] && isThere(operands[0]) ? 0 : 1);
    if (specs.length === 0) return false;
    // Git matches patterns by itself, and passes over what it does not track.
    const plain = specs.filter(({ text, glob }) => glob || !/^:|[*?]/.test(text));
    if (!this.#addFiles(this.#expand(plain, dir)) || plain.length < specs.length) this.incomplete = true;
    return true;
  }
}

function matches(pattern: string, cwd: string | undefined, disk: Disk): string[] {
  if (/\*\*|[{(]/.test(pattern) || pattern.split("*").length - 1 > MAX_STARS) return [];
  try {
    return disk.glob(pattern, cwd).map((path) => resolve(cwd ?? "", path)).sort();
  } catch {
    return [];
  }
}
