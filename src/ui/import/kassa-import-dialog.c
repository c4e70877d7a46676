#include "ui/import/kassa-import-dialog.h"

#include "import/kassa-reading.h"
#include "model/kassa-error.h"
#include "store/book/kassa-read-task.h"
#include "store/kassa-queries.h"
#include "ui/feeds/kassa-drop-section.h"
#include "ui/import/kassa-import-layout.h"
#include "ui/import/kassa-import-preview.h"
#include "ui/widgets/kassa-amount-row.h"
#include "ui/widgets/kassa-feedback.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

#define PROGRESS_INTERVAL_MS 100

struct _KassaImportDialog
{
  AdwDialog parent_instance;

  AdwWindowTitle *heading;
  GtkWidget *import_button;
  AdwBanner *banner;
  GtkStack *stack;
  AdwStatusPage *working;
  GtkProgressBar *progress;
  AdwStatusPage *failed;
  GtkWidget *account_box;
  AdwComboRow *account;
  GtkStringList *account_names;
  GtkEditable *name;
  GtkWidget *balance_group;
  KassaAmountRow *balance;
  GtkWidget *catch_up_group;
  AdwSwitchRow *catch_up;
  GtkListBox *warnings;
  GtkListBox *lines;
  KassaImportLayout *layout;

  KassaContext *context;
  GFile *file;
  GPtrArray *waiting;      /* GFile, for the dialogs after this one */
  GPtrArray *accounts;     /* KassaAccount, as `account` lists them before “New Account” */
  KassaReading *reading;   /* the latest, or NULL while the file is read */
  gboolean has_answers;    /* a person has changed the layout's rows, which then go before saved answers */
  GHashTable *declined;    /* the IDs of the lines that are to be no transfers */
  KassaId default_account; /* the one whose page the import was started from */
  KassaAccountKind account_kind;
  gboolean account_chosen;
  gboolean showing; /* the rows are being set, not changed by the person */
  /* Of the latest work. Starting other work or closing cancels it, and its result is then dropped. */
  GCancellable *cancellable;
  KassaImport *running; /* the real import, which the book's write owns */
  guint progress_id;
};

G_DEFINE_FINAL_TYPE (KassaImportDialog, kassa_import_dialog, ADW_TYPE_DIALOG)

typedef struct
{
  KassaImportDialog *self;
  KassaAnsweredImport job;
} Run;

static void
start_work (KassaImportDialog *self)
{
  g_cancellable_cancel (self->cancellable);
  g_clear_object (&self->cancellable);
  self->cancellable = g_cancellable_new ();
}

static void
show_form (KassaImportDialog *self, const GError *problem)
{
  gtk_stack_set_visible_child_name (self->stack, "form");
  if (problem)
    adw_banner_set_title (self->banner, problem->message);
  adw_banner_set_revealed (self->banner, problem != NULL);
  gtk_widget_set_sensitive (self->import_button, !problem);
  gtk_widget_set_visible (GTK_WIDGET (self->lines), !problem);
  if (problem)
    gtk_widget_set_visible (GTK_WIDGET (self->warnings), FALSE);
}

static gboolean
wants_new_account (KassaImportDialog *self)
{
  return adw_combo_row_get_selected (self->account) == self->accounts->len;
}

static char *
dup_chosen_account (KassaImportDialog *self)
{
  if (!self->account_chosen)
    return NULL;
  return g_strdup (
      wants_new_account (self)
          ? gtk_editable_get_text (self->name)
          : ((KassaAccount *) self->accounts->pdata[adw_combo_row_get_selected (self->account)])->id.text);
}

static KassaImport *
import_new (KassaImportDialog *self, gboolean dry_run)
{
  KassaImport *import = kassa_import_new (self->reading->statement);
  g_autofree char *name = g_file_get_basename (self->file);

  import->file_name = g_filename_display_name (name);
  import->dry_run = dry_run;
  import->default_account =
      self->reading->answers_account.text[0] ? self->reading->answers_account : self->default_account;
  import->catch_up = adw_switch_row_get_active (self->catch_up);
  import->cancellable = g_object_ref (self->cancellable);
  import->account = dup_chosen_account (self);
  return import;
}

