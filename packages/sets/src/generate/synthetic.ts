import type { Random } from "../random.ts";
import type { Indicator } from "./chart.ts";

const REGIONS =
  "AR AT AU BA BD BE BF BG BO BR BW CA CF CH CI CL CM CN CO CR CZ DE DK DO DZ EC EE EG ES ET FI FJ FR GB GH GQ GR GT GW HN HU ID IE IL IN IQ IS IT JM JO JP KE KH KR KZ LC LK LT LU MA MG ML MN MX MY MZ NA NG NL NO NP NZ OM PE PG PH PK PL PT PY QA RO RW SA SB SE SG SL SN ST SV TD TG TH TL TN TT TZ UA UG US UY UZ VN ZA ZM";

/** A name, a usual value, and whether it swings about zero. */
const QUANTITIES: readonly (readonly [string, number, boolean?])[] = [
  ["Population, total", 2e7],
  ["GDP (current US$)", 9e10],
  ["GDP per capita (current US$)", 6000],
  ["GDP growth (annual %)", 3, true],
  ["Current account balance (% of GDP)", 4, true],
  ["Net migration", 40_000, true],
  ["Cereal yield (kg per hectare)", 2500],
  ["Forest area (sq. km)", 150_000],
  ["Exports of goods and services (% of GDP)", 28],
  ["Birth rate, crude (per 1,000 people)", 22],
  ["Physicians (per 1,000 people)", 1.2],
  ["Research spending (% of GDP)", 0.5],
  ["Air transport, passengers carried", 3e6],
  ["Electric power use (kWh per capita)", 1800],
  ["Arable land (hectares per person)", 0.2],
  ["Methane emissions (kt of CO2 equivalent)", 30_000],
  ["Patent applications, residents", 700],
  ["Consumer price index", 70],
];

/** A walk with a trend that drifts, noise that fades, and now and then a shock. */
function wander(length: number, roughness: number, random: Random): number[] {
  let [level, trend, noise] = [0, random.normal() * 0.015, 0];
  return Array.from({ length }, () => {
    trend = trend * 0.95 + random.normal() * 0.005;
    level += trend + (random.chance(0.03) ? random.normal() * 0.2 : 0);
    noise = noise * 0.6 + random.normal() * roughness;
    return level + noise;
  });
}

/** Made-up figures that move as development indicators do, some starting late or ending early. */
export function syntheticIndicator(random: Random): Indicator {
  const [name, usual, isSigned] = random.pick(QUANTITIES);
  const names = new Intl.DisplayNames("en", { type: "region" });
  const [first, last] = [random.pick([1960, 1960, 1970, 1980, 1990, 1995]), random.integer(2014, 2024)];
  const roughness = isSigned ? 0.2 : random.pick([0, 0.01, 0.04, 0.1]);
  const countries = random.some(REGIONS.split(" "), 6).map((code) => {
    const from = first + (random.chance(0.2) ? random.integer(1, (last - first) >> 1) : 0);
    const to = last - (random.chance(0.1) ? random.integer(1, 4) : 0);
    const size = random.normal() * 0.6;
    const values = wander(to - from + 1, roughness, random).map((level) =>
      Number((usual * (isSigned ? size + level * 3 : Math.exp(size + level))).toPrecision(6)),
    );
    return { name: names.of(code)!, values: new Map(values.map((value, step) => [from + step, value])) };
  });
  return { name, countries };
}
