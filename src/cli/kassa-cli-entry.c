#include "cli/kassa-cli-entry.h"

#include "model/kassa-error.h"
#include "store/accounts/kassa-accounts.h"
#include "store/book/kassa-names.h"
#include "store/book/kassa-settings.h"

#include <glib/gi18n.h>

/* One side while it is entered. An empty account is a person's pocket, in the book's currency. */
typedef struct
{
  KassaId *account;
  KassaAmount *amount;
  const KassaCurrency *currency;
  gboolean off_budget;
  gboolean amount_holds;
  const KassaCurrency *external_currency; /* the currency without an account; NULL for the book's */
} Side;

static gboolean
enter_account (KassaDb *db, const char *name, Side *side, GError **error)
{
  g_autoptr (KassaAccount) before = kassa_account_load (db, side->account->text, NULL);
  g_autoptr (KassaAccount) chosen = name && *name ? kassa_account_find (db, name, error) : NULL;
  const KassaAccount *after = name ? chosen : before;
  const KassaCurrency *own =
      side->external_currency ? side->external_currency : kassa_settings_get_currency (db);

  if (name && *name && !chosen)
    return FALSE;
  if (name)
    *side->account = chosen ? chosen->id : (KassaId){ "" };
  side->currency = after ? after->currency : own;
  side->off_budget = after && after->off_budget;
  /* Moving a booking must not turn 12 euros into 12 dollars, or 1200 yen. */
  side->amount_holds &= side->currency == (before ? before->currency : own);
  return TRUE;
}

static gboolean
enter_amount (const char *text, const char *option, Side *side, GError **error)
{
  return (!text && side->amount_holds)
         || (kassa_cli_require (text, option, error)
             && kassa_amount_parse (text, side->currency, side->amount, error));
}

static gboolean
check_category (const char *category, KassaTransferTerms terms, GError **error)
{
  return !category || !*category || terms.takes_category
         || kassa_fail (error, KASSA_ERROR_INVALID,
                        _ ("A transfer has a category only if one of its accounts is off budget"));
}

static gboolean
enter_transfer (KassaDb *db, const KassaEntered *entered, const Side *from, KassaDraft *draft, GError **error)
{
  Side to = { &draft->to_account, &draft->to_amount, .amount_holds = draft->to_account.text[0] != '\0' };

  if (!enter_account (db, entered->to_account, &to, error))
    return FALSE;
  if (draft->to_account.text[0] == '\0')
    return !entered->to_amount || kassa_cli_require (NULL, "to-account", error);
  if (entered->splits || (entered->shares && *entered->shares))
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("A transfer cannot be split or shared"));

  KassaTransferTerms terms = { .takes_category = TRUE };

  kassa_accounts_get_transfer_terms (db, draft->account.text, draft->to_account.text, &terms);
  if (!check_category (entered->category, terms, error))
    return FALSE;
  if (!terms.has_one_currency || entered->to_amount)
    return enter_amount (entered->to_amount, "to-amount", &to, error);
  draft->to_amount = 0;
  return TRUE;
}

/* `target` is "CATEGORY", "[ACCOUNT]" or "CATEGORY[ACCOUNT]". An existing category's name can have brackets.
 */
static gboolean
enter_split (KassaDb *db, const char *target, KassaAmount amount, const Side *from, KassaDraft *draft,
             GError **error)
{
  const char *bracket = g_str_has_suffix (target, "]") ? strchr (target, '[') : NULL;

  if (!bracket || kassa_names_find (db, KASSA_RECORD_CATEGORY, target).text[0])
    {
      kassa_draft_add_split (draft, amount, target, NULL);
      return TRUE;
    }

  g_autofree char *category = g_strstrip (g_strndup (target, bracket - target));
  g_autofree char *name = g_strndup (bracket + 1, strlen (bracket) - 2);
  g_autoptr (KassaAccount) account = kassa_account_find (db, name, error);

  if (!account
      || !check_category (
          category,
          kassa_transfer_get_terms (from->currency, from->off_budget, account->currency, account->off_budget),
          error))
    return FALSE;
  kassa_draft_add_transfer_split (draft, amount, account->id.text, category, NULL);
  return TRUE;
}

