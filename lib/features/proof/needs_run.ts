// Which of a session's changes could alter what the tests say.
import type { OwnFile } from "../../model/workspace.ts";
import { isScratchName } from "../../workspace/scratch.ts";
import { displayPath } from "../../base/within.ts";

const PROSE =
  /\.(?:rst|adoc|markdown|mdx|mdc)$|(?:^|\/)(?:README|LICEN[CS]E|COPYING|NOTICE|AUTHORS|CONTRIBUTORS|CHANGELOG|CHANGES|NEWS|TODO)(?:-[A-Z]+)?(?:\.txt)?$|^docs?\/(?!.*(?:requirements|CMakeLists)).*\.(?:txt|png|jpe?g|gif|svg)$/;
const INERT = /(?:^|\/)(?:\.gitignore|\.mailmap|CODEOWNERS)$|\.(?:bak|orig|rej)$/;
/** Settings of CI, editors, agents, linters, images and releases. A test or program among them still needs a run. */
const SETTINGS: readonly RegExp[] = [
  /^\.(?:github|gitlab|circleci|buildkite|woodpecker|devcontainer|vscode|idea|zed|husky|githooks|changeset)\//,
  /^\.(?:claude|claude-plugin|codex|cursor|gemini|qwen|opencode|pi|windsurf|agents|entire)\//,
  /(?:^|\/)(?:(?:Docker|Container)file(?:\.(?![cm]?[jt]sx?$|go$|py$|rs$|rb$)[\w.-]+)?|[\w.-]+\.[dD]ockerfile|Jenkinsfile)$/,
  /(?:^|\/)\.(?:(?:docker|npm|prettier|eslint|vscode|cursor)ignore|editorconfig|cursorrules|mcp\.json|env\.(?:example|sample|template))$/,
  /(?:^|\/)(?:\.(?:golangci|eslintrc|prettierrc|stylelintrc|markdownlint|yamllint|hadolint|rubocop|swiftlint)(?:\.(?:jsonc?|ya?ml|toml))?|biome\.jsonc?|\.?(?:ruff|rustfmt|clippy)\.toml|\.(?:flake8|pylintrc|shellcheckrc|clang-format|clang-tidy))$/,
  /^(?:\.?(?:gitlab-ci|travis|goreleaser|pre-commit-config|readthedocs|codecov|lefthook|azure-pipelines)\.ya?ml|\.?renovate\.json5?)$/,
];
const PROGRAM = /\.(?:[cm]?[jt]sx?|py|go|rs|rb)$/;
/** Programs and output that nothing else imports. */
const STANDS_ALONE =
  /^(?:examples|scripts)\/|^(?:bench|check|demo|example|test|smoke|experiment)[^/]*$|^[^/]+\.(?:txt|out|diff|patch|tgz|zip)$/i;

/** `ignores` is the config's list. Other prose goes the way that Markdown does, so that one setting governs both. */
export function needsRun(
  path: string,
  file: Pick<OwnFile, "tree" | "origin" | "current">,
  ignores: (path: string) => boolean,
): boolean {
  if (ignores(path)) return false;
  const name = displayPath(path, file.tree);
  if (INERT.test(name) || (PROSE.test(name) && ignores(`${path}.md`))) return false;
  if (SETTINGS.some((pattern) => pattern.test(name)) && !PROGRAM.test(name)) return false;
  // Any other file that came and went may be a module that the run relied on.
  const cameAndWent = file.origin.kind === "absent" && file.current.kind === "absent";
  return !(cameAndWent && (isScratchName(name) || STANDS_ALONE.test(name)));
}
