#include "ui/widgets/kassa-privacy-banner.h"

#include "store/kassa-queries.h"
#include "store/organize/kassa-scope-changes.h"
#include "ui/widgets/kassa-feedback.h"

#include <glib/gi18n.h>

#define RECORD_KEY "kassa-record"

typedef struct
{
  KassaRecordType type;
  KassaId id;
} RecordName;

static gboolean
share_record (KassaTransaction *transaction, gpointer data, GError **error)
{
  const RecordName *record = data;

  return kassa_record_share (transaction, record->type, record->id.text, error);
}

static void
hide_banner (GtkWidget *banner)
{
  adw_banner_set_revealed (ADW_BANNER (banner), FALSE);
}

static void
on_share_clicked (GObject *banner)
{
  kassa_write_with_callback (banner, NULL, NULL, share_record,
                             g_memdup2 (g_object_get_data (banner, RECORD_KEY), sizeof (RecordName)), g_free,
                             hide_banner);
}

void
kassa_privacy_banner_add (KassaEditor *editor, KassaBook *book, KassaRecordType type, KassaId id)
{
  if (kassa_book_get_record_scope (book, id.text) != KASSA_SCOPE_PRIVATE)
    return;

  GtkWidget *banner = g_object_new (ADW_TYPE_BANNER, "title", _ ("Only you can see this"), "button-label",
                                    _ ("Share With _Household"), "revealed", TRUE, NULL);
  g_object_set_data_full (G_OBJECT (banner), RECORD_KEY,
                          g_memdup2 (&(RecordName){ type, id }, sizeof (RecordName)), g_free);
  g_signal_connect (banner, "button-clicked", G_CALLBACK (on_share_clicked), NULL);
  adw_toolbar_view_add_top_bar (ADW_TOOLBAR_VIEW (adw_dialog_get_child (ADW_DIALOG (editor))), banner);
}
