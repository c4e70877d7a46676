#include "formats/apps/kassa-migration-data.h"

#include "model/kassa-error.h"
#include "model/kassa-text.h"

#include <glib/gi18n.h>

#define MAX_TERM G_GINT64_CONSTANT (1000000000000000000)
#define MAX_EXPONENT 400
#define MAX_HASHTAG_LENGTH 100
/* 29 February can be eight years away. */
#define MAX_PERIODS_BACK 9
#define SEVERAL_GROUPS "\n"

__extension__ typedef __int128 Wide;

static void
migration_free (gpointer data)
{
  KassaMigration *self = data;

  g_array_unref (self->budgets);
  g_array_unref (self->schedules);
  g_array_unref (self->rules);
  g_array_unref (self->rates);
  g_array_unref (self->settlements);
  g_array_unref (self->splits);
  g_hash_table_unref (self->taken);
  g_hash_table_unref (self->groups);
  g_hash_table_unref (self->categories);
  g_free (self);
}

KassaMigration *
kassa_migration_begin (KassaStatement *statement)
{
  statement->is_book = TRUE;
  if (statement->migration)
    return statement->migration;

  KassaMigration *self = statement->migration = g_new0 (KassaMigration, 1);
  statement->free_migration = migration_free;
  self->budgets = g_array_new (FALSE, FALSE, sizeof (KassaMigratedBudget));
  self->schedules = g_array_new (FALSE, FALSE, sizeof (KassaMigratedSchedule));
  self->rules = g_array_new (FALSE, FALSE, sizeof (KassaMigratedRule));
  self->rates = g_array_new (FALSE, FALSE, sizeof (KassaMigratedRate));
  self->settlements = g_array_new (FALSE, FALSE, sizeof (KassaMigratedSettlement));
  self->splits = g_array_new (FALSE, FALSE, sizeof (KassaMigratedSplit));
  self->taken = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->groups = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  self->categories = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  return self;
}

static const char *
claim_name (KassaStatement *statement, const char *name, const char *parent)
{
  g_autofree char *trimmed = kassa_text_collapse_spaces (name);
  /* Short enough that a distinction fits behind it. */
  const char *base =
      kassa_statement_keep (statement, *trimmed ? trimmed : _ ("Account"), KASSA_MAX_NAME_LENGTH - 20);
  g_autofree char *qualified = parent ? g_strjoin (": ", parent, base, NULL) : NULL;

  for (guint round = 0;; round++)
    {
      g_autofree char *numbered = g_strdup_printf ("%s (%u)", base, statement->accounts->len + round - 2);
      const char *candidate = kassa_statement_store_trimmed (statement,
                                                             round == 0   ? base
                                                             : round == 1 ? qualified
                                                                          : numbered,
                                                             KASSA_MAX_NAME_LENGTH);

      if (candidate && g_hash_table_add (statement->migration->taken, kassa_text_fold (candidate)))
        return candidate;
    }
}

KassaStatementAccount *
kassa_migration_add_account (KassaStatement *statement, const char *name, const char *parent,
                             const char *number)
{
  KassaStatementAccount *account = kassa_statement_add_account (statement);

  account->name = claim_name (statement, name, parent);
  account->migrated = g_new0 (KassaMigratedAccount, 1);
  account->migrated->number = kassa_statement_store_trimmed (statement, number, KASSA_MAX_NAME_LENGTH);
  g_ptr_array_add (statement->parts, account->migrated);
  return account;
}

gboolean
kassa_migration_is_bitcoin (const char *name)
{
  g_autofree char *folded = kassa_text_fold (name);

  return kassa_text_find ((const char *[]){ "btc", "xbt", "bitcoin", "₿", NULL }, folded) >= 0;
}

guint
kassa_migration_count_digits (const char *fraction)
{
  return fraction && *fraction ? strlen (fraction) - 1 : KASSA_CURRENCY_MAX_DIGITS;
}

const KassaCurrency *
kassa_migration_find_currency (const char *code, guint digits)
{
  g_autofree char *added = g_strdup_printf ("%s:%u",
                                            kassa_migration_is_bitcoin (code) ? "BTC"
                                            : code                            ? code
                                                                              : "",
                                            MIN (digits, KASSA_CURRENCY_MAX_DIGITS));
  const KassaCurrency *currency = kassa_currency_lookup (code, NULL);

  if (!currency)
    currency = kassa_currency_lookup (added, NULL);
  /* ISO 4217's code for no currency. */
  return currency ? currency : kassa_currency_lookup (digits > 3 ? "XXX:8" : "XXX:3", NULL);
}

