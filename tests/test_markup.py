import pytest

import lexshift


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ('<p class="a">One <b>bo</b>ld<br/>word</p><p>Two</p>', ["one bold", "word", "two"]),
        ("<script>var a = 1;</script><!-- note -->kept <img src=a.png alt='x y'>", ["kept"]),
        ("&lt;p&gt;caf&eacute; &amp;amp; tea&#8217;s&nbsp;end &amp;#x200B;", ["café tea s end"]),
        ("<name>Ann</name> came", ["ann came"]),
        ("if a <b and c> d, dixit <et> AT&T; R&D", ["if a b and c d dixit et at t r d"]),
        ("[quote=ann]so[/quote] [b]true[/b] [sic]", ["so true sic"]),
        ("RT @some_one: see https://t.co/x1 (www.a.org/b) and bit.ly/3x", ["see and"]),
        ("[this page](https://a.org/b_c?x=1) or [that](/r/boats)", ["this page or that"]),
        ("@ann,@bob ask a.b@c.org or /u/dan #tag#two in C# at #1", ["ask or in c at 1"]),
        ("die Bruͤ¬\n\n\f[4/0012]\ncke, Ein-\nund Ausgang", ["die brücke ein und ausgang"]),
        ("the com∣mon ki•g 〈◊〉 of 〈 in non-Latin alphabet 〉 it", ["the common of it"]),
        ("har¬\nvest har\u00ad\nvest har⸗\n vest har\u00advest", ["harvest " * 3 + "harvest"]),
    ],
)
def test_markup_is_not_words(sentences, written, read):
    assert sentences([written]) == read


def test_hashtags_can_be_kept_and_are_quoted(sentences):
    assert sentences(["#MeToo by @ann"], keep_hashtags=True) == ["metoo by ann"]
    (sample,) = lexshift.inspect(["<i>see</i> #this"]).record["periods"][0]["samples"]
    assert sample == {"text": "see #this", "words": ["see"]}


def test_withdrawn_posts_are_left_out(sentences):
    texts = ["[deleted]", " [removed] ", "[ Removed by Reddit ]", "it was [removed] twice"]
    assert sentences(texts) == ["it was removed twice"]


@pytest.mark.parametrize(
    ("start", "end"),
    [
        (
            "*** START OF THE PROJECT GUTENBERG EBOOK A ***",
            "*** END OF THE PROJECT GUTENBERG EBOOK A ***",
        ),
        (
            "***START OF THIS PROJECT GUTENBERG EBOOK A LONG\nTITLE***\n\nProduced by A. Reader\n",
            "End of Project Gutenberg's A, by B\n\n*** END OF THIS PROJECT GUTENBERG EBOOK A ***",
        ),
        (
            "*END*THE SMALL PRINT! FOR PUBLIC DOMAIN ETEXTS*END*",
            "End of the Project Gutenberg Etext",
        ),
    ],
)
def test_project_gutenbergs_header_and_licence(sentences, start, end):
    tale = "[Illustration: A]\n\nThe tale."
    book = f"Project Gutenberg's A\n\nNotice.\n\n{start}\n\n{tale}\n\n{end}\n\nLicence.\n"
    assert sentences([book.replace("\n", "\r\n"), book * 2]) == ["the tale"] * 3
    assert sentences(["I like Project Gutenberg."]) == ["i like project gutenberg"]
