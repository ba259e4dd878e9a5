// Format 1 kept one document of evidence per session, and ordered events by the clock. This writes format 2 as it was
// released, so it uses its own SQL and none of today's types.
import { isAbsolute, join } from "node:path";
import type { Queries } from "./queries.ts";

// deno-lint-ignore no-explicit-any
type Old = any;

/** Made-up scans, one for each moment of which format 1 knew a file's content. */
const SCANS = { prompt: 1, judged: 2, authored: 3, current: 4 } as const;

export function convertFormat1(store: Queries): void {
  const sequenceAt = convertCalls(store);
  const sql = "SELECT key, s.document, e.document AS evidence FROM sessions s LEFT JOIN evidence e ON session = key";
  for (const row of store.all<{ key: number; document: string; evidence: string | null }>(sql)) {
    const old: Old = JSON.parse(row.document);
    const evidence: Old = JSON.parse(row.evidence ?? '{"trees": {}, "files": {}, "runs": []}');
    convertFiles(store, row.key, old, evidence);
    convertRuns(store, row.key, evidence);
    convertEarlierTurns(store, row.key, old, evidence);
    const session = convertSession(store, row.key, old, evidence, sequenceAt);
    const update = "UPDATE sessions SET document = ?, sequence = ?, updated_at = ? WHERE key = ?";
    store.run(update, JSON.stringify(session), session.sequence, old.updatedAt, row.key);
  }
  store.run("INSERT INTO marks SELECT 'chore ' || name, at FROM chores");
  for (const table of ["calls", "evidence", "chores"]) store.run(`DROP TABLE ${table}`);
}

/** Numbers the calls' starts and ends. Returns the number of the last one up to a time. */
function convertCalls(store: Queries): (time: number) => number {
  const calls = store.all<Old>("SELECT * FROM calls");
  const edges = calls.flatMap((call) => [
    { call, name: "started", at: call.started_at },
    ...call.ended_at === null ? [] : [{ call, name: "ended", at: call.ended_at }],
  ]).sort((a, b) => a.at - b.at);
  edges.forEach(({ call, name }, index) => call[name] = index + 1);
  for (const { started, ended = null, session, id, kind, started_at, ended_at, targets } of calls) {
    const values = [
      started,
      ended,
      session,
      id,
      started_at,
      ended_at,
      JSON.stringify({ kind, ...JSON.parse(targets) }),
    ];
    store.run("INSERT INTO writing_calls VALUES (?, ?, ?, ?, ?, ?, ?)", ...values);
  }
  store.run("INSERT INTO marks VALUES ('sequence', ?)", edges.length + 1);
  return (time) => edges.findLastIndex(({ at }) => at <= time) + 1;
}

function contentOf(id: string, inGit = false): object {
  if (id === "") return { kind: "absent" };
  if (/^[0-9a-f]+$/.test(id)) return { kind: "file", id, checkedOut: inGit || undefined };
  if (id === "unknown" || id === "not a file") {
    return { kind: "unread", why: id === "unknown" ? "not seen" : id, stamp: "" };
  }
  return { kind: "unread", why: "too big", stamp: id };
}

function convertFiles(store: Queries, key: number, { turn, root }: Old, { trees, files }: Old): void {
  for (const [tree, snapshot] of Object.entries<Old>(trees)) {
    for (const [name, { base, content, stamp, program }] of snapshot.files) {
      const state = { base: contentOf(base, true), content: contentOf(content), stamp, program };
      store.run("INSERT OR REPLACE INTO snapshots VALUES (?, ?, ?, ?)", key, tree, name, JSON.stringify(state));
    }
  }
  const addChange = (scan: number, before: string, after: string, rest: object): void => {
    const document = JSON.stringify({ ...rest, before: contentOf(before), after: contentOf(after) });
    store.run("INSERT INTO changes VALUES (NULL, ?, ?, ?, ?)", key, turn.number, scan, document);
  };
  for (const [path, file] of Object.entries<Old>(files)) {
    const { tree, origin, atPrompt, handedBack, authored, current, brought, changedAt: at, changedBy: call } = file;
    const state = { tree, origin: contentOf(origin), authored: contentOf(authored), current: contentOf(current) };
    const document = JSON.stringify({ ...state, fromCheckout: brought, stamp: "" });
    store.run("INSERT INTO own_files VALUES (?, ?, ?)", key, path, document);
    const own = { path, tree, at, call, owner: "own" };
    if (atPrompt !== handedBack) addChange(SCANS.judged, atPrompt, handedBack, own);
    if (handedBack !== authored) addChange(SCANS.authored, handedBack, authored, own);
    if (authored !== current) addChange(SCANS.current, authored, current, { path, tree, at, owner: "other" });
  }
  for (const name of turn.unclear) {
    const path = isAbsolute(name) ? name : join(root, name);
    addChange(SCANS.prompt, "unknown", "unknown", { path, tree: root, at: turn.startedAt, owner: "unclear" });
  }
}

