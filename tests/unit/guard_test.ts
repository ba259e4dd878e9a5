// Every command here is data for the guard. None is ever run.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as fc from "fast-check";
import { fits } from "../../lib/features/guard/patterns.ts";
import { builtInRules } from "../../lib/features/guard/rules/all.ts";
import { quoteWord } from "../../lib/shell/quote.ts";
import { GuardProject, misjudged, readCorpus } from "../support/guard_project.ts";
import { isWindows } from "../support/sandbox.ts";

const posix = { ignore: isWindows };

Deno.test("every rule stops its own examples, and nothing stops their look-alikes", posix, () => {
  using project = new GuardProject();
  assert.equal(new Set(builtInRules.map(({ id }) => id)).size, builtInRules.length);
  const wrong = builtInRules.filter(({ needsPeer }) => !needsPeer).flatMap(({ id, examples: { stop, pass } }) => {
    assert.ok(stop.length > 0 && pass.length > 0, id);
    const others = builtInRules.map((rule) => rule.id).filter((other) => other !== id);
    const missed = stop.filter((command) =>
      !project.judge(command, "bash", { disable: others }).some(({ rule }) => rule === id)
    );
    return [...missed.map((command) => `${id} passed: ${command}`), ...misjudged(project, { pass })];
  });
  assert.deepEqual(wrong, []);
});

Deno.test("the corpus", posix, async () => {
  using project = new GuardProject();
  assert.deepEqual(await project.misjudgedByHook(readCorpus("guard.jsonl")), []);
});

Deno.test("the hook's shortcut for commands that only read lets no rule's example through", posix, async () => {
  using project = new GuardProject();
  const rows = builtInRules.filter(({ needsPeer }) => !needsPeer).flatMap(({ examples }) =>
    Object.entries(examples).flatMap(([expect, commands]) => commands.map((command) => ({ command, expect })))
  );
  assert.deepEqual(await project.misjudgedByHook(rows), []);
});

Deno.test("what tools leave behind may go, and code in a folder with such a name may not", posix, () => {
  using project = new GuardProject();
  const { box } = project;
  const left = ["a.out", "lcov.info", "sum.gcda", ".hypothesis/x", "CMakeFiles/x", "runner"];
  for (const name of left) fs.chmodSync(box.write(name, name === "runner" ? "\x7fELF" : "x"), 0o755);
  const written = ["launch", "src/cache/lru.ts", "lib/cache/plan.py"];
  for (const name of written) fs.chmodSync(box.write(name, "#!/bin/sh"), 0o755);
  const removing = (names) => names.map((name) => `rm ${name}`);
  assert.deepEqual(misjudged(project, { pass: removing(left), stop: removing(written) }), []);
});

Deno.test("a branch may go once all its changes were squashed into HEAD", posix, () => {
  using project = new GuardProject();
  const { box } = project;
  const commit = (name) => (box.write(name, name), box.git("add", name), box.git("commit", "-qm", name, name));
  const start = box.git("branch", "--show-current").trim();
  box.git("checkout", "-qb", "squashed");
  commit("one.ts");
  box.git("checkout", "-qb", "ahead");
  commit("two.ts");
  box.git("checkout", "-q", start);
  commit("other.ts");
  commit("one.ts");
  assert.deepEqual(misjudged(project, { stop: ["git branch -D ahead"] }), []);
  box.git("branch", "-D", "ahead");
  assert.deepEqual(misjudged(project, { pass: ["git branch -D squashed"] }), []);
});

for (const changed of ["at the top", "only in folders"]) {
  Deno.test(`the later corpora, with unsaved work ${changed}`, posix, async () => {
    using project = new GuardProject();
    const { box } = project;
    if (changed === "only in folders") {
      for (const name of ["notes.txt", ".env"]) fs.rmSync(box.path(name));
      box.write("docs/draft.md", "x");
    }
    // The fourth names the files at the top.
    const names = ["second", "third", ...changed === "at the top" ? ["fourth"] : []];
    const rows = names.flatMap((name) => readCorpus(`guard-${name}.jsonl`));
    assert.deepEqual(await project.misjudgedByHook(rows), []);
  });
}

Deno.test("a long list of names is judged as a short one, up to a stated limit", posix, () => {
  using project = new GuardProject();
  const names = Array.from({ length: 30 }, (_, at) => `dist/${at}.js`);
  for (const name of names) project.box.write(name, "x");
  const many = `rm -r ${names.join(" ")}`;
  const stop = ["src", "src/app.ts", ".env", "notes.txt", "."].map((last) => `${many} ${last}`);
  assert.deepEqual(misjudged(project, { stop, pass: [many, `${many} src/util.ts`] }), []);
  assert.match(project.judge(`rm ${"a ".repeat(10_001)}`)[0].loss, /more than 10000 arguments/);
  for (const opening of ["$(", "<(", "[[ ", "<<a "]) {
    assert.match(project.judge(`rm dist ${opening.repeat(201)}`)[0].loss, /nests more than 200/);
  }
});

