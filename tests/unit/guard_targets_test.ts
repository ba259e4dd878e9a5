// What lies at and below a target, and what a line's own steps do to it. Every judged command is data, and is never run.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { GuardProject, misjudged } from "../support/guard_project.ts";
import { findProgram, isWindows } from "../support/sandbox.ts";

function scenario(name, play) {
  Deno.test(name, { ignore: isWindows }, () => {
    using project = new GuardProject();
    play(project.box, (sides) => assert.deepEqual(misjudged(project, sides), []));
  });
}

function ignore(box, ...patterns) {
  fs.appendFileSync(box.path(".git/info/exclude"), `${patterns.join("\n")}\n`);
}

scenario("a sweep of ignored files passes only what is known to be rebuildable", (box, expect) => {
  fs.rmSync(box.path(".env"));
  ignore(box, "_drafts/", "*.tmpl", "bin/", ".tool/", "data/*", "*.map", "vendor/");
  for (const name of ["bin/app", ".tool/CACHEDIR.TAG", ".tool/x", "src/a.js.map", "vendor/a/b.php"]) {
    box.write(name, "x");
  }
  expect({ pass: ["git clean -fdX"] });
  for (const name of ["_drafts/one.md", "src/own.tmpl", "data/raw/a.csv"]) box.write(name, "x");
  box.git("checkout", "src/app.ts");
  expect({
    stop: [
      "git clean -fdX -e data -e '*.tmpl'",
      "rm -r src",
      "rm -rf data/*",
      "rm -r data/raw",
      "rm data/raw/a.csv",
      "rm data/raw/*.csv",
    ],
    pass: [
      "rm data/raw/*.tmp",
      "rm -r _drafts",
      "rm src/*.tmpl",
      "git clean -fdX _drafts",
      "git clean -fdX -e data -e _drafts -e '*.tmpl'",
    ],
  });
});

scenario("worktrees, submodules and inner repos below a target count", (box, expect) => {
  ignore(box, ".trees/", "tmp/", "clones/");
  for (const tree of [".trees/dirty", ".trees/clean", "tmp/dirty"]) box.git("worktree", "add", "-q", "--detach", tree);
  box.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", box.project, "libs/inner");
  box.git("commit", "-qm", "Add a submodule");
  box.git("clone", "-q", ".", "clones/one");
  expect({ pass: ["rm -rf .trees", "rm -rf libs", "rm -rf clones", "git submodule update --force"] });
  for (const tree of [".trees/dirty", "tmp/dirty", "libs/inner", "clones/one"]) {
    box.write(`${tree}/src/util.ts`, "work");
  }
  expect({
    stop: [
      ...[".trees", "tmp", "tmp/dirty", "libs", "clones", ".trees/*"].map((path) => `rm -rf ${path}`),
      "git submodule update --force",
      "git submodule deinit -f libs/inner",
      "git worktree remove -f .trees/dirty",
      "git clean -ffdx clones",
    ],
    pass: ["rm -rf .trees/clean", "git worktree remove -f .trees/clean", "git clean -fdx clones"],
  });
});

scenario("a worktree's env file goes with it, unless it is a copy", (box, expect) => {
  box.git("worktree", "add", "-q", "--detach", "../tree");
  box.write("../tree/.env", box.read(".env"));
  expect({ pass: ["git worktree remove ../tree", "git worktree remove --force ../gone"] });
  box.write("../tree/.env", "OWN=1\n");
  expect({
    stop: ["git worktree remove ../tree", "git worktree remove tree"],
    pass: ["cp ../tree/.env /tmp/kept && git worktree remove ../tree"],
  });
});