gboolean
kassa_migration_uses_minor_units (const KassaCurrency *currency)
{
  return currency && currency->digits > 3;
}

void
kassa_migration_declare_category (KassaStatement *statement, const char *group, const char *name)
{
  g_autofree char *folded_group = kassa_text_fold (group);
  char *folded = kassa_text_fold (name);
  const char *earlier = g_hash_table_lookup (statement->migration->groups, folded);

  g_hash_table_insert (
      statement->migration->groups, folded,
      g_strdup (!earlier || g_str_equal (earlier, folded_group) ? folded_group : SEVERAL_GROUPS));
}

const char *
kassa_migration_use_category (KassaStatement *statement, const char *group, const char *name, gboolean income)
{
  g_autofree char *folded = kassa_text_fold (name), *folded_group = kassa_text_fold (group);
  g_autofree char *key = g_strjoin ("\n", folded_group, folded, NULL);
  const char *known = g_hash_table_lookup (statement->migration->categories, key);

  if (known || *folded == '\0')
    return known;

  gboolean qualifies =
      *folded_group && !g_str_equal (folded, folded_group)
      && g_strcmp0 (g_hash_table_lookup (statement->migration->groups, folded), SEVERAL_GROUPS) == 0;
  g_autofree char *full = qualifies ? g_strjoin (": ", group, name, NULL) : g_strdup (name);
  KassaStatementCategory category = { kassa_statement_store_trimmed (statement, full, KASSA_MAX_NAME_LENGTH),
                                      kassa_statement_store_trimmed (statement, group, KASSA_MAX_NAME_LENGTH),
                                      income };

  g_array_append_val (statement->categories, category);
  g_hash_table_insert (statement->migration->categories, g_steal_pointer (&key), (char *) category.name);
  return category.name;
}

const char *
kassa_migration_keep_note (KassaStatement *statement, const char *first, const char *second)
{
  g_autofree char *both = first && *first && second && *second && !g_str_equal (first, second)
                              ? g_strjoin (" · ", first, second, NULL)
                              : NULL;

  return kassa_statement_keep (statement,
                               both              ? both
                               : first && *first ? first
                                                 : second,
                               KASSA_MAX_TEXT_LENGTH);
}

void
kassa_migration_append_hashtags (GString *tags, const char *note)
{
  for (const char *mark = note; mark && (mark = strchr (mark, '#')); mark++)
    {
      const char *end = mark + 1;

      if (mark > note && !g_unichar_isspace (g_utf8_get_char (g_utf8_prev_char (mark))))
        continue;
      for (int length = 0;
           length < MAX_HASHTAG_LENGTH && !strchr ("#,", *end) && !g_unichar_isspace (g_utf8_get_char (end));
           length++)
        end = g_utf8_next_char (end);
      if (end > mark + 1)
        g_string_append_len (g_string_append_c (tags, ','), mark + 1, end - mark - 1);
    }
}

void
kassa_migration_set_day_of_month (KassaRecurrence *rule, int day)
{
  int step = rule->every * (rule->unit == KASSA_UNIT_YEAR ? 12 : 1);

  if (rule->unit < KASSA_UNIT_MONTH || !rule->start || step < 1 || rule->every > KASSA_MIGRATION_MAX_EVERY)
    return;
  /* Every date takes its day from the start, so that moves back to a month that has the day. */
  for (int i = 0, index = rule->start / 10000 * 12 + rule->start / 100 % 100 - 1;
       i < MAX_PERIODS_BACK && day < 31; i++, index -= step)
    {
      KassaDate start = kassa_date_from_parts (index / 12, index % 12 + 1, day);

      if (start)
        {
          rule->start = start;
          return;
        }
    }
  rule->last_day = TRUE;
}

gboolean
kassa_migration_resolve_schedule (KassaMigration *self, KassaMigratedSchedule *schedule, int remaining_count)
{
  KassaRecurrence *rule = &schedule->rule;
  KassaDate earliest = schedule->next;
  int index = 0;

  if (!rule->start || rule->every < 1 || rule->every > KASSA_MIGRATION_MAX_EVERY)
    {
      self->left[KASSA_SKIPPED_ITEM_SCHEDULE]++;
      return FALSE;
    }
  while (
      (schedule->next = rule->end && rule->end < rule->start ? 0 : kassa_recurrence_get_nominal (rule, index))
      && schedule->next < earliest && kassa_recurrence_shift (rule, schedule->next) < earliest)
    index++;
  if (schedule->next && remaining_count > 0)
    rule->end = kassa_recurrence_get_nominal (rule, index + MIN (remaining_count, G_MAXINT16) - 1);
  self->left[KASSA_SKIPPED_ITEM_TEMPLATE] += !schedule->next;
  return schedule->next != 0;
}

