#include "store/review/kassa-suggester.h"

#include "model/kassa-keywords.h"
#include "model/kassa-text.h"
#include "store/accounts/kassa-accounts.h"
#include "store/book/kassa-scope.h"
#include "store/bookings/kassa-bookings.h"
#include "store/review/kassa-classifier.h"

/* These bound the cost in a book of any size. A payee's usual category comes from all of its bookings. */
#define MAX_SCANNED_POSTINGS 20000
#define MAX_SAMPLES 3000
#define MAX_SAMPLE_EXAMPLES 1000
#define MAX_SAMPLES_PER_PAYEE 12
#define MAX_HABIT_EXAMPLES 1000

/* In a book with this many samples, a category that was never used is an unlikely choice. */
#define MIN_SAMPLES_OF_HABIT 50
#define UNUSED_LABEL_WEIGHT 0.1

#define MIN_RECURRENCES 2
#define MAX_DAY_OF_MONTH_DISTANCE 4

/* A recent posting that has a category or is a transfer. */
typedef struct
{
  KassaKey payee, account, peer, category;
  KassaAmount amount;
  KassaDate date;
  const char *text;
} Sample;

/* A payee's samples of one amount. */
typedef struct
{
  KassaAmount amount;
  guint count;
  const Sample *latest, *majority;
  guint majority_lead; /* of the Boyer–Moore vote */
} AmountHistory;

/* A payee's history in one direction. */
typedef struct
{
  gboolean is_loaded;
  gboolean is_corrected;
  KassaSuggestion usual;
  GHashTable *amounts; /* KassaAmount → AmountHistory; NULL unless most amounts recur */
} PayeeHistory;

/* A payee's use of a category. */
typedef struct
{
  KassaKey category;
  gboolean is_private; /* the category is, or each account that has used it for the payee */
} Habit;

typedef struct
{
  KassaKey key;
  GPtrArray *samples;         /* newest first */
  PayeeHistory directions[2]; /* outflow, inflow */
  Habit last_habit;           /* most of its lines ask about the same category */
} Payee;

struct KassaSuggester
{
  KassaDb *db;
  gboolean has_private_records;
  GStringChunk *texts;
  GHashTable *payees; /* KassaKey → Payee */
  /* Each is NULL until it is needed. */
  GArray *samples; /* Sample, newest first */
  GPtrArray *accounts;
  KassaClassifier *classifier;
};

static void
free_payee (gpointer data)
{
  Payee *payee = data;

  for (guint i = 0; i < G_N_ELEMENTS (payee->directions); i++)
    g_clear_pointer (&payee->directions[i].amounts, g_hash_table_unref);
  g_ptr_array_unref (payee->samples);
  g_free (payee);
}

KassaSuggester *
kassa_suggester_new (KassaDb *db)
{
  KassaSuggester *self = g_new0 (KassaSuggester, 1);

  self->db = db;
  self->has_private_records = kassa_scope_has_private_records (db);
  self->texts = g_string_chunk_new (1 << 16);
  self->payees = g_hash_table_new_full (g_int64_hash, g_int64_equal, NULL, free_payee);
  return self;
}

void
kassa_suggester_free (KassaSuggester *self)
{
  g_clear_pointer (&self->classifier, kassa_classifier_free);
  g_clear_pointer (&self->accounts, g_ptr_array_unref);
  g_clear_pointer (&self->samples, g_array_unref);
  g_hash_table_unref (self->payees);
  g_string_chunk_free (self->texts);
  g_free (self);
}

static Payee *
ensure_payee (KassaSuggester *self, KassaKey key)
{
  Payee *payee = g_hash_table_lookup (self->payees, &key);

  if (!payee)
    {
      payee = g_memdup2 (&(Payee){ key, g_ptr_array_new () }, sizeof *payee);
      g_hash_table_insert (self->payees, &payee->key, payee);
    }
  return payee;
}

static void
ensure_samples (KassaSuggester *self)
{
  if (self->samples)
    return;

  g_autoptr (KassaQuery) query = kassa_db_query (
      self->db,
      "WITH active AS MATERIALIZED"
      " (SELECT key FROM names WHERE type IN ('account', 'category') AND NOT (deleted OR archived))"
      " SELECT * FROM (SELECT payee, account, peer, iif (category IN active, category, 0) AS category, amount,"
      "  day, search FROM postings ORDER BY day DESC, position DESC LIMIT ?)"
      " WHERE iif (peer, peer IN active, category) LIMIT ?",
      DB_INT (MAX_SCANNED_POSTINGS), DB_INT (MAX_SAMPLES));

  self->samples = g_array_new (FALSE, FALSE, sizeof (Sample));
  while (kassa_query_next (query))
    {
      Sample sample = { kassa_query_int (query, 0),
                        kassa_query_int (query, 1),
                        kassa_query_int (query, 2),
                        kassa_query_int (query, 3),
                        kassa_query_int (query, 4),
                        kassa_query_int (query, 5),
                        g_string_chunk_insert (self->texts, kassa_query_text (query, 6)) };

      g_array_append_val (self->samples, sample);
    }
  for (guint i = 0; i < self->samples->len; i++)
    {
      Sample *sample = &g_array_index (self->samples, Sample, i);

      g_ptr_array_add (ensure_payee (self, sample->payee)->samples, sample);
    }
}

