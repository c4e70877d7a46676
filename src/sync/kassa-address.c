#include "sync/kassa-address.h"

#include "model/kassa-error.h"
#include "model/kassa-text.h"

#include <glib/gi18n.h>

#define INVITATION_PREFIX KASSA_INVITATION_SCHEME "://join"

static gboolean
is_loopback_host (const char *host)
{
  g_autoptr (GInetAddress) address = g_inet_address_new_from_string (host);

  return address ? g_inet_address_get_is_loopback (address) : g_ascii_strcasecmp (host, "localhost") == 0;
}

gboolean
kassa_server_is_loopback (const KassaServer *server)
{
  g_autoptr (GUri) uri = g_uri_parse (server->url, G_URI_FLAGS_NONE, NULL);

  return uri && g_uri_get_host (uri) && is_loopback_host (g_uri_get_host (uri));
}

const char *
kassa_server_identify (const KassaServer *server)
{
  return server->fingerprint ? server->fingerprint : server->url;
}

static gboolean
parse_url (KassaServer *server, const char *text, GError **error)
{
  g_autofree char *trimmed = kassa_text_collapse_spaces (text);
  g_autofree char *complete = g_strconcat (strstr (trimmed, "://") ? "" : "https://", trimmed, NULL);
  g_autoptr (GUri) uri = g_uri_parse (complete, G_URI_FLAGS_ENCODED | G_URI_FLAGS_SCHEME_NORMALIZE, NULL);
  const char *scheme = uri ? g_uri_get_scheme (uri) : "";
  gboolean plain = g_str_equal (scheme, "http");

  if (uri && g_uri_get_userinfo (uri))
    return kassa_fail (error, KASSA_ERROR_INVALID,
                       _ ("A server’s address cannot hold a user name or a password"));
  if ((!plain && !g_str_equal (scheme, "https")) || !g_uri_get_host (uri) || *g_uri_get_host (uri) == '\0'
      || strchr (trimmed, ' ') || g_uri_get_query (uri))
    return kassa_fail (error, KASSA_ERROR_INVALID,
                       _ ("“%s” is not a server’s address such as https://example.org"), trimmed);
  if (plain && !is_loopback_host (g_uri_get_host (uri)))
    return kassa_fail (
        error, KASSA_ERROR_INVALID,
        _ ("Plain http would send your password and your book unencrypted; use an https address"));

  g_autofree char *host = g_ascii_strdown (g_uri_get_host (uri), -1);
  g_autofree char *path = g_strdup (g_uri_get_path (uri));
  for (gsize length = strlen (path); length > 0 && path[length - 1] == '/';)
    path[--length] = '\0';

  g_free (server->url);
  server->url = g_uri_join (G_URI_FLAGS_ENCODED, scheme, NULL, host, g_uri_get_port (uri), path, NULL, NULL);
  return TRUE;
}

static gboolean
is_secret_key (const char *key)
{
  g_auto (GStrv) parts = g_strsplit (key, ".", -1);

  if (g_strv_length (parts) != 3)
    return g_str_has_prefix (key, "sb_secret_");

  /* The older keys are JWTs that name their role. */
  g_autofree char *padded =
      g_strconcat (g_strdelimit (g_strdelimit (parts[1], "-", '+'), "_", '/'), "==", NULL);
  gsize size;
  g_autofree guchar *claims = g_base64_decode (padded, &size);

  return g_strstr_len ((const char *) claims, size, "service_role") != NULL;
}

static gboolean
parse_api_key (KassaServer *server, const char *text, GError **error)
{
  g_autofree char *key = kassa_text_collapse_spaces (text);

  if (!g_regex_match_simple ("^[[:alnum:]._-]*$", key, G_REGEX_RAW, 0))
    return kassa_fail (error, KASSA_ERROR_INVALID, _ ("That is not a Supabase API key"));
  if (is_secret_key (key))
    return kassa_fail (
        error, KASSA_ERROR_INVALID,
        _ ("That is the project’s secret key, which invitations would give away; use its publishable key"));
  g_set_str (&server->api_key, *key ? key : NULL);
  return TRUE;
}

static gboolean
parse_fingerprint (KassaServer *server, const char *text, GError **error)
{
  g_autoptr (GString) digits = g_string_new (NULL);

  for (; text && *text != '\0'; text++)
    if (*text != ':' && !g_ascii_isspace (*text))
      g_string_append_c (digits, g_ascii_tolower (*text));
  if (digits->len > 0 && (digits->len != 64 || strspn (digits->str, "0123456789abcdef") != 64))
    return kassa_fail (error, KASSA_ERROR_INVALID,
                       _ ("A certificate’s fingerprint has 64 hexadecimal digits"));
  g_set_str (&server->fingerprint,
             digits->len > 0 && g_str_has_prefix (server->url, "https:") ? digits->str : NULL);
  return TRUE;
}

gboolean
kassa_server_parse (KassaServer *server, const char *url, const char *api_key, const char *fingerprint,
                    GError **error)
{
  return parse_url (server, url, error) && parse_api_key (server, api_key, error)
         && parse_fingerprint (server, fingerprint, error);
}

char *
kassa_invitation_format (const KassaServer *server, const char *code, const char *secret)
{
  /* The code is last, so that a truncated link cannot pass for one to an unencrypted book. */
  const char *const parameters[][2] = { { "server", server->url },
                                        { "key", server->api_key },
                                        { "fingerprint", server->fingerprint },
                                        { "secret", secret },
                                        { "code", code } };
  GString *link = g_string_new (INVITATION_PREFIX);

  for (guint i = 0; i < G_N_ELEMENTS (parameters); i++)
    if (parameters[i][1])
      {
        g_string_append_printf (link, "%c%s=", i == 0 ? '?' : '&', parameters[i][0]);
        g_string_append_uri_escaped (link, parameters[i][1], NULL, FALSE);
      }
  return g_string_free_and_steal (link);
}

gboolean
kassa_invitation_parse (const char *text, KassaServer *server, char **code, char **secret, GError **error)
{
  /* File managers and browsers may put a slash behind the host. */
  g_autoptr (GRegex) pattern =
      g_regex_new (INVITATION_PREFIX "/?\\?([\\w%&=.~:/+-]*[\\w~-])", G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  g_autofree char *query = g_regex_match (pattern, text, 0, &match) ? g_match_info_fetch (match, 1) : NULL;
  g_autoptr (GHashTable) values = query ? g_uri_parse_params (query, -1, "&", G_URI_PARAMS_NONE, NULL) : NULL;

  if (!values || !g_hash_table_contains (values, "server") || !g_hash_table_contains (values, "code"))
    return kassa_fail (error, KASSA_ERROR_INVALID,
                       _ ("That is not a whole invitation link; one starts with %s"), INVITATION_PREFIX);

  g_set_str (code, g_hash_table_lookup (values, "code"));
  g_set_str (secret, g_hash_table_lookup (values, "secret"));
  return kassa_server_parse (server, g_hash_table_lookup (values, "server"),
                             g_hash_table_lookup (values, "key"), g_hash_table_lookup (values, "fingerprint"),
                             error);
}
