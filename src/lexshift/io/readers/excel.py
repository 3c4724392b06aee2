"""Excel and OpenDocument spreadsheets."""

import io
from collections.abc import Iterator

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from lexshift.errors import LexshiftError
from lexshift.io.files import File

SUFFIXES = ("xlsx", "xlsm", "xlsb", "xls", "ods")
LARGEST = 2**29  # bytes; a workbook cannot be streamed


def sheets(file: File) -> Iterator[tuple[str, Iterator[list[str]]]]:
    """The name and the rows of each visible sheet."""
    content = file.stream.read(LARGEST + 1)
    if len(content) > LARGEST:
        raise LexshiftError(f"{file.label} is over {LARGEST >> 20} MB. Save it as CSV.")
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
