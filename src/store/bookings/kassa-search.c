#include "store/bookings/kassa-search.h"

#include "model/kassa-amount.h"
#include "model/kassa-id.h"
#include "model/kassa-text.h"
#include "store/book/kassa-settings.h"

/* What a word that reads as a number means in one account's currency. */
typedef struct
{
  KassaKey account;
  KassaAmount least, most;
} AmountRange;

typedef struct
{
  char *text;
  GArray *names; /* sorted keys of the named records that contain the word */
  GArray *amounts;
  GArray *receipts;                      /* sorted keys of the bookings whose attachments contain the word */
  KassaAmount least_amount, most_amount; /* of all `amounts` */
} Word;

struct KassaSearch
{
  GArray *words;
};

static int
compare_keys (gconstpointer a, gconstpointer b)
{
  KassaKey first = *(const KassaKey *) a, second = *(const KassaKey *) b;

  return (first > second) - (first < second);
}

static gboolean
keys_have (const GArray *keys, KassaKey key)
{
  return key != 0 && bsearch (&key, keys->data, keys->len, sizeof key, compare_keys);
}

static gboolean
matches_amount (const Word *word, const KassaPostingBlock *block, const KassaPackedPosting *posting)
{
  KassaAmount magnitude = llabs (posting->amount);

  if ((guint64) (magnitude - word->least_amount) > (guint64) (word->most_amount - word->least_amount))
    return FALSE;
  for (guint i = 0; i < word->amounts->len; i++)
    {
      const AmountRange *range = &g_array_index (word->amounts, AmountRange, i);

      if (magnitude >= range->least && magnitude <= range->most
          && range->account == block->keys[posting->account])
        return TRUE;
    }
  return FALSE;
}

/* For each key of the block, whether its name contains the word. NULL if none does. */
static guint8 *
mark_names (const Word *word, const KassaPostingBlock *block)
{
  guint8 *marks = NULL;

  for (guint i = 0; word->names->len > 0 && i < block->key_count; i++)
    if (keys_have (word->names, block->keys[i]))
      {
        marks = marks ? marks : g_malloc0 (block->key_count);
        marks[i] = TRUE;
      }
  return marks;
}

static gboolean
matches_name (const guint8 *marks, const KassaPostingBlock *block, const KassaPackedPosting *posting)
{
  gboolean matches = marks[posting->payee] | marks[posting->category] | marks[posting->peer];

  KASSA_FOREACH_ITEM (item, block, posting)
  matches |= marks[item->key] | marks[item->peer];
  return matches;
}

gboolean
kassa_search_may_match (KassaSearch *self, KassaPostingBlock *block)
{
  kassa_posting_block_load (block, KASSA_SECTION_TEXT);
  for (guint i = 0; i < self->words->len; i++)
    {
      const Word *word = &g_array_index (self->words, Word, i);
      g_autofree guint8 *marks = mark_names (word, block);

      if (!marks && word->amounts->len + word->receipts->len == 0 && !strstr (block->text, word->text))
        return FALSE;
    }
  return TRUE;
}

/* The offset of the word's first occurrence in the block's text from `start` on, or G_MAXSIZE. */
static gsize
find_text (const Word *word, const KassaPostingBlock *block, gsize start)
{
  const char *found = strstr (block->text + start, word->text);

  return found ? (gsize) (found - block->text) : G_MAXSIZE;
}

static guint
filter_by_word (const Word *word, KassaPostingBlock *block, guint32 *indexes, guint count)
{
  g_autofree guint8 *marks = mark_names (word, block);
  gsize offset = find_text (word, block, 0);
  guint kept_count = 0;

  kassa_posting_block_load (block, (offset != G_MAXSIZE ? KASSA_SECTION_TEXT_SPANS : 0)
                                       | (word->receipts->len > 0 ? KASSA_SECTION_IDENTITIES : 0));
  for (guint i = 0; i < count && block->posting_count > 0; i++)
    {
      guint32 index = indexes[i];
      const KassaPackedPosting *posting = &block->postings[index];

      if (offset != G_MAXSIZE && offset < block->text_spans[index].offset)
        offset = find_text (word, block, block->text_spans[index].offset);
      if ((offset != G_MAXSIZE && offset < block->text_spans[index + 1].offset)
          || (marks && matches_name (marks, block, posting)) || matches_amount (word, block, posting)
          || (word->receipts->len > 0 && keys_have (word->receipts, block->identities[index].booking)))
        indexes[kept_count++] = index;
    }
  return kept_count;
}

