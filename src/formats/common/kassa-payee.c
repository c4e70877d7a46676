#include "formats/common/kassa-payee.h"

#include "formats/common/kassa-merchant-data.h"
#include "model/kassa-currency.h"
#include "model/kassa-text.h"

#define MAX_WORDS 8
#define MIN_NAME_LETTERS 4
#define MIN_REFERENCE_DIGITS 4

/* How banks say the kind of payment before the name. Longer ones come before those that they start with. */
static const char *const lead_ins[] = {
  "faster payments receipt from ",
  "direct deposit from ",
  "electronic funds transfer pay ",
  "card payment to ",
  "card payment ",
  "card transaction of ",
  "issued by ",
  "eftpos wdl ",
  "eftpos ",
  "card purchase ",
  "debit card purchase ",
  "debit purchase ",
  "direct debit payment to ",
  "direct debit to ",
  "direct debit ",
  "standing order to ",
  "contactless payment ",
  "purchase authorized on ",
  "dbt purchase on ",
  "int'l ",
  "pos purchase ",
  "pos merchandise ",
  "purchase - ",
  "bill payment via faster payment to ",
  "pos withdrawal ",
  "e withdrawal ",
  "pos debit ",
  "pos transaction ",
  "pos ",
  "checkcard ",
  "electronic deposit ",
  "electronic withdrawal ",
  "external deposit ",
  "external withdrawal ",
  "direct deposit ",
  "direct credit ",
  "ach deposit ",
  "ach withdrawal ",
  "ach debit ",
  "ach webrecur ",
  "ach web-single ",
  "ach electronic credit ",
  "ach electronic debit ",
  "ach credit ",
  "visa debit ",
  "sepa dd ",
  "sepa-lastschrift ",
  "sepa lastschrift ",
  "sepa-basislastschrift ",
  "sepa-überweisung ",
  "sepa überweisung ",
  "folgelastschrift ",
  "lastschrift ",
  "kartenzahlung ",
  "sepa-gutschrift ",
  "gutschrift ",
  "dauerauftrag ",
  "überweisung ",
  "Überweisung ",
  "ÜBERWEISUNG ",
  "ec ",
  "facture carte du ",
  "vir sepa recu /de ",
  "paiement par carte ",
  "paiement carte ",
  "paiement cb ",
  "achat cb ",
  "cb ",
  "carte ",
  "prlv sepa ",
  "prlv ",
  "vir sepa ",
  "vir inst recu ",
  "vir inst ",
  "vir recu ",
  "vir emis ",
  "vir ",
  "dop. visa ",
  "PŁATNOŚĆ KARTĄ ",
  "compra t.c. ",
  "compra tarj. ",
  "recib /",
  "transf /",
  "trf de ",
  "trf. p/o ",
  "achat /",
  "kartenumsatz ",
  "pagamento su pos ",
  "compra en ",
  "pago en ",
  "pago movil en ",
  "transferencia inmediata a favor de ",
  "transferencia inmediata de ",
  "transferencia a favor de ",
  "transferencia de ",
  "bonifico a vostro favore bonifico sepa da ",
  "bonifico a vostro favore da ",
  "addebito diretto disposto a favore di ",
  "bonifico istantaneo da voi disposto a favore di ",
  "pagamento pos ",
  "betaalautomaat ",
  "sepa incasso ",
  "sepa overboeking ",
  "bea, betaalpas ",
  "bea, apple pay ",
  "bea, google pay ",
  "bea ",
  "compra cartao ",
  "auftraggeber: ",
  "empfänger: ",
  "empfaenger: ",
  "buchungstext: ",
  "kortköp ",
  "aplpay ",
  "varekjøp ",
  NULL,
};

/* Those who take card payments for others, and put their own name first. */
static const char *const processors[] = { "paypal *", "pp*",  "sq *", "sumup *",  "sumup  *", "zettle_*",
                                          "iz *",     "tst*", "ccv*", "zettle *", NULL };

