// What a file's name says of its worth. A name is written with `/`.
const SECRET =
  /(?:^|\/)(?:\.env(?:\.(?!example|sample|template)[^/]+)?|[^/]*\.env|\.envrc|\.npmrc|\.netrc|\.pypirc|\.dev\.vars|id_(?:rsa|dsa|ed25519|ecdsa)|[^/]+\.(?:pem|key|p12|pfx|jks|keystore|tfstate|tfvars))$/i;
const SECRET_BY_NAME = /(?:^|\/)(?:secrets?|credentials|service-?account)[^/]*$/i;
const CODE = /\.(?:[cm]?[jt]sx?|py|go|rs|rb|java|kt|cs|php|swift|c|cpp|h|md)$/;
const LOCAL_DATA = /(?:^|\/)(?:[^/]+\.local(?:\.\w+)?|local_settings\.py|[^/]+\.(?:sqlite3?|db|duckdb|rdb|dump))$/i;

const ENV =
  /(?:^|[\\/])(?:\.env(?:\.(?!.*(?:example|sample|template|dist|defaults|schema))[^\\/]+)?|[^\\/]+\.env|\.envrc|\.dev\.vars|\.npmrc)$/i;

/** A file of variables that is no template. */
export function isEnvFile(name: string): boolean {
  return ENV.test(name);
}

/** An env or key file, whose content is never shown. */
export function isSecretFile(name: string): boolean {
  return SECRET.test(name) || (SECRET_BY_NAME.test(name) && !CODE.test(name));
}

/** Secrets, local settings and data, which no build brings back. */
export function isPreciousFile(name: string): boolean {
  return SECRET.test(name) || SECRET_BY_NAME.test(name) || LOCAL_DATA.test(name);
}

export function isCodeFile(name: string): boolean {
  return CODE.test(name);
}
