#include "store/bookings/kassa-draft-cells.h"

#include "model/kassa-error.h"
#include "model/kassa-expression.h"
#include "store/accounts/kassa-accounts.h"
#include "store/book/kassa-book-private.h"
#include "store/book/kassa-names.h"
#include "store/bookings/kassa-draft-money.h"

#include <glib/gi18n.h>

static gboolean
is_transfer (const KassaDraft *self)
{
  return self->to_account.text[0] != '\0';
}

static KassaId
get_side_account (const KassaDraft *self, int side)
{
  return side == 0 ? self->account : self->to_account;
}

static const KassaCurrency *
get_side_currency (const KassaDraft *self, KassaDb *db, int side)
{
  return side == 0 ? kassa_draft_get_currency (self, db)
                   : kassa_names_get_currency (db, kassa_id_get_key (self->to_account.text));
}

/* `peer` is the other account of the booking or part, or empty. */
static gboolean
takes_category (const KassaDraft *self, KassaDb *db, const KassaId *peer)
{
  KassaTransferTerms terms = { .takes_category = TRUE };

  if (peer->text[0])
    kassa_accounts_get_transfer_terms (db, self->account.text, peer->text, &terms);
  return terms.takes_category;
}

static gboolean
has_exact_shares (const KassaDraft *self)
{
  return self->shares && self->shares->len > 0 && g_array_index (self->shares, KassaShare, 0).weight == 0;
}

/* The member behind a cell of plain text; NULL for any other cell. */
static char **
find_text_member (const KassaDraft *draft, KassaDb *db, KassaDraftCell cell)
{
  KassaDraft *self = (KassaDraft *) draft;

  if (cell.line > (self->splits ? self->splits->len : 0))
    return NULL;

  KassaSplit *part = cell.line > 0 ? &g_array_index (self->splits, KassaSplit, cell.line - 1) : NULL;
  switch (cell.column)
    {
    case KASSA_BOOKING_COLUMN_PAYEE:
      return part ? NULL : &self->payee;
    case KASSA_BOOKING_COLUMN_TAGS:
      return part ? NULL : &self->tags;
    case KASSA_BOOKING_COLUMN_NOTE:
      return part ? &part->note : &self->note;
    case KASSA_BOOKING_COLUMN_CATEGORY:
      if (part)
        return takes_category (self, db, &part->account) ? &part->category : NULL;
      return !self->splits && takes_category (self, db, &self->to_account) ? &self->category : NULL;
    default:
      return NULL;
    }
}

char *
kassa_draft_dup_cell_text (const KassaDraft *self, KassaBook *book, KassaDraftCell cell)
{
  KassaDb *db = kassa_book_get_db (book);
  char **member = find_text_member (self, db, cell);
  KassaId account = get_side_account (self, cell.side);

  if (member)
    return g_strdup (*member ? *member : "");
  if (cell.line > 0 || self->locked || (cell.side > 0 && !is_transfer (self)))
    return NULL;
  if (cell.column == KASSA_BOOKING_COLUMN_DATE)
    return kassa_date_format_editable (self->date);
  if (cell.column == KASSA_BOOKING_COLUMN_ACCOUNT && account.text[0])
    return kassa_names_dup (db, account.text);
  if (cell.column == KASSA_BOOKING_COLUMN_AMOUNT && !self->splits && !has_exact_shares (self))
    return kassa_amount_format (cell.side == 0 ? self->amount : self->to_amount,
                                get_side_currency (self, db, cell.side), KASSA_AMOUNT_FORMAT_EDITABLE);
  return NULL;
}

static gboolean
set_amount (KassaDraft *self, KassaDb *db, int side, const char *text, GError **error)
{
  const KassaCurrency *currency = get_side_currency (self, db, side);
  KassaAmount *member = side == 0 ? &self->amount : &self->to_amount, amount;
  gboolean was_inflow = is_transfer (self) ? side > 0 : *member > 0;

  text += strspn (text, " ");
  if (*text == '\0')
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("Enter an amount"));
  if (!kassa_expression_evaluate (text, currency, &amount, error))
    return FALSE;

  gboolean inflow = amount >= 0 && (*text == '+' || was_inflow);
  if (is_transfer (self) && inflow != was_inflow)
    return kassa_fail (error, KASSA_ERROR_INVALID,
                       _ ("To reverse a transfer, open it and swap its accounts"));
  *member = inflow ? amount : -ABS (amount);
  if (is_transfer (self) && currency == get_side_currency (self, db, !side))
    *(side == 0 ? &self->to_amount : &self->amount) = -*member;
  return TRUE;
}

static gboolean
set_account (KassaDraft *self, KassaDb *db, int side, const char *name, GError **error)
{
  KassaId account;

  if (!kassa_names_require (db, KASSA_RECORD_ACCOUNT, name, &account, error))
    return FALSE;
  if (is_transfer (self) && g_str_equal (account.text, get_side_account (self, !side).text))
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("A transfer needs two different accounts"));
  if (self->seen
      && kassa_names_get_currency (db, kassa_id_get_key (account.text)) != get_side_currency (self, db, side))
    return kassa_fail (error, KASSA_ERROR_INVALID,
                       _ ("That account has another currency; open the booking to enter its amount too"));
  *(side == 0 ? &self->account : &self->to_account) = account;
  return TRUE;
}

gboolean
kassa_draft_set_cell_text (KassaDraft *self, KassaBook *book, KassaDraftCell cell, const char *text,
                           GError **error)
{
  KassaDb *db = kassa_book_get_db (book);
  char **member = find_text_member (self, db, cell);

  if (member)
    {
      g_set_str (member, text);
      self->is_income = self->amount > 0;
      return TRUE;
    }
  if (cell.column == KASSA_BOOKING_COLUMN_AMOUNT)
    return set_amount (self, db, cell.side, text, error);
  if (cell.column == KASSA_BOOKING_COLUMN_ACCOUNT)
    return set_account (self, db, cell.side, text, error);
  g_return_val_if_fail (cell.column == KASSA_BOOKING_COLUMN_DATE, FALSE);

  KassaDate date = kassa_date_parse_typed (text, self->date, error);
  if (date)
    self->date = date;
  return date != 0;
}
