#pragma once

#include "store/book/kassa-record.h"

/* A set of KassaKey, and the searches of the records' text that use one. */

GHashTable *kassa_key_set_new (void);
/* Returns whether the key is new to the set. */
gboolean kassa_key_set_add (GHashTable *set, KassaKey key);
gboolean kassa_key_set_has_id (GHashTable *set, const char *id);

/* Adds the key of each ID in the JSON texts of the query's first column. It takes the query. */
void kassa_key_set_add_mentioned (GHashTable *set, KassaQuery *query);
/* The rows of the records that mention any key of `set`. */
GArray *kassa_key_set_list_mentioning (GHashTable *set, KassaDb *db);
