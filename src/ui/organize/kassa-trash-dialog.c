#include "ui/organize/kassa-trash-dialog.h"

#include "store/bookings/kassa-booking-writes.h"
#include "store/bookings/kassa-bulk-edit.h"
#include "ui/widgets/kassa-dates.h"
#include "ui/widgets/kassa-feedback.h"

#include <glib/gi18n.h>

struct _KassaTrashDialog
{
  KassaListDialog parent_instance;
};

G_DEFINE_FINAL_TYPE (KassaTrashDialog, kassa_trash_dialog, KASSA_TYPE_LIST_DIALOG)

static gboolean
restore_record (KassaTransaction *transaction, gpointer id, GError **error)
{
  return kassa_booking_restore (transaction, id, error);
}

static KassaLine
kassa_trash_dialog_describe (KassaListDialog *self, gconstpointer row)
{
  const KassaTrashed *trashed = row;
  g_autofree char *amount = kassa_amount_format (trashed->amount, trashed->currency,
                                                 KASSA_AMOUNT_FORMAT_SYMBOL | KASSA_AMOUNT_FORMAT_PLUS);
  g_autofree char *day = kassa_day_format (trashed->date, FALSE);
  const char *title = trashed->transfer ? _ ("Transfer")
                      : trashed->title  ? trashed->title
                                        : _ ("Uncategorized");

  return (KassaLine){ g_strdup (title),
                      trashed->account ? g_strjoin (" · ", amount, day, trashed->account, trashed->note, NULL)
                                       : g_strjoin (" · ", amount, day, trashed->note, NULL) };
}

static void
kassa_trash_dialog_activate (KassaListDialog *self, gconstpointer row)
{
  kassa_write_with_toast (self, _ ("Restore Booking"), _ ("Booking restored"), restore_record,
                          g_strdup (((const KassaTrashed *) row)->id.text), g_free);
}

static void
kassa_trash_dialog_class_init (KassaTrashDialogClass *klass)
{
  KassaListDialogClass *list_class = KASSA_LIST_DIALOG_CLASS (klass);

  list_class->describe = kassa_trash_dialog_describe;
  list_class->activate = kassa_trash_dialog_activate;
  list_class->verb = N_ ("Restore");
}

static void
kassa_trash_dialog_init (KassaTrashDialog *self)
{
}

void
kassa_trash_dialog_open (KassaContext *context)
{
  KassaListDialog *self = g_object_new (KASSA_TYPE_TRASH_DIALOG, NULL);

  kassa_list_dialog_present (self, context, _ ("Trash"), NULL);
  kassa_list_dialog_take_list (self, kassa_trash_list_new (kassa_context_get_book (context)),
                               "user-trash-symbolic", _ ("Trash Is Empty"),
                               _ ("Bookings that you delete can be restored from here"));
}
