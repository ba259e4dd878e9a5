const argv: string[] = process.argv.slice(2);

// The hook runs twice per tool call, so it skips argument parsing and everything that is printed for people.
if (argv[0] === "hook" && !argv.includes("--help") && !argv.includes("-h")) {
  const { serveHook } = await import("./lib/hook/serve.ts");
  await serveHook(argv[1], { waits: argv.includes("--wait"), ofProject: argv.includes("--project") });
} else {
  const { dispatch } = await import("./lib/cli/dispatch.ts");
  process.exitCode = await dispatch(argv);
  (await import("./lib/base/timed_stdio.ts")).exitIfAbandoned();
}
