"""What happens to text on its way into a corpus: reprinting, old type, scanning and markup.

Each function takes documents and a random generator, and returns the damaged documents.
"""

import re
from collections.abc import Callable

import numpy as np

Damage = Callable[[list[str], np.random.Generator], list[str]]

_LETTERS = "abcdefghijklmnopqrstuvwxyz"
# What optical character recognition often makes of a letter.
_LOOKALIKES = dict(zip("ecilnuhbaostrfm", [*"celiunbhoa5ftt", "rn"], strict=True))
_OUR = "lab|hon|fav|neighb|harb|endeav|col|vig|arm|behavi|hum|rum|val|ard"
_BRITISH = {
    rf"\b({_OUR})or(?=s?\b|ed|ing|abl|h)": r"\1our",
    r"(?<=\w{3})iz(?=e|ing|ation)": "is",
    r"\b(cent|theat|fib|meag)er(?=s?\b)": r"\1re",
    r"\b(defen|offen|preten)se": r"\1ce",
    r"\bprogram(?=s?\b)": "programme",
    r"\b(travel|level|cancel|counsel)(?=ed|ing|er)": r"\1l",
    r"\b(fulfil|instal|enrol)l(?=\b|ment)": r"\1",
    r"\btoward\b": "towards",
}


def sentences(text: str) -> list[str]:
    return re.split(r"(?<=[.!?])\s+", text.strip())


def misread(rate: float, lookalikes: bool = False) -> Damage:
    """A share of the letters becomes a random letter, or one that looks like it."""

    def damage(texts: list[str], random: np.random.Generator) -> list[str]:
        def spoil(text: str) -> str:
            letters = list(text)
            for at in np.flatnonzero(random.random(len(text)) < rate).tolist():
                if lookalikes:
                    letters[at] = _LOOKALIKES.get(text[at], text[at])
                elif text[at].isalpha():
                    letters[at] = _LETTERS[random.integers(len(_LETTERS))]
            return "".join(letters)

        return [spoil(text) for text in texts]

    return damage


def rewritten(rules: dict[str, str], share: float = 1) -> Damage:
    """Regular expressions and their replacements, in a share of the documents."""

    def damage(texts: list[str], random: np.random.Generator) -> list[str]:
        def spoil(text: str) -> str:
            for pattern, replacement in rules.items():
                text = re.sub(pattern, replacement, text)
            return text

        return [spoil(text) if random.random() < share else text for text in texts]

    return damage


def edited(texts: list[str], random: np.random.Generator) -> list[str]:
    """A word or two of each sentence is dropped, or gives way to another of the text."""

    def spoil(sentence: str, others: list[str]) -> str:
        words = sentence.split()
        for at in random.integers(max(len(words) - 1, 1), size=random.integers(1, 3)):
            words[at] = others[random.integers(len(others))] * (random.random() < 0.7)
        return " ".join(words)

    return [" ".join(spoil(each, text.split()) for each in sentences(text)) for text in texts]


def reprinted(passages: int, length: int, copies: int, damage: Damage, apart: bool) -> Damage:
    """Passages of `length` sentences are copied into other documents, or `apart` as new ones."""

    def reprint(texts: list[str], random: np.random.Generator) -> list[str]:
        result = list(texts)
        for source in random.integers(len(texts), size=passages):
            its = sentences(texts[source])
            first = random.integers(max(len(its) - length, 1))
            prints = damage([" ".join(its[first : first + length])] * copies, random)
            if apart:
                result += prints
            else:
                for home, text in zip(
                    random.integers(len(texts), size=copies), prints, strict=True
                ):
                    result[home] += "\n\n" + text
        return result

    return reprint


def untouched(texts: list[str], random: np.random.Generator) -> list[str]:
    return texts


def retweeted(texts: list[str], random: np.random.Generator) -> list[str]:
    return [f"RT @user{random.integers(5000)}: {text}" for text in texts]