static KassaSuggestion
suggest_sample (const Sample *sample, KassaSuggestionReason reason)
{
  return (KassaSuggestion){ reason, sample->category, sample->peer };
}

static void
count_amount (GHashTable *amounts, const Sample *sample)
{
  AmountHistory *history = g_hash_table_lookup (amounts, &sample->amount);

  if (!history)
    {
      history = g_memdup2 (&(AmountHistory){ sample->amount, .latest = sample }, sizeof *history);
      g_hash_table_insert (amounts, &history->amount, history);
    }
  if (history->majority_lead == 0)
    history->majority = sample;
  if (history->majority->category == sample->category && history->majority->peer == sample->peer)
    history->majority_lead++;
  else
    history->majority_lead--;
  history->count++;
}

/* Whether the payee's latest booking with this `category` and `peer` has an amount that recurs. A correction
 * of such a booking is about one contract; any other is about the whole payee. */
static gboolean
has_recurring_amount (const Payee *payee, GHashTable *amounts, KassaKey category, KassaKey peer)
{
  for (guint i = 0; i < payee->samples->len; i++)
    {
      const Sample *sample = payee->samples->pdata[i];
      const AmountHistory *same = g_hash_table_lookup (amounts, &sample->amount);

      if (same && sample->category == category && sample->peer == peer)
        return same->count >= MIN_RECURRENCES;
    }
  return FALSE;
}

static void
load_payee_history (KassaSuggester *self, const Payee *payee, gboolean is_inflow, PayeeHistory *history)
{
  g_autoptr (GHashTable) amounts = g_hash_table_new_full (g_int64_hash, g_int64_equal, NULL, g_free);
  guint sample_count = 0, transfer_count = 0;
  const Sample *latest_transfer = NULL;
  KassaPayeeDefaults defaults = { 0 };

  history->is_loaded = TRUE;
  for (guint i = 0; i < payee->samples->len; i++)
    {
      const Sample *sample = payee->samples->pdata[i];

      if ((sample->amount > 0) != is_inflow)
        continue;
      sample_count++;
      count_amount (amounts, sample);
      if (sample->peer && transfer_count++ == 0)
        latest_transfer = sample;
    }
  if (sample_count >= MIN_RECURRENCES * g_hash_table_size (amounts))
    history->amounts = g_steal_pointer (&amounts);

  g_autoptr (KassaQuery) correction = kassa_db_query (
      self->db,
      "SELECT category, iif ((SELECT NOT (deleted OR archived) FROM names WHERE key = peer), peer, 0)"
      " FROM corrections WHERE payee = ? AND inflow = ? ORDER BY corrected_at DESC, day DESC LIMIT 1",
      DB_INT (payee->key), DB_INT (is_inflow));
  history->is_corrected = kassa_query_next (correction);
  if (history->is_corrected && history->amounts
      && !has_recurring_amount (payee, history->amounts, kassa_query_int (correction, 0),
                                kassa_query_int (correction, 1)))
    g_clear_pointer (&history->amounts, g_hash_table_unref);
  kassa_bookings_find_payee_habit (self->db, payee->key, is_inflow ? 1 : -1, &defaults);

  if (history->is_corrected && kassa_query_int (correction, 1))
    history->usual = (KassaSuggestion){ KASSA_REASON_PAYEE, kassa_query_int (correction, 0),
                                        kassa_query_int (correction, 1) };
  else if (!history->is_corrected && latest_transfer && 2 * transfer_count > sample_count)
    history->usual = suggest_sample (latest_transfer, KASSA_REASON_PAYEE);
  else if (defaults.category.text[0])
    history->usual = (KassaSuggestion){ KASSA_REASON_PAYEE, kassa_id_get_key (defaults.category.text) };
}

gboolean
kassa_suggester_discloses_category (KassaSuggester *self, const KassaSuggestionInput *input,
                                    KassaKey category)
{
  if (!self->has_private_records)
    return FALSE;

  Habit *habit = &ensure_payee (self, input->payee)->last_habit;
  if (habit->category != category)
    *habit = (Habit){
      category, kassa_db_get_int (
                    self->db,
                    "SELECT (SELECT scope FROM names WHERE key = ?2) OR (SELECT min (scope) FROM payee_habits"
                    " CROSS JOIN names ON key = account WHERE payee = ?1 AND category = ?2 AND count > 0)",
                    DB_INT (input->payee), DB_INT (category))
    };
  return habit->is_private
         && !kassa_db_get_int (self->db, "SELECT scope FROM names WHERE key = ?", DB_INT (input->account));
}

