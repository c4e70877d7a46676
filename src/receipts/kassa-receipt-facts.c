#include "model/kassa-text.h"
#include "receipts/kassa-receipt-facts-private.h"

#define MAX_LINES 1000
#define MAX_LINE_LENGTH 300
#define HEADER_LINES 8

#define LEGAL_FORM                                                                                           \
  "\\b(gmbh|ges\\.?m\\.?b\\.?h|ag|kg|ohg|gbr|ug|e\\. ?[kuv]|ltd|limited|llc|inc|plc|sdn\\W*bhd|s/b)\\b"

/* The group numbered 1, or NULL if `pattern` does not match. */
static char *
extract_matches (const char *pattern, const char *text)
{
  g_autoptr (GMatchInfo) match = NULL;

  return g_regex_match (kassa_receipt_regex (pattern), text, 0, &match) ? g_match_info_fetch (match, 1)
                                                                        : NULL;
}

/* NULL unless `line` starts with something that can be a shop's name. */
static char *
extract_name (const char *line)
{
  g_autofree char *name = extract_matches (
      "^(?:\\S{1,2}\\x{fffd} )*[^\\pL\\d]*(.*?[\\pL\\d])(?: \\W*?|[!.*:]*)"
      "(?:[ ,]+" LEGAL_FORM ".*| [-–|·•] .*|, .*|\\t.*| #\\d+.*| ?\\(.*|(?: \\S{1,2}\\x{fffd})+)?$",
      line);

  if (!name || g_utf8_strlen (name, -1) > 50 || !kassa_receipt_matches ("^[\\pL\\d &'’.+!-]+$", name)
      || !kassa_receipt_matches ("\\pL{3}|^(dm|bp|[a-z] ?& ?[a-z])\\b", name))
    return NULL;
  return g_steal_pointer (&name);
}

static gboolean
is_heading (const char *folded)
{
  return kassa_receipt_matches (
      "^\\W*((ihre?|your|tax|sales|vat|customer|kunden|kassen|bar|bewirtungs|kauf)\\W*)?(bon|beleg|quittung"
      "|rechnung|gutschrift|credit note|receipt|invoice|copy|kopie|zettel|duplikat)\\b|willkommen|welcome|danke?\\b|thank"
      "|guten tag|^\\W*(seite|page) \\d",
      folded);
}

static gboolean
ends_header (const char *folded)
{
  return kassa_receipt_matches (
      "\\d[.,]\\d\\d\\b|\\pL.*\\d{4}|\\d{4}.*\\pL|(str\\.?|strasse|strabe|gasse|platz|weg|allee|ring|markt|damm) ?\\d"
      "|^\\d+\\w? .*\\b(st|street|road|rd|ave|avenue|lane|blvd)\\b|^(tel|bill to|herrn?|frau)\\b"
      "|\\b(mwst|brutto|summe)\\b",
      folded);
}

/* The name that the receipt greets with or starts with, or else one with a legal form. */
static char *
find_payee (char **lines, char **folded)
{
  gboolean in_header = TRUE;

  for (guint i = 0; lines[i] && i < HEADER_LINES; i++)
    {
      g_autofree char *greeted = extract_matches (
          "(?:willkommen (?:bei|im|in der)|welcome to|(?:einkauf|shopping) (?:bei|at)) (.+)", lines[i]);
      gboolean has_form =
          kassa_receipt_matches (LEGAL_FORM, folded[i]) && !kassa_receipt_matches ("\\d ?kg", folded[i]);
      char *name = extract_name (greeted ? greeted : lines[i]);
      g_autofree char *folded_name = kassa_text_fold_for_search (name);

      if (name && !is_heading (folded_name) && !ends_header (folded_name)
          && (greeted || has_form || in_header))
        return name;
      g_free (name);
      /* What follows an unreadable name is a slogan or a street. */
      if (!is_heading (folded[i])
          && (ends_header (folded[i]) || kassa_receipt_matches ("\\pL{4}", folded[i])))
        in_header = FALSE;
    }
  return NULL;
}

/* A credit note prints what it pays back without a sign. Its title stands above the items. */
static gboolean
is_credit_note (char **folded)
{
  for (char **line = folded; *line && !kassa_receipt_matches ("\\d[.,]\\d\\d(?![\\d.])", *line); line++)
    if (kassa_receipt_matches ("^\\W*(gutschrift|credit note)\\W*((nr|no)\\b.*|\\S*\\d\\S*)?$", *line))
      return TRUE;
  return FALSE;
}

