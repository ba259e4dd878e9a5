// Hides what looks like a secret in the texts that handback keeps. Hiding too much costs little here.
import { isOrdinary } from "./secret_values.ts";
import { TOKEN_START } from "./token_starts.ts";

const MASK = "***";

/** One shell or JSON value: quoted, or up to the next separator. A quote that never closes ends nothing. */
const VALUE = String
  .raw`"(?:[^"\\]|\\.){0,4096}"|'[^']{0,4096}'|\\"[^"]{0,4096}\\"|["']?(?:[^\s"'\x60;&|<>()\\]|\\[^\s"'])+`;

interface Rule {
  /** A cheap look at the lowercased text, so that an ordinary command compiles no pattern. */
  hints: readonly string[];
  mask(text: string): string;
}

const NAME_HINTS: readonly string[] = "pass pwd secret token key auth credential cookie pat dsn webhook sig".split(" ");

/** Programs whose short option takes a password, and the text between the program and that password. */
const PASSWORD_OPTIONS: readonly [programs: string, option: string][] = [
  ["mysql mariadb 7z 7za unrar", "-p"],
  ["sshpass mongo login", "-p[ =]?"],
  ["redis-cli valkey-cli", "-a "],
  ["sqlcmd bcp zip unzip mosquitto_pub mosquitto_sub", "-P ?"],
  ["ldapsearch ldapmodify ldapadd add-generic-password", "-w ?"],
  ["ssh-keygen", "-[NP] "],
  ["secret", "(?:-b|--body)[ =]"],
];

