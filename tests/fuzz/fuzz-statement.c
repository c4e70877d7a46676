#include "../formats/kassa-test-zip.h"
#include "formats/kassa-reader.h"

/* Every reader is behind kassa_statement_read(), so the seeds decide which one a run explores. */

int LLVMFuzzerTestOneInput (const guint8 *data, size_t size);

static void
check_text (const char *text, int max_length)
{
  g_assert_true (
      !text || (*text != '\0' && g_utf8_validate (text, -1, NULL) && g_utf8_strlen (text, -1) <= max_length));
}

static void
check_line (const KassaStatementLine *line)
{
  KassaMilli rest = line->amount;

  g_assert_cmpint (kassa_date_from_parts (line->date / 10000, line->date / 100 % 100, line->date % 100), >,
                   0);
  check_text (line->text, KASSA_MAX_TEXT_LENGTH);
  check_text (line->payee, KASSA_MAX_TEXT_LENGTH);
  check_text (line->note, KASSA_MAX_TEXT_LENGTH);
  check_text (line->category, KASSA_MAX_TEXT_LENGTH);
  for (guint i = 0; i < line->n_parts; i++)
    rest -= line->parts[i].amount;
  g_assert_true (line->n_parts == 0 || rest == 0);
}

int
LLVMFuzzerTestOneInput (const guint8 *data, size_t size)
{
  g_autoptr (GBytes) input = g_bytes_new_static (data, size);
  g_autoptr (GBytes) bytes = pack_listed_members (input);
  g_auto (KassaReadReport) report = { 0 };
  g_autoptr (GError) error = NULL;
  /* Every other size has the answers, so that ambiguous files are read to their end too. */
  KassaReadOptions options = size % 2 ? (KassaReadOptions){ KASSA_DATE_ORDER_DMY, ',', KASSA_UNSIGNED_OUT }
                                      : (KassaReadOptions){ 0 };

  g_log_set_always_fatal (G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);

  g_autoptr (KassaStatement) statement = kassa_statement_read (bytes, &options, &report, NULL, &error);
  g_assert_true (!statement != !error);
  if (error)
    g_assert_true (g_utf8_validate (error->message, -1, NULL));
  for (guint i = 0; statement && i < statement->warnings->len; i++)
    check_text (statement->warnings->pdata[i], G_MAXINT);
  for (guint i = 0; statement && i < statement->accounts->len; i++)
    {
      const KassaStatementAccount *account = statement->accounts->pdata[i];

      check_text (account->name, KASSA_MAX_TEXT_LENGTH);
      check_text (account->number, KASSA_MAX_TEXT_LENGTH);
      for (guint j = 0; j < account->lines->len; j++)
        check_line (&g_array_index (account->lines, KassaStatementLine, j));
    }
  return 0;
}
