#include "config.h"

#include "ui/app/kassa-welcome.h"

#include "formats/apps/kassa-migration-data.h"
#include "formats/kassa-reader.h"
#include "model/kassa-text.h"
#include "store/library/kassa-library.h"
#include "ui/widgets/kassa-currency-row.h"
#include "ui/widgets/kassa-feedback.h"

#include <glib/gi18n.h>

struct _KassaWelcome
{
  AdwApplicationWindow parent_instance;

  AdwStatusPage *status;
  GtkEditable *name;
  KassaCurrencyRow *currency;

  GPtrArray *files; /* GFile, to be imported */
};

G_DEFINE_FINAL_TYPE (KassaWelcome, kassa_welcome, ADW_TYPE_APPLICATION_WINDOW)

static void
on_create (KassaWelcome *self)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *name = kassa_text_collapse_spaces (gtk_editable_get_text (self->name));
  g_autoptr (KassaBook) book = kassa_library_create (
      NULL, *name ? name : _ ("Household"), kassa_currency_row_get_currency (self->currency), &error);

  if (!book)
    {
      kassa_show_error (GTK_WIDGET (self), _ ("Could Not Create the Book"), error);
      return;
    }

  /* Showing the book destroys this window. */
  g_autoptr (GPtrArray) files = g_steal_pointer (&self->files);
  g_autoptr (GFile) file = g_file_new_for_path (kassa_book_get_path (book));
  g_ptr_array_add (files, g_object_ref (file));
  g_application_open (g_application_get_default (), (GFile **) files->pdata, files->len, "");
}

/* A file that only raises a question has none, and the import will ask that. */
static void
find_currency_in_thread (GTask *task, gpointer file, gpointer data, GCancellable *cancellable)
{
  g_auto (KassaReadReport) report = { 0 };
  g_autoptr (GError) error = NULL;
  g_autoptr (KassaStatement) statement =
      kassa_statement_read_file (file, &(KassaReadOptions){ 0 }, &report, NULL, &error);
  const KassaCurrency *currency = statement && statement->migration ? statement->migration->currency : NULL;

  if (!currency && statement && statement->accounts->len > 0)
    currency = ((const KassaStatementAccount *) statement->accounts->pdata[0])->currency;
  if (error && !report.columns && !report.question)
    g_task_return_error (task, g_steal_pointer (&error));
  else
    g_task_return_pointer (task, (gpointer) currency, NULL);
}

static void
on_currency_found (GObject *file, GAsyncResult *result, gpointer data)
{
  g_autoptr (KassaWelcome) self = data;
  g_autoptr (GError) error = NULL;
  const KassaCurrency *currency = g_task_propagate_pointer (G_TASK (result), &error);

  if (!self->files)
    return;

  g_autofree char *name = g_file_get_basename (G_FILE (file));
  g_autofree char *shown_name = g_filename_display_name (name);
  if (error)
    {
      g_autofree char *heading = g_strdup_printf (_ ("Cannot Import “%s”"), shown_name);

      g_ptr_array_remove (self->files, file);
      kassa_show_error (GTK_WIDGET (self), heading, error);
      return;
    }

  g_autofree char *text =
      g_markup_printf_escaped (_ ("Create a book for “%s”. You then see what will be imported."), shown_name);
  adw_status_page_set_description (self->status, text);
  if (currency)
    kassa_currency_row_set_currency (self->currency, currency);
  gtk_widget_grab_focus (GTK_WIDGET (self->name));
}

void
kassa_welcome_add_file (KassaWelcome *self, GFile *file)
{
  g_autoptr (GTask) task = g_task_new (file, NULL, on_currency_found, g_object_ref (self));

  g_ptr_array_add (self->files, g_object_ref (file));
  g_task_set_source_tag (task, kassa_welcome_add_file);
  g_task_run_in_thread (task, find_currency_in_thread);
}

static void
on_file_chosen (GObject *dialog, GAsyncResult *result, gpointer data)
{
  g_autoptr (KassaWelcome) self = data;
  g_autoptr (GFile) file = gtk_file_dialog_open_finish (GTK_FILE_DIALOG (dialog), result, NULL);

  if (!file || !self->files)
    return;
  g_ptr_array_set_size (self->files, 0);
  kassa_welcome_add_file (self, file);
}

static void
on_move_in (KassaWelcome *self)
{
  g_autoptr (GtkFileDialog) dialog = gtk_file_dialog_new ();

  gtk_file_dialog_set_title (dialog, _ ("Choose a File of Another App"));
  gtk_file_dialog_open (dialog, GTK_WINDOW (self), NULL, on_file_chosen, g_object_ref (self));
}

static void
kassa_welcome_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), KASSA_TYPE_WELCOME);
  g_clear_pointer (&KASSA_WELCOME (object)->files, g_ptr_array_unref);

  G_OBJECT_CLASS (kassa_welcome_parent_class)->dispose (object);
}

static void
kassa_welcome_class_init (KassaWelcomeClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_welcome_dispose;

  g_type_ensure (KASSA_TYPE_CURRENCY_ROW);
  gtk_widget_class_set_template_from_resource (widget_class, "/kassa/ui/app/kassa-welcome.ui");
  gtk_widget_class_bind_template_child (widget_class, KassaWelcome, status);
  gtk_widget_class_bind_template_child (widget_class, KassaWelcome, name);
  gtk_widget_class_bind_template_child (widget_class, KassaWelcome, currency);
  gtk_widget_class_bind_template_callback (widget_class, on_create);
  gtk_widget_class_bind_template_callback (widget_class, on_move_in);
}

static void
kassa_welcome_init (KassaWelcome *self)
{
  self->files = g_ptr_array_new_with_free_func (g_object_unref);
  gtk_widget_init_template (GTK_WIDGET (self));
  adw_status_page_set_icon_name (self->status, APP_ID);
  if (gtk_application_get_windows (GTK_APPLICATION (g_application_get_default ())))
    adw_status_page_set_title (self->status, _ ("New Book"));
  gtk_widget_grab_focus (GTK_WIDGET (self->name));
}
