#pragma once

#include "ui/widgets/kassa-context.h"

/* A dialog with a long, searchable list of KassaItem. What is changed in it can be undone in it. */
#define KASSA_TYPE_LIST_DIALOG (kassa_list_dialog_get_type ())
G_DECLARE_DERIVABLE_TYPE (KassaListDialog, kassa_list_dialog, KASSA, LIST_DIALOG, AdwDialog)

/* How a row reads. The dialog frees the strings. */
typedef struct
{
  char *title;
  char *subtitle; /* or NULL */
  gboolean warns;
} KassaLine;

struct _KassaListDialogClass
{
  AdwDialogClass parent_class;

  KassaLine (*describe) (KassaListDialog *self, gconstpointer row);
  /* Not called for viewers. */
  void (*activate) (KassaListDialog *self, gconstpointer row);
  /* Untranslated. With it, each row has such a button, and a click elsewhere does nothing. */
  const char *verb;
};

/* `tool`, which may be NULL, goes beside the search field. Call it before the others. */
void kassa_list_dialog_present (KassaListDialog *self, KassaContext *context, const char *title,
                                GtkWidget *tool);
/* Takes `list`. The rest is what it shows while that is empty. */
void kassa_list_dialog_take_list (KassaListDialog *self, GListModel *list, const char *icon_name,
                                  const char *title, const char *description);
KassaBook *kassa_list_dialog_get_book (KassaListDialog *self);
