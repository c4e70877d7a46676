#include "ui/widgets/kassa-feedback.h"

#include "store/organize/kassa-named-record-operations.h"
#include "ui/widgets/kassa-context.h"
#include "ui/widgets/kassa-rows.h"
#include "ui/widgets/kassa-type-ahead.h"

#include <glib/gi18n.h>

typedef struct
{
  KassaContext *context;
  char *toast;
  GtkWidget *widget; /* set along with `saved` */
  KassaSavedFunc saved;
} Pending;

typedef struct
{
  KassaRecordType type;
  KassaId id;
} Deletion;

static void
on_written (GObject *book, GAsyncResult *result, gpointer data)
{
  g_autofree Pending *pending = data;
  g_autoptr (KassaContext) context = pending->context;
  g_autofree char *toast = pending->toast;
  g_autoptr (GtkWidget) widget = pending->widget;
  g_autoptr (GError) error = NULL;

  if (!kassa_book_write_finish (KASSA_BOOK (book), result, &error))
    kassa_show_error (GTK_WIDGET (context), _ ("Nothing Was Changed"), error);
  else if (toast)
    kassa_context_show_toast (context, toast, _ ("_Undo"), "win.undo");
  if (!error && widget && gtk_widget_get_root (widget))
    pending->saved (widget);
  kassa_type_ahead_release (GTK_WINDOW (context));
}

static gboolean
delete_record (KassaTransaction *transaction, gpointer data, GError **error)
{
  const Deletion *deletion = data;

  return kassa_record_delete (transaction, deletion->type, deletion->id.text, error);
}

void
kassa_write_with_toast (gpointer widget, const char *undo_label, const char *toast, KassaWriteFunc func,
                        gpointer data, GDestroyNotify free_data)
{
  kassa_write_with_callback (widget, undo_label, toast, func, data, free_data, NULL);
}

void
kassa_write_with_callback (gpointer widget, const char *undo_label, const char *toast, KassaWriteFunc func,
                           gpointer data, GDestroyNotify free_data, KassaSavedFunc saved)
{
  KassaContext *context = kassa_context_find (widget);
  Pending pending = { g_object_ref (context), g_strdup (toast), saved ? g_object_ref (widget) : NULL, saved };

  kassa_context_dismiss_toast (context);
  kassa_type_ahead_hold (GTK_WINDOW (context), FALSE);
  kassa_book_write_async (kassa_context_get_book (context), undo_label, func, data, free_data, on_written,
                          g_memdup2 (&pending, sizeof pending));
}

void
kassa_delete_with_toast (gpointer widget, const char *undo_label, const char *toast, KassaRecordType type,
                         const char *id)
{
  Deletion deletion = { type, kassa_id_from_string (id) };

  kassa_write_with_toast (widget, undo_label, toast, delete_record, g_memdup2 (&deletion, sizeof deletion),
                          g_free);
}

void
kassa_show_error (GtkWidget *widget, const char *heading, const GError *error)
{
  AdwDialog *dialog = adw_alert_dialog_new (heading, error->message);

  adw_alert_dialog_add_response (ADW_ALERT_DIALOG (dialog), "close", _ ("_Close"));
  adw_dialog_present (dialog, widget);
}

void
kassa_mark_invalid (gpointer field, gboolean invalid)
{
  kassa_set_css_class (field, "error", invalid);
  gtk_accessible_update_state (field, GTK_ACCESSIBLE_STATE_INVALID,
                               invalid ? GTK_ACCESSIBLE_INVALID_TRUE : GTK_ACCESSIBLE_INVALID_FALSE, -1);
}
