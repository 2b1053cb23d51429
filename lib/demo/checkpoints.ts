export function writeDemoCheckpoints(_home: string, _now: number): void {}
