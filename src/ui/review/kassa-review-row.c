#include "ui/review/kassa-review-row.h"

#include "store/review/kassa-review.h"
#include "ui/accounts/kassa-account-editor.h"
#include "ui/review/kassa-review-focus.h"
#include "ui/sharing/kassa-requests.h"
#include "ui/widgets/kassa-context.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

struct _KassaReviewRow
{
  GtkListBoxRow parent_instance;

  GtkLabel *subject;
  GtkLabel *explanation;
  GtkWidget *versions, *second;
  GtkLabel *first_source, *first_value;
  GtkLabel *second_source, *second_value;
  AdwWrapBox *buttons;
};

typedef struct
{
  KassaId id;
  const char *answer; /* static */
} Decision;

G_DEFINE_FINAL_TYPE (KassaReviewRow, kassa_review_row, GTK_TYPE_LIST_BOX_ROW)

static gboolean
write_decision (KassaTransaction *transaction, gpointer data, GError **error)
{
  const Decision *decision = data;

  return kassa_review_answer (transaction, decision->id.text, decision->answer, error);
}

static void
answer_action (GtkWidget *widget, const char *name, GVariant *index)
{
  const KassaReviewItem *item = kassa_get_followed_row (widget);
  const KassaReviewAnswer *answer = &item->answers[g_variant_get_uint32 (index)];
  Decision decision = { item->id, answer->name };
  gboolean is_failed = item->kind == KASSA_REVIEW_FAILED;
  /* Translators: %s is the button that was pressed, such as “Keep Both”. */
  g_autofree char *toast = g_strdup_printf (_ ("Answered: %s"), answer->label);

  /* Discarding cannot be undone. */
  if (is_failed && g_str_equal (answer->name, "discard"))
    {
      kassa_request_discard (kassa_context_find (widget), &item->id, item->title);
      return;
    }
  /* The focus keeper would otherwise pick a button of the next row, which a second Enter would press. */
  gtk_widget_grab_focus (widget);
  kassa_review_write_answer (widget, is_failed ? NULL : _ ("Answer in Review"), is_failed ? NULL : toast,
                             write_decision, g_memdup2 (&decision, sizeof decision), g_free);
}

static void
open_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  const KassaReviewItem *item = kassa_get_followed_row (widget);
  KassaId record = g_array_index (item->records, KassaId, 0);

  if (item->kind == KASSA_REVIEW_BALANCE)
    kassa_context_show_bookings (kassa_context_find (widget), &(KassaFilter){ .account = record });
  else if (item->type == KASSA_RECORD_ACCOUNT)
    kassa_account_editor_open (kassa_context_find (widget), record.text);
  else
    gtk_widget_activate_action (widget, "win.edit-booking", "s", record.text);
}

static void
kassa_review_row_dispose (GObject *object)
{
  kassa_follow_item (object, NULL, NULL);
  gtk_widget_dispose_template (GTK_WIDGET (object), KASSA_TYPE_REVIEW_ROW);

  G_OBJECT_CLASS (kassa_review_row_parent_class)->dispose (object);
}

static void
kassa_review_row_class_init (KassaReviewRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_review_row_dispose;

  gtk_widget_class_install_action (widget_class, "review.answer", "u", answer_action);
  gtk_widget_class_install_action (widget_class, "review.open", NULL, open_action);

  gtk_widget_class_set_template_from_resource (widget_class, "/kassa/ui/review/kassa-review-row.ui");
  gtk_widget_class_bind_template_child (widget_class, KassaReviewRow, subject);
  gtk_widget_class_bind_template_child (widget_class, KassaReviewRow, explanation);
  gtk_widget_class_bind_template_child (widget_class, KassaReviewRow, versions);
  gtk_widget_class_bind_template_child (widget_class, KassaReviewRow, second);
  gtk_widget_class_bind_template_child (widget_class, KassaReviewRow, first_source);
  gtk_widget_class_bind_template_child (widget_class, KassaReviewRow, first_value);
  gtk_widget_class_bind_template_child (widget_class, KassaReviewRow, second_source);
  gtk_widget_class_bind_template_child (widget_class, KassaReviewRow, second_value);
  gtk_widget_class_bind_template_child (widget_class, KassaReviewRow, buttons);
}

static void
kassa_review_row_init (KassaReviewRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

static void
add_buttons (KassaReviewRow *self, const KassaReviewItem *item)
{
  gboolean is_editable = item->kind == KASSA_REVIEW_FAILED
                         && (item->type == KASSA_RECORD_BOOKING || item->type == KASSA_RECORD_ACCOUNT);

  if (is_editable || item->kind == KASSA_REVIEW_BALANCE)
    adw_wrap_box_append (self->buttons,
                         g_object_new (GTK_TYPE_BUTTON, "label",
                                       is_editable ? _ ("Edit…") : _ ("Show Bookings"), "action-name",
                                       "review.open", "has-frame", FALSE, "can-shrink", TRUE, NULL));
  for (guint i = 0; item->answers[i].name; i++)
    adw_wrap_box_append (self->buttons,
                         g_object_new (GTK_TYPE_BUTTON, "label", item->answers[i].label, "action-target",
                                       g_variant_new_uint32 (i), "action-name", "review.answer", "can-shrink",
                                       TRUE, NULL));
  gtk_widget_set_visible (GTK_WIDGET (self->buttons), item->answers[0].name != NULL);
}

void
kassa_review_row_show (GtkWidget *widget, gconstpointer data)
{
  KassaReviewRow *self = KASSA_REVIEW_ROW (widget);
  const KassaReviewItem *item = data;

  kassa_label_show_text (self->subject, item->title);
  kassa_label_show_text (self->explanation, item->explanation);
  kassa_label_show_text (self->first_source, item->versions[0].label);
  kassa_label_show_text (self->first_value, item->versions[0].value);
  kassa_label_show_text (self->second_source, item->versions[1].label);
  kassa_label_show_text (self->second_value, item->versions[1].value);
  gtk_widget_set_visible (self->versions, item->versions[0].label != NULL);
  gtk_widget_set_visible (self->second, item->versions[1].label != NULL);
  kassa_set_accessible_label (self, item->title);

  /* A row is shown again whenever its list is read, and an item's answers never change. */
  if (!gtk_widget_get_first_child (GTK_WIDGET (self->buttons)))
    add_buttons (self, item);
}