/* A dry run does not use the reading, and the form is hidden during a real one, so the reading outlives its
 * use. */
static void
run_import (KassaImportDialog *self, KassaImport *import, GAsyncReadyCallback callback)
{
  Run *run = g_memdup2 (&(Run){ g_object_ref (self), { import, self->reading } }, sizeof (Run));

  kassa_book_write_async (kassa_context_get_book (self->context),
                          import->dry_run ? NULL : _ ("Import Statement"), kassa_answered_import_run,
                          &run->job, NULL, callback, run);
}

static void
show_account (KassaImportDialog *self, const char *id, const char *name)
{
  guint position = 0;

  while (position < self->accounts->len
         && !g_str_equal (((KassaAccount *) self->accounts->pdata[position])->id.text, id))
    position++;
  self->showing = TRUE;
  adw_combo_row_set_selected (self->account, position);
  if (position == self->accounts->len)
    gtk_editable_set_text (self->name, name);
  self->showing = FALSE;
}

static void
show_missed (KassaImportDialog *self, guint count)
{
  g_autofree char *text = g_strdup_printf (
      ngettext ("Book the %u date that has passed since the other app last booked them",
                "Book the %u dates that have passed since the other app last booked them", count),
      count);

  adw_action_row_set_subtitle (ADW_ACTION_ROW (self->catch_up), text);
  gtk_widget_set_visible (self->catch_up_group, count > 0);
}

static void
show_preview (KassaImportDialog *self, const KassaImport *import)
{
  const KassaImportAccount *account = import->accounts->len == 1 ? import->accounts->pdata[0] : NULL;
  gboolean first = !gtk_widget_get_visible (GTK_WIDGET (self->lines));

  if (account && !self->account_chosen)
    show_account (self, account->id.text, account->name);
  if (account)
    {
      self->account_kind = account->kind;
      kassa_amount_row_set_currency (self->balance, account->currency);
      adw_preferences_row_set_title (ADW_PREFERENCES_ROW (self->balance),
                                     kassa_account_kind_is_debt (account->kind)
                                         ? _ ("Owed Today (+ for a Credit)")
                                         : _ ("Balance Today"));
    }
  gtk_widget_set_visible (self->balance_group, account && account->needs_balance);
  if (import->carried)
    {
      adw_dialog_set_title (ADW_DIALOG (self), _ ("Move In"));
      adw_window_title_set_title (self->heading, _ ("Move In"));
    }
  show_missed (self, import->n_missed);
  kassa_import_preview_show_warnings (self->warnings, import);
  kassa_import_preview_show_lines (self->lines, import, self->declined);
  show_form (self, NULL);
  if (first && !self->account_chosen)
    gtk_widget_grab_focus (gtk_widget_get_visible (self->balance_group) ? GTK_WIDGET (self->balance)
                                                                        : self->import_button);
}

static void start_preview (KassaImportDialog *self);

static void
on_previewed (GObject *book, GAsyncResult *result, gpointer data)
{
  g_autofree Run *done = data;
  g_autoptr (KassaImportDialog) self = done->self;
  g_autoptr (KassaImport) import = done->job.import;
  g_autoptr (GError) error = NULL;

  kassa_book_write_finish (KASSA_BOOK (book), result, &error);
  if (g_cancellable_is_cancelled (import->cancellable))
    return;
  if (!error)
    show_preview (self, import);
  else if (g_error_matches (error, KASSA_ERROR, KASSA_ERROR_AMBIGUOUS) && !self->account_chosen)
    {
      /* The file names no account. A new one is the proposal that can harm none. */
      g_autofree char *name = kassa_import_dup_file_stem (import);

      show_account (self, "", name);
      self->account_chosen = TRUE;
      gtk_widget_set_visible (self->account_box, TRUE);
      show_form (self, NULL);
      gtk_widget_grab_focus (GTK_WIDGET (self->account));
      start_preview (self);
    }
  else
    show_form (self, error);
}

static void
start_preview (KassaImportDialog *self)
{
  start_work (self);
  run_import (self, import_new (self, TRUE), on_previewed);
}

