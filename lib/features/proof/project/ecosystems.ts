import { quoteWord } from "../../../shell/quote.ts";

/** A folder of the project, as an ecosystem sees it. */
export interface Folder {
  isRoot: boolean;
  /** The first file here whose name matches. */
  find(name: RegExp): string | undefined;
  has(path: string): boolean;
  /** Here or in a folder above, inside the project. */
  inherits(name: string): boolean;
  /** Empty when there is no such file. */
  read(path: string): string;
  /** The test files under it whose path matches. */
  testFiles(path: RegExp): string[];
  /** Whether a test file matches `path`, or any such file holds `inline`. True when the search ran out. */
  hasTests(path: RegExp, inline?: RegExp): boolean;
  /** The command that runs the test task of this JSON file, if it has one. */
  task(file: string, table: string, run: (name: string) => string): string | undefined;
}

export interface Ecosystem {
  /** The file that makes a folder a package. */
  manifest: RegExp;
  /** The files that its tests are about. */
  sources: RegExp;
  command(folder: Folder): string | false | undefined;
}

const JS = /\.(?:[cm]?[jt]sx?|vue|svelte)$/;
const JVM = /\.(?:java|kts?|scala|groovy)$/;
const C = /\.(?:c|cc|cpp|cxx|h|hpp)$/;

function simple(manifest: RegExp, sources: RegExp, command: string, inline?: RegExp): Ecosystem {
  return { manifest, sources, command: (folder) => folder.hasTests(sources, inline) && command };
}

function packageManager({ read, inherits }: Folder): string {
  const declared = /"packageManager"\s*:\s*"(npm|pnpm|yarn|bun)@/.exec(read("package.json"))?.[1];
  if (declared) return declared;
  if (inherits("pnpm-lock.yaml") || inherits("pnpm-workspace.yaml")) return "pnpm";
  return inherits("yarn.lock") ? "yarn" : inherits("bun.lock") || inherits("bun.lockb") ? "bun" : "npm";
}

function javascript(folder: Folder): string | undefined {
  const manager = packageManager(folder);
  const script = folder.task(
    "package.json",
    "scripts",
    (name) => name === "test" && manager !== "bun" ? `${manager} test` : `${manager} run ${quoteWord(name)}`,
  );
  // An end-to-end script is no stand-in for unit tests that a bare runner finds.
  const isSideSuite = script !== undefined && /e2e|integration|smoke|playwright|cypress/.test(script);
  if (script && !isSideSuite) return script;
  const files = folder.testFiles(JS).filter((path) =>
    !script || !/e2e|integration|smoke|playwright|cypress/.test(path)
  );
  return (files.length > 0 ? bareRunner(folder, manager) : undefined) ?? script;
}

function bareRunner(folder: Folder, manager: string): string | undefined {
  const manifest = folder.read("package.json");
  const runner = ["vitest run", "jest", "mocha", "ava"].find((line) => manifest.includes(`"${line.split(" ")[0]}"`));
  if (runner) return `${{ pnpm: "pnpm exec", yarn: "yarn", bun: "bunx" }[manager] ?? "npx"} ${runner}`;
  if (manifest.includes('"@playwright/test"')) return "npx playwright test";
  // A workspace's tests belong to its packages.
  if (manifest.includes('"workspaces"') || folder.has("pnpm-workspace.yaml")) return undefined;
  return manager === "bun" ? "bun test" : "node --test";
}

function python(folder: Folder): string | undefined {
  if (!folder.hasTests(/\.py$/)) return undefined;
  const { inherits, has, read } = folder;
  const tool = [["uv.lock", "uv"], ["poetry.lock", "poetry"], ["pdm.lock", "pdm"], ["Pipfile", "pipenv"]]
    .find(([file]) => inherits(file!))?.[1];
  const local = [".venv/bin/python", "venv/bin/python", ".venv/Scripts/python.exe"].find(has);
  const interpreter = tool ? `${tool} run python` : local ?? (process.platform === "win32" ? "python" : "python3");
  const settings = ["pyproject.toml", "setup.cfg", "tox.ini", "requirements.txt", "requirements-dev.txt"].map(read);
  const wantsPytest = has("pytest.ini") || has("conftest.py") || has("tests/conftest.py") ||
    settings.some((text) => text.includes("pytest"));
  if (!wantsPytest && has("manage.py")) return `${interpreter} manage.py test`;
  const samples = wantsPytest ? [] : folder.testFiles(/(?:^|\/)test[^/]*\.py$/).slice(0, 5);
  if (
    samples.length > 0 && samples.every((path) => /\bTestCase\b/.test(read(path)) && !read(path).includes("pytest"))
  ) {
    const top = /^tests?(?=\/)/.exec(samples[0]!)?.[0];
    return `${interpreter} -m unittest${top && !has(`${top}/__init__.py`) ? ` discover -s ${top}` : ""}`;
  }
  return tool ? `${tool} run pytest` : `${interpreter} -m pytest`;
}

