#include "ui/bookings/kassa-filter-editor.h"

#include "store/bookings/kassa-saved-filters.h"
#include "store/kassa-queries.h"
#include "ui/widgets/kassa-amount-row.h"
#include "ui/widgets/kassa-choice-row.h"
#include "ui/widgets/kassa-date-row.h"

#include <glib/gi18n.h>

/* The second fixed choice of a row, after "Any". */
#define WITHOUT 1

struct _KassaFilterEditor
{
  KassaEditor parent_instance;

  AdwComboRow *period;
  KassaDateRow *from;
  KassaDateRow *to;
  KassaChoiceRow *account;
  KassaChoiceRow *category;
  KassaChoiceRow *payee;
  KassaChoiceRow *tag;
  KassaChoiceRow *person;
  KassaAmountRow *least;
  KassaAmountRow *most;
  AdwComboRow *flow;
  AdwSwitchRow *unreconciled;

  KassaBook *book;
  KassaFilter filter;
  KassaFilterFunc apply;
  GtkWidget *owner;
};

G_DEFINE_FINAL_TYPE (KassaFilterEditor, kassa_filter_editor, KASSA_TYPE_EDITOR)

static void
on_period_changed (KassaFilterEditor *self)
{
  gboolean typed = adw_combo_row_get_selected (self->period) == KASSA_DATES_FIXED;

  gtk_widget_set_visible (GTK_WIDGET (self->from), typed);
  gtk_widget_set_visible (GTK_WIDGET (self->to), typed);
}

static void
on_account_changed (KassaFilterEditor *self)
{
  KassaFilter filter = { .account = kassa_choice_row_get_id (self->account) };
  const KassaCurrency *currency = kassa_book_get_filter_currency (self->book, &filter);

  kassa_amount_row_set_currency (self->least, currency);
  kassa_amount_row_set_currency (self->most, currency);
}

static gboolean
read_bound (KassaEditor *editor, KassaAmountRow *row, KassaAmount *bound)
{
  g_autoptr (GError) error = NULL;

  *bound = 0;
  if (!kassa_amount_row_is_empty (row) && !kassa_amount_row_get_amount (row, bound, &error))
    return kassa_editor_refuse (editor, row, error->message);
  *bound = ABS (*bound);
  return TRUE;
}

static gboolean
read_period (KassaFilterEditor *self, KassaFilter *filter)
{
  KassaEditor *editor = KASSA_EDITOR (self);
  KassaDateRange period = adw_combo_row_get_selected (self->period);

  kassa_filter_set_date_range (filter, period);
  if (period != KASSA_DATES_FIXED)
    return TRUE;
  return kassa_editor_read_optional_date (editor, self->from, &filter->from)
         && kassa_editor_read_optional_date (editor, self->to, &filter->to)
         && (!filter->to || filter->from <= filter->to
             || kassa_editor_refuse (editor, self->to, _ ("The period ends before it starts")));
}

static void
kassa_filter_editor_save (KassaEditor *editor)
{
  KassaFilterEditor *self = KASSA_FILTER_EDITOR (editor);
  g_autoptr (GtkWidget) owner = g_object_ref (self->owner);
  KassaFilterFunc apply = self->apply;
  KassaFilter filter = self->filter;

  if (!read_period (self, &filter) || !read_bound (editor, self->least, &filter.least)
      || !read_bound (editor, self->most, &filter.most))
    return;
  if (filter.most && filter.least > filter.most)
    {
      kassa_editor_refuse (editor, self->most, _ ("The upper bound is less than the lower one"));
      return;
    }
  filter.account = kassa_choice_row_get_id (self->account);
  filter.category = kassa_choice_row_get_id (self->category);
  filter.uncategorized = kassa_choice_row_is_fixed (self->category, WITHOUT);
  filter.payee = kassa_choice_row_get_id (self->payee);
  filter.without_payee = kassa_choice_row_is_fixed (self->payee, WITHOUT);
  filter.tag = kassa_choice_row_get_id (self->tag);
  filter.person = kassa_choice_row_get_id (self->person);
  filter.joint = kassa_choice_row_is_fixed (self->person, WITHOUT);
  filter.flow = adw_combo_row_get_selected (self->flow);
  filter.unreconciled = adw_switch_row_get_active (self->unreconciled);

  g_autofree char *search = g_strdup (filter.search);
  filter.search = search;
  adw_dialog_close (ADW_DIALOG (self));
  apply (owner, &filter);
}

static void
kassa_filter_editor_dispose (GObject *object)
{
  KassaFilterEditor *self = KASSA_FILTER_EDITOR (object);

  g_clear_object (&self->owner);
  g_free ((char *) g_steal_pointer (&self->filter.search));
  gtk_widget_dispose_template (GTK_WIDGET (object), KASSA_TYPE_FILTER_EDITOR);

  G_OBJECT_CLASS (kassa_filter_editor_parent_class)->dispose (object);
}

