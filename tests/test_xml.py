"""TEI as its large corpora use it, scanned pages, articles, and any other XML."""

import tarfile

import pytest
from test_documents import binary, columns
from test_formats import save

import lexshift
from lexshift import LexshiftError
from lexshift.io import xml_parsing


def tei(body, header="", after=""):
    return (
        f'<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader>{header}</teiHeader>{after}'
        f"<text><body>{body}</body></text></TEI>"
    )


@pytest.mark.parametrize(
    ("body", "read"),
    [
        ("die schwe-<lb/>\n ren Sä¬\n<lb/>cke", "die schweren säcke"),
        ("Mor-<lb/><fw>gen</fw><lb/>\n<pb/><fw>Kopf</fw><lb/>\n<hi>gen</hi>", "morgen"),
        ("Nord-<lb/>Amerika, Ein-<lb/>und Ausgang - <lb/>so", "nord-amerika ein und ausgang so"),
        ("Ge=<lb/>fahr<formula>\\frac a</formula> well<pause/>then", "gefahr well then"),
        ("gouern<g ref='char:EOLhyphen'/>\n<pb/>\nment com∣mon", "gouernment common"),
        ("the ki<gap extent='1 letter'><desc>•</desc></gap>g <gap extent='2 words'/> is", "the is"),
    ],
)
def test_broken_words(tmp_path, sentences, body, read):
    assert sentences(save(tmp_path / "a.xml", tei(f"<p>{body}</p>"))) == [read]


def test_entities_of_a_dtd_that_is_not_loaded(tmp_path, sentences):
    save(tmp_path / "a.dtd", '<!ENTITY eacute "LOADED"><!ENTITY own "LOADED">')
    prolog = '<!DOCTYPE TEI.2 SYSTEM "a.dtd" [<!ENTITY % iso SYSTEM "a.dtd"> %iso;]>'
    body = "caf&eacute;&mdash;shut &own;x " * 5000  # Some fall across the parts that are read.
    path = save(tmp_path / "a.xml", f"{prolog}<TEI.2><text><p>{body}</p></text></TEI.2>")
    assert " ".join(sentences(path)).split() == ["café", "shut"] * 5000


def test_lemmas_and_contractions(tmp_path, sentences):
    words = (
        '<s><w>della<w lemma="di" msd="UPosTag=ADP"/><w lemma="il" msd="UPosTag=DET|Case=X"/></w> '
        '<w lemma="legge|leggere" pos="NOUN">legge</w> <w lemma="@card@" pos="NUM">12</w></s>'
    )
    path = save(tmp_path / "a.xml", tei(words))
    assert sentences(path, unit="lemma+pos") == ["di_adp il_det legge_noun 12_num"]
    assert sentences(path, unit="token") == ["della legge 12"]


def test_a_play(tmp_path, sentences):
    cast = (
        '<listPerson><person xml:id="a" sex="FEMALE"><persName>Ann</persName></person></listPerson>'
    )
    events = (
        '<standOff><event type="premiere" when="1835"/><event type="print" when="1816"/></standOff>'
    )
    scene = (
        "<head>Act 1</head><stage>A mill.</stage><sp who='#a'><speaker>A.</speaker><l>Good <stage>"
        "aside</stage>day</l></sp><sp><speaker>Miller.</speaker><p>Good night</p></sp>"
    )
    path = save(tmp_path / "a.xml", tei(scene, cast, events))
    assert sentences(path) == ["good day", "good night"]
    assert columns(path, "speaker", "speaker_gender", "date") == [
        ("Ann", "FEMALE", "1816"),
        ("Miller", None, "1816"),
    ]


def test_a_novel_with_a_speech_keeps_its_prose_together(tmp_path):
    path = save(tmp_path / "a.xml", tei("<p>One two</p><sp who='#a'><p>Three</p></sp><p>Four</p>"))
    assert columns(path, "speaker", "@words") == [("a", 1), (None, 3)]


SPEECHES = [
    "The harbour master counted the wooden boxes before the rain came down on the town.",
    "Her brother sold seven green bottles near the lower bridge on a market day in May.",
]