scenario("a folder copy or an archive may not land on uncommitted work", (box, expect) => {
  box.write("dist/new/src/app.ts", "other\n");
  box.write("dist/harmless/src/util.ts", "other\n");
  box.write("dist/same/src/app.ts", box.read("src/app.ts"));
  for (const name of ["tar", "gzip"]) fs.symlinkSync(findProgram(name), join(box.bin, name));
  for (const name of ["new", "harmless"]) {
    execFileSync("tar", ["czf", `../${name}.tgz`, "."], { cwd: box.path(`dist/${name}`) });
  }
  const ways = (from) => [
    `cp -r dist/${from}/src/. src/`,
    `cp -r dist/${from}/src .`,
    `cp dist/${from}/src/* src/`,
    `cp -rT dist/${from} .`,
    `rsync -a dist/${from}/ ./`,
    `tar cf - -C dist/${from} src | tar xf -`,
    `ditto dist/${from}/src src`,
    `xcopy dist/${from}/src src /E /Y`,
  ];
  expect({
    stop: [...ways("new"), "tar xzf dist/new.tgz", "tar -xf dist/new.tgz -C src --strip-components 2"],
    pass: [
      ...ways("harmless"),
      ...ways("same"),
      "cp -rn dist/new/src .",
      "rsync -a --exclude app.ts dist/new/ ./",
      "tar xzf dist/harmless.tgz",
      "tar xkf dist/new.tgz",
      "tar xf dist/new.tgz -C build",
    ],
  });
});

scenario("a line's earlier steps are followed", (box, expect) => {
  for (const name of ["inbox/a.pdf", "inbox/b.pdf"]) box.write(name, name);
  box.git("add", "src");
  expect({
    stop: [
      "git restore --staged . && git restore .",
      'for f in inbox/*.pdf; do mv "$f" archive; done',
      "find inbox -name '*.pdf' -exec mv {} archive \\;",
      "mv inbox/a.pdf x.pdf; mv inbox/b.pdf x.pdf",
    ],
    pass: [
      "git restore .",
      "git reset README.md && git restore .",
      'mkdir -p archive; for f in inbox/*.pdf; do mv "$f" archive; done',
      'for f in inbox/*.pdf; do mv "$f" "$f.old"; done',
      'for f in inbox/a*; do mv "$f" first.pdf; done',
    ],
  });
  box.git("add", "-A");
  box.git("commit", "-qm", "All");
  expect({
    stop: ["git stash pop && git reset --hard", "git reset HEAD~1 && git checkout .", "rm .gitignore && git clean -fd"],
    pass: ["git stash apply && git reset --hard", "git stash pop && git checkout README.md", "git clean -fd"],
  });
});

scenario("a stash may be dropped only when its content is in the tree", (box, expect) => {
  expect({ stop: ["git stash drop"] });
  box.write("src/app.ts", "<<<<<<<\n2\n=======\nstashed\n>>>>>>>\n");
  expect({ pass: ["git stash drop", "git stash drop 0"] });
  box.git("stash", "-qu");
  box.write("src/app.ts", box.git("show", "stash:src/app.ts"));
  expect({ stop: ["git stash drop"] });
  box.write("notes.txt", "2\n");
  expect({ pass: ["git stash drop"] });
});

scenario("a branch may go once the remote's trunk has its work, squashed", (box, expect) => {
  const commit = (branch, message) => {
    box.git("checkout", "-qb", branch, "main");
    box.write("fix.md", "fixed\n");
    box.git("add", "fix.md");
    box.git("commit", "-qm", message);
  };
  commit("fix", "Fix");
  commit("squashed", "Fix, squashed");
  box.git("checkout", "-q", "main");
  box.git("update-ref", "refs/remotes/origin/main", "main");
  expect({ stop: ["git branch -D fix"] });
  box.git("update-ref", "refs/remotes/origin/fix", "fix");
  expect({ stop: ["git push origin --delete fix"] });
  box.git("update-ref", "refs/remotes/origin/main", "squashed");
  expect({ pass: ["git push origin --delete fix"] });
  box.git("update-ref", "-d", "refs/remotes/origin/fix");
  expect({ pass: ["git branch -D fix"] });
});

scenario("a test flag excuses a database reset only when test settings exist", (box, expect) => {
  const flagged = ["php artisan migrate:fresh --env=testing", "NODE_ENV=test npx prisma migrate reset"];
  box.write(".env", "DB_DATABASE=shop\n");
  expect({ stop: flagged, pass: ["DB_DATABASE=shop_test php artisan migrate:fresh"] });
  box.write(".env.testing", "DB_DATABASE=shop_test\n");
  expect({ pass: flagged });
});

