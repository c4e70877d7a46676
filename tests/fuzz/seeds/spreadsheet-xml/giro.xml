<?xml version="1.0"?>
<?mso-application progid="Excel.Sheet"?>
<Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet" xmlns:ss="urn:schemas-microsoft-com:office:spreadsheet">
<Styles><Style ss:ID="date"><NumberFormat ss:Format="Short Date"/></Style><Style ss:ID="money"><NumberFormat ss:Format="Standard"/></Style></Styles>
<Worksheet ss:Name="Giro"><Table>
<Row ss:Index="3"><Cell><Data ss:Type="String">Date</Data></Cell><Cell ss:MergeAcross="1"><Data ss:Type="String">Payee</Data></Cell><Cell><Data ss:Type="String">Amount</Data></Cell></Row>
<Row><Cell ss:StyleID="date"><Data ss:Type="DateTime">2025-03-03T00:00:00.000</Data></Cell>
<Cell><ss:Data ss:Type="String">Cafe <B>Lumo</B></ss:Data><Comment><ss:Data>Check</ss:Data></Comment></Cell>
<Cell ss:Index="4" ss:StyleID="money"><Data ss:Type="Number">-112.39999999</Data></Cell></Row>
</Table></Worksheet>
<Worksheet ss:Name="Old"><Table><Row><Cell><Data ss:Type="String">Note</Data></Cell></Row></Table>
<WorksheetOptions><Visible>SheetHidden</Visible></WorksheetOptions></Worksheet>
</Workbook>
