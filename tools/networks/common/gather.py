"""Gathers fonts and words into one folder: common.gather FOLDER. Needs Debian's apt-get and dpkg, but no root."""

import gettext
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import pycountry
from fontTools import subset
from fontTools.ttLib import TTFont
from wordfreq import top_n_list

from common.alphabet import CHARACTERS, WRITTEN_AS, can_write

PACKAGES = """liberation liberation2 urw-base35 texgyre freefont-ttf dejavu-core dejavu-extra crosextra-carlito
crosextra-caladea cmu open-sans lato roboto-unhinted inter noto-core paratype stix wine arkpandora clear-sans comic-neue
adf-gillius adf-universalis adf-switzera cabin cantarell linuxlibertine ebgaramond sil-charis go inconsolata
courier-prime karla manrope roboto-slab oldstandard routed-gothic osifont ipafont-gothic ipafont-mincho nanum
wqy-microhei arphic-uming tuffy tlwg-loma-ttf tlwg-garuda-ttf vollkorn font-awesome"""

# Each group's share of the lines, which follows how common its kind of face is in charts.
GROUPS = {
    "LiberationSans-* NimbusSans-* texgyreheros-* FreeSans* Aerial.ttf AerialBd* AerialIt* Garuda* Loma*": 42,
    "LiberationSansNarrow-* NimbusSansNarrow-* RobotoCondensed-* PTN* OpenSans-CondBold*": 3,
    "LiberationSerif-* NimbusRoman-* FreeSerif* STIX-* Tymes*": 13,
    "Carlito-*": 9,
    "DejaVuSans.ttf DejaVuSans-[BO]* DejaVuSansCondensed* Veranda* tahoma*": 9,
    """OpenSans-[RBSIL]* Lato-[RILM]* Lato-Bold* Roboto-[RBILM]* NotoSans-* PTS* Inter-[RM]* Inter-Bold.*
    ClearSans-[RBI]*""": 9,
    """GilliusADF-* UniversalisADFStd-[RB]* SwitzeraADF-[RM]* Cabin-[RB]* Cantarell-[RB]* Karla-[RB]* Manrope-[RB]*
    URWGothic-* ComicNeue-[RB]* Tuffy.ttf Go-[RB]* LinBiolinum_R* cmunss.ttf cmunsx.ttf routed-gothic.ttf osifont*
    NanumGothic.ttf NanumBarunGothic.ttf ipagp.ttf ipag.ttf wqy-microhei.ttc""": 7,
    """Caladea-* cmunrm.ttf cmunbx.ttf cmunti.ttf P052-* C059-* URWBookman-* DejaVuSerif.ttf DejaVuSerif-* PTF*
    NotoSerif-* LinLibertine_R.otf EBGaramond12-Regular.otf CharisSIL-[RB]* RobotoSlab-[RB]* OldStandard-R*
    Vollkorn-Regular.ttf ipam.ttf uming.ttc""": 5.5,
    """LiberationMono-[RB]* NimbusMonoPS-[RB]* DejaVuSansMono.ttf DejaVuSansMono-Bold.ttf Inconsolata* cmuntt.ttf
    Courier?Prime.otf""": 2.5,
}
CHINESE_FONTS = "wqy-microhei.ttc uming.ttc ipag.ttf ipam.ttf"
ICON_FONTS = "DejaVuSans.ttf fontawesome-webfont.ttf"
ICONS = "".join(map(chr, [*range(0x25A0, 0x2668), *range(0x2701, 0x2756), *range(0xF000, 0xF200)]))
LANGUAGES = "fr de es pt it nl pl cs tr sv da id ru uk bg el"


def unpack(root):
    packages = [f"fonts-{name}" for name in PACKAGES.split()] + ["hunspell-en-med"]
    subprocess.run(["apt-get", "download", *packages], cwd=root, check=True)
    for package in root.glob("*.deb"):
        subprocess.run(["dpkg", "-x", package, root], check=True)


def cut_down(source, target, characters):
    """Saves the font with these characters alone, and says which of them it has."""
    font = TTFont(source, fontNumber=0)
    cutter = subset.Subsetter(subset.Options(layout_features=["kern"], legacy_kern=True))
    cutter.populate(text=characters)
    cutter.subset(font)
    font.save(target)
    return "".join(map(chr, font.getBestCmap() or {}))


def share_by_style(name):
    is_slanted = any(part in name.lower() for part in ("italic", "oblique", "it.", "ita."))
    is_bold = any(part in name.lower() for part in ("bold", "bd"))
    return (0.12 if is_slanted else 1) * (0.55 if is_bold else 1)


def gather_fonts(root, folder, patterns, share, characters):
    found = sorted(path for pattern in patterns.split() for path in root.glob(f"usr/**/{pattern}"))
    paths = [path for path in found if path.suffix in (".ttf", ".otf", ".ttc") and not path.is_symlink()]
    total = sum(share_by_style(path.name) for path in paths)
    for path in paths:
        name = f"{len(characters)}-{path.parent.name}-{path.name}"
        has = cut_down(path, folder / name, characters)
        yield {"file": name, "share": share * share_by_style(path.name) / total, "has": has}


def places():
    names = [getattr(one, key, "") for one in pycountry.countries for key in ("name", "common_name", "official_name")]
    for language in ("fr", "de", "es", "ru"):
        translate = gettext.translation("iso3166-1", pycountry.LOCALES_DIR, [language]).gettext
        names += [translate(one.name) for one in pycountry.countries]
    names += [one.name for one in pycountry.countries] * 12 + [one.name for one in pycountry.subdivisions]
    return [name for name in names if name and can_write(name)]


def words_of(language, count):
    return [word for word in top_n_list(language, count) if word.isalpha() and can_write(word)]


def main(folder):
    folder.mkdir(parents=True, exist_ok=True)
    drawn = CHARACTERS + "".join(map(chr, WRITTEN_AS))
    chinese = [word for language in ("zh", "ja") for word in top_n_list(language, 2500) if word[0] > "\u3040"]
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        unpack(root)
        lines = (root / "usr/share/hunspell/en_med_glut.dic").read_text("utf8", "ignore").splitlines()
        terms = [line.split("/")[0] for line in lines if " " not in line]
        materials = {
            "fonts": [font for group in GROUPS.items() for font in gather_fonts(root, folder, *group, drawn)],
            "chinese_fonts": list(gather_fonts(root, folder, CHINESE_FONTS, 1, drawn + "".join(chinese))),
            "icon_fonts": list(gather_fonts(root, folder, ICON_FONTS, 1, ICONS)),
            "chinese": chinese,
            "english": words_of("en", 70000),
            "foreign": [words_of(language, 12000) for language in LANGUAGES.split()],
            "medical": [term for term in terms if 1 < len(term) < 16 and can_write(term)],
            "places": places(),
        }
    (folder / "materials.json").write_text(json.dumps(materials, ensure_ascii=False), "utf8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
