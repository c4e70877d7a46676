#include "ui/household/kassa-people-view.h"

#include "store/kassa-queries.h"
#include "ui/household/kassa-balance-dialog.h"
#include "ui/household/kassa-debt-words.h"
#include "ui/household/kassa-person-editor.h"
#include "ui/household/kassa-settle-editor.h"
#include "ui/household/kassa-usual-shares-editor.h"
#include "ui/widgets/kassa-dates.h"
#include "ui/widgets/kassa-feedback.h"
#include "ui/widgets/kassa-figure-row.h"
#include "ui/widgets/kassa-on-screen.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

#define N_RECENT_PAYMENTS 3

struct _KassaPeopleView
{
  GtkBox parent_instance;

  GtkWidget *debt_group;
  GtkListBox *debts;
  GtkWidget *even;
  AdwPreferencesGroup *people_group;
  GtkWidget *add;
  GtkListBox *people;
  GtkWidget *usual_box;
  AdwActionRow *usual;
  GtkWidget *payment_group;
  GtkListBox *payments;
  GtkWidget *more;

  KassaBook *book;
  GtkSliceListModel *recent;
};

G_DEFINE_FINAL_TYPE (KassaPeopleView, kassa_people_view, GTK_TYPE_BOX)

static void
show_debt (GtkWidget *widget, gconstpointer data)
{
  KassaFigureRow *row = KASSA_FIGURE_ROW (widget);
  const KassaDebt *debt = data;
  g_autofree char *title = kassa_debt_describe (debt);
  g_autofree char *day = debt->date ? kassa_day_format (debt->date, FALSE) : NULL;

  kassa_figure_row_set_text (row, title, day);
  /* The title ends with the amount, so it must not be ellipsized. */
  adw_action_row_set_title_lines (ADW_ACTION_ROW (row), 0);
  if (debt->date)
    {
      kassa_badge_set_icon_name (kassa_figure_row_show_badge (row), "kassa-transfer-symbolic");
      kassa_figure_row_set_button (row, "user-trash-symbolic", _ ("Delete Payment"), "people.unsettle",
                                   debt->id.text);
    }
  else
    {
      kassa_figure_row_set_person (row, debt->from_name);
      kassa_figure_row_set_button (row, NULL, _ ("Settle Up…"), "people.settle", debt->id.text);
    }
}

static void
show_person (GtkWidget *widget, gconstpointer data)
{
  KassaFigureRow *row = KASSA_FIGURE_ROW (widget);
  const KassaPerson *person = data;
  const char *login = person->is_me ? _ ("You") : person->email;
  g_autofree char *balance = kassa_person_describe_balance (person);
  g_autofree char *subtitle = g_strjoin (" · ", balance, person->archived ? _ ("Archived") : login, NULL);
  g_autofree char *edit = g_strdup_printf (_ ("Edit %s"), person->name);

  kassa_figure_row_set_text (row, person->name, subtitle);
  kassa_figure_row_set_person (row, person->name);
  kassa_figure_row_set_action (row, "people.balance", person->id.text);
  kassa_figure_row_set_button (row, "document-edit-symbolic", edit, "people.edit", person->id.text);
}

static gboolean
has_rows (GtkListBox *box, int n_rows)
{
  return gtk_list_box_get_row_at_index (box, n_rows - 1) != NULL;
}

static void
update_view (KassaPeopleView *self)
{
  g_autofree char *usual = kassa_usual_shares_describe (self->book);
  gboolean owing = has_rows (self->debts, 1), several = has_rows (self->people, 2);

  gtk_widget_set_visible (self->debt_group, owing || several);
  gtk_widget_set_visible (GTK_WIDGET (self->debts), owing);
  gtk_widget_set_visible (self->even, !owing);
  gtk_widget_set_visible (GTK_WIDGET (self->people), has_rows (self->people, 1));
  adw_preferences_group_set_description (
      self->people_group,
      several
          ? NULL
          : _ ("Add everyone who pays or shares, yourself too, to see who owes whom. They need no login."));
  gtk_widget_set_visible (self->usual_box, several);
  adw_action_row_set_subtitle (self->usual, usual);
  gtk_widget_set_visible (self->payment_group, has_rows (self->payments, 1));
  gtk_widget_set_visible (self->more, g_list_model_get_n_items (gtk_slice_list_model_get_model (self->recent))
                                          > gtk_slice_list_model_get_size (self->recent));
}

static void
on_show_all (KassaPeopleView *self)
{
  gtk_slice_list_model_set_size (self->recent, G_MAXINT);
  gtk_widget_grab_focus (GTK_WIDGET (gtk_list_box_get_row_at_index (self->payments, N_RECENT_PAYMENTS)));
  update_view (self);
}

static void
on_usual_activated (KassaPeopleView *self)
{
  kassa_usual_shares_editor_open (kassa_context_find (self));
}

/* Every plain row starts with its ID. */
static gconstpointer
find_row (GtkListBox *box, GVariant *id)
{
  for (int i = 0; has_rows (box, i + 1); i++)
    {
      const KassaId *row = kassa_get_followed_row (gtk_list_box_get_row_at_index (box, i));

      if (g_str_equal (row->text, g_variant_get_string (id, NULL)))
        return row;
    }
  return NULL;
}

