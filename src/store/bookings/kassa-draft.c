#include "store/bookings/kassa-draft.h"

#include "model/kassa-booking.h"

KassaDraft *
kassa_draft_new (void)
{
  KassaDraft *self = g_new0 (KassaDraft, 1);

  self->date = kassa_date_today ();
  return self;
}

static void
split_clear (gpointer data)
{
  KassaSplit *split = data;

  g_free (split->category);
  g_free (split->note);
}

void
kassa_draft_append_split (KassaDraft *self, const KassaSplit *split)
{
  KassaSplit copy = { split->amount, g_strdup (split->category), g_strdup (split->note), split->seen_category,
                      split->account };

  if (!self->splits)
    {
      self->splits = g_array_new (FALSE, FALSE, sizeof (KassaSplit));
      g_array_set_clear_func (self->splits, split_clear);
    }
  g_array_append_val (self->splits, copy);
}

void
kassa_draft_add_split (KassaDraft *self, KassaAmount amount, const char *category, const char *note)
{
  kassa_draft_append_split (self, &(KassaSplit){ amount, (char *) category, (char *) note });
}

void
kassa_draft_add_transfer_split (KassaDraft *self, KassaAmount amount, const char *account,
                                const char *category, const char *note)
{
  kassa_draft_append_split (self, &(KassaSplit){ amount, (char *) category, (char *) note,
                                                 .account = kassa_id_from_string (account) });
}

gboolean
kassa_draft_has_transfer_parts (const KassaDraft *self)
{
  for (guint i = 0; self->splits && i < self->splits->len; i++)
    if (g_array_index (self->splits, KassaSplit, i).account.text[0])
      return TRUE;
  return FALSE;
}

KassaAmount
kassa_draft_get_shared_amount (const KassaDraft *self)
{
  KassaAmount amount = self->amount;

  for (guint i = 0; self->splits && i < self->splits->len; i++)
    if (g_array_index (self->splits, KassaSplit, i).account.text[0])
      kassa_amount_add (&amount, -g_array_index (self->splits, KassaSplit, i).amount, NULL);
  return amount;
}

void
kassa_draft_set_category (KassaDraft *self, const char *category)
{
  g_set_str (&self->category, category);
  if (!kassa_draft_has_transfer_parts (self))
    g_clear_pointer (&self->splits, g_array_unref);
  for (guint i = 0; self->splits && i < self->splits->len; i++)
    if (!g_array_index (self->splits, KassaSplit, i).account.text[0])
      g_set_str (&g_array_index (self->splits, KassaSplit, i).category, category);
}

void
kassa_draft_add_share (KassaDraft *self, const char *person, gint64 weight, KassaAmount amount)
{
  KassaShare share = { kassa_id_from_string (person), weight, amount };

  if (!self->shares)
    self->shares = g_array_new (FALSE, FALSE, sizeof (KassaShare));
  g_array_append_val (self->shares, share);
  self->share_mode = KASSA_SHARED_AS_GIVEN;
}

KassaDraft *
kassa_draft_copy_values (const KassaDraft *self)
{
  KassaDraft *copy = g_memdup2 (self, sizeof *self);

  copy->payee = g_strdup (self->payee);
  copy->category = g_strdup (self->category);
  copy->tags = g_strdup (self->tags);
  copy->note = g_strdup (self->note);
  copy->bank_text = g_strdup (self->bank_text);
  copy->shares = self->shares ? g_array_copy (self->shares) : NULL;
  copy->splits = NULL;
  for (guint i = 0; self->splits && i < self->splits->len; i++)
    kassa_draft_append_split (copy, &g_array_index (self->splits, KassaSplit, i));
  copy->seen_fields = NULL;
  copy->seen = NULL;
  return copy;
}

KassaDraft *
kassa_draft_copy (const KassaDraft *self)
{
  KassaDraft *copy = kassa_draft_copy_values (self);

  if (self->seen)
    {
      copy->seen = kassa_draft_copy_values (self->seen);
      copy->seen_fields = json_object_ref (self->seen_fields);
    }
  return copy;
}

KassaDraft *
kassa_draft_duplicate (const KassaDraft *self)
{
  KassaDraft *copy = kassa_draft_copy_values (self);

  copy->id = (KassaId){ "" };
  copy->date = kassa_date_today ();
  copy->locked = FALSE;
  copy->clearing[0] = copy->clearing[1] = KASSA_CLEARING_KEEP;
  g_clear_pointer (&copy->bank_text, g_free);
  return copy;
}

void
kassa_draft_free (KassaDraft *self)
{
  g_clear_pointer (&self->splits, g_array_unref);
  g_clear_pointer (&self->shares, g_array_unref);
  g_free (self->payee);
  g_free (self->category);
  g_free (self->tags);
  g_free (self->note);
  g_free (self->bank_text);
  g_clear_pointer (&self->seen_fields, json_object_unref);
  g_clear_pointer (&self->seen, kassa_draft_free);
  g_free (self);
}

gboolean
kassa_draft_was_cleared (const KassaDraft *self, const char *account)
{
  KassaBooking seen = kassa_booking_view (self->seen_fields);

  for (int i = 0; i < seen.n_sides; i++)
    if (g_strcmp0 (account, seen.sides[i].account) == 0)
      return seen.sides[i].cleared || seen.sides[i].reconciled;
  return FALSE;
}
