export function writeDemoCost(_home: string, _now: number): void {}
