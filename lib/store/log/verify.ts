import { hashLine, isAuthentic, isEntry, NOTHING, parseLine, type Position, type Signed, UNSEALED } from "./line.ts";

/** A signature vouches for every line before it, so the others are checked only to find where a fault begins. */
const LINES_PER_SIGNATURE = 256;

export interface Place {
  /** Counted from 1, in the export. */
  line: number;
  /** The number of the entry that belongs there. */
  entry: number;
}

export interface Problem extends Place {
  message: string;
}

/** A key, and where it begins to sign. */
export interface KeyUse extends Place {
  key: string;
}

export interface Verification {
  ok: boolean;
  /** How many entries are sound: all, or those before the problem. */
  entries: number;
  /** How many earlier ones an anchor replaces. */
  pruned: number;
  prunedIntact: boolean;
  sealedAt?: number;
  keys: KeyUse[];
  problem?: Problem;
}

interface Seen extends Place {
  text: string;
  parsed: Signed;
}

interface Walk {
  expected: Position;
  lines: number;
  anchor?: Seen;
  seal?: Seen;
  /** The lines since the last signature that was checked. */
  unchecked: Seen[];
  keys: KeyUse[];
}

/** Checks a whole log. With `trustedKey`, that key must have signed its end, and thereby all of it. */
export function verifyLines(lines: Iterable<string>, trustedKey?: string): Verification {
  const walk: Walk = { expected: { next: 1, prev: NOTHING }, lines: 0, unchecked: [], keys: [] };
  const broken = follow(walk, lines);
  const problems = [firstForged(walk), untrusted(walk, trustedKey, broken), broken];
  const [problem] = problems.filter((found) => found !== undefined).sort((a, b) => a.line - b.line);
  const anchor = walk.anchor?.parsed.kind === "anchor" && problem?.line !== 1 ? walk.anchor.parsed : undefined;
  const pruned = (anchor?.next ?? 1) - 1;
  return {
    ok: !problem,
    entries: problem?.line === 1 ? 0 : (problem?.entry ?? walk.expected.next) - 1 - pruned,
    pruned,
    prunedIntact: anchor?.intact ?? true,
    sealedAt: problem ? undefined : walk.seal?.parsed.at,
    keys: walk.keys.filter(({ line }) => !problem || line <= problem.line),
    problem,
  };
}

function follow(walk: Walk, lines: Iterable<string>): Problem | undefined {
  for (const text of lines) {
    const place = { line: ++walk.lines, entry: walk.expected.next };
    if (walk.seal && text === "") continue;
    if (walk.seal) return problemAt(place, "it comes after the seal, so it was added or moved");
    const parsed = parseLine(text);
    if (!parsed) return problemAt(place, "it is not a whole line of a log, so it was cut off, edited or added");
    const problem = accept(walk, { ...place, text, parsed });
    if (problem) return problem;
  }
  const end = { line: walk.lines + 1, entry: walk.expected.next };
  return walk.seal ? undefined : problemAt(end, "the log stops here without its seal, so its end was cut off");
}

function accept(walk: Walk, seen: Seen): Problem | undefined {
  const { parsed, text, line, entry } = seen;
  if (parsed.kind === "anchor") {
    if (line > 1) return problemAt(seen, "an anchor belongs on the first line, so it was added or moved");
    if (!isAuthentic(text, parsed)) return forged(seen);
    walk.anchor = seen;
    walk.expected = { next: parsed.next, prev: parsed.prev };
    return undefined;
  }
  const newKey = parsed.key !== walk.keys.at(-1)?.key;
  const forgery = newKey || walk.unchecked.length >= LINES_PER_SIGNATURE ? forgedUpToLast(walk) : undefined;
  if (forgery) return forgery;
  const misplaced = misplacement(walk, seen);
  if (misplaced) return isAuthentic(text, parsed) ? misplaced : forged(seen);
  if (newKey) walk.keys.push({ line, entry, key: parsed.key });
  walk.unchecked.push(seen);
  if (isEntry(parsed)) {
    walk.expected = { next: entry + 1, prev: hashLine(text) };
    return undefined;
  }
  walk.seal = seen;
  if (!isAuthentic(text, parsed)) return forged(seen);
  walk.unchecked = [];
  if (parsed.anchor === hashLine(walk.anchor?.text)) return undefined;
  return problemAt({ line: 1, entry: 1 }, "the log does not begin as its seal says, so its start was replaced");
}

function misplacement({ expected, keys }: Walk, seen: Seen): Problem | undefined {
  const { parsed } = seen;
  const seq = isEntry(parsed) ? parsed.seq : parsed.next;
  if (parsed.prev === UNSEALED) {
    return problemAt(seen, "the seal was missing or false when this was written, so entries before it may be gone");
  }
  if (seq === expected.next && parsed.prev === expected.prev) return undefined;
  // A key that comes back was never lost: what lies between is someone else's.
  if (keys.at(-2)?.key === parsed.key) return problemAt(keys.at(-1)!, "another key signed it, so it was put in");
  const found = isEntry(parsed) ? `entry ${seq}` : `the seal that follows entry ${seq - 1}`;
  if (seq > expected.next) return problemAt(seen, `${found} is in its place, so it was removed or moved`);
  if (seq < expected.next) return problemAt(seen, `${found} is in its place, repeated or moved`);
  return problemAt(seen, "it does not follow from the line before it, so one of them is from another log");
}

function forgedUpToLast(walk: Walk): Problem | undefined {
  const last = walk.unchecked.at(-1);
  if (last && !isAuthentic(last.text, last.parsed)) return firstForged(walk);
  walk.unchecked = [];
  return undefined;
}

function firstForged({ unchecked }: Walk): Problem | undefined {
  const seen = unchecked.find(({ text, parsed }) => !isAuthentic(text, parsed));
  return seen && forged(seen);
}

function untrusted({ keys }: Walk, trustedKey: string | undefined, broken: Problem | undefined): Problem | undefined {
  if (trustedKey === undefined) return undefined;
  const lastTrusted = keys.findLastIndex(({ key }) => key === trustedKey);
  // In a broken log the trusted key may take over further on.
  const stranger = lastTrusted < 0 && broken ? undefined : keys[lastTrusted + 1];
  return stranger && problemAt(stranger, `it is signed by ${stranger.key}, not by the trusted key`);
}

function forged(place: Place): Problem {
  return problemAt(place, "it does not match its signature, so it was edited");
}

function problemAt({ line, entry }: Place, message: string): Problem {
  return { line, entry, message };
}
