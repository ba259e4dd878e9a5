import { type Call, texts } from "../../../shell/model.ts";
import { readOptions } from "../../../shell/options.ts";
import type { Rule } from "../rule.ts";
import { tableRule } from "../table_rule.ts";

const VALUED =
  "-n --namespace --context --kubeconfig --cluster -l --selector --field-selector --grace-period --timeout -o -f --filename -k";
/** What a controller, or the next run, makes again. */
const SHORT_LIVED = /^(?:po|pods?|jobs?|rs|replicasets?|events?|hpa|leases?)(?:[./]|$)/i;

export const clusterRules: readonly Rule[] = [
  tableRule({
    id: "cluster.delete",
    launchers: "k3s k0s microk8s",
    stops: {
      "kubectl oc microk8s.kubectl":
        "delete, replace --force, apply --prune, drain --delete-emptydir-data|--delete-local-data",
    },
    when: (call) => !isLocalCluster(call) && !deletesShortLived(call),
    loss: "live cluster resources, and any data that they hold",
    instead: "use `kubectl apply` or `rollout restart`, or show it with --dry-run=server",
    examples: {
      stop: ["kubectl -n shop delete pvc data", "kubectl delete -f k8s/", "kubectl delete pods --all -A"],
      pass: [
        "kubectl -n shop delete pod web-1",
        "kubectl delete job/seed",
        "kubectl --context kind-dev delete ns shop",
      ],
    },
  }),
  tableRule({
    id: "cluster.teardown",
    stops: {
      helm: "uninstall|delete|del|un",
      helmfile: "destroy|delete",
      "eksctl kops velero": "delete, backup|schedule delete",
      "kubeadm talosctl": "reset",
      argocd: "app|appset|proj delete",
      flux: "uninstall|delete",
      istioctl: "uninstall",
      minikube: "delete --all|--purge",
      nomad: "stop -purge, job stop -purge, volume|namespace delete",
    },
    when: (call) => !isLocalCluster(call),
    loss: "a release or cluster, with the data in it",
    instead: "upgrade it or roll it back",
    examples: {
      stop: ["helm -n shop uninstall db", "eksctl delete cluster --name shop"],
      pass: ["helm repo remove old", "helm rollback db"],
    },
  }),
];

function isLocalCluster({ args }: Call): boolean {
  const context = readOptions(args, "--context --kube-context").value("--context", "--kube-context");
  return /^(?:kind-|k3d-|minikube$|docker-desktop$|rancher-desktop$|orbstack$)/.test(context?.text ?? "");
}

function deletesShortLived({ args }: Call): boolean {
  const options = readOptions(args, VALUED);
  const [verb, first, ...rest] = texts(options.operands);
  if (verb !== "delete" || !first || options.has("--all")) return false;
  return (first.includes("/") ? [first, ...rest] : first.split(",")).every((kind) => SHORT_LIVED.test(kind));
}
