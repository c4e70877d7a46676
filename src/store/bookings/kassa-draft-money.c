#include "store/bookings/kassa-draft-money.h"

#include "model/kassa-booking.h"
#include "model/kassa-error.h"
#include "model/kassa-text.h"
#include "store/accounts/kassa-accounts.h"
#include "store/book/kassa-book-private.h"
#include "store/book/kassa-names.h"
#include "store/people/kassa-people.h"
#include "store/scopes/kassa-counterparts.h"

#include <glib/gi18n.h>

static gboolean
set_category (KassaTransaction *transaction, JsonObject *object, const char *name, gboolean income,
              GError **error)
{
  g_autoptr (JsonObject) fields = json_object_new ();
  KassaId id;

  KASSA_SET (fields, category, income, income);
  if (!kassa_names_ensure (transaction, KASSA_RECORD_CATEGORY, name, fields, &id, error))
    return FALSE;
  KASSA_SET (object, money, category, id.text);
  return TRUE;
}

/* Fails if the transfer part at `index` names the booking's own account or that of an earlier part. A merge
 * of accounts can have that result, and must not prevent other edits. */
static gboolean
check_distinct_account (const KassaDraft *draft, guint index, GError **error)
{
  const KassaSplit *splits = (const KassaSplit *) draft->splits->data;
  const char *account = splits[index].account.text;
  KassaBooking seen = kassa_booking_view (draft->seen_fields);
  int count = 1 + g_str_equal (account, draft->account.text), seen_count = 0;

  for (guint i = 0; i < index; i++)
    count += g_str_equal (account, splits[i].account.text);
  for (int i = 0; i < seen.n_sides; i++)
    seen_count += g_strcmp0 (account, seen.sides[i].account) == 0;
  if (count <= MAX (seen_count, 1))
    return TRUE;
  return kassa_fail (error, KASSA_ERROR_INVALID, "%s",
                     g_str_equal (account, draft->account.text)
                         ? _ ("A transfer needs two different accounts")
                         : _ ("Only one part can be a transfer with the same account"));
}

static gboolean
set_part_account (KassaDb *db, JsonObject *part, const KassaDraft *draft, guint index,
                  gboolean *takes_category, GError **error)
{
  const char *account = g_array_index (draft->splits, KassaSplit, index).account.text;
  KassaTransferTerms terms = { .has_one_currency = TRUE, .takes_category = TRUE };

  kassa_accounts_get_transfer_terms (db, draft->account.text, account, &terms);
  if (!terms.has_one_currency)
    return kassa_fail (
        error, KASSA_ERROR_INVALID,
        _ ("A part can only be a transfer with an account in the same currency; book a separate transfer"));
  if (kassa_scope_find (db, account) != kassa_scope_find (db, draft->account.text))
    return kassa_fail (
        error, KASSA_ERROR_INVALID,
        _ ("A part cannot be a transfer between a private and a shared account; book a separate transfer"));
  *takes_category = terms.takes_category;
  KASSA_SET (part, split, account, account);
  return check_distinct_account (draft, index, error);
}

static gboolean
set_splits (KassaTransaction *transaction, JsonObject *entered, const KassaDraft *draft, GError **error)
{
  GArray *splits = draft->splits;
  JsonArray *parts = json_array_new ();

  KASSA_SET (entered, money, splits, parts);
  KASSA_UNSET (entered, money, category);
  for (guint i = 0; i < splits->len; i++)
    {
      const KassaSplit *split = &g_array_index (splits, KassaSplit, i);
      g_autofree char *seen_name =
          kassa_names_dup (kassa_transaction_get_db (transaction), split->seen_category.text);
      g_autoptr (JsonObject) part = json_object_new ();
      gboolean takes_category = TRUE;

      if (split->account.text[0]
          && !set_part_account (kassa_transaction_get_db (transaction), part, draft, i, &takes_category,
                                error))
        return FALSE;
      KASSA_SET (part, split, amount, split->amount);
      KASSA_SET (part, split, note, split->note);
      KASSA_SET (part, split, category, takes_category ? split->seen_category.text : NULL);
      if (takes_category && !kassa_text_equal (split->category, seen_name)
          && !set_category (transaction, part, split->category, draft->is_income && split->amount > 0, error))
        return FALSE;
      json_array_add_object_element (parts, kassa_json_merge (part, NULL));
    }
  return TRUE;
}

