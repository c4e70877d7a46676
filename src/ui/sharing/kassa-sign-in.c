#include "ui/sharing/kassa-sign-in.h"

#include "model/kassa-text.h"
#include "store/kassa-queries.h"
#include "sync/kassa-address.h"
#include "sync/kassa-book-client.h"
#include "sync/kassa-host.h"
#include "sync/kassa-sync-error.h"
#include "ui/sharing/kassa-sign-in-private.h"
#include "ui/widgets/kassa-context.h"

#include <glib/gi18n.h>

enum
{
  MODE_SIGN_IN,
  MODE_CREATE,
};

static gboolean
create_account (KassaSignIn *self, gboolean hosted, GCancellable *cancellable, GError **error)
{
  g_autofree char *code = hosted && !self->code ? kassa_host_dup_setup_code (error)
                                                : g_strdup (self->code ? self->code : self->typed_code);

  self->created = code && kassa_session_sign_up (self->session, self->password, code, cancellable, error);
  return self->created;
}

static gboolean
sign_in (gpointer data, GCancellable *cancellable, GError **error)
{
  KassaSignIn *self = data;
  gboolean hosted = kassa_host_serves (&self->server);
  g_autofree char *owner = kassa_host_dup_owner ();

  if (hosted && !kassa_host_start (NULL, cancellable, error))
    return FALSE;
  if (self->window_book)
    kassa_book_prepare_session (self->window_book, self->session);
  /* If only what follows has failed, the account exists when the person tries again. */
  if (self->creates && !self->created
          ? !create_account (self, hosted, cancellable, error)
          : !(self->converts ? kassa_session_convert_account
                             : kassa_session_sign_in) (self->session, self->password, cancellable, error))
    return FALSE;
  return (!hosted || owner || kassa_host_set_owner (self->email, error))
         && kassa_account_key_unlock (self->session, &self->key_state, cancellable, error)
         && (self->key_state != KASSA_ACCOUNT_KEY_UNLOCKED || self->finish (self, cancellable, error));
}

static void
on_signed_in (KassaStep *step, gpointer data)
{
  KassaSignIn *self = data;

  if (self->key_state == KASSA_ACCOUNT_KEY_UNLOCKED)
    self->done (step, self);
  else
    kassa_step_push (step, kassa_unlock_step_new (self));
}

/* The window's book, if the sign-in is with that book's server. */
static KassaBook *
find_window_book (KassaSignIn *self, KassaStep *step)
{
  KassaContext *context = kassa_context_find (step);
  g_autoptr (KassaSyncState) sharing =
      context ? kassa_book_load_sync_state (kassa_context_get_book (context)) : NULL;

  if (!sharing
      || (!self->keeps_sign_in
          && g_strcmp0 (kassa_server_identify (&sharing->server), kassa_server_identify (&self->server))
                 != 0))
    return NULL;
  return kassa_context_get_book (context);
}

static gboolean
read_email (KassaSignIn *self, KassaStep *step)
{
  g_autofree char *email = kassa_text_collapse_spaces (gtk_editable_get_text (self->email_row));

  if (!strchr (email, '@'))
    return kassa_step_refuse (step, self->email_row, _ ("Enter your e-mail address"));

  g_autoptr (KassaSession) session = kassa_session_obtain (&self->server, email);
  g_set_str (&self->email, kassa_session_get_email (session));
  if (g_set_object (&self->session, session))
    self->created = FALSE;
  return TRUE;
}

static void
submit_account (KassaStep *step, gpointer data)
{
  KassaSignIn *self = data;

  if (!read_email (self, step) || !kassa_new_password_read (&self->password_rows, step, &self->password))
    return;
  g_set_str (&self->typed_code, gtk_editable_get_text (self->code_row));
  g_set_object (&self->window_book, find_window_book (self, step));
  self->converts = self->is_own_password = FALSE;
  kassa_step_run (step, self->creates ? _ ("Creating your account…") : _ ("Signing in…"), sign_in,
                  on_signed_in);
}

static void
submit_conversion (KassaStep *step, gpointer data)
{
  ((KassaSignIn *) data)->converts = TRUE;
  kassa_step_run (step, _ ("Signing in…"), sign_in, on_signed_in);
}

static void
offer_conversion (KassaStep *step, gpointer data)
{
  KassaSignIn *self = data;

  if (read_email (self, step) && kassa_new_password_read (&self->password_rows, step, &self->password))
    kassa_step_push (
        step,
        kassa_step_new (
            _ ("Convert Your Account?"),
            _ ("An account made with Kassa 0.1 has to be converted once, which shows the server your "
               "password. If you have ever signed in with a newer Kassa, go back and check the password instead."),
            _ ("_Convert and Sign In"), submit_conversion));
}

