import type { ReactNode } from "react";

const KEY = "unchart.name";

/** The name that goes into the log. Nothing checks it. */
export function personName(): string | undefined {
  return localStorage.getItem(KEY)?.trim() || undefined;
}

export function Person(): ReactNode {
  return (
    <input
      className="person"
      aria-label="Your name, for the log of corrections"
      title="Your name, for the log of corrections"
      placeholder="Your name"
      maxLength={100}
      defaultValue={personName()}
      onChange={({ target }) => localStorage.setItem(KEY, target.value)}
      onKeyDown={({ key, currentTarget }) => (key === "Enter" || key === "Escape") && currentTarget.blur()}
    />
  );
}