static void
person_action (GtkWidget *widget, const char *name, GVariant *id)
{
  const KassaPerson *person = id ? find_row (KASSA_PEOPLE_VIEW (widget)->people, id) : NULL;

  if (!g_str_equal (name, "people.balance"))
    kassa_person_editor_open (kassa_context_find (widget), person);
  else if (person)
    kassa_balance_dialog_open (kassa_context_find (widget), person);
}

static void
settle_action (GtkWidget *widget, const char *name, GVariant *id)
{
  const KassaDebt *debt = find_row (KASSA_PEOPLE_VIEW (widget)->debts, id);

  if (debt)
    kassa_settle_editor_open (kassa_context_find (widget), debt);
}

static void
unsettle_action (GtkWidget *widget, const char *name, GVariant *id)
{
  kassa_delete_with_toast (widget, _ ("Delete Payment"), _ ("Payment deleted"), KASSA_RECORD_SETTLEMENT,
                           g_variant_get_string (id, NULL));
}

static void
kassa_people_view_dispose (GObject *object)
{
  KassaPeopleView *self = KASSA_PEOPLE_VIEW (object);

  if (self->book)
    g_signal_handlers_disconnect_by_data (self->book, self);
  g_clear_object (&self->book);
  g_clear_object (&self->recent);
  gtk_widget_dispose_template (GTK_WIDGET (object), KASSA_TYPE_PEOPLE_VIEW);

  G_OBJECT_CLASS (kassa_people_view_parent_class)->dispose (object);
}

static void
kassa_people_view_class_init (KassaPeopleViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_people_view_dispose;

  gtk_widget_class_install_action (widget_class, "people.add", NULL, person_action);
  gtk_widget_class_install_action (widget_class, "people.edit", "s", person_action);
  gtk_widget_class_install_action (widget_class, "people.balance", "s", person_action);
  gtk_widget_class_install_action (widget_class, "people.settle", "s", settle_action);
  gtk_widget_class_install_action (widget_class, "people.unsettle", "s", unsettle_action);

  gtk_widget_class_set_template_from_resource (widget_class, "/kassa/ui/household/kassa-people-view.ui");
  gtk_widget_class_bind_template_child (widget_class, KassaPeopleView, debt_group);
  gtk_widget_class_bind_template_child (widget_class, KassaPeopleView, debts);
  gtk_widget_class_bind_template_child (widget_class, KassaPeopleView, even);
  gtk_widget_class_bind_template_child (widget_class, KassaPeopleView, people_group);
  gtk_widget_class_bind_template_child (widget_class, KassaPeopleView, add);
  gtk_widget_class_bind_template_child (widget_class, KassaPeopleView, people);
  gtk_widget_class_bind_template_child (widget_class, KassaPeopleView, usual_box);
  gtk_widget_class_bind_template_child (widget_class, KassaPeopleView, usual);
  gtk_widget_class_bind_template_child (widget_class, KassaPeopleView, payment_group);
  gtk_widget_class_bind_template_child (widget_class, KassaPeopleView, payments);
  gtk_widget_class_bind_template_child (widget_class, KassaPeopleView, more);
  gtk_widget_class_bind_template_callback (widget_class, on_show_all);
  gtk_widget_class_bind_template_callback (widget_class, on_usual_activated);
}

static void
kassa_people_view_init (KassaPeopleView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
kassa_people_view_new (KassaBook *book)
{
  static const char *const editing[] = { "people.add", "people.edit", "people.settle", "people.unsettle" };
  KassaPeopleView *self = g_object_new (KASSA_TYPE_PEOPLE_VIEW, NULL);
  g_autoptr (GListModel) debts = kassa_read_while_shown (self, kassa_debt_list_new (book));
  g_autoptr (GListModel) people = kassa_read_while_shown (self, kassa_person_list_new (book));
  gboolean editable = !kassa_book_is_read_only (book);

  self->book = g_object_ref (book);
  self->recent = gtk_slice_list_model_new (kassa_read_while_shown (self, kassa_settlement_list_new (book)), 0,
                                           N_RECENT_PAYMENTS);
  for (guint i = 0; i < G_N_ELEMENTS (editing); i++)
    gtk_widget_action_set_enabled (GTK_WIDGET (self), editing[i], editable);
  gtk_widget_set_visible (self->add, editable);
  gtk_list_box_row_set_activatable (GTK_LIST_BOX_ROW (self->usual), editable);
  kassa_list_box_bind (self->debts, debts, KASSA_TYPE_FIGURE_ROW, show_debt);
  kassa_list_box_bind (self->people, people, KASSA_TYPE_FIGURE_ROW, show_person);
  kassa_list_box_bind (self->payments, G_LIST_MODEL (self->recent), KASSA_TYPE_FIGURE_ROW, show_debt);
  kassa_update_while_shown (self, book, G_CALLBACK (update_view));
  return GTK_WIDGET (self);
}
