export function writeDemoAcross(_home: string, _now: number): void {}
