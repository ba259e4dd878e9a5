// The checks at a stop are functions from values to findings.
import assert from "node:assert/strict";
import { defaultConfig } from "../../lib/config/config.ts";
import { checkStop } from "../../lib/features/report/gate.ts";
import { newSession } from "../../lib/model/session.ts";
import { afterStop, decideStop } from "../../lib/turn/decide_stop.ts";
import { handbackOf } from "../../lib/turn/handback.ts";
import { GOOD_REPORT } from "../support/agent.ts";

const fresh = { ...newSession("host", "id", "/p", 0), key: 1 };
const file = (id) => ({ kind: "file", id });
const change = (before, after, owner = "own") => ({
  path: "/p/a",
  before: file(before),
  after: file(after),
  owner,
  scan: 1,
});
const stop = (answer, changes = [change("1", "2")], background = []) =>
  handbackOf(fresh, { answer, background }, changes);
const rules = (handback) =>
  checkStop(handback, defaultConfig().report, { pickerCalled: false }).map(({ rule }) => rule);
const BOTH = { report: true, tests: true };
const UNTESTED = { gate: "tests", rule: "tests.unverified", message: "Run them.", blocking: true };

Deno.test("a report is due only for the session's own change that it did not put back", () => {
  assert.notDeepEqual(rules(stop("Done.")), []);
  assert.deepEqual(rules(stop(GOOD_REPORT)), []);
  for (const changes of [[], [change("1", "2", "other")], [change("1", "2"), change("2", "1")]]) {
    assert.deepEqual(rules(stop("Done.", changes)), []);
  }
});

Deno.test("a stop goes back three times, and is then released with a reminder", () => {
  let session = fresh;
  const outcomes = [1, 2, 3, 4].map(() => {
    const decision = decideStop(session.turn, stop("Done."), [UNTESTED], BOTH);
    session = { ...session, ...afterStop(session, stop("Done."), decision, 7) };
    return [decision.outcome, session.turn.judgedScan];
  });
  assert.deepEqual(outcomes, [["blocked", 0], ["blocked", 0], ["blocked", 0], ["released", 7]]);
  assert.match(session.queue[0].text, /Run them/);
});

Deno.test("a gate that is not enforced only observes, and a wait excuses all but a false claim", () => {
  const outcome = (handback, finding, enforces = BOTH) => decideStop(fresh.turn, handback, [finding], enforces).outcome;
  const waiting = stop("Waiting.", [], [{ isSubagent: true }]);
  assert.equal(outcome(stop("Done."), UNTESTED, { report: true, tests: false }), "observed");
  assert.equal(outcome(waiting, UNTESTED), "waiting");
  assert.equal(outcome(waiting, { ...UNTESTED, falseClaim: true }), "blocked");
});
