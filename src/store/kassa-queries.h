#pragma once

#include "store/accounts/kassa-accounts.h"
#include "store/activity/kassa-describe.h"
#include "store/attachments/kassa-attachments.h"
#include "store/book/kassa-blob-store.h"
#include "store/book/kassa-names.h"
#include "store/book/kassa-record.h"
#include "store/book/kassa-settings.h"
#include "store/book/kassa-sync-state.h"
#include "store/bookings/kassa-bookings.h"
#include "store/bookings/kassa-draft-money.h"
#include "store/bookings/kassa-postings.h"
#include "store/bookings/kassa-reconcile.h"
#include "store/budget/kassa-budget.h"
#include "store/budget/kassa-categories.h"
#include "store/people/kassa-members.h"
#include "store/people/kassa-people.h"
#include "store/replication/kassa-backlog.h"
#include "store/reports/kassa-reports.h"
#include "store/rules/kassa-rules.h"
#include "store/schedules/kassa-schedules.h"
#include "store/shopping/kassa-shopping.h"

/* The features' queries by book, for callers that have no connection. Each is documented with the function
 * that it calls. Those that read all bookings, which are the report and the two for reconciling, belong in a
 * KassaReadFunc. */

KassaAccount *kassa_book_load_account (KassaBook *book, const char *id, GError **error);
/* Whether the book's view includes the account. */
gboolean kassa_book_shows_account (KassaBook *book, const KassaAccount *account);
/* Those of both scopes, whatever the view. */
GPtrArray *kassa_book_load_accounts (KassaBook *book);
KassaScope kassa_book_get_record_scope (KassaBook *book, const char *id);
gboolean kassa_book_has_private_records (KassaBook *book);
gboolean kassa_book_has_private_accounts (KassaBook *book);
char *kassa_book_dup_member_name (KassaBook *book, const char *account);
GPtrArray *kassa_book_load_attachments (KassaBook *book, const char *booking);
gboolean kassa_book_has_sendable_changes (KassaBook *book);
gint64 kassa_book_get_blob_size (KassaBook *book, const char *hash);
GBytes *kassa_book_load_blob (KassaBook *book, const char *hash, GError **error);
GBytes *kassa_book_load_blob_chunk (KassaBook *book, const char *hash, guint part);
gboolean kassa_book_get_payee_defaults (KassaBook *book, const char *payee_id, KassaPayeeDefaults *defaults);
/* The first day of the budget period that today is in. */
KassaDate kassa_book_get_current_period (KassaBook *book);
GPtrArray *kassa_book_load_categories (KassaBook *book);
char *kassa_book_describe_record (KassaBook *book, const KassaRecord *record);
KassaId kassa_book_choose_payer (KassaBook *book, const KassaDraft *draft);
KassaDraft *kassa_book_load_draft (KassaBook *book, const char *id, GError **error);
const KassaCurrency *kassa_book_get_filter_currency (KassaBook *book, const KassaFilter *filter);
GPtrArray *kassa_book_load_members (KassaBook *book);
GPtrArray *kassa_book_load_names (KassaBook *book, KassaRecordType type);
GStrv kassa_book_complete_name (KassaBook *book, KassaRecordType type, const char *text, int limit);
char *kassa_book_dup_record_name (KassaBook *book, const char *id);
KassaId kassa_book_find_record (KassaBook *book, KassaRecordType type, const char *name);
KassaDraft *kassa_book_load_occurrence_draft (KassaBook *book, const char *schedule, KassaDate nominal,
                                              GError **error);
GArray *kassa_book_load_usual_shares (KassaBook *book, KassaDate *from);
GStrv kassa_book_explain_difference (KassaBook *book, const KassaBankBalance *bank);
KassaAmount kassa_book_get_cleared_balance (KassaBook *book, const KassaBankBalance *bank);
KassaRecord *kassa_book_load_record (KassaBook *book, KassaRecordType type, const char *id);
KassaReport *kassa_book_load_report (KassaBook *book, const KassaReportRequest *request);
const KassaCurrency *kassa_book_get_rule_currency (KassaBook *book, const char *account);
KassaRule *kassa_book_load_rule (KassaBook *book, const char *id, GError **error);
GPtrArray *kassa_book_load_rules (KassaBook *book);
KassaScheduleDraft *kassa_book_load_schedule_draft (KassaBook *book, const char *id, GError **error);
char *kassa_book_dup_name (KassaBook *book);
const KassaCurrency *kassa_book_get_currency (KassaBook *book);
GStrv kassa_book_list_ticked_items (KassaBook *book, char **names);
gboolean kassa_book_is_shared (KassaBook *book);
gboolean kassa_book_is_incomplete (KassaBook *book);
gboolean kassa_book_is_read_only (KassaBook *book);
KassaSyncState *kassa_book_load_sync_state (KassaBook *book);
