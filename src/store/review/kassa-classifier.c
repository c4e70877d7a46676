#include "store/review/kassa-classifier.h"

#include "model/kassa-keywords.h"
#include "model/kassa-text.h"

#include <math.h>

#define MAX_FEATURES 64
#define MAX_NAME_WORDS 6
#define MAX_TEXT_WORDS 14
#define MAX_TEXT_BYTES 240
#define MIN_WORD_LENGTH 3
#define NGRAM_LENGTH 5
/* The pseudocount that draws a feature's distribution of labels toward the prior. */
#define SMOOTHING 1.5
/* The pseudocount that makes a word of few examples count less. */
#define PURITY_SMOOTHING 2.0
/* Without a subject, a label needs a word of which it has this share. */
#define MIN_EVIDENCE_SHARE 0.6
#define MIN_PROBABILITY 0.5

typedef enum
{
  FEATURE_SUBJECT,
  FEATURE_ICON,
  FEATURE_NAME_WORD,
  FEATURE_NGRAM,
  FEATURE_TEXT_WORD,
  FEATURE_MAGNITUDE,
  FEATURE_SIGN,
  N_FEATURE_KINDS,
} FeatureKind;

/* The features of one kind are correlated, so their sum is scaled by `weight` over the square root of their
 * number. Kinds with the same `seed` share their counts. */
static const struct
{
  double weight;
  guint32 seed;
  gboolean is_word;
} feature_kinds[N_FEATURE_KINDS] = {
  [FEATURE_SUBJECT] = { 1.5, 1 },
  [FEATURE_ICON] = { 0.8, 6 },
  [FEATURE_NAME_WORD] = { 2.0, 2, TRUE },
  [FEATURE_NGRAM] = { 0.3, 3, TRUE },
  [FEATURE_TEXT_WORD] = { 1.0, 2, TRUE },
  [FEATURE_MAGNITUDE] = { 0.8, 4 },
  [FEATURE_SIGN] = { 0.3, 5 },
};

typedef struct
{
  guint length;
  guint32 hashes[MAX_FEATURES];
  FeatureKind kinds[MAX_FEATURES];
} Features;

typedef struct
{
  KassaKey key;
  gboolean is_income;
  double example_count;
} Label;

/* A node of a feature's linked list. Index 0 is the end of a list. */
typedef struct
{
  guint label_index, next;
  double count;
} LabelCount;

struct KassaClassifier
{
  GArray *labels;         /* Label */
  GArray *counts;         /* LabelCount */
  GHashTable *list_heads; /* a feature's hash → an index into `counts` */
  double example_count;
};

KassaClassifier *
kassa_classifier_new (void)
{
  KassaClassifier *self = g_new0 (KassaClassifier, 1);

  self->labels = g_array_new (FALSE, FALSE, sizeof (Label));
  self->counts = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (LabelCount)), 1);
  self->list_heads = g_hash_table_new (NULL, NULL);
  return self;
}

void
kassa_classifier_free (KassaClassifier *self)
{
  g_array_unref (self->labels);
  g_array_unref (self->counts);
  g_hash_table_unref (self->list_heads);
  g_free (self);
}

static guint
get_list_head (const KassaClassifier *self, guint32 hash)
{
  return GPOINTER_TO_UINT (g_hash_table_lookup (self->list_heads, GUINT_TO_POINTER (hash)));
}

static guint32
hash_feature (FeatureKind kind, gconstpointer bytes, gsize length)
{
  guint32 hash = 2166136261U * feature_kinds[kind].seed;

  for (gsize i = 0; i < length; i++)
    hash = (hash ^ ((const guchar *) bytes)[i]) * 16777619U;
  return hash;
}

/* FALSE if `features` is full or has the feature already. */
static gboolean
add_feature (Features *features, FeatureKind kind, gconstpointer bytes, gsize length)
{
  guint32 hash = hash_feature (kind, bytes, length);

  for (guint i = 0; i < features->length; i++)
    if (features->hashes[i] == hash)
      return FALSE;
  if (features->length == MAX_FEATURES)
    return FALSE;
  features->hashes[features->length] = hash;
  features->kinds[features->length++] = kind;
  return TRUE;
}

