#include "ui/bookings/kassa-table-cell.h"

#include "store/bookings/kassa-booking-text.h"
#include "ui/bookings/kassa-booking-tile.h"
#include "ui/widgets/kassa-badge.h"
#include "ui/widgets/kassa-dates.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

#define LINE_HEIGHT_SP 28
#define PADDING 9
#define ICON_SIZE 16
#define ICON_STEP (ICON_SIZE + 7)
#define DIM_OPACITY 0.6f
#define MAX_SIGNS 4

typedef struct
{
  const char *icon_name;
  const char *label;
} Sign;

/* What one line of a cell shows. */
typedef struct
{
  char *text;
  char *icon_name;           /* before the text, in the cell's colour */
  Sign signs[MAX_SIGNS + 1]; /* after the text, up to one without an icon */
  gboolean dimmed;
} Content;

struct _KassaTableCell
{
  GtkWidget parent_instance;

  KassaTableModel *model;
  KassaBookingColumn column;
  guint position;
  guint line_count, cursor_line;
  gboolean outdated; /* its accessible names and its style */
};

G_DEFINE_FINAL_TYPE (KassaTableCell, kassa_table_cell, GTK_TYPE_WIDGET)

const char *
kassa_booking_column_get_title (KassaBookingColumn column)
{
  static const char *const titles[KASSA_N_BOOKING_COLUMNS] = {
    N_ ("Date"), N_ ("Payee"),  N_ ("Category"), N_ ("Account"), N_ ("Tags"),
    N_ ("Note"), N_ ("Amount"), N_ ("Balance"),  N_ ("Status"),
  };

  return _ (titles[column]);
}

static void
content_clear (Content *content)
{
  g_free (content->text);
  g_free (content->icon_name);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Content, content_clear)

static void
fill_category (Content *content, const KassaBookingRow *row, gboolean is_part, gboolean unfolded)
{
  gboolean is_plain_transfer = row->other_account && !row->category;

  if (row->split)
    content->icon_name = g_strdup (unfolded ? "pan-down-symbolic" : "pan-end-symbolic");
  else if (is_plain_transfer)
    content->icon_name = g_strdup ("kassa-transfer-symbolic");
  else if (!is_part)
    content->icon_name = kassa_category_icon_name (row->category_icon);
  content->dimmed = !content->text || unfolded;
  if (content->dimmed)
    g_set_str (&content->text, row->split          ? _ ("Split")
                               : is_plain_transfer ? _ ("Transfer")
                                                   : _ ("Uncategorized"));
}

static void
fill_signs (Content *content, const KassaBookingRow *row)
{
  Sign *sign = content->signs;

  if (row->has_shares)
    *sign++ = (Sign){ "system-users-symbolic", _ ("Shared Expense") };
  if (row->division)
    *sign++ = (Sign){ row->is_loan_payment ? "kassa-loan-symbolic" : "edit-undo-symbolic", row->division };
  if (row->has_receipts)
    *sign++ = (Sign){ "mail-attachment-symbolic", _ ("Has a Receipt") };
  if (row->tags)
    *sign = (Sign){ "kassa-tag-symbolic", row->tags };
}

static void
fill_status (Content *content, const KassaBookingRow *row)
{
  if (row->account_id.text[0])
    content->icon_name = g_strdup (kassa_booking_row_get_mark_icon (row));
  if (row->account_id.text[0] && !content->text)
    content->text = g_strdup (_ ("Not Cleared"));
  if (row->shared && row->status != KASSA_STATUS_SYNCED)
    content->signs[0] =
        (Sign){ kassa_status_get_icon_name (row->status), kassa_status_get_label (row->status) };
}

