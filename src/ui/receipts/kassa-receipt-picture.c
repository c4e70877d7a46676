#include "ui/receipts/kassa-receipt-picture.h"

#include "store/book/kassa-read-task.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

#define THUMBNAIL_WIDTH 128
#define PAGE_WIDTH 1400

struct _KassaReceiptPicture
{
  AdwBin parent_instance;

  KassaBook *book;
  KassaReceiptEntry *entry;
  GCancellable *drawing; /* NULL while it waits for the contents */
  const char *error_message;
  gboolean thumbnail, zoomed, has_overlay;
  int page, n_pages;
};

G_DEFINE_FINAL_TYPE (KassaReceiptPicture, kassa_receipt_picture, ADW_TYPE_BIN)

static guint changed_signal;

typedef struct
{
  KassaReceiptEntry *entry;
  GCancellable *cancellable;
  int page, width;
  KassaReceiptPage *drawn;
} Drawing;

static void
drawing_free (gpointer data)
{
  Drawing *drawing = data;

  kassa_receipt_entry_unref (drawing->entry);
  g_object_unref (drawing->cancellable);
  g_clear_pointer (&drawing->drawn, kassa_receipt_page_free);
  g_free (drawing);
}

static gboolean
render_page (KassaBook *book, gpointer data, GError **error)
{
  Drawing *drawing = data;
  g_autoptr (GBytes) contents = kassa_receipt_entry_load (drawing->entry, book, error);

  if (contents)
    drawing->drawn =
        kassa_receipt_draw (contents, drawing->page, drawing->width, drawing->cancellable, error);
  return drawing->drawn != NULL;
}

static void
show_child (KassaReceiptPicture *self, GtkWidget *child, const char *error_message)
{
  self->error_message = error_message;
  adw_bin_set_child (ADW_BIN (self), child);
  kassa_receipt_picture_set_zoomed (self, self->zoomed);
  g_signal_emit (self, changed_signal, 0);
}

static void
show_error_message (KassaReceiptPicture *self, const char *icon, const char *title, const char *details)
{
  g_autofree char *markup = g_markup_escape_text (details, -1);

  show_child (self,
              self->thumbnail ? gtk_image_new_from_icon_name (icon)
                              : g_object_new (ADW_TYPE_STATUS_PAGE, "icon-name", icon, "title", title,
                                              "description", markup, NULL),
              title);
}

static GtkWidget *
page_new (KassaReceiptPicture *self, const KassaReceiptPage *page)
{
  /* A thumbnail is the top square, where the shop's name is. */
  int height = self->thumbnail ? MIN (page->height, page->width) : page->height;
  g_autoptr (GdkTexture) texture =
      gdk_memory_texture_new (page->width, height, GDK_MEMORY_R8G8B8, page->pixels, page->stride);

  if (self->thumbnail)
    return g_object_new (GTK_TYPE_IMAGE, "paintable", texture, "pixel-size", 56, NULL);

  GtkWidget *picture = gtk_picture_new_for_paintable (GDK_PAINTABLE (texture));
  GtkWidget *child = self->has_overlay ? g_object_new (GTK_TYPE_OVERLAY, "child", picture, NULL) : picture;
  GtkWidget *viewport =
      g_object_new (GTK_TYPE_VIEWPORT, "vscroll-policy", GTK_SCROLL_NATURAL, "child", child, NULL);

  kassa_set_accessible_label (picture, self->entry->name);
  return g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", viewport, NULL);
}

static void
on_drawn (GObject *book, GAsyncResult *result, gpointer data)
{
  g_autoptr (GError) error = NULL;
  const Drawing *drawing = kassa_book_read_finish (result, &error);

  if (g_cancellable_is_cancelled (g_task_get_cancellable (G_TASK (result))))
    return;

  KassaReceiptPicture *self = data;
  if (!drawing)
    {
      show_error_message (self, "dialog-warning-symbolic", _ ("Cannot Be Shown"), error->message);
      return;
    }

  gboolean was_first = self->n_pages == 0;
  self->n_pages = drawing->drawn->n_pages;
  show_child (self, page_new (self, drawing->drawn), NULL);
  /* So that the arrow keys scroll. */
  if (was_first && !self->thumbnail && !self->has_overlay)
    gtk_widget_grab_focus (adw_bin_get_child (ADW_BIN (self)));
}

