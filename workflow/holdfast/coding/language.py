"""Whether a reply is in another language, where the readers would miss a negation and take a rejected answer."""

import re

_WORD = re.compile(r"[^\W\d_]{2,}")
_ENGLISH_WORDS = """the of and to that this it with for are be not there you your my would which has have was from by on
    at or as most because answer correct best likely see seen any does should can appears shows but yes"""
# Common in Spanish, Portuguese, French, Italian, German, Dutch, Polish, Turkish and the Nordic languages.
_FOREIGN_WORDS = """el la los las es una que del por con hay pero si tiene se su y respuesta correcta incorrecta veo
    espere os um uma com mas sim le les est pas une dans mais oui je ne vous il che di sono ma non risposta der das den
    ist nicht und ein eine kein keine aber ja nein sie ich falsch richtig antwort het een niet geen maar juist onjuist
    nie tak jest bir bu ve evet och inte ikke"""
_ENGLISH, _FOREIGN = frozenset(_ENGLISH_WORDS.split()), frozenset(_FOREIGN_WORDS.split())


def is_foreign(text: str) -> bool:
    """A word with letters that English lacks counts as foreign, and a run of Chinese or Japanese as several."""
    english = foreign = 0
    for word in _WORD.findall(text[:2000].lower()):
        english += word in _ENGLISH
        foreign += word in _FOREIGN if word.isascii() else max(1, sum(letter > "\u2e7f" for letter in word) // 2)
    return foreign > english
