import assert from "node:assert/strict";
import * as fc from "fast-check";
import { cardProblems } from "../../lib/features/report/card.ts";
import { checkReport, rulesByStyle } from "../../lib/features/report/check.ts";
import { EXAMPLES, reportInstructions } from "../../lib/features/report/instructions.ts";
import { bodyText, parseReport } from "../../lib/turn/answer/parse.ts";

const rulesBroken = (text, style = "sections", setting = {}) =>
  checkReport(parseReport(text), rulesByStyle[style], { pickerCalled: false, ...setting }).map((fault) => fault.rule);

const DONE = "## ✅ DONE\n**Links expire**\n\nOld links offer a new one.\n\n";
const PENDING = "## ⏳ PENDING\n**you: add the key**\n\n";
const DECISION = "## ❓ DECISION\n**Which database?**\n\nBoth fit the load.\n\n";
const items = (n, body = "") => Array.from({ length: n }, (_, i) => `**Thing number ${i}**\n\n${body}`).join("");

const GOOD = {
  "bare header": "✅ DONE\n**Links expire**",
  "bold header": "**✅ DONE**\n\n**Links expire**",
  "no variation selector": "### ▶ IN PROGRESS\n**Moving the rest**\n\nTwo are left.",
  "CRLF": DONE.replaceAll("\n", "\r\n"),
  "finished": `${DONE}## 🏁 ALL FINISHED\n`,
  "a footer in a fence": `${DONE}## 🏁 ALL FINISHED\n\n\`\`\`\n## 🔴 BROKEN\n- should I\n\`\`\``,
  "a short fence inside a long one": `${DONE}\`\`\`\`\n\`\`\`\n## 🔴 BROKEN\n\`\`\`\n\`\`\`\``,
  "split DONE with overflow": `## ✅ DONE\n### IMPORTANT\n${items(3)}### ALSO\n${items(3)}…and 4 more (a, b, c, d)`,
  "a list inside an item": `${PENDING}Set these:\n\n- \`A\` to 1\n- **B** to 2\n\n**Note:** both need a restart.`,
  "a table": `${PENDING}Set these:\n\n| a; b | c; d; e |\n|---|---|`,
  "semicolons in code": `${PENDING}Run \`a; b; c\` once.`,
  "an id after the title": "## ✅ DONE\n**Links expire** (#212)\n\nDone so.",
  "numbered options": `${DECISION}1. **Postgres (Recommended)**: one more service\n2. SQLite, which allows one writer`,
  "options numbered inside the bold":
    `${DECISION}**1. Postgres (Recommended)** — a service\n\n**2. SQLite** → one writer`,
  "a cost in the option's own words": `${DECISION}1. SQLite (Recommended): simple\n2. Postgres at the cost of a server`,
  "a list under a DONE sentence": `${DONE}- after an hour\n- or on first use`,
  "a stop after the header": `${DONE}🏁 ALL FINISHED.`,
  "above, as a place": `${PENDING}The field is shown above the chart.`,
  "three words first": `All set now.\n\n${DONE}`,
};

const BAD = [
  ["section.none", "I changed the file."],
  ["section.none", "```\n## ✅ DONE\n**x**\n```"],
  ["section.none", "## DONE\n**Links expire**"],
  ["section.order", `${PENDING}In the dashboard.\n\n${DONE}`],
  ["section.repeated", DONE + DONE],
  ["section.empty", `${DONE}## 📋 QUEUED\n`],
  ["finished.not-last", `${DONE}## 🏁 ALL FINISHED\nBye now.`],
  ["finished.open-work", `${DONE}${PENDING}In the dashboard.\n\n## 🏁 ALL FINISHED`],
  ["finished.open-work", "## 🏁 ALL FINISHED"],
  ["item.title", "## ✅ DONE\nI made links expire."],
  ["item.title", "## ✅ DONE\n**Links expire** after an hour."],
  ["item.bullet", "## ✅ DONE\n- **Links expire**\n\nAfter an hour."],
  ["item.bullet", `${DONE}- **Mail is queued**`],
  ["item.blank-line", "## ✅ DONE\n**Links expire**\nAfter an hour."],
  ["item.sentence", PENDING],
  ["item.done-length", `${DONE}The table has a new column too.`],
  ["section.too-long", `## ✅ DONE\n${items(7)}`],
  ["section.too-long", `## 📋 QUEUED\n${items(4, "It waits.\n\n")}`],
  ["item.run-together", `${PENDING}Add the key · restart · tell support`],
  ["item.run-together", `${PENDING}Add the key; restart; tell support`],
  ["item.run-together", `${PENDING}Set \`A\`, \`B\`, \`C\`.`],
  ["decision.options", DECISION],
  ["decision.options", `${DECISION}1. Postgres: one more service\n2. SQLite (Recommended): one writer`],
  ["decision.options", `${DECISION}1. Postgres (Recommended)\n2. SQLite`],
  ["text.preamble", `Here is what I did today.\n\n${DONE}`],
  ["text.closing", `${DONE}Hope this helps.`],
  ["text.soft-ask", `${PENDING}Say the word and it ships.`],
  ["item.stands-alone", "## ✅ DONE\n**#212**"],
  ["item.stands-alone", "## ✅ DONE\n**src/mail.ts**"],
  ["item.stands-alone", "## ✅ DONE\n**The key has a name**\n\nSee above for it."],
  ["item.points-above", `${PENDING}See above for the name.`],
  ["item.points-above", `${PENDING}Run the two commands above, with your token.`],
];

