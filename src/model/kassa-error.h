#pragma once

#include <glib.h>

#define KASSA_ERROR (kassa_error_quark ())

typedef enum
{
  KASSA_ERROR_INVALID,
  KASSA_ERROR_AMBIGUOUS,
  KASSA_ERROR_NOT_FOUND,
  KASSA_ERROR_EXISTS,
  KASSA_ERROR_LIMIT,
  KASSA_ERROR_NOT_A_BOOK,
  KASSA_ERROR_TOO_NEW,
  KASSA_ERROR_CORRUPT,
  KASSA_ERROR_STORAGE,
  KASSA_ERROR_READ_ONLY,
  KASSA_ERROR_INCOMPLETE,
  KASSA_ERROR_RECONCILED,
  KASSA_ERROR_IS_BACKUP,
} KassaError;

GQuark kassa_error_quark (void);

/* Sets a KASSA_ERROR and is FALSE, so that a check can end in one return statement. */
#define kassa_fail(error, code, ...) (g_set_error ((error), KASSA_ERROR, (code), __VA_ARGS__), FALSE)
