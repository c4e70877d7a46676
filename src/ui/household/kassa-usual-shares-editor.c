#include "ui/household/kassa-usual-shares-editor.h"

#include "store/kassa-queries.h"
#include "ui/widgets/kassa-date-row.h"

#include <glib/gi18n.h>

#define USUAL_MAX_WEIGHT 100

struct _KassaUsualSharesEditor
{
  KassaEditor parent_instance;

  AdwSwitchRow *active;
  GtkListBox *weights;
  KassaDateRow *from;

  GArray *people; /* the KassaId of each row of `weights` */
};

typedef struct
{
  GArray *shares;
  KassaDate from;
} Usual;

G_DEFINE_FINAL_TYPE (KassaUsualSharesEditor, kassa_usual_shares_editor, KASSA_TYPE_EDITOR)

static AdwActionRow *
get_row (KassaUsualSharesEditor *self, guint index)
{
  return ADW_ACTION_ROW (gtk_list_box_get_row_at_index (self->weights, (int) index));
}

static GtkSpinButton *
get_spin (KassaUsualSharesEditor *self, guint index)
{
  return GTK_SPIN_BUTTON (adw_action_row_get_activatable_widget (get_row (self, index)));
}

static GArray *
read_shares (KassaUsualSharesEditor *self)
{
  GArray *shares = g_array_new (FALSE, FALSE, sizeof (KassaShare));

  for (guint i = 0; i < self->people->len; i++)
    {
      KassaShare share = { g_array_index (self->people, KassaId, i),
                           gtk_spin_button_get_value_as_int (get_spin (self, i)) };

      if (share.weight > 0)
        g_array_append_val (shares, share);
    }
  return shares;
}

static void
show_percentages (KassaUsualSharesEditor *self)
{
  g_autoptr (GArray) shares = read_shares (self);

  if (shares->len > 0)
    kassa_shares_divide (&g_array_index (shares, KassaShare, 0), shares->len, 100);
  for (guint i = 0, next = 0; i < self->people->len; i++)
    {
      gboolean shares_in = gtk_spin_button_get_value_as_int (get_spin (self, i)) > 0;
      /* Translators: a percentage. */
      g_autofree char *text = g_strdup_printf (
          _ ("%d%%"), shares_in ? (int) g_array_index (shares, KassaShare, next++).amount : 0);

      adw_action_row_set_subtitle (get_row (self, i), text);
    }
}

static void
usual_free (gpointer data)
{
  Usual *usual = data;

  g_clear_pointer (&usual->shares, g_array_unref);
  g_free (usual);
}

static gboolean
write_usual (KassaTransaction *transaction, gpointer data, GError **error)
{
  const Usual *usual = data;

  return kassa_people_set_usual_shares (transaction, usual->shares, usual->from, error);
}

static void
kassa_usual_shares_editor_save (KassaEditor *editor)
{
  KassaUsualSharesEditor *self = KASSA_USUAL_SHARES_EDITOR (editor);
  gboolean active = adw_switch_row_get_active (self->active);
  g_autoptr (GError) error = NULL;
  Usual usual = { .from = active ? kassa_date_row_get_date (self->from, &error) : 0 };

  if (error)
    {
      kassa_editor_refuse (editor, self->from, error->message);
      return;
    }
  for (guint i = 0; i < self->people->len; i++)
    gtk_spin_button_update (get_spin (self, i));
  usual.shares = active ? read_shares (self) : NULL;
  kassa_editor_write (editor, _ ("Set Usual Shares"), _ ("Usual shares saved"), write_usual,
                      g_memdup2 (&usual, sizeof usual), usual_free);
}

static void
add_person (KassaUsualSharesEditor *self, const KassaNamed *person, GArray *shares)
{
  gint64 weight = !shares && !person->archived;

  for (guint i = 0; shares && i < shares->len; i++)
    if (g_str_equal (g_array_index (shares, KassaShare, i).person.text, person->id.text))
      weight = g_array_index (shares, KassaShare, i).weight;
  if (person->archived && weight == 0)
    return;

  /* An AdwSpinRow is missing from the accessibility tree. */
  GtkWidget *spin = gtk_spin_button_new_with_range (0, (double) MAX (weight, USUAL_MAX_WEIGHT), 1);
  GtkWidget *row = g_object_new (ADW_TYPE_ACTION_ROW, "use-markup", FALSE, "focusable", FALSE, NULL);

  g_object_set (spin, "value", (double) weight, "valign", GTK_ALIGN_CENTER, "activates-default", TRUE, NULL);
  g_object_set (row, "title", person->name, "activatable-widget", spin, NULL);
  adw_action_row_add_suffix (ADW_ACTION_ROW (row), spin);
  g_signal_connect_object (spin, "value-changed", G_CALLBACK (show_percentages), self, G_CONNECT_SWAPPED);
  gtk_list_box_append (self->weights, row);
  g_array_append_val (self->people, person->id);
}

static void
kassa_usual_shares_editor_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), KASSA_TYPE_USUAL_SHARES_EDITOR);
  g_clear_pointer (&KASSA_USUAL_SHARES_EDITOR (object)->people, g_array_unref);

  G_OBJECT_CLASS (kassa_usual_shares_editor_parent_class)->dispose (object);
}

static void
kassa_usual_shares_editor_class_init (KassaUsualSharesEditorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_usual_shares_editor_dispose;
  KASSA_EDITOR_CLASS (klass)->save = kassa_usual_shares_editor_save;

  g_type_ensure (KASSA_TYPE_DATE_ROW);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/kassa/ui/household/kassa-usual-shares-editor.ui");
  gtk_widget_class_bind_template_child (widget_class, KassaUsualSharesEditor, active);
  gtk_widget_class_bind_template_child (widget_class, KassaUsualSharesEditor, weights);
  gtk_widget_class_bind_template_child (widget_class, KassaUsualSharesEditor, from);
}

static void
kassa_usual_shares_editor_init (KassaUsualSharesEditor *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->people = g_array_new (FALSE, FALSE, sizeof (KassaId));
}

void
kassa_usual_shares_editor_open (KassaContext *context)
{
  KassaUsualSharesEditor *self = g_object_new (KASSA_TYPE_USUAL_SHARES_EDITOR, NULL);
  KassaBook *book = kassa_context_get_book (context);
  KassaDate from;
  g_autoptr (GArray) shares = kassa_book_load_usual_shares (book, &from);
  g_autoptr (GPtrArray) people = kassa_book_load_names (book, KASSA_RECORD_PERSON);

  for (guint i = 0; i < people->len; i++)
    add_person (self, people->pdata[i], shares);
  show_percentages (self);
  adw_switch_row_set_active (self->active, TRUE);
  kassa_date_row_set_date (self->from, shares ? from : kassa_date_today ());
  kassa_editor_present (KASSA_EDITOR (self), context, FALSE);
}
