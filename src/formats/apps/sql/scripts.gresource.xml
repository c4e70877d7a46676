<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/kassa/formats/apps">
    <file>actual.sql</file>
    <file>book-tables.sql</file>
    <file>book-views.sql</file>
    <file>gnucash.sql</file>
    <file>mmex.sql</file>
    <file>ynab-schedules.sql</file>
    <file>ynab.sql</file>
    <file>ynab4.sql</file>
  </gresource>
</gresources>
