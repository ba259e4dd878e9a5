// Names and settings which say that a database exists only for tests.
import { join } from "node:path";
import { type Call, texts } from "../../../shell/model.ts";
import type { GuardEnv } from "../guard_env.ts";

const TEST_NAME = /(?:^|[_.-])(?:test(?:s|ing|db)?|e2e|te?mp|scratch)\d*(?:[_.-]|$)/i;
const NAMES_SOMETHING_ELSE = /^(?:-[hHSUupPfia]|--(?:host|user|username|password|file|schema|seed\w*))(?:=|$)/;

/** Files that give tests a database of their own, with what they must hold. */
const TEST_SETTINGS: [files: string, holds: RegExp][] = [
  [".env.test .env.testing .env.test.local .env.e2e config/test.exs config/packages/test/doctrine.yaml", /\S/],
  ["config/database.yml config/config.json config/config.js knexfile.js knexfile.ts", /\btest['"]?\s*:/],
  ["config/packages/doctrine.yaml", /when@test/],
];

/** For a URL or a path, only the last part counts. */
export function isThrowawayName(text: string): boolean {
  const name = text.replace(/\?.*/s, "").replace(/^\w+:\/\/[^/]*/, "").split(/[/=:]/).at(-1)!;
  return !/\s|prod|\.(?:sql|dump|js)$/i.test(name) && TEST_NAME.test(name);
}

export function aimsAtTests({ args, env, cwd, place }: Call, guardEnv: GuardEnv): boolean {
  const words = texts(args).filter((text, at) =>
    !NAMES_SOMETHING_ELSE.test(text) && !NAMES_SOMETHING_ELSE.test(args[at - 1]?.text ?? "")
  );
  const settings = Object.entries(env).filter(([name]) =>
    /ENV(?:IRONMENT)?$|DATABASE|^DB_(?:NAME|URL)$|SETTINGS/.test(name)
  );
  const given = [
    ...words.map((text, at) => ({
      text,
      isFlag: /^--env(?:ironment)?=/.test(text) || /^(?:-e|--env\w*)$/.test(words[at - 1] ?? ""),
    })),
    ...settings.map(([name, text]) => ({ text, isFlag: /ENV(?:IRONMENT)?$/.test(name) })),
  ].filter(({ text }) => isThrowawayName(text));
  if (given.length === 0) return false;
  return given.some(({ isFlag }) => !isFlag) || place !== "local" || !fallsBack(cwd ?? guardEnv.root, guardEnv);
}

/** With no settings for tests, a framework takes the usual database, and says nothing. */
function fallsBack(dir: string, { read, exists }: GuardEnv): boolean {
  const hasOwn = TEST_SETTINGS.some(([files, holds]) =>
    files.split(" ").some((name) => holds.test(read(join(dir, name)) ?? ""))
  );
  return !hasOwn &&
    (exists(join(dir, "artisan")) || /^\s*(?:export )?(?:DB_|DATABASE)/m.test(read(join(dir, ".env")) ?? ""));
}