const RULES: readonly Rule[] = [
  {
    hints: ["private key"],
    mask: (text) =>
      text.replace(
        /(-----BEGIN [A-Z ]{0,24}PRIVATE KEY(?: BLOCK)?-----)[^]*?(-----END [A-Z ]{0,40}-----|$)/g,
        `$1${MASK}$2`,
      ),
  },
  { hints: [""], mask: maskTokens },
  {
    hints: ["password '", "identified "],
    mask: (text) => text.replace(/(\b(?:PASSWORD|IDENTIFIED (?:WITH \w+ )?BY) +)('[^'\n]{1,256}')/gi, maskValue),
  },
  {
    hints: ["net user", "htpasswd", "add_user", "change_password"],
    mask: (text) =>
      text.replace(
        /(\b(?:net user|htpasswd -\w*b\w* \S+|rabbitmqctl (?:add_user|change_password)) +[^\s/;&|]+ +)([^\s/*;&|<>][^\s;&|<>]*)/gi,
        maskValue,
      ),
  },
  { hints: ["://"], mask: maskUrls },
  {
    hints: ["authorization", "bearer", "cookie"],
    mask: (text) =>
      text
        .replace(
          /(authorization\\?["']?[ \t]?[:=][ \t]{0,8}\\?["']?(?:(?:basic|bearer|token|bot|apikey|digest) +)?)([^\s"'\\]+)/gi,
          maskValue,
        )
        .replace(/(\bbearer +)((?=[\w.~+/=-]{0,64}\d)[\w.~+/=-]{12,})/gi, maskValue)
        .replace(/(\bcookie: ?)([\w.-]{1,64}=[^\n"'\\]+)/gi, maskValue),
  },
  { hints: NAME_HINTS, mask: maskNamed },
  {
    hints: ["curl", "http"],
    mask: (text) =>
      inCommands(
        text,
        "curl http https",
        `((?:\\s-[a-zA-Z]{0,6}u|\\s--(?:proxy-)?user|\\s-a)[ =]?["']?[^\\s:"']{0,128}:(?!//))`,
      ),
  },
  ...PASSWORD_OPTIONS.map(([programs, option]): Rule => ({
    hints: programs.split(" "),
    mask: (text) => inCommands(text, programs, `(\\s["']?${option})`),
  })),
];

/** `text` with what looks like a secret replaced by `***`. References such as `$TOKEN` stay. */
export function maskSecrets(text: string): string {
  const lower = text.toLowerCase();
  return RULES.reduce(
    (masked, { hints, mask }) => hints.some((hint) => lower.includes(hint)) ? mask(masked) : masked,
    text,
  );
}

/** As `maskSecrets`, for prose and code, where a secret's name stands before all manner of other things. */
export function maskText(text: string): string {
  const isValue = (part: string): boolean => PLAIN_WORD.test(part) && !isOrdinary(part) && /\d/.test(part);
  return maskByLine(text, isValue);
}

/**
 * As `maskSecrets`, for a request that the user approves by what they see. Each mask stands for one plain word, so it
 * hides no operator, no quote and no further command.
 */
export function maskValues(text: string): string {
  return maskByLine(text, (part) => PLAIN_WORD.test(part));
}

function maskByLine(text: string, mayHide: (part: string) => boolean): string {
  if (maskSecrets(text) === text) return text;
  return text.replace(KEY_LINES, (key) => key.replace(/(?<=^|\\n)[A-Za-z0-9+/=]{16,}(?=$|\\n)/gm, MASK))
    .split(/(\n)/).map((line) => keepOnly(line, maskSecrets(line), mayHide)).join("");
}

const KEY_LINES = /-----BEGIN [A-Z ]{0,24}PRIVATE KEY-----(?:(?:\r?\n|\\n)[A-Za-z0-9+/=]{1,100})+/g;
const PLAIN_WORD = /^[\w.,:@%+=/~^!#*?-]+$/;

/** Puts back each part of `line` that a mask of `masked` stands for, unless that part may be hidden. */
function keepOnly(line: string, masked: string, mayHide: (part: string) => boolean): string {
  if (masked === line) return line;
  const [first = "", ...rest] = masked.split(MASK);
  let [shown, at] = [first, first.length];
  for (const [index, kept] of rest.entries()) {
    const end = index === rest.length - 1 ? line.length - kept.length : line.indexOf(kept, at + 1);
    if (end < at) return line;
    shown += (mayHide(line.slice(at, end)) ? MASK : line.slice(at, end)) + kept;
    at = end + kept.length;
  }
  return shown;
}

function maskValue(whole: string, lead: string, value: string): string {
  const quote = /^\\?["']/.exec(value)?.[0] ?? "";
  const close = quote && value.length >= 2 * quote.length && value.endsWith(quote) ? quote : "";
  const inner = value.slice(quote.length, value.length - close.length);
  const isReference = /^(?:\$\{?[A-Za-z_][\w:]*\}?|\$|\$\([^]*|\$\{\{[^]*|%\w+%)$/.test(inner) && quote !== "'";
  return inner === "" || isReference ? whole : `${lead}${quote}${MASK}${close}`;
}

export function maskTokens(text: string): string {
  if (!/[\w-]{16}/.test(text)) return text;
  const token = new RegExp(
    `(?<![\\w-])(?:(?:${TOKEN_START})[\\w.-]{11,}[\\w-]|eyJ[\\w-]{8,}\\.[\\w-]{2,}\\.[\\w-]*)`,
    "g",
  );
  return text.replace(
    token,
    (found) => /[A-Za-z\d]{12}/.test(found) && /\d|[a-z][A-Z].*[A-Z]/.test(found.slice(5)) ? MASK : found,
  );
}

function maskUrls(text: string): string {
  return text
    .replace(/(:\/\/[^\s/:"']{0,256}:)(?!\d{1,5}\/)([^\s"'?]{1,256}?)(?=@[^\s@/"']{0,256}(?:[\s/"']|$))/g, maskValue)
    .replace(/(:\/\/)([\w-]{20,})(?=@)/g, maskValue)
    .replace(
      /(hooks\.slack\.com\/services\/|discord(?:app)?\.com\/api\/webhooks\/|telegram\.org\/bot)([\w/:-]+)/g,
      maskValue,
    );
}

/** `NAME=value`, `name: value`, `--name value`, `config set name value` and "the password is value". */
function maskNamed(text: string): string {
  const names = /(?<![\w.-])([\w.-]+)(\\?["']?[ \t]{0,8}(?::=|=>|[=:])[ \t]{0,8}|[ \t]+is[ \t]+|[ \t]+)/g;
  const values = new RegExp(VALUE, "y");
  let masked = "";
  let done = 0;
  for (let match = names.exec(text); match; match = names.exec(text)) {
    const [, name = "", link = ""] = match;
    const start = names.lastIndex;
    const before = text.slice(Math.max(0, match.index - 8), match.index);
    const certainty = certaintyOf(name, link, before);
    if (!certainty) continue;
    values.lastIndex = start;
    const value = values.exec(text)?.[0];
    if (value === undefined) continue;
    const isPlain = /^(?:[-=:]|(?:true|false|null|none|yes|no|on|off|[01])[,}]?$)/i.test(value) &&
      !(link === "=" && value.startsWith("-"));
    if (isPlain || (certainty === "likely" && !looksRandom(value))) {
      // Names inside a short value still count. Skipping a long one keeps the time linear.
      if (value.length > 256) names.lastIndex = start + value.length;
      continue;
    }
    masked += text.slice(done, start) + maskValue(value, "", value);
    done = names.lastIndex = start + value.length;
  }
  return masked + text.slice(done);
}

/** Whether the value after `name` and `link` is a secret: for sure, or only if it looks like one. */
function certaintyOf(name: string, link: string, before: string): "sure" | "likely" | undefined {
  const lower = name.toLowerCase();
  if (name.length > 128 || !NAME_HINTS.some((hint) => lower.includes(hint))) return undefined;
  const words = name.replace(/([a-z])([A-Z])/g, "$1_$2").toLowerCase().replace(/[.-]+/g, "_").replace(/_?\d+$/, "");
  const strong =
    /(?:password|passwd|passphrase|secret|token|credentials?|(?:api|access|secret|private|signing|encryption|master|license|account|auth)_?key(?:_base|_id)?|(?:^|_)(?:pass|auth)|_(?:pwd|pat|dsn)|sshpass|storepass|keypass|webhook_url)(?:_(?:prod|dev|test|staging|live|value))?$/
      .test(words);
  if (!strong && !/(?:^|_)(?:key|pwd|sig|signature|cookie)$/.test(words)) return undefined;
  if (/^_?no_/.test(words)) return undefined;
  const joint = link.replace(/[\\"']/g, "");
  if (joint.trim() === "") {
    if (name.startsWith("-")) return strong && !/^_(?:pass|auth)$|_(?:with|use|ask)_/.test(words) ? "sure" : "likely";
    return strong && /\b(?:set|setx|setenv) $/.test(before) ? "likely" : undefined;
  }
  const isAssignment = joint === "=" || (joint !== link && joint.includes(":"));
  return strong && (isAssignment || (joint.includes(":") && /^x-|pass(?:word|wd|phrase)$/.test(lower) && joint !== ":"))
    ? "sure"
    : strong || joint.trim() !== "is"
    ? "likely"
    : undefined;
}

/** Letters with digits or odd signs, and neither a path nor a piece of code. */
function looksRandom(value: string): boolean {
  const bare = value.replace(/^\\?["']|\\?["']$/g, "");
  if (bare.length < 6 || /^(?:[.~]{0,2}\/|[A-Za-z]:\\)|\s|\.[a-z]{2,4}$/.test(bare)) return false;
  return /[A-Za-z]/.test(bare) && /[\d!@#%^+]/.test(bare);
}

/** Masks the value after `lead`, from one of `programs` to the end of its command. */
function inCommands(text: string, programs: string, lead: string): string {
  const command = new RegExp(
    `(?<![\\w-])(?:${
      programs.replaceAll(" ", "|")
    })(?:dump|admin|sh|restore|import|export)?(?:\\.exe)?(?= )(?:"[^"\\n]{0,512}"|'[^'\\n]{0,512}'|\\\\\\n|[^\\n;&|]){0,2048}`,
    "g",
  );
  return text.replace(command, (found) => found.replace(new RegExp(`${lead}(?!-)(${VALUE})`), maskValue));
}
