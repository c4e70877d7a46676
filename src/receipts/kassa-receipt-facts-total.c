/* Finds what was paid. Each amount is a candidate, and is scored by its label, the payment and the sums. */

#include "receipts/kassa-receipt-facts-private.h"
#include "receipts/kassa-receipt-lines.h"

/* How many rows of taxes, discounts, tips and payments may lie between two related sums. */
#define MAX_ADJUSTMENT_COUNT 6
#define MAX_CANDIDATE_COUNT 100
#define MAX_ITEM_COUNT 50
#define CASH_ROUNDING_UNIT 5
#define MIN_SCORE_MARGIN 2

typedef struct
{
  const KassaReceiptLine *first, *end;
} Receipt;

typedef struct
{
  KassaAmount amount;
  int score;
  int evidence_count;
  gboolean computed; /* follows from the items or the taxes */
  gboolean labelled; /* a clearly read row calls it the total, or it adjusts one */
} Candidate;

#define FOREACH_LINE(line, receipt)                                                                          \
  for (const KassaReceiptLine *(line) = (receipt)->first; (line) < (receipt)->end; (line)++)

static KassaAmount
get_signed_amount (const KassaReceiptLine *line)
{
  return line->role == KASSA_LINE_DISCOUNT ? -ABS (line->last) : line->last;
}

/* The first of the items above `sum` if they add up to `amount`, with or without taxes; otherwise NULL. */
static const KassaReceiptLine *
find_first_item (const Receipt *self, const KassaReceiptLine *sum, KassaAmount amount, gboolean add_taxes)
{
  KassaAmount total = 0;

  for (const KassaReceiptLine *line = sum; line-- > self->first;)
    {
      if (kassa_receipt_line_is_sum (line) && line->last != amount)
        return NULL;
      if (line->role == KASSA_LINE_OTHER || line->role == KASSA_LINE_DISCOUNT || line->role == KASSA_LINE_TIP
          || (add_taxes && line->role == KASSA_LINE_TAX))
        total += get_signed_amount (line);
      if (total == amount && line->role == KASSA_LINE_OTHER && line->last != 0)
        return line;
    }
  return NULL;
}

/* Whether the rows of a tax table, in which net and tax make gross, come to `amount`. */
static gboolean
follows_from_taxes (const Receipt *self, KassaAmount amount)
{
  KassaAmount gross_sum = 0, pair_sum = 0;

  FOREACH_LINE (line, self)
  {
    const KassaAmount *end = line->amounts + line->n_amounts;

    if (line->n_amounts >= 3)
      {
        KassaAmount gross = MAX (end[-3], MAX (end[-2], end[-1]));

        if (end[-3] + end[-2] + end[-1] == 2 * gross && end[-3] && end[-2]
            && ((gross_sum += gross) == amount || (gross == amount && line->role != KASSA_LINE_OTHER)))
          return TRUE;
      }
    if (line->n_amounts >= 2 && end[-1] > 0 && MIN (end[-2], end[-1]) * 3 < MAX (end[-2], end[-1])
        && ((pair_sum += end[-2] + end[-1]) == amount || end[-2] + end[-1] == amount))
      return TRUE;
  }
  return FALSE;
}

/* What `change` leaves of the money given on one of the two rows above it; 0 if it is no change. */
static KassaAmount
subtract_change (const Receipt *self, const KassaReceiptLine *change)
{
  if (change == self->first || change->role != KASSA_LINE_CHANGE)
    return 0;

  const KassaReceiptLine *given = change - 1;

  if (!kassa_receipt_line_is_payment (given) && given > self->first
      && kassa_receipt_line_is_payment (given - 1))
    given--;
  return given->role >= KASSA_LINE_CASH || given->role == KASSA_LINE_OTHER
             ? MAX (0, ABS (given->last) - ABS (change->last))
             : 0;
}

static gboolean
follows_from_change (const Receipt *self, KassaAmount amount)
{
  FOREACH_LINE (line, self)
  if (line->last != 0
      && (subtract_change (self, line) == amount
          /* The label of the change is unreadable. */
          || (line - self->first >= 2 && line[-2].last == amount && line[-1].role == KASSA_LINE_CASH
              && line[-1].last - ABS (line->last) == amount)))
    return TRUE;
  return FALSE;
}

/* Whether `line` is money of which some came back as change. */
static gboolean
is_tendered (const Receipt *self, const KassaReceiptLine *line)
{
  return line + 1 < self->end && line[1].role == KASSA_LINE_CHANGE && line[1].last != 0
         && ABS (line[1].last) < ABS (line->last)
         && (kassa_receipt_line_is_payment (line)
             || (line > self->first && line[-1].last == line->last - ABS (line[1].last)));
}

