#include "store/matching/kassa-match-side.h"

#include "model/kassa-text.h"
#include "store/book/kassa-names.h"
#include "store/matching/kassa-join-fields.h"

struct KassaMatchDetails
{
  KassaMatchFacts facts;
  KassaRecord *record;
  char *payee, *category;
  GStrv payee_words, words;
};

char *
kassa_match_fold_words (const char *text, char gap)
{
  char *folded = kassa_text_fold_for_search (text), *out = folded;

  for (const char *p = folded, *next; *p != '\0'; p = next)
    {
      next = g_utf8_next_char (p);
      if ((guchar) *p < 0x80 ? g_ascii_isalnum (*p) : g_unichar_isalnum (g_utf8_get_char (p)))
        while (p < next)
          *out++ = *p++;
      else if (gap)
        *out++ = gap;
    }
  *out = '\0';
  return folded;
}

GStrv
kassa_match_split_words (const char *first, const char *second)
{
  g_autofree char *text = g_strconcat (first ? first : "", " ", second, NULL);
  g_autofree char *folded = kassa_match_fold_words (text, ' '),
                  *trimmed = kassa_text_collapse_spaces (folded);

  return g_strsplit (trimmed, " ", -1);
}

static void
load_facts (const KassaMatchSide *self, KassaDb *db, struct KassaMatchDetails *details)
{
  KassaRecord *record = details->record =
      kassa_record_load_stored_by_key (db, KASSA_RECORD_BOOKING, self->booking);

  if (!record)
    return;

  KassaBooking booking = kassa_booking_view (record->fields);
  const KassaSide *side = &booking.sides[self->index];
  const KassaSide *peer = &booking.sides[self->index == 0];
  JsonNode *scheduled = KASSA_GET_NODE (record->fields, booking, scheduled);

  details->payee = kassa_db_dup_text (db, "SELECT name FROM names WHERE key = ?", DB_INT (self->payee));
  details->category = kassa_names_dup (db, side->category);
  details->facts = (KassaMatchFacts){
    .id = record->id,
    .stored_account = kassa_id_get_key (side->account),
    .payee_key = self->payee,
    .payee = details->payee,
    .note = booking.note,
    .category = details->category,
    .text = booking.bank_text,
    .payee_number = KASSA_GET (record->fields, booking, payee_number),
    .bank_id = side->bank_id,
    .bank_date = side->bank_date,
    /* The date of a typed booking that a line has confirmed is not the bank's word. */
    .purchase_date = kassa_booking_is_imported (&booking, record->id.text) && side->date < side->bank_date
                         ? side->date
                         : 0,
    .is_exchange = KASSA_GET (record->fields, booking, exchange),
    .has_parts = booking.splits != NULL,
    .imported = kassa_booking_is_imported (&booking, record->id.text),
    .scheduled = kassa_json_array_has_string (booking.occurrences, record->id.text),
    .adjustment = KASSA_GET (record->fields, booking, adjustment),
    .estimated = scheduled && json_node_get_int (scheduled) == booking.sides[0].amount,
    .has_occurrence = booking.occurrences != NULL,
    .keeps_plain = !booking.is_transfer && self->index == 0 && kassa_join_has_entered_parts (db, record),
    .has_transfer_parts = kassa_booking_has_transfer_parts (&booking),
    .is_peer_confirmed = booking.is_transfer && (peer->lines || peer->reconciled),
  };
}

const KassaMatchFacts *
kassa_match_side_get_facts (KassaMatchSide *self, KassaDb *db)
{
  if (!self->details)
    {
      self->details = g_new0 (struct KassaMatchDetails, 1);
      if (self->describe)
        self->describe (self, &self->details->facts);
      else
        load_facts (self, db, self->details);
    }
  return &self->details->facts;
}

GStrv
kassa_match_side_get_payee_words (KassaMatchSide *self, KassaDb *db)
{
  const KassaMatchFacts *facts = kassa_match_side_get_facts (self, db);

  if (!self->details->payee_words)
    self->details->payee_words = kassa_match_split_words (facts->payee, NULL);
  return self->details->payee_words;
}

GStrv
kassa_match_side_get_words (KassaMatchSide *self, KassaDb *db)
{
  const KassaMatchFacts *facts = kassa_match_side_get_facts (self, db);

  if (!self->details->words)
    self->details->words = kassa_match_split_words (facts->payee, facts->text ? facts->text : facts->note);
  return self->details->words;
}

gboolean
kassa_match_side_is_part (KassaMatchSide *self, KassaDb *db)
{
  return self->index > 0 && kassa_match_side_get_facts (self, db)->has_transfer_parts;
}

KassaDate
kassa_match_side_get_bank_date (KassaMatchSide *self, KassaDb *db)
{
  KassaDate date = self->linked && self->booking ? kassa_match_side_get_facts (self, db)->bank_date : 0;

  return date ? date : self->day;
}

void
kassa_match_side_clear (KassaMatchSide *self)
{
  struct KassaMatchDetails *details = g_steal_pointer (&self->details);

  if (!details)
    return;
  g_clear_pointer (&details->record, kassa_record_free);
  g_free (details->payee);
  g_free (details->category);
  g_strfreev (details->payee_words);
  g_strfreev (details->words);
  g_free (details);
}
