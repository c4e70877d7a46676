#include "import/kassa-import-private.h"
#include "store/book/kassa-names.h"
#include "store/matching/kassa-match-index.h"

#include <glib/gi18n.h>

/* The parts of one line that are transfers with one account. */
typedef struct
{
  const char *name;
  KassaId account;
  const KassaImportLine *record; /* the first one that the side stands for, or NULL */
  gboolean needs_matching;       /* the book may have the side already */
} PartSide;

typedef struct
{
  PartSide sides[KASSA_MAX_TRANSFER_PARTS];
  int side_count;
} Split;

typedef struct
{
  KassaImport *import;
  KassaTransaction *transaction;
  KassaDb *db;
  GHashTable *accounts;  /* folded name in the file → KassaImportAccount */
  GHashTable *records;   /* key → GQueue of KassaImportLine */
  GHashTable *part_keys; /* the keys of all transfer parts */
  guint plain_count;     /* of lines with a part that cannot be a transfer */
  guint first_plain_line;
} Planner;

#define FOREACH_PART(part, line)                                                                             \
  for (const KassaStatementPart *(part) = (line)->source->parts;                                             \
       (part) && (part) < (line)->source->parts + (line)->source->n_parts; (part)++)

static gboolean
has_transfer_parts (const KassaImportLine *line)
{
  FOREACH_PART (part, line)
  if (part->transfer_account)
    return TRUE;
  return FALSE;
}

static gboolean
is_part_with (const KassaStatementPart *part, const char *name)
{
  return g_strcmp0 (part->transfer_account, name) == 0;
}

static const KassaImportAccount *
find_file_account (const Planner *self, const char *name)
{
  g_autofree char *folded = kassa_text_fold (name);

  return g_hash_table_lookup (self->accounts, folded);
}

static char *
make_booking_key (const KassaImportAccount *account, const char *booking, KassaMilli amount)
{
  return g_strdup_printf ("%p %" G_GINT64_FORMAT " #%s", (gconstpointer) account, amount, booking);
}

static char *
make_transfer_key (const KassaImportAccount *account, const KassaImportAccount *peer, KassaDate date,
                   KassaMilli amount)
{
  return g_strdup_printf ("%p %" G_GINT64_FORMAT " %p %d", (gconstpointer) account, amount,
                          (gconstpointer) peer, date);
}

/* Takes `key`. */
static void
add_record (Planner *self, char *key, KassaImportLine *line)
{
  GQueue *queue = g_hash_table_lookup (self->records, key);

  if (!queue)
    g_hash_table_insert (self->records, key, queue = g_queue_new ());
  else
    g_free (key);
  g_queue_push_tail (queue, line);
}

static void
index_line (Planner *self, KassaImportLine *line)
{
  const KassaStatementLine *source = line->source;

  FOREACH_PART (part, line)
  if (part->transfer_account)
    g_hash_table_add (self->part_keys,
                      make_transfer_key (line->account, find_file_account (self, part->transfer_account),
                                         source->date, part->amount));
  if (line->partner || source->parts)
    return;
  if (source->booking)
    add_record (self, make_booking_key (line->account, source->booking, source->amount), line);
  if (source->transfer_account)
    add_record (self,
                make_transfer_key (line->account, find_file_account (self, source->transfer_account),
                                   source->date, source->amount),
                line);
}

/* Removes and returns the line of `peer` that mirrors `amount` of `line`, or returns NULL. */
static KassaImportLine *
take_record (Planner *self, const KassaImportLine *line, const KassaImportAccount *peer, KassaMilli amount)
{
  g_autofree char *booking_key =
      line->source->booking ? make_booking_key (peer, line->source->booking, -amount) : NULL;
  g_autofree char *transfer_key = make_transfer_key (peer, line->account, line->source->date, -amount);
  const char *keys[] = { booking_key, transfer_key };

  for (guint i = 0; i < G_N_ELEMENTS (keys); i++)
    {
      GQueue *queue = keys[i] ? g_hash_table_lookup (self->records, keys[i]) : NULL;

      for (KassaImportLine *record; queue && (record = g_queue_pop_head (queue));)
        if (!record->partner)
          return record;
    }
  return NULL;
}

static void
attach_record (PartSide *side, KassaImportLine *line, KassaImportLine *record)
{
  if (record->outcome != KASSA_OUTCOME_ADDED)
    {
      /* A line of amount 0, such as a purchase that another account paid, moves only its record's money. */
      if (line->amount == 0 && line->source->n_parts == 2 && line->outcome == KASSA_OUTCOME_ADDED
          && record->outcome == KASSA_OUTCOME_KNOWN)
        line->outcome = KASSA_OUTCOME_KNOWN;
      side->needs_matching = TRUE;
      return;
    }
  record->partner = line;
  side->record = side->record ? side->record : record;
}

