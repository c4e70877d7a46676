#pragma once

#include <glib.h>

#define KASSA_SYNC_ERROR (kassa_sync_error_quark ())

/* Ordered by what a device does about them. */
typedef enum
{
  /* Try again later. */
  KASSA_SYNC_ERROR_UNREACHABLE,
  KASSA_SYNC_ERROR_UNAVAILABLE,
  /* Send less at once. */
  KASSA_SYNC_ERROR_STATEMENT_TIMEOUT,
  KASSA_SYNC_ERROR_TOO_LARGE,
  KASSA_SYNC_ERROR_BAD_REQUEST,
  /* Get a new token or key, or download afresh. */
  KASSA_SYNC_ERROR_TOKEN,
  KASSA_SYNC_ERROR_KEY_CHANGED,
  KASSA_SYNC_ERROR_BOOK_CHANGED,
  KASSA_SYNC_ERROR_TIMELINE,
  /* Wait for the user. */
  KASSA_SYNC_ERROR_SIGN_IN,
  KASSA_SYNC_ERROR_NOT_MEMBER,
  KASSA_SYNC_ERROR_REMOVED,
  KASSA_SYNC_ERROR_BOOK_MOVED,
  KASSA_SYNC_ERROR_KEY_MISSING,
  KASSA_SYNC_ERROR_BOOK_DELETED,
  KASSA_SYNC_ERROR_CERTIFICATE,
  KASSA_SYNC_ERROR_QUOTA,
  KASSA_SYNC_ERROR_REFUSED,
} KassaSyncError;

GQuark kassa_sync_error_quark (void);

/* The error for an answer of the Auth or REST service that is not a success. `body` may be anything. */
GError *kassa_sync_error_from_answer (const char *url, guint status, GBytes *body);
/* The error for a word of the sync protocol, such as "removed"; NULL if it is not one. */
GError *kassa_sync_error_from_word (const char *word);
/* The word to remember if the error means that the server no longer admits this user; otherwise NULL. */
const char *kassa_sync_error_get_ending (const GError *error);
