export function writeDemoHome(_home: string, _now: number): void {}