/* Removes from `suggestion` what the booking cannot have. */
static KassaSuggestion
restrict_suggestion (KassaSuggester *self, const KassaSuggestionInput *input, KassaSuggestion suggestion)
{
  if (suggestion.category && kassa_suggester_discloses_category (self, input, suggestion.category))
    suggestion.category = 0;
  if (input->peer)
    suggestion.account = 0;
  if (suggestion.account
      && !kassa_db_get_int (
          self->db,
          "SELECT ?1 <> ?2 AND a.currency = b.currency FROM names a, names b WHERE a.key = ?1 AND b.key = ?2",
          DB_INT (input->account), DB_INT (suggestion.account)))
    suggestion.account = 0;
  return suggestion.account || suggestion.category ? suggestion : (KassaSuggestion){ KASSA_REASON_NONE };
}

KassaSuggestion
kassa_suggester_predict_by_payee (KassaSuggester *self, const KassaSuggestionInput *input)
{
  if (!input->payee)
    return (KassaSuggestion){ KASSA_REASON_NONE };
  ensure_samples (self);

  Payee *payee = ensure_payee (self, input->payee);
  PayeeHistory *history = &payee->directions[input->amount > 0];

  if (!history->is_loaded)
    load_payee_history (self, payee, input->amount > 0, history);

  /* One payee can have several contracts, or standing orders to several accounts. */
  const AmountHistory *same =
      history->amounts ? g_hash_table_lookup (history->amounts, &input->amount) : NULL;
  return restrict_suggestion (
      self, input,
      same && same->count >= MIN_RECURRENCES
          ? suggest_sample (history->is_corrected ? same->latest : same->majority, KASSA_REASON_RECURRING)
          : history->usual);
}

static gboolean
is_near_day_of_month (KassaDate a, KassaDate b)
{
  int distance = ABS (a % 100 - b % 100);

  return MIN (distance, 30 - distance) <= MAX_DAY_OF_MONTH_DISTANCE;
}

/* Finds a standing order: transfers of the same amount and account, on about the same day of the month. For a
 * booking that is a transfer already, it finds the category of the latest one with that account. */
static KassaSuggestion
predict_by_transfers (KassaSuggester *self, const KassaSuggestionInput *input)
{
  const Sample *latest = NULL;
  guint count = 0;

  for (guint i = 0; i < self->samples->len; i++)
    {
      const Sample *sample = &g_array_index (self->samples, Sample, i);

      if (!sample->peer || sample->account != input->account)
        continue;
      if (sample->peer == input->peer && sample->category && (sample->amount > 0) == (input->amount > 0))
        return suggest_sample (sample, KASSA_REASON_RECURRING);
      if (input->peer || sample->amount != input->amount || !is_near_day_of_month (sample->date, input->date))
        continue;
      latest = latest ? latest : sample;
      count += sample->peer == latest->peer;
    }
  return count >= MIN_RECURRENCES ? suggest_sample (latest, KASSA_REASON_RECURRING)
                                  : (KassaSuggestion){ KASSA_REASON_NONE };
}

/* The savings account whose name is in the payment; else the only one, if the payment speaks of saving. */
static KassaKey
find_savings_account (KassaSuggester *self, const KassaPaymentText *payment)
{
  g_autofree char *text = g_strjoin (" ", payment->name ? payment->name : "", payment->text, NULL);
  const KassaSubject *subject = kassa_keywords_find_subject (text);
  KassaKey last = 0;
  guint count = 0;

  if (!self->accounts)
    self->accounts = kassa_accounts_load (self->db);
  for (guint i = 0; i < self->accounts->len; i++)
    {
      const KassaAccount *account = self->accounts->pdata[i];

      if (account->kind != KASSA_ACCOUNT_SAVINGS || account->archived || account->orphaned)
        continue;

      g_autofree char *name = kassa_text_fold_for_search (account->name);
      const char *match = strstr (text, name);

      last = kassa_id_get_key (account->id.text);
      count++;
      if (match && (match == text || !g_ascii_isalnum (match[-1])) && !g_ascii_isalnum (match[strlen (name)])
          && !kassa_keywords_find_subject (payment->name))
        return last;
    }
  return count == 1 && subject && g_str_equal (subject->icon, "savings") ? last : 0;
}

static char *
dup_search_name (KassaDb *db, KassaKey key)
{
  return key ? kassa_db_dup_text (db, "SELECT search FROM names WHERE key = ?", DB_INT (key)) : NULL;
}