static gboolean
reset_password (gpointer data, GCancellable *cancellable, GError **error)
{
  KassaSignIn *self = data;
  gboolean signed_in = kassa_host_serves (&self->server)
                           ? kassa_host_reset_password (self->email, self->password, cancellable, error)
                                 && kassa_session_sign_in (self->session, self->password, cancellable, error)
                           : kassa_session_verify_reset (self->session, self->typed_code, cancellable, error);

  self->is_own_password = TRUE;
  return signed_in
         && kassa_account_change_password (self->session, &(KassaPasswordChange){ self->password },
                                           &self->key_state, cancellable, error)
         && (self->key_state != KASSA_ACCOUNT_KEY_UNLOCKED || self->finish (self, cancellable, error));
}

static void
submit_reset (KassaStep *step, gpointer data)
{
  KassaSignIn *self = data;

  g_set_str (&self->typed_code, gtk_editable_get_text (self->reset_code_row));
  if (kassa_new_password_read (&self->reset_rows, step, &self->password))
    kassa_step_run (step, _ ("Setting the password…"), reset_password, on_signed_in);
}

static void
ask_for_new_password (KassaStep *from, gpointer data)
{
  KassaSignIn *self = data;
  gboolean hosted = kassa_host_serves (&self->server);
  g_autofree char *description = g_strdup_printf (
      hosted ? _ ("This computer is the host, so you can simply choose a new password for %s.")
             : _ ("A mail is on its way to %s. Paste its code, or its link without opening it."),
      self->email);
  KassaStep *step = kassa_step_new (_ ("Reset Password"), description, _ ("_Set Password"), submit_reset);
  GtkListBox *list = kassa_step_add_list (step);

  self->reset_code_row = kassa_step_add_entry (list, ADW_TYPE_ENTRY_ROW, _ ("Code or Link"), NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->reset_code_row), !hosted);
  self->reset_rows = kassa_new_password_add (list, _ ("New Password"));
  kassa_step_push (from, step);
}

static gboolean
request_reset (gpointer data, GCancellable *cancellable, GError **error)
{
  return kassa_session_request_reset (((KassaSignIn *) data)->session, cancellable, error);
}

static void
on_forgot (KassaStep *step, gpointer data)
{
  KassaSignIn *self = data;

  if (!self->server.api_key && !kassa_host_serves (&self->server))
    kassa_step_push (
        step, kassa_step_new (_ ("Reset Password"),
                              _ ("This server sends no mail, so ask whoever runs it for a new password.\n\n"
                                 "If they host with Kassa, they open the Household page and choose Reset "
                                 "Password in the menu beside your name."),
                              NULL, NULL));
  else if (!read_email (self, step))
    return;
  else if (self->server.api_key)
    kassa_step_run (step, _ ("Asking for a reset mail…"), request_reset, ask_for_new_password);
  else
    ask_for_new_password (step, self);
}

static void
show_mode (KassaSignIn *self)
{
  KassaStep *step = KASSA_STEP (gtk_widget_get_ancestor (self->forgot_link, KASSA_TYPE_STEP));

  self->creates = adw_toggle_group_get_active (self->mode) == MODE_CREATE;
  gtk_widget_set_visible (GTK_WIDGET (self->password_rows.second), self->creates);
  gtk_widget_set_visible (GTK_WIDGET (self->code_row), self->creates && !self->code && !self->server.api_key
                                                           && !kassa_host_serves (&self->server));
  gtk_widget_set_visible (self->forgot_link, !self->creates);
  gtk_widget_set_visible (self->convert_link, !self->creates);
  kassa_step_set_button (step, self->creates ? _ ("C_reate Account") : _ ("_Sign In"));
}

