"""The arguments that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

Old = Annotated[str, typer.Argument(help="A corpus: a file, folder, archive or quoted glob.")]
New = Annotated[str | None, typer.Argument(help="The later corpus, if there are two.")]
Folder = Annotated[Path, typer.Option("-o", "--output", help="Folder for the results.")]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace earlier results.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
TARGETS = typer.Option(help="File of words to judge, one a line.")


Run = Annotated[Path, typer.Argument(help="A run folder.")]
