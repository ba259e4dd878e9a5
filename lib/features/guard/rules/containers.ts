// Containers and images can be built again. Volumes and virtual machines cannot.
import { texts } from "../../../shell/model.ts";
import { readOptions } from "../../../shell/options.ts";
import { isOwn } from "../made.ts";
import type { Rule } from "../rule.ts";
import { tableRule } from "../table_rule.ts";

export const containerRules: readonly Rule[] = [
  tableRule({
    id: "container.volumes",
    stops: {
      "docker podman nerdctl finch":
        "volume rm|remove|prune, system prune --volumes, system reset, compose down|rm -v|--volumes, compose up -V|--renew-anon-volumes",
      "docker-compose podman-compose sail": "down|rm -v|--volumes, up -V|--renew-anon-volumes",
    },
    when(call, context) {
      const [noun, verb, ...names] = texts(readOptions(call.args).operands);
      return noun !== "volume" || verb === "prune" || names.length === 0 ||
        !names.every((name) => isOwn("volume", name, call, context));
    },
    loss: "the data in its volumes, such as a local database",
    instead: "remove the containers and leave the volumes",
    examples: {
      stop: ["docker compose -f dev.yml down --volumes", "docker volume prune -f"],
      pass: ["docker compose down", "docker rm -f web", "docker system prune -f", "docker volume ls"],
    },
  }),
  tableRule({
    id: "container.all",
    stops: { "docker podman nerdctl finch": "rm -f|--force|-v, container rm -f|--force|-v" },
    when: ({ args }) =>
      args.some(({ from, text }) =>
        /^(?:--all|-f?af?)$/.test(text) ||
        (from && /\b(?:ps|ls)\b/.test(from.source) && !/ (?:-f|--filter)\b/.test(from.source))
      ),
    loss: "every container on this machine and what it holds, other projects' too",
    instead: "remove this project's containers by name",
    examples: { stop: ["docker rm -f $(docker ps -aq)"], pass: ["docker rm -f $(docker ps -aq --filter name=shop)"] },
  }),
  tableRule({
    id: "container.machine",
    stops: {
      vagrant: "destroy",
      virsh: "undefine --remove-all-storage|--storage, vol-delete|vol-wipe|pool-delete",
      vboxmanage: "unregistervm|closemedium --delete*",
      multipass: "purge, delete -p|--purge",
      "colima limactl orb orbctl lxc incus tart": "delete",
      "podman docker-machine": "machine rm|reset",
      "qm pct": "destroy",
      wsl: "--unregister",
      "remove-vm": "",
    },
    loss: "a virtual machine and its disk",
    instead: "stop it, or take a snapshot first",
    examples: { stop: ["vagrant destroy -f", "colima delete"], pass: ["vagrant halt"] },
  }),
];
