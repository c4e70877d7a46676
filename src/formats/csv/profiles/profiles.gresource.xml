<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/kassa/profiles">
    <file>american-express.ini</file>
    <file>austria-switzerland.ini</file>
    <file>baltics.ini</file>
    <file>canada.ini</file>
    <file>central-europe.ini</file>
    <file>france.ini</file>
    <file>germany.ini</file>
    <file>netherlands-belgium.ini</file>
    <file>nordics.ini</file>
    <file>paypal.ini</file>
    <file>southern-europe.ini</file>
    <file>united-kingdom-ireland.ini</file>
    <file>united-states.ini</file>
    <file>wallets.ini</file>
  </gresource>
</gresources>
