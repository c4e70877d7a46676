#include "formats/apps/kassa-app-readers.h"
#include "formats/apps/kassa-book-tables.h"
#include "formats/apps/kassa-gnucash-database.h"
#include "formats/apps/kassa-unreadable-files.h"
#include "formats/common/kassa-archive.h"
#include "model/kassa-error.h"

#include <glib/gi18n.h>

/* The readers of SQLite and JSON files. Each loads its file into a KassaSqlSource and picks the scripts for
 * it. */

static const char *const ynab_scripts[] = { "ynab", "ynab-schedules", NULL };
static const char *const ynab4_scripts[] = { "ynab4", "ynab-schedules", NULL };

static gboolean
read_open_database (KassaSqlSource *source, KassaStatement *statement, GError **error)
{
  if (kassa_sql_source_has_table (source, "schedxactions"))
    {
      source->app_name = "GnuCash";
      return kassa_gnucash_read_database (source, statement, error);
    }
  if (kassa_sql_source_has_table (source, "CHECKINGACCOUNT_V1"))
    {
      source->app_name = "Money Manager Ex";
      return kassa_book_tables_read (source, (const char *[]){ "mmex", NULL }, statement, error);
    }
  if (kassa_sql_source_has_table (source, "category_mapping"))
    {
      source->app_name = "Actual";
      return kassa_book_tables_read (source, (const char *[]){ "actual", NULL }, statement, error);
    }
  return kassa_unreadable_database_fail (source, error);
}

static gboolean
read_database (GBytes *bytes, KassaStatement *statement, GCancellable *cancellable, GError **error)
{
  g_auto (KassaSqlSource) source = { "SQLite", cancellable };

  return kassa_sql_source_open (&source, bytes, error) && read_open_database (&source, statement, error);
}

/* A zip stores its members' names uncompressed. */
static gboolean
mentions_member (GBytes *bytes, const char *name)
{
  gsize size;
  const char *data = g_bytes_get_data (bytes, &size);

  return size > 2 && memcmp (data, "PK", 2) == 0 && kassa_archive_recognise (bytes)
         && memmem (data, size, name, strlen (name));
}

static gboolean
add_members (KassaSqlSource *source, GArray *members, const char *const *suffixes, GError **error)
{
  for (guint i = 0; i < members->len; i++)
    for (const char *const *suffix = suffixes; *suffix; suffix++)
      {
        const KassaArchiveMember *member = &g_array_index (members, KassaArchiveMember, i);

        if (g_str_has_suffix (member->name, *suffix)
            && !kassa_sql_source_add_document (source, member->name, g_bytes_get_data (member->bytes, NULL),
                                               g_bytes_get_size (member->bytes), error))
          return FALSE;
      }
  return TRUE;
}

/* Sets `bytes`, unless no member's name has the suffix. Each budget has one such member. */
static gboolean
find_only_member (GArray *members, const char *suffix, GBytes **bytes, GError **error)
{
  for (guint i = 0; i < members->len; i++)
    {
      const KassaArchiveMember *member = &g_array_index (members, KassaArchiveMember, i);

      if (!g_str_has_suffix (member->name, suffix))
        continue;
      if (*bytes)
        return kassa_fail (error, KASSA_ERROR_INVALID,
                           _ ("The archive has several budgets; make a zip of only one"));
      *bytes = member->bytes;
    }
  return TRUE;
}

static gboolean
detect_actual_zip (GBytes *bytes)
{
  return mentions_member (bytes, "db.sqlite") && mentions_member (bytes, "metadata.json");
}

static gboolean
read_actual_zip (GBytes *bytes, KassaStatement *statement, GCancellable *cancellable, GError **error)
{
  g_autoptr (GArray) members = kassa_archive_unpack (bytes, cancellable, error);
  g_auto (KassaSqlSource) source = { "Actual", cancellable };
  GBytes *database = NULL;

  return members && find_only_member (members, "db.sqlite", &database, error)
         && kassa_sql_source_open (&source, database && kassa_sql_source_detect (database) ? database : NULL,
                                   error)
         && add_members (&source, members, (const char *[]){ "metadata.json", NULL }, error)
         && kassa_book_tables_read (&source, (const char *[]){ "actual", NULL }, statement, error);
}

static gboolean
detect_ynab4_zip (GBytes *bytes)
{
  return mentions_member (bytes, "Budget.yfull");
}

static gboolean
read_ynab4_zip (GBytes *bytes, KassaStatement *statement, GCancellable *cancellable, GError **error)
{
  g_autoptr (GArray) members = kassa_archive_unpack (bytes, cancellable, error);
  g_auto (KassaSqlSource) source = { "YNAB 4", cancellable };
  GBytes *metadata = NULL;

  return members && find_only_member (members, ".ymeta", &metadata, error)
         && kassa_sql_source_open (&source, NULL, error)
         && add_members (&source, members, (const char *[]){ ".ymeta", ".yfull", ".ydiff", NULL }, error)
         && kassa_book_tables_read (&source, ynab4_scripts, statement, error);
}

static gboolean
has_json_key (const char *text, const char *quoted_key)
{
  return text[strspn (text, " \t\r\n")] == '{' && strstr (text, quoted_key);
}

static gboolean
is_ynab4_json (const char *text)
{
  return has_json_key (text, "\"masterCategories\"");
}

static gboolean
detect_ynab_json (const char *text)
{
  return is_ynab4_json (text)
         || (has_json_key (text, "\"category_groups\"") && has_json_key (text, "\"on_budget\""));
}

static gboolean
read_ynab_json (char *text, const KassaReadOptions *options, KassaStatement *statement,
                KassaReadReport *report, GCancellable *cancellable, GError **error)
{
  gboolean is_ynab4 = is_ynab4_json (text);
  g_auto (KassaSqlSource) source = { is_ynab4 ? "YNAB 4" : "YNAB", cancellable };

  return kassa_sql_source_open (&source, NULL, error)
         && kassa_sql_source_add_document (&source, "budget", text, strlen (text), error)
         && kassa_book_tables_read (&source, is_ynab4 ? ynab4_scripts : ynab_scripts, statement, error);
}

const KassaReader kassa_database_reader = { .detect_bytes = kassa_sql_source_detect,
                                            .read_bytes = read_database };
const KassaReader kassa_actual_zip_reader = { .detect_bytes = detect_actual_zip,
                                              .read_bytes = read_actual_zip };
const KassaReader kassa_ynab4_zip_reader = { .detect_bytes = detect_ynab4_zip, .read_bytes = read_ynab4_zip };
const KassaReader kassa_ynab_json_reader = { .detect = detect_ynab_json, .read = read_ynab_json };
