#include "export/kassa-ledger-export.h"

#include "export/kassa-export-file.h"
#include "model/kassa-text.h"
#include "store/accounts/kassa-accounts.h"
#include "store/balances/kassa-revaluations.h"
#include "store/book/kassa-book-private.h"
#include "store/book/kassa-names.h"
#include "store/book/kassa-settings.h"
#include "store/bookings/kassa-booking-stream.h"
#include "store/bookings/kassa-postings.h"

/* ledger refuses a line of more than 4,096 bytes. */
#define MAX_CHARACTERS 400

/* The names of ledger's accounts are never translated, because tools tell their kind by them. */
typedef struct
{
  KassaExportFile *file;
  GString *out;
  KassaDb *db;
  const KassaCurrency *own;
  GHashTable *accounts; /* ID → KassaAccount */
  GHashTable *names;    /* an account's or category's ID → its name in the journal */
  GHashTable *taken;
  GHashTable *titles; /* a payee's name → its escaped form */
} Journal;

/* Several times as fast as g_string_append_printf(). */
#define APPEND_TEXTS(out, ...) append_texts ((out), (const char *const[]){ __VA_ARGS__, NULL })

static void
append_texts (GString *out, const char *const *texts)
{
  for (; *texts; texts++)
    g_string_append (out, *texts);
}

/* One line, in which the signs that start comments, tags, dates and sub-accounts are their full-width forms.
 */
static char *
escape_text (const char *text)
{
  static const char *const signs[][2] = { { ":", "：" }, { ";", "；" }, { "[", "［" }, { "]", "］" } };
  g_autofree char *trimmed = kassa_text_collapse_spaces (text);
  GString *safe =
      g_string_new_take (g_utf8_substring (trimmed, 0, MIN (g_utf8_strlen (trimmed, -1), MAX_CHARACTERS)));

  for (guint i = 0; i < G_N_ELEMENTS (signs); i++)
    g_string_replace (safe, signs[i][0], signs[i][1], 0);
  return g_strchomp (g_string_free_and_steal (safe));
}

/* Two records may bear one name, and their money must not run together. */
static const char *
claim_name (Journal *self, const char *id, const char *root, const char *name)
{
  g_autofree char *safe = escape_text (name);
  char *full = g_strjoin (":", root, *safe ? safe : "Unknown", NULL);

  for (int number = 2; g_hash_table_contains (self->taken, full); number++)
    {
      g_free (full);
      full = g_strdup_printf ("%s:%s %d", root, safe, number);
    }
  g_hash_table_add (self->taken, full);
  g_hash_table_insert (self->names, g_strdup (id), full);
  return full;
}

static const char *
get_name (Journal *self, const char *id, const char *root)
{
  const char *known = g_hash_table_lookup (self->names, id);

  if (known)
    return known;

  g_autofree char *name = kassa_names_dup (self->db, id);
  g_autoptr (KassaRecord) category = kassa_record_load (self->db, KASSA_RECORD_CATEGORY, id);
  gboolean income = category && KASSA_GET (category->fields, category, income);
  return claim_name (self, id, income ? "Income" : root, name);
}

static const KassaCurrency *
get_currency (const Journal *self, const char *id)
{
  const KassaAccount *account = id ? g_hash_table_lookup (self->accounts, id) : NULL;

  return account ? account->currency : self->own;
}

static void
append_posting (Journal *self, gboolean cleared, const char *account, KassaAmount amount,
                const KassaCurrency *currency)
{
  g_autofree char *number = kassa_amount_to_string (amount, currency);

  APPEND_TEXTS (self->out, cleared ? "    * " : "    ", account, "  ", number, " ", currency->code, "\n");
}

/* After a key, ledger takes the rest of the line as it is. */
static void
append_remark (Journal *self, const char *key, const char *text)
{
  g_autofree char *trimmed = text ? kassa_text_collapse_spaces (text) : NULL;

  for (const char *start = trimmed, *end; start && *start; start = end)
    {
      end = start;
      for (int i = 0; i < MAX_CHARACTERS && *end; i++)
        end = g_utf8_next_char (end);
      APPEND_TEXTS (self->out, "    ; ", key, ": ");
      g_string_append_c (g_string_append_len (self->out, start, end - start), '\n');
    }
}

static void
append_category (Journal *self, const char *id, KassaAmount amount, const KassaCurrency *currency)
{
  const char *nameless = amount > 0 ? "Income:Uncategorized" : "Expenses:Uncategorized";

  append_posting (self, FALSE, id ? get_name (self, id, "Expenses") : nameless, -amount, currency);
}

static void
append_other_side (Journal *self, const KassaBooking *booking, int index)
{
  const KassaSide *from = &booking->sides[0], *to = &booking->sides[index];
  const KassaCurrency *currency = get_currency (self, from->account);
  const KassaCurrency *to_currency = get_currency (self, to->account);

  append_posting (self, to->cleared || to->reconciled, get_name (self, to->account, "Assets"), to->amount,
                  to_currency);
  if (to->date != from->date)
    g_string_append_printf (self->out, "    ; [%s]\n", kassa_date_to_iso (to->date).text);

  KassaAmount sent = booking->is_transfer ? -from->amount : to->amount;
  if (currency == to_currency && to->amount == sent)
    return;
  append_posting (self, FALSE, "Equity:Exchange", sent, currency);
  append_posting (self, FALSE, "Equity:Exchange", -to->amount, to_currency);
}

