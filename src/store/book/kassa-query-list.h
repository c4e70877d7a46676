#pragma once

#include "store/book/kassa-book.h"
#include "store/book/kassa-item.h"

/* A GListModel of KassaItem for a short list, read again whenever one of its topics changes. A row that keeps
 * its ID keeps its item. It has the property "n-items", and emits "reloaded" after each reading. */
#define KASSA_TYPE_QUERY_LIST (kassa_query_list_get_type ())
G_DECLARE_FINAL_TYPE (KassaQueryList, kassa_query_list, KASSA, QUERY_LIST, GObject)

typedef struct
{
  KassaTopics topics;
  GDestroyNotify free_row;
  /* One of the two is set. */
  GPtrArray *(*load) (KassaDb *db);
  GPtrArray *(*load_with) (KassaDb *db, gconstpointer argument);
} KassaListQuery;

GListModel *kassa_query_list_new (KassaBook *book, const KassaListQuery *query);
/* Copies `size` bytes of `argument`. */
GListModel *kassa_query_list_new_with (KassaBook *book, const KassaListQuery *query, gconstpointer argument,
                                       gsize size);
/* Replaces the argument, and reloads. */
void kassa_query_list_set_argument (KassaQueryList *self, gconstpointer argument, gsize size);
/* A paused list keeps its rows as they are, and catches up when it resumes. */
void kassa_query_list_pause (KassaQueryList *self);
void kassa_query_list_resume (KassaQueryList *self);
