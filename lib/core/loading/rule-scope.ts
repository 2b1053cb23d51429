import { readValue } from '../memory/header-value.js';

/** Claude Code expands braces into at most this many patterns, and leaves a larger one as it is. */
export const MAX_EXPANSIONS = 1000;
export const UNCLOSED_BRACKET = /(?<!\\)\[[^\]]*$/;

export interface PathsField {
  readonly line: number;
  /** As written, before braces are expanded. */
  readonly globs: readonly string[];
  /** Why the client takes no globs from it. */
  readonly refusal: 'not-yaml' | 'not-text' | null;
}

/**
 * The patterns that a rule's `paths:` confines it to, or null if it loads in every session.
 * `frontmatter` is what the client takes for it, which ends at the first `---` anywhere.
 */
export function ruleScope(frontmatter: string): string[] | null {
  const patterns = globsOf(frontmatter).flatMap(patternsOf);
  return patterns.every((pattern) => pattern === '**') ? null : patterns;
}

export function globsOf(frontmatter: string): readonly string[] {
  return pathsField(frontmatter)?.globs ?? [];
}

export function pathsField(frontmatter: string): PathsField | null {
  const lines = frontmatter.split(/\r?\n/);
  const at = lines.findIndex((line) => /^paths\s*:(?:\s|$)/.test(line));
  if (at < 0) return null;
  const first = (lines[at] ?? '').replace(/^paths\s*:/, '').trim();
  const end = lines.findIndex((line, i) => i > at && /^[^\s#\]-]|^---/.test(line));
  const rest = lines.slice(at + 1, end < 0 ? undefined : end).map((line) => line.trim());
  // YAML refuses a list item that opens like an alias or a map. The client repairs such values only after a key.
  const isRefused = lines.some((line) => /^\s*- +(?:\*|\{.*\}\s*[^\s#])/.test(line));
  if (isRefused || /^-?\d+(?:\.\d+)?$|^(?:true|false)$/.test(first))
    return { line: at + 1, globs: [], refusal: isRefused ? 'not-yaml' : 'not-text' };

  // An unquoted `!pattern` is a YAML tag on an empty item.
  const items = rest.filter((line) => /^-\s+[^\s!]/.test(line)).map((line) => line.slice(1).trim());
  const scalar = [/^[|>][-+]?$/.test(first) ? '' : first, ...rest.filter((line) => !line.startsWith('#'))]
    .join(' ')
    .trim();
  const flow = /^\[(.*)\]$/.exec(scalar)?.[1];
  const flowItems = flow === undefined ? null : splitOnCommas(flow);
  const isList = first === '' && scalar.startsWith('- ');
  const values = isList ? items : flowItems && !flowItems.some((item) => item.startsWith('*')) ? flowItems : [scalar];
  const globs = values.flatMap((value) =>
    splitOnCommas(/^["']/.test(value) ? readValue([value], false).value : value.replace(/\s+#.*/, '')),
  );
  return { line: at + 1, globs, refusal: null };
}

/** What the client makes of one glob. */
export function patternsOf(glob: string): string[] {
  return (expandBraces(glob) ?? [glob]).map((pattern) => pattern.replace(/\/\*\*$/, '')).filter(Boolean);
}

export function globFault(glob: string): 'unclosed-bracket' | 'over-budget' | null {
  const expanded = expandBraces(glob);
  if (!expanded) return 'over-budget';
  return expanded.some((pattern) => UNCLOSED_BRACKET.test(pattern)) ? 'unclosed-bracket' : null;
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

/** Null when there would be too many. */
function expandBraces(pattern: string): string[] | null {
  let expanded = [''];
  for (const [i, part] of pattern.split(/\{([^{}]+)\}/).entries()) {
    const choices = i % 2 === 1 ? part.split(',').map((choice) => choice.trim()) : [part];
    if (expanded.length * choices.length > MAX_EXPANSIONS) return null;
    expanded = expanded.flatMap((start) => choices.map((choice) => start + choice));
  }
  return expanded;
}
