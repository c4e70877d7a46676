#include "ui/sharing/kassa-sign-in-private.h"

#include <glib/gi18n.h>

static gboolean
change_password (gpointer data, GCancellable *cancellable, GError **error)
{
  KassaSignIn *self = data;
  KassaPasswordChange change = { self->is_own_password ? self->password : self->new_password,
                                 self->recovery_code, .replaces_key = !self->recovery_code };

  return kassa_account_change_password (self->session, &change, NULL, cancellable, error)
         && self->finish (self, cancellable, error);
}

static void
submit_password (KassaStep *step, KassaSignIn *self, const KassaNewPassword *rows)
{
  if (!self->is_own_password && !kassa_new_password_read (rows, step, &self->new_password))
    return;
  if (!self->is_own_password && g_str_equal (self->new_password, self->password))
    kassa_step_refuse (step, rows->first, _ ("Choose a password that nobody else knows"));
  else
    kassa_step_run (step, _ ("Setting the password…"), change_password, self->done);
}

static void
submit_unlock (KassaStep *step, gpointer data)
{
  KassaSignIn *self = data;

  g_set_str (&self->recovery_code, self->recovery_row ? gtk_editable_get_text (self->recovery_row) : NULL);
  submit_password (step, self, &self->unlock_rows);
}

static void
submit_new_key (KassaStep *step, gpointer data)
{
  KassaSignIn *self = data;

  g_clear_pointer (&self->recovery_code, g_free);
  submit_password (step, self, &self->new_key_rows);
}

static void
offer_new_key (KassaStep *from, gpointer data)
{
  KassaSignIn *self = data;
  KassaStep *step = kassa_step_new (
      _ ("Start With a New Key?"),
      _ ("If you have used Kassa on another computer, sign in there instead.\n\n"
         "With a new key, the books on your computers keep syncing. For any other book you need a new invitation, and "
         "private accounts that are on none of your computers are lost."),
      _ ("_Make a New Key"), submit_new_key);

  if (!self->is_own_password)
    self->new_key_rows = kassa_new_password_add (kassa_step_add_list (step), _ ("New Password"));
  kassa_step_set_destructive (step);
  kassa_step_push (from, step);
}

static void
skip_unlock (KassaStep *step, gpointer data)
{
  KassaSignIn *self = data;

  kassa_step_run (step, _ ("Signing in…"), self->finish, self->done);
}

KassaStep *
kassa_unlock_step_new (KassaSignIn *self)
{
  gboolean is_locked = self->key_state == KASSA_ACCOUNT_KEY_LOCKED;
  KassaStep *step =
      is_locked
          ? kassa_step_new (
                _ ("Unlock Your Books"),
                _ ("Your password was reset, so it does not open your books. Your recovery code does."),
                _ ("_Unlock"), submit_unlock)
          : kassa_step_new (
                _ ("Choose Your Own Password"),
                _ ("Your password was reset by someone else. The one that you choose now protects your books."),
                _ ("_Set Password"), submit_unlock);
  GtkListBox *list = kassa_step_add_list (step);

  self->recovery_row =
      is_locked ? kassa_step_add_entry (list, ADW_TYPE_ENTRY_ROW, _ ("Recovery Code"), NULL) : NULL;
  if (!self->is_own_password)
    self->unlock_rows = kassa_new_password_add (list, _ ("New Password"));
  if (is_locked)
    kassa_step_add_link (step, _ ("No _Recovery Code?"), offer_new_key);
  kassa_step_add_link (step, _ ("_Not Now"), skip_unlock);
  return step;
}
