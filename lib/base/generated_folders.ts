/** Every folder that tools fill, by how much its name tells. Each caller takes the kinds that it can afford to trust. */
const FOLDERS = {
  /** Made again at the next run. */
  cache: /__pycache__|\.(?:pytest|mypy|ruff)_cache|\.nyc_output/,
  /** What a tool remembers between runs. */
  toolState: /\.hypothesis|\.ipynb_checkpoints/,
  /** Installed packages and reports, under a name that only their tool uses. */
  toolOutput: /node_modules|\.?venv|\.tox|\.nox|\.gradle|htmlcov|[^/]+\.egg-info/,
  compilerOutput: /CMakeFiles|[^/]+\.dSYM|target\/(?:debug|release)/,
  /** Output by convention. A project may commit it. */
  build:
    /bower_components|dist|_?build|target|obj|coverage|cmake-build-[^/]+|DerivedData|Pods|test-results|playwright-report|\.(?:next|nuxt|turbo|cache|parcel-cache|svelte-kit|vite|angular|terraform|dart_tool)/,
  /** Often output, but people keep code under these names too. */
  maybeOutput: /out|te?mp|cache/,
  /** Other people's code, which may have been patched. */
  vendored: /vendor|site-packages/,
  /** Often that, but people keep their own code under these names too. */
  maybeVendored: /deps|env/,
};

/** Finds a folder of these kinds anywhere in a path. The path is written with `/`, which also ends a folder's name. */
export function generatedFolders(...kinds: (keyof typeof FOLDERS)[]): RegExp {
  return new RegExp(`(?:^|/)(?:${kinds.map((kind) => FOLDERS[kind].source).join("|")})/`);
}
