#include "ui/bookings/kassa-booking-tile.h"

#include "model/kassa-text.h"
#include "store/bookings/kassa-booking-text.h"
#include "ui/bookings/kassa-booking-actions.h"
#include "ui/widgets/kassa-badge.h"
#include "ui/widgets/kassa-dates.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

struct _KassaBookingTile
{
  AdwBin parent_instance;

  GtkCheckButton *tick;
  KassaBadge *badge;
  GtkWidget *split;
  GtkWidget *shares;
  GtkWidget *receipts;
  GtkButton *mark;
  GtkLabel *title;
  GtkLabel *tags;
  GtkImage *status;
  GtkLabel *details;
  GtkLabel *amount;
  GtkLabel *aside;

  char *summary;
};

G_DEFINE_FINAL_TYPE (KassaBookingTile, kassa_booking_tile, ADW_TYPE_BIN)

static GParamSpec *summary_property;

static void
append_part (GString *text, const char *separator, const char *part)
{
  if (part && *part)
    g_string_append_printf (text, "%s%s", text->len > 0 ? separator : "", part);
}

static void
show_names (KassaBookingTile *self, const KassaBookingRow *row, gboolean with_account)
{
  g_autoptr (GString) details = g_string_new (NULL);
  g_autofree char *note = kassa_text_collapse_spaces (row->note);
  g_autofree char *purpose = kassa_booking_row_describe_purpose (row);
  const char *what = purpose ? purpose : _ ("Uncategorized");

  if (row->other_account)
    kassa_badge_set_icon_name (self->badge, "kassa-transfer-symbolic");
  else
    kassa_badge_set_category (self->badge, row->category_icon, row->category_color);
  gtk_label_set_text (self->title, row->payee ? row->payee : what);
  append_part (details, " · ", row->payee ? what : NULL);
  append_part (details, " · ", row->division);
  append_part (details, " · ", with_account ? row->account : NULL);
  append_part (details, " · ", note);
  kassa_label_show_text (self->details, details->str);
  kassa_label_show_text (self->tags, row->tags);
}

const char *
kassa_booking_row_get_mark_icon (const KassaBookingRow *row)
{
  return row->reconciled ? "changes-prevent-symbolic"
         : row->cleared  ? "kassa-cleared-symbolic"
                         : "kassa-uncleared-symbolic";
}

/* Returns the mark in words, or NULL for none. */
static const char *
show_mark (KassaBookingTile *self, const KassaBookingRow *row, KassaTileStyle style)
{
  GtkWidget *mark = GTK_WIDGET (self->mark);
  const char *text = row->reconciled ? _ ("Reconciled") : row->cleared ? _ ("Cleared") : NULL;
  const char *tooltip = text ? text : _ ("Not Cleared");
  gboolean has_account = row->account_id.text[0] != '\0';

  gtk_widget_set_visible (mark, style.with_mark);
  gtk_widget_set_child_visible (mark, has_account);
  gtk_widget_set_can_target (mark, style.mark_is_editable);
  gtk_button_set_icon_name (self->mark, kassa_booking_row_get_mark_icon (row));
  /* Setting a tooltip asks the display server for the pointer's position. */
  if (g_strcmp0 (gtk_widget_get_tooltip_text (mark), tooltip) != 0)
    gtk_widget_set_tooltip_text (mark, tooltip);
  kassa_set_css_class (mark, "cleared", row->cleared && !row->reconciled);
  return style.with_day ? NULL : text;
}

/* Only the tiles in the rows of a KassaBookingView have a mark. */
static void
on_mark_clicked (KassaBookingTile *self)
{
  kassa_booking_toggle_cleared (kassa_context_find (self),
                                kassa_get_followed_row (gtk_widget_get_parent (GTK_WIDGET (self))));
}

