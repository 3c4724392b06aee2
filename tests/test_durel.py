import polars as pl

import lexshift


def test_offsets_hold_after_durel_has_respelled_the_context(tmp_path):
    texts = [
        "Die ſchoͤnen Baͤume der Muͤhle ſtehen.",
        "Cæsar kom\u0303t zur Muͤhle mit Æneas.",
        "Ein 🔥 in der Muͤhle 👍🏽 heute.",
        "=Aͤrger in der Muͤhle hier.",
    ]
    run = lexshift.index(texts * 3, dim=8, epochs=1, min_count=1, quiet=True)
    run.export_uses(tmp_path, ["Muͤhle"])
    (path,) = tmp_path.glob("data/*/uses.csv")
    uses = pl.read_csv(path, separator="\t", quote_char=None)
    assert len(uses) >= len(texts)
    for context, token, sentence in uses.select("context", "^indexes.*$").rows():
        assert not {"\u0364", "\u0303", "æ", "Æ"} & set(context)  # all that changes its length
        in_java = context.encode("utf-16-le")
        start, end = map(int, token.split(":"))
        assert context[start:end] == in_java[2 * start : 2 * end].decode("utf-16-le") == "Mühle"
        assert sentence == f"0:{len(in_java) // 2}"
    assert uses["context"].str.contains("Ein [fire] in", literal=True).any()
