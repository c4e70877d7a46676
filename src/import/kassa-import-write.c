#include "formats/apps/kassa-migration-data.h"
#include "import/kassa-import-private.h"
#include "model/kassa-booking.h"
#include "model/kassa-error.h"
#include "store/book/kassa-names.h"
#include "store/bookings/kassa-bookings.h"
#include "store/people/kassa-people.h"
#include "store/review/kassa-suggester.h"

#include <glib/gi18n.h>

typedef struct
{
  KassaId id;
  int balance_of_signs; /* of a category: its lines with money in, less those with money out */
  const KassaStatementCategory *listed;
  gboolean looked_up;
} Named;

typedef struct
{
  KassaImport *import;
  KassaTransaction *transaction;
  GHashTable *payees, *categories; /* name → Named */
  KassaSuggester *suggester;
  GArray *usual_shares;
  KassaDate shares_from;
} Writer;

static Named *
get_named (GHashTable *table, const char *name)
{
  Named *named = g_hash_table_lookup (table, name);

  if (!named)
    g_hash_table_insert (table, g_strdup (name), named = g_new0 (Named, 1));
  return named;
}

static const Named *
ensure_payee (Writer *writer, const char *name, GError **error)
{
  Named *payee = get_named (writer->payees, name ? name : "");

  if (payee->looked_up)
    return payee;
  payee->looked_up = TRUE;
  return kassa_names_ensure (writer->transaction, KASSA_RECORD_PAYEE, name, NULL, &payee->id, error) ? payee
                                                                                                     : NULL;
}

/* The category that the history of the line's payee, or else of its fallback payee, suggests. It is empty if
 * that history suggests a transfer, which is left to Review. */
static KassaId
guess_category (Writer *writer, const KassaImportLine *line, const KassaId *payee)
{
  KassaSuggestionInput input = { kassa_id_get_key (payee->text), kassa_id_get_key (line->account->id.text),
                                 .amount = line->amount };
  KassaSuggestion suggestion = kassa_suggester_predict_by_payee (writer->suggester, &input);

  if (!suggestion.reason && line->fallback_payee)
    {
      input.payee = kassa_id_get_key (kassa_import_get_payee_id (line->account, line->fallback_payee)->text);
      suggestion = kassa_suggester_predict_by_payee (writer->suggester, &input);
    }

  return kassa_suggester_get_category_id (writer->suggester, suggestion.account ? 0 : suggestion.category);
}

/* A bank's own categories would flood the household's, so only a book's are made. */
static const Named *
find_category (Writer *writer, const char *name, GError **error)
{
  Named *category = get_named (writer->categories, name ? name : "");

  if (category->looked_up)
    return category;
  category->looked_up = TRUE;
  category->id =
      kassa_names_find (kassa_transaction_get_db (writer->transaction), KASSA_RECORD_CATEGORY, name);
  if (!writer->import->statement->is_book && !writer->import->statement->keeps_categories)
    return category;

  g_autoptr (JsonObject) fields = json_object_new ();
  KASSA_SET (fields, category, income,
             category->listed ? category->listed->income : category->balance_of_signs > 0);
  if (category->listed && category->listed->group)
    KASSA_SET (fields, category, group, category->listed->group);
  return kassa_names_ensure (writer->transaction, KASSA_RECORD_CATEGORY, name, fields, &category->id, error)
             ? category
             : NULL;
}

/* Sets only what is there, because this runs for every line. */
static void
set_side (const Writer *writer, JsonObject *fields, int index, const KassaImportLine *line)
{
  const KassaSideFields *names = &kassa_side_fields[index];
  const KassaObservation *anchor = &line->account->anchor;

  if (line->source->purchase_date && !line->partner)
    {
      kassa_json_set_date (fields, names->date, line->source->purchase_date);
      if (kassa_import_is_from_bank (writer->import, line))
        kassa_json_set_date (fields, names->bank_date, line->source->date);
    }
  else if (index == 0 || line->source->date != line->partner->source->date)
    kassa_json_set_date (fields, names->date, line->source->date);
  if (anchor->source == KASSA_SOURCE_OPENING && line->included)
    kassa_json_set_flag (fields, names->included, TRUE);
  if (anchor->source != KASSA_SOURCE_OPENING && !line->included && line->source->date == anchor->date)
    kassa_json_set_string (fields, names->after, kassa_observation_derive_later_id (anchor).text);
  if (line->source->cleared)
    kassa_json_set_flag (fields, names->cleared, TRUE);
  if (line->source->cleared && line->source->reconciled)
    kassa_json_set_flag (fields, names->reconciled, TRUE);
  if (!kassa_import_is_from_bank (writer->import, line))
    return;

  JsonArray *lines = json_array_new ();
  json_array_add_string_element (lines, line->content_id.text);
  kassa_import_add_correction_markers (line, lines);
  json_object_set_array_member (fields, names->lines, lines);
  if (line->source->bank_id)
    kassa_json_set_string (fields, names->bank_id, line->source->bank_id);
}

