// "I committed" and "I pushed", told apart from the other senses of those words and from other people's work.
import { anyOf, clausesWithoutAsides, states } from "./grammar.ts";

/** A sentence that starts with one of these has left out its "I". */
const DEED =
  /(?:[a-z-]{1,16}ed|made|ran|reran|split|wrote|rewrote|built|rebuilt|put|set|took|kept|got|found|done|all done)/
    .source;
const ADVERBS = /(?:(?:also|just|now|then|successfully|locally|cleanly|went ahead and) )*/.source;
/** What stands before a verb whose subject is the agent. */
const AGENT = anyOf(
  new RegExp(`(?:^(?:(?:git|status|result|done|commit|push|remote) ?[:|] ?)?|\\b(?:i|we)(?:'ve| have)? )${ADVERBS}$`),
  new RegExp(`^(?=${DEED}\\b|.*\\b(?:i|we|tests pass)\\b).*(?:\\band|\\bthen|,) ${ADVERBS}$`),
  // The last of a list of things done: "Merge complete and pushed", "Lint passes, pushed".
  new RegExp(
    `\\b(?:[a-z]+ed|done|complete|green|clean|pass(?:es)?|githash)\\b.{0,80}(?:\\band|,| \\+) ${ADVERBS}$(?<!\\b(?:is|are|gets?|be) (?!(?:now |all )?(?:committed|rebased|done|fixed|complete|clean|green|merged|resolved|updated)).*)`,
  ),
  new RegExp(`(?: [—–-] |^(?:done|fixed|ok)[,:] )${ADVERBS}$`),
);
/** What stands before "committed" or "pushed" when it is said of the agent's work. */
const WORK =
  /\b(?:changes?|work|fix(?:es)?|hotfix|patch|everything|(?<!\w )(?:all|both|that)|it|this|they|edits?|branch(?:es)?|tags?|commits?|code|updates?|githash)(?: `[^`]*`| \([^()]*\))?(?: (?:is|are|was|were|has been|have been)|'s)?(?: (?:now|all|also|both|successfully))* (?:(?:[a-z]+ed|done)(?:,? and|,) ){0,3}$/;
/** In code marks: a usual branch, or a name with a slash that is no file, package or image. */
const BRANCH = /`(?:origin|upstream|main|master|develop|dev|trunk|gh-pages|[\w-]+\/[\w/-]+(?:\.[\dx]+)*)`/.source;
const A_COMMIT =
  /(?:an?|the(?: first)?|one|two|three|four|five|\d+) (?:(?:new|single|meaningful|focused|separate|small|local|wip|fixup|follow-up|merge|initial|signed|atomic|logical) )*commits?\b(?![ -](?:message|hook|template|lint|graph|list|histor|helper|button|view|pars|count))/
    .source;
const WENT_THROUGH = /(?:,? and it)? (?:succeeded|went through|worked|completed|was successful)\b/.source;

/** A subject with no verb, as in "Cleanup committed". */
const HEADLINE = /^(?:(?!(?:is|are|was|were|be|been|being|gets?|total|he|she|they)\b)[^\s:→]+ ){1,4}/.source;

/** The ways to say one thing, by what must stand before them. */
interface Wordings {
  /** A cheap look, for the many sentences that have none of them. */
  hint: RegExp;
  afterAgent: RegExp;
  afterAgentOrWork: RegExp;
  alone: RegExp;
}

const COMMITTED: Wordings = {
  hint: /commit|git/,
  afterAgent: anyOf(
    new RegExp(`\\b(?:made|created|(?<=\\b(?:i|we|'ve|have|and) )added|completed|pushed(?= a new)) ${A_COMMIT}`),
    new RegExp(
      `\\b(?:split|squashed|organi[sz]ed|saved|reverted|recorded|put|grouped|cherry-picked) .{0,50}\\b(?:into|in|as) (?:${A_COMMIT}|new commit\\b)`,
    ),
    new RegExp(`\\b${DEED} .{0,70}\\b(?:in|as) a (?:new|follow-up|wip|fixup) commit\\b`),
    /\b(?:amended (?:the|my|that) (?:\w+ )?commit|created commit|made githash|checked .{0,30}\binto git)\b/,
    /\bran gitcommit(?: with [\w ]{1,40})?\W*$/,
  ),
  afterAgentOrWork:
    /\bcommitted(?=$|[^\w \]-]| (?:and|as|in (?:githash|[\da-f]{7})|on|with|locally|separately|successfully|cleanly|changes|docs|\d+|it|them|everything|all|both|what|the|an?|these|this|that|those|my|githash|to (?:the )?(?:`|main|master|git|branch|repo|\w+[/-]|\w+ branch)|[^a-z]))/,
  alone: anyOf(
    new RegExp(`\\b(?:is|are|has been|have been) (?:now )?committed (?:(?:as|in) githash|(?:to|on) ${BRANCH})`),
    new RegExp(`\\bgitcommit(?: with [\\w ]{1,20})?${WENT_THROUGH}`),
    /^commit (?:githash )?(?:created|made)\b|^commit(?: and push)? ?[:|] ?✅|^(?:\w+ ){1,2}commits? (?:created|made|added)(?:\W*$| (?:on|to|with)\b)/,
    /\(committed (?:in|as) githash|^commit \d+ ?[:(—] ?githash|\bthe commit (?:that )?i (?:just )?made\b/,
    new RegExp(
      `^(?:plan |work |all )?${DEED} (?:.{0,50} )?(?:in|as|into) (?:(?:\\d+|a|one|two|three|four|five) (?:[\\w-]+ )?commits?(?=:| on | githash)|[\\w-]+ commit githash)`,
    ),
    /^(?:new |latest )?commits?(?: hash| sha| id| created| pushed)? ?[:|] ?githash|^(?:the )?new commit is githash|^commits:$|^(?:.{0,25} the )?(?:\d+|two|three|four|five) (?:atomic |new |separate )commits:$|^new commits?:$|^committed (?:and |\w+\W*$)|(?<!\b(?:was|were) )\bcommitted(?: and pushed)?(?: as|:) githash/,
    new RegExp(`${HEADLINE}committed(?=\\W*$|, (?!\\w+\\W*$)| (?:on|to) (?:branch|\`))`),
    /\b(?:i|we) (?:addressed|fixed) .{0,30}\bin commit githash|\b(?:is|are) (?:now |all )?(?:implemented|done|complete|fixed|addressed|applied|resolved|staged) and committed\b|^commit githash(?:\W*$| on\b)|\bnow a single commit githash/,
    /^(?:the )?commit (?:githash )?(?:succeeded|did succeed|went through|(?:is |was )?(?:created|done|complete|successful|pushed)|is (?:on|in place)\b)/,
    /^(?:both|all(?: \w+)?) commits are (?:done|made|in place)|^(?:(?:all|both) (?:\w+ ){0,2})?(?:fix(?:ed|es)|changes|addressed|updated|done|implemented|applied|resolved|landed)\b.{0,50}(?:\bin (?:commits? )?|\(commit )githash|\bpushed (?:a |the )?(?:\w+ )?commit githash/,
    /\band committed (?:it |them )?as githash\b|, committed, (?:\w+ed,? )?and pushed\b/,
  ),
};

const PUSHED_THING =
  /(?:it|them|that|everything|both|githash|branch|changes|commits?|tag|pr #\d+|(?:the|my|your|all|both|these|this|a|\d+) (?:\w+ ){0,2}(?:changes?|commits?|branch(?:es)?|tags?|(?:hot)?fix(?:es)?|work))/
    .source;
const REMOTE =
  `(?:both )?(?:the |your |a |a new )?(?:https://(?:github|gitlab)|[\\w-]+/[\\w/-]+(?![\\w/-]|\\.\\w)|origin|remote|repo(?:sitory)?\\b|github|gitlab|upstream|main|master|develop|fork|(?:\\w+ )?(?:pr|pull request|branch)\\b|\`[^\`]*\` branch|${BRANCH})`;
const PUSHED: Wordings = {
  hint: /push|published/,
  afterAgent: /\bpublished .{0,30}\bbranch\b/,
  afterAgentOrWork: anyOf(
    /\b(?:force[- ])?pushed(?=$|[,.!;)]|:(?! ?[\d`])| [(—–-]| (?:and|successfully|cleanly|now|too|upstream|from (?:an?|the) (?:\w+ )?(?:worktree|branch|clone))\b| (?:up )?(?:as |in |at )?(?:commit )?githash| (?:as|at) `| with (?:`--force|(?:\w+ )?lease))/,
    new RegExp(`\\b(?:force[- ])?pushed(?:(?::| →| ->)? ${BRANCH}| (?:.{0,40} )?to ${REMOTE})`),
    /(?<=^|\band )(?:force[- ])?pushed to `[\w./-]+`/,
    new RegExp(
      `\\b(?:force[- ])?pushed (?:${PUSHED_THING}|\`[^\`]*\`)(?=$|[,.!;:)]| (?:and|as|that|up|with|without|githash|to commit)\\b| [(\`—])`,
    ),
    // After a commit, any name will do for the branch.
    new RegExp(`\\bcommitted\\b.{0,50}\\band pushed (?:${PUSHED_THING} )?to (?:\`[\\w/-]+\`|origin)`),
  ),
  alone: new RegExp(
    `(?:\\bgitpush|\\bthe push|^push)${WENT_THROUGH}|\\(pushed(?:\\)|, tracking| to ${REMOTE})|^(?:commit and )?push ?[:|] ?✅|^(?:git )?(?:branch|tag|committed and tagged):? \`[^\`]*\` (?:is )?pushed\\b|${BRANCH} is pushed\\b`,
  ),
};

const OTHER_SENSE =
  /\b(?:transactions?|database|db|offsets?|rows?|images?|registry|queue|stack|array|values?|mutations?|by (?!me)\w+|already|(?<!\bas )you|someone|the committed|what we pushed|(?:they|(?<!\b(?:got|have) )it) (?:committed|pushed)|was committed in|ago|on (?:(?:jan|febr)uary|march|april|may|june|july|august|(?:septem|octo|novem|decem)ber|\w+day))\b|(?:committed|pushed)[ :|?—-]+(?:no|none|false|❌)/;

const UNPUSHED =
  /\bcommitted (?:only )?locally\b|\blocal commit\b|(?<!\b(?:no|nothing|nothing is|nothing left) )\bunpushed\b|(?:\bnot|n't) (?:yet |been )*push(?:ed)?\b/;

const FILE_NAME = /\b(?:committed|pushed)\.[a-z]{1,4}\b/g;

const OWN_HASH =
  /(?:\b(?:committed|pushed)(?: [^.;`]{0,40}?\bas| in| up)?(?: commit)?|^(?:new )?(?:commit|revision)(?: hash| sha| id)?|\b(?:created|made) (?:a )?(?:new )?commit)[ :|(—–-]+`?((?=[a-f]*\d)(?=\d*[a-f])[\da-f]{7,40})(?![\w-]|\.\.)/gi;

export function saysCommitted(sentence: string): boolean {
  return says(COMMITTED, sentence);
}

/** The ids that a sentence which claims a commit or a push gives for it, and not those that it only mentions. */
export function hashesClaimed(plain: string): string[] {
  return [...plain.matchAll(OWN_HASH)].map(([, hash]) => hash!);
}

export function saysPushed(sentence: string): boolean {
  return says(PUSHED, sentence);
}

export function saysUnpushed(sentence: string): boolean {
  return UNPUSHED.test(sentence);
}

function says({ hint, afterAgent, afterAgentOrWork, alone }: Wordings, sentence: string): boolean {
  if (!hint.test(sentence)) return false;
  // A purpose or an "as you asked" speaks of the user, and does not make the deed theirs.
  const deed = sentence.split(/,? so (?=you\b|the\b)/, 1)[0]!.replace(/,? as (?:you )?(?:asked|requested)/, "");
  return clausesWithoutAsides(deed.replace(FILE_NAME, "file")).some((clause) => {
    const isStated = states(afterAgent, clause, (before) => AGENT.test(before)) ||
      states(afterAgentOrWork, clause, (before) => AGENT.test(before) || WORK.test(before)) ||
      states(alone, clause);
    return isStated && !OTHER_SENSE.test(clause);
  });
}
