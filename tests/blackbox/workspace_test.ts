// Commands here are only reported to the hook. An `effect` does what the command would have done.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { Agent, assertBlocked, assertEnds } from "../support/agent.ts";
import { DirectAgent } from "../support/direct_agent.ts";
import { FAILING, initNodeProject, PASSING } from "../support/project.ts";
import { findProgram, isWindows, Sandbox, underDeno } from "../support/sandbox.ts";

const SED = "sed -i s/+/-/ src/sum.js";
const EDITED = `${PASSING}exports.edited = true;\n`;
const UNTESTED = /No test has run on src\/sum\.js/;
const STALE = /src\/sum\.js changed since `npm test` passed/;
/** Git's own switch for a repo that belongs to another user, which only root could really make. */
const AS_STRANGER = 'GIT_TEST_ASSUME_DIFFERENT_OWNER=1 exec "$GIT" "$@"';

function scenario(name, play, { prepare = initNodeProject, env = {}, ignore = false } = {}) {
  Deno.test(name, { ignore }, async () => {
    using box = new Sandbox();
    box.configure({ report: { mode: "off" }, tests: { mode: "block" } });
    prepare(box);
    const agent = new Agent(box, { env });
    agent.prompt();
    await play(agent, box);
  });
}

const breakBySed = (agent, box) => agent.shell(SED, { effect: () => box.write("src/sum.js", FAILING) });

function editAndPass(agent) {
  agent.write("src/sum.js", EDITED);
  agent.shell("npm test");
}

function writeMany(box, folder, count) {
  fs.mkdirSync(box.path(folder));
  for (let at = 0; at < count; at++) fs.writeFileSync(box.path(`${folder}/part${at}.js`), `${at}\n`);
}

/** The agent is not held up for what handback cannot see, the pass does not stand, and the user learns why. */
function assertBlind(agent, reply, cause) {
  assert.equal(reply.reason, undefined);
  assert.equal(agent.show().tests, "unverified");
  assert.match(reply.systemMessage ?? "", cause);
}

scenario("what an MCP tool writes needs a run", (agent, box) => {
  const write = (content) =>
    agent.tool("mcp__filesystem__write_file", { path: box.path("src/sum.js"), content }, () => {
      box.write("src/sum.js", content);
    });
  write(EDITED);
  assertBlocked(agent.stop("Done."), UNTESTED);
  agent.shell("npm test");
  write(FAILING);
  assertBlocked(agent.stop("All tests pass."), STALE);
});

scenario("a tool whose name and input say nothing of files may still have written", (agent, box) => {
  agent.tool("mcp__ide__refactor", { symbol: "sum" }, () => box.write("src/sum.js", FAILING));
  assertBlocked(agent.stop("Done."), UNTESTED);
});

scenario("what the user saves during a read is not the agent's", (agent, box) => {
  agent.tool("Read", { file_path: box.path("README.md") }, () => box.write("src/sum.js", FAILING));
  assertEnds(agent, "It has one heading.", "not-needed");
  assert.deepEqual(agent.show().changed, []);
});

scenario("a commit by an MCP tool is a commit", (agent, box) => {
  editAndPass(agent);
  agent.write("README.md");
  agent.tool("mcp__git__git_commit", { repo_path: box.project, message: "x" }, () => box.git("commit", "-qam", "x"));
  assertEnds(agent, "I committed the change.", "passed");
});

scenario("what an MCP tool writes and commits in one call needs a run", (agent, box) => {
  agent.tool("mcp__repo__apply_and_commit", { message: "x" }, () => {
    box.write("src/sum.js", FAILING);
    box.git("commit", "-qam", "x");
  });
  assertBlocked(agent.stop("Done."), UNTESTED);
});

scenario("changes are seen with both gates off", (agent, box) => {
  agent.write("README.md");
  breakBySed(agent, box);
  assert.equal(agent.stop("Done.").decision, undefined);
  assert.deepEqual(agent.show().changed, ["README.md", "src/sum.js"]);
}, {
  prepare(box) {
    initNodeProject(box);
    box.configure({ report: { mode: "off" }, tests: { mode: "off" } });
  },
});

