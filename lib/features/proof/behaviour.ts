// A file's text without what cannot alter a test's result: comments, layout and the project's own version number.
import { isManifest } from "./project/ecosystems.ts";

const STRING = /"""[^]*?"""|'''[^]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`(?:\\.|[^`\\])*`/.source;
const HASH_COMMENTS = /\.(?:pyi?|rb|exs?|sh|bats|p[lm]|t|r|jl|cr|nim|ps1|toml|cfg|txt)$|(?:Gem|Pip)file$/i;
const DASH_COMMENTS = /\.(?:hs|lua)$/;
const OWN_VERSION = /^(.{0,40}?(?<![a-z][_-]?)version_{0,2}\b[^\n\d]{1,16})\d+\.\d+[\w.+-]*/im;
const DOCSTRING = /(?<=^|:[ \t]*\n)\s*[rR]?(?:"""[^]*?"""|'''[^]*?''')/g;
/** A name with a version or a range beside it, or alone on its line, as in a list of requirements. */
const DEPENDENCY = /\d\.\d|[~^=><]\d|^\s*(?:gem |"?[\w.[\]-]+"?,?\s*$)/;

/** Two texts of a file that give the same value behave the same, as far as asking for a run goes. */
export function behaviourOf(path: string, text: string): string {
  const name = path.slice(path.search(/[^\\/]*$/));
  const isPython = /\.pyi?$/.test(name);
  const comment = HASH_COMMENTS.test(name)
    ? /(?<!\S)#.*/
    : DASH_COMMENTS.test(name)
    ? /--.*/
    : /(?<![\\:])\/\/(?!go:).*|(?<![\w\\*.])\/\*[^]*?\*\//;
  const strings: string[] = [];
  const lines = text.replaceAll("\r\n", "\n");
  const code = (/version_{0,2}\b[^\n\d]{1,16}\d+\.\d/i.test(lines) ? lines.replace(OWN_VERSION, "$1") : lines)
    .replace(new RegExp(`(${STRING})|${comment.source}`, "g"), "$1");
  if (isManifest(name) && !/\.(?:py|exs|swift|zig)$/.test(name)) {
    return code.split("\n").filter((line) => DEPENDENCY.test(line)).join("").replace(/[\s,]/g, "");
  }
  const bare = (isPython ? code.replace(DOCSTRING, "") : code).replace(new RegExp(STRING, "g"), (quoted) => {
    strings.push(quoted.slice(1, -1));
    return '""';
  });
  const tokens = (isPython ? withIndents(bare) : bare).replace(/[\s;]+/g, "").replace(/,(?=[)\]}])/g, "")
    .replace(/\((\w+)\)=>/g, "$1=>");
  return JSON.stringify([tokens, strings]);
}

/** Marks how deep each statement is indented. Inside brackets that means nothing. */
function withIndents(code: string): string {
  let open = 0;
  return code.replace(/[([{]|[)\]}]|^[ \t]*(?=\S)/gm, (found) => {
    if (found.trim() === "") return open === 0 ? `<${found.length}>` : "";
    open += "([{".includes(found) ? 1 : -1;
    return found;
  });
}
