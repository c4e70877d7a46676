#include "model/kassa-reimbursement.h"

#include "model/kassa-booking.h"
#include "model/kassa-fields.h"
#include "model/kassa-rate.h"

static void
allocate_up_to (KassaRepaymentLink *link, KassaAmount limit)
{
  KassaAmount amount =
      MAX (MIN (limit - link->expense->repaid, link->repayment->total - link->repayment->allocated), 0);

  link->amount += amount;
  link->expense->repaid += amount;
  link->repayment->allocated += amount;
}

void
kassa_repayments_allocate (KassaRepaymentLink *links, guint link_count)
{
  for (guint i = 0; i < link_count; i++)
    allocate_up_to (&links[i], links[i].expense->expected);
  for (guint i = 0; i < link_count; i++)
    allocate_up_to (&links[i], links[i].expense->total);
}

KassaAmount
kassa_reimbursable_get_outstanding (const KassaReimbursable *self)
{
  return self->written_off ? 0 : MAX (self->expected - self->repaid, 0);
}

KassaAmount
kassa_reimbursable_get_excluded (const KassaReimbursable *self)
{
  return self->repaid + kassa_reimbursable_get_outstanding (self);
}

/* Scales the running sum rather than each amount, so that the results add up to `total` less `excluded`. */
static JsonArray *
reduce_amounts (JsonArray *objects, KassaAmount total, KassaAmount excluded)
{
  const KassaRate factor = { MAX (ABS (total), 1), ABS (total - excluded) };
  JsonArray *reduced = json_array_new ();
  KassaAmount sum = 0, scaled_sum = 0;

  for (guint i = 0; i < json_array_get_length (objects); i++)
    {
      g_autoptr (JsonObject) object = kassa_json_merge (kassa_json_array_get_object (objects, i), NULL);
      KassaAmount previous = scaled_sum;

      if (!KASSA_GET (object, split, account))
        {
          kassa_amount_add (&sum, KASSA_GET (object, split, amount), NULL);
          kassa_rate_convert (factor, sum, &scaled_sum, NULL);
          KASSA_SET (object, split, amount, scaled_sum - previous);
        }
      if (KASSA_GET (object, split, amount) != 0 || KASSA_GET (object, split, account))
        json_array_add_object_element (reduced, g_steal_pointer (&object));
    }
  return reduced;
}

JsonArray *
kassa_money_reduce_parts (JsonObject *money, KassaAmount excluded)
{
  JsonArray *parts = KASSA_GET (money, money, splits);
  g_autoptr (JsonArray) whole = parts ? NULL : json_array_new ();

  if (whole)
    {
      JsonObject *part =
          kassa_json_new_strings (KASSA_KEY (split, category), KASSA_GET (money, money, category), NULL);

      KASSA_SET (part, split, amount, KASSA_GET (money, money, amount));
      json_array_add_object_element (whole, part);
    }
  return reduce_amounts (parts ? parts : whole, kassa_money_get_shared_amount (money), excluded);
}

JsonArray *
kassa_money_reduce_shares (JsonObject *money, KassaAmount excluded)
{
  JsonArray *shares = KASSA_GET (money, money, shares);

  return shares ? reduce_amounts (shares, kassa_money_get_shared_amount (money), excluded) : NULL;
}
