"""Numbers and dates as charts print them. `^{…}` is raised and `_{…}` lowered."""

from calendar import day_abbr, day_name, month_abbr, month_name
from random import choice, choices, randint, random, uniform


def one_of(*weighted):
    """Calls one of these makers, each given after its weight."""
    return choices(weighted[1::2], weighted[::2])[0]()


def pick(options):
    return choice(options.split("|"))


def minus():
    return choice("--−−–")


def small():
    return str(int(10 ** uniform(0, 2.1)) - 1 if random() < 0.6 else 5 * randint(0, 20))


def amount():
    """A tick's round value, or a measured one."""
    is_round = random() < 0.55
    value = choice((1, 1, 2, 2.5, 5)) * randint(0, 12) if is_round else 10 ** uniform(0, 2)
    value *= 10 ** choices(range(-4, 8), (1, 3, 10, 22, 34, 14, 7, 4, 2, 1, 1, 0.5))[0]
    if is_round and random() < 0.7:
        text = f"{value:,.6f}".rstrip("0").rstrip(".")
    else:
        places = choice((0, 0, 0, 1, 2) if value > 500 else (0, 1, 1, 1, 2, 2, 3) if value > 1 else (1, 2, 2, 3, 4))
        text = f"{value:,.{places}f}"
    groups, mark = choices(
        (("", "."), (",", "."), (" ", "."), ("", ","), (".", ","), (" ", ",")), (50, 26, 7, 10, 4, 3)
    )[0]
    text = text.translate({ord(","): groups, ord("."): mark})
    return text[1:] if text.startswith("0.") and random() < 0.06 else text


def signed():
    return (minus() if random() < 0.17 else "+" if random() < 0.01 else "") + amount()


def power():
    exponent = (minus() if random() < 0.4 else "") + str(randint(0, 9) if random() < 0.85 else randint(10, 25))
    factor = pick(f"1|{randint(1, 9)}|{uniform(1, 9.9):.1f}|{randint(1, 9)}.0|1.00|{uniform(1, 9.9):.2f}")
    return one_of(
        5, lambda: f"10^{{{exponent}}}",
        2, lambda: f"{choice((factor, factor, ''))}{pick('×|x| × | x |·|*')}10^{{{exponent}}}".strip(),
        2, lambda: f"{factor}{choice('eE')}{choice('+-')}{randint(0, 12):0{choice('1223')}}",
        1, lambda: f"1e{pick('|||−')}{randint(3, 15)}",
        0.2, lambda: f"{choice('2e')}^{{{exponent}}}",
    )  # fmt: skip


def year():
    return randint(1950, 2035) if random() < 0.9 else randint(1700, 2100)


def date():
    when, month, day = year(), randint(1, 12), randint(1, 31)
    name, short, sign = choice((month_abbr, month_abbr, month_name))[month], f"{when % 100:02}", choice("//-.")
    return pick(
        f"{when}|{when}|{when}|{when}|{when}|{when}|{when}|{when}|{when}*|{when}{choice('/-–')}{(when + 1) % 100:02}|"
        f"{when}{pick('/|-|–| - ')}{when + randint(1, 9)}|{name}|{name}|{name.upper()}|{name} {when}|{name} '{short}|"
        f"{name}-{short}|{day}-{name}|{name} {day}|{name} {day}, {when}|{day} {name} {when}|'{short}|"
        f"{when}-{month:02}|{when}-{month:02}-{day:02}|{day}{sign}{month}{sign}{choice((when, short))}|"
        f"Q{month % 4 + 1} {choice((when, chr(39) + short))}|"
        f"{when}{pick('| |-')}Q{month % 4 + 1}|FY{pick('| ')}{short}|"
        f"{day % 24:0{choice('12')}}:{5 * (month - 1):02}|{choice((day_abbr, day_name))[day % 7]}"
    )


def span():
    low = choice((small, small, amount))()
    high = str(int(low) + choice((1, 4, 4, 5, 9, 9, 10, 19))) if low.isdigit() else amount()
    return one_of(
        6, lambda: low + pick("-|-|-|–|–| - | – | to |~|~") + high,
        3, lambda: pick("<|>|≤|≥|<|>|≥|<=|>=") + pick("|| ") + low,
        1, lambda: low + "+",
        1, lambda: pick("1|1|" + small()) + choice("::/") + high,
        0.4, lambda: f"{choice('[(')}{low}{pick(',|, |-')}{high}{choice('])')}",
        0.4, lambda: f"{amount()}{pick('±| ± ')}{amount()}",
    )  # fmt: skip


def numeral():
    return one_of(
        46, signed,
        8, lambda: signed() + pick("%|%|%|%| %"),
        3, lambda: pick("|||-") + choice("$$$$$€£¥₹") + amount() + pick("|||k|M|B| billion| million|bn"),
        3, lambda: signed() + pick("k|K|M|B|T|G|m|bn| million| billion| t|°|‰|x|×|*|€| €|$| m^{3}| km^{2}"),
        9, power,
        15, date,
        9, span,
        4, lambda: " ".join(choice((small, amount))() for _ in range(randint(2, 5))),
        3, lambda: str(randint(0, 10 ** randint(1, 7))),
    )  # fmt: skip