static gboolean
set_transfer (KassaDb *db, JsonObject *entered, const KassaDraft *draft, gboolean *takes_category,
              GError **error)
{
  KassaTransferTerms terms = { .takes_category = TRUE };

  /* The book lacks an account that has not arrived, or that another member has made private. */
  if (!kassa_accounts_get_transfer_terms (db, draft->account.text, draft->to_account.text, &terms))
    terms.has_one_currency =
        draft->to_amount == 0 || (draft->seen && draft->seen->to_amount == -draft->seen->amount);
  if (terms.has_one_currency && draft->to_amount != 0 && draft->to_amount != -draft->amount)
    return kassa_fail (error, KASSA_ERROR_INVALID,
                       _ ("A transfer within one currency must deliver the amount that it takes"));
  *takes_category = terms.takes_category;
  KASSA_SET (entered, money, to_account, draft->to_account.text);
  KASSA_SET (entered, money, to_amount, terms.has_one_currency ? -draft->amount : draft->to_amount);
  return TRUE;
}

const KassaCurrency *
kassa_draft_get_currency (const KassaDraft *draft, KassaDb *db)
{
  return draft->currency && !draft->account.text[0]
             ? draft->currency
             : kassa_names_get_currency (db, kassa_id_get_key (draft->account.text));
}

/* The payer is fixed when booked, so that a change of the account's owner moves no debt. */
KassaId
kassa_draft_choose_payer (KassaDb *db, const KassaDraft *draft)
{
  const KassaDraft *seen = draft->seen;

  if (draft->account.text[0] == '\0')
    return draft->payer;
  if (seen && g_str_equal (seen->account.text, draft->account.text)
      && (kassa_id_get_key (seen->payer.text) != 0 || draft->share_mode == KASSA_SHARED_WITH_NOBODY))
    return kassa_id_get_key (seen->payer.text) ? seen->payer : (KassaId){ "" };

  KassaId owner = kassa_counterparts_get_owner (db, draft->account.text);
  return owner.text[0] || kassa_scope_find (db, draft->account.text) != KASSA_SCOPE_PRIVATE ? owner
                                                                                            : draft->payer;
}

GArray *
kassa_draft_get_usual_shares (KassaBook *book, const KassaDraft *draft)
{
  KassaDb *db = kassa_book_get_db (book);
  g_autoptr (JsonObject) money = json_object_new ();
  KassaDate from;

  KASSA_SET (money, money, account, draft->account.text);
  KASSA_SET (money, money, payer, kassa_draft_choose_payer (db, draft).text);
  KASSA_SET (money, money, category,
             kassa_names_find (db, KASSA_RECORD_CATEGORY, draft->category ? draft->category : "").text);
  /* An amount that is still to be typed is taken for an expense. */
  KASSA_SET (money, money, amount, draft->amount ? draft->amount : -1);
  kassa_people_share_as_usual (db, money, draft->date);

  GArray *shares = KASSA_GET_NODE (money, money, shares) ? kassa_people_load_usual_shares (db, &from) : NULL;
  if (shares)
    kassa_shares_divide (&g_array_index (shares, KassaShare, 0), shares->len,
                         kassa_draft_get_shared_amount (draft));
  return shares;
}

