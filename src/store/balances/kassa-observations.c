#include "store/balances/kassa-observations.h"

#include "model/kassa-text.h"
#include "store/book/kassa-aliases.h"

#define OBSERVATION(set, index) (&g_array_index ((set)->observations, KassaObservation, (index)))
#define MEMBER(set, index) (g_array_index ((set)->members, KassaId, (index)).text)

#define VALUATION_SOURCE "valuation"

static const char *const source_names[] = { "opening", "typed", "statement", "reconciliation", NULL };

static void
observation_clear (gpointer data)
{
  g_clear_pointer (&((KassaObservation *) data)->accepted, json_array_unref);
}

void
kassa_observation_set_free (KassaObservationSet *self)
{
  g_array_unref (self->members);
  g_array_unref (self->observations);
  g_free (self);
}

guint64
kassa_observation_set_get_bit (guint index)
{
  return G_GUINT64_CONSTANT (1) << MIN (index, 63);
}

static guint64
find_member_bit (const KassaObservationSet *self, const char *member)
{
  for (guint i = 0; i < self->members->len; i++)
    if (g_str_equal (MEMBER (self, i), member))
      return kassa_observation_set_get_bit (i);
  return 0;
}

KassaId
kassa_observation_derive_later_id (const KassaObservation *self)
{
  return kassa_id_derive ("later", self->id.text, NULL);
}

static void
add_record (KassaObservationSet *self, const KassaRecord *record, guint64 cover)
{
  JsonObject *fields = record->fields;
  JsonArray *covers = KASSA_GET (fields, balance, covers), *accepted = KASSA_GET (fields, balance, accepted);
  int source = kassa_text_find (source_names, KASSA_GET (fields, balance, source));
  KassaObservation observation = {
    .id = record->id,
    .key = kassa_id_get_key (record->id.text),
    .source = MAX (source, KASSA_SOURCE_TYPED),
    .is_valuation = g_strcmp0 (KASSA_GET (fields, balance, source), VALUATION_SOURCE) == 0,
    .date = KASSA_GET (fields, balance, date),
    .amount = KASSA_GET (fields, balance, amount),
    .serial = KASSA_GET (fields, balance, serial),
    .follows = kassa_id_from_string (KASSA_GET (fields, balance, follows)),
    .follows_amount = KASSA_GET (fields, balance, follows_amount),
    .cover = cover,
    .total = KASSA_GET (fields, balance, total),
    .first_date = KASSA_GET (fields, balance, first_date),
    .accepted = accepted ? json_array_ref (accepted) : NULL,
  };

  observation.ends_day = observation.is_valuation && !KASSA_GET_NODE (fields, balance, total);
  observation.later_key = kassa_id_get_key (kassa_observation_derive_later_id (&observation).text);
  for (guint i = 0; i < kassa_json_array_length (covers); i++)
    observation.cover |= find_member_bit (self, json_array_get_string_element (covers, i));
  g_array_append_val (self->observations, observation);
}

/* Returns whether the member is the same real account as its root. */
static gboolean
add_member (KassaObservationSet *self, KassaDb *db, guint index)
{
  g_autoptr (KassaRecord) account = kassa_record_load_stored (db, KASSA_RECORD_ACCOUNT, MEMBER (self, index));

  if (!account || account->deleted)
    return FALSE;

  JsonObject *opening = KASSA_GET (account->fields, account, opening);
  KassaObservation baseline = {
    .id = account->id,
    .key = kassa_id_get_key (account->id.text),
    .date = KASSA_GET (opening, opening, confirmed),
    .amount = KASSA_GET (opening, opening, amount),
    .serial = opening ? 0 : -1,
    .cover = kassa_observation_set_get_bit (index),
  };
  g_autoptr (KassaQuery) keys =
      kassa_db_query (db, "SELECT key FROM observations WHERE account = ?", DB_INT (baseline.key));

  baseline.later_key = baseline.key;
  g_array_append_val (self->observations, baseline);
  while (kassa_query_next (keys))
    {
      g_autoptr (KassaRecord) record =
          kassa_record_load_stored_by_key (db, KASSA_RECORD_BALANCE, kassa_query_int (keys, 0));

      if (record)
        add_record (self, record, baseline.cover);
    }
  return KASSA_GET (account->fields, account, same_account);
}

static int
compare_by_age (gconstpointer first, gconstpointer second)
{
  const KassaObservation *a = first, *b = second;

  if (a->date != b->date)
    return a->date - b->date;
  return a->serial != b->serial ? (a->serial < b->serial ? -1 : 1) : strcmp (a->id.text, b->id.text);
}

/* A statement continues an earlier one if their periods touch, and any observation whose balance it starts
 * with. */
