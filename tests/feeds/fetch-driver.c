/* For each Unix time on standard input, fetches the feeds of the book argv[1] at that time, and prints the
 * warnings on one line. The line "reconnected" empties the cache of credentials. */

#include "feeds/kassa-feed-fetch.h"
#include "store/kassa-store.h"

#include <stdio.h>

static GHashTable *credentials_cache;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
char *__real_kassa_keyring_lookup_feed (const char *feed_id, GCancellable *cancellable);
char *__wrap_kassa_keyring_lookup_feed (const char *feed_id, GCancellable *cancellable);

/* A session with the keyring takes longer than a fetch. */
char *
__wrap_kassa_keyring_lookup_feed (const char *feed_id, GCancellable *cancellable)
{
  if (!g_hash_table_contains (credentials_cache, feed_id))
    g_hash_table_insert (credentials_cache, g_strdup (feed_id),
                         __real_kassa_keyring_lookup_feed (feed_id, cancellable));
  return g_strdup (g_hash_table_lookup (credentials_cache, feed_id));
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;
  char line[32];

  kassa_store_init ();
  credentials_cache = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);

  g_autoptr (KassaBook) book = kassa_book_open (argv[1], &error);
  g_assert_no_error (error);
  while (fgets (line, sizeof line, stdin))
    {
      g_auto (KassaFeedResult) result = { 0 };

      if (g_str_equal (line, "reconnected\n"))
        {
          g_hash_table_remove_all (credentials_cache);
          continue;
        }
      kassa_feeds_fetch (book, g_ascii_strtoll (line, NULL, 10), FALSE, &result, NULL, &error);
      g_assert_no_error (error);
      while (g_main_context_iteration (NULL, FALSE))
        ;
      for (guint i = 0; result.warnings && i < result.warnings->len; i++)
        g_print ("%s; ", (char *) result.warnings->pdata[i]);
      g_print ("\n");
    }
  return 0;
}