static void
set_present (JsonObject *fields, const char *name, const char *text)
{
  if (text && *text != '\0')
    json_object_set_string_member (fields, name, text);
}

static gboolean
set_splits (Writer *writer, JsonObject *fields, const KassaImportLine *line, GError **error)
{
  JsonArray *splits = json_array_new ();

  KASSA_SET (KASSA_GET (fields, booking, money), money, splits, splits);
  for (guint i = 0; i < line->source->n_parts; i++)
    {
      const KassaStatementPart *part = &line->source->parts[i];
      const Named *category = find_category (writer, part->category, error);
      KassaAmount amount;

      if (!category)
        return FALSE;
      if (!kassa_import_to_amount (line->account, part->amount, &amount))
        return kassa_fail (error, KASSA_ERROR_INVALID, _ ("Line %u: a part has more decimals than %s has"),
                           line->source->line, line->account->currency->code);

      JsonObject *split = json_object_new ();
      json_array_add_object_element (splits, split);
      KASSA_SET (split, split, amount, amount);
      set_present (split, KASSA_KEY (split, category), category->id.text);
      set_present (split, KASSA_KEY (split, note), part->note);
    }

  kassa_import_splits_write (writer->import, writer->transaction, line, fields);
  for (int i = 1; i < KASSA_MAX_SIDES; i++)
    {
      const KassaImportLine *record = kassa_import_splits_get_record (writer->import, line, i);

      if (record)
        set_side (writer, fields, i, record);
    }
  return TRUE;
}

/* Money that leaves or enters the budget has one, as the side within the budget gives it. */
static KassaId
find_transfer_category (Writer *writer, const KassaImportLine *line)
{
  const KassaMigratedAccount *from = line->account->source->migrated,
                             *to = line->partner->account->source->migrated;

  if (!from || !to || !kassa_transfer_get_terms (NULL, from->off_budget, NULL, to->off_budget).takes_category)
    return (KassaId){ "" };
  return kassa_names_find (kassa_transaction_get_db (writer->transaction), KASSA_RECORD_CATEGORY,
                           (from->off_budget ? line->partner : line)->source->category);
}

/* Rules come first, then the category that the payee usually has, and last the file's. */
static gboolean
set_payee (Writer *writer, const KassaImportLine *line, JsonObject *fields, const KassaId *listed_category,
           GError **error)
{
  if (!writer->import->statement->is_book)
    kassa_rule_engine_prepare (writer->import->rules, line->id.text, line->rule_subject, fields);

  const char *ruled = KASSA_GET (fields, booking, payee);
  g_autofree char *name =
      ruled ? kassa_names_dup (kassa_transaction_get_db (writer->transaction), ruled) : NULL;
  const Named *payee = ensure_payee (writer, name ? name : line->payee, error);
  JsonObject *money = KASSA_GET (fields, booking, money);

  if (!payee)
    return FALSE;
  if (!ruled)
    set_present (fields, KASSA_KEY (booking, payee), payee->id.text);

  if (line->partner || line->source->parts || KASSA_GET_NODE (money, money, category))
    return TRUE;

  const KassaStatement *statement = writer->import->statement;
  gboolean is_chosen = statement->is_book || (statement->keeps_categories && listed_category->text[0]);
  KassaId guessed = is_chosen ? (KassaId){ "" } : guess_category (writer, line, &payee->id);
  const char *category = guessed.text[0] ? guessed.text : listed_category->text;

  set_present (money, KASSA_KEY (money, category), category);
  if (!is_chosen)
    set_present (fields, KASSA_KEY (booking, guessed_category), category);
  return TRUE;
}

