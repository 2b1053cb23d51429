import { addTo } from '../collections.js';
import { UNSPACED, UNSPACED_SCRIPTS } from '../text/words.js';
import type { Link } from './links.js';
import type { Note } from './note.js';
import {
  INDEX_FILE,
  isMarkdown,
  looseName,
  resolveFrom,
  stemOf,
  withoutExtension,
  withoutTypePrefix,
} from './paths.js';

/** A link that is about this store. */
export interface StoreLink extends Link {
  /** The file that holds it. */
  readonly holder: string;
  /** The note that it reaches, or null when it is dead. */
  readonly file: string | null;
  /** What it asks for: a path from the top of the store, or a wikilink's target as written. */
  readonly wanted: string;
}

/** Gives null for a link that is not about the store: a URL, a repository file, a folder, the index itself. */
export type Resolver = (link: Link, holder: string) => StoreLink | null;

const ELSEWHERE = /^(?:[a-z][a-z\d+.-]*:|[/\\]|~[/\\]|\$)/i;
const AFTER_UNSPACED_TEXT = new RegExp(String.raw`(?<=[${UNSPACED_SCRIPTS}\p{sc=Hangul}])[\w./-]+\.md$`, 'u');

export function createResolver(notes: Iterable<Note>, ignoreCase: boolean): Resolver {
  const pathKey = (path: string): string => (ignoreCase ? path.toLowerCase() : path).normalize('NFC');
  const files = new Set<string>();
  const byPath = new Map<string, string>();
  const byStem = new Map<string, string[]>();
  const byName = new Map<string, string[]>();
  const byLooseStem = new Map<string, string[]>();
  const byLooseName = new Map<string, string[]>();
  const byBareStem = new Map<string, string[]>();
  for (const { file, name } of notes) {
    const stem = stemOf(file).normalize('NFC');
    files.add(file);
    byPath.set(pathKey(file), file);
    addTo(byStem, stem, file);
    addTo(byLooseStem, looseName(stem), file);
    addTo(byBareStem, looseName(withoutTypePrefix(stem)), file);
    if (name) addTo(byName, name.normalize('NFC'), file);
    if (name) addTo(byLooseName, looseName(name), file);
  }

  const atPath = (path: string | null): string | null => {
    if (path === null) return null;
    return files.has(path) ? path : (byPath.get(pathKey(path)) ?? null);
  };

  function resolveWikilink(link: Link, holder: string): StoreLink | null {
    const target = withoutExtension(link.target).normalize('NFC');
    const loose = looseName(target);
    const samePrefixless = byBareStem.get(looseName(withoutTypePrefix(target)));
    const file =
      atPath(resolveFrom(holder, `${target}.md`)) ??
      atPath(resolveFrom('', `${target}.md`)) ??
      (byStem.get(target) ?? byName.get(target) ?? byLooseStem.get(loose) ?? byLooseName.get(loose))?.[0] ??
      (samePrefixless?.length === 1 ? samePrefixless[0] : undefined) ??
      null;
    return !file && `${target}.md` === INDEX_FILE ? null : storeLink(link, holder, file, link.target);
  }

  function resolvePath(link: Link, holder: string): StoreLink | null {
    const written = link.target.replace(/\\([_*()[\]<> -])/g, '$1').replaceAll('\\', '/');
    const target = decodeEscapes(written);
    if (!isMarkdown(target) || ELSEWHERE.test(target)) return null;
    const fromTop = target.startsWith('memory/') ? resolveFrom('', target.slice('memory/'.length)) : null;
    const path = resolveFrom(holder, target);
    const file = atPath(path) ?? atPath(resolveFrom(holder, written)) ?? atPath(fromTop);
    const wanted = link.kind === 'name' ? (fromTop ?? path) : path;
    if (file) return storeLink(link, holder, file, file);
    // Dot-folders, such as a repository's `.claude/`, never hold notes.
    if (wanted === null || wanted === INDEX_FILE || fromTop === INDEX_FILE || /(?:^|\/)\./.test(wanted)) return null;
    if (link.kind !== 'name') return storeLink(link, holder, file, wanted);

    // Where words have no spaces between them, the name is the longest ending that is a note.
    const endings = UNSPACED.test(link.target) ? link.target.split('').map((_, i) => link.target.slice(i + 1)) : [];
    const known = endings.find(
      (ending, i) => UNSPACED.test(link.target.charAt(i)) && atPath(resolveFrom(holder, ending)),
    );
    const tail = known ?? AFTER_UNSPACED_TEXT.exec(link.target)?.[0];
    if (tail) {
      const range = { start: link.targetRange.end - tail.length, end: link.targetRange.end };
      return resolvePath({ ...link, ...range, targetRange: range, target: tail, leads: false }, holder);
    }
    // Other missing names are taken for files of the repository.
    return /^(?:memory\/|\.\/)?(?:user|feedback|project|reference)_/.test(target)
      ? storeLink(link, holder, file, wanted)
      : null;
  }

  return (link, holder) => (link.kind === 'wiki' ? resolveWikilink(link, holder) : resolvePath(link, holder));
}

function storeLink(link: Link, holder: string, file: string | null, wanted: string): StoreLink {
  const { kind, start, end, target, targetRange, label, line, leads } = link;
  return { kind, start, end, target, targetRange, label, line, leads, holder, file, wanted };
}

function decodeEscapes(target: string): string {
  if (!target.includes('%')) return target;
  try {
    return decodeURIComponent(target);
  } catch {
    return target;
  }
}
