"""Numbers in digits, and in German, English or French words. The words are folded."""


def _counted(*series: str) -> dict[str, int]:
    return {word: n for words in series for n, word in enumerate(words.split(), 1)}


CARDINALS = _counted(
    "eins zwei drei vier funf sechs sieben acht neun zehn elf zwolf",
    "one two three four five six seven eight nine ten eleven twelve",
    "un deux trois quatre cinq six sept huit neuf dix onze douze",
) | {"fuenf": 5, "null": 0, "zero": 0}
_GERMAN_ORDINALS = _counted(
    "erste zweite dritte vierte funfte sechste siebte achte neunte zehnte elfte zwolfte"
)
ORDINALS = (
    {word + ending: n for word, n in _GERMAN_ORDINALS.items() for ending in ("", "n", "r")}
    | _counted(
        "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth",
        "premier deuxieme troisieme quatrieme cinquieme sixieme septieme huitieme neuvieme"
        " dixieme onzieme douzieme",
    )
    | {"premiere": 1}
)
ROMAN = _counted("i ii iii iv v vi vii viii ix x xi xii")

_MOST_DIGITS = 9  # the rest is cut off, so that an endless row of digits stays a finite number


def value_of(number: str) -> float:
    """The value of "7", "7.5", "7,5", "7½" or "7 1/2". Raises ValueError for other text."""
    digits = number.removesuffix("½").removesuffix(" 1/2")
    value = float(digits.strip()[:_MOST_DIGITS].replace(",", ".") or 0)
    return value if digits == number else value + 0.5
