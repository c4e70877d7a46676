/* The widths of the table's columns, which always add up to the table's own. Text columns share the spare
 * width until the user drags them, and the last one takes the remainder. */

#include "ui/bookings/kassa-booking-table-private.h"
#include "ui/widgets/kassa-app-settings.h"

#define SETTING "column-widths"
#define MIN_WIDTH 50

static const struct
{
  int width_sp;     /* the minimum, for a text column that was not resized */
  const char *name; /* its key in SETTING; NULL for a column of fixed width */
} column_infos[KASSA_N_BOOKING_COLUMNS] = {
  [KASSA_BOOKING_COLUMN_DATE] = { 112 },
  [KASSA_BOOKING_COLUMN_PAYEE] = { 160, "payee" },
  [KASSA_BOOKING_COLUMN_CATEGORY] = { 125, "category" },
  [KASSA_BOOKING_COLUMN_ACCOUNT] = { 75, "account" },
  [KASSA_BOOKING_COLUMN_TAGS] = { 55, "tags" },
  [KASSA_BOOKING_COLUMN_NOTE] = { 50, "note" },
  [KASSA_BOOKING_COLUMN_AMOUNT] = { 116 },
  [KASSA_BOOKING_COLUMN_BALANCE] = { 116 },
  [KASSA_BOOKING_COLUMN_MARK] = { 72 },
};

static int
get_default_width (KassaBookingColumn column)
{
  return (int) adw_length_unit_to_px (ADW_LENGTH_UNIT_SP, column_infos[column].width_sp, NULL);
}

/* Whether it is a visible text column, and not the last. */
static gboolean
is_resizable (KassaBookingTable *self, KassaBookingColumn column)
{
  return column_infos[column].name && gtk_column_view_column_get_visible (self->columns[column])
         && column_infos[kassa_booking_table_get_next_column (self, (int) column, 1)].name;
}

static int
get_requested_width (KassaBookingTable *self, KassaBookingColumn column)
{
  return self->column_widths[column] > 0 && is_resizable (self, column) ? self->column_widths[column]
                                                                        : get_default_width (column);
}

/* By how much the requested widths exceed the table's; 0 if they fit, or it has no width yet. */
static int
get_overflow (KassaBookingTable *self)
{
  int table_width = gtk_widget_get_width (GTK_WIDGET (self->header)), sum = 0;

  for (KassaBookingColumn column = 0; column < KASSA_N_BOOKING_COLUMNS; column++)
    if (gtk_column_view_column_get_visible (self->columns[column]))
      sum += get_requested_width (self, column);
  return table_width > 0 ? MAX (sum - table_width, 0) : 0;
}

void
kassa_booking_table_update_widths (KassaBookingTable *self)
{
  int overflow = get_overflow (self);

  self->is_setting_widths = TRUE;
  for (int column = KASSA_N_BOOKING_COLUMNS - 1; column >= 0; column--)
    {
      int width = get_requested_width (self, column);
      int reduction = MIN (overflow, MAX (width - get_default_width (column), 0));
      gboolean resizable = is_resizable (self, column);

      overflow -= reduction;
      gtk_column_view_column_set_fixed_width (self->columns[column], width - reduction);
      gtk_column_view_column_set_resizable (self->columns[column], resizable);
      gtk_column_view_column_set_expand (self->columns[column],
                                         column_infos[column].name
                                             && !(resizable && self->column_widths[column] > 0));
    }
  self->is_setting_widths = FALSE;
  if (self->new_row)
    gtk_widget_queue_allocate (GTK_WIDGET (self->new_row));
  if (self->view)
    gtk_widget_queue_allocate (GTK_WIDGET (self->view));
}

/* The columns before `resized` keep their widths, so that its edge follows the pointer. */
static void
on_column_resized (KassaBookingTable *self, GParamSpec *pspec, GtkColumnViewColumn *resized)
{
  graphene_rect_t bounds;
  KassaBookingColumn column = 0;

  if (self->is_setting_widths)
    return;
  for (; self->columns[column] != resized; column++)
    if (is_resizable (self, column)
        && gtk_widget_compute_bounds (self->titles[column], GTK_WIDGET (self), &bounds))
      self->column_widths[column] = (int) bounds.size.width;
  self->column_widths[column] = MAX (gtk_column_view_column_get_fixed_width (resized), MIN_WIDTH);
  kassa_booking_table_update_widths (self);
}

static gboolean
on_tick (GtkWidget *view, GdkFrameClock *clock, gpointer self)
{
  kassa_booking_table_update_widths (self);
  return G_SOURCE_REMOVE;
}

/* This runs during allocation, where a width must not be set. */
static void
on_table_resized (KassaBookingTable *self)
{
  if (self->header)
    gtk_widget_add_tick_callback (GTK_WIDGET (self->header), on_tick, self, NULL);
}

static void
save_widths (KassaBookingTable *self)
{
  g_autoptr (GVariant) saved = g_settings_get_value (kassa_app_settings_get (), SETTING);
  GVariantBuilder builder;

  g_variant_builder_init (&builder, G_VARIANT_TYPE ("a{si}"));
  for (KassaBookingColumn column = 0; column < KASSA_N_BOOKING_COLUMNS; column++)
    if (self->column_widths[column] > 0)
      g_variant_builder_add (&builder, "{si}", column_infos[column].name, self->column_widths[column]);

  g_autoptr (GVariant) widths = g_variant_ref_sink (g_variant_builder_end (&builder));
  if (!g_variant_equal (widths, saved))
    g_settings_set_value (kassa_app_settings_get (), SETTING, widths);
}

void
kassa_booking_table_reset_widths (KassaBookingTable *self)
{
  memset (self->column_widths, 0, sizeof self->column_widths);
  kassa_booking_table_update_widths (self);
}

void
kassa_booking_table_init_widths (KassaBookingTable *self)
{
  g_autoptr (GVariant) saved = g_settings_get_value (kassa_app_settings_get (), SETTING);

  for (KassaBookingColumn column = 0; column < KASSA_N_BOOKING_COLUMNS; column++)
    if (column_infos[column].name)
      {
        g_variant_lookup (saved, column_infos[column].name, "i", &self->column_widths[column]);
        g_signal_connect_swapped (self->columns[column], "notify::fixed-width",
                                  G_CALLBACK (on_column_resized), self);
      }
  kassa_booking_table_update_widths (self);
  g_signal_connect_object (gtk_scrollable_get_hadjustment (GTK_SCROLLABLE (self->header)),
                           "notify::page-size", G_CALLBACK (on_table_resized), self, G_CONNECT_SWAPPED);
  g_signal_connect (self, "unmap", G_CALLBACK (save_widths), NULL);
}