KassaReceiptFacts
kassa_receipt_facts_from_text (const char *text, KassaDate today)
{
  g_auto (GStrv) all = g_strsplit (text, "\n", -1);
  g_autoptr (GPtrArray) lines = g_ptr_array_new_null_terminated (0, NULL, TRUE);
  g_autoptr (GPtrArray) folded = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  KassaReceiptFacts self = { 0 };

  for (char **line = all; *line && lines->len < MAX_LINES; line++)
    if (*g_strstrip (*line) && g_utf8_strlen (*line, -1) <= MAX_LINE_LENGTH)
      {
        g_ptr_array_add (lines, *line);
        g_ptr_array_add (folded, kassa_text_fold_for_search (*line));
      }
  if (lines->len == 0)
    return self;

  kassa_receipt_find_total (&self, (char **) lines->pdata, (char **) folded->pdata);
  if (is_credit_note ((char **) folded->pdata))
    self.total = -ABS (self.total);
  kassa_receipt_find_currency (&self, text, (char **) folded->pdata);
  self.payee = find_payee ((char **) lines->pdata, (char **) folded->pdata);
  kassa_receipt_find_date (&self, (char **) folded->pdata, today);
  return self;
}

/* A code has the gross amounts of five tax rates. */
static void
take_gross_amounts (KassaReceiptFacts *self, const char *text)
{
  g_auto (GStrv) parts = g_strsplit (text, "_", -1);
  KassaAmount total = 0, amount;

  for (char **part = parts; *part; part++)
    if (kassa_amount_parse (*part, kassa_currency_lookup ("EUR", NULL), &amount, NULL))
      total += amount;
    else
      return;
  if (total == 0)
    return;
  self->total = total;
  self->total_confidence = KASSA_CONFIDENCE_CONFIRMED;
  self->currency = "EUR";
}

gboolean
kassa_receipt_facts_take_code (KassaReceiptFacts *self, const char *code)
{
  g_autofree char *amounts =
      extract_matches ("^(?:_R1-AT\\d+_.*?T\\d\\d:\\d\\d:\\d\\d_|V0;[^;]*;Kassenbeleg-V1;Beleg\\^)"
                       "((?:-?\\d{1,9}[.,]\\d\\d_){4}-?\\d{1,9}[.,]\\d\\d)[_^]",
                       code);
  g_autofree char *time =
      extract_matches ("^(?:_R1-.*?_|V0;(?:[^;]*;){6})(\\d{4}-\\d\\d-\\d\\dT[^;_]+)", code);

  if (!amounts)
    return FALSE;
  take_gross_amounts (self, amounts);

  /* RKSV has the local time, and TSE has UTC. */
  g_autoptr (GTimeZone) zone = g_time_zone_new_identifier ("CET-1CEST,M3.5.0,M10.5.0/3");
  g_autoptr (GDateTime) moment = time ? g_date_time_new_from_iso8601 (time, zone) : NULL;
  g_autoptr (GDateTime) local = moment ? g_date_time_to_timezone (moment, zone) : NULL;
  KassaDate date = local ? kassa_date_from_parts (g_date_time_get_year (local), g_date_time_get_month (local),
                                                  g_date_time_get_day_of_month (local))
                         : 0;

  if (date)
    {
      self->date = date;
      self->date_confidence = KASSA_CONFIDENCE_CONFIRMED;
    }
  return TRUE;
}

/* Of two readings that differ, the more confident one wins, and is doubtful unless it alone is confirmed. */
static KassaConfidence
compare_readings (KassaConfidence first, KassaConfidence second, gboolean equal)
{
  KassaConfidence higher = MAX (first, second);

  if (equal || MIN (first, second) <= KASSA_CONFIDENCE_DOUBTFUL
      || (higher == KASSA_CONFIDENCE_CONFIRMED && first != second))
    return higher;
  return KASSA_CONFIDENCE_DOUBTFUL;
}

void
kassa_receipt_facts_combine (KassaReceiptFacts *self, const KassaReceiptFacts *second)
{
  KassaConfidence total_confidence =
      compare_readings (self->total_confidence, second->total_confidence, self->total == second->total);
  KassaConfidence date_confidence =
      compare_readings (self->date_confidence, second->date_confidence, self->date == second->date);

  if (second->total_confidence > self->total_confidence)
    {
      self->total = second->total;
      g_clear_pointer (&self->items, g_array_unref);
      self->items = second->items ? g_array_ref (second->items) : NULL;
    }
  if (second->date_confidence > self->date_confidence)
    self->date = second->date;
  self->total_confidence = total_confidence;
  self->date_confidence = date_confidence;
  if (!self->currency)
    {
      self->currency = second->currency;
      self->date_order = second->date_order;
    }
  if (!self->payee)
    self->payee = g_strdup (second->payee);
}

void
kassa_receipt_facts_clear (KassaReceiptFacts *self)
{
  g_clear_pointer (&self->payee, g_free);
  g_clear_pointer (&self->items, g_array_unref);
}

static void
clear_item (gpointer item)
{
  g_free (((KassaReceiptItem *) item)->name);
}

GArray *
kassa_receipt_items_new (void)
{
  GArray *items = g_array_new (FALSE, FALSE, sizeof (KassaReceiptItem));

  g_array_set_clear_func (items, clear_item);
  return items;
}
