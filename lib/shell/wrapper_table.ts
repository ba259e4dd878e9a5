/** A program that runs another. Lists of flags are written between spaces. */
export interface Wrapper {
  /** The words that select this use, as `compose exec` does. */
  subcommand?: string;
  /** Flags that take a value. */
  valued?: string;
  /** Operands before the command: a duration, a host, a container. */
  skip?: number;
  /** Flags whose value is the folder to run in. */
  chdir?: string;
  /** Flags whose value is a command line for a shell. */
  text?: string;
  /** Nothing runs without one of the `text` flags. */
  onlyText?: boolean;
  /** The command is what follows one of these words. */
  commandAfter?: string;
  /** The operands are joined and given to a shell. */
  joins?: boolean;
  /** Flags with which nothing runs. */
  never?: string;
  /** Flags with which it returns at once. */
  detach?: string;
  losesStatus?: boolean;
  /** It runs only these programs. Any other word is a subcommand or a script. */
  programs?: string;
  place?: "remote" | "container";
}

const plain: Wrapper[] = [{}];
const run: Wrapper[] = [{ subcommand: "run" }];
const exec: Wrapper[] = [{ subcommand: "exec" }];
const afterDashes: Wrapper[] = [{ commandAfter: "--" }];
const npx: Wrapper = {
  valued: "-p --package -w --workspace --filter -F",
  chdir: "--prefix -C --dir --cwd",
  text: "--call",
};
const installed: Wrapper = {
  ...npx,
  programs:
    "prisma drizzle-kit knex sequelize sequelize-cli typeorm mikro-orm supabase wrangler firebase vercel netlify " +
    "cdk sst serverless rimraf shx del-cli tsx ts-node node dotenv cross-env concurrently npm-run-all run-s run-p",
};
const uv: Wrapper = {
  valued:
    "--with --with-requirements --with-editable --python -p --extra --group --package --env-file --from --index --project",
  chdir: "--directory",
};

const MISE_FLAGS = "-C --cd -E --env -j --jobs";
const CONTAINER_FLAGS =
  "-e --env --env-file -v --volume -w --workdir -u --user -p --publish --name --network --net --mount " +
  "--entrypoint --platform -m --memory --cpus --gpus -l --label -h --hostname --add-host --cap-add --cap-drop --device " +
  "--security-opt --shm-size --pull --restart --tmpfs --ulimit --volumes-from --link --ipc --pid --index " +
  "-f --file --project-name --project-directory --profile --context -H --host";
const inContainer = (subcommand: string): Wrapper => ({
  subcommand,
  valued: CONTAINER_FLAGS,
  skip: 1,
  detach: "-d --detach",
  never: "--help --dry-run",
  place: "container",
});
const containers: Wrapper[] = ["exec", "run", "compose exec", "compose run", "container exec", "container run"].map(
  inContainer,
);
const cluster: Wrapper[] = [
  {
    subcommand: "exec",
    valued: "-n --namespace --context --kubeconfig -c --container",
    commandAfter: "--",
    place: "remote",
  },
];
const flyConsole: Wrapper[] = [{
  subcommand: "ssh console",
  valued: "-a --app",
  text: "-C --command",
  onlyText: true,
  place: "remote",
}];
const conda: Wrapper[] = [{ subcommand: "run", valued: "-n --name -p --prefix", chdir: "--cwd" }];