static gboolean
equals_payments (const Receipt *self, KassaAmount amount)
{
  KassaAmount sum = 0;

  FOREACH_LINE (line, self)
  if (kassa_receipt_line_is_payment (line) && !is_tendered (self, line)
      && (ABS (line->last) == ABS (amount) || (sum += ABS (line->last)) == amount))
    return TRUE;
  return FALSE;
}

/* Whether `result` is the sum `base` after the taxes, discounts, tip or rounding between them. */
static gboolean
adjusts_sum (const KassaReceiptLine *base, const KassaReceiptLine *result)
{
  KassaAmount difference = result->last - base->last, taxes = 0, others = 0;

  if (difference == 0 || result->last == 0
      || (result->role < KASSA_LINE_CASH && result->role != KASSA_LINE_OTHER)
      || (!kassa_receipt_line_is_sum (base) && base->role != KASSA_LINE_TAX))
    return FALSE;
  if (ABS (difference) < CASH_ROUNDING_UNIT && result->last % CASH_ROUNDING_UNIT == 0
      && result->role != KASSA_LINE_OTHER && base->last % CASH_ROUNDING_UNIT != 0)
    return TRUE;
  for (const KassaReceiptLine *line = base + 1; line < result; line++)
    {
      if (line->role == KASSA_LINE_TAX)
        taxes += line->last;
      else if (line->role == KASSA_LINE_OTHER
               || (line->role >= KASSA_LINE_DISCOUNT && line->role <= KASSA_LINE_TIP))
        others += get_signed_amount (line);
      if (line->role == KASSA_LINE_ROUNDING && ABS (line->last) == ABS (difference))
        return TRUE;
    }
  /* A total includes its taxes, unless another total follows. */
  return others == difference
         || ((base->role < KASSA_LINE_AMOUNT || result->role >= KASSA_LINE_CARD)
             && taxes + others == difference);
}

static gboolean
has_larger_total_below (const Receipt *self, KassaAmount amount)
{
  gboolean found = FALSE;

  FOREACH_LINE (line, self)
  {
    if (line->last == amount && line->role >= KASSA_LINE_AMOUNT)
      found = FALSE;
    else
      found |= line->role >= KASSA_LINE_TOTAL && line->last > amount && !is_tendered (self, line);
  }
  return found;
}

static Candidate
score_candidate (const Receipt *self, KassaAmount amount)
{
  int label_score = 0, sum_count = 0;
  gboolean itemized = FALSE, adjusted = FALSE, superseded = FALSE, labelled = FALSE;

  FOREACH_LINE (line, self)
  {
    if (line->last != amount)
      continue;
    if (kassa_receipt_line_is_sum (line) && !is_tendered (self, line))
      {
        label_score = MAX (
            label_score, line->role == KASSA_LINE_SUBTOTAL ? 1 : 2 + (int) (line->role - KASSA_LINE_AMOUNT));
        labelled |= line->role >= KASSA_LINE_AMOUNT && !line->doubtful;
        sum_count++;
      }
    if (!itemized && (kassa_receipt_line_is_sum (line) || kassa_receipt_line_is_payment (line)))
      itemized = find_first_item (self, line, amount, FALSE) || find_first_item (self, line, amount, TRUE);
    for (int distance = 1; distance <= MAX_ADJUSTMENT_COUNT; distance++)
      {
        adjusted |= distance <= line - self->first && adjusts_sum (line - distance, line);
        superseded |= distance < self->end - line && kassa_receipt_line_is_sum (line)
                      && adjusts_sum (line, line + distance);
      }
  }

  gboolean by_change = follows_from_change (self, amount), by_payment = equals_payments (self, amount);

  /* The printed total is misread if the items agree with the change or with a later sum. */
  if (by_change || sum_count > 0)
    FOREACH_LINE (line, self)
  if (kassa_receipt_line_is_sum (line))
    {
      itemized |= find_first_item (self, line, amount, FALSE) != NULL;
      break;
    }

  gboolean by_taxes = follows_from_taxes (self, amount), repeated = sum_count > 1;

  /* A charge that is misread or has an unknown label breaks the arithmetic, but still leads to a later total.
   */
  gboolean intermediate = sum_count > 0 && !by_change && !by_payment && has_larger_total_below (self, amount);

  return (Candidate){
    .amount = amount,
    .score = label_score + 5 * by_change + 2 * by_payment + 3 * adjusted + 2 * itemized + by_taxes + repeated
             - (superseded ? 5 : 2 * intermediate),
    .evidence_count = superseded || intermediate ? 0
                                                 : (label_score > 1) + by_change + by_payment + adjusted
                                                       + itemized + by_taxes + repeated,
    .computed = itemized || by_taxes || adjusted,
    .labelled = labelled || (adjusted && sum_count == 0),
  };
}

