#include "ui/widgets/kassa-choice-row.h"

#include "store/kassa-queries.h"

#include <glib/gi18n.h>

#define MIN_SEARCHABLE 12

struct _KassaChoiceRow
{
  AdwComboRow parent_instance;

  GtkStringList *labels;
  GArray *ids; /* of the names, which come after the fixed choices */
  guint n_fixed;
};

G_DEFINE_FINAL_TYPE (KassaChoiceRow, kassa_choice_row, ADW_TYPE_COMBO_ROW)

/* The number of names if `id` is not among them. */
static guint
find_index (KassaChoiceRow *self, const char *id)
{
  guint index = 0;

  while (index < self->ids->len && !g_str_equal (g_array_index (self->ids, KassaId, index).text, id))
    index++;
  return index;
}

static void
kassa_choice_row_finalize (GObject *object)
{
  g_object_unref (KASSA_CHOICE_ROW (object)->labels);
  g_array_unref (KASSA_CHOICE_ROW (object)->ids);

  G_OBJECT_CLASS (kassa_choice_row_parent_class)->finalize (object);
}

static void
kassa_choice_row_class_init (KassaChoiceRowClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = kassa_choice_row_finalize;
}

static void
kassa_choice_row_init (KassaChoiceRow *self)
{
  self->labels = gtk_string_list_new (NULL);
  self->ids = g_array_new (FALSE, FALSE, sizeof (KassaId));
}

void
kassa_choice_row_fill (KassaChoiceRow *self, KassaBook *book, KassaRecordType type, const char *const *fixed)
{
  g_autoptr (GPtrArray) all = kassa_book_load_names (book, type);
  g_autoptr (GtkExpression) text = gtk_property_expression_new (GTK_TYPE_STRING_OBJECT, NULL, "string");

  gtk_string_list_splice (self->labels, 0, 0, fixed);
  self->n_fixed = g_strv_length ((GStrv) fixed);
  for (guint i = 0; i < all->len; i++)
    {
      const KassaNamed *named = all->pdata[i];

      gtk_string_list_append (self->labels, named->name);
      g_array_append_val (self->ids, named->id);
    }
  g_object_set (self, "expression", text, "enable-search", all->len >= MIN_SEARCHABLE, "search-match-mode",
                GTK_STRING_FILTER_MATCH_MODE_SUBSTRING, "model", self->labels, NULL);
}

void
kassa_choice_row_leave_out (KassaChoiceRow *self, const char *id)
{
  guint index = find_index (self, id);

  if (index == self->ids->len)
    return;
  g_array_remove_index (self->ids, index);
  gtk_string_list_remove (self->labels, self->n_fixed + index);
}

void
kassa_choice_row_choose (KassaChoiceRow *self, KassaBook *book, const KassaId *id, guint index)
{
  if (id->text[0])
    index = self->n_fixed + find_index (self, id->text);
  if (index == self->n_fixed + self->ids->len)
    {
      g_autofree char *name = kassa_book_dup_record_name (book, id->text);

      g_array_append_vals (self->ids, id, 1);
      gtk_string_list_append (self->labels, name ? name : _ ("Unknown"));
    }
  adw_combo_row_set_selected (ADW_COMBO_ROW (self), index);
}

KassaId
kassa_choice_row_get_id (KassaChoiceRow *self)
{
  guint index = adw_combo_row_get_selected (ADW_COMBO_ROW (self)) - self->n_fixed;

  return index < self->ids->len ? g_array_index (self->ids, KassaId, index) : (KassaId){ 0 };
}

gboolean
kassa_choice_row_is_fixed (KassaChoiceRow *self, guint index)
{
  return adw_combo_row_get_selected (ADW_COMBO_ROW (self)) == index;
}

gboolean
kassa_choice_row_has_names (KassaChoiceRow *self)
{
  return self->ids->len > 0;
}
