/* Gives the lines of one merchant one payee. */

#include "formats/common/kassa-merchant.h"
#include "import/kassa-import-private.h"
#include "store/book/kassa-names.h"

typedef struct
{
  KassaDb *db;
  GStringChunk *strings;
  GHashTable *by_key;     /* kassa_merchant_dup_key() → a payee's name; NULL until it is needed */
  GHashTable *by_written; /* a name in the statement → Resolution */
} Resolver;

typedef struct
{
  const char *name, *rule_subject;
  gboolean needs_text;
} Resolution;

static KassaId
find_payee (KassaDb *db, const char *name)
{
  KassaId id = kassa_names_find (db, KASSA_RECORD_PAYEE, name);

  return id.text[0] ? id : kassa_names_find_merged (db, KASSA_RECORD_PAYEE, name);
}

const KassaId *
kassa_import_get_payee_id (const KassaImportAccount *account, const char *name)
{
  KassaId *id = g_hash_table_lookup (account->payee_ids, name ? name : "");

  if (id)
    return id;
  id = g_new (KassaId, 1);
  *id = find_payee (account->db, name);
  g_hash_table_insert (account->payee_ids, g_strdup (name ? name : ""), id);
  return id;
}

/* The first name that was added for the key of `merchant`, which is `name` if there is no other. */
static const char *
add_name (Resolver *self, const char *merchant, const char *name)
{
  g_autofree char *key = kassa_merchant_dup_key (merchant);
  char *first = g_hash_table_lookup (self->by_key, key);

  if (!first)
    g_hash_table_insert (self->by_key, g_steal_pointer (&key),
                         first = g_string_chunk_insert (self->strings, name));
  return first;
}

/* Of the book's payees that are one merchant, the most used gets the merchant's new spellings. */
static void
load_book_payees (Resolver *self)
{
  g_auto (GStrv) names = kassa_names_complete (self->db, KASSA_RECORD_PAYEE, "", G_MAXINT);

  self->by_key = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  for (GStrv name = names; *name; name++)
    {
      g_autofree char *merchant = kassa_merchant_normalize_name (*name);

      add_name (self, merchant, *name);
    }
}

/* A payee that bears the written name keeps its lines, and with them its usual category and its merges. */
static const char *
resolve_name (Resolver *self, const char *written)
{
  g_autofree char *merchant = kassa_merchant_normalize_name (written);

  if (!self->by_key)
    load_book_payees (self);

  const char *name = add_name (self, merchant, merchant);
  if (!g_str_equal (name, written) && find_payee (self->db, written).text[0])
    return g_string_chunk_insert (self->strings, written);
  if (!g_str_equal (name, merchant) && find_payee (self->db, merchant).text[0])
    return g_string_chunk_insert (self->strings, merchant);
  return name;
}

static const char *
join_names (Resolver *self, const char *first, const char *second)
{
  g_autofree char *both = g_strjoin (" | ", first, second, NULL);

  return g_string_chunk_insert_const (self->strings, both);
}

/* The rule engine resolves a merged name only if that is its whole subject. */
static const char *
get_rule_subject (Resolver *self, const char *written, const char *name)
{
  if (g_str_equal (written, name))
    return name;

  g_autofree char *merged =
      kassa_names_dup (self->db, kassa_names_find_merged (self->db, KASSA_RECORD_PAYEE, name).text);
  return join_names (self, written, merged ? join_names (self, name, merged) : name);
}

static const Resolution *
get_resolution (Resolver *self, const char *written)
{
  Resolution *resolution = g_hash_table_lookup (self->by_written, written);

  if (resolution)
    return resolution;
  resolution = g_new (Resolution, 1);
  *resolution =
      (Resolution){ resolve_name (self, written), .needs_text = kassa_merchant_needs_text (written) };
  resolution->rule_subject = get_rule_subject (self, written, resolution->name);
  g_hash_table_insert (self->by_written, g_strdup (written), resolution);
  return resolution;
}

static void
resolve_line (Resolver *self, KassaImportLine *line)
{
  const KassaStatementLine *source = line->source;
  const Resolution *resolution = get_resolution (self, source->payee);
  g_autofree char *merchant =
      resolution->needs_text ? kassa_merchant_find_in_text (source->payee, source->note) : NULL;

  if (resolution->needs_text && !merchant)
    merchant = kassa_merchant_find_in_text (source->payee, source->text);
  line->payee = resolution->name;
  line->rule_subject = resolution->rule_subject;
  if (merchant && g_utf8_strlen (merchant, -1) <= KASSA_MAX_NAME_LENGTH)
    {
      line->fallback_payee = resolution->name;
      resolution = get_resolution (self, merchant);
      line->payee = resolution->name;
      line->rule_subject = join_names (self, line->rule_subject, resolution->rule_subject);
    }
}

void
kassa_import_resolve_payees (KassaImport *self, KassaDb *db)
{
  g_autoptr (GHashTable) by_written = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  Resolver resolver = { db, self->payee_names, .by_written = by_written };
  /* A person has chosen the names in a book or in an own sheet. */
  gboolean keeps_names = self->statement->is_book || self->statement->keeps_categories;

  for (guint i = 0; i < self->accounts->len; i++)
    KASSA_IMPORT_FOREACH_LINE (line, (KassaImportAccount *) self->accounts->pdata[i])
      if (keeps_names || !line->source->payee || line->outcome != KASSA_OUTCOME_ADDED)
        line->payee = line->rule_subject = line->source->payee;
      else
        resolve_line (&resolver, line);
  g_clear_pointer (&resolver.by_key, g_hash_table_unref);
}
