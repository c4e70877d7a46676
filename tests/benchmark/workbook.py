"""Writes the benchmark's statement as an XLSX file with shared strings, date cells and number cells."""

import csv
import datetime
import zipfile
from xml.sax.saxutils import escape

NAMESPACE = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
EPOCH = datetime.datetime(1899, 12, 30)


def convert_to_xlsx(csv_path, xlsx_path):
    """`csv_path` is a result of write_statement(). The workbook has only the parts that hold data."""
    string_indexes = {}

    def format_cell(column, row_number, value):
        start = f'<c r="{column}{row_number}"'
        if row_number > 1 and column == "A":
            return f'{start} s="1"><v>{(datetime.datetime.strptime(value, "%d.%m.%Y") - EPOCH).days}</v></c>'
        if row_number > 1 and column == "D":
            return f'{start} s="2"><v>{float(value.replace(",", ".")):.17g}</v></c>'
        return f'{start} t="s"><v>{string_indexes.setdefault(value, len(string_indexes))}</v></c>'

    def format_row(row_number, values):
        cells = (format_cell(column, row_number, value) for column, value in zip("ABCD", values, strict=True))
        return f'<row r="{row_number}" spans="1:4">{"".join(cells)}</row>'

    with open(csv_path, encoding="utf-8") as file:
        rows = "".join(format_row(*row) for row in enumerate(csv.reader(file, delimiter=";"), 1))
    strings = "".join(f"<si><t>{escape(text)}</t></si>" for text in string_indexes)
    styles = "".join(f'<xf numFmtId="{format_id}"/>' for format_id in (0, 14, 4))
    parts = {
        "worksheet": f"<worksheet {NAMESPACE}><sheetData>{rows}</sheetData></worksheet>",
        "sharedStrings": f"<sst {NAMESPACE}>{strings}</sst>",
        "styles": f"<styleSheet {NAMESPACE}><cellXfs>{styles}</cellXfs></styleSheet>",
    }
    relationships = "".join(
        f'<Relationship Id="{name}" Type="{RELATIONSHIPS}/{name}" Target="{name}.xml"/>' for name in parts
    )
    sheet = f'<sheet name="Umsätze" sheetId="1" xmlns:r="{RELATIONSHIPS}" r:id="worksheet"/>'

    with zipfile.ZipFile(xlsx_path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", f"<workbook {NAMESPACE}><sheets>{sheet}</sheets></workbook>")
        archive.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{relationships}</Relationships>")
        for name, content in parts.items():
            archive.writestr(f"xl/{name}.xml", content)
    return xlsx_path
