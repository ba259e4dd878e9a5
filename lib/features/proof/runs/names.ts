// What the name of a script, task or target says about it.

const TEST_WORD = /^(?:(?:run|unit|all|do|self)?tests?|specs?|rspec|e2e|pytest|jest|vitest|mocha|phpunit|unit)$/;
/** With such a word it prepares for tests, or does something else to them. */
const OTHER_WORD =
  /^(?:watch|ui|open|debug|dev|list|build|compile|lint|format|fmt|clean(?:up)?|setup|teardown|prepare|install|deps|gen|generate|create|seed|data|fixtures?|serve|server|start|stop|up|down|report|types?|typecheck|deploy|publish|upload|release|pypi|help|init|reset|migrate|env|image|classes|utils?|helpers?|new|add|remove|delete|skip|no|without|pre|post|connection)$/;
const CHECK_WORD =
  /^(?:check|checks|ci|verify|validate|all|qa|cov|cover|coverage|precommit|prepush|commit|preflight|gate|integration)$/;
const WHOLE_WORD =
  /^(?:(?:run|all|do)?tests?|specs?|rspec|pytest|jest|vitest|mocha|phpunit|run|all|ci|cov|cover|coverage|once|full|verbose|quiet|race|parallel|suite|check|verify|build|package|install|deploy|debug|release|py|eunit)$/;

function wordsOf(name: string): string[] {
  return name.replace(/\.(?:\w*sh|py|[cm]?[jt]s|rb|pl|php|ps1)$/, "").replace(/(?<=[a-z])(?=[A-Z])/g, " ").toLowerCase()
    .split(/[^a-z0-9]+/).filter(Boolean);
}

export function isTestName(name: string): boolean {
  const words = wordsOf(name);
  // `check-test-coverage` looks at tests; it does not run them.
  if (words[0] === "check" && words.length > 2) return false;
  return words.some((word) => TEST_WORD.test(word)) && !words.some((word) => OTHER_WORD.test(word));
}

/** Whether this argument makes a script do something else than test, as `cleanup` does. */
export function isChore(word: string): boolean {
  return /^(?:clean(?:up)?|setup|teardown|prepare|install|build|list|help|init|reset|seed|start|stop|up|down|status|logs|create|destroy|configure|show)(?:$|[-_])/
    .test(word);
}

/** Whether it is worth reading the project's files to see if this runs tests. */
export function mayRunTests(name: string): boolean {
  return wordsOf(name).some((word) => TEST_WORD.test(word) || CHECK_WORD.test(word));
}

/** `test` and `test:ci`, but not `test:unit` or `:app:test`. */
export function isWholeSuiteName(name: string): boolean {
  return /^test(?:Debug|Release)UnitTest$/.test(name) || wordsOf(name).every((word) => WHOLE_WORD.test(word));
}
