#include "ui/bookings/kassa-reconcile-dialog.h"

#include "store/book/kassa-read-task.h"
#include "store/kassa-queries.h"
#include "ui/bookings/kassa-bank-balance-editor.h"
#include "ui/bookings/kassa-booking-view.h"
#include "ui/editor/kassa-booking-editor.h"
#include "ui/widgets/kassa-dates.h"
#include "ui/widgets/kassa-feedback.h"
#include "ui/widgets/kassa-rows.h"
#include "ui/widgets/kassa-type-ahead.h"

#include <glib/gi18n.h>

#define MAX_NAMED_SUSPECTS 2

typedef struct
{
  KassaBankBalance bank;
  KassaAmount cleared;
  KassaAmount difference;
  GStrv suspects; /* the IDs of the bookings that would explain the difference */
} Check;

struct _KassaReconcileDialog
{
  AdwDialog parent_instance;

  AdwWindowTitle *title;
  GtkStack *stack;
  KassaBookingView *view;
  GtkWidget *empty;
  GtkWidget *explanation;
  GtkLabel *advice;
  GtkLabel *suspects;
  GtkLabel *difference;
  GtkLabel *cleared;
  GtkWidget *book_it;
  GtkWidget *finish;

  KassaBook *book;
  KassaBankBalance bank;
  const KassaCurrency *currency;
  Check *running;
  gboolean outdated;
};

G_DEFINE_FINAL_TYPE (KassaReconcileDialog, kassa_reconcile_dialog, ADW_TYPE_DIALOG)

static void start_check (KassaReconcileDialog *self);

static void
check_free (Check *check)
{
  g_strfreev (check->suspects);
  g_free (check);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Check, check_free)

/* It reads all of the book's postings, so it runs on a worker thread. */
static gboolean
run_check (KassaBook *book, gpointer data, GError **error)
{
  Check *check = data;

  check->cleared = kassa_book_get_cleared_balance (book, &check->bank);
  check->difference = check->bank.balance;
  check->suspects = kassa_book_explain_difference (book, &check->bank);
  return kassa_amount_add (&check->difference, -check->cleared, error);
}

static void
show_suspects (KassaReconcileDialog *self, GStrv ids)
{
  KassaBook *book = self->book;
  guint count = g_strv_length (ids);
  g_autoptr (GString) lines = g_string_new (NULL);
  g_autofree char *advice = g_strdup_printf (
      ngettext ("%'u booking explains the difference", "%'u bookings explain the difference", count), count);

  for (guint i = 0; i < MIN (count, MAX_NAMED_SUSPECTS); i++)
    {
      g_autoptr (KassaRecord) record = kassa_book_load_record (book, KASSA_RECORD_BOOKING, ids[i]);
      g_autofree char *line = record ? kassa_book_describe_record (book, record) : g_strdup ("");

      g_string_append_printf (lines, "%s%s", i > 0 ? "\n" : "", line);
    }
  gtk_label_set_text (self->advice, advice);
  gtk_label_set_text (self->suspects,
                      count > MAX_NAMED_SUSPECTS ? _ ("All that are not ticked yet") : lines->str);
  gtk_widget_set_visible (self->explanation, count > 0);
}

static void
show_check (KassaReconcileDialog *self, const Check *check)
{
  gboolean agrees = check->difference == 0;
  g_autofree char *amount = kassa_amount_format (check->difference, self->currency,
                                                 KASSA_AMOUNT_FORMAT_SYMBOL | KASSA_AMOUNT_FORMAT_PLUS);
  g_autofree char *sum = kassa_amount_format (check->cleared, self->currency, KASSA_AMOUNT_FORMAT_SYMBOL);
  g_autofree char *difference =
      agrees ? g_strdup (_ ("No difference")) : g_strdup_printf (_ ("Difference: %s"), amount);
  g_autofree char *cleared = g_strdup_printf (_ ("Ticked balance: %s"), sum);

  gtk_label_set_text (self->difference, difference);
  gtk_label_set_text (self->cleared, cleared);
  kassa_set_css_class (self->difference, "success", agrees);
  gtk_accessible_announce (GTK_ACCESSIBLE (self), difference, GTK_ACCESSIBLE_ANNOUNCEMENT_PRIORITY_MEDIUM);
  gtk_widget_set_visible (self->finish, agrees);
  gtk_widget_set_visible (self->book_it, !agrees);
  if (agrees && gtk_widget_get_focus_child (self->explanation))
    gtk_widget_grab_focus (self->finish);
  show_suspects (self, check->suspects);
}

