#include "ui/organize/kassa-organize-dialog.h"

#include "ui/organize/kassa-name-editor.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

struct _KassaOrganizeDialog
{
  KassaListDialog parent_instance;

  KassaRecordType type;
};

G_DEFINE_FINAL_TYPE (KassaOrganizeDialog, kassa_organize_dialog, KASSA_TYPE_LIST_DIALOG)

static const struct
{
  KassaRecordType type;
  const char *label, *icon_name, *none, *advice;
} kinds[] = {
  { KASSA_RECORD_PAYEE, N_ ("Payees"), "kassa-shopping-symbolic", N_ ("No Payees"),
    N_ ("Type a payee into a booking to add it") },
  { KASSA_RECORD_CATEGORY, N_ ("Categories"), "kassa-budget-symbolic", N_ ("No Categories"),
    N_ ("Add categories on the Budget page") },
  { KASSA_RECORD_TAG, N_ ("Tags"), "kassa-tag-symbolic", N_ ("No Tags"),
    N_ ("Type a tag into a booking to add it") },
  { KASSA_RECORD_ACCOUNT, N_ ("Accounts"), "kassa-bank-symbolic", N_ ("No Accounts"),
    N_ ("Add accounts in the sidebar") },
  { KASSA_RECORD_PERSON, N_ ("People"), "system-users-symbolic", N_ ("No People"),
    N_ ("Add people on the Household page") },
};

static void
show_kind (KassaListDialog *self, GParamSpec *pspec, GtkDropDown *chooser)
{
  guint i = gtk_drop_down_get_selected (chooser);

  KASSA_ORGANIZE_DIALOG (self)->type = kinds[i].type;
  kassa_list_dialog_take_list (self, kassa_named_list_new (kassa_list_dialog_get_book (self), kinds[i].type),
                               kinds[i].icon_name, _ (kinds[i].none), _ (kinds[i].advice));
}

static KassaLine
kassa_organize_dialog_describe (KassaListDialog *self, gconstpointer row)
{
  const KassaNamed *named = row;

  return (KassaLine){ g_strdup (named->name), g_strdup (named->archived ? _ ("Archived") : NULL) };
}

static void
kassa_organize_dialog_activate (KassaListDialog *self, gconstpointer row)
{
  kassa_name_editor_open (kassa_context_find (self), KASSA_ORGANIZE_DIALOG (self)->type, row);
}

static void
kassa_organize_dialog_class_init (KassaOrganizeDialogClass *klass)
{
  KassaListDialogClass *list_class = KASSA_LIST_DIALOG_CLASS (klass);

  list_class->describe = kassa_organize_dialog_describe;
  list_class->activate = kassa_organize_dialog_activate;
}

static void
kassa_organize_dialog_init (KassaOrganizeDialog *self)
{
}

void
kassa_organize_dialog_open (KassaContext *context)
{
  KassaListDialog *self = g_object_new (KASSA_TYPE_ORGANIZE_DIALOG, NULL);
  GtkStringList *labels = gtk_string_list_new (NULL);

  for (guint i = 0; i < G_N_ELEMENTS (kinds); i++)
    gtk_string_list_append (labels, _ (kinds[i].label));

  GtkWidget *chooser = gtk_drop_down_new (G_LIST_MODEL (labels), NULL);
  kassa_set_accessible_label (chooser, _ ("Kind"));
  g_signal_connect_swapped (chooser, "notify::selected", G_CALLBACK (show_kind), self);
  kassa_list_dialog_present (self, context, _ ("Organize"), chooser);
  show_kind (self, NULL, GTK_DROP_DOWN (chooser));
}
