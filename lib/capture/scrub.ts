import { findSecrets, REDACTED } from '../core/memory/secrets.js';
import { spliceText } from '../core/text/splice.js';

const PRIVATE_TAG = /<(\/?)private(?:\s[^<>]{0,200})?>/gi;
const WITHHELD = '[private]';

const VALUE = String.raw`(?:"[^"\r\n]{1,500}"|'[^'\r\n]{1,500}'|[^\s"'$<{(=][^\s"']{0,4000})`;
/**
 * The check for secrets lets doubtful values pass, so as not to cry wolf. Here a false alarm costs only a word.
 * Each pattern's group is the part that stays.
 */
const DOUBTFUL: readonly RegExp[] = [
  /(?<![\w-])()(?:sk-ant-[\w-]{4,2000}|(?:AKIA|ASIA)[A-Z\d]{16}\b|(?:gh[pousr]|[sr]k_live|github_pat)_\w{12,2000})/g,
  new RegExp(
    `((?:PASSWORD|PASSWD|PASSPHRASE|_PASS|_PWD|SECRET|TOKEN|_KEY|APIKEY|CREDENTIALS?)["']?(?:=|: | = ))${VALUE}`,
    'g',
  ),
  new RegExp(String.raw`((?:password|passwd|passphrase|secret|api_?key)(?:["']: ?|=|: (?=\S{1,200}$)))${VALUE}`, 'gim'),
  new RegExp(String.raw`(--(?:password|passphrase|secret|token|api-key)[= ]|\bsshpass -p ?)${VALUE}`, 'g'),
  new RegExp(String.raw`(\b(?:mysql|mariadb)\w{0,10} [^\r\n]{0,200}?(?<= )-p)${VALUE}`, 'g'),
  /(\bcurl [^\r\n]{0,300}?(?<= )(?:-u ?|--user[= ])["']?[^\s:]{0,100}:)[^\s"'$<][^\s"']{0,500}/g,
  /(\b(?:authorization: (?:bearer|basic|token) |x-api-key: ))[^\s"'$<][^\s"']{0,4000}/gi,
  /(\bcookie: )[\w.-]{1,100}=[^\r\n"']{1,4000}/gi,
];

/** A text without its secrets and `<private>` spans. Scrub a text whole, before cutting it: half a secret has no shape. */
export function scrub(text: string): string {
  const open = withoutPrivateSpans(text);
  const splices = findSecrets(open).map((secret) => ({ ...secret, insert: REDACTED }));
  return DOUBTFUL.reduce((rest, pattern) => rest.replace(pattern, `$1${REDACTED}`), spliceText(open, splices));
}

/** Spans can be nested, and one that is never closed runs to the end. */
function withoutPrivateSpans(text: string): string {
  let kept = '';
  let from = 0;
  let depth = 0;
  for (const { 0: tag, 1: closes, index } of text.matchAll(PRIVATE_TAG)) {
    if (!closes && depth++ === 0) kept += text.slice(from, index) + WITHHELD;
    if (closes && depth > 0 && --depth === 0) from = index + tag.length;
  }
  return depth > 0 ? kept : kept + text.slice(from);
}
