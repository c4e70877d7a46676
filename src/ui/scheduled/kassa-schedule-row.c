#include "ui/scheduled/kassa-schedule-row.h"

#include "store/kassa-queries.h"
#include "ui/editor/kassa-booking-editor.h"
#include "ui/widgets/kassa-badge.h"
#include "ui/widgets/kassa-dates.h"
#include "ui/widgets/kassa-feedback.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

struct _KassaScheduleRow
{
  GtkListBoxRow parent_instance;

  KassaBadge *badge;
  GtkLabel *title;
  GtkLabel *details;
  GtkLabel *amount;
  GtkLabel *date;
  GtkWidget *buttons;
  GtkWidget *post;
  GtkWidget *menu;
  GMenuModel *actions;
};

G_DEFINE_FINAL_TYPE (KassaScheduleRow, kassa_schedule_row, GTK_TYPE_LIST_BOX_ROW)

typedef struct
{
  KassaId schedule;
  KassaDate nominal;
} Target;

static gboolean
is_schedule (const KassaOccurrence *occurrence)
{
  return g_str_equal (occurrence->id.text, occurrence->schedule.text);
}

static gboolean
post_occurrence (KassaTransaction *transaction, gpointer data, GError **error)
{
  const Target *target = data;

  return kassa_occurrence_post_by_hand (transaction, target->schedule.text, target->nominal, error);
}

static gboolean
skip_occurrence (KassaTransaction *transaction, gpointer data, GError **error)
{
  const Target *target = data;

  return kassa_occurrence_skip (transaction, target->schedule.text, target->nominal, error);
}

static void
write_occurrence (GtkWidget *row, const char *undo_label, const char *toast, KassaWriteFunc func)
{
  const KassaOccurrence *occurrence = kassa_get_followed_row (row);
  Target target = { occurrence->schedule, occurrence->nominal };

  kassa_write_with_toast (row, undo_label, toast, func, g_memdup2 (&target, sizeof target), g_free);
}

static void
post_action (GtkWidget *row, const char *name, GVariant *parameter)
{
  write_occurrence (row, _ ("Add Booking"), _ ("Booking added"), post_occurrence);
}

static void
skip_action (GtkWidget *row, const char *name, GVariant *parameter)
{
  write_occurrence (row, _ ("Skip a Date"), _ ("Date skipped"), skip_occurrence);
}

static void
change_action (GtkWidget *row, const char *name, GVariant *parameter)
{
  const KassaOccurrence *occurrence = kassa_get_followed_row (row);

  kassa_booking_editor_open_occurrence (kassa_context_find (row), occurrence->schedule.text,
                                        occurrence->nominal);
}

static void
edit_action (GtkWidget *row, const char *name, GVariant *parameter)
{
  const KassaOccurrence *occurrence = kassa_get_followed_row (row);

  kassa_booking_editor_open_schedule (kassa_context_find (row), occurrence->schedule.text);
}

static void
delete_action (GtkWidget *row, const char *name, GVariant *parameter)
{
  const KassaOccurrence *occurrence = kassa_get_followed_row (row);

  kassa_schedule_delete (kassa_context_find (row), occurrence->schedule.text);
}

static void
kassa_schedule_row_map (GtkWidget *widget)
{
  KassaBook *book = kassa_context_get_book (kassa_context_find (widget));

  gtk_widget_set_visible (KASSA_SCHEDULE_ROW (widget)->buttons, !kassa_book_is_read_only (book));
  GTK_WIDGET_CLASS (kassa_schedule_row_parent_class)->map (widget);
}

static void
kassa_schedule_row_dispose (GObject *object)
{
  kassa_follow_item (object, NULL, NULL);
  gtk_widget_dispose_template (GTK_WIDGET (object), KASSA_TYPE_SCHEDULE_ROW);

  G_OBJECT_CLASS (kassa_schedule_row_parent_class)->dispose (object);
}

static void
kassa_schedule_row_class_init (KassaScheduleRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_schedule_row_dispose;
  widget_class->map = kassa_schedule_row_map;

  gtk_widget_class_install_action (widget_class, "schedule.post", NULL, post_action);
  gtk_widget_class_install_action (widget_class, "schedule.change", NULL, change_action);
  gtk_widget_class_install_action (widget_class, "schedule.skip", NULL, skip_action);
  gtk_widget_class_install_action (widget_class, "schedule.edit", NULL, edit_action);
  gtk_widget_class_install_action (widget_class, "schedule.delete", NULL, delete_action);

  g_type_ensure (KASSA_TYPE_BADGE);
  gtk_widget_class_set_template_from_resource (widget_class, "/kassa/ui/scheduled/kassa-schedule-row.ui");
  gtk_widget_class_bind_template_child (widget_class, KassaScheduleRow, badge);
  gtk_widget_class_bind_template_child (widget_class, KassaScheduleRow, title);
  gtk_widget_class_bind_template_child (widget_class, KassaScheduleRow, details);
  gtk_widget_class_bind_template_child (widget_class, KassaScheduleRow, amount);
  gtk_widget_class_bind_template_child (widget_class, KassaScheduleRow, date);
  gtk_widget_class_bind_template_child (widget_class, KassaScheduleRow, buttons);
  gtk_widget_class_bind_template_child (widget_class, KassaScheduleRow, post);
  gtk_widget_class_bind_template_child (widget_class, KassaScheduleRow, menu);
  gtk_widget_class_bind_template_child (widget_class, KassaScheduleRow, actions);
}