for (const flag of ["--skip-worktree", "--assume-unchanged"]) {
  const prepare = (box) => {
    initNodeProject(box, { "src/local.js": "1\n" });
    box.git("update-index", flag, "src/sum.js", "src/local.js");
    box.write("src/local.js", "the user's own settings\n");
  };

  scenario(`an edit tool's change to a file marked ${flag} needs a run`, (agent) => {
    agent.write("src/sum.js", FAILING);
    assertBlocked(agent.stop("Done."), UNTESTED);
    assert.deepEqual(agent.show().changed, ["src/sum.js"]);
  }, { prepare });

  scenario(`a command's change to a file marked ${flag} voids a pass`, (agent, box) => {
    agent.shell("npm test");
    agent.shell("node fix.js", { effect: () => box.write("src/sum.js", FAILING) });
    assertBlocked(agent.stop("Done."), STALE);
    assert.deepEqual(agent.show().changed, ["src/sum.js"]);
  }, { prepare });
}

/** Writes src/café.js with its name in Latin-1, which no JavaScript string can name. */
function writeLatin1(box, content) {
  const script = String.raw`printf %s "$1" > "$(printf 'src/caf\351.js')"`;
  execFileSync(findProgram("sh"), ["-c", script, "sh", content], { cwd: box.project });
}

scenario("a file whose name is not UTF-8 needs a run after each change", (agent, box) => {
  agent.shell("node gen.js", { effect: () => writeLatin1(box, "one") });
  assertBlocked(agent.stop("Done."), /No test has run on src\/caf/);
  agent.shell("npm test");
  agent.shell("node gen.js", { effect: () => writeLatin1(box, "another") });
  // Deno cannot date such a file, so the change has no clear owner.
  if (underDeno) assertEnds(agent, "Done.", "unverified");
  else assertBlocked(agent.stop("Done."), /src\/caf.* changed since/);
  agent.shell("npm test");
  assertEnds(agent, "Done.", "passed");
}, { ignore: process.platform !== "linux" });

const SAFE_BY_ENV = {
  GIT_CONFIG_COUNT: { GIT_CONFIG_COUNT: "1", GIT_CONFIG_KEY_0: "safe.directory", GIT_CONFIG_VALUE_0: "*" },
  GIT_CONFIG_PARAMETERS: { GIT_CONFIG_PARAMETERS: "'safe.directory'='*'" },
};

for (const [name, env] of Object.entries(SAFE_BY_ENV)) {
  scenario(`git config in ${name} is honoured`, (agent, box) => {
    editAndPass(agent);
    breakBySed(agent, box);
    assertBlocked(agent.stop("Done."), STALE);
  }, { env, ignore: isWindows, prepare: (box) => (initNodeProject(box), box.replaceGit(AS_STRANGER)) });
}

scenario("under a repo's filter, a file that was only touched is no change, and an edited one is", (agent, box) => {
  agent.shell("touch src/sum.js", { effect: () => fs.utimesSync(box.path("src/sum.js"), new Date(), new Date()) });
  assertEnds(agent, "Touched.", "not-needed");
  assert.deepEqual(agent.show().changed, []);
  agent.prompt();
  agent.shell("node fix.js", { effect: () => box.write("src/sum.js", EDITED) });
  assertBlocked(agent.stop("Done."), UNTESTED);
}, {
  ignore: isWindows,
  prepare(box) {
    initNodeProject(box, { ".gitattributes": "src/* filter=capitals\n" });
    box.git("config", "filter.capitals.clean", "tr a-z A-Z");
    // Older than the index, so that git trusts what it noted of the file.
    fs.utimesSync(box.path("src/sum.js"), 1e9, 1e9);
    box.git("add", "--renormalize", ".");
    box.git("commit", "-qm", "Filter");
  },
});

