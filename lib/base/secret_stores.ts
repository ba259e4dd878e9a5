const PRINTERS =
  /(?:^|[\s;&|(])(?:vault (?:kv get|read)|op (?:read|item get)|(?:go)?pass show|bw get|gh auth token|security find-\w+-password|secret-tool lookup|aws (?:secretsmanager get-secret-value|ssm get-parameters?|configure (?:get|export-credentials)|sts (?:assume-role|get-session-token))|gcloud (?:secrets versions access|auth print-\w+-token)|az (?:keyvault secret show|account get-access-token)|kubectl get secrets?|doppler secrets|infisical (?:secrets|export)|heroku config|sops (?:-d|--decrypt|decrypt))(?![\w-])/;

/** Whether a command line asks a store of secrets for their values. */
export function printsSecrets(command: string): boolean {
  return PRINTERS.test(command);
}
