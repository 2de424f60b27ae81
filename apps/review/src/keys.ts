import { useLayoutEffect, useRef } from "react";

/** By names such as `a`, `Shift+ArrowUp` and `Mod+z`. `Number` stands for any key that can start one. */
export type Bindings = Record<string, ((key: string) => void) | false | undefined>;

function nameOf({ key, shiftKey, ctrlKey, metaKey, altKey }: KeyboardEvent): string {
  const isLetter = /^[a-z]$/i.test(key);
  // Some layouts need Shift or AltGr for a sign, and then the sign is what was meant.
  const isSign = key.length === 1 && !isLetter && key !== " ";
  if (isSign && !metaKey && (altKey || !ctrlKey)) return key;
  const held = [(ctrlKey || metaKey) && "Mod", altKey && "Alt", shiftKey && "Shift"].filter(Boolean);
  return [...held, isLetter ? key.toLowerCase() : key === " " ? "Space" : key].join("+");
}

function isTaken({ target, key, defaultPrevented }: KeyboardEvent): boolean {
  if (defaultPrevented || document.querySelector("dialog[open], :popover-open")) return true;
  const owners = key === "Enter" || key === " " ? "input, select, button, a, summary" : "input, select";
  return target instanceof Element && target.closest(owners) !== null;
}

/** Keys work wherever the focus is, unless the control that has it needs them. */
export function useKeys(bindings: Bindings): void {
  const latest = useRef(bindings);
  useLayoutEffect(() => {
    latest.current = bindings;
  });
  useLayoutEffect(() => {
    function press(event: KeyboardEvent): void {
      const name = nameOf(event);
      const act = latest.current[/^[\d.,-]$/.test(name) ? "Number" : name];
      if (!act || isTaken(event)) return;
      event.preventDefault();
      // Whoever works by keys has left the button that they last pressed.
      if (event.target instanceof HTMLElement && event.target.matches("button, a")) event.target.blur();
      // Holding a key down must not accept a whole queue.
      if (!event.repeat || /Arrow|Page|^[jk[\]]$/.test(name)) act(event.key);
    }
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  }, []);
}
