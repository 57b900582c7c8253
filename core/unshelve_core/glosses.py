"""What dictionaries and grammars print beside the language that they describe."""

import math
from functools import cache

import wordfreq

GLOSS_LANGUAGES = ("en", "es", "fr", "pt", "ru")
LABELS = tuple(
    """1SG 2SG 3SG 1PL 2PL 3PL 1DU SG PL DU PST PRS FUT PFV IPFV PROG HAB IMP SBJV COND NEG NOM ACC GEN DAT ABL LOC INS
    ERG ABS COM ALL POSS DEF INDF DEM REL CAUS PASS APPL REFL RECP NMLZ PTCP INF COP AUX TOP FOC Q CL OBJ SBJ TR INTR
    M F""".split()  # noqa: SIM905
)
"""Of interlinear glosses."""
ABBREVIATIONS = tuple(
    """n. v. adj. adv. prep. pron. conj. interj. num. s.m. s.f. s.n. v.t. v.i. v.a. v.n. m. f. pl. sg. cf. lit. fig.
    e.g. i.e.""".split()  # noqa: SIM905
)
_RAREST_CENTIBELS = 700


@cache
def word_frequencies(language: str) -> dict[str, float]:
    """The log probability of each word, commonest first. Words are in NFC, and folded by `str.casefold`."""
    bands = wordfreq.get_frequency_list(language, "large" if language == "en" else "small")[:_RAREST_CENTIBELS]
    frequencies: dict[str, float] = {}
    for centibels, band in enumerate(bands):
        frequencies.update(dict.fromkeys(band, -centibels / 100 * math.log(10)))
    return frequencies