static void
on_read (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (KassaImportDialog) self = data;
  g_autoptr (GError) failure = NULL;
  KassaReading *reading = kassa_book_read_finish (result, &failure);
  const GError *error = reading ? reading->error : failure;

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;
  if (!reading
      || (error && !reading->report.columns && !reading->report.question
          && !(reading->report.sheets && g_strv_length (reading->report.sheets) > 1)))
    {
      g_autofree char *markup = g_markup_escape_text (error->message, -1);

      adw_status_page_set_description (self->failed, markup);
      gtk_stack_set_visible_child_name (self->stack, "failed");
      return;
    }

  /* The task frees what is left of it. */
  self->reading = g_memdup2 (reading, sizeof *reading);
  *reading = (KassaReading){ 0 };
  gtk_widget_set_visible (self->account_box,
                          error ? self->account_chosen : self->reading->statement->accounts->len == 1);
  if (error)
    {
      gtk_widget_set_visible (self->balance_group, FALSE);
      show_form (self, error);
    }
  else
    start_preview (self);
  kassa_import_layout_show_reading (self->layout, self->reading);
}

static void
read_file (KassaImportDialog *self)
{
  KassaReading *reading = g_new0 (KassaReading, 1);

  start_work (self);
  reading->file = g_object_ref (self->file);
  reading->account = dup_chosen_account (self);
  reading->default_account = self->default_account;
  reading->is_interactive = TRUE;
  reading->ignores_saved_answers = self->has_answers;
  reading->cancellable = g_object_ref (self->cancellable);
  if (self->has_answers)
    reading->options = kassa_import_layout_get_options (self->layout);
  gtk_widget_set_sensitive (self->import_button, FALSE);
  g_clear_pointer (&self->reading, kassa_reading_free);
  kassa_book_read_async (kassa_context_get_book (self->context), kassa_reading_run, reading,
                         (GDestroyNotify) kassa_reading_free, self->cancellable, on_read,
                         g_object_ref (self));
}

static void
on_layout_changed (KassaImportDialog *self)
{
  self->has_answers = TRUE;
  if (self->reading && self->reading->answers_account.text[0])
    self->default_account = self->reading->answers_account;
  read_file (self);
}

/* The account's kind and its saved answers bear on how a table is read. */
static void
on_account_changed (KassaImportDialog *self)
{
  if (!self->accounts)
    return;
  gtk_widget_set_visible (GTK_WIDGET (self->name), wants_new_account (self));
  if (self->showing || !self->cancellable)
    return;
  self->account_chosen = TRUE;
  if (self->reading && !self->reading->report.layout && self->reading->statement)
    start_preview (self);
  else
    read_file (self);
}

static gboolean
show_progress (gpointer data)
{
  KassaImportDialog *self = data;
  guint n_written = self->running ? g_atomic_int_get (&self->running->n_written) : 0, n_lines = 0;

  for (guint i = 0; n_written > 0 && i < self->reading->statement->accounts->len; i++)
    n_lines += ((KassaStatementAccount *) self->reading->statement->accounts->pdata[i])->lines->len;
  if (n_written > 0)
    gtk_progress_bar_set_fraction (self->progress, (double) n_written / n_lines);
  else if (gtk_widget_get_mapped (GTK_WIDGET (self->progress)))
    gtk_progress_bar_pulse (self->progress);
  return G_SOURCE_CONTINUE;
}

