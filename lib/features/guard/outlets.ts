// What a call would commit, publish or serve.
import { join, resolve } from "node:path";
import { isSecretFile } from "../../base/precious_files.ts";
import { readGitCall } from "../../shell/git_call.ts";
import { type Call, isKnown, texts } from "../../shell/model.ts";
import { readOptions } from "../../shell/options.ts";
import { absolutePath } from "../../shell/paths.ts";
import { parseJsonc } from "../../base/jsonc.ts";
import { isRecord } from "../../base/is_record.ts";
import type { GuardEnv } from "./guard_env.ts";
import { hasForm, isRehearsal } from "./table_rule.ts";

const MAX_DEPTH = 3;

export interface Outlet {
  rule: string;
  verb: string;
  instead: string;
  files?: string[];
  texts?: { path?: string; text: string }[];
  /** Whether a file was never meant to leave, so that any password in it is a real one. */
  isPrivate?(path: string): boolean;
}

export function outletOf(call: Call, guardEnv: GuardEnv): Outlet | undefined {
  if (isRehearsal(call)) return undefined;
  return call.program === "git" ? commitOf(call, guardEnv) : publicationOf(call, guardEnv) ?? serviceOf(call, guardEnv);
}

function commitOf(call: Call, guardEnv: GuardEnv): Outlet | undefined {
  const { subcommand, dir, options } = readGitCall(call);
  const top = dir && /^(?:add|commit)$/.test(subcommand) ? guardEnv.gitTopLevel(dir) : undefined;
  if (!dir || !top || guardEnv.zone(guardEnv.real(top)) === "scratch") return undefined;
  const given = options("-m --message -F --file -C -c --author --date --fixup --squash --trailer");
  if (subcommand === "add" && given.has("-n")) return undefined;
  const named = texts(given.operands).filter(isKnown);
  const specs = named.map((spec) => spec.startsWith(":") ? spec : resolve(dir, spec));
  const list = (...args: string[]): string[] =>
    (guardEnv.git(top, "ls-files", ...args, "--", ...specs) ?? []).map((name) => join(top, name));
  const added = (...args: string[]): Outlet["texts"] =>
    addedLines(
      top,
      guardEnv.git(top, "diff", "-U0", "--no-color", "--no-ext-diff", "--no-textconv", "--no-prefix", ...args) ?? [],
    );
  const outlet = {
    rule: "secrets.commit",
    verb: "commit",
    instead: "take the value out, or leave the file out and add it to .gitignore",
  };
  if (subcommand === "commit") {
    const takesFiles = given.has("-a", "--all") || specs.length > 0;
    const message = { text: texts(given.values("-m", "--message")).join("\n") };
    return { ...outlet, texts: [message, ...added(...takesFiles ? ["HEAD", "--", ...specs] : ["--cached"])!] };
  }
  if (specs.length === 0 && !given.has("-A", "--all", "-u", "--update")) return undefined;
  const forced = given.has("-f", "--force") ? list("--others", "--ignored", "--exclude-standard") : [];
  const untracked = given.has("-u", "--update") ? [] : list("--others", "--exclude-standard");
  return {
    ...outlet,
    files: [...forced, ...untracked],
    texts: added("--", ...specs),
    isPrivate: (path) => forced.includes(path),
  };
}

function addedLines(top: string, patch: string[]): Outlet["texts"] {
  const files: { path: string; text: string }[] = [];
  for (const line of patch) {
    if (line.startsWith("+++ ")) files.push({ path: join(top, line.slice(4).trimEnd()), text: "" });
    else if (line.startsWith("+") && files.length > 0) files.at(-1)!.text += `${line.slice(1)}\n`;
  }
  return files;
}

function publicationOf(call: Call, guardEnv: GuardEnv): Outlet | undefined {
  const outlet = { rule: "secrets.publish", verb: "publish" };
  if (hasForm(call, { "gh glab": "gist|snippet|release|issue|pr|mr create|edit|comment|upload|review|note" })) {
    const files = texts(call.args).flatMap((text) => text.length < 300 && absolutePath(text, call.cwd) || []);
    const text = [...texts(call.args), call.stdin?.text].join("\n");
    return { ...outlet, instead: "take the value out", files, texts: [{ text }] };
  }
  if (!hasForm(call, { "npm pnpm bun": "publish", yarn: "publish, npm publish" }) || !call.cwd) return undefined;
  const folder = readOptions(call.args, "--tag --access --registry --otp").operands[1]?.text ?? ".";
  const dir = guardEnv.kind(resolve(call.cwd, folder)) === "folder" ? resolve(call.cwd, folder) : call.cwd;
  const manifest = parseJsonc(guardEnv.read(join(dir, "package.json")) ?? "").value;
  const chosen = isRecord(manifest) && Array.isArray(manifest.files) ? manifest.files.map(String) : undefined;
  // npm reads .gitignore only where there is neither a list of files nor an .npmignore.
  const filter = chosen
    ? ["--", ...chosen.filter((name) => !name.startsWith("!")).map((name) => name.replace(/^\//, ""))]
    : [guardEnv.exists(join(dir, ".npmignore")) ? `--exclude-from=${join(dir, ".npmignore")}` : "--exclude-standard"];
  const names = guardEnv.git(
    dir,
    "ls-files",
    "--others",
    "--modified",
    "-x",
    "node_modules",
    "-x",
    ".npmrc",
    ...filter,
  );
  return {
    ...outlet,
    instead: 'list what belongs in the package under "files" in package.json',
    files: names?.map((name) => join(dir, name)),
    isPrivate: (path) => /\.local\b|[\\/]\.[^\\/]+[\\/]/.test(path.slice(dir.length)),
  };
}

function serviceOf(call: Call, guardEnv: GuardEnv): Outlet | undefined {
  const line = [call.program, ...texts(call.args)].join(" ");
  const isServer =
    /^(?:(?:py(?:thon[\d.]*)? .*-m ?)?(?:http\.server|simplehttpserver|SimpleHTTPServer)|(?:http-server|live-server|serve|miniserve)(?:@\S+)?|php .*-S|ruby -run -e ?httpd|busybox httpd|caddy file-server)(?: |$)/
      .test(line);
  if (!isServer || !call.cwd || /\b(?:127\.0\.0\.1|localhost)\b|::1\b/.test(line)) return undefined;
  const options = readOptions(call.args, "-m -d --directory -t --root -h -S -p --port -l --listen -b --bind -a -e");
  const isFolder = (text: string): boolean => guardEnv.kind(resolve(call.cwd!, text)) === "folder";
  const folder = [...options.values("-d", "--directory", "-t", "--root", "-h"), ...options.operands]
    .find(({ text }) => isFolder(text))?.text ??
    (call.program === "http-server" && isFolder("public") ? "public" : ".");
  return {
    rule: "secrets.serve",
    verb: "serve to the network",
    instead: "bind the server to 127.0.0.1, or serve only the folder that is needed",
    files: secretFilesIn(resolve(call.cwd, folder), guardEnv, MAX_DEPTH),
  };
}

function secretFilesIn(dir: string, guardEnv: GuardEnv, depth: number): string[] {
  return guardEnv.list(dir).flatMap((name) => {
    if (!name.endsWith("/")) return isSecretFile(name) ? join(dir, name) : [];
    return depth > 1 && !/^(?:node_modules|\.git|\.?venv)\/$/.test(name)
      ? secretFilesIn(join(dir, name), guardEnv, depth - 1)
      : [];
  });
}