def with_licence(texts: list[str], random: np.random.Generator) -> list[str]:
    """The frame of a Project Gutenberg file. The terms are a stand-in, as the lines mark them."""
    terms = (
        "This eBook is for the use of anyone anywhere at no cost and with almost no restrictions "
        "whatsoever. You may copy it, give it away or re-use it under the terms of the Project "
        "Gutenberg License included with this eBook. Donations to the archive foundation are "
        "gratefully accepted, and a refund or replacement is offered for a defective electronic "
        "work. The trademark owner disclaims all warranties, and charges royalties on copies.\n\n"
    )
    return [
        f"The Project Gutenberg eBook of Text {n}\n\n{terms}Release date: May {n % 28 + 1}, 2004 "
        f"[eBook #{n}]\n\n*** START OF THE PROJECT GUTENBERG EBOOK TEXT {n} ***\n\n{text}\n\n"
        f"*** END OF THE PROJECT GUTENBERG EBOOK TEXT {n} ***\n\n{terms}"
        for n, text in enumerate(texts)
    ]


def sprinkled(*forms: str) -> Damage:
    """One word in thirty is put into one of the `forms`, with a random number."""

    def damage(texts: list[str], random: np.random.Generator) -> list[str]:
        def spoil(text: str) -> str:
            words = text.split(" ")
            for at in np.flatnonzero(random.random(len(words)) < 1 / 30).tolist():
                if words[at].isalpha():
                    form = forms[random.integers(len(forms))]
                    words[at] = form.format(word=words[at], number=random.integers(50))
            return " ".join(words)

        return [spoil(text) for text in texts]

    return damage


def as_html(texts: list[str], random: np.random.Generator) -> list[str]:
    inline = sprinkled(
        "<em>{word}</em>", '<a href="/page/{number}.html">{word}</a>', "{word}&nbsp;"
    )
    entities = {"&(?!nbsp)": "&amp;", "['’]": "&#39;", "--": "&mdash;", "\n\n": "</p>\n<p>"}
    marked = rewritten(entities)(inline(texts, random), random)
    return [f'<div class="text"><p>{text}</p></div>' for text in marked]


def cut_short(texts: list[str], random: np.random.Generator) -> list[str]:
    """Each comma and semicolon ends a sentence."""
    return [re.sub(r"[,;:] (\w)", lambda found: f". {found[1].upper()}", text) for text in texts]


_LONG_S = {r"s(?=[^\W\d])": "f"}
DAMAGES: dict[str, Damage] = {
    "nothing": untouched,
    "reprints, misread": reprinted(40, 12, 30, misread(0.03), apart=False),
    "reprints, edited": reprinted(40, 12, 30, edited, apart=False),
    "copied posts": reprinted(100, 1, 100, untouched, apart=True),
    "retweets": reprinted(100, 1, 100, retweeted, apart=True),
    "licence": with_licence,
    "long s": rewritten(_LONG_S),
    "long s in half": rewritten(_LONG_S, 0.5),
    "u and v": rewritten({r"(?<=\w)v": "u", r"\bu": "v"}),
    "3% misread": misread(0.03),
    "5% lookalikes": misread(0.05, lookalikes=True),
    "British spelling": rewritten(_BRITISH),
    "no accents": rewritten(dict(zip("àèéìòù", "aeeiou", strict=True))),
    "HTML": as_html,
    "addresses": sprinkled("{word} https://t.co/x{number}", "@user{number} {word}", "#{word}"),
    "punctuation as spaces": rewritten({r"[^\w\s]": " "}),
    "punctuation deleted": rewritten({r"--|—": " ", r"[^\w\s]": ""}),
    "bare words": lambda texts, random: [" ".join(re.findall(r"\w+", t.lower())) for t in texts],
    "commas end sentences": cut_short,
    "sentences of 8 words": rewritten({r"((?:\S+ ){7}\S+) ": r"\1.\n"}),
}
