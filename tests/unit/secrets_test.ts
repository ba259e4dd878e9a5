import assert from "node:assert/strict";
import * as fc from "fast-check";
import { namedSecrets } from "../../lib/base/secret_values.ts";
import { maskSecrets } from "../../lib/base/secrets.ts";
import { shownCommand } from "../../lib/engine/shown_request.ts";
import { localShellEnv } from "../../lib/shell/local_env.ts";

const RANDOM = "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8";

/** The part between « and » is the secret. */
const SECRET = [
  "API_KEY=«abc» npm test",
  "export GITHUB_TOKEN='«two words»' && make",
  'PGPASSWORD="«p;w\\"d»" psql -h db',
  "AWS_SECRET_ACCESS_KEY=«wJalr/K7MDENG+bPx» DB_PASS=«x» MYSQL_PWD=«y» pytest",
  "STRIPE_KEY=«abcd1234» go test ./...",
  'sh -c "TOKEN=«abc» make test"',
  'sh -c "TOKEN=\\"«a b»\\" make test"',
  "$env:NPM_TOKEN = '«abc123def»'",
  "mvn test -Dsonar.token=«abc» -Ddb.password=«def»",
  "tool --password «hunter» --token=«abc» --api-key '«a b»' --verbose",
  "mysql -u root -p«hunter» shop",
  "sshpass -p «hunter» ssh -p 2222 host",
  "docker login -u me -p «hunter» example.com",
  "redis-cli -a «hunter» ping",
  "curl -su me:«hunter» https://example.com",
  'curl -H "Authorization: Bearer «abc.def»" -H "X-Api-Key: «abc»" https://example.com',
  "curl -H 'authorization: Basic «dTpw»' -H 'Cookie: «id=1; b=2»' example.com",
  `curl -d '{"user":"me","password":"«a b»","clientSecret": "«x»"}' example.com`,
  "curl 'https://example.com/?page=2&access_token=«abc»&x=1'",
  "DATABASE_URL=postgres://me:«p@ss»@db:5432/shop cargo test",
  "redis://:«hunter»@cache",
  `git clone https://«${RANDOM}»@example.com/a.git`,
  "aws configure set aws_secret_access_key «wJalr7K»",
  "npm config set //example.com/:_authToken=«abc»",
  "my password is «hunter2» so use it",
  "password: «hunter»",
  ...["ghp_", "github_pat_", "sk-", "sk-ant-", "sk_live_", "xoxb-", "npm_", "glpat-", "AIza", "hf_"]
    .map((prefix) => `use «${prefix}${RANDOM}» here`),
  `id «AKIA${"A1".repeat(8)}»`,
  `jwt «eyJ${RANDOM}.eyJ${RANDOM}.${RANDOM}»`,
  `-----BEGIN RSA ${"PRIVATE"} KEY-----«\nabc\ndef\n»-----END RSA PRIVATE KEY----- after`,
  `-----BEGIN ${"PRIVATE"} KEY-----«\nabc cut off»`,
];

const ORDINARY = [
  "git show 3f786850e387550fdab836ed7e6dc881de23001b",
  "mkdir -p src/auth && cp -p a b",
  "docker run -p 8080:80 -u 1000:1000 app",
  "cargo test -p auth token::tests::parse",
  "pytest -p no:cacheprovider tests/test_token.py::test_secret -k password",
  "npm test -- --passWithNoTests auth.test.ts",
  "npm run test:auth:unit",
  "pnpm --filter auth test",
  "mysql -u root -p shop",
  "MAX_TOKENS=4096 PATH=/bin TOKEN_FILE=./t USE_AUTH=true make",
  'TOKEN=$TOKEN API_KEY="${KEY}" SECRET=$(cat file) make',
  'curl -H "Authorization: Bearer $TOKEN" http://localhost:3000/a@b',
  "docker login --password-stdin example.com",
  "git clone ssh://git@example.com:22/a.git",
  'git commit -m "auth: refresh the token before it expires" --author="A <a@example.com>"',
  "sort --key=2 file; tool --key ./server.pem",
  "The token is expired, and the password is wrong. Fix the task-runner-configuration-loader.",
  "if (token === other) return",
];

const plain = (text) => text.replace(/[«»]/g, "");

Deno.test("secrets are masked, and nothing around them", () => {
  assert.deepEqual(
    SECRET.map((text) => maskSecrets(plain(text))),
    SECRET.map((text) => text.replace(/«[^»]*»/g, "***")),
  );
});

Deno.test("ordinary commands and prose stay as they are", () => {
  assert.deepEqual(ORDINARY.map(maskSecrets), ORDINARY);
});

Deno.test("masking twice changes nothing more", async () => {
  const texts = fc.array(fc.constantFrom(...SECRET.map(plain), ...ORDINARY), { maxLength: 5 });
  const joints = fc.constantFrom(" ", "\n", "; ", " && ");
  await fc.assert(
    fc.property(texts, joints, fc.nat(400), (parts, joint, cut) => {
      const once = maskSecrets(parts.join(joint).slice(0, cut));
      assert.equal(maskSecrets(once), once);
    }),
    { seed: 3, numRuns: 2000 },
  );
});

Deno.test("a secret is found after a long run of near misses", () => {
  for (const piece of ["a", "key=", 'token="', "://a:", "eyJ-", "mysql ", "token ", "curl -u", "bearer ", " "]) {
    assert.ok(!maskSecrets(`${piece.repeat(20_000)}\n\nx; PASSWORD=hunter`).includes("hunter"), piece);
  }
});

Deno.test("a request that is shown for approval keeps every program, operator and redirect", () => {
  const shown = (command) => shownCommand(command, "bash", localShellEnv({ HOME: "/nowhere" }), "/nowhere");
  const whole = [
    'grep "password=" a.js && node job.js && echo "done"',
    `grep -e "-----BEGIN RSA ${"PRIVATE"} KEY-----" . | xargs node job.js`,
    'TOKEN="a$(node job.js)" make',
    "TOKEN= python3 job.py",
    "env -u --token python3 job.py",
    "echo x > token=abc123",
    `python3 -c "a='password='; job(); b='c'"`,
  ];
  assert.deepEqual(whole.map(shown), whole);
  assert.match(shown("echo Cookie: a=b; node job.js"), /; node job\.js$/);
  assert.equal(shown(`API_KEY=abc tool --token ${RANDOM} > out && ls`), "API_KEY=*** tool --token *** > out && ls");
});

Deno.test("a value of filler words and a few digits is no secret", () => {
  const found = namedSecrets("API_KEY=demo456xyz\nDB_PASSWORD=foo-bar-99\nSHOP_TOKEN=purple-otter-4821", "lines");
  assert.deepEqual(found.map(({ name }) => name), ["SHOP_TOKEN"]);
});