static void
add_labels (KassaSuggester *self)
{
  g_autoptr (KassaQuery) query = kassa_db_query (
      self->db,
      "SELECT key, search, nullif (icon, 'tag'), income, key IN (SELECT category FROM category_months WHERE count > 0)"
      " FROM names WHERE type = 'category' AND NOT (deleted OR archived) ORDER BY key");

  while (kassa_query_next (query))
    kassa_classifier_add_label (
        self->classifier, kassa_query_int (query, 0), kassa_query_text (query, 1),
        kassa_query_text (query, 2), kassa_query_int (query, 3) != 0,
        kassa_query_int (query, 4) || self->samples->len < MIN_SAMPLES_OF_HABIT ? 1 : UNUSED_LABEL_WEIGHT);
}

/* The classifier is for new payees, so each payee has a total weight of 1, which its categories share. */
static void
add_payee_examples (KassaSuggester *self, const Payee *payee)
{
  g_autofree char *name = dup_search_name (self->db, payee->key);
  const Sample *const *samples = (const Sample *const *) payee->samples->pdata;
  guint sample_count = MIN (payee->samples->len, MAX_SAMPLES_PER_PAYEE);

  for (guint i = 0; i < sample_count; i++)
    {
      guint earlier_count = 0, count = 0;

      for (guint j = 0; j < sample_count; j++)
        *(j < i ? &earlier_count : &count) += samples[j]->category == samples[i]->category;
      if (earlier_count == 0)
        kassa_classifier_add_example (self->classifier, samples[i]->category,
                                      &(KassaPaymentText){ name, samples[i]->text, samples[i]->amount },
                                      (double) count / sample_count);
    }
}

static void
train_classifier (KassaSuggester *self)
{
  guint example_count = 0;

  self->classifier = kassa_classifier_new ();
  add_labels (self);
  for (guint i = 0; i < self->samples->len && example_count < MAX_SAMPLE_EXAMPLES; i++)
    {
      const Sample *sample = &g_array_index (self->samples, Sample, i);
      const Payee *payee = ensure_payee (self, sample->payee);

      if (sample->payee ? payee->samples->pdata[0] != sample : *sample->text == '\0')
        continue;
      example_count++;
      if (sample->payee)
        add_payee_examples (self, payee);
      else
        kassa_classifier_add_example (self->classifier, sample->category,
                                      &(KassaPaymentText){ NULL, sample->text, sample->amount }, 1);
    }

  /* Of the payees without a recent booking, only the names are at hand. */
  g_autoptr (KassaQuery) habits = kassa_db_query (
      self->db,
      "SELECT payee, category, max (count) FROM payee_habits WHERE category AND count > 0 GROUP BY payee LIMIT ?",
      DB_INT (MAX_HABIT_EXAMPLES));
  while (kassa_query_next (habits))
    if (ensure_payee (self, kassa_query_int (habits, 0))->samples->len == 0)
      {
        g_autofree char *name = dup_search_name (self->db, kassa_query_int (habits, 0));

        kassa_classifier_add_example (self->classifier, kassa_query_int (habits, 1),
                                      &(KassaPaymentText){ name }, 1);
      }
}

KassaSuggestion
kassa_suggester_predict_target (KassaSuggester *self, const KassaSuggestionInput *input)
{
  KassaSuggestion suggestion = kassa_suggester_predict_by_payee (self, input);

  if (suggestion.reason)
    return suggestion;
  ensure_samples (self);

  g_autofree char *name = dup_search_name (self->db, input->payee ? input->payee : input->peer);
  g_autofree char *text = kassa_text_fold_for_search (input->text);
  KassaPaymentText payment = { name, text, input->amount };
  const KassaSubject *subject = input->peer ? NULL : kassa_keywords_find_subject (name);

  /* A merchant can charge the amount of a standing order by chance. */
  if (!subject || g_strv_contains ((const char *[]){ "savings", "loan", "cash", NULL }, subject->icon))
    suggestion = restrict_suggestion (self, input, predict_by_transfers (self, input));
  if (!suggestion.reason)
    suggestion = restrict_suggestion (
        self, input,
        (KassaSuggestion){ KASSA_REASON_SIMILAR, .account = find_savings_account (self, &payment) });
  if (suggestion.reason)
    return suggestion;

  if (!self->classifier)
    train_classifier (self);
  return restrict_suggestion (
      self, input,
      (KassaSuggestion){ KASSA_REASON_SIMILAR, kassa_classifier_predict_label (self->classifier, &payment) });
}

KassaId
kassa_suggester_get_category_id (KassaSuggester *self, KassaKey category)
{
  g_autofree char *id =
      category ? kassa_db_dup_text (self->db, "SELECT id FROM names WHERE key = ? AND NOT deleted",
                                    DB_INT (category))
               : NULL;

  return kassa_id_from_string (id);
}
