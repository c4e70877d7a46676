#include "formats/common/kassa-merchant-data.h"

#include "formats/common/kassa-merchant-resources.h"
#include "model/kassa-text.h"

#define MAX_PHRASE_WORDS 4
#define MAX_PHRASE_BYTES 64

typedef struct
{
  GHashTable *phrases; /* a key of KassaNameWords → KassaPhrase */
  GPtrArray *shop_patterns;
} MerchantData;

/* Banks write umlauts as two letters, and drop other accents. */
static void
append_folded (GString *key, gunichar c)
{
  if (c < 0x80)
    {
      g_string_append_c (key, g_ascii_tolower (c));
      return;
    }

  char letter[8] = "";
  g_unichar_to_utf8 (g_unichar_tolower (c), letter);

  /* In other scripts, marks tell letters apart. */
  g_autofree char *folded =
      g_unichar_get_script (c) == G_UNICODE_SCRIPT_LATIN ? kassa_text_fold_for_search (letter) : NULL;
  g_string_append (key, folded ? folded : letter);
  if (strstr ("äöü", letter))
    g_string_append_c (key, 'e');
}

void
kassa_name_words_init (KassaNameWords *self, const char *name)
{
  KassaNameWord *word = NULL, surplus;

  self->key = g_string_sized_new (strlen (name));
  self->n_words = 0;
  for (const char *p = name; *p != '\0'; p = g_utf8_next_char (p))
    {
      gunichar c = g_utf8_get_char (p);

      if (word && (c == '\'' || c == 0x2019))
        continue;
      if (c < 0x80 ? !g_ascii_isalnum (c) : g_unichar_ispunct (c) || g_unichar_isspace (c))
        {
          word = NULL;
          continue;
        }
      if (!word)
        {
          if (self->key->len > 0)
            g_string_append_c (self->key, ' ');
          word = self->n_words < KASSA_MAX_NAME_WORDS ? &self->words[self->n_words++] : &surplus;
          *word = (KassaNameWord){ .start = p, .key_start = self->key->len };
        }
      append_folded (self->key, c);
      word->end = g_utf8_next_char (p);
      word->key_end = self->key->len;
    }
}

void
kassa_name_words_clear (KassaNameWords *self)
{
  g_string_free (self->key, TRUE);
}

static void
add_phrase (MerchantData *self, const char *text, KassaPhraseKinds kind, const char *merchant)
{
  g_auto (KassaNameWords) words;

  kassa_name_words_init (&words, text);

  KassaPhrase *phrase = g_hash_table_lookup (self->phrases, words.key->str);
  if (!phrase)
    g_hash_table_insert (self->phrases, g_strdup (words.key->str), phrase = g_new0 (KassaPhrase, 1));
  phrase->kinds |= kind;
  if (merchant)
    g_set_str (&phrase->merchant, merchant);
}

static void
add_group (MerchantData *self, GKeyFile *file, const char *group, KassaPhraseKinds kind)
{
  g_auto (GStrv) keys = g_key_file_get_keys (file, group, NULL, NULL);

  for (GStrv key = keys; *key; key++)
    {
      g_auto (GStrv) phrases = g_key_file_get_string_list (file, group, *key, NULL, NULL);
      const char *merchant = kind & (KASSA_PHRASE_CHAIN | KASSA_PHRASE_BRAND) ? *key : NULL;

      if (merchant)
        add_phrase (self, merchant, kind, merchant);
      for (GStrv phrase = phrases; *phrase; phrase++)
        add_phrase (self, *phrase, kind, merchant);
    }
}

static MerchantData *
load_data (void)
{
  /* In the order of KassaPhraseKinds. */
  static const char *const groups[] = { "Chains",           "Brands",     "Other businesses", "Branch words",
                                        "Store words",      "Processors", "Payment words",    "Generic words",
                                        "Cities",           "Regions",    "States",           "Town prefixes",
                                        "Transfer services" };
  g_autoptr (GBytes) bytes =
      g_resource_lookup_data (kassa_merchants_get_resource (), "/kassa/merchants.ini", 0, NULL);
  g_autoptr (GKeyFile) file = g_key_file_new ();
  g_autoptr (GError) error = NULL;
  MerchantData *self = g_new (MerchantData, 1);

  if (!g_key_file_load_from_bytes (file, bytes, G_KEY_FILE_NONE, &error))
    g_error ("merchants.ini is invalid: %s", error->message);
  *self = (MerchantData){ g_hash_table_new (g_str_hash, g_str_equal), g_ptr_array_new () };
  for (guint i = 0; i < G_N_ELEMENTS (groups); i++)
    add_group (self, file, groups[i], 1 << i);

  g_auto (GStrv) keys = g_key_file_get_keys (file, "Shop patterns", NULL, NULL);
  for (GStrv key = keys; *key; key++)
    {
      g_autofree char *pattern = g_key_file_get_value (file, "Shop patterns", *key, NULL);

      g_ptr_array_add (self->shop_patterns,
                       g_regex_new (pattern, G_REGEX_DEFAULT, G_REGEX_MATCH_DEFAULT, NULL));
    }
  return self;
}

static const MerchantData *
get_data (void)
{
  static MerchantData *data;

  if (g_once_init_enter_pointer (&data))
    g_once_init_leave_pointer (&data, load_data ());
  return data;
}

const KassaPhrase *
kassa_name_words_find_phrase (const KassaNameWords *self, guint first, KassaPhraseKinds kinds, guint *end)
{
  for (guint next = MIN (first + MAX_PHRASE_WORDS, self->n_words); next > first; next--)
    {
      gsize length = self->words[next - 1].key_end - self->words[first].key_start;
      char key[MAX_PHRASE_BYTES];

      if (length >= sizeof key)
        continue;
      memcpy (key, self->key->str + self->words[first].key_start, length);
      key[length] = '\0';

      const KassaPhrase *phrase = g_hash_table_lookup (get_data ()->phrases, key);
      if (!phrase || !(phrase->kinds & kinds))
        continue;
      if (end)
        *end = next;
      return phrase;
    }
  return NULL;
}

const GPtrArray *
kassa_merchant_data_get_shop_patterns (void)
{
  return get_data ()->shop_patterns;
}

gboolean
kassa_merchant_is_known (const char *name)
{
  g_auto (KassaNameWords) words;

  kassa_name_words_init (&words, name);
  return kassa_name_words_find_phrase (&words, 0, KASSA_PHRASE_CHAIN | KASSA_PHRASE_BRAND, NULL) != NULL;
}