/* A cancel that came too late still ends here in success, with an Undo. */
static void
on_imported (GObject *book, GAsyncResult *result, gpointer data)
{
  g_autofree Run *done = data;
  g_autoptr (KassaImportDialog) self = done->self;
  g_autoptr (KassaImport) import = done->job.import;
  g_autoptr (GError) error = NULL;
  gboolean closed = g_cancellable_is_cancelled (import->cancellable);

  self->running = NULL;
  if (!kassa_book_write_finish (KASSA_BOOK (book), result, &error))
    {
      if (!closed)
        show_form (self, error);
      return;
    }
  kassa_drop_list_dismiss (KASSA_BOOK (book), self->file);
  if (!closed)
    {
      KassaFilter filter = { 0 };

      if (import->accounts->len == 1)
        filter.account = ((KassaImportAccount *) import->accounts->pdata[0])->id;
      /* Closing gives the focus back to the page that is about to be left. */
      adw_dialog_close (ADW_DIALOG (self));
      kassa_context_show_bookings (self->context, &filter);
      gtk_widget_activate_action (GTK_WIDGET (self->context), "win.offer-review", NULL);
    }

  guint count = import->counts[KASSA_OUTCOME_ADDED] + import->counts[KASSA_OUTCOME_MATCHED]
                + import->counts[KASSA_OUTCOME_CORRECTION];
  g_autofree char *text =
      g_strdup_printf (ngettext ("Imported %u booking", "Imported %u bookings", count), count);
  if (count > 0 || import->carried)
    kassa_context_show_toast (self->context, text, _ ("_Undo"), "win.undo");
  else
    kassa_context_show_toast (self->context, _ ("No new bookings"), NULL, NULL);
}

static void
on_import_clicked (KassaImportDialog *self)
{
  gboolean has_balance =
      gtk_widget_get_visible (self->balance_group) && !kassa_amount_row_is_empty (self->balance);
  g_autoptr (GError) error = NULL;
  KassaAmount balance = 0;

  if (has_balance && !kassa_amount_row_get_amount (self->balance, &balance, &error))
    {
      adw_banner_set_title (self->banner, error->message);
      adw_banner_set_revealed (self->banner, TRUE);
      kassa_mark_invalid (self->balance, TRUE);
      gtk_widget_grab_focus (GTK_WIDGET (self->balance));
      return;
    }

  start_work (self);
  gtk_widget_set_sensitive (self->import_button, FALSE);
  adw_banner_set_revealed (self->banner, FALSE);
  adw_status_page_set_title (self->working, _ ("Importing…"));
  gtk_stack_set_visible_child_name (self->stack, "working");
  self->running = import_new (self, FALSE);
  self->running->has_balance = has_balance;
  self->running->balance = kassa_account_read_balance (self->account_kind, balance,
                                                       gtk_editable_get_text (GTK_EDITABLE (self->balance)));
  self->running->declined = g_hash_table_ref (self->declined);
  run_import (self, self->running, on_imported);
}

static void
cancel_import (KassaImportDialog *self)
{
  g_cancellable_cancel (self->cancellable);
  g_clear_handle_id (&self->progress_id, g_source_remove);
}

static void
kassa_import_dialog_closed (AdwDialog *dialog)
{
  KassaImportDialog *self = KASSA_IMPORT_DIALOG (dialog);

  cancel_import (self);
  for (guint i = 0; i < self->waiting->len; i++)
    kassa_import_dialog_open (self->context, self->waiting->pdata[i]);
}

/* The window is closing under the dialog. */
static void
kassa_import_dialog_unroot (GtkWidget *widget)
{
  cancel_import (KASSA_IMPORT_DIALOG (widget));

  GTK_WIDGET_CLASS (kassa_import_dialog_parent_class)->unroot (widget);
}

static void
kassa_import_dialog_dispose (GObject *object)
{
  KassaImportDialog *self = KASSA_IMPORT_DIALOG (object);

  g_clear_pointer (&self->accounts, g_ptr_array_unref);
  gtk_widget_dispose_template (GTK_WIDGET (self), KASSA_TYPE_IMPORT_DIALOG);

  G_OBJECT_CLASS (kassa_import_dialog_parent_class)->dispose (object);
}

static void
kassa_import_dialog_finalize (GObject *object)
{
  KassaImportDialog *self = KASSA_IMPORT_DIALOG (object);

  g_clear_pointer (&self->reading, kassa_reading_free);
  g_clear_object (&self->cancellable);
  g_clear_object (&self->file);
  g_clear_object (&self->context);
  g_ptr_array_unref (self->waiting);
  g_hash_table_unref (self->declined);

  G_OBJECT_CLASS (kassa_import_dialog_parent_class)->finalize (object);
}

