import type { Runner } from "./runner.ts";

const TEST = /^test /;
const plain: Runner[] = [{}];
const test: Runner[] = [{ verb: TEST }];
/** A task named for tests, such as `test`, `test:unit` or `api:test`. */
const TEST_TASK =
  /^(?!db:)(?:[\w@/.:#-]*[:#.])?(?:tests?|specs?|e2e)(?:[:_-](?!watch|prepare|setup|build|list|db|ui|clean|lint|deps)[\w:-]+)?$/;
const tasks: Runner[] = [{ goal: TEST_TASK, idle: "-n -l --list -T -P --tasks -D" }];

const jest: Runner = {
  valued: "-c --config -w --maxWorkers --reporters --coverageReporters --coverageDirectory --testTimeout --env " +
    "--outputFile --collectCoverageFrom --testEnvironment --seed",
  idle: "--listTests --watchAll --showConfig --clearCache --init -v",
  filters: "-t --testNamePattern --testPathPattern --testPathPatterns --testPathIgnorePatterns --shard " +
    "--selectProjects --changedSince",
  narrows: "-o --onlyChanged -f --onlyFailures --lastCommit --findRelatedTests",
  chdir: "--rootDir",
  lenientIf: / --testFailureExitCode[= ]0 /,
};
const mocha: Runner = {
  valued: "-r --require -R --reporter -t --timeout --config -u --ui --extension --file --loader --import -O -j -s",
  idle: "-w -V --list-reporters --list-interfaces",
  filters: "-g --grep -f --fgrep --ignore --exclude",
  lenient: "--pass-on-failing-test-suite",
  idleIf: /^ init /,
};
const node: Runner = {
  needs: "--test",
  valued: "--import -r --require --loader --test-reporter --test-reporter-destination --env-file --experimental-loader",
  filters: "--test-name-pattern --test-skip-pattern --test-shard",
  narrows: "--test-only",
};
const pytest: Runner = {
  valued: "-c -n -p -o -r -W --tb --cov --cov-report --cov-config --maxfail --rootdir --junitxml --junit-xml --color " +
    "--durations --timeout --dist --log-level --log-cli-level --capture --import-mode --basetemp --ds --html " +
    "--numprocesses --asyncio-mode --override-ini",
  idle: "--collect-only --collectonly --co --fixtures --fixtures-per-test --markers --setup-only --setup-plan -V " +
    "--cache-show -f --looponfail",
  filters: "-k -m --deselect --ignore --ignore-glob --splits --group",
  narrows: "--lf --last-failed --testmon --picked --sw --stepwise",
  lenient: "--suppress-tests-failed-exit-code",
  idleIf: /PYTEST_ADDOPTS=\S*--co(?:llect-only)? |(?<= )--cov (?:--co|--collect-only) /,
};
const django: Runner[] = [{
  verb: TEST,
  valued: "--settings -v --verbosity -p --pattern",
  filters: "-k --tag --exclude-tag",
}];
const cargo: Runner = {
  valued: "--features -F -j --jobs --target --target-dir --profile -P --color --message-format --test-threads -Z " +
    "--config --format --out -o --output-path --retries",
  idle: "--no-run --list -V",
  filters: "-p --package --test --bin --example --bench --exclude --skip -E --filterset --filter-expr --partition",
  narrows: "--lib --doc --bins --examples --ignored",
  chdir: "--manifest-path -C",
  lenient: "--ignore-run-fail",
};
const go: Runner = {
  oneDash: true,
  valued: "--count --timeout --tags -p --parallel --coverprofile --covermode --coverpkg --bench --benchtime --cpu " +
    "--ldflags --gcflags --mod --shuffle --vet -o --format -f --junitfile --jsonfile --fuzztime",
  idle: "-c -n --list",
  filters: "--run --skip --fuzz",
  narrows: "--short",
  chdir: "-C",
  idleIf: /--?run[= ](?:\^?\$\^?|\^?(?:NONE|[Nn]one|XXX+|xxx+)\$?|-) |-count[= ]0 |-exec[= ](?:\S*\/)?true /,
};
const maven: Runner[] = [{
  goal: /^(?:test|verify|package|install|deploy|integration-test|surefire:test)$/,
  oneDash: true,
  valued: "-P -T -s --settings",
  idle: "-v",
  filters: "--pl --projects --rf",
  chdir: "-f --file",
  lenient: "--fn --fail-never",
  idleIf: /-D ?(?:skipTests|maven\.test\.skip(?:\.exec)?|surefire\.skip)(?:=true)? /,
  lenientIf: /-D ?(?:maven\.test\.failure\.ignore|testFailureIgnore)(?:=true)? /,
  partialIf: /-D(?:test|it\.test|groups|excludedGroups)=/,
}];
const gradle: Runner[] = [{
  goal:
    /^(?:[\w:-]*:)?(?:test|check|build|test\w*UnitTest|connectedCheck|(?!compile|assemble|clean|process|generate|install|lint|ktlint|detekt|checkstyle|pmd|spotbugs)[a-z]\w*Tests?)$/,
  valued: "-x --exclude-task --console --max-workers -D -P -I --warning-mode",
  idle: "-m -t --continuous -v --test-dry-run --task",
  filters: "--tests",
  chdir: "-p --project-dir",
  idleIf: /(?:-x|--exclude-task)[= ]?:?(?:test|check) |-[PD]skipTests(?:=true)? /,
  partialIf: /(?:-x|--exclude-task)[= ]?\S+:test /,
  lenientIf: /-[PD]\S*ignoreFailures(?:=true)? /i,
}];
const phpunit: Runner = {
  valued: "-c --configuration -d --bootstrap --log-junit --coverage-html --coverage-clover --order-by --processes",
  idle: "--list-tests --list-suites --list-groups --list-test-files --list-tests-xml --generate-configuration " +
    "--migrate-configuration --init --check-version --warm-coverage-cache",
  filters: "--filter --group --exclude-group --testsuite",
  narrows: "--dirty",
};
const rails: Runner[] = [{ verb: /^(?:test|test:all|spec) /, filters: "-n --name -e --exclude" }, ...tasks];
const dart: Runner[] = [{
  verb: /^(?:(?:pub )?run )?test /,
  valued: "-r --reporter -j --concurrency -p --platform -d --dart-define --timeout",
  filters: "-n --name -N --plain-name -t --tags -x --exclude-tags --total-shards",
}];
const bazel: Runner[] = [{
  verb: /^(?:test|coverage) /,
  valued: "--config -c --test_output --jobs -j",
  idle: "--nobuild --check_tests_up_to_date",
  filters: "--test_filter --test_tag_filters",
}];
/** A service that is named for tests, run with its own command. */
const compose = (prefix: string): Runner[] => [
  {
    verb: new RegExp(`^${prefix}run (?:tests?|e2e) $`),
    valued: "-f --file -p -e --profile",
    idle: "-d --detach --entrypoint",
  },
  {
    verb: new RegExp(`^${prefix}up `),
    needs: "--exit-code-from",
    valued: "-f --file -p --profile",
    operands: "ignored",
    idleIf: /--exit-code-from[= ](?!tests? |e2e )\S+/,
  },
];
const runAll: Runner[] = [{ goal: /^(?:npm:)?test(?::(?!watch)[\w*:-]+)?$/ }];
const r: Runner[] = [
  { verb: /^CMD check /, operands: "ignored", idle: "--no-tests" },
  // devtools::test() only reports a failure, unless it is told to stop.
  {
    verb: /^(?:devtools::(?:test|check)|testthat::test_\w+|rcmdcheck::rcmdcheck|tinytest::test_\w+)\(/,
    operands: "ignored",
    lenientIf: /devtools::test\((?!.*stop_on_failure ?= ?T)|tinytest::test_(?:all|file)|stop_on_failure ?= ?F/,
    partialIf: /test_file|filter ?=/,
  },
];

/** By program. The first use that fits a call decides. */
export const RUNNERS: Readonly<Record<string, readonly Runner[]>> = {
  // JavaScript
  jest: [jest],
  "react-scripts": [{ ...jest, verb: TEST }],
  craco: [{ ...jest, verb: TEST }],
  "vue-cli-service": [{ ...jest, verb: /^test:\w+ / }],
  vitest: [{
    verb: /^(?:run |(?!(?:watch|dev|list|bench|init|typecheck) ))/,
    valued: "-c --config --reporter --pool --environment --mode --outputFile --maxWorkers",
    idle: "-w -v --ui --typecheck.only --merge-reports --clearCache",
    filters: "-t --testNamePattern --project --shard --exclude --dir",
    narrows: "--changed",
    chdir: "-r --root",
  }],
  mocha: [mocha],
  _mocha: [mocha],
  "ts-mocha": [{ ...mocha, valued: `${mocha.valued} -p` }],
  ava: [{ idle: "-w", filters: "-m --match", idleIf: / (?:reset-cache|debug) / }],
  tap: [{ verb: /^(?:run |(?!(?:report|list|repl|plugin|config|build|replay) ))/, filters: "-g --grep" }],
  tape: plain,
  uvu: [{ valued: "-r" }],
  qunit: [{ filters: "-f --filter -m --module" }],
  jasmine: [{ verb: /^(?!(?:init|examples|help|version) )/, filters: "--filter" }],
  karma: [{ verb: /^start /, operands: "ignored" }],
  "cucumber-js": [{ filters: "-t --tags --name", idle: "-d" }],
  "web-test-runner": plain,
  wdio: [{ verb: /^run /, operands: "ignored", filters: "--spec --suite" }],
  playwright: [{
    verb: TEST,
    valued: "-c --config --reporter -j --workers --trace",
    idle: "--list --ui",
    filters: "-g --grep --grep-invert --project --shard",
    narrows: "--last-failed --only-changed",
  }],
  cypress: [{ verb: /^run /, operands: "ignored", filters: "-s --spec", chdir: "-P --project" }],
  ng: [{ verb: /^(?:test|e2e) /, valued: "--browsers -c --configuration", filters: "--include" }],
  ember: [{ verb: TEST, idle: "-s --server", filters: "-f --filter -m --module" }],
  node: [node],
  tsx: [node],
  deno: [{
    verb: TEST,
    valued: "-c --config --import-map --reporter --junit-path --seed",
    idle: "--no-run",
    filters: "--filter --ignore",
  }],
  bun: [{
    verb: TEST,
    valued: "--timeout --preload --reporter --reporter-outfile",
    filters: "-t --test-name-pattern",
    narrows: "--only",
    chdir: "--cwd",
  }],
  turbo: [{
    goal: TEST_TASK,
    idle: "--dry --graph",
    filters: "-F --filter --scope",
    narrows: "--affected",
    chdir: "--cwd",
    idleIf: / (?:watch|prune|ls) /,
  }],
  nx: [
    { verb: /^(?:test|e2e) /, valued: "-c --configuration", filters: "--testFile -t --testNamePattern" },
    { verb: /^run (?=\S+:(?:test|e2e)\b)/ },
    {
      verb: /^(?:run-many|affected) /,
      operands: "ignored",
      idle: "--graph",
      filters: "-p --projects --exclude",
      idleIf: /^(?!.*(?:-t|--targets?)[= ](?:[\w:]+[, ])*(?:test|e2e)\b).*?(?:run-many|affected)/,
      partialIf: / affected /,
    },
    { verb: /^affected:test /, partialIf: /./ },
  ],
  lerna: [{ verb: /^run /, goal: TEST_TASK, filters: "--scope --ignore", narrows: "--since", lenient: "--no-bail" }],
  rush: [{ verb: TEST, filters: "-t --to -o --only" }],
  moon: [{ verb: /^(?:run|ci) /, goal: TEST_TASK, narrows: "--affected" }],
  "npm-run-all": runAll,
  "run-s": runAll,
  "run-p": runAll,
  gulp: tasks,
  grunt: [{ goal: TEST_TASK, lenient: "-f --force" }],
  // Python
  pytest: [pytest],
  "py.test": [pytest],
  "pytest-3": [pytest],
  unittest: [{
    verb: /^(?:discover )?/,
    valued: "-t",
    filters: "-k",
    partialIf: / (?:-p|--pattern) [^*]*\w{5}|-s \S*tests?\/\w/,
  }],
  nose2: plain,
  nosetests: [{ idle: "--collect-only" }],
  trial: plain,
  "twisted.trial": plain,
  behave: [{ idle: "-d", filters: "-t --tags -n --name" }],
  robot: [{ idle: "--dryrun", lenient: "--nostatusrc", valued: "-d", filters: "-t -s -i -e --test --suite --include" }],
  "manage.py": django,
  "django-admin": django,
  django,
  "setup.py": test,
  tox: [{
    verb:
      /^(?:(?:run|r|run-parallel|p) |(?!(?:list|l|config|c|devenv|d|exec|e|depends|de|quickstart) ))(?:auto |all )?/,
    valued: "-e -c -f -m --workdir",
    idle: "-l -a --listenvs --listenvs-all --notest -n --showconfig --devenv",
    idleIf: /-[emf] ?(?!\S*(?:py(?:py)?\d|\bpy\b|test|unit|integration|cov|\b3\.\d|ALL))[\w,-]+ /,
  }],
  nox: [{
    valued: "-s --session --sessions -e -p --python -f",
    operands: "ignored",
    idle: "-l --list --list-sessions --install-only",
    filters: "-k -t",
    idleIf: /(?:-[se]|--sessions?)[= ](?!.*(?:test|unit|integration|cov))\S+ /,
  }],
  hatch: [{
    ...pytest,
    verb: /^test |^run (?:\S+:)?(?:test|cov|pytest) |^run test:\S+ /,
    idle: `${pytest.idle} --show`,
  }],
  pdm: test,
  rye: test,
  poe: tasks,
  invoke: tasks,
  inv: tasks,
  pants: [{ verb: TEST, partialIf: / test (?!:: )/, operands: "ignored" }],
  // Go, Rust, Zig
  go: [{ ...go, verb: TEST }],
  richgo: [{ ...go, verb: TEST }],
  gotestsum: [{ ...go, verb: /^(?!tool |help )/ }],
  ginkgo: [{
    verb: /^(?:run |(?!(?:build|watch|bootstrap|generate|version|help|labels|outline|unfocus) ))/,
    filters: "--focus --skip --label-filter",
  }],
  mage: tasks,
  cargo: [
    {
      ...cargo,
      verb: /^(?:(?:miri|insta|hack|make|xtask) )?(?:test|t) |^(?:llvm-cov )?nextest (?:run|r) |^tarpaulin /,
    },
    { ...cargo, verb: /^llvm-cov (?:test |(?!(?:report|clean|show-env|run|nextest) ))/ },
  ],
  cross: [{ ...cargo, verb: TEST }],
  "wasm-pack": [{ verb: TEST, operands: "project" }],
  zig: [{ verb: /^build /, goal: TEST_TASK, idle: "-l --list-steps", partialIf: /-Dtest-filter/ }, {
    verb: TEST,
    idle: "--test-no-exec",
    filters: "--test-filter",
  }],
  // JVM
  mvn: maven,
  mvnw: maven,
  mvnd: maven,
  gradle,
  gradlew: gradle,
  ant: [{ goal: /^(?:test|junit)$/, idle: "-p", oneDash: true }],
  sbt: [{ goal: /(?:^|; ?)(?:\+ ?)?(?:\w+ ?[/:] ?)*test(?:Only|Quick)?(?:$|[ ;])/ }],
  mill: [{ goal: /(?:^|\.)test(?:\.test(?:Only)?)?$/, idle: "-w", idleIf: / (?:resolve|inspect|show|plan) / }],
  "scala-cli": test,
  lein: [{ verb: /^(?:with-profile \S+ )?(?:test|midje|kaocha) / }],
  clojure: [{
    operands: "ignored",
    oneDash: true,
    idleIf: /^(?!.* -[MXT]\S*:(?:test|kaocha)\b).| -P | -S(?:path|tree) /,
    filters: "-n -v --focus",
  }],
  kaocha: [{ filters: "--focus --skip" }],
  bb: tasks,
  // .NET
  dotnet: [{
    verb: /^(?:test|vstest) /,
    valued: "-c --configuration -f --framework -l --logger -v --verbosity -r --runtime -s --settings --collect " +
      "--results-directory -o -e",
    idle: "-t --list-tests",
    filters: "--filter",
    operands: "project",
    chdir: "--project",
    oneDash: true,
  }],
  // Ruby, PHP, Perl
  rspec: [{
    valued: "-f --format -r --require -o --out -I --seed --order",
    idle: "--init -v",
    filters: "-e --example -t --tag -P --pattern --exclude-pattern",
    narrows: "--only-failures -n --next-failure",
    lenientIf: /--failure-exit-code[= ]0 /,
  }],
  parallel_rspec: plain,
  parallel_test: plain,
  cucumber: [{ idle: "-d --init", filters: "-t --tags -n --name", valued: "-f --format -p" }],
  rails,
  rake: [{ ...tasks[0], partialIf: / (?:TEST|SPEC|TESTOPTS)=/ }],
  phpunit: [phpunit],
  "phpunit.phar": [phpunit],
  "simple-phpunit": [phpunit],
  pest: [phpunit],
  paratest: [phpunit],
  artisan: [{ ...phpunit, verb: /^(?:test|dusk) / }],
  sail: [{ ...phpunit, verb: /^(?:artisan )?test |^(?:phpunit|pest) / }],
  codecept: [{ verb: /^run /, filters: "-g --group" }],
  behat: [{ idle: "--init", filters: "--tags --name" }],
  phpspec: [{ verb: /^run / }],
  prove: [{ valued: "-I -j", idle: "-D --dry -V" }],
  // BEAM
  mix: [{
    verb: /^(?:test|coveralls(?:\.\w+)?) /,
    valued: "--seed --max-failures --include --max-cases",
    filters: "--only --exclude --partitions",
    narrows: "--failed --stale",
    lenientIf: /--exit-status[= ]0 /,
  }],
  rebar3: [{ goal: /^(?:eunit|ct|proper),?$/, filters: "--suite --module -m --case", partialIf: /--test=/ }],
  gleam: test,
  // Apple, Dart
  swift: [{
    verb: /^test (?!list )/,
    valued: "-c --configuration -Xswiftc --xunit-output",
    oneDash: true,
    idle: "-l --list-tests --show-codecov-path --show-code-coverage-path",
    filters: "--filter --skip",
    chdir: "--package-path",
  }],
  xcodebuild: [{
    verb: /^(?:.* )?test(?:-without-building)? /,
    oneDash: true,
    valued: "--scheme --target --project --workspace --destination --configuration --testPlan",
    operands: "ignored",
    idle: "--list --showBuildSettings --enumerate-tests --showTestPlans --showdestinations",
    partialIf: /-(?:only|skip)-testing/,
  }],
  fastlane: [{ verb: /^(?:ios |android )?(?:scan|tests?|run_tests) /, operands: "ignored" }],
  dart,
  flutter: dart,
  melos: tasks,
  // C, C++ and build systems
  ctest: [{
    valued: "--test-dir -C --build-config --preset --timeout --output-junit",
    operands: "ignored",
    idle: "-N --show-only --print-labels --list-presets",
    filters: "-R -E -L -I --tests-regex --exclude-regex --label-regex",
    narrows: "--rerun-failed",
  }],
  cmake: [{ needs: "--build", valued: "--build --config", goal: /^(?:test|check|RUN_TESTS)$/, idleIf: / -- -n / }],
  meson: [{ verb: TEST, valued: "-C -t --setup", idle: "--list", filters: "--suite --no-suite" }],
  ninja: [{ goal: /^(?:test|check)$/, valued: "-C -j -k", idle: "-n -t" }],
  xmake: test,
  bazel,
  bazelisk: bazel,
  buck: test,
  buck2: test,
  task: [{
    goal: TEST_TASK,
    idle: "-n --dry -l --list -a --list-all --summary --status -w",
    chdir: "-d --dir",
    valued: "-t --taskfile",
  }],
  mise: [{
    verb: /^(?:run |r |(?=test))/,
    goal: TEST_TASK,
    idleIf: / -n /,
    chdir: "-C --cd",
    partialIf: / (?:--?run|-[kt]|--filter)[ =]| \S+\/\w\S* $/,
  }],
  // Others
  docker: compose("compose "),
  "docker-compose": compose(""),
  stack: [
    { verb: TEST, idle: "--no-run-tests --file-watch", filters: "--ta --test-arguments" },
    { verb: /^build /, needs: "--test", idle: "--no-run-tests --file-watch" },
  ],
  cabal: [{ verb: /^(?:v2-|new-)?test /, idle: "--only-dependencies", filters: "--test-options --test-option" }],
  dune: [{ verb: /^(?:runtest|test) |^build @runtest /, idle: "-w", valued: "--profile -j -p", chdir: "--root" }],
  rscript: r,
  r,
  julia: [{ verb: /^(?:.*[ ;])?Pkg\.test\(/, operands: "ignored" }],
  busted: [{ idle: "-l --list", filters: "--filter --filter-out -t --tags", valued: "-o" }],
  luarocks: [{ verb: TEST, idle: "--prepare" }],
  bats: [{ idle: "-c --count -v", filters: "-f --filter --filter-tags", valued: "-j --jobs -F --formatter" }],
  shellspec: [{ idle: "--list --count --init --syntax-check" }],
  "invoke-pester": [{ oneDash: true, lenientIf: /^(?!.* -(?:CI|EnableExit) )./i }],
  crystal: [{ verb: /^spec /, filters: "-e --example --tag" }],
  nimble: test,
  dub: test,
  v: test,
  odin: test,
  spago: test,
  "elm-test": [{ verb: /^(?!(?:init|install|make) )/ }],
  raco: test,
  lake: test,
  fpm: test,
  forge: [{
    verb: TEST,
    idle: "--list -l -w",
    filters: "--match-test --match-contract --match-path --mt --mc --mp",
    lenient: "--allow-failure",
  }],
  hardhat: [{ verb: TEST, filters: "--grep", valued: "--network" }],
  terraform: test,
  tofu: test,
};