static void
find_runs (KassaObservationSet *self)
{
  for (guint i = 0; i < self->observations->len; i++)
    {
      KassaObservation *statement = OBSERVATION (self, i);
      gboolean is_previous = TRUE;

      if (statement->source != KASSA_SOURCE_STATEMENT)
        continue;
      statement->run_start = statement->first_date ? statement->first_date : statement->date;

      KassaDate day_before = kassa_date_add_days (statement->run_start, -1);
      for (guint j = i; j-- > 0;)
        {
          const KassaObservation *earlier = OBSERVATION (self, j);

          if (earlier->cover != statement->cover)
            continue;
          if (earlier->source != KASSA_SOURCE_STATEMENT)
            {
              if (is_previous && earlier->date && earlier->amount == statement->amount - statement->total)
                statement->run_start = MIN (statement->run_start, kassa_date_add_days (earlier->date, 1));
              continue;
            }
          if (earlier->date < day_before
              && !(is_previous && earlier->amount == statement->amount - statement->total))
            break;
          statement->run_start = MIN (statement->run_start, earlier->run_start);
          is_previous = FALSE;
        }
    }
}

KassaObservationSet *
kassa_observation_set_load (KassaDb *db, const char *account)
{
  KassaObservationSet *self = g_new (KassaObservationSet, 1);
  guint64 same_account = 0;

  self->members = kassa_aliases_list_members (db, kassa_aliases_resolve (db, account).text);
  self->observations = g_array_new (FALSE, FALSE, sizeof (KassaObservation));
  g_array_set_clear_func (self->observations, observation_clear);
  for (guint i = 0; i < self->members->len; i++)
    if (add_member (self, db, i))
      same_account |= kassa_observation_set_get_bit (i) | kassa_observation_set_get_bit (0);
  for (guint i = 0; i < self->observations->len; i++)
    if (OBSERVATION (self, i)->cover & same_account)
      OBSERVATION (self, i)->cover |= same_account;
  g_array_sort (self->observations, compare_by_age);
  find_runs (self);
  return self;
}

const KassaObservation *
kassa_observation_set_find_newest (const KassaObservationSet *self, guint64 members, guint64 excluded_cover)
{
  for (guint i = self->observations->len; i-- > 0;)
    if (!(OBSERVATION (self, i)->cover & ~members) && OBSERVATION (self, i)->cover != excluded_cover)
      return OBSERVATION (self, i);
  return NULL;
}

const KassaObservation *
kassa_observation_set_find_anchor (const KassaObservationSet *self, const char *member)
{
  guint64 bit = find_member_bit (self, member), remaining = G_MAXUINT64;
  const KassaObservation *anchor;

  while ((anchor = kassa_observation_set_find_newest (self, remaining, 0)) && !(anchor->cover & bit))
    remaining &= ~anchor->cover;
  return anchor;
}

gboolean
kassa_observation_includes (const KassaObservation *self, const KassaDaySum *sum)
{
  if (sum->after == self->later_key)
    return FALSE;

  switch (self->source)
    {
    case KASSA_SOURCE_OPENING:
      return (sum->flags & KASSA_SIDE_INCLUDED) != 0;
    case KASSA_SOURCE_TYPED:
      /* A card line is dated on the day of purchase, but moves the balance when the bank books it. */
      return (sum->flags & KASSA_SIDE_IMPORTED ? MAX (sum->day, sum->bank_day) : sum->day) <= self->date;
    case KASSA_SOURCE_STATEMENT:
      /* A typed booking that the statements of its period lack has not reached the bank. */
      return sum->flags & (KASSA_SIDE_LINKED | KASSA_SIDE_RECONCILED) ? sum->bank_day <= self->date
                                                                      : sum->day < self->run_start;
    case KASSA_SOURCE_RECONCILIATION:
      if (sum->flags & KASSA_SIDE_RECONCILED)
        return sum->day <= self->date;
      /* The side of an imported transfer that has no line of its own may have been under way. */
      return sum->flags & KASSA_SIDE_LINKED
                 ? sum->bank_day <= self->date
                 : (sum->flags & KASSA_SIDE_IMPORTED)
                       && sum->day <= kassa_date_add_days (self->date, -KASSA_POSTING_DAYS);
    }
  return FALSE;
}

gboolean
kassa_observation_shares_day (const KassaObservation *self, const KassaDaySum *sum)
{
  return self->source == KASSA_SOURCE_TYPED && !self->ends_day && sum->day == self->date
         && !(sum->flags & KASSA_SIDE_IMPORTED);
}

KassaId
kassa_balance_derive_held_amount_id (const char *observation, const char *booking)
{
  return kassa_id_derive ("held amount", observation, booking, NULL);
}

gboolean
kassa_balance_has_held_amount (KassaDb *db, const char *observation, const char *booking)
{
  return observation
         && kassa_db_get_int (db, "SELECT 1 FROM held_amounts WHERE key = ?",
                              DB_KEY (kassa_balance_derive_held_amount_id (observation, booking).text));
}