static void
append_parts (Journal *self, const KassaBooking *booking, const GArray *parts, const KassaCurrency *currency)
{
  int side_index = 0;

  for (guint i = 0; i < parts->len; i++)
    {
      const KassaStreamedPart *part = &g_array_index (parts, KassaStreamedPart, i);

      if (part->account)
        {
          g_autofree char *category = kassa_names_dup (self->db, part->category);

          append_other_side (self, booking, ++side_index);
          append_remark (self, "Category", category);
        }
      else
        append_category (self, part->category, part->amount, currency);
      append_remark (self, "Note", part->note);
    }
}

static const char *
get_title (Journal *self, const KassaBooking *booking)
{
  const char *payee = kassa_export_file_get_name (self->file, booking->payee);
  char *title = g_hash_table_lookup (self->titles, payee);

  if (!payee)
    return booking->is_transfer ? "Transfer" : "No Payee";
  if (!title)
    g_hash_table_insert (self->titles, (gpointer) payee, title = escape_text (payee));
  return title;
}

static void
append_booking (gpointer data, const KassaStreamedBooking *exported, int first_side)
{
  Journal *self = data;
  const KassaBooking *booking = &exported->view;
  const KassaSide *side = &booking->sides[0];
  const KassaCurrency *currency = side->account && g_hash_table_contains (self->accounts, side->account)
                                      ? get_currency (self, side->account)
                                      : kassa_names_get_booking_currency (self->db, booking);
  g_autofree char *tags = kassa_export_file_join_names (self->file, exported->tags);
  const char *category =
      kassa_export_file_get_name (self->file, booking->is_transfer ? booking->category : NULL);
  const char *account = side->account    ? get_name (self, side->account, "Assets")
                        : booking->payer ? get_name (self, booking->payer, "Equity:Paid By")
                                         : "Equity:Paid By";

  /* Behind a code, a payee that starts with a bracket or a star is still only a payee. */
  APPEND_TEXTS (self->out, "\n", kassa_date_to_iso (side->date).text, " (", exported->id, ") ",
                get_title (self, booking), "\n");
  append_remark (self, "Note", booking->note);
  append_remark (self, "Tags", tags);
  append_remark (self, "Category", category);
  append_posting (self, side->cleared || side->reconciled, account, side->amount, currency);
  if (booking->is_transfer)
    append_other_side (self, booking, 1);
  else if (exported->parts->len == 0)
    append_category (self, booking->category, side->amount, currency);
  append_parts (self, booking, exported->parts, currency);
  kassa_export_file_flush_if_full (self->file);
}

static void
append_revaluations (Journal *self, const KassaAccount *account, const char *name)
{
  static const struct
  {
    const char *title, *account;
  } kinds[] = {
    [KASSA_REVALUATION_INITIAL] = { "Opening Balance", "Equity:Opening Balances" },
    [KASSA_REVALUATION_GAIN] = { "Valuation", "Equity:Unrealized Gains" },
    [KASSA_REVALUATION_CORRECTION] = { "Lender's Balance", "Equity:Corrections" },
    [KASSA_REVALUATION_INTEREST] = { "Interest", "Expenses:Loan Interest" },
  };

  for (guint i = 0; account->revaluations && i < account->revaluations->len; i++)
    {
      const KassaRevaluation *row = &g_array_index (account->revaluations, KassaRevaluation, i);

      g_string_append_printf (self->out, "\n%s %s\n",
                              kassa_date_to_iso (MAX (row->date, KASSA_DATE_MIN)).text,
                              kinds[row->kind].title);
      append_posting (self, TRUE, name, row->amount, account->currency);
      append_posting (self, FALSE, kinds[row->kind].account, -row->amount, account->currency);
    }
}

static void
append_opening (Journal *self, const KassaAccount *account, KassaDate date)
{
  gboolean owed = account->kind == KASSA_ACCOUNT_CARD || account->kind == KASSA_ACCOUNT_LOAN;
  const char *name = claim_name (self, account->id.text, owed ? "Liabilities" : "Assets", account->name);
  KassaAmount initial = kassa_account_get_initial_balance (account);

  append_revaluations (self, account, name);
  if (initial == 0)
    return;
  g_string_append_printf (self->out, "\n%s Opening Balance\n", kassa_date_to_iso (date).text);
  append_posting (self, TRUE, name, initial, account->currency);
  append_posting (self, FALSE, "Equity:Opening Balances", -initial, account->currency);
}

static guint
append_book (KassaExportFile *file, GString *out, KassaDb *db)
{
  g_autoptr (GPtrArray) accounts = kassa_accounts_load (db);
  g_autoptr (GHashTable) by_id = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  g_autoptr (GHashTable) taken = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) titles = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  Journal journal = { file, out, db, kassa_settings_get_currency (db), by_id, names, taken, titles };
  KassaDate first = kassa_postings_get_first_date (db, NULL);

  g_string_append (out, "; Exported from Kassa\n");
  for (guint i = 0; i < accounts->len; i++)
    {
      KassaAccount *account = accounts->pdata[i];

      if (account->id.text[0] && g_hash_table_insert (by_id, account->id.text, account))
        append_opening (&journal, account, first ? first : kassa_date_today ());
    }

  return kassa_bookings_stream (db, TRUE, append_booking, &journal);
}

gboolean
kassa_ledger_export (KassaBook *book, GFile *file, guint *count, GError **error)
{
  return kassa_export_to_file (kassa_book_get_db (book), file, append_book, count, error);
}