static const char *
skip_any (const char *text, const char *const *prefixes)
{
  for (; *prefixes; prefixes++)
    if (g_ascii_tolower (*text) == g_ascii_tolower (**prefixes)
        && g_ascii_strncasecmp (text, *prefixes, strlen (*prefixes)) == 0 && text[strlen (*prefixes)] != '\0')
      return text + strlen (*prefixes);
  return text;
}

char *
kassa_payee_clean_name (const char *name)
{
  gsize n_digits = strspn (name, G_CSET_DIGITS);
  /* A cell may have an account number, a name and an address as its lines. */
  gboolean has_number = n_digits >= MIN_REFERENCE_DIGITS && name[n_digits] == '\n';
  g_autofree char *copy = has_number ? g_strndup (name + n_digits + 1, strcspn (name + n_digits + 1, "\n"))
                                     : g_strdup (skip_any (name, processors));
  /* Card terminals write NAME/TOWN//COUNTRY or NAME//TOWN/COUNTRY. */
  char *slashes = strstr (copy, "//"), *slash = strchr (copy, '/');

  if (slashes && slash > copy && slashes[-1] != ':')
    *slash = '\0';

  /* Dutch ones end with the card's number. */
  char *card = strstr (copy, ",PAS");
  if (card && g_ascii_isdigit (card[strlen (",PAS")]))
    *card = '\0';
  return kassa_text_collapse_spaces (copy);
}

/* A date, a time, an amount, or a card or reference number. */
static gboolean
is_noise (const char *word, gsize length)
{
  gsize n_digits = 0;

  for (gsize i = 0; i < length; i++)
    n_digits += g_ascii_isdigit (word[i]);
  /* As in POS31AUG. */
  return n_digits >= MIN_REFERENCE_DIGITS || (n_digits == 3 && length == 4 && strchr (".,", word[1]))
         || (n_digits > 0 && *word == '#')
         || (n_digits == 2 && length == 8 && g_ascii_isdigit (word[3]) && g_ascii_isdigit (word[4])
             && g_ascii_isalpha (word[2]) && g_ascii_isalpha (word[5]));
}

/* As in "Coop-1970" or "Amazon.de*2K4LM09", which are not references. */
static gboolean
starts_with_merchant (const char *word, gsize length)
{
  g_autofree char *copy = g_strndup (word, length);

  return kassa_merchant_is_known (copy);
}

static gboolean
is_currency (const char *word)
{
  return kassa_currency_lookup ((char[]){ word[0], word[1], word[2], '\0' }, NULL) != NULL;
}

/* As in "RABONL2U". A name in capitals can have that form too, so this needs the digit that most have. */
static gboolean
is_bic (const char *word, gsize length)
{
  return (length == 8 || length == 11) && g_ascii_isdigit (word[6]) && strspn (word, G_CSET_A_2_Z) == 6
         && g_ascii_isupper (word[7]);
}

/* Skips a code such as "[PR]", or a credit union's "Withdrawal POS #123/" up to its slash. */
static const char *
skip_payment_code (const char *text)
{
  static const char *const slash_lead_ins[] = { "withdrawal pos", "withdrawal debit card",
                                                "recurring withdrawal debit card", NULL };
  const char *slash = text + strcspn (text, "/\n");

  if (text[0] == '[' && strspn (text + 1, G_CSET_A_2_Z) == 2 && text[3] == ']')
    return text + strlen ("[PR]");
  return *slash == '/' && g_ascii_isalpha (slash[1]) && skip_any (text, slash_lead_ins) != text ? slash + 1
                                                                                                : text;
}

/* Removes the word that introduces a card number from the end of `name`. */
static void
remove_card_label (GString *name)
{
  static const char *const labels[] = { " CARTE", ", Tarjeta", ", CON LA TARJETA" };

  for (guint i = 0; i < G_N_ELEMENTS (labels); i++)
    if (g_str_has_suffix (name->str, labels[i]))
      g_string_truncate (name, name->len - strlen (labels[i]));
}

