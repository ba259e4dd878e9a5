import { ASK_THE_USER } from "../own_files.ts";
import type { Rule } from "../rule.ts";
import { tableRule } from "../table_rule.ts";

export const cloudRules: readonly Rule[] = [
  tableRule({
    id: "infra.destroy",
    stops: {
      "terraform tofu": "destroy, apply -destroy|--destroy, apply -replace -auto-approve",
      terragrunt: "destroy|destroy-all, run-all|run|stack ** destroy, ** apply -destroy",
      pulumi: "destroy|down",
      "cdk cdktf": "destroy",
      "serverless sls sst": "remove",
      "sam copilot amplify": "delete, app|env|svc delete, env remove",
      azd: "down",
      eb: "terminate",
      kamal: "remove, accessory remove",
    },
    loss: "the infrastructure that it manages, with its data",
    instead: "show the plan, and let the user apply it",
    examples: {
      stop: ["terraform -chdir=infra destroy", "tofu apply -destroy"],
      pass: ["terraform plan -destroy", "pulumi destroy --preview-only"],
    },
  }),
  tableRule({
    id: "infra.state",
    stops: {
      "terraform tofu terragrunt": "state rm, state push -force, workspace delete -force",
      pulumi: "stack rm, state delete",
    },
    loss: "the record of what is deployed",
    instead: "use a `removed` or `moved` block, or save a copy of the state first",
    examples: { stop: ["terraform state rm aws_db_instance.main"], pass: ["terraform state list"] },
  }),
  tableRule({
    id: "cloud.storage",
    stops: {
      aws: "s3 rm|rb",
      gsutil: "rm|rb",
      gcloud: "** storage rm",
      "s3cmd s5cmd": "rm|rb|del",
      "mc mcli": "rm|rb",
      azcopy: "rm|remove",
      bq: "rm",
      "hdfs hadoop": "dfs|fs -rm|-rmr, namenode -format",
      restic: "forget",
      borg: "delete|prune !-n",
    },
    loss: "stored objects that may have no other copy",
    instead: "list them first, and let the user remove them",
    examples: {
      stop: ["aws --profile p s3 rb s3://b --force", "gsutil -m rm -r gs://b"],
      pass: ["aws s3 rm s3://b --recursive --dryrun"],
    },
  }),
  tableRule({
    id: "cloud.delete",
    stops: {
      aws:
        "* delete-*|terminate-*|purge-*|batch-delete-*|deregister-image|schedule-key-deletion|close-account|admin-delete-*",
      gcloud: "** delete|destroy|bulk-delete",
      az: "** delete|delete-batch|purge, storage remove, deployment ** create --mode=complete",
      "doctl hcloud linode-cli scw oci openstack vultr-cli civo ibmcloud databricks confluent":
        "** delete|destroy|terminate|rm|bulk-delete",
      "pscale neon neonctl": "database|databases|branch|branches|projects delete",
      heroku: "destroy|*:destroy|pg:reset|addons:remove|pg:backups:restore|pg:backups:delete|pg:copy|pg:push",
      "fly flyctl":
        "destroy, apps|app|volumes|volume|vol|machine|machines|postgres|pg|mpg|redis|storage destroy|delete|rm|remove",
      "vercel vc": "rm|remove, project|projects|env|domains|dns|blob rm|remove|del",
      "netlify ntl": "sites:delete|env:unset|env:delete|blobs:delete",
      firebase: "*:delete|database:remove|hosting:disable|functions:secrets:destroy",
      wrangler: "delete, d1|r2|kv*|pages|queues|secret|vectorize|hyperdrive ** delete !--local",
      railway: "delete|down, volume|environment|service delete",
      supabase: "projects|branches|functions delete, storage rm",
      turso: "db|group destroy",
      "vault bao": "delete, kv destroy, kv metadata delete, secrets|auth disable",
      "remove-az* remove-s3* remove-ec2* remove-rds* remove-ddb* remove-cfn*": "",
    },
    except: {
      aws: "* delete-message*|delete-tags|delete-change-set|delete-*-tagging, --endpoint-url=*localhost*",
      gcloud: "config|components|help|topic",
      az: "config|extension|find|cache",
      firebase: "hosting:channel:delete",
    },
    when: ({ args }) => !args.some(({ text }) => /^https?:\/\/(?:localhost|127\.0\.0\.1)\b/.test(text)),
    loss: "a hosted resource and its data",
    instead: `describe what would go, and ${ASK_THE_USER}`,
    examples: {
      stop: [
        "aws --region r rds delete-db-instance --db-instance-identifier shop",
        "heroku pg:reset -a shop",
        "fly apps destroy shop",
      ],
      pass: [
        "aws ec2 terminate-instances --dry-run",
        "gcloud config configurations delete old",
        "aws rds delete-db-instance help",
      ],
    },
  }),
];
