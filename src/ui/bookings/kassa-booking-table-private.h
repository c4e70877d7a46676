#pragma once

#include "store/bookings/kassa-draft-cells.h"
#include "ui/bookings/kassa-booking-menu.h"
#include "ui/bookings/kassa-booking-table.h"
#include "ui/bookings/kassa-cell-entry.h"
#include "ui/bookings/kassa-new-booking-row.h"
#include "ui/bookings/kassa-table-view.h"

/* The value of `cursor_column` while the cursor is on a whole row. */
#define WHOLE_ROW (-1)

struct _KassaBookingTable
{
  AdwBin parent_instance;

  KassaBook *book;
  KassaSortedBookings *rows;
  KassaTableModel *model;
  gboolean editable;

  GtkColumnView *header;  /* has no model; it provides the titles, with sorting and resizing */
  KassaVirtualList *view; /* a KassaTableView */
  GtkColumnViewColumn *columns[KASSA_N_BOOKING_COLUMNS];
  GtkWidget *titles[KASSA_N_BOOKING_COLUMNS];
  KassaNewBookingRow *new_row; /* NULL for a viewer */
  KassaBookingMenu *menu;
  GMenuModel *view_menu;
  GSimpleActionGroup *actions;
  int column_widths[KASSA_N_BOOKING_COLUMNS]; /* in pixels; 0 for a column that was not resized */
  gboolean is_setting_widths;

  /* The model has the cursor's row. */
  int cursor_column;
  guint cursor_line;
  guint shown_cursor; /* the row that the focus was last moved to */
  guint focus_id;

  /* The rest is set while a cell is edited. */
  KassaCellEntry *editor;
  KassaId edited_booking;
  KassaDraftCell edited_cell;
  char *text_before_edit;
  guint editor_focus_id;
};

/* kassa-booking-table.c */
/* NULL if the table is empty, or the booking has just been removed. */
const KassaBookingRow *kassa_booking_table_get_cursor_row (KassaBookingTable *self);
/* That of the date if the cursor is on a whole row; NULL if the table is empty. */
KassaTableCell *kassa_booking_table_get_cursor_cell (KassaBookingTable *self);
/* Scrolls to the cursor and focuses it. */
void kassa_booking_table_focus_cursor (KassaBookingTable *self);
void kassa_booking_table_queue_focus (KassaBookingTable *self);

/* kassa-booking-table-columns.c */
void kassa_booking_table_add_columns (KassaBookingTable *self);
void kassa_booking_table_update_columns (KassaBookingTable *self);
/* The visible column `step` (1 or -1) from `column`; WHOLE_ROW or KASSA_N_BOOKING_COLUMNS past the ends. */
int kassa_booking_table_get_next_column (KassaBookingTable *self, int column, int step);

/* kassa-booking-table-widths.c */
/* Loads the saved widths, and saves them whenever the table is unmapped. */
void kassa_booking_table_init_widths (KassaBookingTable *self);
void kassa_booking_table_update_widths (KassaBookingTable *self);
void kassa_booking_table_reset_widths (KassaBookingTable *self);

/* kassa-booking-table-input.c */
void kassa_booking_table_add_controllers (KassaBookingTable *self);
/* Moves the cursor down (1) or up (-1), through the parts of an unfolded split if it is on a cell. */
void kassa_booking_table_step_cursor (KassaBookingTable *self, int step, KassaSelectMode mode);

/* kassa-booking-table-editing.c */
/* FALSE if the cursor's cell cannot be edited in place. */
gboolean kassa_booking_table_start_editing (KassaBookingTable *self);
/* Saves the text and removes the editor. FALSE, with the editor still there, if the text is refused. */
gboolean kassa_booking_table_finish_editing (KassaBookingTable *self);
void kassa_booking_table_remove_editor (KassaBookingTable *self);
