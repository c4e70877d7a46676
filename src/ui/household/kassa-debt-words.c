#include "ui/household/kassa-debt-words.h"

#include "store/kassa-queries.h"
#include "ui/widgets/kassa-dates.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

char *
kassa_debt_describe (const KassaDebt *debt)
{
  g_autofree char *amount = kassa_amount_format (debt->amount, debt->currency, KASSA_AMOUNT_FORMAT_SYMBOL);

  if (g_str_equal (debt->to.text, KASSA_HOUSEHOLD_ID))
    /* Translators: a person and an amount. */
    return g_strdup_printf (debt->date ? _ ("%s paid the household %s") : _ ("%s owes the household %s"),
                            debt->from_name, amount);
  /* Translators: two people and an amount. */
  return g_strdup_printf (debt->date ? _ ("%s paid %s %s") : _ ("%s owes %s %s"), debt->from_name,
                          debt->to_name, amount);
}

char *
kassa_person_describe_balance (const KassaPerson *person)
{
  GString *text = g_string_new (person->balances->len == 0 ? _ ("Settled up") : NULL);

  for (guint i = 0; i < person->balances->len; i++)
    {
      const KassaPersonBalance *balance = &g_array_index (person->balances, KassaPersonBalance, i);
      g_autofree char *part = kassa_format_with_amount (
          balance->amount < 0 ? _ ("Owes %s") : _ ("Is owed %s"), ABS (balance->amount), balance->currency);

      g_string_append_printf (text, "%s%s", i > 0 ? " · " : "", part);
    }
  return g_string_free (text, FALSE);
}

char *
kassa_usual_shares_describe (KassaBook *book)
{
  KassaDate from;
  g_autoptr (GArray) shares = kassa_book_load_usual_shares (book, &from);

  if (!shares)
    return g_strdup (_ ("Expenses are shared only when you say so"));

  GString *text = g_string_new (NULL);
  g_autofree char *day = kassa_day_format (from, FALSE);

  kassa_shares_divide (&g_array_index (shares, KassaShare, 0), shares->len, 100);
  for (guint i = 0; i < shares->len; i++)
    {
      const KassaShare *share = &g_array_index (shares, KassaShare, i);
      g_autofree char *name = kassa_book_dup_record_name (book, share->person.text);

      /* Translators: a person and their share. */
      g_string_append_printf (text, _ ("%s %d%%"), name ? name : _ ("(unknown)"), (int) share->amount);
      g_string_append (text, " · ");
    }
  /* Translators: %s is a date. */
  g_string_append_printf (text, _ ("From %s"), day);
  return g_string_free (text, FALSE);
}
