#include "receipts/kassa-receipt-regex.h"

GRegex *
kassa_receipt_regex (const char *pattern)
{
  static GHashTable *compiled;
  static GMutex mutex;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&mutex);

  if (!compiled)
    compiled = g_hash_table_new (NULL, NULL);
  if (!g_hash_table_contains (compiled, pattern))
    g_hash_table_insert (compiled, (gpointer) pattern, g_regex_new (pattern, G_REGEX_CASELESS, 0, NULL));
  return g_hash_table_lookup (compiled, pattern);
}
