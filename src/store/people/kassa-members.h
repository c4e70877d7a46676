#pragma once

#include "store/book/kassa-book.h"
#include "store/book/kassa-sync-state.h"

typedef struct
{
  KassaId id;
  char *email;
  KassaRole role;
  gboolean is_me;
} KassaMember;

/* KassaMember as of the last sync, by role and then by address. */
GPtrArray *kassa_members_load (KassaDb *db);
GListModel *kassa_member_list_new (KassaBook *book);
