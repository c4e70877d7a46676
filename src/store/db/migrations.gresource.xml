<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/kassa/store">
    <file>create-views.sql</file>
    <file>drop-views.sql</file>
    <file>migrations/1.sql</file>
    <file>migrations/2.sql</file>
  </gresource>
</gresources>
