#include "ui/sharing/kassa-server-step.h"

#include "sync/kassa-address.h"
#include "sync/kassa-http.h"
#include "sync/kassa-sync-error.h"

#include <glib/gi18n.h>

#define GROUP_LENGTH 4
#define LINE_LENGTH 16

static void
accept_server (KassaStep *step, gpointer data)
{
  KassaSignIn *self = data;

  kassa_server_copy (&self->server, &self->typed);
  if (self->offered_fingerprint)
    g_set_str (&self->server.fingerprint, self->offered_fingerprint);
  if (self->keeps_sign_in)
    kassa_sign_in_finish_or_ask (self, step, _ ("Looking for the book…"));
  else
    kassa_step_push (step, kassa_account_step_new (self));
}

static KassaStep *
trust_step_new (KassaSignIn *self)
{
  g_autofree char *name = kassa_server_describe (&self->typed);
  g_autofree char *description = g_strdup_printf (
      self->typed.fingerprint
          ? _ ("%s shows a different certificate from the one trusted so far, so it may be "
               "another computer. Go on only if this is the server’s fingerprint:")
          : _ ("%s has a certificate of its own, as home servers do. Go on only if this is the "
               "server’s fingerprint:"),
      name);
  g_autofree char *digits = kassa_fingerprint_format (self->offered_fingerprint);
  KassaStep *step =
      kassa_step_new (_ ("Compare Fingerprints"), description, _ ("They _Match"), accept_server);

  kassa_step_add (step, g_object_new (GTK_TYPE_LABEL, "label", digits, "css-classes",
                                      (const char *[]){ "card", "monospace", "fingerprint", NULL }, NULL));
  kassa_step_add_note (step,
                       _ ("A computer that hosts with Kassa shows its fingerprint on the Household page, "
                          "under Server. kassa-server prints it when it starts."));
  return step;
}

static gboolean
reach_server (gpointer data, GCancellable *cancellable, GError **error)
{
  KassaSignIn *self = data;
  g_autoptr (SoupSession) http = kassa_http_session_new (&self->typed);
  g_autoptr (GError) cause = NULL;
  g_autoptr (JsonObject) answer = kassa_http_send (http, &self->typed, SOUP_METHOD_GET, "/auth/v1/settings",
                                                   NULL, NULL, cancellable, &cause);

  g_clear_pointer (&self->offered_fingerprint, g_free);
  if (g_error_matches (cause, KASSA_SYNC_ERROR, KASSA_SYNC_ERROR_CERTIFICATE))
    return (self->offered_fingerprint = kassa_http_fetch_fingerprint (&self->typed, cancellable, error))
           != NULL;
  if (!answer)
    g_propagate_error (error, g_steal_pointer (&cause));
  return answer != NULL;
}

static void
on_reached (KassaStep *step, gpointer data)
{
  KassaSignIn *self = data;

  if (self->offered_fingerprint)
    kassa_step_push (step, trust_step_new (self));
  else
    accept_server (step, self);
}

static void
check_address (KassaStep *step, gpointer data)
{
  KassaSignIn *self = data;
  const char *address = gtk_editable_get_text (self->address_row);
  const char *trusted = self->keeps_sign_in ? self->server.fingerprint : NULL;
  g_autoptr (GError) error = NULL;

  if (*address == '\0')
    kassa_step_refuse (step, self->address_row, _ ("Enter the server’s address"));
  else if (!kassa_server_parse (&self->typed, address, NULL, NULL, &error))
    kassa_step_refuse (step, self->address_row, error->message);
  else if (!kassa_server_parse (&self->typed, address, gtk_editable_get_text (self->key_row), trusted,
                                &error))
    kassa_step_refuse (step, self->key_row, error->message);
  else
    kassa_step_run (step, _ ("Connecting…"), reach_server, on_reached);
}

KassaStep *
kassa_server_step_new (KassaSignIn *self, const char *title, const char *description)
{
  KassaStep *step = kassa_step_new (title, description, _ ("Co_ntinue"), check_address);
  const KassaServer *known = self->keeps_sign_in ? &self->server : &self->typed;

  self->address_row =
      kassa_step_add_entry (kassa_step_add_list (step), ADW_TYPE_ENTRY_ROW, _ ("Server Address"), known->url);
  kassa_step_set_icon (step, "network-server-symbolic");
  kassa_step_start_in (step, self->address_row);
  adw_entry_row_set_input_purpose (ADW_ENTRY_ROW (self->address_row), GTK_INPUT_PURPOSE_URL);
  self->key_row = kassa_step_add_entry (kassa_step_add_list (step), ADW_TYPE_ENTRY_ROW,
                                        _ ("Supabase Key (Optional)"), known->api_key);
  kassa_step_add_note (step, _ ("Only a Supabase project needs a key. Use its publishable one."));
  return step;
}

char *
kassa_fingerprint_format (const char *fingerprint)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; fingerprint[i] != '\0'; i++)
    {
      if (i > 0 && i % GROUP_LENGTH == 0)
        g_string_append_c (text, i % LINE_LENGTH == 0 ? '\n' : ' ');
      g_string_append_c (text, fingerprint[i]);
    }
  return g_string_free_and_steal (text);
}
