<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/kassa/ui">
    <file>style.css</file>
    <file preprocess="xml-stripblanks">accounts/kassa-account-editor.ui</file>
    <file preprocess="xml-stripblanks">accounts/kassa-account-tile.ui</file>
    <file preprocess="xml-stripblanks">bookings/kassa-booking-editor.ui</file>
    <file preprocess="xml-stripblanks">bookings/kassa-booking-tile.ui</file>
    <file preprocess="xml-stripblanks">bookings/kassa-booking-view.ui</file>
    <file preprocess="xml-stripblanks">bookings/kassa-bookings-page.ui</file>
    <file preprocess="xml-stripblanks">budget/kassa-budget-page.ui</file>
    <file preprocess="xml-stripblanks">budget/kassa-budget-summary.ui</file>
    <file preprocess="xml-stripblanks">budget/kassa-budget-tile.ui</file>
    <file preprocess="xml-stripblanks">budget/kassa-category-editor.ui</file>
    <file preprocess="xml-stripblanks">kassa-window.ui</file>
    <file preprocess="xml-stripblanks">overview/kassa-overview-page.ui</file>
    <file preprocess="xml-stripblanks">sidebar/kassa-rename-editor.ui</file>
    <file preprocess="xml-stripblanks">sidebar/kassa-sidebar.ui</file>
    <file preprocess="xml-stripblanks">welcome/kassa-welcome.ui</file>
    <file preprocess="xml-stripblanks">widgets/kassa-editor.ui</file>
    <file alias="icons/scalable/apps/io.github.kassa_app.Kassa.svg">icons/io.github.kassa_app.Kassa.svg</file>
  </gresource>
  <gresource prefix="/kassa/ui/icons/scalable/actions">
    <file alias="kassa-bank-symbolic.svg">icons/kassa-bank-symbolic.svg</file>
    <file alias="kassa-bookings-symbolic.svg">icons/kassa-bookings-symbolic.svg</file>
    <file alias="kassa-budget-symbolic.svg">icons/kassa-budget-symbolic.svg</file>
    <file alias="kassa-calendar-symbolic.svg">icons/kassa-calendar-symbolic.svg</file>
    <file alias="kassa-car-symbolic.svg">icons/kassa-car-symbolic.svg</file>
    <file alias="kassa-card-symbolic.svg">icons/kassa-card-symbolic.svg</file>
    <file alias="kassa-cash-symbolic.svg">icons/kassa-cash-symbolic.svg</file>
    <file alias="kassa-children-symbolic.svg">icons/kassa-children-symbolic.svg</file>
    <file alias="kassa-clothing-symbolic.svg">icons/kassa-clothing-symbolic.svg</file>
    <file alias="kassa-coffee-symbolic.svg">icons/kassa-coffee-symbolic.svg</file>
    <file alias="kassa-eating-out-symbolic.svg">icons/kassa-eating-out-symbolic.svg</file>
    <file alias="kassa-education-symbolic.svg">icons/kassa-education-symbolic.svg</file>
    <file alias="kassa-fuel-symbolic.svg">icons/kassa-fuel-symbolic.svg</file>
    <file alias="kassa-garden-symbolic.svg">icons/kassa-garden-symbolic.svg</file>
    <file alias="kassa-gifts-symbolic.svg">icons/kassa-gifts-symbolic.svg</file>
    <file alias="kassa-groceries-symbolic.svg">icons/kassa-groceries-symbolic.svg</file>
    <file alias="kassa-health-symbolic.svg">icons/kassa-health-symbolic.svg</file>
    <file alias="kassa-housing-symbolic.svg">icons/kassa-housing-symbolic.svg</file>
    <file alias="kassa-income-symbolic.svg">icons/kassa-income-symbolic.svg</file>
    <file alias="kassa-insurance-symbolic.svg">icons/kassa-insurance-symbolic.svg</file>
    <file alias="kassa-leisure-symbolic.svg">icons/kassa-leisure-symbolic.svg</file>
    <file alias="kassa-loan-symbolic.svg">icons/kassa-loan-symbolic.svg</file>
    <file alias="kassa-music-symbolic.svg">icons/kassa-music-symbolic.svg</file>
    <file alias="kassa-overview-symbolic.svg">icons/kassa-overview-symbolic.svg</file>
    <file alias="kassa-pets-symbolic.svg">icons/kassa-pets-symbolic.svg</file>
    <file alias="kassa-phone-symbolic.svg">icons/kassa-phone-symbolic.svg</file>
    <file alias="kassa-repairs-symbolic.svg">icons/kassa-repairs-symbolic.svg</file>
    <file alias="kassa-salary-symbolic.svg">icons/kassa-salary-symbolic.svg</file>
    <file alias="kassa-savings-symbolic.svg">icons/kassa-savings-symbolic.svg</file>
    <file alias="kassa-shopping-symbolic.svg">icons/kassa-shopping-symbolic.svg</file>
    <file alias="kassa-sport-symbolic.svg">icons/kassa-sport-symbolic.svg</file>
    <file alias="kassa-subscriptions-symbolic.svg">icons/kassa-subscriptions-symbolic.svg</file>
    <file alias="kassa-tag-symbolic.svg">icons/kassa-tag-symbolic.svg</file>
    <file alias="kassa-transfer-symbolic.svg">icons/kassa-transfer-symbolic.svg</file>
    <file alias="kassa-transport-symbolic.svg">icons/kassa-transport-symbolic.svg</file>
    <file alias="kassa-travel-symbolic.svg">icons/kassa-travel-symbolic.svg</file>
    <file alias="kassa-utilities-symbolic.svg">icons/kassa-utilities-symbolic.svg</file>
    <file alias="kassa-waiting-symbolic.svg">icons/kassa-waiting-symbolic.svg</file>
  </gresource>
</gresources>
