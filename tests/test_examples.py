"""The worked examples, as the manual gives them. $LEXSHIFT_DATA is the folder of public corpora."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

MANUAL = (Path(__file__).parents[1] / "docs/examples.md").read_text("utf-8")
UN, PARTIES, LATIN = re.findall(r"```\w+\n(.*?)```", MANUAL, re.DOTALL)


def test_parties():
    exec(PARTIES, names := {})
    result = names["result"]
    assert [period["name"] for period in result.record["periods"]] == ["Democratic", "Republican"]
    assert "too few" in " ".join(result.notes)
    assert result.explain(result.table["word"][0]).examples_new


@pytest.mark.skipif("LEXSHIFT_DATA" not in os.environ, reason="needs the public corpora")
@pytest.mark.parametrize(
    ("script", "expected"), [(UN, "turning in 2000-2009"), (LATIN, "spearman")], ids=["un", "latin"]
)
def test_public_corpora(script, expected, tmp_path):
    for corpus in Path(os.environ["LEXSHIFT_DATA"]).absolute().iterdir():
        (tmp_path / corpus.name).symlink_to(corpus)
    path = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    assert expected in subprocess.check_output(
        ["sh", "-ec", script], cwd=tmp_path, env=os.environ | path, text=True
    )
