#include "store/kassa-queries.h"

#include "store/book/kassa-book-private.h"
#include "store/scopes/kassa-counterparts.h"

KassaAccount *
kassa_book_load_account (KassaBook *book, const char *id, GError **error)
{
  return kassa_account_load (kassa_book_get_db (book), id, error);
}

gboolean
kassa_book_shows_account (KassaBook *book, const KassaAccount *account)
{
  return kassa_view_shows (kassa_book_get_db (book), KASSA_RECORD_ACCOUNT, account->scope);
}

GPtrArray *
kassa_book_load_accounts (KassaBook *book)
{
  KASSA_HOLD_VIEW (kassa_book_get_db (book), KASSA_VIEW_ALL);

  return kassa_accounts_load (kassa_book_get_db (book));
}

KassaScope
kassa_book_get_record_scope (KassaBook *book, const char *id)
{
  return kassa_scope_find (kassa_book_get_db (book), id);
}

gboolean
kassa_book_has_private_records (KassaBook *book)
{
  return kassa_scope_has_private_records (kassa_book_get_db (book));
}

gboolean
kassa_book_has_private_accounts (KassaBook *book)
{
  return kassa_scope_has_private_accounts (kassa_book_get_db (book));
}

char *
kassa_book_dup_member_name (KassaBook *book, const char *account)
{
  return kassa_counterparts_dup_member_name (kassa_book_get_db (book), account);
}

GPtrArray *
kassa_book_load_attachments (KassaBook *book, const char *booking)
{
  return kassa_attachments_load (kassa_book_get_db (book), booking);
}

gboolean
kassa_book_has_sendable_changes (KassaBook *book)
{
  return kassa_backlog_is_sendable (kassa_book_get_db (book));
}

gint64
kassa_book_get_blob_size (KassaBook *book, const char *hash)
{
  return kassa_blob_store_get_size (kassa_book_get_db (book), hash);
}

GBytes *
kassa_book_load_blob (KassaBook *book, const char *hash, GError **error)
{
  return kassa_blob_store_load (kassa_book_get_db (book), hash, error);
}

GBytes *
kassa_book_load_blob_chunk (KassaBook *book, const char *hash, guint part)
{
  return kassa_blob_store_load_chunk (kassa_book_get_db (book), hash, part);
}

gboolean
kassa_book_get_payee_defaults (KassaBook *book, const char *payee_id, KassaPayeeDefaults *defaults)
{
  return kassa_bookings_get_payee_defaults (kassa_book_get_db (book), payee_id, defaults);
}

KassaDate
kassa_book_get_current_period (KassaBook *book)
{
  return kassa_book_get_budget_period (book, kassa_date_today ()).first_day;
}

GPtrArray *
kassa_book_load_categories (KassaBook *book)
{
  return kassa_categories_load (kassa_book_get_db (book));
}

char *
kassa_book_describe_record (KassaBook *book, const KassaRecord *record)
{
  return kassa_describe_record (kassa_book_get_db (book), record);
}

KassaId
kassa_book_choose_payer (KassaBook *book, const KassaDraft *draft)
{
  return kassa_draft_choose_payer (kassa_book_get_db (book), draft);
}

KassaDraft *
kassa_book_load_draft (KassaBook *book, const char *id, GError **error)
{
  return kassa_draft_load (kassa_book_get_db (book), id, error);
}

const KassaCurrency *
kassa_book_get_filter_currency (KassaBook *book, const KassaFilter *filter)
{
  return kassa_filter_get_currency (filter, kassa_book_get_db (book));
}

GPtrArray *
kassa_book_load_members (KassaBook *book)
{
  return kassa_members_load (kassa_book_get_db (book));
}

GPtrArray *
kassa_book_load_names (KassaBook *book, KassaRecordType type)
{
  return kassa_named_load (kassa_book_get_db (book), type);
}

GStrv
kassa_book_complete_name (KassaBook *book, KassaRecordType type, const char *text, int limit)
{
  return kassa_names_complete (kassa_book_get_db (book), type, text, limit);
}

char *
kassa_book_dup_record_name (KassaBook *book, const char *id)
{
  return kassa_names_dup (kassa_book_get_db (book), id);
}

KassaId
kassa_book_find_record (KassaBook *book, KassaRecordType type, const char *name)
{
  return kassa_names_find (kassa_book_get_db (book), type, name);
}

KassaDraft *
kassa_book_load_occurrence_draft (KassaBook *book, const char *schedule, KassaDate nominal, GError **error)
{
  return kassa_occurrence_load_draft (kassa_book_get_db (book), schedule, nominal, error);
}

GArray *
kassa_book_load_usual_shares (KassaBook *book, KassaDate *from)
{
  return kassa_people_load_usual_shares (kassa_book_get_db (book), from);
}

GStrv
kassa_book_explain_difference (KassaBook *book, const KassaBankBalance *bank)
{
  return kassa_reconcile_explain (kassa_book_get_db (book), bank);
}

KassaAmount
kassa_book_get_cleared_balance (KassaBook *book, const KassaBankBalance *bank)
{
  return kassa_reconcile_get_cleared (kassa_book_get_db (book), bank);
}

KassaRecord *
kassa_book_load_record (KassaBook *book, KassaRecordType type, const char *id)
{
  return kassa_record_load (kassa_book_get_db (book), type, id);
}

KassaReport *
kassa_book_load_report (KassaBook *book, const KassaReportRequest *request)
{
  return kassa_report_load (kassa_book_get_db (book), request);
}

const KassaCurrency *
kassa_book_get_rule_currency (KassaBook *book, const char *account)
{
  return kassa_rule_get_account_currency (kassa_book_get_db (book), account);
}

KassaRule *
kassa_book_load_rule (KassaBook *book, const char *id, GError **error)
{
  return kassa_rule_load (kassa_book_get_db (book), id, error);
}

GPtrArray *
kassa_book_load_rules (KassaBook *book)
{
  return kassa_rules_load (kassa_book_get_db (book));
}

KassaScheduleDraft *
kassa_book_load_schedule_draft (KassaBook *book, const char *id, GError **error)
{
  return kassa_schedule_draft_load (kassa_book_get_db (book), id, error);
}

char *
kassa_book_dup_name (KassaBook *book)
{
  return kassa_settings_dup_name (kassa_book_get_db (book));
}

const KassaCurrency *
kassa_book_get_currency (KassaBook *book)
{
  return kassa_settings_get_currency (kassa_book_get_db (book));
}

GStrv
kassa_book_list_ticked_items (KassaBook *book, char **names)
{
  return kassa_shopping_list_done (kassa_book_get_db (book), names);
}

gboolean
kassa_book_is_shared (KassaBook *book)
{
  return kassa_sync_state_is_active (kassa_book_get_db (book));
}

gboolean
kassa_book_is_incomplete (KassaBook *book)
{
  return kassa_sync_state_is_incomplete (kassa_book_get_db (book));
}

gboolean
kassa_book_is_read_only (KassaBook *book)
{
  return kassa_sync_state_is_read_only (kassa_book_get_db (book));
}

KassaSyncState *
kassa_book_load_sync_state (KassaBook *book)
{
  return kassa_sync_state_load (kassa_book_get_db (book));
}
