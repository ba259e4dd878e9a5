// Holds the source to its layers. Types and dynamic imports count too.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { join, relative } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { repoRoot } from "../../scripts/bun.ts";

/** A folder imports only from itself and from the rows above its own. */
const ROWS = [
  ["lib/base"],
  ["lib/model"],
  ["lib/shell", "lib/git", "lib/config"],
  ["lib/store"],
  ["lib/workspace"],
  ["lib/turn"],
  ["report", "proof", "guard", "attention", "footer"].map((name) => `lib/features/${name}`),
  ["adapters"],
  ["install"],
  ["lib/engine"],
  ["lib/app"],
  ["lib/hook", "lib/audit", "lib/web"],
  ["lib/cli"],
];
const FRONT_ENDS = ["lib/hook", "lib/audit", "lib/web", "lib/cli"];
const DOORS = ["lib/hook/serve.ts", "lib/audit/audit.ts", "lib/web/serve.ts"];
const ROWS_OPEN_TO_ADAPTERS = 3;
const PURE_BUILT_INS = ["node:path"];
const IO_GLOBALS = /\b(?:process|Deno|Bun|console)\.\w|\bfetch\(/;

const folderOf = (file) => ROWS.flat().find((folder) => file.startsWith(`${folder}/`));
const rowOf = (file) => ROWS.findIndex((row) => row.includes(folderOf(file)));

function mayImport(from, to) {
  if (!folderOf(from) || !folderOf(to)) return false;
  if (folderOf(from) !== "adapters") return folderOf(from) === folderOf(to) || rowOf(to) < rowOf(from);
  if (folderOf(to) !== "adapters") return rowOf(to) < ROWS_OPEN_TO_ADAPTERS;
  return from === "adapters/hosts.ts" || [from.split("/")[1], "common"].includes(to.split("/")[1]);
}

const sources = ["lib", "adapters", "install"].flatMap((top) =>
  fs.readdirSync(join(repoRoot, top), { recursive: true }).map((name) => `${top}/${name.replaceAll("\\", "/")}`)
).filter((name) => name.endsWith(".ts")).sort();

/** What each source file imports, whether or not main.ts reaches it. `runs` is false for an import of types alone. */
function readImports() {
  const entry = sources.map((name) => `import ${JSON.stringify(pathToFileURL(join(repoRoot, name)))};`).join("\n");
  const dir = Deno.makeTempDirSync();
  try {
    fs.writeFileSync(join(dir, "all.ts"), entry);
    const args = ["info", "--json", "--config", join(repoRoot, "deno.json"), join(dir, "all.ts")];
    const { modules } = JSON.parse(execFileSync(process.execPath, args, { encoding: "utf8", maxBuffer: 1 << 26 }));
    const nameOf = (url) =>
      url.startsWith("file:") ? relative(repoRoot, fileURLToPath(url)).replaceAll("\\", "/") : url;
    const graph = new Map(modules.map(({ specifier, dependencies = [] }) => [
      nameOf(specifier),
      dependencies.map(({ specifier, code, type }) => ({
        to: nameOf((code ?? type).specifier ?? specifier),
        runs: code !== undefined,
      })),
    ]));
    assert.deepEqual(sources.filter((name) => !graph.has(name)), [], "every source file was read");
    return graph;
  } finally {
    fs.rmSync(dir, { recursive: true });
  }
}

const imports = readImports();
const isOurs = (name) => name.endsWith(".ts") && !/^(?:npm|node):/.test(name);
const assertNone = (what, list) => assert.ok(list.length === 0, [`${list.length} ${what}:`, ...list].join("\n  "));

Deno.test("the rule tells an allowed import from a forbidden one", () => {
  const cases = [
    ["lib/turn/a.ts", "lib/turn/answer/b.ts", true],
    ["lib/turn/a.ts", "lib/store/b.ts", true],
    ["lib/store/a.ts", "lib/turn/b.ts", false],
    ["lib/git/a.ts", "lib/shell/b.ts", false],
    ["lib/features/proof/a.ts", "lib/features/report/b.ts", false],
    ["lib/features/guard/a.ts", "adapters/hosts.ts", false],
    ["adapters/claude/a.ts", "lib/config/b.ts", true],
    ["adapters/claude/a.ts", "lib/store/b.ts", false],
    ["adapters/claude/a.ts", "adapters/common/b.ts", true],
    ["adapters/claude/a.ts", "adapters/codex/b.ts", false],
    ["adapters/claude/a.ts", "adapters/hosts.ts", false],
    ["adapters/common/a.ts", "adapters/claude/b.ts", false],
    ["adapters/hosts.ts", "adapters/claude/b.ts", true],
    ["lib/cli/a.ts", "scripts/b.ts", false],
  ];
  assert.deepEqual(cases.filter(([from, to, allowed]) => mayImport(from, to) !== allowed), []);
});

Deno.test("every source file is in a layer", () => {
  assertNone("files are in no layer", sources.filter((name) => !folderOf(name)));
});

Deno.test("a folder imports only from the rows above its own", () => {
  const pairs = sources.flatMap((from) => imports.get(from).filter(({ to }) => isOurs(to)).map(({ to }) => [from, to]));
  assert.ok(pairs.some((pair) => pair.join() === "adapters/hosts.ts,adapters/claude/adapter.ts"), "a dynamic import");
  assert.ok(pairs.some((pair) => pair.join() === "adapters/hosts.ts,lib/model/adapter.ts"), "an import of a type");
  assertNone("imports break the layers", pairs.filter((pair) => !mayImport(...pair)).map((pair) => pair.join(" -> ")));
});

Deno.test("lib/model does no I/O, and loads nothing that does", () => {
  const routes = new Map(sources.filter((name) => folderOf(name) === "lib/model").map((name) => [name, name]));
  const found = [];
  for (const [name, route] of routes) {
    const code = fs.readFileSync(join(repoRoot, name), "utf8").replace(/\/\*[^]*?\*\/|\/\/.*/g, "");
    if (IO_GLOBALS.test(code)) found.push(`${route} uses ${IO_GLOBALS.exec(code)[0]}…`);
    for (const { to } of imports.get(name).filter(({ runs }) => runs)) {
      if (to.startsWith("node:") && !PURE_BUILT_INS.includes(to)) found.push(`${route} -> ${to}`);
      else if (isOurs(to) && !routes.has(to)) routes.set(to, `${route} -> ${to}`);
    }
  }
  assertNone("ways from lib/model to I/O", found);
});

/** The rings of files that import each other, each as its sorted names. */
function ringsIn(graph) {
  const reached = (start) => {
    const seen = new Set(graph.get(start));
    for (const name of seen) for (const next of graph.get(name) ?? []) seen.add(next);
    return seen;
  };
  const reach = new Map([...graph.keys()].map((name) => [name, reached(name)]));
  const rings = [...reach].filter(([name, seen]) => seen.has(name))
    .map(([name, seen]) => [...seen].filter((other) => reach.get(other)?.has(name)).sort().join(" "));
  return [...new Set(rings)];
}

Deno.test("no two files import each other, directly or through others", () => {
  assert.deepEqual(ringsIn(new Map([["a", ["b"]], ["b", ["c"]], ["c", ["a", "d"]], ["d", []]])), ["a b c"]);
  assertNone("rings", ringsIn(new Map(sources.map((name) => [name, imports.get(name).map(({ to }) => to)]))));
});

const importersOf = (start) => sources.filter((name) => imports.get(name).some(({ to }) => to.startsWith(start)));
const codeOf = (name) => fs.readFileSync(join(repoRoot, name), "utf8").replace(/\/\*[^]*?\*\/|\/\/.*/g, "");

Deno.test("front ends reach the record through operations, and each other by one door", () => {
  const isView = (name) => /^lib\/(?:cli|web)\//.test(name);
  assertNone(
    "views open the store or the engine",
    [...importersOf("lib/store/"), ...importersOf("lib/engine/")].filter(isView),
  );
  const doors = sources.flatMap((from) =>
    imports.get(from).filter(({ to }) => FRONT_ENDS.includes(folderOf(to)) && folderOf(to) !== folderOf(from))
      .map(({ to }) => to)
  );
  assertNone("imports of a front end's insides", doors.filter((name) => !DOORS.includes(name)));
});

Deno.test("operations and handlers print nothing, and read neither the process nor the clock", () => {
  const inside = sources.filter((name) => ["lib/app", "lib/engine"].includes(folderOf(name)));
  assertNone(
    "files do",
    inside.filter((name) => /(?<![.\w])(?:process|console|performance)\.\w|\bDate\.now\b/.test(codeOf(name))),
  );
});

Deno.test("the journal is written through one module, and read through one", () => {
  assert.deepEqual(importersOf("lib/store/journal.ts"), ["lib/engine/record.ts", "lib/hook/journal.ts"]);
});