static void
kassa_schedule_row_init (KassaScheduleRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  kassa_menu_button_set_lazy_model (GTK_MENU_BUTTON (self->menu), self->actions);
}

char *
kassa_describe_accounts (const char *account, const char *to_account)
{
  /* Translators: a transfer from the first account to the second. */
  return to_account ? g_strdup_printf (_ ("%s to %s"), account, to_account) : g_strdup (account);
}

static char *
describe_occurrence (const KassaOccurrence *occurrence)
{
  g_autofree char *rule = kassa_recurrence_describe (&occurrence->rule);
  g_autofree char *accounts = kassa_describe_accounts (occurrence->account_name, occurrence->to_account_name);

  if (occurrence->paused)
    return g_strdup (_ ("Its account is archived or deleted"));
  if (!is_schedule (occurrence))
    return g_strdup (accounts ? accounts : rule);
  if (!accounts)
    return g_strjoin (" · ", rule, occurrence->automatic ? _ ("Automatic") : NULL, NULL);
  return g_strjoin (" · ", accounts, rule, occurrence->automatic ? _ ("Automatic") : NULL, NULL);
}

static void
name_button (GtkWidget *button, const char *format, const char *title)
{
  g_autofree char *label = g_strdup_printf (format, title);

  kassa_set_accessible_label (button, label);
}

static void
show_yearly_amount (KassaScheduleRow *self, const KassaOccurrence *occurrence)
{
  g_autofree char *text = kassa_format_with_amount (
      _ ("%s a year"), ABS (kassa_recurrence_get_yearly_amount (&occurrence->rule, occurrence->amount)),
      occurrence->currency);

  kassa_set_lazy_tooltip (self->amount, text);
}

void
kassa_occurrence_show_badge (const KassaOccurrence *occurrence, KassaBadge *badge)
{
  if (kassa_occurrence_is_plain_transfer (occurrence))
    kassa_badge_set_icon_name (badge, "kassa-transfer-symbolic");
  else
    kassa_badge_set_category (badge, occurrence->category_icon, occurrence->category_color);
}

void
kassa_schedule_row_show (GtkWidget *widget, gconstpointer row)
{
  static const char *const dated_actions[] = { "schedule.post", "schedule.change", "schedule.skip" };
  KassaScheduleRow *self = KASSA_SCHEDULE_ROW (widget);
  const KassaOccurrence *occurrence = row;
  g_autofree char *details = describe_occurrence (occurrence);
  g_autofree char *amount = kassa_amount_format (occurrence->amount, occurrence->currency,
                                                 KASSA_AMOUNT_FORMAT_SYMBOL | KASSA_AMOUNT_FORMAT_PLUS);
  g_autofree char *date = occurrence->date ? kassa_day_format (occurrence->date, FALSE)
                                           : g_strdup (occurrence->paused ? _ ("Paused") : _ ("Ended"));
  g_autofree char *summary = g_strjoin (", ", occurrence->title, amount, date, details, NULL);

  kassa_occurrence_show_badge (occurrence, self->badge);
  gtk_label_set_text (self->title, occurrence->title);
  gtk_label_set_text (self->details, details);
  gtk_label_set_text (self->amount, amount);
  show_yearly_amount (self, occurrence);
  gtk_label_set_text (self->date, date);
  kassa_set_css_class (self->amount, "success", occurrence->amount > 0);
  kassa_set_accessible_label (self, summary);
  /* Translators: %s is a payee, and “book” the verb. */
  name_button (self->post, _ ("Book %s"), occurrence->title);
  name_button (self->menu, _ ("Actions for %s"), occurrence->title);
  gtk_widget_set_visible (self->post, !is_schedule (occurrence));
  for (guint i = 0; i < G_N_ELEMENTS (dated_actions); i++)
    gtk_widget_action_set_enabled (widget, dated_actions[i], occurrence->date != 0);
}

void
kassa_schedule_row_open (KassaScheduleRow *self)
{
  gtk_widget_activate_action (
      GTK_WIDGET (self), is_schedule (kassa_get_followed_row (self)) ? "schedule.edit" : "schedule.change",
      NULL);
}