def parliament(home, *formats):
    for year in (2017, 2021):
        name = f"Parl-XX_{year}-03-01"
        rows = [(f"{name}.u{n}", f"M{n}", text) for n, text in enumerate(SPEECHES)]
        header = f"<settingDesc><date when='{year}-03-01'/></settingDesc>"

        def speeches(words, rows=rows, header=header):
            turns = (
                f"<u xml:id='{i}' who='#{who}'><seg>{words(t)}</seg></u>" for i, who, t in rows
            )
            return tei("<head>Agenda</head>" + "".join(turns), header)

        contents = {
            ".xml": speeches(str),
            ".ana.xml": speeches(lambda t: "".join(f"<w lemma='x'>{w}</w> " for w in t.split())),
            ".txt": "".join(f"{i}\t{text} [[Applause]]\n" for i, _, text in rows),
            ".conllu": "".join(
                f"# newdoc id = {i}\n"
                + "".join(f"1\t{w}\tx\tX{'	_' * 6}\n" for w in text.split())
                for i, _, text in rows
            ),
            "-meta.tsv": "ID\tDate\tSpeaker_ID\tSpeaker_party\tTerm\n"
            + "".join(f"{i}\t{year}-03-01\t{who}\tP{who}\t-\n" for i, who, _ in rows),
        }
        for ending in formats:
            save(home / str(year) / f"{name}{ending}", contents[ending])
    return home


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize(
    ("formats", "unit"),
    [
        ([".txt"], "token"),
        ([".conllu"], "lemma"),
        ([".txt", ".xml"], "token"),
        ([".xml", ".txt", ".conllu", ".ana.xml"], "lemma"),
    ],
)
def test_each_speech_counts_once_and_has_its_row(tmp_path, formats, unit, packed):
    (tmp_path / "all").mkdir()
    corpus = parliament(tmp_path / "all", *formats, "-meta.tsv")
    if packed:
        with tarfile.open(tmp_path / "all.tgz", "w:gz") as archive:
            for path in sorted(corpus.glob("*/*"), reverse=True):
                archive.add(path, path.name)
        corpus = tmp_path / "all.tgz"
    found = lexshift.inspect(corpus, split=2019)
    assert found.record["unit"] == unit
    assert [period["words"] for period in found.record["periods"]] == [31, 31]
    assert (
        found.documents.select("speaker", "speaker_party").rows()
        == [
            ("M0", "PM0"),
            ("M1", "PM1"),
        ]
        * 2
    )


def test_different_texts_of_one_name_are_both_read(tmp_path):
    save(tmp_path / "a.txt", " ".join(SPEECHES))
    save(tmp_path / "a.xml", tei(f"<p>{SPEECHES[0]} {SPEECHES[1][::-1]}</p>"))
    assert sorted(columns(tmp_path, "file")) == [("a.txt",), ("a.xml",)]


def test_a_speakers_party_is_that_of_the_day(tmp_path):
    parliament(tmp_path, ".xml")
    save(
        tmp_path / "Parl-XX-listPerson.xml",
        """<listPerson><person xml:id="M0"><persName><forename>A</forename><surname>B</surname>
        </persName><sex value="F"/><affiliation ref="#house"/><affiliation ref="#r" to="2019"/>
        <affiliation ref="#b" from="2020-01-01"/></person></listPerson>""",
    )
    save(
        tmp_path / "Parl-XX-listOrg.xml",
        """<listOrg><org xml:id="house" role="parliament"/><org xml:id="r" role="politicalParty">
        <orgName full="yes">Reds</orgName><orgName full="abb">R</orgName></org>
        <org xml:id="b" role="parliamentaryGroup"><orgName>Blue</orgName></org></listOrg>""",
    )
    wanted = "speaker_name", "speaker_gender", "speaker_party"
    assert columns(tmp_path, *wanted)[::2] == [("A B", "F", "R"), ("A B", "F", "Blue")]
    assert columns(tmp_path / "2021", *wanted)[0] == ("A B", "F", "Blue")


ALTO = """<alto xmlns="http://www.loc.gov/standards/alto/ns-v4#"><Layout><Page><TopMargin><TextBlock>
<TextLine><String CONTENT="COURIER"/></TextLine></TextBlock></TopMargin><PrintSpace><TextBlock>
<TextLine><String CONTENT="The"/><SP/>
<String CONTENT="mil" SUBS_TYPE="HypPart1" SUBS_CONTENT="miller"/><HYP CONTENT="-"/></TextLine>
<TextLine><String CONTENT="ler." SUBS_TYPE="HypPart2" SUBS_CONTENT="miller"/><SP/>
<String CONTENT="He"/><SP/><String CONTENT="car"/><HYP CONTENT="-"/></TextLine></TextBlock>
<TextBlock><TextLine><String CONTENT="ried"/><SP/><String CONTENT="bo¬"/></TextLine>
<TextLine><String CONTENT="xes"/></TextLine></TextBlock></PrintSpace></Page></Layout></alto>"""


