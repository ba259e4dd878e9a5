// Names and settings which say that a database exists only for tests.
import { type Call, texts } from "../../../shell/model.ts";

const TEST_NAME = /(?:^|[_.-])(?:test(?:s|ing|db)?|e2e|te?mp|scratch)\d*(?:[_.-]|$)/i;
const NAMES_SOMETHING_ELSE = /^(?:-[hHSUupPfia]|--(?:host|user|username|password|file|schema|seed\w*))(?:=|$)/;

/** For a URL or a path, only the last part counts. */
export function isThrowawayName(text: string): boolean {
  const name = text.replace(/\?.*/s, "").replace(/^\w+:\/\/[^/]*/, "").split(/[/=:]/).at(-1)!;
  return !/\s|prod|\.(?:sql|dump|js)$/i.test(name) && TEST_NAME.test(name);
}

export function aimsAtTests({ args, env }: Call): boolean {
  const words = texts(args).filter((text, at) =>
    !NAMES_SOMETHING_ELSE.test(text) && !NAMES_SOMETHING_ELSE.test(args[at - 1]?.text ?? "")
  );
  const settings = Object.entries(env).filter(([name]) =>
    /ENV(?:IRONMENT)?$|DATABASE|^DB_(?:NAME|URL)$|SETTINGS/.test(name)
  );
  return [...words, ...settings.map(([, value]) => value)].some(isThrowawayName);
}
