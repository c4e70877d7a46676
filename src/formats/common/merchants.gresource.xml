<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/kassa">
    <file>merchants.ini</file>
  </gresource>
</gresources>
