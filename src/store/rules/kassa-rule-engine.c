#include "store/rules/kassa-rule-engine.h"

#include "model/kassa-booking.h"
#include "model/kassa-text.h"
#include "store/book/kassa-names.h"
#include "store/bookings/kassa-make-transfer.h"

/* A text is sieved by the runs of three bytes that it has, so that few rules need to search it. */
#define SIEVE_SIZE 4096

typedef struct
{
  guint16 first_run, last_run; /* of `payee` or `text`; 0 if both are too short */
  char *payee, *text;          /* folded */
  KassaKey account;
  const KassaRule *source;
} Condition;

typedef struct
{
  const char *payee, *text; /* folded */
  KassaKey account;
  KassaAmount amount;
} Subject;

typedef struct
{
  KassaId booking, account;
} Transfer;

struct KassaRuleEngine
{
  KassaDb *db;
  GPtrArray *rules;
  GArray *conditions; /* Condition */
  GPtrArray *matches; /* KassaRule, for the latest subject */
  GHashTable *payees; /* a name as a statement has it → what the conditions search */
  GArray *transfers;  /* Transfer, still to be made */
  guint sieve[SIEVE_SIZE], n_subjects;
};

static guint
hash_run (const char *run)
{
  return 1 + ((guchar) run[0] * 961 + (guchar) run[1] * 31 + (guchar) run[2]) % (SIEVE_SIZE - 1);
}

static void
condition_clear (gpointer data)
{
  g_free (((Condition *) data)->payee);
  g_free (((Condition *) data)->text);
}

static void
add_condition (KassaRuleEngine *self, const KassaRule *rule)
{
  Condition condition = { .payee = kassa_text_fold_for_search (rule->if_payee),
                          .text = kassa_text_fold_for_search (rule->if_text),
                          .account = kassa_id_get_key (rule->if_account.text),
                          .source = rule };
  const char *longer = strlen (condition.payee) > strlen (condition.text) ? condition.payee : condition.text;

  if (strlen (longer) >= 3)
    {
      condition.first_run = hash_run (longer);
      condition.last_run = hash_run (longer + strlen (longer) - 3);
    }
  /* Two edits that crossed can leave a rule with no condition, which must not match everything. */
  if (*longer || condition.account || rule->currency)
    g_array_append_val (self->conditions, condition);
  else
    condition_clear (&condition);
}

static KassaRuleEngine *
rule_engine_new (KassaDb *db, const char *only)
{
  KassaRuleEngine *self = g_new0 (KassaRuleEngine, 1);

  self->db = db;
  self->rules = kassa_rules_load (db);
  self->conditions = g_array_new (FALSE, FALSE, sizeof (Condition));
  self->matches = g_ptr_array_new ();
  self->payees = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  self->transfers = g_array_new (FALSE, FALSE, sizeof (Transfer));
  g_array_set_clear_func (self->conditions, condition_clear);
  for (guint i = 0; i < self->rules->len; i++)
    if (!*only || g_str_equal (only, ((KassaRule *) self->rules->pdata[i])->id.text))
      add_condition (self, self->rules->pdata[i]);
  return self;
}

KassaRuleEngine *
kassa_rule_engine_new (KassaDb *db)
{
  return rule_engine_new (db, "");
}

void
kassa_rule_engine_free (KassaRuleEngine *self)
{
  g_array_unref (self->conditions);
  g_array_unref (self->transfers);
  g_ptr_array_unref (self->matches);
  g_ptr_array_unref (self->rules);
  g_hash_table_unref (self->payees);
  g_free (self);
}

static void
match_patterns (KassaRuleEngine *self, const char *text)
{
  for (; text[0] && text[1] && text[2]; text++)
    self->sieve[hash_run (text)] = self->n_subjects;
}

static gboolean
amount_fits (KassaDb *db, const KassaRule *rule, const Subject *subject)
{
  if (rule->direction
      && (rule->direction == KASSA_DIRECTION_IN ? subject->amount <= 0 : subject->amount >= 0))
    return FALSE;
  return !rule->currency
         || (ABS (subject->amount) >= rule->least && (!rule->most || ABS (subject->amount) <= rule->most)
             && !kassa_db_get_int (db, "SELECT currency <> ? FROM names WHERE key = ?",
                                   DB_TEXT (rule->currency->code), DB_INT (subject->account)));
}

static gboolean
find_matches (KassaRuleEngine *self, const Subject *subject)
{
  const Condition *all = (const Condition *) self->conditions->data;
  guint mark = self->sieve[0] = ++self->n_subjects;

  g_ptr_array_set_size (self->matches, 0);
  match_patterns (self, subject->payee);
  match_patterns (self, subject->text);
  for (const Condition *next = all; all && next < all + self->conditions->len; next++)
    if (self->sieve[next->first_run] == mark && self->sieve[next->last_run] == mark
        && (!next->account || next->account == subject->account) && strstr (subject->payee, next->payee)
        && strstr (subject->text, next->text) && amount_fits (self->db, next->source, subject))
      g_ptr_array_add (self->matches, (gpointer) next->source);
  return self->matches->len > 0;
}

