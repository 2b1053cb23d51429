export function writeDemoInstructions(_home: string, _now: number): void {}
