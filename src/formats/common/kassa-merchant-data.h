#pragma once

#include <glib.h>

/* The contents of merchants.ini, and the words that are compared with them. */

#define KASSA_MAX_NAME_WORDS 16

typedef struct
{
  const char *start, *end;  /* within the name */
  guint key_start, key_end; /* offsets within `key` */
} KassaNameWord;

/* A name's first words. `key` has all of its words without case and accents, with single spaces between. */
typedef struct
{
  GString *key;
  KassaNameWord words[KASSA_MAX_NAME_WORDS];
  guint n_words;
} KassaNameWords;

/* The groups of merchants.ini that list a phrase. */
typedef enum
{
  KASSA_PHRASE_CHAIN = 1 << 0,
  KASSA_PHRASE_BRAND = 1 << 1,
  KASSA_PHRASE_OTHER_BUSINESS = 1 << 2,
  KASSA_PHRASE_BRANCH = 1 << 3,
  KASSA_PHRASE_STORE = 1 << 4,
  KASSA_PHRASE_PROCESSOR = 1 << 5,
  KASSA_PHRASE_PAYMENT = 1 << 6,
  KASSA_PHRASE_GENERIC = 1 << 7,
  KASSA_PHRASE_CITY = 1 << 8,
  KASSA_PHRASE_REGION = 1 << 9,
  KASSA_PHRASE_STATE = 1 << 10,
  KASSA_PHRASE_TOWN_PREFIX = 1 << 11,
  KASSA_PHRASE_TRANSFER_SERVICE = 1 << 12,
} KassaPhraseKinds;

typedef struct
{
  KassaPhraseKinds kinds;
  char *merchant; /* of a chain's or brand's spelling */
} KassaPhrase;

/* `self` borrows from `name`, which must be valid UTF-8. */
void kassa_name_words_init (KassaNameWords *self, const char *name);
void kassa_name_words_clear (KassaNameWords *self);
/* The longest listed phrase of any of `kinds` that starts at word `first`, or NULL. `end`, which may be NULL,
 * gets the index of the word after it. */
const KassaPhrase *kassa_name_words_find_phrase (const KassaNameWords *self, guint first,
                                                 KassaPhraseKinds kinds, guint *end);
/* Whether `name` starts with a chain or a brand. */
gboolean kassa_merchant_is_known (const char *name);
/* The GRegex of [Shop patterns], in their order. */
const GPtrArray *kassa_merchant_data_get_shop_patterns (void);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (KassaNameWords, kassa_name_words_clear)
