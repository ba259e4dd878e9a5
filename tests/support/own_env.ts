// Deno's spawnSync adds this process's variables to the `env` that it is given. Those that would lead a test to the
// developer's own settings, repo or terminal, or make a host run headless, are dropped here for good.
const STEERS_A_TEST =
  /^(?:CLAUDE|CODEX|GEMINI|CURSOR|COPILOT|OPENCODE|PI_|QWEN|ANTHROPIC|OPENAI|GOOGLE|HANDBACK_(?!TEST_)|TMUX|XDG_(?!CACHE)|GIT_(?!SSL)|CI$|GITHUB_ACTIONS$)/;

for (const name of Object.keys(process.env)) if (STEERS_A_TEST.test(name)) delete process.env[name];