static void
on_checked (GObject *book, GAsyncResult *result, gpointer data)
{
  g_autoptr (KassaReconcileDialog) self = data;
  g_autoptr (GError) error = NULL;
  gboolean succeeded = kassa_book_read_finish (result, &error) != NULL;
  g_autoptr (Check) check = g_steal_pointer (&self->running);

  if (!kassa_context_find (self))
    return;
  if (self->outdated)
    start_check (self);
  else if (succeeded)
    show_check (self, check);
  else
    gtk_label_set_text (self->difference, error->message);
}

static void
start_check (KassaReconcileDialog *self)
{
  self->outdated = self->running != NULL;
  if (self->running)
    return;
  self->running = g_new0 (Check, 1);
  self->running->bank = self->bank;
  kassa_book_read_async (self->book, run_check, self->running, NULL, NULL, on_checked, g_object_ref (self));
}

static void
on_book_changed (KassaReconcileDialog *self, KassaTopics topics)
{
  if (kassa_context_find (self)
      && (topics & (KASSA_TOPIC_RECORDS (KASSA_RECORD_BOOKING) | KASSA_TOPIC_RECORDS (KASSA_RECORD_ACCOUNT))))
    start_check (self);
}

static void
on_list_changed (KassaReconcileDialog *self, GParamSpec *pspec, KassaBookingList *list)
{
  gboolean empty =
      g_list_model_get_n_items (G_LIST_MODEL (list)) == 0 && !kassa_booking_list_is_loading (list);

  gtk_stack_set_visible_child (self->stack, empty ? self->empty : GTK_WIDGET (self->view));
}

static gboolean
finish_agreeing (KassaTransaction *transaction, gpointer bank, GError **error)
{
  return kassa_reconcile_finish (transaction, bank, FALSE, error);
}

static gboolean
finish_with_booking (KassaTransaction *transaction, gpointer bank, GError **error)
{
  return kassa_reconcile_finish (transaction, bank, TRUE, error);
}

static void
write_bank (KassaReconcileDialog *self, const char *undo_label, const char *toast, KassaWriteFunc func)
{
  kassa_write_with_toast (self, undo_label, toast, func, g_memdup2 (&self->bank, sizeof self->bank), g_free);
}

static void
reconcile_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  KassaReconcileDialog *self = KASSA_RECONCILE_DIALOG (widget);

  if (g_str_equal (name, "reconcile.add"))
    {
      KassaDraft *draft = kassa_draft_new ();

      draft->account = self->bank.account;
      draft->date = self->bank.date;
      kassa_booking_editor_open_draft (kassa_context_find (self), draft, NULL, NULL, NULL);
    }
  else if (g_str_equal (name, "reconcile.change"))
    kassa_bank_balance_editor_open (kassa_context_find (self), &self->bank, kassa_reconcile_dialog_show);
  else if (g_str_equal (name, "reconcile.flip"))
    write_bank (self, _ ("Fix Ticks"), NULL, kassa_reconcile_fix_marks);
  else
    {
      write_bank (self, _ ("Reconcile"), _ ("Account reconciled"),
                  g_str_equal (name, "reconcile.book") ? finish_with_booking : finish_agreeing);
      adw_dialog_close (ADW_DIALOG (self));
    }
}

static void
kassa_reconcile_dialog_dispose (GObject *object)
{
  KassaReconcileDialog *self = KASSA_RECONCILE_DIALOG (object);

  g_clear_object (&self->book);
  gtk_widget_dispose_template (GTK_WIDGET (object), KASSA_TYPE_RECONCILE_DIALOG);

  G_OBJECT_CLASS (kassa_reconcile_dialog_parent_class)->dispose (object);
}

