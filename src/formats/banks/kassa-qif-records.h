#pragma once

#include "formats/common/kassa-date-order.h"

/* A QIF file as records of fields, with what they show of its dates and numbers. */

typedef enum
{
  KASSA_QIF_BOOKING,
  KASSA_QIF_INVESTMENT,
  KASSA_QIF_ACCOUNT,
  KASSA_QIF_CATEGORY,
  KASSA_QIF_OTHER, /* classes, prices and memorised payees */
} KassaQifType;

typedef struct
{
  char code;
  guint line;
  char *text; /* in the file's text; may be empty */
} KassaQifField;

typedef struct
{
  KassaQifType type;
  KassaAccountKind kind; /* of the account, as the section's heading has it */
  guint first_field, n_fields;
} KassaQifRecord;

typedef struct
{
  GArray *records, *fields;
  KassaDateOrder date_order;
  char decimal_mark;
} KassaQif;

/* What a record does to its account's cash. */
typedef struct
{
  int sign;                /* of its amount; 0 for an investment's action that moves only securities */
  gboolean is_transferred; /* another account pays or receives the amount instead, as with "BuyX" */
} KassaQifAction;

gboolean kassa_qif_init (KassaQif *self, char *text, const KassaReadOptions *options, KassaReadReport *report,
                         GCancellable *cancellable, GError **error);
void kassa_qif_clear (KassaQif *self);

/* The first field with that code, or NULL. */
const KassaQifField *kassa_qif_find (const KassaQif *self, const KassaQifRecord *record, char code);
/* Its text; NULL rather than empty. */
char *kassa_qif_get (const KassaQif *self, const KassaQifRecord *record, char code);
KassaQifAction kassa_qif_get_action (const KassaQif *self, const KassaQifRecord *record);
gboolean kassa_qif_read_amount (const KassaQif *self, const KassaQifField *field, KassaMilli *amount,
                                GError **error);

#define KASSA_QIF_FOREACH_FIELD(field, qif, record)                                                          \
  for (const KassaQifField *(field) = &g_array_index ((qif)->fields, KassaQifField, (record)->first_field),  \
                           *end_ = (field) + (record)->n_fields;                                             \
       (field) < end_; (field)++)

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (KassaQif, kassa_qif_clear)
