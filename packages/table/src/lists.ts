/** What `make` gives for 0, 1, 2 and so on. `Array.from` takes several times as long, which shows in loops over pixels. */
export function listOf<T>(length: number, make: (index: number) => T): T[] {
  const list: T[] = [];
  for (let index = 0; index + 1 <= length; index++) list.push(make(index));
  return list;
}
