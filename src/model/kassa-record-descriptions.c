#include "model/kassa-record-descriptions.h"

#include "model/kassa-booking.h"
#include "model/kassa-error.h"
#include "model/kassa-rate.h"
#include "model/kassa-recurrence.h"

#include <glib/gi18n.h>

#define FLAG_ONE 0
#define FLAG_LIST KASSA_FIELD_LIST
#define FLAG_OPTIONAL 0
#define FLAG_REQUIRED KASSA_FIELD_REQUIRED
#define none_fields NULL

#define DESCRIBE_FIELD(type, name, label, kind, shape, presence, members)                                    \
  { #name, (label), KASSA_FIELD_##kind, FLAG_##shape + FLAG_##presence, members##_fields },
#define DESCRIBE_TYPE(type)                                                                                  \
  static const KassaField type##_fields[] = { KASSA_FIELDS_##type (DESCRIBE_FIELD, type){ NULL } };

KASSA_FOREACH_FIELD_TYPE (DESCRIBE_TYPE)

static gboolean
check_book (JsonObject *fields, GError **error)
{
  gint64 payday = KASSA_GET (fields, book, payday);

  return !KASSA_GET_NODE (fields, book, payday) || (payday >= 1 && payday <= 31)
         || kassa_fail (error, KASSA_ERROR_INVALID, _ ("Payday is a day of the month, from 1 to 31"));
}

static gboolean
check_rate (JsonObject *fields, GError **error)
{
  const KassaCurrency *currency = kassa_currency_lookup (KASSA_GET (fields, book, currency), NULL);
  const char *text = KASSA_GET (fields, rate, rate);

  return !text || kassa_rate_parse (text, currency, currency, &(KassaRate){ 0 }, error);
}

static gboolean
check_schedule (JsonObject *fields, GError **error)
{
  return kassa_booking_check (fields, error)
         && kassa_recurrence_from_json (KASSA_GET (fields, schedule, rule), &(KassaRecurrence){ 0 }, error);
}

static const KassaRecordInfo record_types[KASSA_N_RECORD_TYPES] = {
  [KASSA_RECORD_BOOK] = { "book", N_ ("Book"), KASSA_RECORD_PERMANENT | KASSA_RECORD_COMMON, book_fields,
                          check_book },
  [KASSA_RECORD_MEMBER] = { "member", N_ ("Member"), KASSA_RECORD_SERVER_OWNED | KASSA_RECORD_COMMON,
                            member_fields },
  [KASSA_RECORD_PERSON] = { "person", N_ ("Person"), KASSA_RECORD_NAMED | KASSA_RECORD_COMMON,
                            person_fields },
  [KASSA_RECORD_ACCOUNT] = { "account", N_ ("Account"), KASSA_RECORD_NAMED, account_fields },
  [KASSA_RECORD_CATEGORY] = { "category", N_ ("Category"), KASSA_RECORD_NAMED | KASSA_RECORD_PERSONAL,
                              category_fields },
  [KASSA_RECORD_PAYEE] = { "payee", N_ ("Payee"), KASSA_RECORD_NAMED | KASSA_RECORD_PERSONAL, named_fields },
  [KASSA_RECORD_TAG] = { "tag", N_ ("Tag"), KASSA_RECORD_NAMED | KASSA_RECORD_PERSONAL, named_fields },
  [KASSA_RECORD_BUDGET] = { "budget", N_ ("Budget"), KASSA_RECORD_PERMANENT | KASSA_RECORD_PER_SCOPE,
                            budget_fields },
  [KASSA_RECORD_BUDGET_MOVE] = { "budget_move", N_ ("Move between categories"), KASSA_RECORD_PER_SCOPE,
                                 budget_move_fields },
  [KASSA_RECORD_BUDGET_CALENDAR] = { "budget_calendar", N_ ("Budget periods"),
                                     KASSA_RECORD_PERMANENT | KASSA_RECORD_PER_SCOPE,
                                     budget_calendar_fields },
  [KASSA_RECORD_BUDGET_SETTINGS] = { "budget_settings", N_ ("Budget Settings"),
                                     KASSA_RECORD_PERMANENT | KASSA_RECORD_PER_SCOPE,
                                     budget_settings_fields },
  [KASSA_RECORD_BUDGET_POLICY] = { "budget_policy", N_ ("Target and rollover"),
                                   KASSA_RECORD_PERMANENT | KASSA_RECORD_PER_SCOPE, budget_policy_fields },
  [KASSA_RECORD_RATE] = { "rate", N_ ("Exchange rate"), KASSA_RECORD_PERMANENT | KASSA_RECORD_COMMON,
                          rate_fields, check_rate },
  [KASSA_RECORD_REFERENCE_RATES] = { "reference_rates", N_ ("Exchange rate"),
                                     KASSA_RECORD_PERMANENT | KASSA_RECORD_COMMON | KASSA_RECORD_INTERNAL,
                                     reference_rates_fields },
  [KASSA_RECORD_SCHEDULE] = { "schedule", N_ ("Schedule"), 0, schedule_fields, check_schedule },
  [KASSA_RECORD_SKIP] = { "skip", N_ ("Skipped date"), 0, skip_fields },
  [KASSA_RECORD_RULE] = { "rule", N_ ("Rule"), KASSA_RECORD_PERSONAL, rule_fields },
  [KASSA_RECORD_SETTLEMENT] = { "settlement", N_ ("Settling up"), KASSA_RECORD_COMMON, settlement_fields },
  [KASSA_RECORD_BOOKING] = { "booking", N_ ("Booking"), 0, booking_fields, kassa_booking_check },
  [KASSA_RECORD_BALANCE] = { "balance", N_ ("Balance"), 0, balance_fields },
  [KASSA_RECORD_HELD_AMOUNT] = { "held_amount", N_ ("Balance"), KASSA_RECORD_INTERNAL, held_amount_fields },
  [KASSA_RECORD_PERIOD] = { "period", N_ ("Balance"), KASSA_RECORD_INTERNAL, period_fields },
  [KASSA_RECORD_MATCH] = { "match", N_ ("Possible duplicate"), KASSA_RECORD_INTERNAL, match_fields },
  [KASSA_RECORD_ATTACHMENT] = { "attachment", N_ ("Receipt"), KASSA_RECORD_PURGED, attachment_fields },
  [KASSA_RECORD_SAVED_FILTER] = { "saved_filter", N_ ("Saved filter"), KASSA_RECORD_PERSONAL,
                                  saved_filter_fields },
  [KASSA_RECORD_SAVED_REPORT] = { "saved_report", N_ ("Saved report"), KASSA_RECORD_PERSONAL,
                                  saved_report_fields },
  [KASSA_RECORD_IGNORED_SERIES] = { "ignored_series", N_ ("Ignored recurring payment"), 0,
                                    ignored_series_fields },
  [KASSA_RECORD_LOAN_TERMS] = { "loan_terms", N_ ("Loan terms"), 0, loan_terms_fields },
  [KASSA_RECORD_REIMBURSEMENT] = { "reimbursement", N_ ("Reimbursable expense"), 0, reimbursement_fields },
  [KASSA_RECORD_REPAYMENT] = { "repayment", N_ ("Repayment"), 0, repayment_fields },
  [KASSA_RECORD_SHOPPING_ITEM] = { "shopping_item", N_ ("Shopping item"),
                                   KASSA_RECORD_PURGED | KASSA_RECORD_COMMON, shopping_item_fields },
  [KASSA_RECORD_CONFLICT] = { "conflict", N_ ("Conflict"), 0, conflict_fields },
  [KASSA_RECORD_PROPOSAL] = { "proposal", N_ ("Lost change"),
                              KASSA_RECORD_PURGED | KASSA_RECORD_COMMON | KASSA_RECORD_INTERNAL,
                              proposal_fields },
};

const KassaRecordInfo *
kassa_record_type_get_info (KassaRecordType type)
{
  return &record_types[type];
}
