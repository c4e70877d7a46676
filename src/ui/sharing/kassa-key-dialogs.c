#include "ui/sharing/kassa-key-dialogs.h"

#include "store/kassa-queries.h"
#include "store/keys/kassa-key-store.h"
#include "sync/kassa-key-replacement.h"
#include "ui/sharing/kassa-book-sync.h"
#include "ui/sharing/kassa-dialogs.h"
#include "ui/sharing/kassa-sign-in.h"

#include <glib/gi18n.h>

typedef struct
{
  KassaSignIn sign_in;
  KassaBook *book;
  gboolean was_encrypted;
  KassaSecretText *recovery_code;
} KeyDialog;

static void
key_dialog_free (gpointer data)
{
  KeyDialog *self = data;

  kassa_sign_in_clear (&self->sign_in);
  g_object_unref (self->book);
  g_clear_pointer (&self->recovery_code, kassa_secret_text_free);
  g_free (self);
}

static KeyDialog *
key_dialog_new (KassaContext *context, KassaWorkFunc finish, KassaStepFunc done)
{
  KeyDialog *self = g_new0 (KeyDialog, 1);
  const KassaSyncState *sharing = kassa_book_sync_get_sharing (kassa_book_sync_find (context));

  self->book = g_object_ref (kassa_context_get_book (context));
  self->was_encrypted = kassa_book_get_encryption (self->book) != KASSA_ENCRYPTION_NONE;
  self->sign_in = (KassaSignIn){ .email = g_strdup (sharing->email), .finish = finish, .done = done };
  kassa_server_copy (&self->sign_in.server, &sharing->server);
  return self;
}

static gboolean
replace_key (gpointer data, GCancellable *cancellable, GError **error)
{
  return kassa_key_replacement_run (((KeyDialog *) data)->book, KASSA_REPLACE_KEY_OR_ENCRYPT, cancellable,
                                    error);
}

static void
on_key_replaced (KassaStep *step, gpointer data)
{
  const KeyDialog *self = data;
  KassaContext *context = kassa_context_find (step);
  g_autoptr (GPtrArray) members = kassa_book_load_members (self->book);
  gboolean was_encrypted = self->was_encrypted;

  kassa_book_refresh (self->book);
  kassa_book_sync_now (kassa_book_sync_find (context));
  kassa_step_close (step);
  if (!was_encrypted && members->len > 1)
    kassa_invite_dialog_open_with_news (
        context,
        _ ("The book is now encrypted. Send each of the other members a new invitation, which carries the key."));
  else
    kassa_context_show_toast (context, was_encrypted ? _ ("Key replaced") : _ ("Book encrypted"), NULL, NULL);
}

static void
submit_step (KassaStep *step, gpointer data)
{
  kassa_sign_in_finish_or_ask (data, step, _ ("Working…"));
}

void
kassa_encrypt_dialog_open (KassaContext *context)
{
  KeyDialog *self = key_dialog_new (context, replace_key, on_key_replaced);
  KassaStep *step =
      self->was_encrypted
          ? kassa_step_new (
                _ ("Replace the Key?"),
                _ ("The book is uploaded again under a new key, which former members do not have. The "
                   "other members get it by themselves, and keep the changes that they have not sent."),
                _ ("_Replace Key"), submit_step)
          : kassa_step_new (
                _ ("Encrypt the Book?"),
                _ ("The book is uploaded again so that only its members can read it, and the server’s "
                   "readable copy is erased.\n\nThe other members need an up-to-date Kassa and a new "
                   "invitation. They keep the changes that they have not sent."),
                _ ("_Encrypt"), submit_step);

  kassa_step_set_icon (step, "channel-secure-symbolic");
  kassa_step_add_note (step, _ ("The history stays on the computers that have it. Unused invitations end."));
  kassa_step_present (step, GTK_WIDGET (context), TRUE, self, key_dialog_free);
}

static gboolean
load_recovery_code (gpointer data, GCancellable *cancellable, GError **error)
{
  KeyDialog *self = data;

  g_clear_pointer (&self->recovery_code, kassa_secret_text_free);
  self->recovery_code = kassa_account_key_dup_recovery_code (self->sign_in.session, cancellable, error);
  return self->recovery_code != NULL;
}

static void
copy_recovery_code (KassaStep *step, gpointer data)
{
  gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (step)), ((KeyDialog *) data)->recovery_code);
  kassa_step_set_button (step, _ ("_Copied"));
  gtk_accessible_announce (GTK_ACCESSIBLE (step), _ ("Copied"), GTK_ACCESSIBLE_ANNOUNCEMENT_PRIORITY_MEDIUM);
}

static void
show_recovery_code (KassaStep *from, gpointer data)
{
  g_autofree char *lines = g_strdup (((KeyDialog *) data)->recovery_code);
  const gsize line_length = strlen ("0000 0000 0000 0000 ");
  KassaStep *step =
      kassa_step_new (_ ("Recovery Code"), _ ("Write it down, and keep it where you keep your passport."),
                      _ ("_Copy Code"), copy_recovery_code);

  for (gsize end = line_length; end < strlen (lines); end += line_length)
    lines[end - 1] = '\n';
  kassa_step_add (step, g_object_new (GTK_TYPE_LABEL, "label", lines, "css-classes",
                                      (const char *[]){ "card", "monospace", "fingerprint", NULL }, NULL));
  kassa_step_add_note (step, _ ("It stays valid when you change your password."));
  kassa_step_push (from, step);
}

void
kassa_recovery_code_dialog_open (KassaContext *context)
{
  KassaStep *step = kassa_step_new (
      _ ("Recovery Code"),
      _ ("The server cannot read your books, so it cannot give them back. If you lose both your password and your "
         "computers, only this code opens them."),
      _ ("_Show Code"), submit_step);

  kassa_step_set_icon (step, "dialog-password-symbolic");
  kassa_step_present (step, GTK_WIDGET (context), TRUE,
                      key_dialog_new (context, load_recovery_code, show_recovery_code), key_dialog_free);
}
