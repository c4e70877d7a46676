#pragma once

#include "model/kassa-id.h"
#include "model/kassa-json.h"
#include "model/kassa-shares.h"

/* A part of a split booking. */
typedef struct
{
  KassaAmount amount;
  char *category; /* a name, or NULL */
  char *note;
  KassaId seen_category;
  KassaId account; /* the other account of a transfer part, or empty */
} KassaSplit;

typedef enum
{
  KASSA_SHARED_AS_USUAL, /* by the household's default, if that applies */
  KASSA_SHARED_WITH_NOBODY,
  KASSA_SHARED_AS_GIVEN,
} KassaShareMode;

typedef enum
{
  KASSA_CLEARING_KEEP,
  KASSA_CLEARING_SET,
  KASSA_CLEARING_UNSET, /* takes a reconciled mark away too */
} KassaClearing;

/* A booking as a person enters it. The draft owns its strings, so set them with g_set_str(). Payee, category
 * and tags are names, and are created when saved if they are new. */
typedef struct KassaDraft KassaDraft;

struct KassaDraft
{
  KassaId id; /* empty for a new booking, until it is saved */
  KassaDate date;
  KassaId account;       /* empty if `payer` paid from outside the book */
  KassaAmount amount;    /* of a transfer: what leaves `account`, so not positive */
  KassaId to_account;    /* empty unless this is a transfer */
  KassaAmount to_amount; /* may be 0 if both accounts have one currency */
  char *payee;
  char *category; /* a transfer keeps it only if one of its accounts is off budget */
  GArray *splits; /* KassaSplit in the place of `category`, or NULL */
  char *tags;     /* names with commas between them */
  char *note;
  char *bank_text; /* as the statement had it; saving does not change it */
  gboolean
      is_income; /* a category that is new becomes one for income; otherwise money in is a refund to it */
  KassaClearing clearing[2]; /* in `account` and in `to_account` */

  KassaId payer;                 /* with an account, saving takes its owner instead */
  const KassaCurrency *currency; /* counts only without an account; NULL for the book's */
  KassaShareMode share_mode;
  GArray *shares; /* KassaShare; saving works out their amounts if they have weights */
  /* Saving refuses, with KASSA_ERROR_RECONCILED, to change a reconciled side's account, amount or date while
   * this is set. Clear it once the user has agreed. */
  gboolean locked;

  /* What the editor saw, so that saving writes only what it changed. */
  JsonObject *seen_fields;
  KassaDraft *seen;
};

/* Dated today. */
KassaDraft *kassa_draft_new (void);
/* Without what the editor saw. */
KassaDraft *kassa_draft_copy_values (const KassaDraft *self);
KassaDraft *kassa_draft_copy (const KassaDraft *self);
/* A new booking for today with the same contents. */
KassaDraft *kassa_draft_duplicate (const KassaDraft *self);
void kassa_draft_free (KassaDraft *self);
/* Takes the strings of `split`. */
void kassa_draft_append_split (KassaDraft *self, const KassaSplit *split);
void kassa_draft_add_split (KassaDraft *self, KassaAmount amount, const char *category, const char *note);
/* `category` counts only if one of the two accounts is off budget. */
void kassa_draft_add_transfer_split (KassaDraft *self, KassaAmount amount, const char *account,
                                     const char *category, const char *note);
/* Gives all of the booking one category, except for its transfer parts, which stay. */
void kassa_draft_set_category (KassaDraft *self, const char *category);
gboolean kassa_draft_has_transfer_parts (const KassaDraft *self);
/* The amount without the transfer parts, which is what shares divide. */
KassaAmount kassa_draft_get_shared_amount (const KassaDraft *self);
/* With a weight, or with weight 0 and an exact amount. It sets the mode too. */
void kassa_draft_add_share (KassaDraft *self, const char *person, gint64 weight, KassaAmount amount);
/* Whether the booking was cleared in that account when it was loaded. */
gboolean kassa_draft_was_cleared (const KassaDraft *self, const char *account);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaDraft, kassa_draft_free)
