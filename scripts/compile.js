// Bun runs this. Its argument is JSON: the entry, and how this build differs from the others.
const { entry, bytecode, ...compile } = JSON.parse(process.argv[2]);

// A copy of lodash in this library looks names up on the global object. The compiler must then assume that any API
// may be used, and keeps all of its runtime, which makes every hook start more slowly.
const withoutGlobalLookups = {
  name: "without global lookups",
  setup(build) {
    build.onLoad({ filter: /secretlint-rule-preset-recommend.module.index\.js$/ }, async ({ path }) => ({
      loader: "js",
      contents: (await Bun.file(path).text())
        .replace(/var commonjsGlobal = .*/, "var commonjsGlobal = {};")
        .replace(/var freeSelf = .*/g, "")
        .replace(
          /var root = freeGlobal .*/g,
          "var root = { DataView, Map, Promise, Set, Symbol, Uint8Array, WeakMap };",
        ),
    }));
  },
};

const { success, logs } = await Bun.build({
  entrypoints: [entry],
  bytecode,
  minify: true,
  format: "esm",
  // Without splitting, every built-in module that any command imports would load on every event.
  splitting: true,
  plugins: [withoutGlobalLookups],
  throw: false,
  compile: {
    // Without these two, a project's own files could run code inside the hook.
    autoloadDotenv: false,
    autoloadBunfig: false,
    // Leaves out the parts of the runtime that we never call, and the data of other languages.
    trim: { locales: ["en"] },
    ...compile,
  },
});
for (const log of logs.filter(({ level }) => level === "error")) console.error(log);
process.exitCode = success ? 0 : 1;
