// Random turns in which the user and a second agent act at every point. Each write adds a line that is found nowhere
// else, so the lines that are there after an undo tell whose work it took.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { DirectAgent } from "../support/direct_agent.ts";
import { isWindows } from "../support/sandbox.ts";
import { tick, treeOf, ungatedSandbox } from "../support/undo.ts";

const TRACKED = ["a.txt", "b.txt", "src/c.txt"];
const name = fc.constantFrom(...TRACKED, "untracked.txt", "new.txt", "data/ignored.txt");
const bystander = fc.record({ who: fc.constantFrom("user", "user", "peer"), name });
const sometimes = (arbitrary) => fc.option(arbitrary, { freq: 2, nil: undefined });
const step = fc.record({
  kind: fc.constantFrom("edit", "edit", "append", "remove", "move", "script", "script", "build", "watch", "pull"),
  name,
  dialog: fc.constantFrom("none", "none", "approved", "approved, untimed", "refused"),
  before: sometimes(bystander),
  atDialog: bystander,
  during: sometimes(bystander),
  fault: fc.constantFrom(...Array(14).fill("none"), "no database", "no state folder", "checkpoints are pruned"),
});
const turn = fc.record({ steps: fc.array(step, { minLength: 2, maxLength: 5 }), after: sometimes(bystander) });

/** Another agent edits a file between this one's edit of it and that call's end. */
const EXAMPLES = ["new.txt", "a.txt"].map((name) => [{
  steps: [{ kind: "edit", name, dialog: "none", during: { who: "peer", name }, fault: "none" }],
}]);

const linesIn = (tree) => new Set(Object.values(tree).flatMap((text) => text.split("\n")));

class World {
  /** The lines of the agent whose turn is undone, and those of them that its edit tool wrote. */
  agents = new Set();
  edited = new Set();
  /** Others' lines that cannot be told from the agent's, and so need only be kept. */
  exposed = new Set();
  /** The lines of the files that the agent removed, and the paths that it moved files to. */
  removed = new Set();
  movedTo = new Set();
  count = 0;

  constructor(box) {
    Object.assign(this, { box, agent: new DirectAgent(box), peer: new DirectAgent(box, "peer") });
    box.initRepo(Object.fromEntries([[".gitignore", "data/\n"], ...TRACKED.map((one) => [one, `first in ${one}\n`])]));
    box.git("clone", "-q", ".", "../remote");
    for (const one of ["untracked.txt", "data/ignored.txt", "b.txt"]) this.add(one, "earlier");
  }

  has(name) {
    return fs.existsSync(this.box.path(name));
  }

  linesOf(name) {
    return this.has(name) ? this.box.read(name).split("\n") : [];
  }

  add(name, who, line = `${who} ${++this.count}`) {
    this.box.write(name, `${this.has(name) ? this.box.read(name) : ""}${line}\n`);
    return line;
  }

  /** The call of an edit tool that adds a line. */
  editCall(agent, name, line) {
    const [file_path, last] = [this.box.path(name), this.linesOf(name).at(-2)];
    return last === undefined
      ? agent.call("Write", { file_path, content: `${line}\n` })
      : agent.call("Edit", { file_path, old_string: `${last}\n`, new_string: `${last}\n${line}\n` });
  }

  async act(action) {
    if (!action) return undefined;
    const line = `${action.who} ${++this.count}`;
    const call = action.who === "peer" && this.editCall(this.peer, action.name, line);
    tick();
    if (call) await this.peer.send("PreToolUse", call);
    this.add(action.name, action.who, line);
    if (call) await this.peer.send("PostToolUse", { ...call, tool_response: {} });
    tick();
    return line;
  }

  /** The call of a step, the files that it names, and what it does. A command is only ever data. */
  plan({ kind, name }) {
    const line = `agent ${++this.count}`;
    const shell = (command, names, effect = () => {}) => ({
      call: this.agent.call("Bash", { command }),
      names,
      effect,
    });
    const write = () => this.agents.add(this.add(name, "agent", line));
    const { box } = this;
    if (kind === "edit") {
      this.edited.add(line);
      return { call: this.editCall(this.agent, name, line), names: [name], effect: write };
    }
    if (kind === "append") return shell(`echo ${line} >> ${name}`, [name], write);
    if (kind === "remove" && this.has(name)) {
      return shell(`rm ${name}`, [name], () => {
        for (const one of this.linesOf(name)) this.removed.add(one);
        fs.rmSync(box.path(name));
      });
    }
    if (kind === "move" && this.has(name)) {
      const [from, to] = [name.split("/")[0], `moved-${this.count}`];
      return shell(`mv ${from} ${to}`, [name], () => {
        fs.renameSync(box.path(from), box.path(to));
        this.movedTo.add(to);
      });
    }
    if (kind === "script") {
      // No checkpoint holds an ignored file that nothing names.
      return shell(
        "node codemod.js",
        [],
        name.startsWith("data/") ? undefined : () => {
          for (const one of this.linesOf(name)) this.exposed.add(one);
          write();
        },
      );
    }
    if (kind === "pull") {
      return shell("git pull ../remote main", [], () => {
        this.add("../remote/team.txt", "teammate");
        box.git("-C", "../remote", "add", "-A");
        box.git("-C", "../remote", "commit", "-qm", "More");
        box.git("pull", "-q", "../remote", "main");
      });
    }
    return shell(kind === "build" ? "npm run build" : "gh run watch 1", []);
  }

