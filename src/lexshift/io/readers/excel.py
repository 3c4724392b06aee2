"""Excel and OpenDocument spreadsheets."""

import io
from collections.abc import Iterator

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from lexshift.errors import LexshiftError
from lexshift.io.files import File
from lexshift.io.readers.table import TableReader, Tables, frames_of_rows

SUFFIXES = ("xlsx", "xlsm", "xlsb", "xls", "ods")
LARGEST = 2**29  # bytes; a workbook cannot be streamed


class Excel(TableReader):
    name = "excel"
    suffixes = SUFFIXES

    def recognises(self, file: File) -> bool:
        named = file.suffix in SUFFIXES and file.start.startswith((b"PK", b"\xd0\xcf"))
        return named or file.is_package(b"xl/work", b"xl/_rels/", b"opendocument.spreadsheet")

    def tables(self, file: File) -> Tables:
        for sheet, rows in sheets(file):
            label = f"{file.label} (sheet {sheet})"
            yield label, frames_of_rows(rows, label, self.settings.text_column)


def sheets(file: File) -> Iterator[tuple[str, Iterator[list[str]]]]:
    """The name and the rows of each visible sheet."""
    content = file.whole(LARGEST, "Save it as CSV.")
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        for sheet in book.sheets_metadata:
            if sheet.visible == SheetVisibleEnum.Visible:
                cells = book.get_sheet_by_name(sheet.name, load_merged_cells=False)
                if cells.height:
                    yield sheet.name, ([_shown(cell) for cell in row] for row in cells.iter_rows())
    except CalamineError as error:
        raise LexshiftError(
            f"{file.label} cannot be opened ({error}). Save it again, or as CSV."
        ) from None


def _shown(cell: object) -> str:
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)
