"""Writes small workbooks in Excel's 2003 XML format."""

HEADINGS = ("Date", "Payee", "Amount")


def format_row(values):
    cells = (
        f'<Cell><Data ss:Type="{"String" if isinstance(value, str) else "Number"}">{value}</Data></Cell>'
        for value in values
    )
    return f"<Row>{''.join(cells)}</Row>"


def write_workbook(path, rows_by_sheet):
    """Writes a sheet with HEADINGS for each item of rows_by_sheet, and returns path."""
    namespace = "urn:schemas-microsoft-com:office:spreadsheet"
    sheets = ""
    for name, rows in rows_by_sheet.items():
        table = "".join(map(format_row, [HEADINGS, *rows]))
        sheets += f'<Worksheet ss:Name="{name}"><Table>{table}</Table></Worksheet>'
    path.write_text(
        f'<?xml version="1.0"?><Workbook xmlns="{namespace}" xmlns:ss="{namespace}">{sheets}</Workbook>',
        encoding="utf-8",
    )
    return path
