<Workbook>
<Worksheet Name="Giro Jan">
<Row><Cell><Data>Date</Data></Cell><Cell><Data>Payee</Data></Cell><Cell><Data>Amount</Data></Cell></Row>
<Row><Cell><Data>2025-01-03</Data></Cell><Cell><Data>Bakery</Data></Cell><Cell><Data>-4.50</Data></Cell></Row>
<Row><Cell><Data>2025-01-10</Data></Cell><Cell><Data>Rent</Data></Cell><Cell><Data>-700</Data></Cell></Row>
<Row><Cell><Data>2025-01-27</Data></Cell><Cell><Data>Salary</Data></Cell><Cell><Data>2000</Data></Cell></Row>
</Worksheet>
<Worksheet Name="Giro Feb">
<Row><Cell><Data>Date</Data></Cell><Cell><Data>Payee</Data></Cell><Cell><Data>Amount</Data></Cell></Row>
<Row><Cell><Data>2025-01-27</Data></Cell><Cell><Data>Salary</Data></Cell><Cell><Data>2000</Data></Cell></Row>
<Row><Cell><Data>2025-02-03</Data></Cell><Cell><Data>Bakery</Data></Cell><Cell><Data>-5.50</Data></Cell></Row>
</Worksheet>
<Worksheet Name="Expenses">
<Row><Cell><Data>Date</Data></Cell><Cell><Data>Payee</Data></Cell><Cell><Data>Amount</Data></Cell></Row>
<Row><Cell><Data>2025-01-05</Data></Cell><Cell><Data>Books</Data></Cell><Cell><Data>12</Data></Cell></Row>
</Worksheet>
<Worksheet Name="Copy">
<Row><Cell><Data>Date</Data></Cell><Cell><Data>Payee</Data></Cell><Cell><Data>Amount</Data></Cell></Row>
<Row><Cell><Data>2025-01-10</Data></Cell><Cell><Data>Rent</Data></Cell><Cell><Data>-700</Data></Cell></Row>
</Worksheet>
<Worksheet Name="Info">
<Row><Cell><Data>Last payment</Data></Cell><Cell><Data>2025-01-27</Data></Cell><Cell><Data>2000.00</Data></Cell></Row>
</Worksheet>
</Workbook>