static Content
read_content (KassaTableCell *self, KassaBookingColumn column, guint line)
{
  const KassaBookingRow *row = kassa_table_model_get_line (self->model, self->position, line);
  Content content = { .dimmed = line > 0 || column == KASSA_BOOKING_COLUMN_ACCOUNT
                                || column == KASSA_BOOKING_COLUMN_TAGS || column == KASSA_BOOKING_COLUMN_NOTE
                                || column == KASSA_BOOKING_COLUMN_BALANCE };

  if (!row)
    return content;
  content.text = kassa_booking_row_dup_text (row, column);
  if (column == KASSA_BOOKING_COLUMN_DATE && row->date)
    content.text = kassa_day_format (row->date, FALSE);
  else if (column == KASSA_BOOKING_COLUMN_AMOUNT)
    content.text = kassa_amount_format (row->amount, row->currency,
                                        KASSA_AMOUNT_FORMAT_SYMBOL | KASSA_AMOUNT_FORMAT_PLUS);
  else if (column == KASSA_BOOKING_COLUMN_BALANCE && row->has_balance)
    content.text = kassa_amount_format (row->balance, row->currency, KASSA_AMOUNT_FORMAT_SYMBOL);
  else if (column == KASSA_BOOKING_COLUMN_CATEGORY && (line > 0 || row->id.text[0]))
    fill_category (&content, row, line > 0, line == 0 && self->line_count > 1);
  else if (column == KASSA_BOOKING_COLUMN_PAYEE)
    fill_signs (&content, row);
  else if (column == KASSA_BOOKING_COLUMN_MARK)
    fill_status (&content, row);
  return content;
}

static void
append_words (GString *words, const char *text)
{
  if (text && *text)
    g_string_append_printf (words, "%s%s", words->len > 0 ? ", " : "", text);
}

static void
append_content (GString *words, KassaTableCell *self, KassaBookingColumn column, guint line)
{
  g_auto (Content) content = read_content (self, column, line);

  append_words (words, content.text);
  for (const Sign *sign = content.signs; sign->icon_name; sign++)
    append_words (words, sign->label);
}

static void
name_row (KassaTableCell *self, const KassaBookingRow *row)
{
  static const KassaBookingColumn spoken_columns[] = {
    KASSA_BOOKING_COLUMN_PAYEE,   KASSA_BOOKING_COLUMN_AMOUNT, KASSA_BOOKING_COLUMN_CATEGORY,
    KASSA_BOOKING_COLUMN_ACCOUNT, KASSA_BOOKING_COLUMN_NOTE,   KASSA_BOOKING_COLUMN_DATE,
    KASSA_BOOKING_COLUMN_MARK,
  };
  GtkAccessible *row_widget = GTK_ACCESSIBLE (gtk_widget_get_parent (GTK_WIDGET (self)));
  g_autoptr (GString) words = g_string_new (NULL);
  g_autofree char *balance =
      row->has_balance ? kassa_format_with_amount (_ ("balance %s"), row->balance, row->currency) : NULL;

  for (guint i = 0; i < G_N_ELEMENTS (spoken_columns); i++)
    append_content (words, self, spoken_columns[i], 0);
  append_words (words, balance);
  for (guint line = 1; line < self->line_count; line++)
    {
      append_content (words, self, KASSA_BOOKING_COLUMN_CATEGORY, line);
      append_content (words, self, KASSA_BOOKING_COLUMN_AMOUNT, line);
    }
  kassa_set_accessible_label (row_widget, words->str);
  if (row->split)
    gtk_accessible_update_state (row_widget, GTK_ACCESSIBLE_STATE_EXPANDED, self->line_count > 1, -1);
  else
    gtk_accessible_reset_state (row_widget, GTK_ACCESSIBLE_STATE_EXPANDED);
}

/* GTK does not tell screen readers a cell's column, so the name includes it. */
static char *
describe_cursor_line (KassaTableCell *self)
{
  GString *words = g_string_new (NULL);

  append_content (words, self, self->column, self->cursor_line);
  append_words (words, words->len == 0 ? C_ ("table cell", "Empty") : NULL);
  append_words (words, kassa_booking_column_get_title (self->column));
  return g_string_free_and_steal (words);
}

static void
update_names_and_style (KassaTableCell *self)
{
  const KassaBookingRow *row = kassa_table_model_get_line (self->model, self->position, 0);

  if (!row || !gtk_widget_get_parent (GTK_WIDGET (self)))
    return;

  g_autofree char *name = describe_cursor_line (self);

  self->outdated = FALSE;
  kassa_set_accessible_label (self, name);
  if (self->column == KASSA_BOOKING_COLUMN_DATE)
    name_row (self, row);
  else if (self->column == KASSA_BOOKING_COLUMN_CATEGORY)
    {
      kassa_set_tint (self, row->category_color);
      kassa_set_css_class (self, "tinted", row->category && !row->split);
    }
  else if (self->column == KASSA_BOOKING_COLUMN_AMOUNT)
    kassa_set_css_class (self, "success", row->amount > 0 && !row->other_account);
  else if (self->column == KASSA_BOOKING_COLUMN_MARK)
    kassa_set_css_class (self, "success", row->cleared && !row->reconciled);
}