/* The other account has a record for each of the parts, or one for their sum. */
static void
attach_records (Planner *self, KassaImportLine *line, const KassaImportAccount *peer, PartSide *side)
{
  KassaMilli unrecorded = 0;
  KassaImportLine *record;

  FOREACH_PART (part, line)
  if (is_part_with (part, side->name) && (record = take_record (self, line, peer, part->amount)))
    attach_record (side, line, record);
  else if (is_part_with (part, side->name))
    kassa_amount_add (&unrecorded, part->amount, NULL);
  if (unrecorded != 0 && (record = take_record (self, line, peer, unrecorded)))
    attach_record (side, line, record);
  side->needs_matching |= !peer->is_new || !side->record;
}

/* Two splits that each list the transfer as a part would both add it to the other's account. */
static gboolean
is_mirrored_by_split (const Planner *self, const KassaImportLine *line, const KassaImportAccount *peer,
                      const KassaStatementPart *part)
{
  g_autofree char *key = make_transfer_key (peer, line->account, line->source->date, -part->amount);

  return g_hash_table_contains (self->part_keys, key);
}

/* Whether the booking of a known line has the part as a plain one, so that the record is not in the book. */
static gboolean
is_stored_as_plain_part (const Planner *self, const KassaImportLine *line, const KassaStatementPart *part)
{
  g_autoptr (KassaRecord) record = kassa_record_load_by_key (self->db, KASSA_RECORD_BOOKING, line->booking);
  JsonArray *stored = kassa_booking_view (record ? record->fields : NULL).splits;
  KassaAmount amount;

  kassa_import_to_amount (line->account, part->amount, &amount);
  for (guint i = 0; i < kassa_json_array_length (stored); i++)
    {
      JsonObject *other = kassa_json_array_get_object (stored, i);

      if (KASSA_GET (other, split, amount) == amount && !KASSA_GET (other, split, account)
          && !KASSA_GET (other, split, category))
        return TRUE;
    }
  return FALSE;
}

static gboolean
find_book_account (Planner *self, const KassaImportLine *line, PartSide *side, GError **error)
{
  side->needs_matching = TRUE;
  side->account = kassa_names_find (self->db, KASSA_RECORD_ACCOUNT, side->name);
  if (!side->account.text[0])
    side->account = kassa_names_find_merged (self->db, KASSA_RECORD_ACCOUNT, side->name);
  if (side->account.text[0])
    return TRUE;

  g_autoptr (JsonObject) fields =
      kassa_json_new_strings (KASSA_KEY (account, currency), line->account->currency->code, NULL);
  kassa_warn (self->import->warnings,
              _ ("The account “%s” is added, because a part of a booking is a transfer with it"), side->name);
  return kassa_names_ensure (self->transaction, KASSA_RECORD_ACCOUNT, side->name, fields, &side->account,
                             error);
}

static gboolean
can_add_side (const Planner *self, const KassaImportLine *line, const Split *split, const char *account)
{
  KassaTransferTerms terms = { 0 };

  for (int i = 0; i < split->side_count; i++)
    if (g_str_equal (split->sides[i].account.text, account))
      return FALSE;
  return !g_str_equal (line->account->id.text, account)
         && kassa_accounts_get_transfer_terms (self->db, line->account->id.text, account, &terms)
         && terms.has_one_currency;
}

/* The index in `split->sides` of the part's side, or -1. */
static int
find_side (const Split *split, const KassaStatementPart *part)
{
  for (int i = 0; i < split->side_count; i++)
    if (is_part_with (part, split->sides[i].name))
      return i;
  return -1;
}

static gboolean
plan_line (Planner *self, KassaImportLine *line, GError **error)
{
  gboolean is_written = kassa_import_is_written (self->import, line), has_plain_part = FALSE;
  Split split = { 0 };

  /* The booking that the line has matched keeps its own parts, so the records stand for themselves. */
  if (!is_written && line->outcome != KASSA_OUTCOME_KNOWN && line->outcome != KASSA_OUTCOME_DELETED)
    return TRUE;

  FOREACH_PART (part, line)
  {
    if (!part->transfer_account || find_side (&split, part) >= 0)
      continue;

    const KassaImportAccount *peer = find_file_account (self, part->transfer_account);
    PartSide side = { part->transfer_account, peer ? peer->id : (KassaId){ "" } };
    gboolean fits = split.side_count < KASSA_MAX_TRANSFER_PARTS;

    if (!is_written && (!peer || is_stored_as_plain_part (self, line, part)))
      continue;
    if (fits && !peer && !find_book_account (self, line, &side, error))
      return FALSE;
    if (!fits || !can_add_side (self, line, &split, side.account.text)
        || (peer && is_mirrored_by_split (self, line, peer, part)))
      {
        has_plain_part = TRUE;
        continue;
      }
    if (peer)
      attach_records (self, line, peer, &side);
    split.sides[split.side_count++] = side;
  }
  if (is_written)
    g_hash_table_insert (self->import->splits, line, g_memdup2 (&split, sizeof split));
  if (is_written && has_plain_part && self->plain_count++ == 0)
    self->first_plain_line = line->source->line;
  return TRUE;
}