Deno.test("good reports have no fault and no note", () => {
  for (const [name, text] of Object.entries(GOOD)) assert.deepEqual(rulesBroken(text), [], name);
});

Deno.test("each fault is found, and alone", () => {
  for (const [rule, text] of BAD) assert.deepEqual(rulesBroken(text), [rule], text);
});

Deno.test("a decision goes through the picker where there is one", () => {
  assert.deepEqual(rulesBroken(DECISION, "sections", { picker: "Ask" }), ["decision.picker"]);
  assert.deepEqual(rulesBroken(DECISION, "sections", { picker: "Ask", pickerCalled: true }), []);
});

Deno.test("the brief style", () => {
  const bullets = (n) => "- a thing\n".repeat(n);
  assert.deepEqual(rulesBroken("Links expire, e.g. After an hour.\n\nNot verified: no mail here.", "brief"), []);
  assert.deepEqual(rulesBroken(`${bullets(2)}Verified: tests pass.`, "brief"), ["brief.headline"]);
  assert.deepEqual(rulesBroken("I looked. Then I fixed it.\nVerified: tests pass.", "brief"), ["brief.headline"]);
  assert.deepEqual(rulesBroken(`Links expire.\n${bullets(8)}Verified: tests pass.`, "brief"), ["brief.length"]);
  assert.deepEqual(rulesBroken(`Links expire.\n${bullets(2)}`, "brief"), ["brief.verified"]);
});

Deno.test("the instructions are under 400 words and their example passes", () => {
  for (const style of ["sections", "brief"]) {
    assert.deepEqual(rulesBroken(EXAMPLES[style], style), []);
    for (const picker of ["Ask", undefined]) {
      const text = reportInstructions({ style, card: "always" }, picker);
      assert.ok(text.includes(EXAMPLES[style]));
      assert.equal(text.includes("with Ask"), picker !== undefined);
      assert.ok(text.split(/\s+/).length < 400, `${text.split(/\s+/).length} words`);
    }
  }
});

Deno.test("a report is parsed into sections and items", () => {
  const { sections } = parseReport(`${DONE}${PENDING}Run:\n\n\`\`\`\nkey add\n\`\`\``);
  assert.deepEqual(sections.map(({ name, items }) => [name, items.map((item) => [item.title, bodyText(item)])]), [
    ["DONE", [["Links expire", "Old links offer a new one."]]],
    ["PENDING", [["you: add the key", "Run:\n\n```\nkey add\n```"]]],
  ]);
});

Deno.test("the card's rules", () => {
  const option = (label, description = "It has a cost") => ({ label, description });
  const card = (options, extra = {}) =>
    cardProblems([{ question: "Which?", header: "Store", options, ...extra }]).join();
  assert.equal(card([option("A (Recommended)"), option("B")]), "");
  assert.equal(card([option("A"), option("B")], { multiSelect: true }), "");
  assert.match(card([option("A"), option("B (Recommended)")]), /recommend first/);
  assert.match(card([option("A (Recommended)")]), /2 to 4/);
  assert.match(card([option("A (Recommended)"), option("B", " ")]), /risk of "B"/);
  assert.match(card([option("A (Recommended)"), option("B")], { header: "Next" }), /Stop here/);
  assert.match(card([option("A (Recommended)"), option("B")], { question: "Which of the above?" }), /facts/);
});

Deno.test("any text can be judged, and every fault is on one of its lines", async () => {
  const piece = fc.oneof(
    fc.constantFrom(DONE, PENDING, DECISION, "## 🏁 ALL FINISHED", "```", "**", "- ", "\n", "\r", "---"),
    fc.string(),
  );
  await fc.assert(
    fc.property(fc.array(piece, { maxLength: 30 }), fc.constantFrom("sections", "brief"), (pieces, style) => {
      const report = parseReport(pieces.join(""));
      return checkReport(report, rulesByStyle[style], { pickerCalled: false })
        .every(({ line }) => line >= 1 && line <= report.lines.length);
    }),
    { seed: 1, numRuns: 500 },
  );
});

Deno.test('"above" with an object, or after the item\'s own code, points nowhere', () => {
  const pointsAbove = (text) =>
    checkReport(parseReport(PENDING + text), rulesByStyle.sections, { pickerCalled: false })
      .some(({ rule }) => rule === "item.points-above");
  const fine = [
    "Keep coverage above 80%.",
    "It needs Node 20 or above.",
    "It goes in the folder above.",
    "Put it above the fold.",
    "Set `align: above`.",
    "First:\n\n```sh\nmake keys\n```\n\nPaste what the command above prints (see above).",
  ];
  assert.deepEqual(fine.filter(pointsAbove), []);
  const pointing = [
    "Pick one of the above.",
    "Use the key from above.",
    "Run the SQL above in production.",
    "(details above)",
  ];
  assert.deepEqual(pointing.filter(pointsAbove), pointing);
});
