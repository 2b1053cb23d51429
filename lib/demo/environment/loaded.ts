export function writeDemoLoaded(_home: string, _now: number): void {}