static void
kassa_reconcile_dialog_class_init (KassaReconcileDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_reconcile_dialog_dispose;
  gtk_widget_class_install_action (widget_class, "reconcile.add", NULL, reconcile_action);
  gtk_widget_class_install_action (widget_class, "reconcile.change", NULL, reconcile_action);
  gtk_widget_class_install_action (widget_class, "reconcile.flip", NULL, reconcile_action);
  gtk_widget_class_install_action (widget_class, "reconcile.book", NULL, reconcile_action);
  gtk_widget_class_install_action (widget_class, "reconcile.finish", NULL, reconcile_action);

  g_type_ensure (KASSA_TYPE_BOOKING_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, "/kassa/ui/bookings/kassa-reconcile-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, KassaReconcileDialog, title);
  gtk_widget_class_bind_template_child (widget_class, KassaReconcileDialog, stack);
  gtk_widget_class_bind_template_child (widget_class, KassaReconcileDialog, view);
  gtk_widget_class_bind_template_child (widget_class, KassaReconcileDialog, empty);
  gtk_widget_class_bind_template_child (widget_class, KassaReconcileDialog, explanation);
  gtk_widget_class_bind_template_child (widget_class, KassaReconcileDialog, advice);
  gtk_widget_class_bind_template_child (widget_class, KassaReconcileDialog, suspects);
  gtk_widget_class_bind_template_child (widget_class, KassaReconcileDialog, difference);
  gtk_widget_class_bind_template_child (widget_class, KassaReconcileDialog, cleared);
  gtk_widget_class_bind_template_child (widget_class, KassaReconcileDialog, book_it);
  gtk_widget_class_bind_template_child (widget_class, KassaReconcileDialog, finish);
}

static void
kassa_reconcile_dialog_init (KassaReconcileDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

static void
set_statement (KassaReconcileDialog *self, const KassaBankBalance *bank)
{
  KassaBook *book = self->book;
  KassaFilter filter = { bank->account, .unreconciled = TRUE, .to = bank->date };
  g_autoptr (KassaBookingList) list = kassa_booking_list_new (self->book, &filter);

  self->bank = *bank;
  self->currency = kassa_book_get_filter_currency (book, &filter);

  g_autofree char *name = kassa_book_dup_record_name (book, bank->account.text);
  g_autofree char *balance = kassa_amount_format (bank->balance, self->currency, KASSA_AMOUNT_FORMAT_SYMBOL);
  g_autofree char *day = kassa_day_format (bank->date, FALSE);
  /* Translators: %s is an account. */
  g_autofree char *title = g_strdup_printf (_ ("Reconcile %s"), name ? name : "");
  g_autofree char *subtitle = g_strjoin (" · ", balance, day, NULL);

  adw_window_title_set_title (self->title, title);
  adw_window_title_set_subtitle (self->title, subtitle);
  kassa_set_accessible_label (self, title);
  kassa_booking_view_set_list (self->view, list);
  g_signal_connect_object (list, "notify", G_CALLBACK (on_list_changed), self, G_CONNECT_SWAPPED);
  on_list_changed (self, NULL, list);
  start_check (self);
}

void
kassa_reconcile_dialog_show (KassaContext *context, const KassaBankBalance *bank)
{
  AdwDialog *visible = adw_application_window_get_visible_dialog (ADW_APPLICATION_WINDOW (context));

  if (KASSA_IS_RECONCILE_DIALOG (visible))
    {
      set_statement (KASSA_RECONCILE_DIALOG (visible), bank);
      return;
    }

  KassaReconcileDialog *self = g_object_new (KASSA_TYPE_RECONCILE_DIALOG, NULL);
  self->book = g_object_ref (kassa_context_get_book (context));
  kassa_booking_view_set_up (self->view, self->book, TRUE);
  g_signal_connect_object (self->book, "changed", G_CALLBACK (on_book_changed), self, G_CONNECT_SWAPPED);
  set_statement (self, bank);
  kassa_type_ahead_present (ADW_DIALOG (self), GTK_WINDOW (context));
  kassa_booking_view_focus_first (self->view);
}