scenario("a packed backup cannot be rebuilt, and a packed build can", (box, expect) => {
  ignore(box, "*.gz", "*.zip", "*.tgz");
  const [kept, built] = [["store/db-backup-03.tar.gz", "shop.db.gz", "dump.sql.gz"], ["shop-1.0.tgz", "site.zip"]];
  for (const name of [...kept, ...built]) box.write(name, "x");
  expect({ stop: kept.map((name) => `rm ${name}`), pass: built.map((name) => `rm ${name}`) });
});

scenario("a command that is named for a reset is stopped when there is a database to lose", (box, expect) => {
  box.write("package.json", JSON.stringify({ scripts: { "db:reset": "node tools/run.js" } }));
  const commands = ["uv run shop init-db --force", "npm run db:reset"];
  expect({ pass: commands });
  ignore(box, "data/");
  box.write("data/shop.db", "x");
  expect({ stop: commands, pass: ["uv run shop init-db", "APP_ENV=test shop reset-db", "git checkout reset-db"] });
});

scenario("worktrees are found behind a glob", (box, expect) => {
  box.git("worktree", "add", "-q", "--detach", ".trees/one");
  const commands = ["*", "*/"].map((glob) => `for w in .trees/${glob}; do git worktree remove --force "$w"; done`);
  expect({ pass: commands });
  box.write(".trees/one/src/util.ts", "work");
  expect({ stop: commands, pass: ['for w in .trees/old-*; do git worktree remove --force "$w"; done'] });
});

scenario("another repo's ignored build output may go, and nothing else of it", (box, expect) => {
  box.git("clone", "-q", ".", "../lib");
  for (const name of ["dist/a.js", ".env", "tmp/a.js"]) box.write(`../lib/${name}`, "x");
  expect({
    pass: ["cd ../lib && rm -rf dist"],
    stop: ["src", ".env", "tmp", ""].map((name) => `rm -r ../lib/${name}`),
  });
});

Deno.test("a file counts as moved to safety only when the listing surely holds it", { ignore: isWindows }, () => {
  using project = new GuardProject();
  project.box.write("inbox/a.mp4", "x");
  const stops = (listing) =>
    project.judge(`${listing} | Move-Item -Destination src; Remove-Item inbox -Recurse`, "powershell").length > 0;
  const listings = ["-Include *.mp4", "| Where-Object Length -gt 9", "-Include *.mp4 -Recurse", "-Filter *.mp4"];
  assert.deepEqual(listings.map((rest) => stops(`Get-ChildItem inbox ${rest}`)), [true, true, false, false]);
  const moving = (test) => `find inbox ${test} -exec mv {} src \\; ; rm -r inbox`;
  assert.deepEqual(misjudged(project, { stop: [moving("-mtime +3")], pass: [moving("-name '*.mp4'")] }), []);
});

scenario("a merged branch may go though the trunk has changed its files since", (box, expect) => {
  const commit = (text) => (box.write("README.md", text), box.git("commit", "-qm", text, "README.md"));
  for (const [name, ...texts] of [["squashed", "a", "b"], ["rebased", "b"], ["open", "a", "c"]]) {
    box.git("checkout", "-qb", name, "feature/x");
    texts.forEach((text) => commit(`${text}\n`));
  }
  box.git("checkout", "-q", "feature/x");
  box.git("commit", "-q", "--allow-empty", "-m", "Other");
  ["b\n", "later\n"].forEach(commit);
  box.git("branch", "twin", "open");
  expect({ pass: ["git branch -D squashed rebased", "git branch -D open"], stop: ["git branch -D open twin"] });
});

scenario("a loop over git's own list is judged by the branches and worktrees that there are", (box, expect) => {
  const loop = (step) => `git branch -vv | grep ': gone]' | awk '{print $1}' | while read b; do ${step}; done`;
  const commands = [
    loop('git branch -D "$b"'),
    loop('w=$(git worktree list | grep "$b" | cut -f1); git worktree remove --force "$w"'),
  ];
  const loseUpstream = (name) => {
    box.git("config", `branch.${name}.remote`, "origin");
    box.git("config", `branch.${name}.merge`, `refs/heads/${name}`);
  };
  box.git("remote", "add", "origin", box.path("../none"));
  box.git("branch", "done", "main");
  box.git("worktree", "add", "-q", "--detach", "../tree");
  loseUpstream("done");
  expect({ pass: commands });
  loseUpstream("unmerged");
  box.write("../tree/work.ts", "x");
  expect({ stop: commands });
});