  async play(step) {
    const { agent, box } = this;
    await this.act(step.before);
    const restore = step.fault === "no state folder"
      ? block(box.state)
      : step.fault === "no database"
      ? block(join(box.state, "handback.db"))
      : undefined;
    const { call, names, effect } = this.plan(step);
    const meanwhile = async (action, mayWrite) => {
      const line = await this.act(action);
      if (line && names.includes(action.name)) this.exposed.add(line);
      // A save during such a program cannot be told from the program's rewriting the file.
      if (line && mayWrite && action.who === "user") {
        for (const one of this.linesOf(action.name)) this.exposed.add(one);
      }
    };
    await agent.send("PreToolUse", call);
    if (step.dialog !== "none") {
      await agent.send("PermissionRequest", call);
      await meanwhile(step.atDialog, false);
      // No person saves a file and answers a dialog in less.
      await new Promise((resolve) => setTimeout(resolve, 120));
    }
    if (step.dialog !== "refused") {
      const started = Date.now();
      tick();
      effect();
      await meanwhile(step.during, step.kind === "script");
      const duration_ms = step.dialog === "approved, untimed" ? undefined : Date.now() - started;
      await agent.send("PostToolUse", { ...call, tool_response: {}, duration_ms });
    }
    tick();
    restore?.();
    if (step.fault === "checkpoints are pruned") {
      const dir = join(box.state, "checkpoints");
      for (const one of fs.existsSync(dir) ? fs.readdirSync(dir) : []) fs.rmSync(join(dir, one), { recursive: true });
    }
  }
}

/** Puts a file in place of a folder, or the reverse, until the returned function is called. */
function block(path) {
  fs.renameSync(path, path + ".away");
  if (fs.statSync(path + ".away").isFile()) fs.mkdirSync(path);
  else fs.writeFileSync(path, "");
  return () => {
    fs.rmSync(path, { recursive: true });
    fs.renameSync(path + ".away", path);
  };
}

async function check({ steps, after }, seen) {
  using box = ungatedSandbox();
  if (steps.some(({ fault }) => fault !== "none")) box.expectErrors(/./);
  const world = new World(box);
  tick();
  await world.peer.prompt();
  await world.agent.prompt();
  for (const one of steps) await world.play(one);
  await world.agent.stop("Done.");
  await world.act(after);
  await world.peer.stop("Done.");

  const before = treeOf(box.project);
  const { status, stdout, stderr } = box.run(["undo", "session-1", "--yes", "--json"]);
  const tree = treeOf(box.project);
  const [had, has] = [linesIn(before), linesIn(tree)];
  const assertNone = (what, found) =>
    assert.deepEqual(found, [], `${what}: ${found}\n${JSON.stringify({ before, tree })}\n${stdout}${stderr}`);

  const gone = [...had].filter((line) => !has.has(line));
  assertNone("Others' work was changed", gone.filter((line) => !world.agents.has(line) && !world.exposed.has(line)));

  const keptDir = join(box.state, "kept");
  const kept = linesIn({ ...fs.existsSync(keptDir) && treeOf(keptDir), "in git": box.git("grep", "-h", "", "HEAD") });
  assertNone("Content is lost", gone.filter((line) => !kept.has(line) && !world.edited.has(line)));

  // A call that could be written down nowhere is no known part of the turn.
  if (status === 0 && !steps.some(({ fault }) => fault === "no state folder")) {
    const isOthers = (line) => !world.agents.has(line) && !world.exposed.has(line);
    assertNone("Exit 0, but some of the turn is left", [
      ...[...world.agents].filter((line) => has.has(line)),
      ...[...world.removed].filter((line) => isOthers(line) && !has.has(line)),
      ...Object.keys(tree).filter((path) => world.movedTo.has(path.split("/")[0])),
    ]);
  }
  if (gone.length > 0) seen.add(status === 0 ? "undone" : "partly undone");
}

Deno.test("whoever acts during a turn, undo takes only the agent's work, loses nothing and tells the truth", {
  ignore: isWindows,
}, async () => {
  const seen = new Set();
  const options = { seed: 19, numRuns: 24, examples: EXAMPLES, endOnFailure: true, includeErrorInReport: true };
  await fc.assert(fc.asyncProperty(turn, (one) => check(one, seen)), options);
  // An undo that never did anything would hold all three invariants.
  assert.deepEqual([...seen].sort(), ["partly undone", "undone"]);
});
