#include "store/schedules/kassa-booking-command.h"

#include "store/book/kassa-names.h"
#include "store/people/kassa-people.h"

void
kassa_booking_command_clear (KassaBookingCommand *self)
{
  kassa_schedule_draft_free (self->schedule);
  g_clear_pointer (&self->setup.new_people, g_ptr_array_unref);
  g_free ((char *) self->first_account.name);
}

static void
replace_id (KassaId *id, const KassaId *temporary, const KassaId *real)
{
  if (g_str_equal (id->text, temporary->text))
    *id = *real;
}

static gboolean
add_people (KassaTransaction *transaction, KassaSharesSetup *setup, KassaDraft *draft, GError **error)
{
  for (guint i = 0; setup->new_people && i < setup->new_people->len; i++)
    {
      const KassaNamed *person = setup->new_people->pdata[i];
      KassaId id;

      if (!kassa_people_add (transaction, person->name, &id, error))
        return FALSE;
      replace_id (&setup->new_owner, &person->id, &id);
      replace_id (&draft->payer, &person->id, &id);
      for (guint j = 0; draft->shares && j < draft->shares->len; j++)
        replace_id (&g_array_index (draft->shares, KassaShare, j).person, &person->id, &id);
    }
  return TRUE;
}

static gboolean
prepare_account (KassaTransaction *transaction, KassaBookingCommand *self, KassaDraft *draft, GError **error)
{
  if (self->first_account.name)
    {
      if (!kassa_account_save (transaction, &self->first_account, error))
        return FALSE;
      draft->account = self->first_account.id;
    }
  if (self->setup.new_owner.text[0] == '\0')
    return TRUE;

  g_autoptr (KassaAccount) account =
      kassa_account_load (kassa_transaction_get_db (transaction), draft->account.text, error);
  if (!account)
    return FALSE;

  KassaAccountDraft owned = kassa_account_to_draft (account);
  owned.owner = self->setup.new_owner;
  return kassa_account_save (transaction, &owned, error);
}

gboolean
kassa_booking_command_run (KassaTransaction *transaction, KassaBookingCommand *self, GError **error)
{
  KassaScheduleDraft *schedule = self->schedule;
  KassaDraft *draft = schedule->booking;

  if (!add_people (transaction, &self->setup, draft, error)
      || !prepare_account (transaction, self, draft, error))
    return FALSE;
  if (self->editing == KASSA_EDITING_OCCURRENCE)
    return kassa_occurrence_post (transaction, schedule->id.text, self->nominal, draft, error);
  if (!(self->editing == KASSA_EDITING_SCHEDULE ? kassa_schedule_draft_save (transaction, schedule, error)
        : self->repeats                         ? kassa_schedule_draft_repeat (transaction, schedule, error)
                                                : kassa_draft_save (transaction, draft, error)))
    return FALSE;
  /* What a schedule has due at once belongs to the same step of undo. */
  return !schedule->automatic
         || kassa_schedules_post_due (transaction, kassa_date_today (), &(guint){ 0 }, error);
}