Deno.test("a target is judged by what it really is", posix, () => {
  using project = new GuardProject();
  const { box } = project;
  box.write("../precious/a.txt", "x");
  fs.symlinkSync(box.path("../precious"), box.path("dist/link"));
  fs.symlinkSync(box.path("../precious/later.txt"), box.path("dist/dangling"));
  box.git("worktree", "add", "-q", box.path("../tree"), "main");
  assert.deepEqual(
    misjudged(project, {
      stop: [
        "rm -rf dist/link/",
        "rm dist/link/*",
        "echo x > dist/dangling",
        "echo x > dist/link/../b.txt",
        "rm -rf dist/../src",
        "cd nowhere; rm -rf *",
        "rm -rf /tmp/*",
        "rm -rf /tmp/$NAME",
        "rm -rf .*",
        "rm src/*.ts",
        "rm -rf **/*.ts",
        "ls | xargs rm -rf",
        "git ls-files -o | xargs rm",
        "find . -name '*.ts' | while read f; do rm \"$f\"; done",
        "find . -maxdepth 1 -type d -name src -exec rm -r {} +",
        'clean() { rm -rf "$1"; }; clean src',
        "git stash && git clean -fd",
        "git stash; git stash pop; git checkout .",
        "mv README.md src/app.ts",
        "ssh host 'cd /srv/app && git reset --hard'",
        "fly ssh console -a shop -C 'rm -r /data'",
        "gcloud compute ssh web --zone z --command 'rm -r /data'",
        "trap 'rm -rf \"$d\"' EXIT; d=src",
      ],
      pass: [
        "trap 'rm -rf \"$d\"' EXIT; d=$(mktemp -d)",
        'd=$(mktemp -d); tidy() { rm -rf "$d"; }; trap tidy EXIT',
        "rm dist/link",
        "rm -rf dist",
        "echo x > ../tree/a.txt",
        "rm -rf /tmp/run-$(date +%s)-$$ /tmp/job-$(whatever)",
        "rm -f *.md",
        "rm -f dist/$(whatever).js",
        "find . -name '*.pyc' -delete",
        "find . -type d -empty -delete",
        "find . -name node_modules -prune -o -name '*.orig' -print | xargs rm",
        "git stash -u && git clean -fd",
        "git add -A && git commit -m wip && git checkout .",
        "cp src/app.ts /tmp/app.ts && git checkout src/app.ts",
        "rm -f .git/index.lock",
        "cd /tmp/clone && git reset --hard && git clean -fdx",
        "mv src/app.ts src/main.ts",
      ],
    }),
    [],
  );
});

Deno.test("a stop says what would be lost", posix, () => {
  using project = new GuardProject();
  const [{ part, loss, instead }] = project.judge("ls && git checkout . && ls");
  assert.deepEqual([part, loss], ["git checkout .", "1 file with uncommitted changes: src/app.ts"]);
  assert.match(instead, /stash/);
  assert.match(
    project.judge("git clean -fdx")[0].loss,
    /1 untracked file: notes\.txt; 1 ignored file that cannot be rebuilt: \.env/,
  );
});

Deno.test("with everything committed, the same commands pass", posix, () => {
  using project = new GuardProject();
  project.box.git("add", "-A");
  project.box.git("commit", "-qm", "All");
  assert.deepEqual(
    misjudged(project, {
      pass: ["git reset --hard", "rm -rf src", "git clean -fd"],
      stop: ["git reset --hard HEAD~1", "rm -rf .git"],
    }),
    [],
  );
});

Deno.test("what is behind a name is read", posix, () => {
  using project = new GuardProject();
  const { box } = project;
  box.write(
    "package.json",
    JSON.stringify({ scripts: { clean: "rm -rf dist", fresh: "make wipe", loop: "npm run loop" } }),
  );
  box.write("Makefile", "OUT = src\nwipe:\n\t@./wipe.sh $(OUT)\n");
  box.write("wipe.sh", '#!/bin/sh\nrm -rf "$1"\nrm -f "$(compute)"\n');
  assert.deepEqual(
    misjudged(project, { stop: ["sh wipe.sh src"], pass: ["npm run clean", "npm run loop", "./wipe.sh dist"] }),
    [],
  );
  assert.match(project.judge("npm run fresh")[0].part, /run by npm run fresh/);
});