/* Whether the draft still has the shares of an expense that a person paid. They lapse in a joint account. */
static gboolean
keeps_personal_shares (const KassaDraft *draft)
{
  GArray *seen = draft->seen ? draft->seen->shares : NULL;

  if (!seen || !kassa_id_get_key (draft->seen->payer.text) || seen->len != draft->shares->len)
    return FALSE;
  for (guint i = 0; i < seen->len; i++)
    if (!g_str_equal (g_array_index (seen, KassaShare, i).person.text,
                      g_array_index (draft->shares, KassaShare, i).person.text))
      return FALSE;
  return TRUE;
}

/* What exact shares leave of a purchase from a joint account is the household's own. */
static void
assign_remainder_to_household (GArray *shares, KassaAmount amount)
{
  KassaShare remainder = { { KASSA_HOUSEHOLD_ID }, .amount = amount };

  if (g_array_index (shares, KassaShare, 0).weight > 0)
    return;
  for (guint i = shares->len; i-- > 0;)
    if (shares->len > 1
        && g_str_equal (g_array_index (shares, KassaShare, i).person.text, KASSA_HOUSEHOLD_ID))
      g_array_remove_index (shares, i);
    else
      kassa_amount_add (&remainder.amount, -g_array_index (shares, KassaShare, i).amount, NULL);
  if (remainder.amount != 0 && (remainder.amount < 0) == (amount < 0)
      && ABS (remainder.amount) <= ABS (amount))
    g_array_append_val (shares, remainder);
}

static gboolean
set_people (KassaDb *db, JsonObject *entered, const KassaDraft *draft, GError **error)
{
  KassaId payer = kassa_draft_choose_payer (db, draft);
  gboolean is_joint = draft->account.text[0] && !payer.text[0];

  KASSA_SET (entered, money, payer, payer.text);
  if (draft->share_mode != KASSA_SHARED_AS_GIVEN || !draft->shares
      || (is_joint && keeps_personal_shares (draft)))
    return TRUE;
  if (!kassa_people_check_shares (draft->shares, error))
    return FALSE;

  g_autoptr (GArray) shares = g_array_copy (draft->shares);
  if (is_joint)
    {
      KASSA_SET (entered, money, payer, KASSA_HOUSEHOLD_ID);
      assign_remainder_to_household (shares, kassa_draft_get_shared_amount (draft));
    }
  KASSA_SET (entered, money, shares, kassa_people_divide (shares, kassa_draft_get_shared_amount (draft)));
  return TRUE;
}

JsonObject *
kassa_draft_build_money (KassaTransaction *transaction, const KassaDraft *draft, GError **error)
{
  static const char *const unset_unless_entered[] = { "to_account", "to_amount", "splits",
                                                      "payer",      "shares",    "unshared" };
  KassaDb *db = kassa_transaction_get_db (transaction);
  g_autoptr (JsonObject) entered = json_object_new ();
  gboolean transfer = draft->to_account.text[0] != '\0', takes_category = TRUE;

  for (guint i = 0; i < G_N_ELEMENTS (unset_unless_entered); i++)
    json_object_set_null_member (entered, unset_unless_entered[i]);
  KASSA_SET (entered, money, account, draft->account.text);
  KASSA_SET (entered, money, currency,
             draft->currency && !draft->account.text[0] ? draft->currency->code : NULL);
  KASSA_SET (entered, money, amount, draft->amount);
  if (transfer ? !set_transfer (db, entered, draft, &takes_category, error)
               : !set_people (db, entered, draft, error))
    return NULL;

  if (!transfer && draft->splits && draft->splits->len > 0)
    {
      if (!set_splits (transaction, entered, draft, error))
        return NULL;
    }
  else if (!takes_category)
    KASSA_UNSET (entered, money, category);
  else if (!kassa_text_equal (draft->category, draft->seen ? draft->seen->category : NULL)
           && !set_category (transaction, entered, draft->category, draft->is_income, error))
    return NULL;

  /* Laid over what was there, which keeps members that only a newer Kassa knows. */
  return kassa_json_merge (KASSA_GET (draft->seen_fields, booking, money), entered);
}
