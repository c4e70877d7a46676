#pragma once

#include "model/kassa-amount.h"
#include "store/book/kassa-book.h"

typedef struct
{
  KassaId id;
  char *name;
  gboolean income;
  char *icon;  /* a word such as "groceries", or NULL */
  char *color; /* one of GNOME's accent colours, such as "green", or NULL */
  char *group; /* or NULL */
  gboolean archived;
  char *note;      /* or NULL */
  gint64 position; /* from 1 on once categories have been reordered; 0 sorts last */
} KassaCategory;

void kassa_category_clear (KassaCategory *self);
void kassa_category_free (KassaCategory *self);
void kassa_category_copy (KassaCategory *self, const KassaCategory *other);
void kassa_category_init_from_record (KassaCategory *self, const KassaRecord *record);
/* Sorts structs that start with a KassaCategory: spending before income, then by group with those that have
 * none last, then by position and name. A group has the position of its first category. */
void kassa_categories_sort (GPtrArray *categories);
GPtrArray *kassa_categories_load (KassaDb *db);
GListModel *kassa_category_list_new (KassaBook *book);

/* An empty ID makes a new category and is filled in. Deleting one, with kassa_record_delete(), leaves
 * its bookings under its name. */
gboolean kassa_category_save (KassaTransaction *transaction, KassaCategory *category, GError **error);
/* Writes only what differs from `seen`, unless that is NULL, so that someone else's change meanwhile stays.
 */
gboolean kassa_category_save_changes (KassaTransaction *transaction, KassaCategory *category,
                                      const KassaCategory *seen, GError **error);
/* Puts the category `id` before or `after` the category `reference`, and in that one's group. With
 * `with_group`, it puts the whole group of `id` before or after the group of `reference`. */
gboolean kassa_categories_reorder (KassaTransaction *transaction, const char *id, const char *reference,
                                   gboolean after, gboolean with_group, GError **error);
/* Whether a category with these fields has the name of a starter category, in English or translated. */
gboolean kassa_categories_is_starter (JsonObject *fields);
gboolean kassa_categories_add_starters (KassaTransaction *transaction, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (KassaCategory, kassa_category_free)
