#pragma once

#include <glib.h>

#define KASSA_DB_POINTER_TYPE "kassa"

/* A parameter of a statement. A list of them ends with KASSA_DB_END. */
typedef struct
{
  enum
  {
    KASSA_DB_END,
    KASSA_DB_INT,
    KASSA_DB_TEXT,
    KASSA_DB_BLOB,
    KASSA_DB_POINTER,
  } kind;
  gint64 number;
  gconstpointer data;
} KassaDbValue;
