import { type Loss, publishedF1, strictF1 } from "./rms.ts";
import { type Sheet, transposed } from "./sheet.ts";
import { countTrust, type TrustCounts } from "./trust.ts";

export interface TableScore {
  f1: number;
  strict: number;
  loss: Loss;
  trust: TrustCounts;
  /** Whether the table fits the truth better with its rows as columns. */
  isTurned: boolean;
}

/** Past this, a table is surely the right way round. */
const PLAINLY_UPRIGHT = 90;

function scoreAsItStands(truth: Sheet, read: Sheet, isTurned: boolean): TableScore {
  const strict = strictF1(truth, read);
  return {
    f1: publishedF1(truth, read),
    strict: strict.strict,
    loss: strict.loss,
    trust: countTrust(strict),
    isTurned,
  };
}

/** A chart does not say which of its labels are rows, so the better way round counts. */
export function scoreTable(truth: Sheet, read: Sheet): TableScore {
  const upright = scoreAsItStands(truth, read, false);
  if (upright.f1 > PLAINLY_UPRIGHT) return upright;
  const turned = scoreAsItStands(truth, transposed(read), true);
  return { ...(turned.strict > upright.strict ? turned : upright), f1: Math.max(upright.f1, turned.f1) };
}
