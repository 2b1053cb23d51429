import ignore from 'ignore';
import { readValue } from '../memory/header-value.js';

/** Claude Code expands braces into at most this many patterns, and leaves a larger one as it is. */
const MAX_EXPANSIONS = 1000;

/**
 * The patterns that a rule's `paths:` confines it to, or null if it loads in every session.
 * `frontmatter` is what the client takes for it, which ends at the first `---` anywhere.
 */
export function ruleScope(frontmatter: string): string[] | null {
  const lines = frontmatter.split(/\r?\n/);
  const at = lines.findIndex((line) => /^paths\s*:(?:\s|$)/.test(line));
  if (at < 0) return null;
  const first = (lines[at] ?? '').replace(/^paths\s*:/, '').trim();
  const end = lines.findIndex((line, i) => i > at && /^[^\s#\]-]|^---/.test(line));
  const rest = lines.slice(at + 1, end < 0 ? undefined : end).map((line) => line.trim());
  // YAML refuses a list item that opens like an alias or a map. The client repairs such values only after a key.
  const isRefused = lines.some((line) => /^\s*- +(?:\*|\{.*\}\s*[^\s#])/.test(line));
  if (isRefused || /^-?\d+(?:\.\d+)?$|^(?:true|false)$/.test(first)) return null;

  // An unquoted `!pattern` is a YAML tag on an empty item.
  const items = rest.filter((line) => /^-\s+[^\s!]/.test(line)).map((line) => line.slice(1).trim());
  const scalar = [/^[|>][-+]?$/.test(first) ? '' : first, ...rest.filter((line) => !line.startsWith('#'))]
    .join(' ')
    .trim();
  const flow = /^\[(.*)\]$/.exec(scalar)?.[1];
  const flowItems = flow === undefined ? null : splitOnCommas(flow);
  const isList = first === '' && scalar.startsWith('- ');
  const values = isList ? items : flowItems && !flowItems.some((item) => item.startsWith('*')) ? flowItems : [scalar];
  const patterns = values
    .flatMap((value) =>
      splitOnCommas(/^["']/.test(value) ? readValue([value], false).value : value.replace(/\s+#.*/, '')),
    )
    .flatMap(expandBraces)
    .map((pattern) => pattern.replace(/\/\*\*$/, ''))
    .filter(Boolean);
  return patterns.every((pattern) => pattern === '**') ? null : patterns;
}

/** Patterns match as the lines of a `.gitignore` do, ignoring case. `path` is relative, with forward slashes. */
export function isInScope(patterns: readonly string[], path: string): boolean {
  const valid = patterns.filter((pattern) => !/(?<!\\)\[[^\]]*$/.test(pattern));
  return ignore.isPathValid(path) && ignore().add(valid).ignores(path);
}

function splitOnCommas(text: string): string[] {
  const parts = [''];
  let depth = 0;
  for (const character of text) {
    depth += Number(character === '{') - Number(character === '}');
    if (character === ',' && depth <= 0) parts.push('');
    else parts[parts.length - 1] += character;
  }
  return parts.map((part) => part.trim()).filter(Boolean);
}

function expandBraces(pattern: string): string[] {
  let expanded = [''];
  for (const [i, part] of pattern.split(/\{([^{}]+)\}/).entries()) {
    const choices = i % 2 === 1 ? part.split(',').map((choice) => choice.trim()) : [part];
    if (expanded.length * choices.length > MAX_EXPANSIONS) return [pattern];
    expanded = expanded.flatMap((start) => choices.map((choice) => start + choice));
  }
  return expanded;
}