static gboolean
add_booking (Writer *writer, const KassaImportLine *line, GError **error)
{
  const KassaStatementLine *source = line->source;
  const Named *category = find_category (writer, source->category, error);

  if (!category)
    return FALSE;

  g_autoptr (JsonObject) fields = json_object_new ();
  JsonObject *money = json_object_new ();

  set_side (writer, fields, 0, line);
  KASSA_SET (fields, booking, position, line->position);
  KASSA_SET (fields, booking, money, money);
  KASSA_SET (money, money, account, line->account->id.text);
  KASSA_SET (money, money, amount, line->amount);
  if (line->partner)
    {
      set_side (writer, fields, 1, line->partner);
      KASSA_SET (money, money, to_account, line->partner->account->id.text);
      KASSA_SET (money, money, to_amount, line->partner->amount);
      set_present (money, KASSA_KEY (money, category), find_transfer_category (writer, line).text);
    }
  else if (source->parts && !set_splits (writer, fields, line, error))
    return FALSE;
  if (source->is_exchange && !line->partner)
    KASSA_SET (fields, booking, exchange, TRUE);
  set_present (fields, KASSA_KEY (booking, note), source->note);
  set_present (fields, KASSA_KEY (booking, unknown_state), source->unknown_state);
  set_present (fields, KASSA_KEY (booking, bank_text), source->text);
  if (source->payee_number && !(source->text && strstr (source->text, source->payee_number)))
    set_present (fields, KASSA_KEY (booking, payee_number), source->payee_number);
  if (source->tags && !kassa_bookings_set_tags (writer->transaction, fields, source->tags, error))
    return FALSE;
  if (!kassa_migration_write_people (writer->transaction, line, money, error)
      || !set_payee (writer, line, fields, &category->id, error))
    return FALSE;
  if (!writer->import->statement->is_book && line->account->has_owner)
    kassa_people_share_by_weights (kassa_transaction_get_db (writer->transaction),
                                   KASSA_GET (fields, booking, money),
                                   source->date >= writer->shares_from ? writer->usual_shares : NULL);
  if (!line->in_trash)
    return kassa_transaction_create (writer->transaction, KASSA_RECORD_BOOKING, line->id.text, fields, error);

  for (int i = kassa_booking_view (fields).n_sides; i < KASSA_MAX_SIDES; i++)
    kassa_booking_set_side (fields, i, NULL);

  static const char *const stale_fields[] = { "included", "to_included", "after",
                                              "to_after", "joined",      "bank_date" };
  for (guint i = 0; i < G_N_ELEMENTS (stale_fields); i++)
    if (!json_object_has_member (fields, stale_fields[i]))
      json_object_set_null_member (fields, stale_fields[i]);
  return kassa_transaction_restore (writer->transaction, KASSA_RECORD_BOOKING, line->id.text, error)
         && kassa_transaction_edit (writer->transaction, KASSA_RECORD_BOOKING, line->id.text, fields, NULL,
                                    error);
}

/* A deletion whose original has not been imported is a booking in the trash, which the original will find. */
static gboolean
add_deleted_booking (Writer *writer, const KassaImportLine *line, GError **error)
{
  KassaImportLine deleted = *line;

  if (!kassa_import_to_amount (line->account, line->source->id_amount, &deleted.amount)
      || ABS (deleted.amount) > KASSA_AMOUNT_MAX)
    deleted.amount = 0;
  return add_booking (writer, &deleted, error)
         && kassa_transaction_delete (writer->transaction, KASSA_RECORD_BOOKING, line->id.text, error);
}

static gboolean
write_line (Writer *writer, const KassaImportLine *line, GError **error)
{
  const KassaImportLine *partner = line->partner;

  if (line->outcome == KASSA_OUTCOME_CORRECTION && !line->original)
    return add_deleted_booking (writer, line, error);
  /* A transfer is written from the side that the money leaves, and a part's record with its split. */
  if (!kassa_import_is_written (writer->import, line) || (partner && partner->source->parts)
      || (partner
          && (line->amount != partner->amount ? line->amount > partner->amount
                                              : line->source->line > partner->source->line)))
    return TRUE;
  return add_booking (writer, line, error);
}

static void
count_sign (Writer *writer, const char *category, KassaMilli amount)
{
  if (category)
    get_named (writer->categories, category)->balance_of_signs += CLAMP (amount, -1, 1);
}

gboolean
kassa_import_write_lines (KassaImport *self, KassaTransaction *transaction, GError **error)
{
  g_autoptr (GHashTable) payees = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  g_autoptr (GHashTable) categories = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  g_autoptr (KassaSuggester) suggester = kassa_suggester_new (kassa_transaction_get_db (transaction));
  KassaDate shares_from;
  g_autoptr (GArray) usual_shares =
      kassa_people_load_usual_shares (kassa_transaction_get_db (transaction), &shares_from);
  Writer writer = { self, transaction, payees, categories, suggester, usual_shares, shares_from };

  for (guint i = 0; i < self->accounts->len; i++)
    KASSA_IMPORT_FOREACH_LINE (line, (KassaImportAccount *) self->accounts->pdata[i])
      {
        const KassaStatementLine *source = line->source;

        count_sign (&writer, source->category, source->amount);
        for (guint j = 0; j < source->n_parts; j++)
          count_sign (&writer, source->parts[j].category, source->parts[j].amount);
      }
  for (guint i = 0; i < self->statement->categories->len; i++)
    {
      const KassaStatementCategory *listed =
          &g_array_index (self->statement->categories, KassaStatementCategory, i);

      get_named (categories, listed->name)->listed = listed;
      if (!find_category (&writer, listed->name, error))
        return FALSE;
    }

  for (guint i = 0; i < self->accounts->len; i++)
    KASSA_IMPORT_FOREACH_LINE (line, (KassaImportAccount *) self->accounts->pdata[i])
      {
        if (g_cancellable_set_error_if_cancelled (self->cancellable, error)
            || !write_line (&writer, line, error))
          return FALSE;
        g_atomic_int_inc (&self->n_written);
      }
  return TRUE;
}
