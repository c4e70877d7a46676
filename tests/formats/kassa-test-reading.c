#include "kassa-test-reading.h"

#include "model/kassa-error.h"

static void
describe_account (GStrvBuilder *parts, const KassaStatementAccount *account)
{
  const char *facts[] = { account->name, account->number,
                          account->currency ? account->currency->code : NULL };

  for (guint i = 0; i < G_N_ELEMENTS (facts); i++)
    if (facts[i])
      g_strv_builder_add (parts, facts[i]);
  for (guint i = 0; i < account->lines->len; i++)
    {
      const KassaStatementLine *line = &g_array_index (account->lines, KassaStatementLine, i);
      g_autofree char *amount = kassa_milli_to_string (line->amount, NULL);

      g_strv_builder_take (parts, g_strdup_printf ("%d %s %s", line->date, amount, line->payee));
      for (guint j = 0; j < line->n_parts; j++)
        g_strv_builder_take (parts, kassa_milli_to_string (line->parts[j].amount, NULL));
    }

  g_autofree char *closing = kassa_milli_to_string (account->closing.amount, NULL);
  if (account->closing.known)
    g_strv_builder_take (parts, g_strconcat ("=", closing, NULL));
}

void
assert_reads (const char *data, gsize size, const KassaReadOptions *options, const char *expected)
{
  g_autoptr (GBytes) bytes = g_bytes_new (data, size);
  g_auto (KassaReadReport) report = { 0 };
  g_autoptr (GError) error = NULL;
  g_autoptr (KassaStatement) statement = kassa_statement_read (bytes, options, &report, NULL, &error);
  g_autoptr (GStrvBuilder) parts = g_strv_builder_new ();

  g_assert_no_error (error);
  for (guint i = 0; i < statement->accounts->len; i++)
    describe_account (parts, statement->accounts->pdata[i]);
  for (guint i = 0; i < statement->skipped->len; i++)
    g_strv_builder_take (
        parts, g_strdup_printf ("skipped %u", g_array_index (statement->skipped, KassaSkippedRow, i).line));
  for (guint i = 0; i < statement->warnings->len; i++)
    g_strv_builder_add (parts, "warning");

  g_auto (GStrv) all = g_strv_builder_end (parts);
  g_autofree char *described = g_strjoinv ("|", all);
  g_assert_cmpstr (described, ==, expected);
}

static void
test_reading (gconstpointer data)
{
  const Reading *reading = data;

  assert_reads (reading->text, strlen (reading->text), &reading->options, reading->expected);
}

static void
test_refusal (gconstpointer data)
{
  const Refusal *refusal = data;
  g_autoptr (GBytes) bytes = g_bytes_new (refusal->text, strlen (refusal->text));
  g_auto (KassaReadReport) report = { 0 };
  g_autoptr (GError) error = NULL;

  g_assert_null (kassa_statement_read (bytes, &(KassaReadOptions){ 0 }, &report, NULL, &error));
  g_test_message ("%s", error->message);
  g_assert_error (error, KASSA_ERROR, (refusal->question ? KASSA_ERROR_AMBIGUOUS : KASSA_ERROR_INVALID));
  g_assert_cmpint (report.question, ==, refusal->question);
  g_assert_true (g_pattern_match_simple (refusal->message, error->message));
}

void
add_readings (const char *suite, const Reading *readings, guint count)
{
  for (guint i = 0; i < count; i++)
    {
      g_autofree char *path = g_strdup_printf ("/%s/reads/%s", suite, readings[i].name);

      g_test_add_data_func (path, &readings[i], test_reading);
    }
}

void
add_refusals (const char *suite, const Refusal *refusals, guint count)
{
  for (guint i = 0; i < count; i++)
    {
      g_autofree char *path = g_strdup_printf ("/%s/refuses/%s", suite, refusals[i].name);

      g_test_add_data_func (path, &refusals[i], test_refusal);
    }
}