static gboolean
is_alive (KassaDb *db, const char *id)
{
  return id && kassa_db_get_int (db, "SELECT NOT deleted FROM main.names WHERE key = ?", DB_KEY (id));
}

/* The record that the first of the matches names in that field, unless it has been deleted since. */
static const char *
find_deciding_rule (const KassaRuleEngine *self, const char *field)
{
  for (guint i = 0; i < self->matches->len; i++)
    {
      const char *id = kassa_json_get_string (((KassaRule *) self->matches->pdata[i])->seen_fields, field);

      if (is_alive (self->db, id))
        return id;
    }
  return NULL;
}

static void
add_tags (KassaDb *db, JsonArray *tags, JsonArray *more, gboolean check)
{
  for (guint i = 0; i < kassa_json_array_length (more); i++)
    {
      const char *tag = json_array_get_string_element (more, i);

      if (!kassa_json_array_has_string (tags, tag) && (!check || is_alive (db, tag)))
        json_array_add_string_element (tags, tag);
    }
}

/* Replaces members of `fields` as the matches want. */
static void
take_effect (KassaRuleEngine *self, const char *id, JsonObject *fields)
{
  KassaBooking booking = kassa_booking_view (fields);
  const char *payee = find_deciding_rule (self, "payee"), *category = find_deciding_rule (self, "category");
  Transfer transfer = { kassa_id_from_string (id),
                        kassa_id_from_string (find_deciding_rule (self, "transfer")) };
  g_autoptr (JsonArray) tags = json_array_new ();

  add_tags (self->db, tags, booking.tags, FALSE);
  for (guint i = 0; i < self->matches->len; i++)
    add_tags (self->db, tags, KASSA_GET (((KassaRule *) self->matches->pdata[i])->seen_fields, rule, tags),
              TRUE);
  if (json_array_get_length (tags) > 0)
    KASSA_SET (fields, rule, tags, g_steal_pointer (&tags));
  if (payee)
    KASSA_SET (fields, rule, payee, payee);
  if (category && !booking.splits && booking.n_sides == 1)
    {
      JsonObject *money = kassa_json_merge (KASSA_GET (fields, booking, money), NULL);

      KASSA_SET (money, money, category, category);
      KASSA_SET (fields, booking, money, money);
    }
  if (transfer.account.text[0])
    g_array_append_val (self->transfers, transfer);
}

/* A name that was merged away also counts as the one that it was merged into. */
static const char *
get_searched_payee (KassaRuleEngine *self, const char *name)
{
  char *searched = g_hash_table_lookup (self->payees, name);

  if (searched)
    return searched;

  g_autofree char *merged =
      kassa_names_dup (self->db, kassa_names_find_merged (self->db, KASSA_RECORD_PAYEE, name).text);
  g_autofree char *own = kassa_text_fold_for_search (name), *other = kassa_text_fold_for_search (merged);
  searched = g_strjoin ("\n", own, other, NULL);
  g_hash_table_insert (self->payees, g_strdup (name), searched);
  return searched;
}

void
kassa_rule_engine_prepare (KassaRuleEngine *self, const char *id, const char *payee, JsonObject *fields)
{
  if (self->conditions->len == 0)
    return;

  JsonObject *money = KASSA_GET (fields, booking, money);
  g_autofree char *note = kassa_text_fold_for_search (KASSA_GET (fields, booking, note));
  g_autofree char *bank_text = kassa_text_fold_for_search (KASSA_GET (fields, booking, bank_text));
  g_autofree char *text = g_strjoin ("\n", note, bank_text, NULL);
  Subject subject = { get_searched_payee (self, payee ? payee : ""), text,
                      kassa_id_get_key (KASSA_GET (money, money, account)),
                      KASSA_GET (money, money, amount) };

  if (find_matches (self, &subject))
    take_effect (self, id, fields);
}

const char *
kassa_rule_engine_find_payee (KassaRuleEngine *self, const char *payee, const char *text, KassaKey account,
                              KassaAmount amount)
{
  if (self->conditions->len == 0)
    return NULL;

  g_autofree char *folded = kassa_text_fold_for_search (text);
  Subject subject = { get_searched_payee (self, payee ? payee : ""), folded, account, amount };
  return find_matches (self, &subject) ? find_deciding_rule (self, "payee") : NULL;
}

