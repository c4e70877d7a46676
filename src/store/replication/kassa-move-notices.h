#pragma once

#include "store/book/kassa-sync-state.h"

/* The server that a book has moved away from has to be told, and may be out of reach for days. */
typedef struct
{
  gint64 row;
  KassaServer server;
  char *email;
  char *head; /* JSON */
  /* For kassa_move_notice_settle(): the seconds until the next attempt, or -1 for none. */
  gint64 retry_delay;
} KassaMoveNotice;

/* Call it while the book still has the state of the previous server. */
void kassa_move_notice_add (KassaTransaction *transaction);
/* NULL if none is due. */
KassaMoveNotice *kassa_move_notice_load_due (KassaDb *db);
/* A write function that takes the notice. */
gboolean kassa_move_notice_settle (KassaTransaction *transaction, gpointer notice, GError **error);
void kassa_move_notice_free (KassaMoveNotice *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaMoveNotice, kassa_move_notice_free)
