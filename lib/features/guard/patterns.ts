// Not picomatch: these patterns come from an agent's command, so they have unknown pieces, their `*` crosses `/`, and a
// regex made from one can backtrack for longer than the host waits.
import { UNKNOWN, UNSET } from "../../shell/model.ts";

/** Whether `text` fits a shell pattern. A piece that we do not know fits anything. Linear in each: no backtracking. */
export function fits(pattern: string, text: string): boolean {
  const tokens = pattern.match(/\[[!^]?\]?[^\]]{0,100}\]|[^]/gu) ?? [];
  const characters = [...text];
  let [t, c, starAt, resumeAt] = [0, 0, -1, 0];
  while (c < characters.length) {
    const token = tokens[t];
    if (isStar(token)) [starAt, resumeAt] = [t++, c];
    else if (token !== undefined && fitsOne(token, characters[c]!)) [t, c] = [t + 1, c + 1];
    else if (starAt < 0) return false;
    else [t, c] = [starAt + 1, ++resumeAt];
  }
  return tokens.slice(t).every(isStar);
}

/** Whether a glob names the path with these components, or a folder above it. */
export function reaches(glob: readonly string[], components: readonly string[]): boolean {
  return glob.length <= components.length && glob.every((pattern, index) => {
    const name = components[index]!;
    if (/[?*+@!]\(/.test(pattern)) return true;
    // The shell's `*` leaves hidden files alone.
    return !(name.startsWith(".") && /^[*?[]/.test(pattern)) && fits(pattern, name);
  });
}

function isStar(token: string | undefined): boolean {
  return token === "*" || token === UNKNOWN || token === UNSET;
}

function fitsOne(token: string, character: string): boolean {
  if (token.length < 3 || !token.startsWith("[")) return token === "?" || token === character;
  const negated = /^\[[!^]/.test(token);
  const members = token.slice(negated ? 2 : 1, -1);
  const inRange = [...members.matchAll(/(.)-(.)/gu)].some(([, from, to]) => character >= from! && character <= to!);
  return (inRange || members.includes(character)) !== negated;
}
