// Tells a secret's value from an ordinary one, and finds such values where a text gives them a name.

export interface Secret {
  /** The variable that holds it, or else its kind. */
  name: string;
  value: string;
}

/**
 * How much of a text is taken for settings. `lines`: only lines such as `API_TOKEN=…`, and passwords in addresses.
 * `pairs`: any name with a value. `env`: those, and any value that looks random, whatever its name is.
 */
export type Reading = "lines" | "pairs" | "env";

const MIN_LENGTH = 8;
const SECRET_NAME =
  /(?:password|passwd|passphrase|secret|token|credentials?|apikey|(?:^|_)(?:key|pass|pat|auth|salt|dsn)|_pwd|webhook_url)(?:_(?:base|data|value|prod|production|dev|test|staging|live|old|new|\d+))*$/;
const PUBLIC_NAME =
  /public|publishable|(?:^|_)(?:anon|site|cache|idempotency|partition|primary|sort|page|next|ssh_auth)_/;
const NO_SECRET_NAME =
  /(?:^|_)(?:id|ids|sha|hash|commit|version|address|model|name|host|bucket|arn|ref|url|uri|region)$/;
const PLACEHOLDER =
  /change_?-?(?:me|this|it)|replace|example|placeholder|redacted|dummy|fake|mock|sample|your[-_ ]|[-_]here$|x{4}|\*{3}|\.{3}|…|1234567|\b123123\b|abcdef|^[<{[($%]|\$\{|hidden by handback/i;
const PLAIN_WORDS =
  /^(?:test(?:ing)?|dev(?:elopment)?|local(?:host)?|prod(?:uction)?|my|super|top|very|do|not|use|so|a|an|the|for|only|in|api|app|jwt|key|pass(?:word)?|secret|token|admin|root|user|postgres|mysql|redis|minio(?:admin)?|default|demo|abc|xyz|foo|bar|insecure|secure|session|auth|access|value|long|random|string|at|least|char(?:acter)?s?|with|min|sk|ci|e|[\W_])*$/i;
const REFERENCE =
  /^(?:[~.]{0,2}\/[\w.~@/-]*$|[A-Za-z]:\\|(?:op|vault|env|file|keychain|ref\+\w+):|ENC\[|encrypted:)|\(|^[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)+!?$|^[A-Z]+(?:_[A-Z\d]+)+$/;

const LINE =
  /^(?:[^\s=]{0,200}?[:→-]|[ \t]*\d+[→\t]|[+-])?[ \t]*(?:export |declare -x )?([A-Z][A-Z\d_]{2,80})=("[^"\n]*"|'[^'\n]*'|\S+)/gm;
const PAIR =
  /(?<![\w.-])([A-Za-z_][\w.-]{1,80})\\?["']?(?:[ \t]*[=:][ \t]*|[ \t]{2,}|\t|(?<=password) )(?=\\?("[^"\n]{0,4096}"|'[^'\n]{0,4096}'|[^\s"',;]{1,4096}))/g;
const PASSWORD_IN_URL =
  /(?:([A-Z][A-Z\d_]{2,80})=["']?)?\b([a-z][a-z\d+]{1,20}):\/\/[^\s/:@"']{0,256}:([^\s/"']{1,256})@/g;

export function namedSecrets(text: string, reading: Reading): Secret[] {
  const pairs = reading === "lines" && !text.includes("=") ? [] : [...text.matchAll(reading === "lines" ? LINE : PAIR)];
  const urls = text.includes("@") && text.includes("://") ? [...text.matchAll(PASSWORD_IN_URL)] : [];
  return [
    ...pairs.flatMap(([, name, written]) => {
      const value = written!.replace(/^(["'])(.*?)\\?\1$/, "$2");
      return isSecret(name!, value, reading === "env") && (reading !== "lines" || /\d/.test(value))
        ? { name: name!, value }
        : [];
    }),
    ...urls.flatMap(([, name, scheme, value]) =>
      isOrdinary(value!) ? [] : { name: name ?? `${scheme} password`, value: value! }
    ),
  ];
}

/** With `anyName`, a value that looks random counts unless its name says that it is no secret. */
export function isSecret(name: string, value: string, anyName = false): boolean {
  if (value.length < MIN_LENGTH) return false;
  const words = name.replace(/([a-z])([A-Z])/g, "$1_$2").toLowerCase().replace(/[.-]+/g, "_");
  if (PUBLIC_NAME.test(words)) return false;
  if (!SECRET_NAME.test(words)) return anyName && !NO_SECRET_NAME.test(words) && looksRandom(value);
  // An address is a secret only where knowing it is enough, as with a webhook's.
  return !isOrdinary(value) && (!value.includes("://") || /webhook|dsn/.test(words));
}

export function looksRandom(value: string): boolean {
  return /^[\w+/=.-]{20,}$/.test(value) && /[A-Za-z\d]{16}/.test(value) && (value.match(/\d+/g)?.length ?? 0) >= 3 &&
    /[A-Za-z]/.test(value) && !isOrdinary(value);
}

/** A placeholder, a few plain words, a number, a path or a piece of code. */
export function isOrdinary(value: string): boolean {
  return value.length < MIN_LENGTH || PLACEHOLDER.test(value) || REFERENCE.test(value) || new Set(value).size < 6 ||
    /^(?:[A-Za-z][a-z_-]{0,14}|[A-Z]{1,15}|[\d.,:_-]{1,15})$/.test(value) || (value.match(/ /g)?.length ?? 0) > 3 ||
    (value.length < 80 && PLAIN_WORDS.test(value.replace(/\d+/g, (digits) => digits.length > 4 ? "z" : "-")));
}

/** What an agent sees in place of a value. */
export function markerFor({ name }: Secret): string {
  return `[${name} ${MARKER}]`;
}

export const MARKER = "hidden by handback: use it without printing it";

export function withMarkers(text: string, secrets: readonly Secret[], marker: (secret: Secret) => string): string {
  // One value may be a part of another.
  return secrets.toSorted((a, b) => b.value.length - a.value.length)
    .reduce((masked, secret) => masked.replaceAll(secret.value, () => marker(secret)), text);
}

/** A copy of `value` with `change` made to each of its strings. */
export function mapStrings<T>(value: T, change: (text: string) => string): T {
  return JSON.parse(JSON.stringify(value), (_, one) => typeof one === "string" ? change(one) : one);
}

export function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  if (typeof value !== "object" || value === null) return [];
  // The bytes of a picture can spell anything.
  return Object.entries(value).flatMap(([key, inner]) => key === "base64" ? [] : stringsIn(inner));
}
