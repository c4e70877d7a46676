#pragma once

#include "store/book/kassa-book.h"

typedef enum
{
  /* An unencrypted book stays as it is. */
  KASSA_REPLACE_EXISTING_KEY,
  KASSA_REPLACE_KEY_OR_ENCRYPT,
} KassaReplacementMode;

/* For the owner: downloads all that the server has of the household's book, and has it erased there and the
 * book given a new key. The following sync cycles upload it again. It waits for the network. */
gboolean kassa_key_replacement_run (KassaBook *book, KassaReplacementMode mode, GCancellable *cancellable,
                                    GError **error);