for (const when of ["from the start", "after the pass"]) {
  scenario(`blind: git refuses the repo's owner ${when}`, (agent, box) => {
    editAndPass(agent);
    box.replaceGit(AS_STRANGER);
    breakBySed(agent, box);
    assertBlind(agent, agent.stop("Done."), /owner|safe\.directory/);
  }, {
    ignore: isWindows,
    prepare(box) {
      initNodeProject(box);
      if (when === "from the start") box.replaceGit(AS_STRANGER);
    },
  });
}

scenario("blind: git does not answer in time", (agent, box) => {
  editAndPass(agent);
  breakBySed(agent, box);
  box.replaceGit(`exec '${findProgram("sleep")}' 60`);
  assertBlind(agent, agent.stop("Done."), /5 s/);
}, { ignore: isWindows });

scenario("blind: the repo has too many uncommitted files", (agent, box) => {
  editAndPass(agent);
  writeMany(box, "data", 20_001);
  breakBySed(agent, box);
  assertBlind(agent, agent.stop("Done."), /20,000|5,000/);
});

scenario("blind: a folder that is no repo has too many files", (agent, box) => {
  editAndPass(agent);
  writeMany(box, "data", 5001);
  breakBySed(agent, box);
  assertBlind(agent, agent.stop("Done."), /20,000|5,000/);
}, { prepare: (box) => (initNodeProject(box), fs.rmSync(box.path(".git"), { recursive: true, force: true })) });

scenario("blind: the clock steps back", async (_agent, box) => {
  const agent = new DirectAgent(box, "skewed");
  await agent.prompt();
  await agent.write("src/sum.js", EDITED);
  await agent.shell("npm test");
  agent.skewMs = -3600_000;
  // The command does not name the file, so only the time could tell whose change it is.
  await agent.shell("node fix.js", { effect: () => box.write("test/sum.test.js", "broken") });
  assertBlind(agent, await agent.stop("Done."), /clock/);
});

const REMOVALS = {
  "the store": (box) => ["", "-wal", "-shm"].map((suffix) => join(box.state, `handback.db${suffix}`)),
  "the whole state folder": (box) => [box.state],
};

for (const [what, pathsIn] of Object.entries(REMOVALS)) {
  scenario(`blind: ${what} is removed in mid-turn`, (agent, box) => {
    editAndPass(agent);
    breakBySed(agent, box);
    for (const path of pathsIn(box)) fs.rmSync(path, { recursive: true, force: true });
    assertBlind(agent, agent.stop("Done."), /record|store/);
  });
}

scenario("once git answers again, a new run counts", (agent, box) => {
  box.replaceGit(AS_STRANGER);
  breakBySed(agent, box);
  assertBlind(agent, agent.stop("Done."), /owner|safe\.directory/);
  box.replaceGit('exec "$GIT" "$@"');
  agent.prompt();
  editAndPass(agent);
  assert.equal(assertEnds(agent, "Done.", "passed").systemMessage, undefined);
}, { ignore: isWindows });

/** The bytes in the state folder, once SQLite's write-ahead log is folded into the store. */
function stateBytes(box) {
  const db = new DatabaseSync(join(box.state, "handback.db"));
  db.exec("PRAGMA wal_checkpoint(TRUNCATE)");
  db.close();
  return fs.readdirSync(box.state, { recursive: true }).map((name) => fs.statSync(join(box.state, name)))
    .filter((stats) => stats.isFile()).reduce((sum, { size }) => sum + size, 0);
}

scenario("with 5,000 changed files, a run after one more edit adds under 50 KB", (agent, box) => {
  agent.shell("node gen.js", { effect: () => writeMany(box, "parts", 5000) });
  // Several rounds, because one can hide in pages that an earlier write left free.
  const sizes = [0, 1, 2, 3].map((round) => {
    agent.write("parts/part0.js", `round ${round}\n`);
    agent.shell("npm test");
    assert.equal(agent.show().runs.length, round + 1);
    return stateBytes(box);
  });
  const added = sizes.slice(1).map((size, at) => size - sizes[at]);
  assert.ok(added.every((bytes) => bytes < 50_000), `The runs added ${added.join(", ")} bytes.`);
  assertEnds(agent, "Done.", "passed");
  assert.equal(agent.show().changed.length, 5000);
});
