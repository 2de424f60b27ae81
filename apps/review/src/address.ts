// The view is named after the #, as in #/BATCH/charts/KEY, so that every view can be linked to.
import { Store } from "./store.ts";

type Parts = (string | number)[];

function partsNow(): string[] {
  return location.hash.split("/").slice(1).filter(Boolean);
}

export const address = new Store(partsNow());
addEventListener("hashchange", () => address.set(partsNow()));

export function linkTo(...parts: Parts): string {
  return `#/${parts.join("/")}`;
}

// Both tell the store at once, so that the next key press already reaches the new view.

export function go(...parts: Parts): void {
  history.pushState(null, "", linkTo(...parts));
  address.set(partsNow());
}

export function redirect(...parts: Parts): void {
  history.replaceState(null, "", linkTo(...parts));
  address.set(partsNow());
}
