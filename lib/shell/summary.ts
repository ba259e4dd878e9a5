// What a command line is, for someone who watches an agent work.
import { type Call, type Script, texts } from "./model.ts";

/** Any other argument may be a secret. */
const PLAIN = /^(?:[a-z][a-z:_./-]{0,40}|\d{1,4})$/;
const PREPARES = /^(?:cd|echo|printf|export|set|source|\.|true|mkdir|)$/;
const ENDS =
  /^(?:gh run watch|gh pr checks|glab ci (?:status|trace)|sleep|make|gradlew?|mvnw?|xcodebuild|(?:npm|pnpm|yarn|bun|pip3?|uv|bundle) (?:ci|install|sync))\b/;
const NEVER_ENDS =
  /(?:^|[\s:])(?:--watch|-w|--continuous|watch|dev|serve|server|start|preview|up|bootRun|nodemon|runserver|infinity)(?=$|[\s:=])|^(?:tail -[fF]|(?:cargo|go|dotnet|make|docker) run\b)/;

/** The main program and its first plain words, such as `cargo build`. */
export function labelOf({ calls }: Script): string | undefined {
  const call = calls.find(({ program }) => !PREPARES.test(program));
  if (!call) return undefined;
  const words = texts(call.args).slice(0, 3);
  const end = words.findIndex((word) => !PLAIN.test(word));
  return [call.program, ...end < 0 ? words : words.slice(0, end)].join(" ").slice(0, 80);
}

/** Whether it is a job that ends by itself, unlike a server or a watcher. `isCheck`: it builds, lints or deploys. */
export function endsByItself({ calls }: Script, isCheck: boolean): boolean {
  const lineOf = ({ program, args }: Call): string => [program, ...texts(args).slice(0, 20)].join(" ");
  const lines = calls.map(lineOf);
  return (isCheck || ENDS.test(lines.findLast((line) => !/^(?:echo|tee|tail|head|cat|grep)\b/.test(line)) ?? "")) &&
    !lines.some((line) => NEVER_ENDS.test(line) && !/^(?:gh|glab) /.test(line));
}
