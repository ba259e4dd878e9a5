// A throw-away HOME and project, and the product as a user runs it.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { repoRoot } from "../../scripts/bun.ts";
import { InternalErrors } from "./internal_errors.ts";
import "./own_env.ts";

export const isWindows = process.platform === "win32";
export const binary = join(repoRoot, "dist", isWindows ? "handback.exe" : "handback");

/** HANDBACK_TEST_TARGET: unset for dist/handback, "deno" for `deno run`, or the path of another build. */
const target = process.env.HANDBACK_TEST_TARGET;
export const underDeno = target === "deno";
/** The test run has installed the packages, and checking them again would be a third of each start. */
const DENO_RUN = ["run", "-A", "--quiet", "--node-modules-dir=manual", "--no-lock"];
export const launcher = underDeno
  ? [process.execPath, ...DENO_RUN, "--config", join(repoRoot, "deno.json"), join(repoRoot, "main.ts")]
  : [target ? resolve(target) : binary];

// Deno's cache is under the real HOME, which a sandbox hides.
const denoEnv = underDeno
  ? { DENO_DIR: JSON.parse(execFileSync(process.execPath, ["info", "--json"], { encoding: "utf8" })).denoDir }
  : {};

export function findProgram(name) {
  return process.env.PATH.split(delimiter).map((dir) => join(dir, isWindows ? `${name}.exe` : name))
    .find((path) => fs.existsSync(path));
}

/** Set where no git can be had, as under Wine. A project is then a plain folder, and a test that needs git says so. */
const withoutGit = Boolean(process.env.HANDBACK_TEST_WITHOUT_GIT);
export const NEEDS_GIT = "This test needs git.";

/** Disposal throws if handback had an internal error that `expectErrors` does not name. */
export class Sandbox {
  #errors = new InternalErrors();
  #movedStates = new Set();
  dir = fs.realpathSync.native(fs.mkdtempSync(join(tmpdir(), "handback-test-")));
  home = join(this.dir, "home");
  project = join(this.home, "project");
  state = join(this.home, ".local", "state", "handback");
  /** The only folder on PATH: it has git and sh, and no Node, Deno or Bun. */
  bin = join(this.dir, "bin");
  env = {
    ...denoEnv,
    HOME: this.home,
    PATH: this.bin,
    XDG_STATE_HOME: dirname(this.state),
    XDG_CONFIG_HOME: join(this.home, ".config"),
    GIT_CONFIG_NOSYSTEM: "1",
    ...(isWindows && {
      USERPROFILE: this.home,
      SystemRoot: process.env.SystemRoot,
      PATH: [this.bin, ...withoutGit ? [] : [dirname(findProgram("git"))]].join(delimiter),
    }),
  };

  constructor() {
    for (const dir of [this.project, this.bin]) fs.mkdirSync(dir, { recursive: true });
    if (!isWindows) { for (const name of ["git", "sh"]) fs.symlinkSync(findProgram(name), join(this.bin, name)); }
    this.write("../.gitconfig", "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n");
  }

  /** Lets the internal errors whose message matches pass. */
  expectErrors(...patterns) {
    this.#errors.expect(patterns);
  }

  /** A host that is about to be killed may just have started a hook, which then gets no event. */
  expectOrphanedHook() {
    this.#errors.readFolder(this.state);
    this.#errors.expectLater(/^stdin was empty/);
  }

  /** Paths are relative to the project. */
  path(name) {
    return resolve(this.project, name);
  }

  write(name, content) {
    fs.mkdirSync(dirname(this.path(name)), { recursive: true });
    fs.writeFileSync(this.path(name), content);
    return this.path(name);
  }

  read(name) {
    return fs.readFileSync(this.path(name), "utf8");
  }

  /** Writes the user's config. */
  configure(config) {
    return this.write("../.config/handback/config.jsonc", JSON.stringify(config));
  }

  git(...args) {
    if (withoutGit) throw new Error(NEEDS_GIT);
    return execFileSync(findProgram("git"), args, {
      cwd: this.project,
      env: { ...this.env, PATH: process.env.PATH },
      encoding: "utf8",
      stdio: "pipe",
    });
  }

  /** Gives handback a shell script for its git. `$GIT` in it is the real one. */
  replaceGit(script) {
    const file = join(this.bin, "git");
    // It is a link, so writing to it would overwrite the system's git.
    fs.rmSync(file);
    fs.writeFileSync(file, `#!/bin/sh\nGIT='${findProgram("git")}'\n${script}\n`, { mode: 0o755 });
  }

  /** Makes the project a repo with `files` committed. */
  initRepo(files = { "README.md": "# Project\n" }) {
    for (const [name, content] of Object.entries(files)) this.write(name, content);
    if (withoutGit) return;
    this.git("init", "-q");
    this.git("add", "-A");
    this.git("commit", "-qm", "Start");
  }

  /** Runs handback to its end. */
  run(args, { input = "", env = {}, cwd = this.project } = {}) {
    const options = { cwd, input, env: { ...this.env, ...env }, encoding: "utf8", maxBuffer: 1 << 28 };
    const { status, stdout, stderr, error } = spawnSync(launcher[0], [...launcher.slice(1), ...args], options);
    if (error) throw error;
    if (status === undefined) throw new Error("handback left its input unread, so Deno lost its status and output.");
    if (args[0] === "hook") {
      this.#errors.readStderr(stderr);
      // At once, because the test may go on to remove the folder.
      this.#errors.readFolder(this.#stateFor(env));
    }
    return { status, stdout, stderr };
  }

  json(args, options = {}) {
    const { stdout, stderr } = this.run([...args, "--json"], options);
    if (stdout === "") throw new Error(`handback printed no JSON: ${stderr}`);
    return JSON.parse(stdout);
  }

  /** Starts handback and returns the child process. */
  start(args, { env = {}, cwd = this.project } = {}) {
    const child = spawn(launcher[0], [...launcher.slice(1), ...args], { cwd, env: { ...this.env, ...env } });
    if (args[0] === "hook") {
      this.#stateFor(env);
      child.stderr.on("data", (chunk) => this.#errors.readStderr(String(chunk)));
    }
    return child;
  }

  #stateFor(env) {
    const moved = env.HANDBACK_STATE_DIR ?? this.env.HANDBACK_STATE_DIR;
    if (moved) this.#movedStates.add(moved);
    return moved || this.state;
  }

  [Symbol.dispose]() {
    try {
      for (const dir of this.#movedStates) this.#errors.readFolder(dir);
      this.#errors.readTree(this.dir);
    } finally {
      fs.rmSync(this.dir, { recursive: true, force: true, maxRetries: 8, retryDelay: 100 });
    }
    this.#errors.assertAllExpected();
  }
}
