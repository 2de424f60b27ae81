"""Makes up the lines of text that a chart may hold. `^{…}` is raised and `_{…}` lowered."""

from random import choice, choices, randint, random
from string import ascii_letters, ascii_lowercase, ascii_uppercase, digits

from common.alphabet import CHARACTERS
from common.numerals import amount, date, numeral, one_of, pick, signed, small, span

UNITS = (
    "%|%|%|%|mg|g|kg|µg|ng|pg|ml|mL|L|µl|μL|mM|µM|μM|uM|nM|pM|M|mmol|µmol|nmol|mol|mm|cm|m|km|µm|nm|h|h|hr|hrs|min|s|sec|"
    "ms|d|days|weeks|wk|months|mo|years|yr|y|°C|°|K|Hz|kHz|mV|V|mA|pA|W|kW|kWh|MJ|kJ|kcal|Pa|kPa|MPa|mmHg|N|U|IU|Gy|dB|"
    "ppm|bp|kb|Mb|kDa|rpm|cells|CFU|cfu|a.u.|AU|ha|t|USD|US$|$|€|fold|cm^{2}|m^{2}|mm^{3}|m^{3}|10^{6} cells|log_{10}"
)
TERMS = (
    "Control|control|Ctrl|CTL|Con|Sham|Vehicle|Placebo|Saline|Untreated|Treated|Baseline|Normal|Mock|Blank|Wild type|"
    "WT|wt|KO|Mutant|Male|Female|Men|Women|Boys|Girls|Total|All|Other|Others|None|Yes|No|Low|Medium|High|Mild|Moderate|"
    "Severe|Pre|Post|Before|After|Day|Day|Week|Month|Year|Time|Age|Group|Stage|Grade|Type|Level|Phase|Model|Sample|"
    "Trial|Case|Site|Series|Mean|Median|Observed|Expected|Predicted|Positive|Negative|Relative|Number of|Percentage|"
    "Proportion|Frequency|Concentration|Expression|Activity|Ratio|Rate|Score|Index|Dose|Survival|Viability|Intensity|"
    "Absorbance|Fold change|Temperature|Weight|Length|Distance|Cells|Patients|Protein|Share|Population|Growth|Income|"
    "GDP|per capita|Source:|DMSO|PBS|DNA|RNA|mRNA|siRNA|shRNA|miR|GFP|LPS|ATP|BMI|HIV|IgG|IgM|pH|OD|SD|CI|NaCl|"
    "CO_{2}|CO2|O_{2}|H_{2}O|H_{2}O_{2}|Ca^{2+}|Na^{+}|NO_{3}|IC_{50}|et al.|vs.|Rep.|Dem.|St.|U.S.|UK|USA|EU|N/A|n.s."
)
GREEK = "αααααβββββγγγδδεκκλμσθφωτπρηχψζνξΔΔΔΔΔΩΣΦ"
ROMAN = "I|II|III|IV|V|VI|VII|VIII|IX|X|XI|XII|IIa|IIb|IIIA|i|ii|iii|iv"


def letters(pool, least, most):
    return "".join(choices(pool, k=randint(least, most)))


def by_rank(words):
    """Commoner words come oftener, though less so than in prose."""
    return words[int(len(words) * random() ** 4.5)]


def unit():
    per = pick(
        f"/{pick(UNITS)}|/{pick('ml|mL|l|L|kg|g|mg|min|h|day|dl')}| {pick('g|L|m|s|h|kg|ml')}^{{-{choice('112')}}}"
    )
    return pick(UNITS) + (per if random() < 0.3 else "")


def quantity():
    return choice((small, small, amount, span))() + pick(" | |") + unit()


def code():
    """The name of a gene, a strain, a sample or the like."""
    stem = one_of(
        10, lambda: letters(ascii_uppercase, 1, 4),
        2, lambda: letters(ascii_uppercase, 1, 1) + letters(ascii_lowercase, 1, 3),
        2, lambda: letters(ascii_lowercase, 1, 3) + letters(ascii_uppercase, 1, 3),
        2, lambda: letters(ascii_lowercase, 2, 4),
        1, lambda: letters(ascii_letters, 2, 5),
        2, lambda: pick("IL|CD|TNF|IFN|TGF|p|T|D|S|C|G|H|P|IL"),
    )  # fmt: skip
    number = pick("|||-|-| |_") + choice((small(), small(), letters(digits, 1, 4))) if random() < 0.55 else ""
    end = one_of(
        68, str,
        7, lambda: pick("|-") + choice(GREEK),
        9, lambda: choice(ascii_letters),
        4, lambda: pick("+|-|+/+|-/-|+/-|(+)|(-)|*|'"),
        5, lambda: "^{" + pick(f"+|-|+/+|-/-|−/−|+/-|*|{small()}|{letters(ascii_letters, 1, 4)}") + "}",
        5, lambda: "_{" + choice((small(), letters(ascii_letters, 1, 3))) + "}",
        2, lambda: " " + pick(ROMAN),
    )  # fmt: skip
    return (choice(GREEK) + pick("||-") if random() < 0.07 else "") + stem + number + end