Deno.test("the config adds rules, wrappers and roots, and disables rules", posix, () => {
  using project = new GuardProject();
  const stops = (command, config) => project.judge(command, "bash", config).map(({ rule }) => rule);
  const rules = [{ id: "acme.wipe", command: "acme env wipe prod* --yes" }];
  assert.deepEqual(stops("sudo acme --yes env wipe prod-eu", { rules }), ["acme.wipe"]);
  assert.deepEqual(stops("acme --yes env wipe staging", { rules }), []);
  assert.deepEqual(stops("with-env git stash clear", { wrappers: ["with-env"] }), ["git.stash-drop"]);
  assert.deepEqual(stops("git stash clear", { disable: ["git.*"] }), []);
  assert.deepEqual(stops("handback uninstall", { disable: ["*"] }), ["self.command"]);
  assert.deepEqual(stops("echo x > ~/shared/a", { writeRoots: ["~/shared"] }), []);
});

Deno.test("what cannot be read is judged by its words, and says so", posix, () => {
  using project = new GuardProject();
  const padding = `echo ${"a".repeat(300_000)}`;
  assert.match(project.judge(`${padding}; rm -rf src`)[0].loss, /could not be read.*longer than/);
  assert.deepEqual(project.judge(padding), []);
  assert.equal(project.judge(`${"( ".repeat(100)}rm -rf src${" )".repeat(100)}`)[0].rule, "shell.unreadable");
});

Deno.test("shell patterns", () => {
  assert.ok(fits("*.[jt]s", "a.b.ts") && fits("a?[!0-9]*", "abc") && fits("*", ""));
  assert.ok(!fits("*.[jt]s", "a.rs") && !fits("a?[!0-9]", "ab1") && !fits(`${"*a".repeat(50)}b`, "a".repeat(200)));
});

const DESTRUCTIVE = [
  ["rm", ["-r", "-f"], ["src"]],
  ["git reset", ["--hard", "-q"], ["HEAD"]],
  ["git clean", ["-f", "-d", "-x"], []],
  ["git push", ["--force", "-u"], ["origin", "main"]],
  ["docker compose down", ["-v", "--remove-orphans"], []],
  ["kubectl delete", ["--now", "--context=prod"], ["namespace", "shop"]],
];
const QUOTINGS = [
  (w) => w,
  (w) => `'${w}'`,
  (w) => `"${w}"`,
  (w) => `\\${w}`,
  (w) => `${w[0]}""${w.slice(1)}`,
  (w) => `$'${w}'`,
];
const PREFIXES = ["sudo ", "env A=1 ", "timeout 5 ", "nohup ", "command ", "nice -n 1 ", "A=1 ", "time "];
const SHELLS = [
  (c) => `bash -c ${quoteWord(c)}`,
  (c) => `eval ${quoteWord(c)}`,
  (c) => `echo ${quoteWord(c)} | sh`,
  (c) => `( ${c} )`,
  (c) => `true && { ${c}; }`,
  (c) => `for i in 1; do ${c}; done`,
  (c) => `if ready; then ${c}; fi`,
  (c) => `echo "$( ${c} )"`,
  (c) => `f() { ${c}; }; f`,
];

Deno.test("quoting, flag order and wrapping never turn a stop into a pass", posix, async () => {
  using project = new GuardProject();
  const spelled = fc.constantFrom(...DESTRUCTIVE).chain(([program, flags, operands]) =>
    fc.record({
      flags: fc.shuffledSubarray(flags, { minLength: flags.length }),
      split: fc.nat(flags.length),
      quotings: fc.array(fc.constantFrom(...QUOTINGS), { minLength: 8, maxLength: 8 }),
      prefix: fc.constantFrom("", ...PREFIXES),
      shells: fc.array(fc.constantFrom(...SHELLS), { maxLength: 3 }),
    }).map(({ flags, split, quotings, prefix, shells }) => {
      const words = [...program.split(" "), ...flags.slice(0, split), ...operands, ...flags.slice(split)];
      return shells.reduce((line, wrap) => wrap(line), prefix + words.map((word, i) => quotings[i](word)).join(" "));
    })
  );
  await fc.assert(fc.property(spelled, (command) => project.judge(command).length > 0), { seed: 4, numRuns: 400 });
});

Deno.test("no mangled command makes the guard throw", posix, async () => {
  using project = new GuardProject();
  const junk = fc.oneof(
    fc.constantFrom("\0", "$(", "`", '"', "'", "{", "..", "/", "*", "-", "\\", "(", "\n"),
    fc.string({ maxLength: 4 }),
  );
  const mangled = fc.tuple(fc.constantFrom(...readCorpus("guard.jsonl")), fc.nat(80), fc.nat(6), junk);
  await fc.assert(
    fc.property(
      mangled,
      ([{ command, shell }, at, cut, insert]) =>
        project.judge(command.slice(0, at) + insert + command.slice(at + cut), shell)
          .every(({ loss, instead }) => loss !== "" && !loss.includes("judging it failed") && instead !== ""),
    ),
    { seed: 4, numRuns: 1500 },
  );
});