/* Words with digits are dates and references. */
static void
add_words (Features *features, FeatureKind kind, const char *text, guint limit)
{
  gsize length;

  for (const char *word = text; limit > 0 && (word = kassa_text_find_word (word, &length)); word += length)
    if (length >= MIN_WORD_LENGTH && strcspn (word, "0123456789") >= length)
      limit -= add_feature (features, kind, word, length);
}

static void
add_ngrams (Features *features, const char *name)
{
  gsize length;

  for (const char *word = name; (word = kassa_text_find_word (word, &length)); word += length)
    for (gsize i = 0; i + NGRAM_LENGTH <= length; i++)
      add_feature (features, FEATURE_NGRAM, word + i, NGRAM_LENGTH);
}

static void
add_amount (Features *features, KassaAmount amount)
{
  gint32 sign = amount > 0 ? 1 : -1, octave = (gint32) g_bit_storage ((gulong) ABS (amount));

  /* Overlapping ranges of two octaves make near amounts share a feature. */
  for (gint32 first = octave - 1; first <= octave; first++)
    add_feature (features, FEATURE_MAGNITUDE, &(gint32){ sign * first }, sizeof first);
  add_feature (features, FEATURE_SIGN, &sign, sizeof sign);
}

/* `icon` overrides that of the payment's subject, unless it is NULL. */
static void
extract_features (const KassaPaymentText *payment, const char *icon, Features *features)
{
  const KassaSubject *subject = kassa_keywords_find_subject (payment->name);
  char text[MAX_TEXT_BYTES];

  g_strlcpy (text, payment->text ? payment->text : "", sizeof text);
  if (!subject)
    subject = kassa_keywords_find_subject (text);
  if (!icon && subject)
    icon = subject->icon;

  features->length = 0;
  if (subject)
    add_feature (features, FEATURE_SUBJECT, subject->keywords, strcspn (subject->keywords, " "));
  if (icon)
    add_feature (features, FEATURE_ICON, icon, strlen (icon));
  if (payment->amount != 0)
    add_amount (features, payment->amount);
  add_words (features, FEATURE_NAME_WORD, payment->name, MAX_NAME_WORDS);
  add_words (features, FEATURE_TEXT_WORD, text, MAX_TEXT_WORDS);
  add_ngrams (features, payment->name);
}

static void
count_features (KassaClassifier *self, guint label_index, const Features *features, double weight)
{
  g_array_index (self->labels, Label, label_index).example_count += weight;
  self->example_count += weight;
  for (guint i = 0; i < features->length; i++)
    {
      LabelCount *counts = (LabelCount *) self->counts->data;
      guint head = get_list_head (self, features->hashes[i]), index = head;

      while (index && counts[index].label_index != label_index)
        index = counts[index].next;
      if (index)
        {
          counts[index].count += weight;
          continue;
        }
      g_hash_table_insert (self->list_heads, GUINT_TO_POINTER (features->hashes[i]),
                           GUINT_TO_POINTER (self->counts->len));
      g_array_append_vals (self->counts, &(LabelCount){ label_index, head, weight }, 1);
    }
}

void
kassa_classifier_add_label (KassaClassifier *self, KassaKey label, const char *name, const char *icon,
                            gboolean is_income, double weight)
{
  Features features;

  g_array_append_vals (self->labels, &(Label){ label, is_income }, 1);
  extract_features (&(KassaPaymentText){ name }, icon, &features);
  count_features (self, self->labels->len - 1, &features, weight);
}

void
kassa_classifier_add_example (KassaClassifier *self, KassaKey label, const KassaPaymentText *payment,
                              double weight)
{
  Features features;

  for (guint i = 0; i < self->labels->len; i++)
    if (g_array_index (self->labels, Label, i).key == label)
      {
        extract_features (payment, NULL, &features);
        count_features (self, i, &features, weight);
        return;
      }
}

