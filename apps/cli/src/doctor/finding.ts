export interface Finding {
  subject: string;
  text: string;
  /** Present when something is wrong. */
  remedy?: string | undefined;
}