/* The best and the second best. */
static void
rank_candidates (const Receipt *self, Candidate *best, Candidate *second)
{
  KassaAmount seen[MAX_CANDIDATE_COUNT];
  int seen_count = 0;

  /* Rows with a label come first, so that a long list of items cannot use up the limit. */
  for (int pass = 0; pass < 2; pass++)
    FOREACH_LINE (line, self)
    {
      KassaAmount amount = line->role == KASSA_LINE_CHANGE        ? subtract_change (self, line)
                           : kassa_receipt_line_is_payment (line) ? ABS (line->last)
                                                                  : line->last;
      gboolean skipped = amount == 0 || seen_count == MAX_CANDIDATE_COUNT
                         || (pass == 0 ? line->role < KASSA_LINE_CHANGE && !kassa_receipt_line_is_sum (line)
                                       : line->role != KASSA_LINE_OTHER);

      for (int i = 0; i < seen_count; i++)
        skipped |= ABS (seen[i]) == ABS (amount);
      if (skipped)
        continue;
      seen[seen_count++] = amount;

      Candidate candidate = score_candidate (self, amount);

      if (!best->amount || candidate.score > best->score
          || (candidate.score == best->score && amount > best->amount))
        {
          *second = *best;
          *best = candidate;
        }
      else if (candidate.score > second->score)
        *second = candidate;
    }
}

static char *
extract_item_name (const char *text)
{
  return g_strstrip (g_regex_replace_literal (
      kassa_receipt_regex ("\\x{fffd}|\\t.*|[-€$£]*\\d+[.,]\\d\\d(?!\\d).{0,8}$"), text, -1, 0, "", 0, NULL));
}

/* A discount counts toward the item above it. */
static GArray *
list_items (const Receipt *self, char **texts, KassaAmount total)
{
  FOREACH_LINE (sum, self)
  {
    const KassaReceiptLine *first = kassa_receipt_line_is_sum (sum) && sum->last == total
                                        ? find_first_item (self, sum, total, FALSE)
                                        : NULL;
    g_autoptr (GArray) items = kassa_receipt_items_new ();

    for (const KassaReceiptLine *line = first; line && line < sum; line++)
      if (line->role == KASSA_LINE_DISCOUNT)
        g_array_index (items, KassaReceiptItem, items->len - 1).amount += get_signed_amount (line);
      else if ((line->role == KASSA_LINE_OTHER || line->role == KASSA_LINE_TIP) && line->last != 0)
        {
          /* A row of figures has its name above it. */
          guint index = line->index - (line->bare && line->index > 0);
          KassaReceiptItem item = { extract_item_name (texts[index]), line->last };

          g_array_append_val (items, item);
        }
    if (items->len > 1 && items->len <= MAX_ITEM_COUNT)
      return g_steal_pointer (&items);
  }
  return NULL;
}

void
kassa_receipt_find_total (KassaReceiptFacts *facts, char **texts, char **folded)
{
  g_autoptr (GArray) lines = kassa_receipt_lines_parse (folded);
  Receipt receipt = { (KassaReceiptLine *) lines->data, (KassaReceiptLine *) lines->data + lines->len };
  Candidate best = { 0 }, second = { 0 };
  gboolean contradicted = FALSE;

  rank_candidates (&receipt, &best, &second);
  if (!best.amount)
    return;
  FOREACH_LINE (line, &receipt)
  contradicted |= line->role == KASSA_LINE_CHANGE && subtract_change (&receipt, line) != best.amount;

  facts->total = best.amount;
  facts->total_confidence = KASSA_CONFIDENCE_DOUBTFUL;
  if (best.score - second.score >= MIN_SCORE_MARGIN && (!contradicted || (best.computed && best.labelled)))
    {
      if (best.evidence_count >= 2)
        facts->total_confidence = KASSA_CONFIDENCE_CONFIRMED;
      else if (best.labelled && !(second.labelled && second.score > 0))
        facts->total_confidence = KASSA_CONFIDENCE_READ;
    }
  facts->items = list_items (&receipt, texts, best.amount);
}