function ruby({ has, hasTests }: Folder): string | false {
  if (!hasTests(/\.rb$/)) return false;
  return has("spec") ? "bundle exec rspec" : has("bin/rails") ? "bin/rails test" : "bundle exec rake test";
}

function php(folder: Folder): string | false {
  const script = folder.task("composer.json", "scripts", (name) => `composer ${quoteWord(name)}`);
  if (script) return script;
  if (!folder.hasTests(/\.php$/)) return false;
  if (folder.has("artisan")) return "php artisan test";
  return folder.read("composer.json").includes("pestphp/pest") ? "vendor/bin/pest" : "vendor/bin/phpunit";
}

/** The command, when the file defines a target that is named `test`. */
function withTarget(file: RegExp, target: RegExp, program: string): Ecosystem {
  return {
    manifest: file,
    sources: /^$/,
    command: ({ read, find }) => {
      const name = target.exec(read(find(file)!))?.[1];
      return name && `${program} ${name}`;
    },
  };
}

/** Task runners, which serve any language. */
export const TASK_RUNNERS: readonly Ecosystem[] = [
  withTarget(/^(?:GNUm|M|m)akefile$/, /^(tests?)(?: [\w -]*)?:(?!=)/m, "make"),
  // `check` runs the tests in the GNU convention, and only a linter elsewhere.
  withTarget(/^(?:GNUm|M|m)akefile$/, /^(check):(?!=).*(?:\n\t.*)?test/m, "make"),
  withTarget(/^\.?[jJ]ustfile$/, /^@?(tests?)(?: [^:\n]*)?:(?!=)/m, "just"),
  withTarget(/^[tT]askfile\.ya?ml$/, /^ {2}(tests?):/m, "task"),
  withTarget(/^\.?mise\.toml$/, /^\[tasks\.(tests?)\]/m, "mise run"),
];