KassaDate
kassa_migration_parse_date (const char *text)
{
  KassaIsoDate day;

  g_strlcpy (day.text, text && g_str_is_ascii (text) ? text : "", sizeof day.text);
  return kassa_date_parse_iso (day.text, NULL);
}

static gboolean
parse_decimal (const char *text, KassaFraction *fraction)
{
  const char *p = text + (*text == '-' || *text == '+');
  gint64 digits = 0, exponent = 0, written = 0;
  gboolean in_fraction = FALSE, any = FALSE;

  for (; g_ascii_isdigit (*p) || ((*p == '.' || *p == ',') && !in_fraction); p++)
    if (!g_ascii_isdigit (*p))
      in_fraction = TRUE;
    else if (digits < MAX_TERM / 10)
      {
        digits = digits * 10 + (*p - '0');
        exponent -= in_fraction;
        any = TRUE;
      }
    else
      exponent += !in_fraction;
  if (!any
      || (*p != '\0'
          && (g_ascii_tolower (*p) != 'e'
              || !g_ascii_string_to_signed (p + 1, 10, -MAX_EXPONENT, MAX_EXPONENT, &written, NULL))))
    return FALSE;

  *fraction = (KassaFraction){ *text == '-' ? -digits : digits, 1 };
  for (exponent += written; exponent > 0; exponent--)
    if (__builtin_mul_overflow (fraction->numerator, 10, &fraction->numerator))
      return FALSE;
  for (; exponent < 0; exponent++)
    if (fraction->denominator < MAX_TERM)
      fraction->denominator *= 10;
    else
      fraction->numerator /= 10;
  return TRUE;
}

gboolean
kassa_fraction_parse (const char *text, KassaFraction *fraction)
{
  const char *slash = text ? strchr (text, '/') : NULL;

  if (!slash)
    return text && parse_decimal (text, fraction);

  g_autofree char *numerator = g_strndup (text, slash - text);
  return g_ascii_string_to_signed (numerator, 10, -G_MAXINT64, G_MAXINT64, &fraction->numerator, NULL)
         && g_ascii_string_to_signed (slash + 1, 10, 1, G_MAXINT64, &fraction->denominator, NULL);
}

gboolean
kassa_fraction_scale (KassaFraction fraction, KassaMilli factor, const KassaCurrency *currency,
                      KassaMilli *milli, gboolean *rounded)
{
  KassaMilli step = currency ? MAX (1000 / kassa_amount_get_unit (currency), 1) : 10;
  Wide dividend = (Wide) fraction.numerator * factor, divisor = (Wide) fraction.denominator * step;
  Wide units = (ABS (dividend) + divisor / 2) / divisor, rest = ABS (dividend) - units * divisor;

  if (units > KASSA_AMOUNT_MAX)
    return FALSE;
  *milli = (KassaMilli) (dividend < 0 ? -units : units) * step;
  if (rounded)
    *rounded = ABS (rest) * 1000000 >= divisor;
  return TRUE;
}

gboolean
kassa_fraction_to_milli (KassaFraction fraction, const KassaCurrency *currency, KassaMilli *milli,
                         gboolean *rounded)
{
  return kassa_fraction_scale (
      fraction, kassa_migration_uses_minor_units (currency) ? kassa_amount_get_unit (currency) : 1000,
      currency, milli, rounded);
}

gboolean
kassa_migration_read_amount (KassaMigration *self, const char *text, const KassaCurrency *currency,
                             guint line, KassaMilli *milli, GError **error)
{
  KassaFraction fraction = { 0, 1 };
  gboolean rounded;

  if (text && !kassa_fraction_parse (text, &fraction))
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("Line %u: “%.40s” is not an amount"), line,
                       g_str_is_ascii (text) ? text : "…");
  if (!kassa_fraction_to_milli (fraction, currency, milli, &rounded))
    return kassa_fail (error, KASSA_ERROR_LIMIT,
                       _ ("Line %u: the amount is too large; the limit is 15 digits"), line);
  self->left[KASSA_SKIPPED_ITEM_ROUNDED] += rounded;
  return TRUE;
}

gboolean
kassa_migration_fail_date (const char *text, guint line, GError **error)
{
  return kassa_fail (error, KASSA_ERROR_INVALID, _ ("Line %u: “%s” is not a date between 1900 and 2199"),
                     line, text ? text : "");
}