KassaAmount
kassa_observations_sum_typed_bookings (KassaDb *db, const char *account, KassaDate date)
{
  return kassa_db_get_int (db,
                           "SELECT sum (amount) FROM account_days WHERE day = ?2 AND NOT flags & ?3"
                           " AND account IN (SELECT ?1 UNION SELECT key FROM aliases WHERE root = ?1)",
                           DB_KEY (account), DB_INT (date), DB_INT (KASSA_SIDE_IMPORTED));
}

gboolean
kassa_observation_add (KassaTransaction *transaction, const char *account, const KassaObservation *values,
                       KassaId *id, GError **error)
{
  KassaDb *db = kassa_transaction_get_db (transaction);
  g_autoptr (KassaObservationSet) known = kassa_observation_set_load (db, account);
  const KassaObservation *newest = kassa_observation_set_find_newest (known, G_MAXUINT64, 0);
  g_autoptr (JsonObject) fields =
      kassa_json_new_strings (KASSA_KEY (balance, account), MEMBER (known, 0), KASSA_KEY (balance, source),
                              values->is_valuation ? VALUATION_SOURCE : source_names[values->source],
                              KASSA_KEY (balance, follows), newest ? newest->id.text : NULL, NULL);
  g_autofree char *identity =
      g_strdup_printf ("%d %d %" G_GINT64_FORMAT, values->first_date, values->date, values->amount);
  KassaId chosen = values->source == KASSA_SOURCE_STATEMENT
                       ? kassa_id_derive ("balance", MEMBER (known, 0), identity, NULL)
                       : kassa_id_new ();
  g_autoptr (KassaRecord) existing = kassa_record_load (db, KASSA_RECORD_BALANCE, chosen.text);
  JsonArray *covers = known->members->len > 1 ? json_array_new () : NULL;
  gint64 serial = 0;

  for (guint i = 0; i < known->observations->len; i++)
    serial = MAX (serial, OBSERVATION (known, i)->serial);
  for (guint i = 1; i < known->members->len; i++)
    json_array_add_string_element (covers, MEMBER (known, i));
  KASSA_SET (fields, balance, covers, covers);
  if (newest && values->source == KASSA_SOURCE_TYPED)
    KASSA_SET (fields, balance, follows_amount, newest->amount);
  KASSA_SET (fields, balance, serial, serial + 1);
  KASSA_SET (fields, balance, amount, values->amount);
  if (!values->ends_day)
    KASSA_SET (fields, balance, total, values->total);
  KASSA_SET (fields, balance, date, values->date);
  KASSA_SET (fields, balance, first_date, values->first_date);
  if (id)
    *id = chosen;

  /* A statement's balance that a person has discarded stays so. */
  return (existing && !kassa_json_get_boolean (existing->fields, KASSA_FIELD_WITHDRAWN))
         || kassa_transaction_upsert (transaction, KASSA_RECORD_BALANCE, chosen.text, fields, NULL, error);
}

gboolean
kassa_observations_adjust_statements (KassaTransaction *transaction, const char *account, const char *only,
                                      KassaDate date, KassaDate until, KassaAmount amount, GError **error)
{
  g_autoptr (KassaObservationSet) all =
      kassa_observation_set_load (kassa_transaction_get_db (transaction), account);

  for (guint i = 0; i < all->observations->len; i++)
    {
      KassaObservation *statement = OBSERVATION (all, i);
      gboolean has_line = statement->first_date && statement->first_date <= date;

      if (statement->source != KASSA_SOURCE_STATEMENT || statement->date < date
          || (until ? statement->date > until : !has_line)
          || (only && !g_str_equal (only, statement->id.text)))
        continue;
      if (!kassa_amount_add (&statement->amount, amount, error)
          || !kassa_amount_add (&statement->total, has_line ? amount : 0, error))
        return FALSE;

      g_autoptr (JsonObject) changes = json_object_new ();
      KASSA_SET (changes, balance, amount, statement->amount);
      KASSA_SET (changes, balance, total, statement->total);
      if (!kassa_transaction_edit (transaction, KASSA_RECORD_BALANCE, statement->id.text, changes, NULL,
                                   error))
        return FALSE;
    }
  return TRUE;
}

gboolean
kassa_observations_delete (KassaTransaction *transaction, const char *account, GError **error)
{
  g_autoptr (KassaObservationSet) all =
      kassa_observation_set_load (kassa_transaction_get_db (transaction), account);
  g_autoptr (JsonObject) withdrawn = json_object_new ();

  /* Importing a statement again brings its balance back with the account. */
  kassa_json_set_flag (withdrawn, KASSA_FIELD_WITHDRAWN, TRUE);
  for (guint i = 0; i < all->observations->len; i++)
    {
      const KassaObservation *observation = OBSERVATION (all, i);

      if (observation->source != KASSA_SOURCE_OPENING
          && !(kassa_transaction_edit (transaction, KASSA_RECORD_BALANCE, observation->id.text, withdrawn,
                                       NULL, error)
               && kassa_transaction_delete (transaction, KASSA_RECORD_BALANCE, observation->id.text, error)))
        return FALSE;
    }
  return TRUE;
}