int
kassa_table_cell_get_line_height (void)
{
  return (int) adw_length_unit_to_px (ADW_LENGTH_UNIT_SP, LINE_HEIGHT_SP, NULL);
}

static gboolean
is_numeric (KassaTableCell *self)
{
  return self->column == KASSA_BOOKING_COLUMN_AMOUNT || self->column == KASSA_BOOKING_COLUMN_BALANCE;
}

/* Translates to the top left of a centred box that lies `start` pixels from the line's leading edge. */
static void
translate_to_box (KassaTableCell *self, GtkSnapshot *snapshot, int start, int width, int height)
{
  gboolean mirrored = gtk_widget_get_direction (GTK_WIDGET (self)) == GTK_TEXT_DIR_RTL;
  int x = mirrored ? gtk_widget_get_width (GTK_WIDGET (self)) - start - width : start;
  int y = (kassa_table_cell_get_line_height () - height) / 2;

  gtk_snapshot_translate (snapshot, &GRAPHENE_POINT_INIT ((float) x, (float) y));
}

static void
draw_icon (KassaTableCell *self, GtkSnapshot *snapshot, const char *icon_name, int start,
           const GdkRGBA *color)
{
  GtkWidget *widget = GTK_WIDGET (self);
  g_autoptr (GtkIconPaintable) icon = gtk_icon_theme_lookup_icon (
      gtk_icon_theme_get_for_display (gtk_widget_get_display (widget)), icon_name, NULL, ICON_SIZE,
      gtk_widget_get_scale_factor (widget), gtk_widget_get_direction (widget), 0);

  gtk_snapshot_save (snapshot);
  translate_to_box (self, snapshot, start, ICON_SIZE, ICON_SIZE);
  gtk_symbolic_paintable_snapshot_symbolic (GTK_SYMBOLIC_PAINTABLE (icon), snapshot, ICON_SIZE, ICON_SIZE,
                                            color, 1);
  gtk_snapshot_restore (snapshot);
}

/* All cells share the table's Pango context. */
static PangoLayout *
create_layout (KassaTableCell *self, const char *text)
{
  return gtk_widget_create_pango_layout (gtk_widget_get_parent (gtk_widget_get_parent (GTK_WIDGET (self))),
                                         text);
}

/* Returns the width that it took. An amount that does not fit is scaled down, because it must be whole. */
static int
draw_text (KassaTableCell *self, GtkSnapshot *snapshot, const char *text, int start, int available,
           const GdkRGBA *color)
{
  g_autoptr (PangoLayout) layout = create_layout (self, text);
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();
  PangoRectangle extents;

  if (is_numeric (self) || self->column == KASSA_BOOKING_COLUMN_DATE)
    pango_attr_list_insert (attributes, pango_attr_font_features_new ("tnum"));
  pango_layout_set_attributes (layout, attributes);
  pango_layout_get_pixel_extents (layout, NULL, &extents);
  if (extents.width > available && is_numeric (self))
    {
      pango_attr_list_insert (attributes, pango_attr_scale_new ((double) available / extents.width));
      pango_layout_context_changed (layout);
    }
  else if (extents.width > available)
    {
      pango_layout_set_ellipsize (layout, PANGO_ELLIPSIZE_END);
      pango_layout_set_width (layout, available * PANGO_SCALE);
    }
  pango_layout_get_pixel_extents (layout, NULL, &extents);

  gtk_snapshot_save (snapshot);
  translate_to_box (self, snapshot, is_numeric (self) ? start + available - extents.width : start,
                    extents.width, extents.height);
  gtk_snapshot_translate (snapshot, &GRAPHENE_POINT_INIT ((float) -extents.x, 0));
  gtk_snapshot_append_layout (snapshot, layout, color);
  gtk_snapshot_restore (snapshot);
  return extents.width;
}

