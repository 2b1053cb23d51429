import type { Range } from '../text/lines.js';
import { spliceText } from '../text/splice.js';

export interface Secret extends Range {
  /** What it looks like, such as "a GitHub token". */
  readonly kind: string;
}

export const REDACTED = '<redacted>';

const VENDOR_SHAPES: readonly (readonly [kind: string, shape: string])[] = [
  ['an Anthropic API key', String.raw`sk-ant-[\w-]{20,}`],
  ['an API key', String.raw`sk-(?:proj-|svcacct-|or-v1-)[\w-]{20,}|sk-[A-Za-z\d]{20,}`],
  ['a GitHub token', String.raw`gh[pousr]_[A-Za-z\d]{30,}|github_pat_\w{30,}`],
  ['a GitLab token', String.raw`glpat-[\w-]{20,}`],
  ['an AWS access key', String.raw`(?:AKIA|ASIA)[A-Z\d]{16}\b`],
  ['a Google API key', String.raw`AIza[\w-]{35}|GOCSPX-[\w-]{24,}`],
  ['a Slack token', String.raw`xox[abeprs]-[A-Za-z\d-]{12,}|hooks\.slack\.com/services/T[A-Za-z\d/]{24,}`],
  ['a Stripe key', String.raw`[sr]k_(?:live|test)_[A-Za-z\d]{16,}|whsec_[A-Za-z\d]{24,}`],
  ['a package registry token', String.raw`npm_[A-Za-z\d]{36}|pypi-AgE[\w-]{40,}|hf_[A-Za-z\d]{30,}`],
  ['a SendGrid key', String.raw`SG\.[\w-]{20,40}\.[\w-]{30,}`],
  ['a Telegram bot token', String.raw`\d{8,10}:AA[\w-]{33}`],
  ['a JSON Web Token', String.raw`eyJ[\w-]{8,2000}\.eyJ[\w-]{8,8000}\.[\w-]{8,}`],
];
const VENDOR = new RegExp(String.raw`(?<![\w-])(?:${VENDOR_SHAPES.map(([, shape]) => `(${shape})`).join('|')})`, 'g');
const PRIVATE_KEY =
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----\s{0,20}([A-Za-z\d+/=][A-Za-z\d+/=\s]{38,20000}[A-Za-z\d+/=])(?=\s{0,20}-----END)/dg;
const URL_PASSWORD = /:\/\/[^\s:/@]{0,100}:([^\s/@]{4,200})@/dg;
const LABELLED =
  /(?:(pass(?:word|wd|phrase)|pwd|пароль|パスワード|密码)|secret|token|(?:api|access|secret|private|auth)[-_ ]?key|bearer(?= ))["'`*]{0,3}(?: ?[:=：]| is |(?<=bearer) )[ \t*]{0,4}["'`]?([^\s"'`,;<>()[\]{}\u0080-\uffff]{8,500})/dgi;
const PLACEHOLDER =
  /example|x{5}|\*{3}|\.{3}|your[-_]|redacted|placeholder|change[-_]?me|dummy|^[$%<{]|^(?:pass(?:word)?|secret|pwd)$/i;

/** Values shaped like credentials, in order and never overlapping. */
export function findSecrets(text: string): Secret[] {
  const found: Secret[] = [];
  for (const match of text.matchAll(VENDOR)) {
    const kind = VENDOR_SHAPES[match.findIndex((group, i) => i > 0 && group !== undefined) - 1]?.[0] ?? 'a token';
    if (!/x{8}|X{8}|\.{3}/.test(match[0])) found.push({ kind, start: match.index, end: match.index + match[0].length });
  }
  const collect = (pattern: RegExp, kindOf: (match: RegExpExecArray) => string | null): void => {
    for (const match of text.matchAll(pattern)) {
      const [start = 0] = match.indices?.at(-1) ?? [];
      const kind = kindOf(match);
      if (kind) found.push({ kind, start, end: start + lastGroup(match).length });
    }
  };
  collect(PRIVATE_KEY, () => 'a private key');
  collect(URL_PASSWORD, (match) =>
    PLACEHOLDER.test(lastGroup(match)) || isUserName(match) ? null : 'a password in a URL',
  );
  collect(LABELLED, (match) => {
    const isPassword = match[1] !== undefined;
    if (!looksRandom(lastGroup(match), isPassword)) return null;
    return isPassword ? 'a password' : 'a key or token';
  });
  let end = 0;
  return found
    .sort((a, b) => a.start - b.start || b.end - a.end)
    .filter((secret) => {
      if (secret.start < end) return false;
      end = secret.end;
      return true;
    });
}

/** Keeps enough of a long value to tell which one it is. */
export function maskValue(value: string): string {
  return `${value.length >= 20 ? value.slice(0, 4) : ''}••••••••`;
}

/** Line breaks stay, so that line numbers hold. */
export function maskSecrets(text: string): string {
  const splices = findSecrets(text).map((secret) => ({
    ...secret,
    insert: text.slice(secret.start, secret.end).replace(/[^\r\n]+/g, maskValue),
  }));
  return spliceText(text, splices);
}

/** Without the full stop that ends a sentence. */
function lastGroup(match: RegExpExecArray): string {
  return (match.at(-1) ?? '').replace(/(?<!\.)\.$/, '');
}

/** `postgres://postgres:postgres@localhost` is a default, not a secret. */
function isUserName(match: RegExpExecArray): boolean {
  return match[0] === `://${match[1]}:${match[1]}@`;
}

/** After a label, most text is prose, a path or the name of a variable; a secret mixes letters and digits. */
function looksRandom(value: string, isPassword: boolean): boolean {
  if (PLACEHOLDER.test(value) || /^[~./]|:\/\/|^[A-Z][A-Z\d]*(?:_[A-Z\d]+)+$|^(?:process|os|env|secrets)\./.test(value))
    return false;
  if (!/\d/.test(value) || !/[A-Za-z]/.test(value)) return false;
  if (isPassword) return true;
  return (
    value.length >= 16 &&
    value.split(/[-_./]/).some((part) => part.length >= 8 && /\d/.test(part) && /[A-Za-z]/.test(part))
  );
}