KassaStep *
kassa_account_step_new (KassaSignIn *self)
{
  gboolean hosted = kassa_host_serves (&self->server);
  g_autofree char *owner = hosted && !self->code ? kassa_host_dup_owner () : NULL;
  gboolean may_create = self->may_create && !owner;
  g_autofree char *name = kassa_server_describe (&self->server);
  g_autofree char *description =
      hosted && !self->code
          ? g_strdup (_ ("Your account on this computer’s server. No mail is ever sent to its address."))
          : g_strdup_printf (self->code
                                 ? _ ("You are invited to a book on %s. To join, you need an account there.")
                                 : _ ("Your account on %s"),
                             name);
  KassaStep *step =
      kassa_step_new (may_create ? _ ("Your Account") : _ ("Sign In"), description, NULL, submit_account);

  self->mode = kassa_step_add (
      step, g_object_new (ADW_TYPE_TOGGLE_GROUP, "homogeneous", TRUE, "visible", may_create, NULL));
  adw_toggle_group_add (self->mode, g_object_new (ADW_TYPE_TOGGLE, "label", _ ("I _Have an Account"),
                                                  "use-underline", TRUE, NULL));
  adw_toggle_group_add (
      self->mode, g_object_new (ADW_TYPE_TOGGLE, "label", _ ("I Am _New"), "use-underline", TRUE, NULL));
  adw_toggle_group_set_active (self->mode, may_create ? MODE_CREATE : MODE_SIGN_IN);

  GtkListBox *list = kassa_step_add_list (step);
  self->email_row = kassa_step_add_entry (list, ADW_TYPE_ENTRY_ROW, _ ("E-mail Address"),
                                          self->email ? self->email : owner);
  adw_entry_row_set_input_purpose (ADW_ENTRY_ROW (self->email_row), GTK_INPUT_PURPOSE_EMAIL);
  self->password_rows = kassa_new_password_add (list, _ ("Password"));
  self->code_row =
      kassa_step_add_entry (list, ADW_TYPE_ENTRY_ROW, _ ("Setup Code That the Server Printed"), NULL);
  self->forgot_link = kassa_step_add_link (step, _ ("_Forgot Your Password?"), on_forgot);
  self->convert_link = kassa_step_add_link (step, _ ("Account From _Kassa 0.1?"), offer_conversion);

  g_signal_connect_swapped (self->mode, "notify::active", G_CALLBACK (show_mode), self);
  show_mode (self);
  return step;
}

static gboolean
finish_without_password (gpointer data, GCancellable *cancellable, GError **error)
{
  KassaSignIn *self = data;
  g_autoptr (GError) cause = NULL;

  g_clear_object (&self->session);
  self->session = kassa_session_obtain (&self->server, self->email);

  gboolean finished = self->finish (self, cancellable, &cause);
  self->needs_password = g_error_matches (cause, KASSA_SYNC_ERROR, KASSA_SYNC_ERROR_SIGN_IN);
  if (finished || self->needs_password)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&cause));
  return FALSE;
}

static void
on_tried_without_password (KassaStep *step, gpointer data)
{
  KassaSignIn *self = data;

  if (self->needs_password)
    kassa_step_push (step, kassa_account_step_new (self));
  else
    self->done (step, self);
}

void
kassa_sign_in_finish_or_ask (KassaSignIn *self, KassaStep *step, const char *status)
{
  kassa_step_run (step, status, finish_without_password, on_tried_without_password);
}

void
kassa_sign_in_clear (KassaSignIn *self)
{
  kassa_server_clear (&self->server);
  kassa_server_clear (&self->typed);
  g_clear_object (&self->session);
  g_free (self->email);
  g_free (self->code);
  g_free (self->offered_fingerprint);
  g_free (self->password);
  g_free (self->typed_code);
  g_free (self->new_password);
  g_free (self->recovery_code);
  g_clear_object (&self->window_book);
}

KassaNewPassword
kassa_new_password_add (GtkListBox *list, const char *title)
{
  GtkEditable *first = kassa_step_add_entry (list, ADW_TYPE_PASSWORD_ENTRY_ROW, title, NULL);

  return (KassaNewPassword){ first, kassa_step_add_entry (list, ADW_TYPE_PASSWORD_ENTRY_ROW,
                                                          _ ("Repeat Password"), NULL) };
}

gboolean
kassa_new_password_read (const KassaNewPassword *self, KassaStep *step, char **password)
{
  const char *text = gtk_editable_get_text (self->first);

  if (*text == '\0')
    return kassa_step_refuse (step, self->first, _ ("Enter a password"));
  if (gtk_widget_get_visible (GTK_WIDGET (self->second))
      && !g_str_equal (text, gtk_editable_get_text (self->second)))
    return kassa_step_refuse (step, self->second, _ ("The two passwords differ"));
  g_set_str (password, text);
  return TRUE;
}

char *
kassa_server_describe (const KassaServer *server)
{
  const char *separator = strstr (server->url, "://");

  return g_strdup (separator ? separator + strlen ("://") : server->url);
}