static void
kassa_import_dialog_class_init (KassaImportDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_import_dialog_dispose;
  G_OBJECT_CLASS (klass)->finalize = kassa_import_dialog_finalize;
  widget_class->unroot = kassa_import_dialog_unroot;
  ADW_DIALOG_CLASS (klass)->closed = kassa_import_dialog_closed;

  g_type_ensure (KASSA_TYPE_AMOUNT_ROW);
  g_type_ensure (KASSA_TYPE_IMPORT_LAYOUT);
  gtk_widget_class_set_template_from_resource (widget_class, "/kassa/ui/import/kassa-import-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, KassaImportDialog, heading);
  gtk_widget_class_bind_template_child (widget_class, KassaImportDialog, import_button);
  gtk_widget_class_bind_template_child (widget_class, KassaImportDialog, banner);
  gtk_widget_class_bind_template_child (widget_class, KassaImportDialog, stack);
  gtk_widget_class_bind_template_child (widget_class, KassaImportDialog, working);
  gtk_widget_class_bind_template_child (widget_class, KassaImportDialog, progress);
  gtk_widget_class_bind_template_child (widget_class, KassaImportDialog, failed);
  gtk_widget_class_bind_template_child (widget_class, KassaImportDialog, account_box);
  gtk_widget_class_bind_template_child (widget_class, KassaImportDialog, account);
  gtk_widget_class_bind_template_child (widget_class, KassaImportDialog, account_names);
  gtk_widget_class_bind_template_child (widget_class, KassaImportDialog, name);
  gtk_widget_class_bind_template_child (widget_class, KassaImportDialog, balance_group);
  gtk_widget_class_bind_template_child (widget_class, KassaImportDialog, balance);
  gtk_widget_class_bind_template_child (widget_class, KassaImportDialog, catch_up_group);
  gtk_widget_class_bind_template_child (widget_class, KassaImportDialog, catch_up);
  gtk_widget_class_bind_template_child (widget_class, KassaImportDialog, warnings);
  gtk_widget_class_bind_template_child (widget_class, KassaImportDialog, lines);
  gtk_widget_class_bind_template_child (widget_class, KassaImportDialog, layout);
  gtk_widget_class_bind_template_callback (widget_class, on_account_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_import_clicked);
  gtk_widget_class_bind_template_callback (widget_class, on_layout_changed);
}

static void
kassa_import_dialog_init (KassaImportDialog *self)
{
  self->waiting = g_ptr_array_new_with_free_func (g_object_unref);
  self->declined = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  gtk_widget_init_template (GTK_WIDGET (self));
}

static void
list_accounts (KassaImportDialog *self)
{
  self->accounts = kassa_book_load_accounts (kassa_context_get_book (self->context));
  for (guint i = 0; i < self->accounts->len;)
    if (((KassaAccount *) self->accounts->pdata[i])->orphaned)
      g_ptr_array_remove_index (self->accounts, i);
    else
      gtk_string_list_append (self->account_names, ((KassaAccount *) self->accounts->pdata[i++])->name);
  gtk_string_list_append (self->account_names, _ ("New Account"));
  on_account_changed (self);
}

void
kassa_import_dialog_open (KassaContext *context, GFile *file)
{
  AdwDialog *visible = adw_application_window_get_visible_dialog (ADW_APPLICATION_WINDOW (context));

  if (KASSA_IS_IMPORT_DIALOG (visible) && KASSA_IMPORT_DIALOG (visible)->progress_id)
    {
      g_ptr_array_add (KASSA_IMPORT_DIALOG (visible)->waiting, g_object_ref (file));
      return;
    }

  KassaImportDialog *self = g_object_new (KASSA_TYPE_IMPORT_DIALOG, NULL);
  g_autofree char *name = g_file_get_basename (file);
  g_autofree char *shown_name = g_filename_display_name (name);

  self->context = g_object_ref (context);
  self->file = g_object_ref (file);
  self->default_account = kassa_context_get_shown_account (context);
  self->progress_id = g_timeout_add (PROGRESS_INTERVAL_MS, show_progress, self);
  adw_window_title_set_subtitle (self->heading, shown_name);
  list_accounts (self);
  kassa_present_dialog (ADW_DIALOG (self), GTK_WIDGET (context));
  read_file (self);
}
