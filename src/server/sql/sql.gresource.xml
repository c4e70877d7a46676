<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/kassa/sql">
    <file>shim/auth.sql</file>
    <file>shim/realtime.sql</file>
    <file>shim/roles.sql</file>
    <file>migrations/001-tables.sql</file>
    <file>migrations/002-helpers.sql</file>
    <file>migrations/003-members.sql</file>
    <file>migrations/004-push.sql</file>
    <file>migrations/005-pull.sql</file>
    <file>migrations/006-files.sql</file>
    <file>migrations/007-access.sql</file>
    <file>migrations/008-protocol.sql</file>
    <file>migrations/009-keys.sql</file>
    <file>migrations/010-hosting.sql</file>
    <file>migrations/011-scopes.sql</file>
    <file>migrations/012-packs.sql</file>
    <file>gateway/001-accounts.sql</file>
    <file>gateway/002-calls.sql</file>
    <file>gateway/003-administration.sql</file>
  </gresource>
</gresources>