static double
get_prior (const KassaClassifier *self, guint label_index)
{
  return g_array_index (self->labels, Label, label_index).example_count / self->example_count;
}

/* Adds the evidence of the feature at `feature_index` to `scores`. Terms that are the same for all labels are
 * left out, so only the labels that have the feature gain. */
static void
score_feature (const KassaClassifier *self, const Features *features, guint feature_index, double *scores,
               gboolean *has_evidence)
{
  const LabelCount *counts = (const LabelCount *) self->counts->data;
  FeatureKind kind = features->kinds[feature_index];
  guint head = get_list_head (self, features->hashes[feature_index]), kind_count = 0;
  double total = 0, square_sum = 0;

  if (!head)
    return;
  for (guint i = 0; i < features->length; i++)
    kind_count += features->kinds[i] == kind;
  for (guint index = head; index; index = counts[index].next)
    {
      total += counts[index].count;
      square_sum += counts[index].count * counts[index].count;
    }

  /* A surname or a city occurs under many labels, and a word for a trade under one. */
  double purity = feature_kinds[kind].is_word ? square_sum / (total * (total + PURITY_SMOOTHING)) : 1;
  double weight = purity * feature_kinds[kind].weight / sqrt (kind_count);

  for (guint index = head; index; index = counts[index].next)
    {
      guint label_index = counts[index].label_index;

      scores[label_index] +=
          weight * log1p (counts[index].count / (SMOOTHING * get_prior (self, label_index)));
      has_evidence[label_index] |= feature_kinds[kind].is_word
                                       ? counts[index].count > MIN_EVIDENCE_SHARE * total
                                       : kind < FEATURE_NAME_WORD;
    }
}

/* Replaces a subject that no label or example has with its icon, or with a broader one. A book without a
 * category for fuel thus suggests that for transport. The subject and its icon are the first two features. */
static void
broaden_unknown_subject (const KassaClassifier *self, Features *features)
{
  static const char *const pairs[][2] = {
    { "fuel", "transport" },  { "car", "transport" },         { "coffee", "eating-out" },
    { "repairs", "housing" }, { "garden", "housing" },        { "sport", "leisure" },
    { "music", "leisure" },   { "subscriptions", "leisure" },
  };

  if (features->length < 2 || features->kinds[0] != FEATURE_SUBJECT
      || get_list_head (self, features->hashes[0]))
    return;

  guint32 *icon_hash = &features->hashes[1];
  for (guint i = 0; i < G_N_ELEMENTS (pairs) && !get_list_head (self, *icon_hash); i++)
    if (*icon_hash == hash_feature (FEATURE_ICON, pairs[i][0], strlen (pairs[i][0])))
      *icon_hash = hash_feature (FEATURE_ICON, pairs[i][1], strlen (pairs[i][1]));
  features->hashes[0] = *icon_hash;
}

KassaKey
kassa_classifier_predict_label (KassaClassifier *self, const KassaPaymentText *payment)
{
  g_autofree double *scores = g_new0 (double, self->labels->len);
  g_autofree gboolean *has_evidence = g_new0 (gboolean, self->labels->len);
  guint best_index = 0;
  double best_odds = 0, total_odds = 0;
  Features features;

  extract_features (payment, NULL, &features);
  broaden_unknown_subject (self, &features);
  for (guint i = 0; i < features.length; i++)
    score_feature (self, &features, i, scores, has_evidence);
  for (guint i = 0; i < self->labels->len; i++)
    {
      gboolean is_allowed = payment->amount > 0 || !g_array_index (self->labels, Label, i).is_income;
      double odds = is_allowed ? get_prior (self, i) * exp (scores[i]) : 0;

      total_odds += odds;
      if (odds > best_odds)
        {
          best_odds = odds;
          best_index = i;
        }
    }
  return best_odds > MIN_PROBABILITY * total_odds && has_evidence[best_index]
             ? g_array_index (self->labels, Label, best_index).key
             : 0;
}
