#pragma once

#include "ui/sharing/kassa-book-sync.h"

/* How a book's sync stands, in plain words. */
typedef struct
{
  const char *icon;
  char *title;
  char *caption; /* may be NULL */
  char *explanation;
  gboolean needs_attention;
  /* What the person can do about it. */
  const char *button;
  const char *action;
} KassaSyncStatus;

KassaSyncStatus kassa_sync_status_describe (KassaBookSync *sync);
void kassa_sync_status_clear (KassaSyncStatus *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (KassaSyncStatus, kassa_sync_status_clear)
