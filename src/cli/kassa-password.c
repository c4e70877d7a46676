#include "cli/kassa-password.h"

#include "model/kassa-error.h"

#include <glib/gi18n.h>
#include <unistd.h>

static char *
read_password (const char *variable, const char *prompt)
{
  const char *password = g_getenv (variable);

  if (!password && isatty (STDIN_FILENO))
    password = getpass (prompt);
  return password ? g_utf8_make_valid (password, -1) : NULL;
}

static char *
check_given (char *password, const char *variable, GError **error)
{
  if (!password)
    g_set_error (error, KASSA_ERROR, KASSA_ERROR_INVALID,
                 _ ("A password is needed; set %s or use a terminal"), variable);
  return password;
}

char *
kassa_password_ask (const char *email)
{
  g_autofree char *prompt = g_strdup_printf (_ ("Password for %s: "), email);

  return read_password ("KASSA_PASSWORD", prompt);
}

char *
kassa_password_require (const char *email, GError **error)
{
  return check_given (kassa_password_ask (email), "KASSA_PASSWORD", error);
}

char *
kassa_password_choose (const char *variable, GError **error)
{
  g_autofree char *first = check_given (read_password (variable, _ ("New password: ")), variable, error);
  g_autofree char *second = first ? read_password (variable, _ ("New password again: ")) : NULL;

  if (g_strcmp0 (first, second) == 0)
    return g_steal_pointer (&first);
  g_set_error_literal (error, KASSA_ERROR, KASSA_ERROR_INVALID, _ ("The two passwords differ"));
  return NULL;
}

char *
kassa_password_require_recovery_code (GError **error)
{
  char *code = read_password ("KASSA_RECOVERY_CODE", _ ("Recovery code: "));

  if (!code)
    g_set_error_literal (error, KASSA_ERROR, KASSA_ERROR_INVALID,
                         _ ("The recovery code is needed; set KASSA_RECOVERY_CODE or use a terminal"));
  return code;
}

char *
kassa_password_require_feed_token (GError **error)
{
  char *token = read_password ("KASSA_FEED_TOKEN", _ ("Setup token: "));

  if (!token)
    g_set_error_literal (error, KASSA_ERROR, KASSA_ERROR_INVALID,
                         _ ("The setup token is needed; set KASSA_FEED_TOKEN or use a terminal"));
  return token;
}
