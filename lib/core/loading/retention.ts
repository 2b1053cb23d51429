import { DEFAULT_RETENTION_DAYS, layerSetting, type SettingsLayer } from './settings.js';

/** How long a session leaves transcripts on disk, and where that is set. No file means the default. */
export interface Retention {
  readonly days: number;
  readonly file: string | null;
  readonly line: number | null;
}

export function retentionOf(layers: readonly SettingsLayer[]): Retention {
  const layer = layerSetting(layers, 'cleanupPeriodDays');
  return {
    days: layer?.settings.cleanupPeriodDays ?? DEFAULT_RETENTION_DAYS,
    file: layer?.file ?? null,
    line: layer?.lineOf('cleanupPeriodDays') ?? null,
  };
}

/** Those that undercut the `usual` period, one for each file, shortest first. */
export function shortenersOf<T extends Retention>(usual: Retention, periods: readonly T[]): T[] {
  const byFile = new Map(periods.filter(({ days }) => days < usual.days).map((period) => [period.file, period]));
  return [...byFile.values()].sort((a, b) => a.days - b.days);
}