def test_alto(tmp_path, sentences):
    assert sentences(save(tmp_path / "a.xml", ALTO)) == ["the miller", "he carried boxes"]
    with pytest.raises(LexshiftError, match="no text"):
        sentences(save(tmp_path / "a.xml", "<alto><Layout/></alto>"))


def test_pages_are_dated_by_mets_or_by_their_folders(tmp_path):
    for folder in ("issue/ALTO", "1900/12/17/seq-1"):
        (tmp_path / folder).mkdir(parents=True)
        save(tmp_path / folder / "p1.xml", ALTO)
    save(
        tmp_path / "issue/about.xml",
        """<mets xmlns:xlink="http://www.w3.org/1999/xlink"><dateIssued>2009</dateIssued>
        <dateIssued>17.02.1824</dateIssued><FLocat xlink:href="file://./ALTO/p1.xml"/></mets>""",
    )
    found = columns(tmp_path, "@period", periods="1824-02-17,1900-12-17")
    assert found == [("1900-12-17",), ("1824-02-17",)]


def test_page_xml(tmp_path, sentences):
    def region(name, kind, *lines):
        text = "<TextEquiv><Unicode>{}</Unicode></TextEquiv>"
        own = "".join(f"<TextLine>{text.format(line)}</TextLine>" for line in lines)
        return f"<TextRegion id='{name}' type='{kind}'>{own}{text.format(lines)}</TextRegion>"

    order = (
        "<RegionRefIndexed index='10' regionRef='a'/><RegionRefIndexed index='2' regionRef='b'/>"
    )
    regions = (
        region("a", "", "The end") + region("b", "", "A mil¬", "ler") + region("c", "header", "X")
    )
    path = save(tmp_path / "a.xml", f"<PcGts><Page>{order}{regions}</Page></PcGts>")
    assert sentences(path) == ["a miller", "the end"]


def test_jats(tmp_path, sentences):
    path = save(
        tmp_path / "a.nxml",
        """<!DOCTYPE article PUBLIC "-//NLM//DTD JATS" "JATS.dtd"><article><front><article-meta>
        <title-group><article-title>On <italic>mills</italic></article-title></title-group>
        <pub-date pub-type="ppub"><year>2019</year></pub-date><pub-date pub-type="epub"><day>5</day>
        <month>12</month><year>2018</year></pub-date><abstract><p>They turn</p></abstract>
        </article-meta></front><body><sec><title>Water</title><p>It helps [<xref>Ann 1990</xref>]
        <table-wrap><td>cell</td></table-wrap></p></sec></body><back><ref>Ann</ref></back></article>""",
    )
    assert sentences(path) == ["on mills", "they turn", "water", "it helps"]
    assert columns(path, "date") == [("2018-12-05",)]


def test_pubmed(tmp_path, sentences):
    record = """<PubmedArticle><DateRevised><Year>2024</Year></DateRevised><PubDate>{}</PubDate>
    <ArticleTitle>Mills</ArticleTitle><Abstract><AbstractText Label="AIM">They <i>turn</i>
    </AbstractText><CopyrightInformation>Ours</CopyrightInformation></Abstract></PubmedArticle>"""
    dates = "<Year>2018</Year><Month>Mar</Month>", "<MedlineDate>1998 Dec-1999 Jan</MedlineDate>"
    text = f"<PubmedArticleSet>{''.join(map(record.format, dates))}</PubmedArticleSet>"
    assert sentences(save(tmp_path / "a.xml.gz", text)) == ["mills", "they turn"] * 2
    assert columns(tmp_path / "a.xml.gz", "date") == [("2018-03",), ("1998",)]


@pytest.mark.parametrize(
    ("layout", "record"),
    [
        ("<?xml version='1.0'?><all>{}</all>", "<rede datum='{}'><p>{}</p></rede>"),
        (
            "<rss><channel><title>T</title>{}</channel></rss>",
            "<item><pubDate>{}</pubDate><description>{}</description></item>",
        ),
        ("<posts>{}</posts>", "<row Id='1' CreationDate='{}-01-05T10:00:00' Body='&lt;p&gt;{}' />"),
        ("<all>{}</all>", "<day><date>{}</date><speech by='A'>{}</speech></day>"),
        ("<all>{}</all>", "<x><meta><year>{}</year></meta><body><b>{}</b> </body></x>"),
        ("<Blog>{}</Blog>", "<date>14,May,{}</date><post>{} & &#2;\x0b</post>"),
        ("<all>{}</all>", "<nitf><pub date='{}0101T000000'/><body><p>{}</p></body></nitf>"),
        ("{}", "<doc id='a' year='{}'>\n{} &\n</doc>\n"),
    ],
)
def test_other_xml_under_any_name(tmp_path, sentences, layout, record):
    records = "".join(map(record.format, (1850, 1950), SPEECHES))
    path = save(tmp_path / "a.txt", layout.format(records))
    assert sentences(path) == [text.lower()[:-1] for text in SPEECHES]
    assert columns(path, "@period", split=1900) == [("before 1900",), ("from 1900",)]