/* Adds the IDs of the bookings that became transfers to `changed`, which may be NULL. */
static gboolean
make_transfers (KassaRuleEngine *self, KassaTransaction *transaction, GHashTable *changed, GError **error)
{
  for (guint i = 0; i < self->transfers->len; i++)
    {
      const Transfer *transfer = &g_array_index (self->transfers, Transfer, i);
      gboolean made;

      if (!kassa_make_transfer (transaction, transfer->booking.text, transfer->account.text, NULL, &made,
                                error))
        return FALSE;
      if (made && changed)
        g_hash_table_add (changed, g_strdup (transfer->booking.text));
    }
  return TRUE;
}

gboolean
kassa_rule_engine_finish (KassaRuleEngine *self, KassaTransaction *transaction, GError **error)
{
  return make_transfers (self, transaction, NULL, error);
}

static KassaQuery *
query_subjects (KassaDb *db)
{
  return kassa_db_query (db, "SELECT coalesce (p.search, ''), postings.search, account, amount, booking, peer"
                             " FROM postings LEFT JOIN names p ON p.key = payee");
}

static Subject
read_subject (KassaQuery *query)
{
  return (Subject){ kassa_query_text (query, 0), kassa_query_text (query, 1), kassa_query_int (query, 2),
                    kassa_query_int (query, 3) };
}

/* A booking that rules match. They are edited only after the scan, which must not see its own changes. */
typedef struct
{
  KassaKey booking;
  GPtrArray *matches;
} Hit;

static void
hit_clear (gpointer hit)
{
  g_ptr_array_unref (((Hit *) hit)->matches);
}

static GArray *
find_hits (KassaRuleEngine *self)
{
  GArray *hits = g_array_new (FALSE, FALSE, sizeof (Hit));
  g_autoptr (KassaQuery) query = query_subjects (self->db);

  g_array_set_clear_func (hits, hit_clear);
  while (kassa_query_next (query))
    {
      Subject subject = read_subject (query);

      if (kassa_query_int (query, 5) || !find_matches (self, &subject))
        continue;

      Hit hit = { kassa_query_int (query, 4), g_ptr_array_copy (self->matches, NULL, NULL) };
      g_array_append_val (hits, hit);
    }
  return hits;
}

gboolean
kassa_rules_run (KassaTransaction *transaction, gpointer run, GError **error)
{
  KassaRuleRun *job = run;
  KassaDb *db = kassa_transaction_get_db (transaction);
  g_autoptr (KassaRuleEngine) self = rule_engine_new (db, job->only.text);
  g_autoptr (GArray) hits = find_hits (self);
  g_autoptr (GHashTable) changed = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < hits->len; i++)
    {
      const Hit *hit = &g_array_index (hits, Hit, i);
      g_autoptr (KassaRecord) record = kassa_record_load_by_key (db, KASSA_RECORD_BOOKING, hit->booking);

      if (!record)
        continue;

      g_autoptr (JsonObject) fields = kassa_json_merge (record->fields, NULL);
      g_ptr_array_set_size (self->matches, 0);
      g_ptr_array_extend (self->matches, hit->matches, NULL, NULL);
      take_effect (self, record->id.text, fields);
      if (json_object_equal (fields, record->fields))
        continue;
      g_hash_table_add (changed, g_strdup (record->id.text));
      if (!job->dry_run
          && !kassa_transaction_edit (transaction, KASSA_RECORD_BOOKING, record->id.text, fields, NULL,
                                      error))
        return FALSE;
    }
  if (!make_transfers (self, transaction, changed, error))
    return FALSE;
  job->n_changed = g_hash_table_size (changed);
  if (job->dry_run)
    kassa_transaction_discard (transaction);
  return TRUE;
}

GStrv
kassa_rules_list_personal (KassaDb *db, const char *const *accounts)
{
  g_autoptr (KassaRuleEngine) self = kassa_rule_engine_new (db);
  g_autoptr (GHashTable) personal = g_hash_table_new (NULL, NULL), common = g_hash_table_new (NULL, NULL);
  g_autoptr (GStrvBuilder) ids = g_strv_builder_new ();
  g_autoptr (KassaQuery) query = query_subjects (db);

  while (self->rules->len > 0 && kassa_query_next (query))
    {
      Subject subject = read_subject (query);
      GHashTable *matched = common;

      if (!find_matches (self, &subject))
        continue;
      for (const char *const *id = accounts; *id; id++)
        if (kassa_id_get_key (*id) == subject.account)
          matched = personal;
      for (guint i = 0; i < self->matches->len; i++)
        g_hash_table_add (matched, self->matches->pdata[i]);
    }
  for (guint i = 0; i < self->rules->len; i++)
    {
      const KassaRule *rule = self->rules->pdata[i];

      if (g_strv_contains (accounts, rule->if_account.text) || g_strv_contains (accounts, rule->transfer.text)
          || (g_hash_table_contains (personal, rule) && !g_hash_table_contains (common, rule)))
        g_strv_builder_add (ids, rule->id.text);
    }
  return g_strv_builder_end (ids);
}