export const WRAPPERS: Readonly<Record<string, readonly Wrapper[]>> = {
  sudo: [{ valued: "-u --user -g --group -h -p -C -T -U -r -t", chdir: "-D --chdir", never: "-l -v -e", detach: "-b" }],
  doas: [{ valued: "-u -C" }],
  su: [{ valued: "-s --shell -g", skip: 1, text: "-c --command", onlyText: true }],
  runuser: [{ valued: "-u --user -g", text: "-c --command" }],
  env: [{ valued: "-u --unset", chdir: "-C --chdir", text: "-S --split-string" }],
  command: [{ never: "-v -V" }],
  builtin: plain,
  exec: [{ valued: "-a" }],
  busybox: plain,
  nohup: plain,
  noglob: plain,
  chronic: plain,
  unbuffer: plain,
  time: [{ valued: "-f --format -o --output" }],
  timeout: [{ valued: "-s --signal -k --kill-after", skip: 1 }],
  gtimeout: [{ valued: "-s --signal -k --kill-after", skip: 1 }],
  nice: [{ valued: "-n --adjustment" }],
  ionice: [{ valued: "-c -n" }],
  taskset: [{ skip: 1 }],
  stdbuf: [{ valued: "-i -o -e" }],
  caffeinate: [{ valued: "-t -w" }],
  setsid: [{ losesStatus: true }],
  flock: [{ valued: "-w --timeout -E", skip: 1, text: "-c --command" }],
  strace: [{ valued: "-e -o -p -s" }],
  "xvfb-run": [{ valued: "-s --server-args -n -e -f" }],
  watch: [{ valued: "-n --interval", joins: true, losesStatus: true }],
  script: [{ text: "-c --command", onlyText: true, losesStatus: true }],
  "cross-env": plain,
  dotenv: [{ commandAfter: "--" }, { valued: "-e -v -c" }],
  dotenvx: afterDashes,
  doppler: afterDashes,
  op: afterDashes,
  "aws-vault": afterDashes,
  // After `mise run TASK`, what follows the dashes is the task's arguments.
  mise: [{ subcommand: "exec", valued: MISE_FLAGS, commandAfter: "--" }, {
    subcommand: "x",
    valued: MISE_FLAGS,
    commandAfter: "--",
  }],
  rtk: [
    { subcommand: "proxy" },
    { subcommand: "run", text: "-c --command", joins: true },
    ...["test", "err", "summary"].map((subcommand) => ({ subcommand, joins: true })),
    {},
  ],
  snip: [{ subcommand: "proxy" }, ...run, {}],
  tokf: [{ subcommand: "run", joins: true }],
  "lean-ctx": [{ text: "-c", onlyText: true, joins: true }],
  proxychains: [{ valued: "-f" }],
  proxychains4: [{ valued: "-f" }],
  torsocks: [{ valued: "-a -P -u -p" }],
  winpty: plain,
  arch: plain,
  pkexec: [{ valued: "--user" }],
  gosu: [{ skip: 1 }],
  chrt: [{ skip: 1 }],
  infisical: afterDashes,
  fnm: [{ subcommand: "exec", valued: "--using" }],
  nvm: [{ subcommand: "exec", skip: 1 }],
  direnv: [{ subcommand: "exec", skip: 1 }],
  "nix-shell": [{ valued: "-p", text: "--run --command", onlyText: true }],
  nix: [{ subcommand: "develop", commandAfter: "-c --command" }, { subcommand: "shell", commandAfter: "-c --command" }],
  opam: [{ subcommand: "exec", valued: "--switch" }],
  volta: [{ subcommand: "run", valued: "--node --npm --yarn" }],
  rustup: [{ subcommand: "run", skip: 1 }],
  carton: exec,
  devbox: run,
  asdf: exec,
  rbenv: exec,
  pyenv: exec,
  corepack: plain,
  shx: plain,
  git: [{ subcommand: "submodule foreach", valued: "-c", chdir: "-C", joins: true, losesStatus: true }],
  npx: [{ ...npx, text: "-c --call" }],
  pnpx: [npx],
  bunx: [npx],
  npm: [{ ...npx, subcommand: "exec" }, { ...npx, subcommand: "x" }],
  pnpm: [{ ...npx, subcommand: "exec" }, { ...npx, subcommand: "dlx" }, installed],
  yarn: [{ ...npx, subcommand: "exec" }, { ...npx, subcommand: "dlx" }, installed],
  bun: [{ ...npx, subcommand: "x" }, installed],
  uv: [{ ...uv, subcommand: "run" }, { ...uv, subcommand: "tool run" }],
  uvx: [uv],
  poetry: [{ subcommand: "run", chdir: "-C --directory" }],
  pipenv: run,
  pipx: [{ subcommand: "run", valued: "--spec --python" }],
  pdm: run,
  rye: run,
  pixi: [{ subcommand: "run", valued: "-e --environment" }],
  conda,
  mamba: conda,
  micromamba: conda,
  bundle: exec,
  docker: containers,
  podman: containers,
  nerdctl: containers,
  "docker-compose": containers,
  "podman-compose": containers,
  kubectl: cluster,
  oc: cluster,
  ssh: [{
    valued: "-i -p -l -o -F -J -L -R -D -b -c -E -e -m -S -W -w",
    skip: 1,
    joins: true,
    detach: "-f",
    place: "remote",
  }],
  sshpass: [{ valued: "-p -f -d" }],
  fly: flyConsole,
  flyctl: flyConsole,
  gcloud: [{
    subcommand: "compute ssh",
    valued: "--zone --project",
    skip: 1,
    text: "--command",
    onlyText: true,
    place: "remote",
  }],
  heroku: [{ subcommand: "run", valued: "-a --app -r --remote", joins: true, losesStatus: true, place: "remote" }],
  wsl: [{ valued: "-d --distribution -u --user", chdir: "--cd", joins: true }],
};
