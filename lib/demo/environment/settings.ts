export function writeDemoSettings(_home: string, _now: number): void {}