void
kassa_booking_tile_show_styled (KassaBookingTile *self, const KassaBookingRow *row, KassaTileStyle style)
{
  gboolean with_day = style.with_day;
  g_autofree char *amount =
      kassa_amount_format (row->amount, row->currency, KASSA_AMOUNT_FORMAT_SYMBOL | KASSA_AMOUNT_FORMAT_PLUS);
  g_autofree char *day = kassa_day_format (row->date, FALSE);
  g_autofree char *balance = row->has_balance && !with_day ? kassa_amount_format (row->balance, row->currency,
                                                                                  KASSA_AMOUNT_FORMAT_SYMBOL)
                                                           : NULL;
  g_autofree char *spoken_balance = balance ? g_strdup_printf (_ ("balance %s"), balance) : NULL;
  GString *summary = g_string_new (NULL);

  show_names (self, row, style.with_account);
  gtk_widget_set_visible (GTK_WIDGET (self->tick), style.with_tick);
  gtk_check_button_set_active (self->tick, style.ticked);
  gtk_widget_set_visible (GTK_WIDGET (self->badge), !style.with_tick);
  gtk_widget_set_visible (self->split, row->split);
  gtk_widget_set_visible (self->shares, row->has_shares);
  gtk_widget_set_visible (self->receipts, row->has_receipts);
  gtk_label_set_text (self->amount, amount);
  kassa_set_css_class (self->amount, "success", row->amount > 0 && !row->other_account);
  kassa_label_show_text (self->aside, with_day ? day : balance);

  append_part (summary, ", ", gtk_label_get_text (self->title));
  append_part (summary, ", ", amount);
  append_part (summary, ", ", gtk_label_get_text (self->details));
  append_part (summary, ", ", row->tags);
  append_part (summary, ", ", day);
  append_part (summary, ", ", spoken_balance);
  append_part (summary, ", ", row->split ? gtk_widget_get_tooltip_text (self->split) : NULL);
  append_part (summary, ", ", row->has_shares ? gtk_widget_get_tooltip_text (self->shares) : NULL);
  append_part (summary, ", ", row->has_receipts ? gtk_widget_get_tooltip_text (self->receipts) : NULL);
  append_part (summary, ", ", show_mark (self, row, style));
  append_part (summary, ", ", style.ticked && style.with_mark ? _ ("Selected") : NULL);
  append_part (summary, ", ",
               kassa_image_show_status (self->status, row->shared ? row->status : KASSA_STATUS_SYNCED));
  g_free (self->summary);
  self->summary = g_string_free_and_steal (summary);
  g_object_notify_by_pspec (G_OBJECT (self), summary_property);
}

static void
kassa_booking_tile_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  g_value_set_string (value, KASSA_BOOKING_TILE (object)->summary);
}

static void
kassa_booking_tile_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), KASSA_TYPE_BOOKING_TILE);
  g_clear_pointer (&KASSA_BOOKING_TILE (object)->summary, g_free);

  G_OBJECT_CLASS (kassa_booking_tile_parent_class)->dispose (object);
}

static void
kassa_booking_tile_class_init (KassaBookingTileClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->get_property = kassa_booking_tile_get_property;
  object_class->dispose = kassa_booking_tile_dispose;
  summary_property =
      g_param_spec_string ("summary", NULL, NULL, NULL, G_PARAM_READABLE | G_PARAM_STATIC_STRINGS);
  g_object_class_install_property (object_class, 1, summary_property);

  g_type_ensure (KASSA_TYPE_BADGE);
  gtk_widget_class_set_template_from_resource (widget_class, "/kassa/ui/bookings/kassa-booking-tile.ui");
  gtk_widget_class_bind_template_child (widget_class, KassaBookingTile, badge);
  gtk_widget_class_bind_template_child (widget_class, KassaBookingTile, title);
  gtk_widget_class_bind_template_child (widget_class, KassaBookingTile, tags);
  gtk_widget_class_bind_template_child (widget_class, KassaBookingTile, status);
  gtk_widget_class_bind_template_child (widget_class, KassaBookingTile, details);
  gtk_widget_class_bind_template_child (widget_class, KassaBookingTile, amount);
  gtk_widget_class_bind_template_child (widget_class, KassaBookingTile, aside);
  gtk_widget_class_bind_template_child (widget_class, KassaBookingTile, tick);
  gtk_widget_class_bind_template_child (widget_class, KassaBookingTile, split);
  gtk_widget_class_bind_template_child (widget_class, KassaBookingTile, shares);
  gtk_widget_class_bind_template_child (widget_class, KassaBookingTile, receipts);
  gtk_widget_class_bind_template_child (widget_class, KassaBookingTile, mark);
  gtk_widget_class_bind_template_callback (widget_class, on_mark_clicked);
}

static void
kassa_booking_tile_init (KassaBookingTile *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
kassa_booking_tile_show_with_day (GtkWidget *tile, gconstpointer row)
{
  kassa_booking_tile_show_styled (KASSA_BOOKING_TILE (tile), row,
                                  (KassaTileStyle){ .with_account = TRUE, .with_day = TRUE });
}