static void
stop_drawing (KassaReceiptPicture *self)
{
  g_cancellable_cancel (self->drawing);
  g_clear_object (&self->drawing);
}

void
kassa_receipt_picture_set_page (KassaReceiptPicture *self, int page)
{
  stop_drawing (self);
  self->page = page;
  if (!kassa_receipt_entry_is_here (self->entry, self->book))
    {
      show_error_message (
          self, "kassa-waiting-symbolic", _ ("Not Fetched Yet"),
          _ ("The receipt appears here once the computer that added it and this one have both been "
             "online."));
      return;
    }

  self->drawing = g_cancellable_new ();

  Drawing drawing = { kassa_receipt_entry_ref (self->entry), g_object_ref (self->drawing), page,
                      self->thumbnail ? THUMBNAIL_WIDTH : PAGE_WIDTH };
  kassa_book_read_async (self->book, render_page, g_memdup2 (&drawing, sizeof drawing), drawing_free,
                         self->drawing, on_drawn, self);
  if (self->n_pages == 0)
    show_child (self, adw_spinner_new (), NULL);
}

static void
on_book_changed (KassaReceiptPicture *self)
{
  if (!self->drawing && kassa_receipt_entry_is_here (self->entry, self->book))
    kassa_receipt_picture_set_page (self, self->page);
}

static void
kassa_receipt_picture_dispose (GObject *object)
{
  KassaReceiptPicture *self = KASSA_RECEIPT_PICTURE (object);

  stop_drawing (self);
  if (self->book)
    g_signal_handlers_disconnect_by_data (self->book, self);
  g_clear_object (&self->book);
  g_clear_pointer (&self->entry, kassa_receipt_entry_unref);

  G_OBJECT_CLASS (kassa_receipt_picture_parent_class)->dispose (object);
}

static void
kassa_receipt_picture_class_init (KassaReceiptPictureClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = kassa_receipt_picture_dispose;
  changed_signal = g_signal_new ("changed", KASSA_TYPE_RECEIPT_PICTURE, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
}

static void
kassa_receipt_picture_init (KassaReceiptPicture *self)
{
}

KassaReceiptPicture *
kassa_receipt_picture_new (KassaBook *book, KassaReceiptEntry *entry, gboolean thumbnail)
{
  KassaReceiptPicture *self = g_object_new (KASSA_TYPE_RECEIPT_PICTURE, NULL);

  self->book = g_object_ref (book);
  self->entry = kassa_receipt_entry_ref (entry);
  self->thumbnail = thumbnail;
  g_signal_connect_swapped (book, "changed", G_CALLBACK (on_book_changed), self);
  kassa_receipt_picture_set_page (self, 0);
  return self;
}

int
kassa_receipt_picture_get_page (KassaReceiptPicture *self)
{
  return self->page;
}

int
kassa_receipt_picture_get_n_pages (KassaReceiptPicture *self)
{
  return self->n_pages;
}

void
kassa_receipt_picture_set_zoomed (KassaReceiptPicture *self, gboolean zoomed)
{
  GtkWidget *scroller = adw_bin_get_child (ADW_BIN (self));

  self->zoomed = zoomed;
  if (GTK_IS_SCROLLED_WINDOW (scroller))
    gtk_scrollable_set_hscroll_policy (
        GTK_SCROLLABLE (gtk_scrolled_window_get_child (GTK_SCROLLED_WINDOW (scroller))),
        zoomed ? GTK_SCROLL_NATURAL : GTK_SCROLL_MINIMUM);
}

void
kassa_receipt_picture_enable_overlay (KassaReceiptPicture *self)
{
  self->has_overlay = TRUE;
}

GtkOverlay *
kassa_receipt_picture_get_overlay (KassaReceiptPicture *self)
{
  GtkWidget *scroller = adw_bin_get_child (ADW_BIN (self));

  if (!self->has_overlay || !GTK_IS_SCROLLED_WINDOW (scroller))
    return NULL;
  return GTK_OVERLAY (
      gtk_viewport_get_child (GTK_VIEWPORT (gtk_scrolled_window_get_child (GTK_SCROLLED_WINDOW (scroller)))));
}

const char *
kassa_receipt_picture_get_error_message (KassaReceiptPicture *self)
{
  return self->error_message;
}