char *
kassa_payee_from_description (const char *description)
{
  g_autoptr (GString) name = g_string_new (NULL);
  g_auto (GStrv) pieces = g_strsplit (description, "\u00a0", -1);
  g_autofree char *text = g_strdelimit (g_strjoinv (" ", pieces), ";", '\n');
  /* An apostrophe may guard the text against spreadsheets. */
  const char *p = skip_payment_code (text + (*text == '\'' && !g_ascii_islower (text[1])));

  /* A first line that only names the kind of payment is skipped like any lead-in. */
  char *line_end = strchr (text, '\n');
  if (line_end)
    {
      *line_end = ' ';
      if (skip_any (text, lead_ins) != line_end + 1)
        *line_end = '\n';
    }

  for (int n_words = 0; *p != '\0' && n_words < MAX_WORDS;)
    {
      gsize gap = strspn (p, " \t\r\n");

      /* Fixed-width fields and further lines hold the place and other details. */
      if (p[gap] == '\0' || (n_words > 0 && (gap >= 3 || memchr (p, '\n', gap))))
        break;
      p += gap;

      const char *rest = n_words == 0 ? skip_any (skip_any (p, lead_ins), processors) : p;
      gsize length = strcspn (p, " \t\r\n");
      gsize n_letters = strspn (p, G_CSET_A_2_Z G_CSET_a_2_z);
      if (rest > p)
        length = rest - p;
      /* A fixed-width field runs a processor's client into its telephone number. */
      else if (n_words == 0 && p > text && p[-1] == '*' && n_letters >= MIN_NAME_LETTERS
               && is_noise (p, length) && !starts_with_merchant (p, length))
        return g_strndup (p, n_letters);
      else if ((is_noise (p, length)
                && !(n_words == 0 && g_ascii_isalpha (*p) && starts_with_merchant (p, length)))
               || is_bic (p, length)
               || (length == 3 && p - text > 1 && g_ascii_isdigit (p[-2]) && is_currency (p))
               || (n_words > 0
                   && (p[length - 1] == ':' || g_str_has_prefix (p, "DES:") || g_str_has_prefix (p, "/MOTIF")
                       || *p == '|' || g_str_has_prefix (p, ")))"))))
        {
          if (n_words > 1)
            remove_card_label (name);
          if (n_words > 0)
            break;
        }
      else if (n_words > 0 || length > 1 || !strchr ("*-:/@", *p))
        {
          g_string_append_len (g_string_append_c (name, ' '), p, length);
          n_words++;
        }
      p += length;
    }
  while (name->len > 0 && strchr (" ,:-*/#", name->str[name->len - 1]))
    g_string_truncate (name, name->len - 1);
  /* Of "BAKERY50356506 855-555-0100 MA", only the region would be left. */
  gsize n_capitals = strspn (text, G_CSET_A_2_Z);
  if (name->len == strlen (" MA") && n_capitals >= MIN_NAME_LETTERS && g_ascii_isdigit (text[n_capitals]))
    return g_strndup (text, n_capitals);
  return kassa_payee_clean_name (name->str);
}

char *
kassa_payee_find_after_label (const char *description)
{
  static GRegex *regex;
  g_autoptr (GMatchInfo) match = NULL;

  if (g_once_init_enter_pointer (&regex))
    g_once_init_leave_pointer (
        &regex, g_regex_new ("(?:\\b(?:presso|ordinante:?|c/o|from|sepa da|favore da)|/de|/naam:) +(\\S.*)",
                             G_REGEX_CASELESS, 0, NULL));
  if (!g_regex_match (regex, description, 0, &match))
    return NULL;

  g_autofree char *rest = g_match_info_fetch (match, 1), *name = kassa_payee_from_description (rest);

  return *name != '\0' ? g_steal_pointer (&name) : NULL;
}