static void
kassa_filter_editor_class_init (KassaFilterEditorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_filter_editor_dispose;
  KASSA_EDITOR_CLASS (klass)->save = kassa_filter_editor_save;
  KASSA_EDITOR_CLASS (klass)->verb = N_ ("_Apply");
  KASSA_EDITOR_CLASS (klass)->changes_no_data = TRUE;

  g_type_ensure (KASSA_TYPE_AMOUNT_ROW);
  g_type_ensure (KASSA_TYPE_CHOICE_ROW);
  g_type_ensure (KASSA_TYPE_DATE_ROW);
  gtk_widget_class_set_template_from_resource (widget_class, "/kassa/ui/bookings/kassa-filter-editor.ui");
  gtk_widget_class_bind_template_child (widget_class, KassaFilterEditor, period);
  gtk_widget_class_bind_template_child (widget_class, KassaFilterEditor, from);
  gtk_widget_class_bind_template_child (widget_class, KassaFilterEditor, to);
  gtk_widget_class_bind_template_child (widget_class, KassaFilterEditor, account);
  gtk_widget_class_bind_template_child (widget_class, KassaFilterEditor, category);
  gtk_widget_class_bind_template_child (widget_class, KassaFilterEditor, payee);
  gtk_widget_class_bind_template_child (widget_class, KassaFilterEditor, tag);
  gtk_widget_class_bind_template_child (widget_class, KassaFilterEditor, person);
  gtk_widget_class_bind_template_child (widget_class, KassaFilterEditor, least);
  gtk_widget_class_bind_template_child (widget_class, KassaFilterEditor, most);
  gtk_widget_class_bind_template_child (widget_class, KassaFilterEditor, flow);
  gtk_widget_class_bind_template_child (widget_class, KassaFilterEditor, unreconciled);
  gtk_widget_class_bind_template_callback (widget_class, on_period_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_account_changed);
}

static void
kassa_filter_editor_init (KassaFilterEditor *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

/* `without` is the label of the choice that `is_without` stands for, or NULL. */
static void
fill_choices (KassaFilterEditor *self, KassaChoiceRow *row, KassaRecordType type, const KassaId *id,
              const char *without, gboolean is_without)
{
  kassa_choice_row_fill (row, self->book, type, (const char *[]){ _ ("Any"), without, NULL });
  kassa_choice_row_choose (row, self->book, id, is_without ? WITHOUT : 0);
  gtk_widget_set_visible (GTK_WIDGET (row), is_without || kassa_choice_row_has_names (row));
}

static void
show_bookings (GtkWidget *context, const KassaFilter *filter)
{
  kassa_context_show_bookings (KASSA_CONTEXT (context), filter);
}

void
kassa_filter_editor_open (KassaContext *context, const KassaFilter *filter)
{
  kassa_filter_editor_open_for (GTK_WIDGET (context), filter, show_bookings);
}

void
kassa_filter_editor_open_for (GtkWidget *owner, const KassaFilter *filter, KassaFilterFunc apply)
{
  KassaContext *context = kassa_context_find (owner);
  KassaFilterEditor *self = g_object_new (KASSA_TYPE_FILTER_EDITOR, NULL);

  self->book = kassa_context_get_book (context);
  self->owner = g_object_ref (owner);
  self->apply = apply;
  self->filter = *filter;
  self->filter.search = g_strdup (filter->search);
  fill_choices (self, self->account, KASSA_RECORD_ACCOUNT, &filter->account, NULL, FALSE);
  fill_choices (self, self->category, KASSA_RECORD_CATEGORY, &filter->category, _ ("Uncategorized"),
                filter->uncategorized);
  fill_choices (self, self->payee, KASSA_RECORD_PAYEE, &filter->payee, _ ("No Payee"), filter->without_payee);
  fill_choices (self, self->tag, KASSA_RECORD_TAG, &filter->tag, NULL, FALSE);
  fill_choices (self, self->person, KASSA_RECORD_PERSON, &filter->person, _ ("Joint"), filter->joint);
  on_account_changed (self);
  if (filter->least)
    kassa_amount_row_set_amount (self->least, filter->least);
  if (filter->most)
    kassa_amount_row_set_amount (self->most, filter->most);
  kassa_date_row_set_optional (self->from, filter->from);
  kassa_date_row_set_optional (self->to, filter->to);
  adw_combo_row_set_selected (self->period, kassa_filter_find_date_range (filter));
  adw_combo_row_set_selected (self->flow, filter->flow);
  adw_switch_row_set_active (self->unreconciled, filter->unreconciled);
  adw_dialog_set_focus (ADW_DIALOG (self), GTK_WIDGET (self->period));
  kassa_editor_present (KASSA_EDITOR (self), context, FALSE);
}
