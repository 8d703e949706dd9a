"""Highlights rely on each token knowing the bytes that it came from."""

from random import Random

from minisearch.text.analyser import fold_text, tokens_of
from minisearch.text.tokens import CHARACTER, WORD
from tests.search.test_junk import SYNTAX, UNICODE, WORDS, junk


def test_a_token_s_bytes_are_whole_characters_that_fold_to_it():
    random, checked = Random(1), 0
    for _ in range(3000):
        anything = [chr(random.randrange(0x80, random.choice((0x600, 0xD800)))) for _ in range(20)]
        text = junk(random, [*SYNTAX, *WORDS * 3, *UNICODE, *anything], 12)
        data, tokenized = text.encode(), tokens_of(text)
        spans = tokenized.space.offsets[tokenized.rows[:, :2]].tolist()
        tokens = tokenized.tokens()
        spine = [
            (token, span)
            for token, span in zip(tokens, spans, strict=True)
            if token.role in (WORD, CHARACTER)
        ]
        assert [span for _, span in spine] == sorted(span for _, span in spine), ascii(text)
        positions = [token.position for token, _ in spine]
        assert positions == sorted(set(positions)), ascii(text)
        for token, (start, end) in zip(tokens, spans, strict=True):
            assert 0 <= start <= end <= len(data), ascii(text)
            source = data[start:end].decode()
            # A character such as ㍿ folds to several, and only the last of those has its bytes.
            if all(len(fold_text(character)) <= 1 for character in text):
                assert fold_text(source)[:100] == token.text, ascii(text)
                checked += 1
    assert checked > 5000