def statistic():
    name = pick("n|n|n|N|N|p|P|r|R^{2}|r^{2}|t|k|T|x|y|" + choice(GREEK) + "|" + choice(ascii_letters))
    return name + pick("=|=| = | = | = |<| < | >|≤") + choice((small, signed))()


def cased(text):
    return choices((text[:1].upper() + text[1:], text, text.title(), text.upper()), (52, 26, 16, 6))[0]


class Wording:
    def __init__(self, materials):
        self.materials = materials

    def word(self):
        return one_of(
            76, lambda: by_rank(self.materials["english"]),
            12, lambda: choice(self.materials["medical"]),
            12, lambda: pick(TERMS).lower() if random() < 0.5 else pick(TERMS),
        )  # fmt: skip

    def words(self, next_word, most):
        parts = [next_word() for _ in range(1 + int(most * random() ** 2.2))]
        text = "".join(
            part + choices((" ", "-", ", ", "/", " & ", ". ", "_", "'s "), (87, 4, 3, 2, 1, 1, 1, 1))[0]
            for part in parts[:-1]
        )
        return cased(text + parts[-1])

    def part(self):
        return one_of(
            30, lambda: self.words(self.word, 3),
            17, lambda: pick(TERMS),
            26, code,
            9, quantity,
            6, small,
            2, lambda: pick(ROMAN),
            2, date,
            2, statistic,
            2, lambda: f"{choice(ascii_uppercase)}. {self.word()}",
        )  # fmt: skip

    def label(self):
        text = self.part()
        for _ in range(choices((0, 1, 2), (55, 36, 9))[0]):
            text += pick(" | | | | | | | | | |-|-|+| + | + |/| - |, |: |_| vs | & | × |::") + self.part()
        return text

    def aside(self):
        inside = choice((unit, unit, unit, statistic, code, self.word, numeral, lambda: f"% of {self.word()}"))()
        return choices((f" ({inside})", f"({inside})", f" [{inside}]", f", {inside}"), (80, 8, 8, 4))[0]

    def foreign(self):
        words = choice(self.materials["foreign"])
        return self.words(lambda: by_rank(words), 4)

    def chinese(self):
        words = choices(self.materials["chinese"], k=randint(1, 4))
        return pick(f"||||{small()}|{date()}") + "".join(words) + pick(f"||||{small()}|({unit()})")

    def line(self):
        text = one_of(
            30, numeral,
            27, lambda: self.label() + (self.aside() if random() < 0.17 else ""),
            17, lambda: self.words(self.word, 7) + (self.aside() if random() < 0.2 else ""),
            6, lambda: choice(self.materials["places"]),
            5, code,
            5, self.foreign,
            2, lambda: self.aside().strip(" ,"),
            1.5, lambda: pick(f"{choice(ascii_letters)}|({choice('abcdefABCD')})|{pick(ROMAN)}|*|**|***|+|++|#|ns"),
            # Strings with no pattern keep the reader from guessing where the print is plain.
            3, lambda: letters(ascii_letters * 2 + digits * 3 + " " * 12 + CHARACTERS[:94], 1, 12).replace("^", ""),
            1, lambda: letters(CHARACTERS, 1, 6).replace("^", ""),
            1, lambda: cased(letters(ascii_lowercase + "aeiouil", 3, 10)),
        )  # fmt: skip
        # Where a line wraps, or a sentence ends.
        end = choice(",,.:-)?;") if random() < 0.03 and text[-1:].isalpha() else ""
        opening, closing = (
            choice(('""', "“”", ('"', ""), ("", '"'), ("* ", ""), ("", "**"))) if random() < 0.012 else ("", "")
        )
        return opening + " ".join(text.split()) + closing + end