static gboolean
enter_splits (KassaDb *db, const KassaEntered *entered, const Side *from, KassaDraft *draft, GError **error)
{
  /* A category alone leaves the transfer parts, which an empty --to-account removes. */
  if (entered->splits || (entered->to_account && kassa_draft_has_transfer_parts (draft)))
    g_clear_pointer (&draft->splits, g_array_unref);
  if (entered->category)
    kassa_draft_set_category (draft, entered->category);
  for (guint i = 0; entered->splits && entered->splits[i]; i++)
    {
      const char *text = entered->splits[i], *mark = strrchr (text, '=');
      g_autofree char *target = mark ? g_strndup (text, mark - text) : NULL;
      KassaAmount amount;

      if (!mark)
        return kassa_fail (error, KASSA_ERROR_INVALID, _ ("“%s” is not of the form CATEGORY=AMOUNT"), text);
      if (!kassa_amount_parse (mark + 1, from->currency, &amount, error)
          || !enter_split (db, target, amount, from, draft, error))
        return FALSE;
    }
  return TRUE;
}

gboolean
kassa_cli_enter_shares (KassaDb *db, const char *text, const KassaCurrency *currency, KassaDraft *draft,
                        GError **error)
{
  g_auto (GStrv) parts = g_strsplit (text, ";", -1);

  g_clear_pointer (&draft->shares, g_array_unref);
  draft->share_mode = KASSA_SHARED_WITH_NOBODY;
  for (guint i = 0; parts[i]; i++)
    {
      const char *mark = strpbrk (parts[i], ":=");
      g_autofree char *name = mark ? g_strndup (parts[i], mark - parts[i]) : g_strdup (parts[i]);
      KassaShare share = { .weight = !mark };

      if (!kassa_names_require (db, KASSA_RECORD_PERSON, name, &share.person, error)
          || (mark && *mark == ':'
              && !g_ascii_string_to_signed (mark + 1, 10, 1, KASSA_MAX_WEIGHT, &share.weight, error))
          || (mark && *mark == '=' && !kassa_amount_parse (mark + 1, currency, &share.amount, error)))
        return FALSE;
      kassa_draft_add_share (draft, share.person.text, share.weight, share.amount);
    }
  return TRUE;
}

static void
enter_text (char **field, const char *entered)
{
  if (entered)
    g_set_str (field, entered);
}

gboolean
kassa_cli_enter (KassaDb *db, const KassaEntered *entered, KassaDraft *draft, GError **error)
{
  gboolean filled = draft->account.text[0] != '\0' || draft->payer.text[0] != '\0';
  Side from = { &draft->account, &draft->amount, .amount_holds = filled, draft->currency };

  if (entered->payer && entered->account)
    return kassa_fail (error, KASSA_ERROR_INVALID,
                       _ ("Give either --account or --paid-by; an account’s owner is its payer"));
  if (!filled && !entered->payer && !kassa_cli_require (entered->account, "account", error))
    return FALSE;

  enter_text (&draft->payee, entered->payee);
  enter_text (&draft->category, entered->category);
  enter_text (&draft->tags, entered->tags);
  enter_text (&draft->note, entered->note);
  draft->locked &= !entered->unlock;
  return (!entered->date || (draft->date = kassa_date_parse_iso (entered->date, error)))
         && (!entered->payer
             || kassa_names_require (db, KASSA_RECORD_PERSON, entered->payer, &draft->payer, error))
         && enter_account (db, entered->payer ? "" : entered->account, &from, error)
         && enter_amount (entered->amount, "amount", &from, error)
         && enter_transfer (db, entered, &from, draft, error)
         && enter_splits (db, entered, &from, draft, error)
         && (!entered->shares || kassa_cli_enter_shares (db, entered->shares, from.currency, draft, error));
}
