export function report(what: string, figure: string, target: string, isMet: boolean): void {
  console.log(`${isMet ? "met   " : "MISSED"}  ${what}: ${figure} (target: ${target})`);
}