export const ECOSYSTEMS: readonly Ecosystem[] = [
  {
    manifest: /^deno\.jsonc?$/,
    sources: JS,
    command: ({ task, find, hasTests, has }) =>
      task(find(/^deno\.jsonc?$/)!, "tasks", (name) => `deno task ${quoteWord(name)}`) ??
        (!has("package.json") && hasTests(JS) && "deno test -A"),
  },
  { manifest: /^package\.json$/, sources: JS, command: javascript },
  {
    manifest: /^(?:pyproject\.toml|setup\.(?:py|cfg)|pytest\.ini|tox\.ini|Pipfile|manage\.py|requirements[\w-]*\.txt)$/,
    sources: /\.pyi?$/,
    command: python,
  },
  {
    manifest: /^Cargo\.toml$/,
    sources: /\.rs$/,
    command: ({ hasTests, read }) =>
      hasTests(/\.rs$/, /#\[(?:\w+::)*(?:rs)?test\b|#\[cfg\(test\)\]|^[ \t]*\/\/[/!] ```/m) &&
      (/^\[workspace\]/m.test(read("Cargo.toml")) ? "cargo test --workspace" : "cargo test"),
  },
  { manifest: /^go\.mod$/, sources: /\.go$/, command: ({ hasTests }) => hasTests(/_test\.go$/) && "go test ./..." },
  {
    manifest: /^pom\.xml$/,
    sources: JVM,
    // A module is tested from its parent, which builds the modules that it needs.
    command: ({ has, hasTests, isRoot }) =>
      (isRoot || !has("../pom.xml")) && hasTests(JVM) && (has("mvnw") ? "./mvnw test" : "mvn test"),
  },
  {
    manifest: /^(?:build|settings)\.gradle(?:\.kts)?$/,
    sources: JVM,
    // A module is tested from the folder that holds the wrapper.
    command: ({ hasTests, has, inherits }) =>
      (has("gradlew") || !inherits("gradlew")) && hasTests(JVM) && (has("gradlew") ? "./gradlew test" : "gradle test"),
  },
  simple(/^build\.sbt$/, JVM, "sbt test"),
  simple(/^project\.clj$/, /\.clj[cs]?$/, "lein test"),
  simple(/^deps\.edn$/, /\.clj[cs]?$/, "clojure -M:test"),
  {
    manifest: /\.(?:slnx?|[cf]sproj)$/,
    sources: /\.[cf]s$/,
    command: ({ find, read, hasTests }) =>
      (find(/\.slnx?$/) ? hasTests(/\.[cf]s$/) : /Test\.Sdk|xunit|nunit|mstest/i.test(read(find(/\.[cf]sproj$/)!))) &&
      "dotnet test",
  },
  { manifest: /^Gemfile$/, sources: /\.e?rb$/, command: ruby },
  { manifest: /^composer\.json$/, sources: /\.php$/, command: php },
  simple(/^mix\.exs$/, /\.exs?$/, "mix test"),
  simple(/^rebar\.config$/, /\.erl$/, "rebar3 do eunit, ct", /eunit\.hrl/),
  simple(/^gleam\.toml$/, /\.gleam$/, "gleam test"),
  simple(/^Package\.swift$/, /\.swift$/, "swift test"),
  {
    manifest: /^pubspec\.yaml$/,
    sources: /\.dart$/,
    command: ({ hasTests, read }) =>
      hasTests(/\.dart$/) && (/sdk: *flutter/.test(read("pubspec.yaml")) ? "flutter test" : "dart test"),
  },
  simple(/^stack\.yaml$/, /\.hs$/, "stack test"),
  simple(/\.cabal$/, /\.hs$/, "cabal test"),
  simple(/^dune-project$/, /\.mli?$/, "dune runtest", /let%(?:expect_)?test/),
  simple(/^build\.zig$/, /\.zig$/, "zig build test", /^test\b/m),
  simple(/^DESCRIPTION$/, /\.[rR]$/, "Rscript -e 'testthat::test_local()'"),
  simple(/^Project\.toml$/, /\.jl$/, "julia --project -e 'using Pkg; Pkg.test()'"),
  simple(/^\.busted$|\.rockspec$/, /\.lua$/, "busted"),
  simple(/^(?:Makefile\.PL|cpanfile|dist\.ini)$/, /\.(?:p[lm]|t)$/, "prove -lr t"),
  simple(/^shard\.yml$/, /\.cr$/, "crystal spec"),
  simple(/^foundry\.toml$/, /\.sol$/, "forge test"),
  simple(/^(?:MODULE\.bazel|WORKSPACE(?:\.bazel)?)$/, /\.\w+$/, "bazel test //..."),
  {
    manifest: /^CMakeLists\.txt$/,
    sources: C,
    command: ({ read }) =>
      /enable_testing|include\s*\(\s*CTest/i.test(read("CMakeLists.txt")) &&
      "cmake -B build && cmake --build build && ctest --test-dir build --output-on-failure",
  },
  {
    manifest: /^meson\.build$/,
    sources: C,
    command: ({ read, hasTests }) => /\bproject\(/.test(read("meson.build")) && hasTests(C) && "meson test -C build",
  },
];

export function isManifest(name: string): boolean {
  return ECOSYSTEMS.some(({ manifest }) => manifest.test(name));
}

/** For a project whose manifests, if any, name no tests. */
export function commandWithoutManifest(folder: Folder): string | undefined {
  const script = [
    "run_tests.sh",
    "run-tests.sh",
    "test.sh",
    "scripts/test.sh",
    "scripts/test",
    "script/test",
    "bin/test",
    "tests/run.sh",
    "test/run.sh",
  ]
    .find(folder.has);
  if (script) return `./${script}`;
  const [bats] = folder.testFiles(/\.bats$/);
  if (bats) return `bats -r ${bats.includes("/") ? quoteWord(bats.split("/")[0]!) : "."}`;
  if (folder.testFiles(/(?:^|\/)test[^/]*\.py$|_test\.py$/).length > 0) return python(folder);
  return folder.testFiles(/\.[cm]?js$/).length > 0 ? javascript(folder) : undefined;
}