gboolean
kassa_import_splits_plan (KassaImport *import, KassaTransaction *transaction, GError **error)
{
  g_autoptr (GPtrArray) lines = g_ptr_array_new ();
  g_autoptr (GHashTable) accounts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) records =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_queue_free);
  g_autoptr (GHashTable) part_keys = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Planner self = {
    import, transaction, kassa_transaction_get_db (transaction), accounts, records, part_keys
  };

  import->splits = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  for (guint i = 0; i < import->accounts->len; i++)
    {
      KassaImportAccount *account = import->accounts->pdata[i];

      if (account->source->name)
        g_hash_table_insert (accounts, kassa_text_fold (account->source->name), account);
      KASSA_IMPORT_FOREACH_LINE (line, account)
        if (has_transfer_parts (line))
          g_ptr_array_add (lines, line);
    }
  for (guint i = 0; lines->len > 0 && i < import->accounts->len; i++)
    KASSA_IMPORT_FOREACH_LINE (line, (KassaImportAccount *) import->accounts->pdata[i])
      index_line (&self, line);

  for (guint i = 0; i < lines->len; i++)
    if (g_cancellable_set_error_if_cancelled (import->cancellable, error)
        || !plan_line (&self, lines->pdata[i], error))
      return FALSE;
  if (self.plain_count > 0)
    kassa_warn (
        import->warnings,
        ngettext (
            "%u booking (line %u) has a transfer part that counts as income or spending instead. A part needs another account in the same currency that does not split it too, and a booking can have %d such parts",
            "%u bookings (from line %u on) have a transfer part that counts as income or spending instead. A part needs another account in the same currency that does not split it too, and a booking can have %d such parts",
            self.plain_count),
        self.plain_count, self.first_plain_line, KASSA_MAX_TRANSFER_PARTS);
  return TRUE;
}

static void
append_note (JsonObject *part, const char *text)
{
  const char *note = KASSA_GET (part, split, note);
  g_autofree char *joined = note && text ? g_strconcat (note, "; ", text, NULL) : g_strdup (text);

  if (text && g_utf8_strlen (joined, -1) <= KASSA_MAX_TEXT_LENGTH)
    KASSA_SET (part, split, note, joined);
}

/* Money that crosses the budget's boundary has its category on the side within the budget. */
static void
set_part_account (KassaDb *db, JsonObject *part, const PartSide *side)
{
  const char *category = side->record ? side->record->source->category : NULL;

  KASSA_SET (part, split, account, side->account.text);
  if (category && !KASSA_GET (part, split, category))
    KASSA_SET (part, split, category, kassa_names_find (db, KASSA_RECORD_CATEGORY, category).text);
}

void
kassa_import_splits_write (const KassaImport *import, KassaTransaction *transaction,
                           const KassaImportLine *line, JsonObject *fields)
{
  const Split *split = g_hash_table_lookup (import->splits, line);

  if (!split)
    return;

  JsonObject *money = KASSA_GET (fields, booking, money), *side_parts[KASSA_MAX_TRANSFER_PARTS] = { NULL };
  JsonArray *parts = json_array_new ();
  gboolean needs_matching = FALSE;

  FOREACH_PART (source, line)
  {
    JsonObject *part =
        kassa_json_array_get_object (KASSA_GET (money, money, splits), source - line->source->parts);
    int index = find_side (split, source);
    JsonObject *earlier = index >= 0 ? side_parts[index] : NULL;

    if (earlier)
      {
        KassaAmount sum = KASSA_GET (earlier, split, amount);

        kassa_amount_add (&sum, KASSA_GET (part, split, amount), NULL);
        KASSA_SET (earlier, split, amount, sum);
        append_note (earlier, source->note);
        continue;
      }
    json_array_add_object_element (parts, json_object_ref (part));
    if (index < 0)
      append_note (part, source->transfer_account);
    else
      {
        set_part_account (kassa_transaction_get_db (transaction), side_parts[index] = part,
                          &split->sides[index]);
        needs_matching |= split->sides[index].needs_matching;
      }
  }
  KASSA_SET (money, money, splits, parts);
  if (needs_matching)
    kassa_match_index_note_saved (transaction, line->id.text, NULL, fields);
}

const KassaImportLine *
kassa_import_splits_get_record (const KassaImport *import, const KassaImportLine *line, int index)
{
  const Split *split = g_hash_table_lookup (import->splits, line);

  return split && index <= split->side_count ? split->sides[index - 1].record : NULL;
}
