/** How the tokens of well-known services start, as the source of a pattern. It is the cheap look before a close one. */
export const TOKEN_START: string = String
  .raw`gh[pousr]_|github_pat_|glpat-|gl(?:c|sa)_|sk-|[sr]k_(?:live|test)_|whsec_|xox[a-z]-|xapp-|A[KS]IA|AIza|ya29\.|npm_|pypi-|hf_|gsk_|xai-|lin_api_|ntn_|do[opr]_v1_|dckr_pat_|shp(?:at|ca|pa|ss)_|hv[sbr]\.|SG\.|ops_ey|vc[piark]_|dapi|figd_|cf(?:k|ut|at)_|tskey-|AGE-SECRET-KEY-`;

const MAY_HOLD_TOKEN = new RegExp(`(?<![A-Za-z])(?:${TOKEN_START})[\\w.+/-]{16}|PRIVATE KEY|hooks\\.slack\\.com`);

export function mayHoldToken(text: string): boolean {
  return MAY_HOLD_TOKEN.test(text);
}