function convertRuns(store: Queries, key: number, { runs, files }: Old): void {
  for (const { covers, ...run } of runs) {
    const seen = (path: string): string => covers[path] ?? files[path].origin;
    const stale = Object.keys(files).filter((path) => seen(path) !== files[path].current);
    const missed = stale.filter((path) => seen(path) !== files[path].authored);
    const scan = stale.length > missed.length ? SCANS.authored : SCANS.current;
    store.run("INSERT INTO runs VALUES (NULL, ?, ?, ?)", key, run.turn, JSON.stringify({ ...run, scan, missed }));
  }
}

function convertTurn({ faults, carriesOver: _a, hints: _b, unclear: _c, weakened: _d, card, ...turn }: Old): Old {
  return {
    ...turn,
    promptedAt: turn.startedAt,
    laterPrompts: [],
    firstEvent: 0,
    firstScan: SCANS.prompt,
    judgedScan: SCANS.judged,
    blockCount: turn.blocks.total,
    card: { sentBack: card.sentBack, callId: card.callId, answeredAtScan: card.answeredAt && SCANS.current },
    findings: faults,
  };
}

/** Of an earlier turn, format 1 has only the answers, the latest runs and the guard's latest stops. */
function convertEarlierTurns(store: Queries, key: number, old: Old, { runs }: Old): void {
  const sql = "SELECT turn, min(at) AS at FROM answers WHERE session = ? AND turn < ? GROUP BY turn";
  for (const { turn: number, at } of store.all<{ turn: number; at: number }>(sql, key, old.turn.number)) {
    const blank = { reportDue: false, acted: false, pushed: false, dispatched: false, blockedAnswers: [], faults: [] };
    const blocks = { report: 0, tests: 0, total: 0 };
    const turn = {
      ...blank,
      number,
      startedAt: at,
      prompt: "",
      blocks,
      card: { sentBack: false },
      outcome: "observed",
    };
    const failed = runs.findLast((run: Old) => run.turn === number)?.outcome === "failed";
    const record = {
      turn: convertTurn(turn),
      headline: "",
      tests: failed ? "failed" : "unverified",
      testsNote: "handback 0.1 did not keep this turn's test state.",
      weakened: [],
      interceptions: old.stops.filter((stop: Old) => stop.turn === number),
      commits: [],
    };
    store.run("INSERT INTO turns VALUES (?, ?, ?, ?)", key, number, at, JSON.stringify(record));
  }
}

function convertSession(
  store: Queries,
  key: number,
  old: Old,
  evidence: Old,
  sequenceAt: (time: number) => number,
): Old {
  const { waits, phaseAt, items, ...presence } = old.presence;
  const { lookedAt, headMovedAt } = evidence;
  const scannedThrough = sequenceAt(lookedAt ?? old.startedAt - 1);
  const withIds = (list: Old[], letter: string): Old[] =>
    list.map((one, index) => ({ ...one, id: `${key}${letter}${index + 1}` }));
  const startOf = (id: string): number =>
    store.get<Old>("SELECT started FROM writing_calls WHERE ended IS NULL AND session = ? AND id = ?", key, id)
      ?.started ?? 0;
  return {
    host: old.host,
    id: old.id,
    root: old.root,
    startedAt: old.startedAt,
    transcript: old.transcript,
    turn: { ...convertTurn(old.turn), firstEvent: sequenceAt(old.turn.startedAt) },
    calls: old.calls.map(({ stored, startedAt: _, ...call }: Old) => ({
      ...call,
      writes: stored,
      started: startOf(call.callId),
    })),
    waits: withIds(waits, "w"),
    sequence: sequenceAt(old.updatedAt) + 1,
    updatedAt: old.updatedAt,
    movedAt: phaseAt,
    fired: old.fired,
    reminder: old.reminder,
    workspace: {
      scans: SCANS.current,
      scannedAt: lookedAt,
      scannedThrough,
      attributedThrough: scannedThrough,
      trees: Object.fromEntries(Object.entries<Old>(evidence.trees).map(([tree, { head }]) => [tree, { head }])),
      headMovedAtScan: headMovedAt &&
        (headMovedAt > old.turn.startedAt || old.turn.carriesOver ? SCANS.current : SCANS.prompt),
      commits: [],
    },
    proof: {
      tests: old.tests,
      note: old.testsNote,
      openRuns: old.runs.map((run: Old) => ({ ...run, scan: SCANS.prompt })),
      hints: old.turn.hints,
      weakened: old.turn.weakened,
    },
    guard: { interceptions: old.stops, openFolders: old.openFolders },
    attention: { ...presence, items: withIds(items, "i"), warnedOf: old.warnedOf },
    footer: { contextUsed: old.contextUsed, peersTold: old.peersTold },
    pendingContext: old.unsaid ?? [],
  };
}
