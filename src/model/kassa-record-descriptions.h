#pragma once

#include "model/kassa-fields.h"
#include "model/kassa-text.h"

/* In the order that a download stores them: what others refer to comes first. */
typedef enum
{
  KASSA_RECORD_BOOK,
  KASSA_RECORD_MEMBER,
  KASSA_RECORD_PERSON,
  KASSA_RECORD_ACCOUNT,
  KASSA_RECORD_CATEGORY,
  KASSA_RECORD_PAYEE,
  KASSA_RECORD_TAG,
  KASSA_RECORD_BUDGET,
  KASSA_RECORD_BUDGET_MOVE,
  KASSA_RECORD_BUDGET_CALENDAR,
  KASSA_RECORD_BUDGET_SETTINGS,
  KASSA_RECORD_BUDGET_POLICY,
  KASSA_RECORD_RATE,
  KASSA_RECORD_REFERENCE_RATES,
  KASSA_RECORD_SCHEDULE,
  KASSA_RECORD_SKIP,
  KASSA_RECORD_RULE,
  KASSA_RECORD_SETTLEMENT,
  KASSA_RECORD_BOOKING,
  KASSA_RECORD_BALANCE,
  KASSA_RECORD_HELD_AMOUNT,
  KASSA_RECORD_PERIOD,
  KASSA_RECORD_MATCH,
  KASSA_RECORD_ATTACHMENT,
  KASSA_RECORD_SAVED_FILTER,
  KASSA_RECORD_SAVED_REPORT,
  KASSA_RECORD_IGNORED_SERIES,
  KASSA_RECORD_LOAN_TERMS,
  KASSA_RECORD_REIMBURSEMENT,
  KASSA_RECORD_REPAYMENT,
  KASSA_RECORD_SHOPPING_ITEM,
  KASSA_RECORD_CONFLICT,
  KASSA_RECORD_PROPOSAL,
  KASSA_N_RECORD_TYPES,
} KassaRecordType;

typedef enum
{
  KASSA_FIELD_NAME,
  KASSA_FIELD_TEXT,
  KASSA_FIELD_FLAG,
  KASSA_FIELD_INTEGER,
  KASSA_FIELD_AMOUNT,
  KASSA_FIELD_DATE,
  KASSA_FIELD_CURRENCY,
  KASSA_FIELD_ID,
  KASSA_FIELD_REFERENCE,
  KASSA_FIELD_OBJECT,
  KASSA_FIELD_ANY,
} KassaFieldKind;

typedef enum
{
  KASSA_FIELD_REQUIRED = 1 << 0,
  /* An array of values of the field's kind. */
  KASSA_FIELD_LIST = 1 << 1,
} KassaFieldFlags;

typedef struct KassaField KassaField;

struct KassaField
{
  const char *name;
  const char *label; /* untranslated; NULL for what people never see */
  KassaFieldKind kind;
  KassaFieldFlags flags;
  const KassaField *members; /* of an object, up to one without a name */
};

typedef enum
{
  /* Found by its "name" field, of which the book keeps an index. */
  KASSA_RECORD_NAMED = 1 << 0,
  /* Deleting leaves a tombstone instead of a record in the trash. */
  KASSA_RECORD_PURGED = 1 << 1,
  /* Only the server writes it. */
  KASSA_RECORD_SERVER_OWNED = 1 << 2,
  /* A slot that is filled and emptied. Undo never deletes it. */
  KASSA_RECORD_PERMANENT = 1 << 3,
  /* Bookkeeping that neither the history nor a conflict shows. */
  KASSA_RECORD_INTERNAL = 1 << 4,
  /* A type with none of these three takes its scope from the records that it refers to. */
  /* Always the household's. */
  KASSA_RECORD_COMMON = 1 << 5,
  /* A new one is private if its author has private accounts. */
  KASSA_RECORD_PERSONAL = 1 << 6,
  /* Part of a budget, of which each scope has its own. */
  KASSA_RECORD_PER_SCOPE = 1 << 7,
} KassaRecordFlags;

typedef struct
{
  const char *name;
  const char *label; /* untranslated */
  KassaRecordFlags flags;
  const KassaField *fields;
  /* Rules across fields; may be NULL. */
  gboolean (*check) (JsonObject *fields, GError **error);
} KassaRecordInfo;

/* Any record may have this flag. It marks a delete as the Undo of the record's creation. */
#define KASSA_FIELD_WITHDRAWN "withdrawn"

const KassaRecordInfo *kassa_record_type_get_info (KassaRecordType type);
