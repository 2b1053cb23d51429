export function writeDemoSessions(_home: string, _now: number): void {}