guint
kassa_search_filter (KassaSearch *self, KassaPostingBlock *block, guint32 *indexes, guint count)
{
  for (guint i = 0; i < self->words->len && count > 0; i++)
    count = filter_by_word (&g_array_index (self->words, Word, i), block, indexes, count);
  return count;
}

static GArray *
find_names (KassaDb *db, const char *word)
{
  return kassa_query_finish_ints (
      kassa_db_query (db, "SELECT key FROM names WHERE instr (search, ?) ORDER BY key", DB_TEXT (word)));
}

static GArray *
find_receipts (KassaDb *db, const char *word)
{
  return kassa_query_finish_ints (kassa_db_query (
      db, "SELECT booking FROM attachments WHERE instr (search, ?) ORDER BY +booking", DB_TEXT (word)));
}

/* "12" finds 12.00 to 12.99 and "12,5" finds 12.50 to 12.59, so that hits stay while an amount is typed. */
static GArray *
find_amounts (KassaDb *db, const char *word)
{
  GArray *ranges = g_array_new (FALSE, FALSE, sizeof (AmountRange));
  const char *mark = strpbrk (word, ".,");
  g_autoptr (KassaQuery) accounts = kassa_db_query (
      db, "SELECT key, currency FROM names WHERE type IN ('account', 'currency') UNION ALL SELECT 0, ?",
      DB_TEXT (kassa_settings_get_currency (db)->code));

  while (kassa_query_next (accounts))
    {
      const KassaCurrency *currency = kassa_currency_lookup (kassa_query_text (accounts, 1), NULL);
      KassaAmount amount;

      if (!currency || !kassa_amount_parse (word, currency, &amount, NULL))
        continue;

      KassaAmount width = kassa_amount_get_unit (currency);
      for (gsize typed = mark ? strlen (mark + 1) : 0; typed > 0 && width > 1; typed--)
        width /= 10;

      AmountRange range = { kassa_query_int (accounts, 0), ABS (amount), ABS (amount) + width - 1 };
      g_array_append_val (ranges, range);
    }
  return ranges;
}

static void
word_clear (gpointer data)
{
  Word *word = data;

  g_free (word->text);
  g_array_unref (word->names);
  g_array_unref (word->amounts);
  g_array_unref (word->receipts);
}

KassaSearch *
kassa_search_new (KassaDb *db, const char *text)
{
  g_autofree char *folded = kassa_text_fold_for_search (text);

  if (*folded == '\0')
    return NULL;

  g_auto (GStrv) texts = g_strsplit (folded, " ", -1);
  KassaSearch *self = g_new0 (KassaSearch, 1);

  self->words = g_array_new (FALSE, FALSE, sizeof (Word));
  g_array_set_clear_func (self->words, word_clear);
  for (guint i = 0; texts[i]; i++)
    {
      Word word = { g_strdup (texts[i]), find_names (db, texts[i]), find_amounts (db, texts[i]),
                    find_receipts (db, texts[i]) };

      for (guint j = 0; j < word.amounts->len; j++)
        {
          const AmountRange *range = &g_array_index (word.amounts, AmountRange, j);

          word.least_amount = j == 0 ? range->least : MIN (word.least_amount, range->least);
          word.most_amount = MAX (word.most_amount, range->most);
        }
      g_array_append_val (self->words, word);
    }
  return self;
}

void
kassa_search_free (KassaSearch *self)
{
  g_array_unref (self->words);
  g_free (self);
}