def test_the_options_for_other_xml_are_proposed_and_obeyed(tmp_path, sentences):
    letter = "<letter date='1850'><en>{}</en><note><de>Ein Brief</de></note></letter>"
    path = save(tmp_path / "a.xml", f"<all>{''.join(map(letter.format, SPEECHES))}</all>")
    notes = " ".join(lexshift.inspect(path).record["notes"])
    assert "--record letter --text-column en --date-column date" in notes
    assert sentences(path, record="note", text_column="de") == ["ein brief"] * 2
    with pytest.raises(LexshiftError, match=r"no <brief>.*record= one of: all, letter"):
        sentences(path, record="brief")


@pytest.mark.parametrize("text", ["<title>A tale</title>\nOnce more", "<et> a tale\nOnce more"])
def test_prose_that_opens_with_a_tag_is_prose(tmp_path, sentences, text):
    assert sentences(save(tmp_path / "a.txt", text))[-1] == "once more"


def test_encodings(tmp_path, sentences):
    text = tei("<p>café</p>")
    declared = "\n<?xml version='1.0' encoding='ISO-8859-1'?>" + text
    wide = "<?xml version='1.0' encoding='utf-16'?>" + text
    contents = wide.encode("utf-16"), wide.encode(), text.encode("utf-16"), text.encode("utf-8-sig")
    for content in (declared.encode("latin-1"), *contents):
        assert sentences(binary(tmp_path / "a.xml", content)) == ["café"]
    path = binary(tmp_path / "a.xml", text.encode("latin-1"))
    assert sentences(path, encoding="latin-1") == ["café"]
    with pytest.raises(LexshiftError, match="not utf-8"):
        sentences(path)


@pytest.mark.parametrize("root", ["alto", "PcGts", "PubmedArticleSet", "other"])
def test_limits(tmp_path, encode, monkeypatch, root):
    with pytest.raises(LexshiftError, match="nests over"):
        encode(save(tmp_path / "a.xml", f"<{root}>" + "<a>" * 9999))
    laughs = "".join(
        f'<!ENTITY {"e" * n} "{("&" + "e" * (n + 1) + ";") * 10}">' for n in range(1, 10)
    )
    with pytest.raises(LexshiftError, match="not well-formed"):
        prolog = f'<!DOCTYPE {root} [{laughs}<!ENTITY {"e" * 10} "ha ">]>'
        encode(save(tmp_path / "a.xml", f"{prolog}<{root}><p>&e;</p></{root}>"))
    monkeypatch.setattr(xml_parsing, "LARGEST_ELEMENT", 1000)
    with pytest.raises(LexshiftError, match="record of over"):
        encode(save(tmp_path / "a.xml", f"<{root}>{'<p>a b</p>' * 20_000}</{root}>"))


def test_a_list_of_votes_is_no_record_and_a_column_number_no_date(tmp_path):
    speech = f"<speech speakername='A' colnum='1149'><p>{SPEECHES[0]}</p></speech>"
    votes = "<division>" + "<mpname id='a' vote='aye'>Ann Smith</mpname>" * 600 + "</division>"
    bodies = "<heading n='1'>The House did not sit</heading>" * 2, speech * 2 + votes, speech
    for year, body in zip((2019, 2020, 2021), bodies, strict=True):
        save(tmp_path / f"debates{year}-01-02a.xml", f"<publicwhip>{body}</publicwhip>")
    found = columns(tmp_path, "speaker", "@period", split=2021)
    assert found[-3:] == [("A", "before 2021")] * 2 + [("A", "from 2021")]


@pytest.mark.parametrize("word", ["<wd pos='1,2'>{}</wd>", "<word form='{}'/>"])
def test_other_xml_with_an_element_for_each_word(tmp_path, sentences, word):
    text = "".join(f"<sentence>{''.join(map(word.format, s.split()))}</sentence>" for s in SPEECHES)
    assert len(sentences(save(tmp_path / "a.xml", f"<all>{text}</all>"))[1].split()) == 16