static void
draw_line (KassaTableCell *self, GtkSnapshot *snapshot, guint line)
{
  GtkWidget *widget = GTK_WIDGET (self);
  g_auto (Content) content = read_content (self, self->column, line);
  int start = PADDING, end = gtk_widget_get_width (widget) - PADDING;
  GdkRGBA own, plain, dim;

  gtk_widget_get_color (widget, &own);
  gtk_widget_get_color (gtk_widget_get_parent (widget), &plain);
  dim = plain;
  dim.alpha *= adw_style_manager_get_high_contrast (adw_style_manager_get_default ()) ? 1 : DIM_OPACITY;

  if (content.icon_name)
    draw_icon (self, snapshot, content.icon_name, start, gdk_rgba_equal (&own, &plain) ? &dim : &own);
  if (self->column == KASSA_BOOKING_COLUMN_CATEGORY || self->column == KASSA_BOOKING_COLUMN_MARK)
    start += ICON_STEP;
  for (const Sign *sign = content.signs; sign->icon_name; sign++)
    end -= ICON_STEP;
  if (content.text && self->column != KASSA_BOOKING_COLUMN_MARK && end > start)
    start += draw_text (self, snapshot, content.text, start, end - start,
                        content.dimmed      ? &dim
                        : is_numeric (self) ? &own
                                            : &plain)
             + ICON_STEP - ICON_SIZE;
  for (const Sign *sign = content.signs; sign->icon_name; sign++, start += ICON_STEP)
    draw_icon (self, snapshot, sign->icon_name, start, &dim);
}

static void
draw_cursor (KassaTableCell *self, GtkSnapshot *snapshot)
{
  AdwStyleManager *style = adw_style_manager_get_default ();
  GskRoundedRect outline;
  GdkRGBA color;

  adw_accent_color_to_standalone_rgba (adw_style_manager_get_accent_color (style),
                                       adw_style_manager_get_dark (style), &color);
  gsk_rounded_rect_init_from_rect (&outline,
                                   &GRAPHENE_RECT_INIT (0, 0,
                                                        (float) gtk_widget_get_width (GTK_WIDGET (self)),
                                                        (float) kassa_table_cell_get_line_height ()),
                                   6);
  gtk_snapshot_append_border (snapshot, &outline, (float[]){ 2, 2, 2, 2 },
                              (GdkRGBA[]){ color, color, color, color });
}

static void
kassa_table_cell_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  KassaTableCell *self = KASSA_TABLE_CELL (widget);
  GtkWidget *editor = gtk_widget_get_first_child (widget);

  gtk_snapshot_save (snapshot);
  for (guint line = 0; line < self->line_count; line++)
    {
      if (!editor || line != self->cursor_line)
        draw_line (self, snapshot, line);
      if (line == self->cursor_line && gtk_widget_is_focus (widget))
        draw_cursor (self, snapshot);
      gtk_snapshot_translate (snapshot,
                              &GRAPHENE_POINT_INIT (0, (float) kassa_table_cell_get_line_height ()));
    }
  gtk_snapshot_restore (snapshot);
  if (editor)
    gtk_widget_snapshot_child (widget, editor, snapshot);
}

static void
kassa_table_cell_state_flags_changed (GtkWidget *widget, GtkStateFlags previous_flags)
{
  if ((gtk_widget_get_state_flags (widget) ^ previous_flags) & GTK_STATE_FLAG_FOCUSED)
    gtk_widget_queue_draw (widget);
  GTK_WIDGET_CLASS (kassa_table_cell_parent_class)->state_flags_changed (widget, previous_flags);
}

static void
kassa_table_cell_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  GtkWidget *editor = gtk_widget_get_first_child (widget);

  if (editor)
    kassa_allocate_at_least (
        editor, 0, (int) KASSA_TABLE_CELL (widget)->cursor_line * kassa_table_cell_get_line_height (), width,
        kassa_table_cell_get_line_height ());
}

static void
kassa_table_cell_map (GtkWidget *widget)
{
  if (KASSA_TABLE_CELL (widget)->outdated)
    update_names_and_style (KASSA_TABLE_CELL (widget));
  GTK_WIDGET_CLASS (kassa_table_cell_parent_class)->map (widget);
}

/* For what icons mean, and for text that is cut off. */
static gboolean
kassa_table_cell_query_tooltip (GtkWidget *widget, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  KassaTableCell *self = KASSA_TABLE_CELL (widget);
  guint line = kassa_table_cell_get_line_at (self, y);
  g_auto (Content) content = read_content (self, self->column, line);
  g_autoptr (PangoLayout) layout = create_layout (self, content.text);
  g_autoptr (GString) words = g_string_new (NULL);
  int width;

  pango_layout_get_pixel_size (layout, &width, NULL);
  append_content (words, self, self->column, line);
  gtk_tooltip_set_text (tooltip, words->str);
  return words->len > 0 && !gtk_widget_get_first_child (widget)
         && (content.signs[0].icon_name || self->column == KASSA_BOOKING_COLUMN_MARK
             || width + 2 * PADDING + (content.icon_name ? ICON_STEP : 0) > gtk_widget_get_width (widget));
}

static void
kassa_table_cell_dispose (GObject *object)
{
  kassa_table_cell_set_position (KASSA_TABLE_CELL (object), GTK_INVALID_LIST_POSITION);
  g_clear_object (&KASSA_TABLE_CELL (object)->model);

  G_OBJECT_CLASS (kassa_table_cell_parent_class)->dispose (object);
}

static void
kassa_table_cell_class_init (KassaTableCellClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = kassa_table_cell_dispose;
  widget_class->snapshot = kassa_table_cell_snapshot;
  widget_class->state_flags_changed = kassa_table_cell_state_flags_changed;
  widget_class->size_allocate = kassa_table_cell_size_allocate;
  widget_class->map = kassa_table_cell_map;
  widget_class->query_tooltip = kassa_table_cell_query_tooltip;
  gtk_widget_class_set_css_name (widget_class, "tablecell");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GRID_CELL);
}

static void
kassa_table_cell_init (KassaTableCell *self)
{
  self->position = GTK_INVALID_LIST_POSITION;
  self->line_count = 1;
  gtk_widget_set_focusable (GTK_WIDGET (self), TRUE);
  gtk_widget_set_has_tooltip (GTK_WIDGET (self), TRUE);
}

KassaTableCell *
kassa_table_cell_new (KassaTableModel *model, KassaBookingColumn column)
{
  KassaTableCell *self = g_object_new (KASSA_TYPE_TABLE_CELL, NULL);

  self->model = g_object_ref (model);
  self->column = column;
  return self;
}

KassaBookingColumn
kassa_table_cell_get_column (KassaTableCell *self)
{
  return self->column;
}

guint
kassa_table_cell_get_position (KassaTableCell *self)
{
  return self->position;
}

void
kassa_table_cell_set_position (KassaTableCell *self, guint position)
{
  GtkWidget *widget = GTK_WIDGET (self), *editor = gtk_widget_get_first_child (widget);

  if (position != self->position)
    {
      g_clear_pointer (&editor, gtk_widget_unparent);
      self->cursor_line = 0;
    }
  self->position = position;
  if (position == GTK_INVALID_LIST_POSITION)
    return;
  self->line_count = kassa_table_model_get_line_count (self->model, position);
  self->cursor_line = MIN (self->cursor_line, self->line_count - 1);
  self->outdated = TRUE;
  if (gtk_widget_get_mapped (widget))
    update_names_and_style (self);
  gtk_widget_queue_draw (widget);
}

void
kassa_table_cell_set_cursor_line (KassaTableCell *self, guint line)
{
  gboolean moves_within_cell = line != self->cursor_line && gtk_widget_is_focus (GTK_WIDGET (self));

  self->cursor_line = line;
  update_names_and_style (self);
  gtk_widget_queue_draw (GTK_WIDGET (self));
  if (moves_within_cell)
    {
      g_autofree char *name = describe_cursor_line (self);

      gtk_accessible_announce (GTK_ACCESSIBLE (self), name, GTK_ACCESSIBLE_ANNOUNCEMENT_PRIORITY_MEDIUM);
    }
}

guint
kassa_table_cell_get_line_at (KassaTableCell *self, double y)
{
  return MIN ((guint) MAX (y, 0) / kassa_table_cell_get_line_height (), self->line_count - 1);
}

gboolean
kassa_table_cell_is_icon_at (KassaTableCell *self, double x)
{
  GtkWidget *widget = GTK_WIDGET (self);

  return (gtk_widget_get_direction (widget) == GTK_TEXT_DIR_RTL ? gtk_widget_get_width (widget) - x : x)
         < PADDING + ICON_STEP;
}

void
kassa_table_cell_show_editor (KassaTableCell *self, GtkWidget *editor)
{
  GtkWidget *widget = GTK_WIDGET (self);

  if (gtk_widget_get_parent (editor) == widget)
    return;
  gtk_widget_unparent (editor);
  gtk_widget_set_parent (editor, widget);
  /* The first key may open suggestions before the next frame. */
  kassa_table_cell_size_allocate (widget, gtk_widget_get_width (widget), 0, -1);
}
